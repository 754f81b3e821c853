//! Effects turn a scene, some parameters and a time into a frame.
//!
//! An effect declares its [`Parameter`]s once. The command line, `warpkit.toml`, `fit` and the help
//! text all read that declaration. A frame depends on nothing but the data and the [`Settings`], so
//! any frame of a sequence can be drawn alone.
//!
//! ```
//! use warpkit_effects::{Portal, Settings};
//!
//! let mut settings = Settings::new(Portal::PARAMETERS);
//! settings.set("roll", "90")?;
//! let mistake = settings.set("rol", "90").unwrap_err();
//! assert!(mistake.to_string().contains("Did you mean `roll`?"));
//! # Ok::<(), warpkit_effects::Error>(())
//! ```

mod cache;
mod effect;
mod error;
mod flat;
mod landscape;
mod pad;
mod parameters;
#[doc(hidden)]
pub mod particles;
mod portal;
mod preview;
mod replay;
mod sky;
mod stage;
mod staging;
#[cfg(test)]
mod test_scenes;
mod warp;
mod world;

pub use effect::Effect;
pub use error::Error;
#[doc(hidden)]
pub use flat::{Lettering, Picture};
pub use flat::{contact_sheet, plot};
#[doc(hidden)]
pub use landscape::Landscape;
pub use pad::Pad;
pub use parameters::{Job, Kind, Parameter, Settings};
pub use portal::Portal;
#[doc(hidden)]
pub use portal::{Cast, CastChoice};
pub use preview::Preview;
#[doc(hidden)]
pub use preview::{ScriptChoice, ScriptPreview};
pub use staging::Staging;
pub use warp::Warp;
pub use world::World;
