//! A bitmap font.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_effects::{Effect, Lettering, World};
use warpkit_import::Source;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, Presentation};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Font(pub Key);

impl AssetKind for Font {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Font
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Stored::Record(self.0).fields(request)
    }

    fn second_form(&self, request: &mut Request) -> Result<Option<Content>> {
        Ok(Some(Content::Font(request.reader.font(self.0.id(), request.referrer)?.into())))
    }

    fn effect(&self, request: &mut Request, _: Option<World>) -> Result<Option<Box<dyn Effect>>> {
        Ok(Some(Box::new(Lettering(request.reader.font(self.0.id(), request.referrer)?))))
    }
}
