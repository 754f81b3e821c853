//! Meshes, models, rooms and dungeons of an archive.

use anyhow::Result;
use warpkit_dat::{Key, Kind};
use warpkit_effects::{Job, Preview, Settings};
use warpkit_import::Source;
use warpkit_scene::Scene;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, MODEL_FORMATS, Presentation, ScriptOwner, Takes};
use super::request::Request;
use super::stored::Stored;

const ROOM_LIGHT: &str = "room_light";

pub(super) struct Model(pub Key);

fn scene(key: Key, request: &mut Request) -> Result<Scene> {
    let clips = request.model.clip_ids(request.source)?;
    let outfit = request.model.outfit(request.source)?;
    Ok(request.reader.dressed_model(key, clips.as_deref(), &outfit, request.referrer)?)
}

/// Checks parameters that are meant for the export of rooms, and notes those without effect.
pub(super) fn check_room_parameters(source: &Source, how: &Conversion) -> Result<()> {
    for note in Settings::new(Preview::PARAMETERS).with(&how.set)?.notes_on_unused(Job::Model) {
        source.note(note);
    }
    Ok(())
}

/// Adds the rooms' lamps to a scene if `room_light` is on. Any other parameter is left to the
/// assets that are exported along with it.
pub(super) fn add_lamps_on_request(
    scene: &mut Scene,
    request: &mut Request,
    how: &Conversion,
) -> Result<()> {
    let mut settings = Settings::new(Preview::PARAMETERS);
    for (name, value) in how.set.iter().filter(|(name, _)| name == ROOM_LIGHT) {
        settings.set(name, value)?;
    }
    if settings.text(ROOM_LIGHT) == Some("on") && scene.add_lamp_nodes() == 0 {
        request.note(format!(
            "the parameter `{ROOM_LIGHT}` has no effect where there is no room with a lamp"
        ));
    }
    Ok(())
}

impl AssetKind for Model {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Model
    }

    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, how: &Conversion) -> Result<Content> {
        request.reader.defer_pixels(request.pngs.is_some());
        let scene = scene(self.0, request);
        request.reader.defer_pixels(false);
        let mut scene = scene?;
        if self.takes(request.source).parameters {
            add_lamps_on_request(&mut scene, request, how)?;
        }
        Ok(Content::Model(scene.into()))
    }

    fn takes(&self, _: &Source) -> Takes {
        let clips = matches!(self.0.kind(), Kind::Setup | Kind::GfxObj);
        let parameters = matches!(self.0.kind(), Kind::EnvCell | Kind::LandBlockInfo);
        Takes {
            clips,
            scripts: clips,
            clothes: self.0.kind() == Kind::Setup,
            parameters,
            formats: MODEL_FORMATS,
        }
    }

    fn script_owner(&self, _: &mut Request) -> Result<Option<ScriptOwner>> {
        let is_object = matches!(self.0.kind(), Kind::Setup | Kind::GfxObj);
        Ok(is_object.then_some(ScriptOwner { setup: self.0, table: None }))
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        scene(self.0, request).map(Some)
    }
}

/// Terrain is not drawn, so in a picture a LandBlock stands for what is built on it.
pub(super) struct LandBlock(pub Key);

impl AssetKind for LandBlock {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Stored::Record(self.0).fields(request)
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        scene(self.0, request).map(Some)
    }
}
