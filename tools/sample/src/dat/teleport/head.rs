//! The head with its neck and hair. Its origin is at the foot of the neck.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use warpkit_dat::Id;

use super::face::{EDGES, Face, HALF_WIDTH};
use super::rounded::{around, ball, joined, lined, on_ball, sheet, tube};
use crate::dat::land::shape::Shape;
use crate::noise::smoothstep;

pub(super) const CENTRE: Vec3 = vec3(0.0, 0.01, 0.135);
const RADII: Vec3 = vec3(0.094, 0.102, 0.12);

#[derive(Clone, Copy)]
pub(super) enum Hair {
    Short,
    Long,
    Ponytail,
    Bald,
}

pub(super) struct Heads {
    pub face: Face,
    /// The Surface of the skin.
    pub skin: Id,
    /// The Surface of the hair.
    pub hair: Id,
}

impl Heads {
    pub(super) fn with(&self, style: Hair) -> Shape {
        let feature = |offset: Vec3, radii| ball(self.skin, (CENTRE + offset).into(), radii);
        let neck =
            [[-0.03, 0.05, 0.048, -0.004], [0.02, 0.041, 0.042, 0.0], [0.08, 0.044, 0.044, 0.0]];
        joined([
            self.skull(),
            tube(self.skin, 12, &neck),
            feature(vec3(0.0, 0.095, -0.028), [0.012, 0.016, 0.015]),
            feature(vec3(-0.091, -0.004, -0.014), [0.009, 0.015, 0.023]),
            feature(vec3(0.091, -0.004, -0.014), [0.009, 0.015, 0.023]),
            self.hair(style),
        ])
    }

    /// The rows of quads are 1/16 of a half turn apart, and the strips' edges lie on them.
    fn skull(&self) -> Shape {
        let mut skull = sheet(self.skin, [20, 16], |place| {
            let point = on_ball(place);
            let jaw = smoothstep(-0.1, -1.1, point.z);
            CENTRE + RADII * point * vec3(1.0 - 0.1 * jaw, 1.0, 1.0) + Vec3::Y * 0.022 * jaw
        });
        let strips = [self.face.mouths[0], self.face.noses[0], self.face.eyes[0]];
        for quad in &mut skull.faces {
            let middle = quad.corners[0].position.midpoint(quad.corners[2].position) - CENTRE;
            for (strip, edges) in strips.iter().zip(EDGES.windows(2)) {
                if middle.y > 0.0 && (edges[0]..edges[1]).contains(&middle.z) {
                    quad.surface = strip.surface;
                    for corner in &mut quad.corners {
                        let Vec3 { x, z, .. } = corner.position - CENTRE;
                        let down = (edges[1] - z) / (edges[1] - edges[0]);
                        corner.uv = vec2(0.5 - 0.5 * x / HALF_WIDTH, down);
                    }
                }
            }
        }
        skull
    }

    fn hair(&self, style: Hair) -> Shape {
        let cap = |side, back, flare| {
            lined(sheet(self.hair, [32, 9], |place| on_hair(place, side, back, flare)), self.hair)
        };
        match style {
            Hair::Short => cap(1.5, 2.15, -0.6),
            Hair::Long => cap(2.75, 2.95, 0.03),
            Hair::Ponytail => {
                let tail = [
                    [-0.07, 0.0, 0.0, -0.135],
                    [0.02, 0.026, 0.022, -0.145],
                    [0.12, 0.038, 0.032, -0.15],
                    [0.2, 0.026, 0.028, -0.125],
                    [0.215, 0.0, 0.0, -0.08],
                ];
                joined([cap(1.5, 2.15, -0.6), tube(self.hair, 10, &tail)])
            }
            Hair::Bald => Shape::default(),
        }
    }
}

/// `side` and `back` are how far the hair reaches from the crown, in radians. Below the widest part
/// of the head it hangs, and `flare` says how far it spreads as it does so.
fn on_hair(place: Vec2, side: f32, back: f32, flare: f32) -> Vec3 {
    let turn = TAU * (place.x - 0.5);
    // The fringe is swept to both sides from a parting that is off centre.
    let fringe = 0.88 + 0.36 * smoothstep(0.0, 0.8, (turn - 0.3).abs());
    let reach = fringe
        + (side - fringe) * smoothstep(0.8, 1.4, turn.abs())
        + (back - side) * smoothstep(1.5, 0.8 * PI, turn.abs());
    let angle = reach * (1.0 - place.y);
    let hang = (angle - FRAC_PI_2).max(0.0);
    let (out, up) = libm::sincosf(angle - hang);
    let volume =
        1.03 + (0.09 + 0.015 * out * libm::cosf(8.0 * turn)) * smoothstep(0.0, 0.2, place.y);
    CENTRE
        + RADII * volume * (around(place.x) * out * (1.0 + flare * hang * hang)).extend(up - hang)
}
