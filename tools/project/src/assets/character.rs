//! A person who is made from Asheron's Call's choices for a new character.

use anyhow::Result;
use warpkit_import::{Character, Closure, Source};
use warpkit_scene::Scene;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, MODEL_FORMATS, Presentation, ScriptOwner, Takes};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Person<'a>(pub &'a Character);

impl Person<'_> {
    fn scene(&self, request: &mut Request) -> Result<Scene> {
        let clips = request.model.clip_ids(request.source)?;
        let outfit = request.model.outfit(request.source)?;
        Ok(request.reader.character(self.0, clips.as_deref(), &outfit)?)
    }
}

impl AssetKind for Person<'_> {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Model
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(Character::CHAR_GEN.into()))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Ok(Content::Model(self.scene(request)?.into()))
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes {
            clips: true,
            scripts: true,
            clothes: true,
            formats: MODEL_FORMATS,
            ..Takes::default()
        }
    }

    fn stem(&self, _: &Source) -> Result<String> {
        Ok(format!("Character/{}", self.0.file_stem()))
    }

    fn add_to_slice<'a>(&self, _: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        Ok(closure.add_character(self.0)?)
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        self.scene(request).map(Some)
    }

    fn script_owner(&self, request: &mut Request) -> Result<Option<ScriptOwner>> {
        let body = request.reader.character_body(self.0)?;
        Ok(Some(ScriptOwner { setup: body.setup.into(), table: body.script_table }))
    }
}
