//! An area of Asheron's Call's outdoor world.

use anyhow::{Context, Result, bail};
use warpkit_dat::Key;
use warpkit_import::{Area, Closure, LandSurvey, Source};

use super::content::Content;
use super::conversion::Conversion;
use super::kind::AssetKind;
use super::request::Request;
use super::stored::Stored;

pub(super) struct Outdoors(pub Area);

impl AssetKind for Outdoors {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        let block = self.0.centre_id().context("the whole world is not stored as one record")?;
        Ok(Stored::Record(Key::Cell(block)))
    }

    fn survey(&self, source: &Source) -> Result<Option<LandSurvey>> {
        if self.0.is_whole_world() {
            source.note(
                "land:all has only the ground. To list scenery, objects and buildings, name an \
                 area such as land:A9B4+2",
            );
        }
        Ok(Some(source.reader().without_hashes().survey_land(&self.0)?))
    }

    fn export(&self, _: &mut Request, _: &Conversion) -> Result<Content> {
        bail!("{} cannot be exported", self.0)
    }

    fn stem(&self, _: &Source) -> Result<String> {
        Ok(format!("Land/{}", self.0.file_stem()))
    }

    fn add_to_slice<'a>(&self, _: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        Ok(closure.add_land(&self.0)?)
    }
}
