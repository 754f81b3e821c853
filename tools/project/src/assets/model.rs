//! Meshes, models, rooms and dungeons of an archive.

use anyhow::Result;
use warpkit_dat::{Key, Kind};
use warpkit_import::Source;
use warpkit_scene::Scene;

use super::content::Content;
use super::conversion::Conversion;
use super::kind::{AssetKind, MODEL_FORMATS, Takes};
use super::request::Request;
use super::stored::Stored;

pub(super) struct Model(pub Key);

fn scene(key: Key, request: &mut Request) -> Result<Scene> {
    let clips = request.model.clip_ids(request.source)?;
    Ok(request.reader.model(key, clips.as_deref(), request.referrer)?)
}

impl AssetKind for Model {
    fn stored<'a>(&self, _: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(self.0))
    }

    fn export(&self, request: &mut Request, _: &Conversion) -> Result<Content> {
        Ok(Content::Model(scene(self.0, request)?.into()))
    }

    fn takes(&self, _: &Source) -> Takes {
        let clips = matches!(self.0.kind(), Kind::Setup | Kind::GfxObj);
        Takes { clips, formats: MODEL_FORMATS }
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
