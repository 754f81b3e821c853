//! Effects: from a scene, parameters and a time to a frame.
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

mod camera;
mod pad;
mod paper;
mod parameters;
mod plot;
mod portal;
mod preview;
mod stage;
mod staging;
mod warp;
mod world;

use warpkit_raster::Renderer;
use warpkit_scene::Image;

pub use pad::Pad;
pub(crate) use paper::Paper;
pub use paper::contact_sheet;
pub use parameters::{Job, Kind, Parameter, Settings};
pub use plot::plot;
pub use portal::Portal;
pub use preview::Preview;
pub use staging::Staging;
pub use warp::Warp;
pub use world::World;

/// How long a sequence of an endless effect lasts.
const ENDLESS_SECONDS: f64 = 3.0;

/// Something that can be drawn.
pub trait Effect: Send + Sync {
    /// Every parameter at its default.
    fn settings(&self) -> Settings;

    /// Fills `frame`, whose size is the picture's.
    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error>;

    /// How many frames the whole of it takes at `fps`.
    fn frame_count(&self, _settings: &Settings, fps: f64) -> u64 {
        endless_frame_count(fps)
    }

    /// Choices made for the user, and doubts, about the frames up to the time in `settings`.
    fn notes(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
    }
}

fn endless_frame_count(fps: f64) -> u64 {
    (ENDLESS_SECONDS * fps).ceil() as u64
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no parameter `{name}`. {hint}")]
    UnknownParameter { name: String, hint: String },
    #[error("parameter `{name}` is {found:?}; expected {expected}")]
    BadValue { name: &'static str, found: String, expected: String },
    #[error("nothing can be drawn: {0}")]
    Unfit(&'static str),
    #[error(transparent)]
    Raster(#[from] warpkit_raster::Error),
    #[error(transparent)]
    Flow(#[from] warpkit_flow::Error),
}
