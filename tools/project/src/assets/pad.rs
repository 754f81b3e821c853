//! An arrival on a teleporter pad.

use anyhow::{Result, bail};
use warpkit_effects::{Effect, Pad, Parameter, Settings, World};
use warpkit_import::Source;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, Flow, Presentation};
use super::request::Request;
use super::stored::Stored;

const NO_DATA: &str = "pad uses no game data. `render` draws it, and `timeline` gives its cues";

pub(super) struct PadArrival;

impl AssetKind for PadArrival {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Effect
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        bail!(NO_DATA)
    }

    fn export(&self, _: &mut Request, _: &Conversion) -> Result<Content> {
        bail!(NO_DATA)
    }

    fn parameters(&self) -> &'static [Parameter] {
        Pad::PARAMETERS
    }

    fn effect(&self, _: &mut Request, world: Option<World>) -> Result<Option<Box<dyn Effect>>> {
        Ok(Some(Box::new(Pad::new(world))))
    }

    fn flow(&self, settings: &Settings) -> Option<Flow> {
        Some(Flow::Pads(Pad::scenario(settings)))
    }
}
