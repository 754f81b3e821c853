//! The garments' icons, which are filled outlines.

use glam::{Vec2, Vec3, Vec4};

use crate::dat::land::canvas::Canvas;

const SIDE: usize = 32;

/// The corners of a polygon, in pixels from the top left.
pub(super) type Outline = &'static [[u8; 2]];

#[rustfmt::skip]
pub(super) const TUNIC: Outline = &[
    [12, 4], [16, 9], [20, 4], [25, 6], [30, 18], [26, 20], [22, 13], [21, 19], [24, 29], [8, 29],
    [11, 19], [10, 13], [6, 20], [2, 18], [7, 6],
];
pub(super) const TROUSERS: Outline =
    &[[10, 3], [22, 3], [25, 29], [18, 29], [16, 13], [14, 29], [7, 29]];
#[rustfmt::skip]
pub(super) const CLOAK: Outline = &[
    [16, 2], [21, 6], [20, 11], [24, 14], [28, 29], [19, 29], [16, 14], [13, 29], [4, 29], [8, 14],
    [12, 11], [11, 6],
];
pub(super) const BOOT: Outline =
    &[[7, 3], [20, 3], [20, 9], [18, 9], [17, 20], [27, 24], [28, 29], [8, 29], [9, 9], [7, 9]];

/// The figure is lit from the top left, and has a dark edge.
pub(super) fn icon(outline: Outline, colour: Vec3) -> Canvas {
    Canvas::new(SIDE, SIDE, |place| {
        let pixel = place * SIDE as f32;
        if is_inside(outline, pixel) {
            return (colour * (1.25 - 0.25 * (place.x + place.y))).extend(1.0);
        }
        let neighbours = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        if neighbours.iter().any(|&step| is_inside(outline, pixel + step)) {
            return (colour * 0.25).extend(1.0);
        }
        Vec4::ZERO
    })
}

/// A point is inside if a line from it to the left crosses an odd number of edges.
fn is_inside(outline: Outline, point: Vec2) -> bool {
    let corner = |index: usize| Vec2::from(outline[index % outline.len()].map(f32::from)) - point;
    let crosses = |&index: &usize| {
        let (from, to) = (corner(index), corner(index + 1));
        (from.y < 0.0) != (to.y < 0.0) && (from.perp_dot(to) < 0.0) == (from.y < 0.0)
    };
    (0..outline.len()).filter(crosses).count() % 2 == 1
}
