//! The BattleTech pods' translocation warp.

use anyhow::Result;
use warpkit_effects::{Effect, Parameter, Settings, Warp, World};
use warpkit_import::{Asset, Closure, Referrer, Source};
use warpkit_scene::Scene;

use super::content::{Content, STAGED_SIZE, model_settings};
use super::conversion::Conversion;
use super::kind::{AssetKind, Flow, MODEL_FORMATS, Presentation, Takes};
use super::request::Request;
use super::stored::{Piece, Stored};

pub(super) struct TranslocationWarp;

impl AssetKind for TranslocationWarp {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Effect
    }

    fn stored<'a>(&self, source: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::File(source.pod_file("tsphere")?))
    }

    fn export(&self, request: &mut Request, how: &Conversion) -> Result<Content> {
        let warp = Warp::new(request.reader.vortex()?, None);
        let settings = model_settings(warp.settings(), request, how)?;
        let staging = Warp::staging(&Warp::scenario(&settings), &settings, STAGED_SIZE)?;
        Ok(Content::staged(warp.scene(&settings)?, &staging, request, how))
    }

    fn parameters(&self) -> &'static [Parameter] {
        Warp::PARAMETERS
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes { formats: MODEL_FORMATS, ..Takes::default() }
    }

    fn stem(&self, _: &Source) -> Result<String> {
        Ok(format!("Effect/{}", Asset::Warp))
    }

    fn stored_pieces(&self, source: &Source) -> Result<Option<Vec<Piece>>> {
        let mut closure = Closure::new(source);
        self.add_to_slice(source, &mut closure)?;
        let pieces = closure.files.into_iter().map(|file| Piece {
            asset: Asset::File(file.relative.clone()),
            referrer: Referrer::User,
            role: file.name.clone(),
        });
        Ok(Some(pieces.collect()))
    }

    fn add_to_slice<'a>(&self, source: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        let mut reader = source.reader();
        reader.vortex()?;
        Ok(closure.add_files_read_by(&reader)?)
    }

    fn effect(
        &self,
        request: &mut Request,
        world: Option<World>,
    ) -> Result<Option<Box<dyn Effect>>> {
        Ok(Some(Box::new(Warp::new(request.reader.vortex()?, world))))
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        let warp = Warp::new(request.reader.vortex()?, None);
        Ok(Some(warp.scene(&warp.settings())?))
    }

    fn flow(&self, settings: &Settings) -> Option<Flow> {
        Some(Flow::Warp(Warp::scenario(settings)))
    }
}
