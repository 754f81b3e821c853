//! warpkit's jobs, as a library. Tests and build scripts can use it in place of the binary.
//!
//! ```
//! use warpkit_project::render::{self, Canvas};
//! use warpkit_project::{Asset, Options, Source, Subject, Surroundings};
//!
//! let folder = tempfile::tempdir()?;
//! warpkit_project::write_sample(folder.path())?;
//!
//! let source = Source::open(folder.path(), Options::default())?;
//! let portal = Subject::open(&source, &Asset::Portal, &Surroundings::default())?;
//! let mut settings = portal.effect().settings();
//! settings.set("time", "1.5")?;
//! let frame = render::still(portal.effect(), &settings, Canvas::new("160x120".parse()?, 1)?)?;
//! assert_eq!(frame.size(), (160, 120));
//! # Ok::<(), warpkit_project::Error>(())
//! ```

// Each folder depends only on those above it.
mod files;

mod assets;

mod data;

mod frames;

mod suite;

pub use anyhow::{Error, Result};
#[doc(hidden)]
pub use assets::effects;
pub use assets::{Conversion, Failure, Format, Subject, Surroundings};
pub use data::choice::Choice;
pub use data::sample::{write_retail_sample, write_sample};
pub use data::{extract, find, inspect, slice, verify};
pub use files::batch::Progress;
pub use files::output::Output;
pub use files::text::load_tags;
#[doc(hidden)]
pub use frames::browse;
pub use frames::scene_file::{SceneFile, Timing};
pub use frames::{diff, fit, render, sheet, timeline};
pub use suite::config::Config;
#[doc(hidden)]
pub use suite::schema;
pub use suite::{build, demo, golden};
pub use warpkit_compare::Rules;
pub use warpkit_effects::{Effect, Settings};
pub use warpkit_import::{Asset, Detail, Options, Source, Verdict};
pub use warpkit_scene::Image;
