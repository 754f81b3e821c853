//! Cuts a triangle to the near and far planes and the guard band.

use crate::vertex::{ClipVertex, PLANES, distances};

/// Leaves in `polygon` the part that is inside every plane. `spare` is working space.
pub(crate) fn clip(polygon: &mut Vec<ClipVertex>, spare: &mut Vec<ClipVertex>) {
    for plane in 0..PLANES {
        spare.clear();
        for (index, &from) in polygon.iter().enumerate() {
            let to = polygon[(index + 1) % polygon.len()];
            match [from, to].map(|vertex| distances(vertex.position())[plane] >= 0.0) {
                [true, true] => spare.push(from),
                [true, false] => spare.extend([from, crossing(from, to, plane)]),
                [false, true] => spare.push(crossing(to, from, plane)),
                [false, false] => {}
            }
        }
        std::mem::swap(polygon, spare);
    }
}

/// Always worked out from the inside outward, so that two triangles cut a shared edge at the very
/// same point and leave no crack.
fn crossing(inside: ClipVertex, outside: ClipVertex, plane: usize) -> ClipVertex {
    let (within, beyond) =
        (distances(inside.position())[plane], distances(outside.position())[plane]);
    let share = within / (within - beyond);
    ClipVertex(std::array::from_fn(|i| inside.0[i] + (outside.0[i] - inside.0[i]) * share))
}
