//! Asheron's Call's portal space.

use anyhow::Result;
use warpkit_effects::{Effect, Parameter, Portal, Settings, World};
use warpkit_import::{Closure, PortalSounds, Referrer, Source};
use warpkit_scene::Scene;

use super::content::{Content, STAGED_SIZE, model_settings};
use super::conversion::{Conversion, Format};
use super::kind::{AssetKind, Flow, Takes};
use super::request::Request;
use super::stored::{Piece, Stored};

pub(super) struct PortalSpace;

fn load(request: &mut Request, world: Option<World>) -> Result<Portal> {
    let tunnel = request.reader.tunnel()?;
    Ok(Portal::new(tunnel.scene, tunnel.frames, world)?)
}

impl AssetKind for PortalSpace {
    fn stored<'a>(&self, source: &'a Source) -> Result<Stored<'a>> {
        Ok(Stored::Record(source.reader().tunnel_id()?.into()))
    }

    fn export(&self, request: &mut Request, how: &Conversion) -> Result<Content> {
        let portal = load(request, None)?;
        let settings = model_settings(portal.settings(), request, how)?;
        if let Some(note) = portal.culling_note(&settings) {
            request.note(note);
        }
        let staging = Portal::staging(&portal.own_scenario(&settings), &settings, STAGED_SIZE)?;
        Ok(Content::staged(portal.scene(&settings), &staging, request, how))
    }

    fn parameters(&self) -> &'static [Parameter] {
        Portal::PARAMETERS
    }

    fn takes(&self, _: &Source) -> Takes {
        Takes {
            formats: &[Format::Gltf, Format::Portable, Format::Mp3, Format::Pcm],
            ..Takes::default()
        }
    }

    fn companions(&self, source: &Source) -> Result<Vec<Piece>> {
        let waves = source.reader().portal_sounds()?.roles().into_iter();
        Ok(waves
            .map(|(role, wave, referrer)| Piece { role, ..Piece::record(wave.into(), referrer) })
            .collect())
    }

    fn stored_pieces(&self, source: &Source) -> Result<Option<Vec<Piece>>> {
        let keys = source.reader().portal_records()?.into_iter();
        Ok(Some(keys.map(|key| Piece::record(key, Referrer::User)).collect()))
    }

    fn add_to_slice<'a>(&self, _: &'a Source, closure: &mut Closure<'a>) -> Result<()> {
        Ok(closure.add_portal()?)
    }

    fn effect(
        &self,
        request: &mut Request,
        world: Option<World>,
    ) -> Result<Option<Box<dyn Effect>>> {
        Ok(Some(Box::new(load(request, world)?)))
    }

    fn model(&self, request: &mut Request) -> Result<Option<Scene>> {
        let portal = load(request, None)?;
        Ok(Some(portal.scene(&portal.settings())))
    }

    fn flow(&self, settings: &Settings) -> Option<Flow> {
        Some(Flow::Portal(Portal::scenario(settings)))
    }

    fn sounds(&self, request: &mut Request) -> Result<Option<PortalSounds>> {
        Ok(Some(request.reader.portal_sounds()?))
    }
}
