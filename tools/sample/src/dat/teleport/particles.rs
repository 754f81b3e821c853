//! The pieces from which every effect is put together.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{
    Action, Frame, GfxObjDegradeInfo, Hook, ParticleEmitter, PhysicsScript, ScaledVector,
    ScriptStep, Surface,
};

use super::store::{Series, Store};
use crate::dat::land::canvas::Canvas;
use crate::dat::land::kit::{degrade_level, gfx_obj};
use crate::dat::land::shape::Shape;

pub(super) const BLENDED: u32 = Surface::IMAGE | Surface::ALPHA;
pub(super) const ADDITIVE: u32 = BLENDED | Surface::ADDITIVE;

/// The formulas by which particles move.
#[derive(Clone, Copy)]
pub(super) enum Path {
    Still = 1,
    Straight = 2,
    Falling = 3,
    Swarm = 5,
    Explode = 6,
    Spinning = 9,
}

/// An endless emitter that gives birth by time.
pub(super) fn emitter(id: Id, path: Path, mesh: Id) -> ParticleEmitter {
    ParticleEmitter {
        id,
        emitter_type: 1,
        particle_type: path as u32,
        gfx_obj: mesh,
        hardware_gfx_obj: mesh,
        ..ParticleEmitter::default()
    }
}

pub(super) fn scaled(vector: [f32; 3], min: f32, max: f32) -> ScaledVector {
    ScaledVector { vector, min, max }
}

/// Starts an emitter at some height above a part's origin.
pub(super) fn create(emitter: Id, part: u32, height: f32, handle: u32) -> Action {
    let offset = Frame { origin: [0.0, 0.0, height], ..Frame::default() };
    Action::CreateParticle { emitter, part, offset, handle }
}

pub(super) fn sound(wave: Id, volume: f32) -> Action {
    Action::SoundTweaked { wave, probability: 1.0, priority: 0.9, volume }
}

/// Each step is a time in seconds and what happens then.
pub(super) fn script(
    store: &mut Store,
    id: Id,
    steps: impl IntoIterator<Item = (f64, Action)>,
) -> Id {
    let step = |(seconds, action)| ScriptStep { seconds, hook: Hook { direction: 0, action } };
    store.add(id, &PhysicsScript { id, steps: steps.into_iter().map(step).collect() })
}

/// A square picture whose places run from -1 to 1, with Y upward.
pub(super) fn centred(side: usize, paint: impl Fn(Vec2) -> Vec4) -> Canvas {
    Canvas::new(side, side, |place| paint((place - 0.5) * vec2(2.0, -2.0)))
}

/// A soft peak that is 1 where `distance` is 0, and about a third of that at `width`.
pub(super) fn peak(distance: f32, width: f32) -> f32 {
    libm::expf(-distance * distance / (width * width))
}

/// An upright rectangle that faces -Y and can be seen from behind too.
pub(super) fn quad(surface: Id, centre: Vec3, width: f32, height: f32) -> Shape {
    let (mut shape, corner) = (Shape::default(), centre - vec3(width, 0.0, height) / 2.0);
    shape.card(surface, corner, Vec3::X * width, Vec3::Z * height).is_two_sided = true;
    shape
}

/// Adds a luminous square that always turns to the viewer.
pub(super) fn sprite(store: &mut Store, id: Id, metres: f32, flags: u32, picture: &Canvas) -> Id {
    const FACES_THE_VIEWER: u32 = 2;
    let (ids, info) = (store.surface_ids(), store.next_id(Series::DegradeInfo));
    let shape = quad(store.luminous(ids, flags, picture), Vec3::ZERO, metres, metres);
    let levels = vec![degrade_level(id, FACES_THE_VIEWER, 100.0), degrade_level(Id(0), 1, 1e5)];
    store.add(info, &GfxObjDegradeInfo { id: info, levels: levels.into() });
    store.add(id, &gfx_obj(id, &shape, Some(info)))
}
