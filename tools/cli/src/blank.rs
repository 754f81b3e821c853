//! Notices when nothing shows in the pictures that were drawn.

use std::sync::atomic::{AtomicBool, Ordering};

use warpkit_effects::{Effect, Error, Settings};
use warpkit_project::Image;
use warpkit_raster::Renderer;

/// An effect that adds a note if every picture that it drew was one flat colour.
pub(crate) struct BlankWatch<'a> {
    effect: &'a dyn Effect,
    has_shown_something: AtomicBool,
}

impl<'a> BlankWatch<'a> {
    pub(crate) fn new(effect: &'a dyn Effect) -> Self {
        Self { effect, has_shown_something: AtomicBool::new(false) }
    }
}

impl Effect for BlankWatch<'_> {
    fn settings(&self) -> Settings {
        self.effect.settings()
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        self.effect.draw(settings, renderer, frame)?;
        if frame.pixels().windows(2).any(|pair| pair[0] != pair[1]) {
            self.has_shown_something.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        self.effect.frame_count(settings, fps)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let mut notes = self.effect.notes(settings);
        // A picture with a size of its own is flat, and has no camera that could miss it.
        let has_camera = self.effect.own_size(settings).is_none();
        if has_camera && !self.has_shown_something.load(Ordering::Relaxed) {
            notes.push("the picture is blank: every pixel has the same colour. The camera may face away from the subject, or see only culled or invisible sides (try `--set cull=none`)".into());
        }
        notes
    }
}
