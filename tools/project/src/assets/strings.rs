//! A table of translated texts.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::Source;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::AssetKind;
use super::request::Request;
use super::stored::Stored;

pub(super) struct Strings(pub Key);

impl AssetKind for Strings {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Content::json(&request.reader.strings(self.0.id(), request.referrer)?)
    }
}
