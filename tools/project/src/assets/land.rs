//! An area of Asheron's Call's outdoor world.

use anyhow::{Context, Result, ensure};
use warpkit_dat::Key;
use warpkit_effects::{Effect, Landscape, Settings, World};
use warpkit_import::{Area, Closure, LandSurvey, Source};
use warpkit_scene::land::Land;

use super::content::{Content, model_settings};
use super::conversion::Conversion;
use super::kind::{AssetKind, MODEL_FORMATS, Presentation, Takes};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Outdoors(pub Area);

impl AssetKind for Outdoors {
    fn presentation(&self, _: &Source) -> Presentation {
        if self.0.is_whole_world() { Presentation::Map } else { Presentation::Land }
    }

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

    fn export(&self, request: &mut Request, how: &Conversion) -> Result<Content> {
        ensure!(
            !self.0.is_whole_world(),
            "the whole world is too large for one model. Export blocks or areas such as \
             land:A9B4+2, or draw its map with `render`"
        );
        let settings = model_settings(Settings::new(Landscape::PARAMETERS), request, how)?;
        Ok(Content::Model(Landscape::scene(request.reader.land(&self.0)?, &settings)?.into()))
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes { formats: MODEL_FORMATS, parameters: true, ..Takes::default() }
    }

    fn effect(&self, request: &mut Request, _: Option<World>) -> Result<Option<Box<dyn Effect>>> {
        Ok(Some(Box::new(Landscape::new(request.reader.land(&self.0)?)?)))
    }

    fn land(&self, request: &mut Request) -> Result<Option<Land>> {
        Ok(Some(request.reader.land(&self.0)?))
    }

    fn stem(&self, _: &Source) -> Result<String> {
        Ok(format!("Land/{}", self.0.file_stem()))
    }

    fn add_to_slice<'a>(&self, _: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        Ok(closure.add_land(&self.0)?)
    }
}
