//! Paints a model as it looks from the south, to stand in for it at a distance.

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, rgb};
use super::kit::Kit;
use super::shape::{Corner, Shape};

const SIDE: usize = 64;

pub(super) fn of(kit: &mut Kit, model: &Shape) -> Shape {
    let (low, high) = model.bounds();
    let half_width = high.x.max(-low.x) * 1.04;
    let height = high.z * 1.02;
    let project = |at: Vec3| vec2(0.5 + 0.5 * at.x / half_width, 1.0 - at.z / height) * SIDE as f32;
    let mut canvas = Canvas::clear(SIDE, rgb(0x34_5428));
    let mut depths = vec![f32::INFINITY; SIDE * SIDE];
    for face in &model.faces {
        let picture = &kit.pictures[&face.surface];
        for pair in face.corners[1..].windows(2) {
            let corners: [Corner; 3] = [face.corners[0], pair[0], pair[1]];
            fill(corners.map(|corner| project(corner.position)), |index, weights| {
                let blend = |part: fn(Corner) -> f32| Vec3::from(corners.map(part)).dot(weights);
                let texel = picture.at(vec2(blend(|it| it.uv.x), blend(|it| it.uv.y)));
                let depth = blend(|it| it.position.y);
                if texel.w > 0.5 && depth < depths[index] {
                    // The card is lit as level ground is, so the model's own shading is painted in.
                    let shade = 0.72 + 0.22 * blend(|it| it.normal.z);
                    canvas.texels[index] = (texel.truncate() * shade).extend(1.0);
                    depths[index] = depth;
                }
            });
        }
    }
    let mut card = Shape::default();
    card.standing_card(kit.clip_map(canvas), Vec3::ZERO, Vec3::X * half_width, height);
    card
}

/// Visits each texel in a triangle, with the weights of the triangle's corners there.
fn fill([a, b, c]: [Vec2; 3], mut visit: impl FnMut(usize, Vec3)) {
    let area = (b - a).perp_dot(c - a);
    if area.abs() < 1e-3 {
        return;
    }
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    for row in low.y as usize..(high.y as usize + 1).min(SIDE) {
        for column in low.x as usize..(high.x as usize + 1).min(SIDE) {
            let centre = vec2(column as f32, row as f32) + 0.5;
            let [a, b, c] = [a - centre, b - centre, c - centre];
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if weights.min_element() >= 0.0 {
                visit(row * SIDE + column, weights);
            }
        }
    }
}
