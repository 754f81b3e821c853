//! Leaves out what cannot be seen: the backs of surfaces, and primitives outside the view.

use glam::{DMat4, DVec3, DVec4};
use warpkit_raster::Cull;

/// How far outside the view a box must be to be skipped, as a share of the largest numbers in the
/// calculation. It is millions of times the rasterizer's rounding error, so no pixel can change.
const SAFETY_MARGIN: f64 = 1e-9;

/// Which triangles of one-sided surfaces are left out, by their winding in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FaceCulling {
    /// The effect may choose. If it does not, this is the same as `Clockwise`.
    Auto,
    Clockwise,
    Anticlockwise,
    None,
}

impl FaceCulling {
    /// Returns the winding for the rasterizer to drop. A mirrored node reverses it.
    pub(crate) fn winding(self, mirrored: bool) -> Cull {
        match (self, mirrored) {
            (Self::None, _) => Cull::None,
            (Self::Auto | Self::Clockwise, false) | (Self::Anticlockwise, true) => Cull::Clockwise,
            (Self::Auto | Self::Clockwise, true) | (Self::Anticlockwise, false) => {
                Cull::Anticlockwise
            }
        }
    }
}

/// The box around a primitive, in the primitive's own coordinates.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BoundingBox {
    pub low: DVec3,
    pub high: DVec3,
}

impl BoundingBox {
    pub(crate) fn around(positions: &[[f32; 3]]) -> Self {
        let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
        for position in positions {
            let point = DVec3::from(position.map(f64::from));
            (low, high) = (low.min(point), high.max(point));
        }
        Self { low, high }
    }

    pub(crate) fn centre(&self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    /// Returns whether the whole box lies beyond one of the six planes of the view. When in doubt,
    /// as with numbers that are not finite, the answer is `false`.
    pub(crate) fn is_outside(&self, clip_from_model: &DMat4) -> bool {
        let (low, high) = (self.low.extend(1.0), self.high.extend(1.0));
        let [x, y, z, w] = [0, 1, 2, 3].map(|index| clip_from_model.row(index));
        let largest = low.abs().max(high.abs());
        let margin = SAFETY_MARGIN * (x.abs() + y.abs() + z.abs() + w.abs()).dot(largest);
        // A point is in view if its product with each of these planes is positive.
        [w + x, w - x, w + y, w - y, w + z, w - z].into_iter().any(|plane| {
            let innermost_corner = DVec4::select(plane.cmpge(DVec4::ZERO), high, low);
            plane.dot(innermost_corner) < -margin
        })
    }
}
