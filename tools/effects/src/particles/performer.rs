//! Finds the state of an actor at any time, without playing it from the start for each frame.

use std::sync::Arc;

use glam::DVec3;
use warpkit_flow::tick_at;
use warpkit_scene::script::ScriptedModel;
use warpkit_scene::{Mesh, Scene};

use super::actor::{Actor, Origin};
use super::direction::Direction;
use super::run::Run;
use crate::cache::LastValue;
use crate::error::Error;
use crate::replay::{Replay, Replayable};
use crate::stage::framing::BoundingSphere;

/// A run is framed by about this many of its ticks, so that the camera holds still while it plays.
const FRAMING_TICKS: u64 = 24;

/// Something more translucent than this is so faint that only its middle has to be in view.
const FAINT: f64 = 0.8;

/// What a camera needs to know to show a run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Framing {
    pub bounds: BoundingSphere,
    /// Whether the particles are flat and can be seen only from behind the model, by and large.
    pub faces_back: bool,
}

/// An actor, with what is known about the direction that it was given last.
#[derive(Debug)]
pub(crate) struct Performer {
    pub actor: Arc<Actor>,
    replay: LastValue<Direction, Replay<Run>>,
    framing: LastValue<Direction, Framing>,
}

impl Performer {
    pub(crate) fn new(name: impl Into<String>, model: ScriptedModel) -> Result<Self, Error> {
        let actor = Arc::new(Actor::new(name, model)?);
        Ok(Self { actor, replay: LastValue::default(), framing: LastValue::default() })
    }

    /// Returns a run that has not played a tick yet.
    pub(crate) fn start(&self, direction: &Direction) -> Run {
        Run::new(self.actor.clone(), direction.clone())
    }

    /// Returns the run as it stands after the last tick at or before this time.
    pub(crate) fn at(&self, direction: &Direction, seconds: f64) -> Result<Run, Error> {
        let replay =
            self.replay.get_or_make(direction.clone(), |it| Ok(Replay::new(self.start(it))))?;
        replay.after(tick_at(seconds, direction.tick_rate))
    }

    /// Measures a run at a fixed tick rate, so that the camera is the same at every frame rate.
    pub(crate) fn framing(&self, direction: &Direction) -> Result<Framing, Error> {
        let direction = Direction { tick_rate: 30.0, ..direction.clone() };
        Ok(*self.framing.get_or_make(direction, |direction| self.measure(direction))?)
    }

    fn measure(&self, direction: &Direction) -> Result<Framing, Error> {
        let scene = self.actor.stage.scene();
        let spheres_of_meshes = Vec::from_iter(scene.meshes.iter().map(|mesh| {
            let positions = || mesh.primitives.iter().flat_map(|primitive| &primitive.positions);
            BoundingSphere::around(|| positions().map(|it| (it.map(f64::from).into(), 0.0)))
        }));
        let fronts = Vec::from_iter(scene.meshes.iter().map(|mesh| front_of(mesh, scene)));
        let last_tick = self.start(direction).last_tick()?;
        let (mut run, mut spheres) = (self.start(direction), Vec::new());
        let (mut forward, mut particle_count) = (0.0, 0.0);
        for tick in (0..=last_tick).step_by(last_tick.div_ceil(FRAMING_TICKS).max(1) as usize) {
            run.play_to(tick)?;
            for piece in run.pieces(DVec3::Z * 1e6) {
                let BoundingSphere { centre, radius } = spheres_of_meshes[piece.mesh];
                let axes = [piece.world.x_axis, piece.world.y_axis, piece.world.z_axis];
                let scale = axes.iter().map(|axis| axis.length()).fold(0.0, f64::max);
                let weight = if piece.look.translucency > FAINT { 0.5 } else { 1.0 };
                spheres.push((piece.world.transform_point3(centre), radius * scale * weight));
                if matches!(piece.origin, Origin::Particle { .. }) {
                    forward += (piece.world.transform_vector3(fronts[piece.mesh]) / scale).z;
                    particle_count += 1.0;
                }
            }
        }
        spheres.retain(|(centre, radius)| centre.is_finite() && radius.is_finite());
        if spheres.is_empty() {
            spheres.push((DVec3::ZERO, 1.0));
        }
        let bounds = BoundingSphere::around(|| spheres.iter().copied());
        Ok(Framing { bounds, faces_back: forward < -0.25 * particle_count })
    }
}

/// Returns the mean normal of a mesh, in which two-sided surfaces count as zero.
fn front_of(mesh: &Mesh, scene: &Scene) -> DVec3 {
    let one_sided = mesh.primitives.iter().filter(|it| !scene.materials[it.material].double_sided);
    let sum: DVec3 =
        one_sided.flat_map(|it| &it.normals).map(|it| DVec3::from(it.map(f64::from))).sum();
    sum / mesh.primitives.iter().map(|it| it.normals.len()).sum::<usize>().max(1) as f64
}
