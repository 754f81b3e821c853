//! A record that has no form other than its fields.

use anyhow::Result;
use warpkit_dat::Key;
use warpkit_import::Source;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::AssetKind;
use super::request::Request;
use super::stored::Stored;

pub(super) struct Fields(pub Key);

impl AssetKind for Fields {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Stored::Record(self.0).fields(request)
    }
}
