//! One particle: what is drawn by lot at its birth, and where it is at each age.
//!
//! The formulas treat each axis differently, so this file works in the game's axes, with Z up.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};
use serde::Serialize;
use warpkit_scene::script::{Emitter, RandomFade, RandomVector};

use super::random::Random;

/// The game takes a shorter vector, or a shorter time, to be zero.
pub(super) const NEGLIGIBLE: f64 = 0.0002;
const SCALE_RANGE: [f64; 2] = [0.1, 10.0];

/// The place and the rotation of what an emitter is attached to, in a scene's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Anchor {
    /// The position.
    pub origin: DVec3,
    /// The rotation.
    pub rotation: DQuat,
}

/// Converts from a scene's axes to the game's, or back.
fn swap_axes(vector: DVec3) -> DVec3 {
    DVec3::new(0.0 - vector.x, vector.z, vector.y)
}

fn swap_rotation(rotation: DQuat) -> DQuat {
    DQuat::from_vec4(swap_axes(rotation.xyz()).extend(rotation.w))
}

impl Anchor {
    fn swapped(self) -> Self {
        Self { origin: swap_axes(self.origin), rotation: swap_rotation(self.rotation) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Path {
    Nowhere,
    Still,
    Straight,
    Thrown { spins: bool },
    Swarm,
    Explode,
    Implode,
}

/// Returns the path of a particle type, and which of its three vectors turn with the anchor.
fn formula(particle_type: u32) -> (Path, [bool; 3]) {
    let thrown = |spins| Path::Thrown { spins };
    match particle_type {
        1 => (Path::Still, [false; 3]),
        2 => (Path::Straight, [true, false, false]),
        3 => (thrown(false), [true, false, false]),
        4 => (thrown(true), [true, false, false]),
        5 => (Path::Swarm, [true, false, false]),
        6 => (Path::Explode, [false; 3]),
        7 => (Path::Implode, [false; 3]),
        8 => (thrown(false), [true, true, false]),
        9 => (thrown(true), [true; 3]),
        10 => (thrown(false), [false; 3]),
        11 => (thrown(true), [false; 3]),
        12 => (Path::Straight, [false; 3]),
        _ => (Path::Nowhere, [false; 3]),
    }
}

/// All that is decided at a particle's birth.
#[derive(Debug, Clone)]
pub struct Particle {
    /// The seconds after which it is removed.
    pub life: f64,
    path: Path,
    /// `None` if the particle follows its anchor.
    birthplace: Option<Anchor>,
    offset: DVec3,
    vectors: [DVec3; 3],
    scale: [f64; 2],
    translucency: [f64; 2],
}

/// A particle at one moment, in a scene's axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ParticleView {
    /// The seconds since its birth.
    pub age: f64,
    /// The seconds after which it is removed.
    pub life: f64,
    /// Where it is.
    pub position: [f64; 3],
    /// Its rotation as x, y, z and w, before its mesh is turned towards the eye.
    pub orientation: [f64; 4],
    /// The factor on its mesh's size.
    pub scale: f64,
    /// At 0 it is as its mesh is stored, and at 1 it is not drawn.
    pub translucency: f64,
}

fn wide(vector: [f32; 3]) -> DVec3 {
    DVec3::from(vector.map(f64::from))
}

fn unit_or_zero(vector: DVec3) -> DVec3 {
    if vector.length() < NEGLIGIBLE { DVec3::ZERO } else { vector.normalize() }
}

fn draw_fade(random: &mut Random, fade: RandomFade, [low, high]: [f64; 2]) -> [f64; 2] {
    let [end, start] = [fade.end, fade.start]
        .map(|value| random.around(value.into(), fade.spread.into()).clamp(low, high));
    [start, end]
}

fn draw_factor(random: &mut Random, range: RandomVector) -> f64 {
    random.between(range.min.into(), range.max.into())
}

/// Draws a point on the disc whose normal is the stored vector, or in a ball if that is zero.
fn draw_scatter(random: &mut Random, disc: RandomVector) -> DVec3 {
    let [z, y, x] = [(); 3].map(|()| random.between(-1.0, 1.0));
    let (point, normal) = (DVec3::new(x, y, z), wide(disc.vector));
    match unit_or_zero(point - normal * normal.dot(point)) {
        DVec3::ZERO => DVec3::ZERO,
        direction => direction * draw_factor(random, disc),
    }
}

impl Particle {
    /// Draws a new particle's values, in the game's order. `offset` is in the game's axes.
    pub fn born(emitter: &Emitter, anchor: Anchor, offset: [f32; 3], random: &mut Random) -> Self {
        let anchor = anchor.swapped();
        let life = random.around(emitter.life, emitter.life_spread).max(0.0);
        let translucency = draw_fade(random, emitter.translucency, [0.0, 1.0]);
        let scale = draw_fade(random, emitter.scale, SCALE_RANGE);
        let [c, b, a] =
            [emitter.c, emitter.b, emitter.a].map(|it| wide(it.vector) * draw_factor(random, it));
        let offset = anchor.rotation * (wide(offset) + draw_scatter(random, emitter.scatter));
        let (path, turned) = formula(emitter.particle_type);
        let c = match path {
            Path::Explode => {
                let [(sin_around, cos_around), (sin_up, cos_up)] =
                    [(); 2].map(|()| libm::sincos(random.between(-PI, PI)));
                unit_or_zero(c * DVec3::new(cos_around * cos_up, sin_around * cos_up, sin_up))
            }
            Path::Implode => offset * c,
            _ => c,
        };
        let mut vectors = [a, b, c];
        for (vector, is_turned) in vectors.iter_mut().zip(turned) {
            if is_turned {
                *vector = anchor.rotation * *vector;
            }
        }
        let birthplace = (!emitter.follows_parent).then_some(anchor);
        Self { life, path, birthplace, offset, vectors, scale, translucency }
    }

    /// Returns the particle at this age, given where its anchor is now. A particle of an unknown
    /// type is never placed, and gives `None`.
    pub fn at(&self, age: f64, anchor: Anchor) -> Option<ParticleView> {
        let Anchor { origin, rotation } = self.birthplace.unwrap_or(anchor.swapped());
        let ([a, b, c], offset) = (self.vectors, self.offset);
        let moved = match self.path {
            Path::Nowhere => return None,
            Path::Still => offset,
            Path::Straight => offset + a * age,
            Path::Thrown { .. } => offset + a * age + b * (age * age / 2.0),
            Path::Swarm => {
                let phase = b * age;
                let sway = DVec3::new(libm::cos(phase.x), libm::sin(phase.y), libm::cos(phase.z));
                offset + a * age + c * sway
            }
            Path::Explode => offset + (c * a.x + DVec3::Z * a.z) * age + b * (age * age),
            Path::Implode => c * (1.0 + libm::cos(a.x * age)) + b * (age * age),
        };
        let orientation = match self.path {
            Path::Thrown { spins: true } => rotation * DQuat::from_scaled_axis(c * age),
            _ => DQuat::IDENTITY,
        };
        let progress = if self.life > 0.0 { (age / self.life).min(1.0) } else { 1.0 };
        let faded = |[start, end]: [f64; 2]| start + (end - start) * progress;
        Some(ParticleView {
            age,
            life: self.life,
            position: swap_axes(origin + moved).into(),
            orientation: swap_rotation(orientation).to_array(),
            scale: faded(self.scale),
            translucency: faded(self.translucency),
        })
    }
}
