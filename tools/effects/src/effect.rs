//! The interface that every effect has.

use warpkit_raster::Renderer;
use warpkit_scene::Image;

use crate::error::Error;
use crate::parameters::Settings;

/// The length of a sequence when the effect has no end of its own.
pub(crate) const ENDLESS_SECONDS: f64 = 3.0;

/// Something that can be drawn.
pub trait Effect: Send + Sync {
    /// Returns settings in which every parameter of this effect has its default.
    fn settings(&self) -> Settings;

    /// Draws one picture into `frame`, at the size that `frame` already has.
    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error>;

    /// Returns the width and height that suit the picture, if it has a size of its own as an image has.
    fn own_size(&self, _settings: &Settings) -> Option<[u32; 2]> {
        None
    }

    /// Returns how many frames the whole effect takes at `fps` frames per second.
    fn frame_count(&self, _settings: &Settings, fps: f64) -> u64 {
        endless_frame_count(fps)
    }

    /// Returns whether the picture is the same at every time.
    #[doc(hidden)]
    fn is_still(&self, _settings: &Settings) -> bool {
        false
    }

    /// Returns the values that the effect works out for some parameters that have no default.
    #[doc(hidden)]
    fn automatic_values(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Returns what the user should know about the frames up to the time in `settings`, such as a
    /// choice that was made for them or a parameter that has no effect.
    fn notes(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
    }
}

pub(crate) fn endless_frame_count(fps: f64) -> u64 {
    (ENDLESS_SECONDS * fps).ceil() as u64
}
