//! The teleport as it looks from outside the tunnel: a player walks into a portal, vanishes in
//! bubbles, and appears again at the destination.
//!
//! The actors move on a set in front of the camera, whose +Z points away from it. The walk and the
//! set are our own staging. The scripts and the moments at which they start are the game's.

use glam::{DMat4, DQuat, DVec3};
use warpkit_flow::portal::Entry;
use warpkit_flow::scenario::{Cue, Timeline};
use warpkit_flow::{Event, tick_at};
use warpkit_raster::Draw;
use warpkit_scene::script::ScriptedModel;

use super::parameters::PortalParameters;
use crate::error::Error;
use crate::parameters::Settings;
use crate::particles::actor::{ActorView, Lighting, in_drawing_order};
use crate::particles::direction::{Direction, Leg, Route};
use crate::particles::performer::Performer;
use crate::stage::FaceCulling;
use crate::world::{World, WorldView};

const WALK_SECONDS: f64 = 2.5;
/// The server sends Hide this long before it moves the player.
const HIDE_SECONDS: f64 = 2.0;
pub(super) const DEPARTURE_SECONDS: f64 = WALK_SECONDS + HIDE_SECONDS;
pub(super) const ARRIVAL_SECONDS: f64 = 2.5;
/// The portal has been swirling for this long when the sequence begins.
const PORTAL_HEAD_START: f64 = 2.5;

/// How far the portal stands from the camera.
const SET_DISTANCE: f64 = 6.0;
const WALK_START: DVec3 = DVec3::new(2.6, 0.0, -2.6);
const WALK_END: DVec3 = DVec3::new(0.0, 0.0, -0.6);
const ARRIVAL_PLACE: DVec3 = DVec3::new(0.0, 0.0, -2.2);

/// The parameters that say which models have to be read.
#[derive(Debug, Clone, PartialEq)]
pub struct CastChoice {
    /// The asset that is shown as the player.
    pub player: String,
    /// The table with the player's scripts, if the user named one.
    pub script_table: Option<String>,
    /// The portal that the player walks into, if there is one.
    pub world_portal: Option<String>,
    /// The world that the player leaves, if it is not the destination's.
    pub origin: Option<String>,
}

impl CastChoice {
    /// The effects that the player's model must have as its chosen scripts, in this order.
    pub const EFFECTS: [&str; 3] = ["Hide", "Hidden", "UnHide"];

    /// Returns what the portal's settings ask for, or `None` if they name no player.
    pub fn of(settings: &Settings) -> Option<Self> {
        let PortalParameters { player, script_table, world_portal, origin, entry, .. } =
            PortalParameters::read(settings);
        let has_portal = entry == Entry::Portal && !world_portal.eq_ignore_ascii_case("none");
        Some(Self {
            player: player?,
            script_table,
            world_portal: has_portal.then_some(world_portal),
            origin,
        })
    }
}

/// The models that are seen before and after the tunnel.
#[derive(Debug)]
pub struct Cast {
    player: Performer,
    world_portal: Option<Performer>,
    pub(super) origin: Option<World>,
}

/// The moments of the flow that the actors follow.
#[derive(Debug, Clone, Copy)]
pub(super) struct Beats {
    /// When the tunnel first hides the world that the player leaves.
    pub departure: f64,
    /// When the server learns that the player has arrived, if the player does.
    arrival: Option<f64>,
    end: f64,
}

impl Beats {
    pub(super) fn of(timeline: &Timeline) -> Self {
        let time_of =
            |event| timeline.events.iter().find(|cue| cue.event == event).map(|cue| cue.time);
        Self {
            departure: time_of(Event::TunnelShown).unwrap_or(timeline.duration),
            arrival: time_of(Event::LoginComplete),
            end: timeline.duration,
        }
    }
}

impl Cast {
    /// Prepares the models. The player's chosen scripts are those of [`CastChoice::EFFECTS`].
    pub fn new(
        player: ScriptedModel,
        world_portal: Option<ScriptedModel>,
        origin: Option<World>,
    ) -> Result<Self, Error> {
        if player.scripts.chosen.len() != CastChoice::EFFECTS.len() {
            return Err(Error::Unfit("the player lacks the scripts for hiding and appearing"));
        }
        let world_portal = world_portal.map(|it| Performer::new("world_portal", it)).transpose()?;
        Ok(Self { player: Performer::new("player", player)?, world_portal, origin })
    }

    fn player_direction(&self, parameters: &PortalParameters, beats: Beats) -> Direction {
        let (scene, chosen) = (self.player.actor.stage.scene(), &self.player.actor.scripts.chosen);
        let clip =
            |name: &str| scene.clips.iter().position(|it| it.short_name.as_deref() == Some(name));
        let idle = clip("Ready").or((!scene.clips.is_empty()).then_some(0));
        let leg = |start, clip, from, velocity, toward: DVec3| {
            let rotation = DQuat::from_rotation_y(libm::atan2(toward.x, toward.z));
            Leg { start, clip, key: None, route: Some(Route { from, velocity, rotation }) }
        };
        let standing = |start, place, toward| leg(start, idle, place, DVec3::ZERO, toward);

        let (start, way) = (parameters.start(), WALK_END - WALK_START);
        let (mut legs, mut starts) = (vec![standing(0.0, ARRIVAL_PLACE, DVec3::NEG_Z)], Vec::new());
        if self.world_portal.is_some() {
            let walk = clip("WalkForward").or(idle);
            legs = vec![
                standing(0.0, WALK_START, way),
                leg(parameters.lead, walk, WALK_START, way / WALK_SECONDS, way),
                standing(parameters.lead + WALK_SECONDS, WALK_END, way),
                standing(beats.departure, ARRIVAL_PLACE, DVec3::NEG_Z),
            ];
        }
        if parameters.entry != Entry::Login {
            starts.push((start - HIDE_SECONDS, chosen[0]));
        }
        starts.push((start, chosen[1]));
        starts.extend(beats.arrival.map(|time| (time, chosen[2])));
        Direction { seed: parameters.seed, tick_rate: parameters.tick_rate, starts, legs }
    }

    fn portal_direction(portal: &Performer, parameters: &PortalParameters) -> Direction {
        Direction {
            seed: parameters.seed,
            tick_rate: parameters.tick_rate,
            starts: portal.actor.scripts.chosen.iter().map(|&script| (0.0, script)).collect(),
            legs: vec![Leg::default()],
        }
    }

    /// Returns the cues of the actors' scripts, in order of time.
    pub(super) fn cues(
        &self,
        parameters: &PortalParameters,
        beats: Beats,
    ) -> Result<Vec<Cue>, Error> {
        let ticks = |seconds| tick_at(seconds, parameters.tick_rate);
        let mut cues = Vec::new();
        if let Some(portal) = &self.world_portal {
            let (run, head_start) = (
                portal.start(&Self::portal_direction(portal, parameters)),
                ticks(PORTAL_HEAD_START),
            );
            let played = run.play_watched(head_start + ticks(beats.departure), |_| Ok(()))?;
            for mut cue in played.events.into_iter().filter(|cue| cue.tick >= head_start) {
                cue.tick -= head_start;
                cue.time = cue.tick as f64 / parameters.tick_rate;
                cues.push(cue);
            }
        }
        let run = self.player.start(&self.player_direction(parameters, beats));
        cues.extend(run.play_watched(ticks(beats.end + ARRIVAL_SECONDS), |_| Ok(()))?.events);
        cues.sort_by_key(|cue| cue.tick);
        Ok(cues)
    }

    /// Returns the draws of the actors, who stand in this world.
    pub(super) fn draws(
        &self,
        parameters: &PortalParameters,
        beats: Beats,
        world: &World,
        view: &WorldView,
    ) -> Result<Vec<Draw<'_>>, Error> {
        let (viewpoint, light) = (world.viewpoint(view), world.lighting(view)?);
        let turn = DQuat::from_rotation_y(-viewpoint.heading.to_radians());
        let centre = viewpoint.eye + turn * DVec3::Z * SET_DISTANCE;
        // The set is raised or lowered for each actor, so that it stands on the ground.
        let seen_at = |place: DVec3| {
            let origin = centre.with_y(world.floor_under(centre + turn * place, viewpoint.eye));
            ActorView {
                clip_from_world: viewpoint.clip_from_world
                    * DMat4::from_rotation_translation(turn, origin),
                eye: turn.inverse() * (viewpoint.eye - origin),
                light: Some(Lighting { toward: turn.inverse() * light.toward, ..light }),
                culling: FaceCulling::Clockwise,
            }
        };
        let run = self.player.at(&self.player_direction(parameters, beats), parameters.time)?;
        let mut draws = self.player.actor.draws(&run, &seen_at(run.position()));
        if let Some(portal) =
            self.world_portal.as_ref().filter(|_| parameters.time < beats.departure)
        {
            let rate = parameters.tick_rate;
            let seconds = parameters.time + tick_at(PORTAL_HEAD_START, rate) as f64 / rate;
            let run = portal.at(&Self::portal_direction(portal, parameters), seconds)?;
            draws.extend(portal.actor.draws(&run, &seen_at(DVec3::ZERO)));
        }
        Ok(in_drawing_order(draws))
    }
}
