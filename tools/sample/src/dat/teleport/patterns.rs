//! The pictures of hair and cloth. Across each, the front of the body is at 0.5.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::colours::{Ink, PLAIN, Ramp};
use super::particles::peak;
use super::store::{Material, Store};
use crate::noise::{Noise, random, smoothstep};

pub(super) fn hair(store: &mut Store) -> Material {
    let strands = Noise::new(41, 44, 2);
    store.material([128, 32], |place| {
        let sheen = 0.14 * peak(place.y - 0.55, 0.16);
        Ramp::Hair.at(0.58 + sheen + 0.13 * strands.at(place.x, place.y))
    })
}

/// Paints `trim` wherever it gives an ink, and softly folded cloth everywhere else.
pub(super) fn cloth(store: &mut Store, ramp: Ramp, trim: fn(Vec2) -> Option<Ink>) -> Material {
    // These two have slanted and curved trim, which would look jagged at the smaller size.
    let side = if matches!(ramp, Ramp::Cloak | Ramp::Tunic) { 256 } else { 128 };
    let folds = Noise::new(42, 14, 2);
    store.material([side, side], |place| {
        let weave = random(43, (place.x * 128.0) as u32, (place.y * 128.0) as u32);
        trim(place)
            .unwrap_or(ramp.at(PLAIN - 0.06 + 0.06 * folds.at(place.x, place.y) + 0.025 * weave))
    })
}

/// A band of gold between two heights, with a zigzag along it.
fn braid(place: Vec2, bottom: f32, top: f32) -> Option<Ink> {
    let across = (place.y - bottom) / (top - bottom);
    let zigzag = 0.5 + 0.22 * libm::sinf(16.0 * TAU * place.x);
    (0.0..1.0).contains(&across).then(|| Ramp::Gold.at(PLAIN - 0.2 * peak(across - zigzag, 0.14)))
}

pub(super) fn hem(place: Vec2) -> Option<Ink> {
    braid(place, 0.02, 0.13)
}

pub(super) fn cuff(place: Vec2) -> Option<Ink> {
    braid(place, 0.0, 0.37)
}

/// A neck opening with a gold edge, laced over a linen shirt.
pub(super) fn neckline(place: Vec2) -> Option<Ink> {
    let outside = (place.x - 0.5).abs() - 0.2 * (place.y - 0.42);
    if outside > 0.014 {
        return None;
    }
    if outside > 0.0 {
        return Some(Ramp::Gold.at(PLAIN));
    }
    let is_lace = (place.y * 16.0).fract() < 0.25 && place.y < 0.7;
    Some(if is_lace { Ramp::Leather.at(PLAIN) } else { Ramp::Linen.at(0.8) })
}

/// The seams down both sides of a leg.
pub(super) fn seams(place: Vec2) -> Option<Ink> {
    (((place.x - 0.5).abs() - 0.25).abs() < 0.01).then(|| Ramp::Trousers.at(0.48))
}

/// A boot's turned-down top, and the strap at its ankle.
pub(super) fn boot_top(place: Vec2) -> Option<Ink> {
    if place.y > 0.64 {
        return Some(Ramp::Boots.at(0.6 + 0.24 * smoothstep(0.64, 0.7, place.y)));
    }
    let is_buckle = ((place.x - 0.5).abs() - 0.25).abs() < 0.04;
    let strap = if is_buckle { Ramp::Gold.at(PLAIN) } else { Ramp::Boots.at(0.38) };
    (0.2..0.25).contains(&place.y).then_some(strap)
}

/// The foot is a tube on its back, so its underside is at the picture's left and right edges.
pub(super) fn sole(place: Vec2) -> Option<Ink> {
    ((place.x - 0.5).abs() > 0.36).then(|| Ramp::Boots.at(0.3))
}

/// A cape's border, and a gold spiral in a ring on its back.
pub(super) fn cape(place: Vec2) -> Option<Ink> {
    let from_badge = (place - vec2(0.5, 0.56)) * vec2(1.0, 1.35) / 0.17;
    let radius = from_badge.length();
    let winding = libm::atan2f(from_badge.y, from_badge.x) / TAU + 2.6 * radius;
    let is_badge = (0.88..1.0).contains(&radius) || radius < 0.74 && winding.rem_euclid(1.0) < 0.42;
    if is_badge || (place.x - 0.5).abs() > 0.475 {
        return Some(Ramp::Gold.at(PLAIN));
    }
    braid(place, 0.0, 0.06)
}
