//! The meshes of the sky. They are centred on the eye.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::Surface;

use super::canvas::{Canvas, Dice, Grain, mix, rgb};
use super::kit::Kit;
use super::shape::{Corner, Shape};
use crate::noise::smoothstep;

const RADIUS: f32 = 3000.0;
const BLENDED: u32 = Surface::IMAGE | Surface::ALPHA;
const GLOWING: u32 = BLENDED | Surface::ADDITIVE;
/// The directions in which the sun and the moon rise. They stand south of the zenith.
pub(super) const SUNRISE: Vec3 = vec3(0.8, -0.6, 0.0);
const MOONRISE: Vec3 = vec3(0.55, -0.835, 0.0);

/// The colours of a dome at the horizon, a little above it, and overhead.
pub(super) type Gradient = [u32; 3];
pub(super) const NIGHT: Gradient = [0x1A_2444, 0x10_1836, 0x04_0616];
pub(super) const TWILIGHT: Gradient = [0xF0_B48C, 0xC8_94A0, 0x34_4C90];
pub(super) const DAY: Gradient = [0xC4_DAEE, 0x86_B6EC, 0x34_70CE];
pub(super) const OVERCAST: Gradient = [0x9C_A4AC, 0x8A_929E, 0x66_707E];

pub(super) struct Heavens {
    pub night: Id,
    /// It glows in the east. A heading of 180 degrees turns it for the evening.
    pub twilight: Id,
    pub day: Id,
    pub overcast: Id,
    pub stars: Id,
    pub sun: Id,
    pub moon: Id,
    pub light_clouds: Id,
    pub heavy_clouds: Id,
    pub rain: Id,
}

impl Heavens {
    pub(super) fn new(kit: &mut Kit, grain: &Grain) -> Self {
        Self {
            night: dome(kit, NIGHT, 0.0),
            twilight: dome(kit, TWILIGHT, 1.0),
            day: dome(kit, DAY, 0.0),
            overcast: dome(kit, OVERCAST, 0.0),
            stars: stars(kit),
            sun: disc(kit, SUNRISE, 0.3, GLOWING, |place| {
                let distance = (place - 0.5).length() * 2.0;
                let halo = (1.0 - distance).max(0.0);
                let core = smoothstep(0.14, 0.09, distance);
                mix(0xFF_C880, 0xFF_FCEC, core).extend(core.max(0.8 * halo * halo * halo))
            }),
            moon: disc(kit, MOONRISE, 0.1, BLENDED, |place| {
                let distance = (place - 0.5).length() * 2.0;
                let halo = 0.3 * smoothstep(1.0, 0.1, distance);
                let color = mix(0xB0_BCD4, 0xFA_FAF0, 0.7 + grain.at(3, place * 0.7));
                color.extend(smoothstep(0.44, 0.4, distance).max(halo))
            }),
            light_clouds: clouds(kit, grain, 0.12),
            heavy_clouds: clouds(kit, grain, -0.3),
            rain: rain(kit),
        }
    }
}

/// Rings of quads seen from inside, at these heights on the unit sphere.
fn vault(surface: Id, heights: &[f32], uv: impl Fn(Vec3) -> Vec2) -> Shape {
    const SIDES: u32 = 24;
    let corner = |side: u32, z: f32| {
        let spoke = Vec2::from_angle(TAU * (side % SIDES) as f32 / SIDES as f32);
        let direction = (spoke * (1.0 - z * z).sqrt()).extend(z);
        Corner { position: direction * RADIUS, normal: Vec3::Z, uv: uv(direction) }
    };
    let mut shape = Shape::default();
    for ring in heights.windows(2) {
        for side in 0..SIDES {
            let mut corners = vec![
                corner(side + 1, ring[0]),
                corner(side, ring[0]),
                corner(side, ring[1]),
                corner(side + 1, ring[1]),
            ];
            corners.dedup_by_key(|corner| corner.position);
            shape.face(surface, corners);
        }
    }
    shape
}

/// Its picture has the east on the right, and the horizon at the bottom.
fn dome(kit: &mut Kit, [horizon, low, zenith]: Gradient, glow: f32) -> Id {
    let canvas = Canvas::opaque(64, |place| {
        let height = 1.0 - place.y;
        let color =
            mix(horizon, low, height / 0.3).lerp(rgb(zenith), smoothstep(0.15, 0.85, height));
        let east = smoothstep(0.45, 1.0, place.x) * smoothstep(0.65, 0.1, height);
        color.lerp(rgb(0xFF_C878), 0.85 * glow * east)
    });
    let surface = kit.surface(canvas, Surface::IMAGE, 1.0);
    let heights = [-1.0, 0.0, 0.15, 0.3, 0.5, 0.7, 0.9, 1.0];
    let mut shape = vault(surface, &heights, |at| vec2(0.5 + 0.5 * at.x, 1.0 - at.z.max(0.0)));
    for face in &mut shape.faces {
        face.repeats = false;
    }
    kit.mesh(&shape)
}

/// They have no glow of their own, so they take the colour of the hour's light. `threshold` is the
/// level of noise below which the sky is clear.
fn clouds(kit: &mut Kit, grain: &Grain, threshold: f32) -> Id {
    let canvas = Canvas::new(256, 256, |place| {
        let depth = grain.at(11, place) - threshold;
        mix(0xFF_FFFF, 0xB4_BED0, depth * 1.1 - 0.2).extend(0.95 * smoothstep(0.0, 0.4, depth))
    });
    let surface = kit.surface(canvas, BLENDED, 0.0);
    let heights = [0.0, 0.05, 0.1, 0.17, 0.25, 0.35, 0.5, 0.65, 0.8, 0.93, 1.0];
    kit.mesh(&vault(surface, &heights, |at| at.truncate() * 0.33 / (at.z + 0.22)))
}

/// A card that faces the eye. `size` is half of the angle that it covers.
fn add_card(shape: &mut Shape, surface: Id, direction: Vec3, size: f32) {
    let right = direction.cross(Vec3::Z).normalize_or(Vec3::X) * RADIUS * size;
    let up = right.cross(direction);
    shape.card(surface, direction * RADIUS - right - up, right * 2.0, up * 2.0);
}

fn disc(kit: &mut Kit, direction: Vec3, size: f32, flags: u32, paint: impl Fn(Vec2) -> Vec4) -> Id {
    let mut shape = Shape::default();
    add_card(&mut shape, kit.surface(Canvas::new(64, 64, paint), flags, 1.0), direction, size);
    kit.mesh(&shape)
}

fn stars(kit: &mut Kit) -> Id {
    let spot = |place: Vec2| rgb(0xE8_F0FF).extend(smoothstep(0.5, 0.1, (place - 0.5).length()));
    let surface = kit.surface(Canvas::new(8, 8, spot), GLOWING, 1.0);
    let (mut shape, mut dice) = (Shape::default(), Dice::new(400));
    for _ in 0..500 {
        let (z, size) = (dice.between(0.05, 0.99), dice.unit());
        let direction = (dice.direction() * (1.0 - z * z).sqrt()).extend(z);
        add_card(&mut shape, surface, direction, 0.0013 + 0.0022 * size * size * size);
    }
    kit.mesh(&shape)
}

/// A spindle of streaks around the eye.
fn rain(kit: &mut Kit) -> Id {
    let (color, mut dice) = (rgb(0xD0_DAE6), Dice::new(401));
    let mut canvas = Canvas::clear(128, color);
    for _ in 0..36 {
        let top = dice.point();
        canvas.stroke(top, top + vec2(0.0, dice.between(0.08, 0.2)), 0.0002, color);
    }
    let mut shape = Shape::default();
    let profile = [[0.5, 24.0], [5.0, 5.0], [5.0, -5.0], [0.5, -24.0]];
    shape.lathe(kit.surface(canvas, BLENDED, 0.0), Vec3::ZERO, &profile, 12);
    for corner in shape.faces.iter_mut().flat_map(|face| &mut face.corners) {
        corner.normal = Vec3::Z;
    }
    kit.mesh(&shape)
}
