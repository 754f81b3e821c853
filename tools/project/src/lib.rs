//! warpkit's jobs, as a library. Whatever the binary does, a test or a build script can call.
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

mod batch;
pub mod build;
mod capture;
mod choice;
mod config;
mod content;
pub mod demo;
pub mod diff;
pub mod extract;
pub mod fit;
pub mod golden;
pub mod inspect;
mod item;
mod listing;
mod names;
mod output;
mod ownership;
mod pairs;
pub mod render;
mod report_folder;
mod sample;
mod scene_file;
pub mod sheet;
mod shell;
pub mod slice;
mod subject;
mod text;
pub mod timeline;
pub mod verify;

pub use anyhow::{Error, Result};
pub use choice::Choice;
pub use config::Config;
pub use content::{Conversion, Format};
pub use item::Failure;
pub use output::Output;
pub use sample::{write_retail_sample, write_sample};
pub use scene_file::{SceneFile, Timing};
pub use subject::{Subject, Surroundings};
pub use text::load_tags;
pub use warpkit_compare::Rules;
pub use warpkit_effects::{Effect, Settings};
pub use warpkit_import::{Asset, Detail, Options, Source, Verdict};
pub use warpkit_scene::Image;

/// Is told how many of how many steps are done, from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);
