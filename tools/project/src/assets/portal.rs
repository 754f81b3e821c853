//! Asheron's Call's portal space.

use anyhow::{Context, Result};
use warpkit_effects::{Cast, CastChoice, Effect, Parameter, Portal, Settings, World};
use warpkit_flow::scenario::Cue;
use warpkit_import::{Closure, HUMAN_PARTS, PortalSounds, Referrer, Source};
use warpkit_scene::Scene;

use super::content::{Content, STAGED_SIZE, model_settings};
use super::conversion::{Conversion, Format};
use super::kind::{AssetKind, Flow, Presentation, Takes};
use super::request::{ModelOptions, Request};
use super::script::with_scripts;
use super::stored::{Piece, Stored};
use super::subject::world;

/// The server gives this MotionTable to every human, whose Setups name none.
const HUMAN_MOTIONS: &str = "0x09000001";

pub(super) struct PortalSpace;

fn load(request: &mut Request, world: Option<World>) -> Result<Portal> {
    let tunnel = request.reader.tunnel()?;
    Ok(Portal::new(tunnel.scene, tunnel.frames, world)?)
}

/// Reads the models that the request's parameters put around the tunnel, if they name a player.
fn cast(request: &mut Request) -> Result<Option<Cast>> {
    let settings = Settings::new(Portal::PARAMETERS).with(&request.model.set)?;
    let Some(choice) = CastChoice::of(&settings) else { return Ok(None) };
    let (source, options) = (request.source, request.model.clone());
    let asset = source.asset(&choice.player).context("the `player` cannot be shown")?;
    let read_player = |request: &mut Request| {
        with_scripts(&asset, request, &CastChoice::EFFECTS, choice.script_table.as_deref(), 1.0)
    };
    let mut player = read_player(request).context("the `player` cannot be shown")?;
    if player.scene.clips.is_empty() && options.clips.is_none() {
        request.model.clips = Some(vec![HUMAN_MOTIONS.into()]);
        match read_player(request) {
            Ok(walking) if player.scripts.parts.len() >= HUMAN_PARTS => player = walking,
            _ => request.note(format!(
                "{asset} has no clips, so it glides. --clips gives it a MotionTable"
            )),
        }
    }
    request.model = ModelOptions::default().without_clips();
    let read_portal =
        |name: String| with_scripts(&source.asset(&name)?, request, &["default"], None, 1.0);
    let world_portal = (choice.world_portal.map(read_portal).transpose())
        .context("the `world_portal` cannot be shown. Name another, or none")?;
    let origin = choice.origin.map(|name| world(&source.asset(&name)?, request)).transpose()?;
    request.model = options;
    Ok(Some(Cast::new(player, world_portal, origin)?))
}

fn load_with_cast(request: &mut Request, world: Option<World>) -> Result<Portal> {
    let portal = load(request, world)?;
    Ok(match cast(request)? {
        Some(cast) => portal.with_cast(cast),
        None => portal,
    })
}

/// Returns the cues of the scripts that the player and the world portal play.
pub(crate) fn script_cues(request: &mut Request, settings: &Settings) -> Result<Vec<Cue>> {
    Ok(load_with_cast(request, None)?.script_cues(settings)?)
}

impl AssetKind for PortalSpace {
    fn presentation(&self, _: &Source) -> Presentation {
        Presentation::Effect
    }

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
        Ok(Some(Box::new(load_with_cast(request, world)?)))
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
