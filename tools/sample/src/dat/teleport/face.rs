//! The face is three strips, each with a choice of pictures: the mouth, the nose and the eyes.

use glam::{Vec2, vec2};

use super::colours::{Ink, PLAIN, Ramp};
use super::particles::peak;
use super::store::{Material, Store};
use crate::noise::smoothstep;

/// The heights at which the strips meet, in metres from the middle of the head.
pub(super) const EDGES: [f32; 4] = [-0.104, -0.046, -0.023, 0.046];
pub(super) const HALF_WIDTH: f32 = 0.1;
/// Outlines are blurred over this many metres.
const SOFTNESS: f32 = 0.0009;

/// The choices for each strip. Every head is built with the first ones.
pub(super) struct Face {
    pub mouths: [Material; 3],
    pub noses: [Material; 2],
    pub eyes: [Material; 3],
}

impl Face {
    pub(super) fn new(store: &mut Store) -> Self {
        Self {
            mouths: [(0.027, 0.008), (0.033, 0.013), (0.022, 0.002)]
                .map(|(width, smile)| strip(store, 0, 64, |place| mouth(place, width, smile))),
            noses: [false, true].map(|freckled| strip(store, 1, 32, |place| nose(place, freckled))),
            eyes: [(0.0125, 0.0), (0.0095, 0.16), (0.0145, -0.14)]
                .map(|(opening, slant)| strip(store, 2, 64, |place| eye(place, opening, slant))),
        }
    }
}

/// Both halves of the face are alike, so `paint` receives the distance from the middle line, and
/// the height.
fn strip(store: &mut Store, number: usize, rows: usize, paint: impl Fn(Vec2) -> Ink) -> Material {
    let (bottom, top) = (EDGES[number], EDGES[number + 1]);
    store.material([256, rows], |place| {
        paint(vec2((2.0 * place.x - 1.0).abs() * HALF_WIDTH, bottom + (top - bottom) * place.y))
    })
}

/// How much of a texel lies within an outline, from its distance outside that outline.
fn cover(outside: f32) -> f32 {
    smoothstep(SOFTNESS, -SOFTNESS, outside)
}

fn blush(place: Vec2) -> f32 {
    0.38 * peak(place.distance(vec2(0.052, -0.036)), 0.021)
}

fn mouth(place: Vec2, width: f32, smile: f32) -> Ink {
    let along = place.x / width;
    let above = place.y + 0.067 - smile * along * along;
    let fullness = (1.0 - along * along) * if above > 0.0 { 0.0042 } else { 0.007 };
    if along < 1.05 && above.abs() < 0.0012 {
        return Ramp::Lips.at(0.35 + 250.0 * above.abs());
    }
    Ramp::Blush.at(blush(place).max(0.85 * cover(above.abs() - fullness)))
}

fn nose(place: Vec2, is_freckled: bool) -> Ink {
    let freckles = [[0.026, -0.03], [0.036, -0.037], [0.043, -0.028], [0.053, -0.035]];
    if is_freckled && freckles.iter().any(|&spot| place.distance(spot.into()) < 0.0016) {
        return Ramp::Skin.at(0.52);
    }
    Ramp::Blush.at(blush(place) + 0.4 * peak(place.distance(vec2(0.0, -0.038)), 0.011))
}

fn eye(place: Vec2, opening: f32, slant: f32) -> Ink {
    const HALF_LENGTH: f32 = 0.019;
    let from_eye = place - vec2(0.038, -0.003);
    let along = from_eye.x / HALF_LENGTH;
    let height = from_eye.y - slant * from_eye.x;
    let brow = height - 0.027 + 0.004 * (along - 0.1) * (along - 0.1);
    if brow.abs() < 0.0028 * (1.0 - along * along / 1.5) {
        return Ramp::Hair.at(0.5);
    }
    let lid = if height > 0.0 { opening } else { 0.8 * opening };
    let outside = (vec2(along, height / lid).length() - 1.0) * lid;
    if outside > 0.0 {
        let lash = if height > 0.0 {
            0.85 * cover(outside - 0.0024)
        } else {
            0.3 * cover(outside - 0.001)
        };
        return if lash > 0.02 {
            Ramp::Skin.at(PLAIN * (1.0 - lash))
        } else {
            Ramp::Blush.at(blush(place))
        };
    }
    let from_pupil = from_eye - vec2(-0.001, 0.001);
    let radius = from_pupil.length();
    if from_pupil.distance(vec2(0.003, 0.004)) < 0.0024 {
        Ramp::White.at(1.0)
    } else if radius < 0.0108 {
        let iris = (1.0 - cover(radius - 0.005)) * (0.4 + 0.6 * cover(radius - 0.0094));
        Ramp::Iris.at(0.06 + iris * (0.58 - 18.0 * from_pupil.y))
    } else {
        Ramp::White.at(PLAIN - 8.0 * height.max(0.0))
    }
}
