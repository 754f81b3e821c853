//! The patch of a texture that one sample covers.

use crate::piece::{Q, U, V};
use crate::simd::Simd;
use crate::triangle::Gradients;

/// A footprint may be longer than its probes by this share of one, before it gets another probe.
/// Without it, rounding errors would give a round footprint two probes.
const SLACK: f32 = 1.0 / 16.0;

/// How far U and V move, in texels, for a step to the right and for a step down. The derivatives
/// are exact, so no sample needs its neighbours.
pub(crate) struct Footprint<S: Simd>([[S::Float; 2]; 2]);

/// A row of trilinear probes that is centred on the sample.
pub(crate) struct Probes<S: Simd> {
    /// The squared width of each probe in texels, and at least 1.
    pub squared_width: S::Float,
    pub count: S::Int,
    /// The difference in UV from one probe to the next.
    pub step: [S::Float; 2],
}

impl<S: Simd> Footprint<S> {
    #[inline(always)]
    pub(crate) fn new(
        s: S,
        sides: [f32; 2],
        uv: [S::Float; 2],
        w: S::Float,
        gradients: &Gradients,
    ) -> Self {
        let Gradients { dx, dy, .. } = gradients;
        let right = [s.float(dx[U]), s.float(dx[V]), s.float(dx[Q])];
        let down = [s.float(dy[U]), s.float(dy[V]), s.float(dy[Q])];
        Self::by_lane(s, sides, uv, w, [right, down])
    }

    /// `changes` holds how much U, V and Q change in a step to the right, and in a step down.
    #[inline(always)]
    pub(crate) fn by_lane(
        s: S,
        sides: [f32; 2],
        uv: [S::Float; 2],
        w: S::Float,
        changes: [[S::Float; 3]; 2],
    ) -> Self {
        let mut steps = [[w; 2]; 2];
        for (texels, [u, v, q]) in steps.iter_mut().zip(changes) {
            for (axis, change) in [u, v].into_iter().enumerate() {
                let side = s.float(sides[axis]);
                let place = s.fmul(uv[axis], side);
                texels[axis] = s.fmul(s.fsub(s.fmul(change, side), s.fmul(place, q)), w);
            }
        }
        Self(steps)
    }

    /// The squared length of the longer of the two steps, and at least 1.
    #[inline(always)]
    pub(crate) fn squared_length(&self, s: S) -> S::Float {
        let [right, down] = self.0;
        s.fmax(s.fmax(dot(s, right, right), dot(s, down, down)), s.float(1.0))
    }

    /// Covers the footprint with up to `most` probes. The two steps span an ellipse, and the probes
    /// lie along its longer axis. They are as wide as its shorter one, unless they are too few.
    #[inline(always)]
    pub(crate) fn probes(&self, s: S, sides: [f32; 2], most: f32) -> Probes<S> {
        let ([right, down], one, half) = (self.0, s.float(1.0), s.float(0.5));
        // The squared axes are the eigenvalues of the matrix [uu, uv; uv, vv].
        let (u, v) = ([right[0], down[0]], [right[1], down[1]]);
        let (uu, uv, vv) = (dot(s, u, u), dot(s, u, v), dot(s, v, v));
        let (mean, lean) = (s.fmul(s.fadd(uu, vv), half), s.fmul(s.fsub(uu, vv), half));
        let spread = s.sqrt(dot(s, [lean, uv], [lean, uv]));
        let (longer, shorter) = (s.fadd(mean, spread), s.fsub(mean, spread));
        let narrowest = s.fmax(s.fmul(longer, s.float(1.0 / (most * most))), one);
        let squared_width = s.fmax(shorter, narrowest);
        let ratio = s.fclamp(s.sqrt(s.fdiv(longer, squared_width)), 1.0, most);
        let gaps = s.floor(s.fsub(ratio, s.float(SLACK)));

        // Either row of the matrix gives the direction. The longer result is the more precise.
        let is_along_u = s.greater(s.bits(s.fmax(lean, s.float(0.0))), s.int(0));
        let (by_u, by_v) = ([s.fadd(spread, lean), uv], [uv, s.fsub(spread, lean)]);
        let mut step = by_u;
        for axis in 0..2 {
            step[axis] = s.with_bits(s.select(is_along_u, s.bits(by_u[axis]), s.bits(by_v[axis])));
        }
        // The outer probes touch the ends of the ellipse, so a new probe enters without a seam.
        let gap = s.fdiv(s.fsub(ratio, one), s.fmax(gaps, one));
        let scale =
            s.fmul(gap, s.sqrt(s.fdiv(squared_width, s.fmax(dot(s, step, step), s.float(1e-6)))));
        for axis in 0..2 {
            // The limit keeps a NaN or an infinity from spoiling the place of a lone probe.
            step[axis] =
                s.fclamp(s.fmul(s.fmul(step[axis], scale), s.float(1.0 / sides[axis])), -1e6, 1e6);
        }
        Probes { squared_width, count: s.to_int(s.fadd(gaps, one)), step }
    }
}

#[inline(always)]
fn dot<S: Simd>(s: S, a: [S::Float; 2], b: [S::Float; 2]) -> S::Float {
    s.fadd(s.fmul(a[0], b[0]), s.fmul(a[1], b[1]))
}
