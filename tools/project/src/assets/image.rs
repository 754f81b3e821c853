//! An image of an archive, or a texture that chooses one.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::Source;
use warpkit_scene::Image;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, Presentation};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Picture(pub Key);

impl AssetKind for Picture {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Image
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        let (image, chosen) = request.reader.image(self.0.id(), request.referrer)?;
        Ok(Content::Picture(image, (chosen != self.0.id()).then_some(chosen)))
    }

    fn picture(&self, request: &mut Request) -> Result<Option<Image>> {
        Ok(Some(request.reader.image(self.0.id(), request.referrer)?.0))
    }
}
