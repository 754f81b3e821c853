//! Smooth meshes. On each, U runs round from the back, with the front at 0.5, and V runs upward.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use warpkit_dat::Id;

use crate::dat::land::shape::{Corner, Shape};

/// A level slice: its height, half its width, half its depth, and how far forward its middle is.
pub(super) type Ring = [f32; 4];

/// Builds a grid of quads from the point at each (U, V).
pub(super) fn sheet(
    surface: Id,
    [columns, rows]: [usize; 2],
    point: impl Fn(Vec2) -> Vec3,
) -> Shape {
    const STEP: f32 = 0.004;
    let corner = |column: usize, row: usize| {
        let place = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        // A pole has no tangents, so the normal is taken from just beside it.
        let near = place.with_y(place.y.clamp(2.0 * STEP, 1.0 - 2.0 * STEP));
        let [along, up] =
            Vec2::AXES.map(|axis| point(near + axis * STEP) - point(near - axis * STEP));
        let normal = along.cross(up).normalize_or(Vec3::Z);
        Corner { position: point(place), normal, uv: vec2(place.x, 1.0 - place.y) }
    };
    let line = |row| (0..=columns).map(|column| corner(column, row)).collect();
    let grid: Vec<Vec<Corner>> = (0..=rows).map(line).collect();
    let mut shape = Shape::default();
    for lines in grid.windows(2) {
        for (low, high) in lines[0].windows(2).zip(lines[1].windows(2)) {
            shape.face(surface, vec![low[0], low[1], high[1], high[0]]).repeats = false;
        }
    }
    shape
}

/// The level direction at U.
pub(super) fn around(u: f32) -> Vec2 {
    Vec2::from_angle(TAU * (u - 0.5)).perp()
}

/// A point on the smooth skin through some rings, which are listed from the bottom up.
pub(super) fn on_rings(rings: &[Ring], place: Vec2) -> Vec3 {
    let scaled = place.y * (rings.len() - 1) as f32;
    let first = (scaled as usize).min(rings.len() - 2);
    let [a, b, c, d] = [first.saturating_sub(1), first, first + 1, first + 2]
        .map(|index| Vec4::from(rings[index.min(rings.len() - 1)]));
    let t = scaled - first as f32;
    // This is a Catmull-Rom spline.
    let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + (3.0 * (b - c) + d - a) * t;
    let [height, width, depth, forward] = (b + 0.5 * t * (c - a + bend * t)).into();
    (around(place.x) * vec2(width, depth) + Vec2::Y * forward).extend(height)
}

pub(super) fn tube(surface: Id, sides: usize, rings: &[Ring]) -> Shape {
    sheet(surface, [sides, 2 * (rings.len() - 1)], |place| on_rings(rings, place))
}

/// A limb that hangs from its joint and has round ends. `radii` are at its end, middle and joint.
pub(super) fn limb(surface: Id, length: f32, radii: [f32; 3]) -> Shape {
    let [end, middle, joint] = radii;
    let rings = [
        [-length - end, 0.0],
        [-length - 0.7 * end, 0.7 * end],
        [-length + 0.2 * end, end],
        [-0.45 * length, middle],
        [-0.2 * joint, joint],
        [0.65 * joint, 0.72 * joint],
        [0.95 * joint, 0.0],
    ];
    tube(surface, 12, &rings.map(|[height, radius]| [height, radius, radius, 0.0]))
}

pub(super) fn ball(surface: Id, centre: [f32; 3], radii: [f32; 3]) -> Shape {
    sheet(surface, [10, 6], |place| Vec3::from(centre) + Vec3::from(radii) * on_ball(place))
}

/// A point on the sphere of radius 1.
pub(super) fn on_ball(place: Vec2) -> Vec3 {
    let (out, down) = libm::sincosf(PI * place.y);
    (around(place.x) * out).extend(-down)
}

/// Lays a shape that was built upright on its back, so that its top points to -Y.
pub(super) fn laid_back(mut shape: Shape) -> Shape {
    for corner in shape.faces.iter_mut().flat_map(|face| &mut face.corners) {
        for vector in [&mut corner.position, &mut corner.normal] {
            *vector = vec3(vector.x, -vector.z, vector.y);
        }
    }
    shape
}

/// Gives an open shape an inside.
pub(super) fn lined(mut shape: Shape, lining: Id) -> Shape {
    for mut face in shape.faces.clone() {
        face.surface = lining;
        face.corners.reverse();
        for corner in &mut face.corners {
            corner.normal = -corner.normal;
        }
        shape.faces.push(face);
    }
    shape
}

pub(super) fn joined(shapes: impl IntoIterator<Item = Shape>) -> Shape {
    Shape { faces: shapes.into_iter().flat_map(|shape| shape.faces).collect() }
}
