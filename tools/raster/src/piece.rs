//! The part of a triangle within one tile, and the quantities that vary across it.

use crate::color::ONE;
use crate::sampler::Sampler;
use crate::simd::Simd;
use crate::tile::{BLOCK, BLOCK_AREA, BLOCKS_ACROSS};
use crate::triangle::{Edge, Gradients};

pub(crate) const COLUMN_IN_BLOCK: [i32; BLOCK_AREA] =
    [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
pub(crate) const ROW_IN_BLOCK: [i32; BLOCK_AREA] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

/// Indices of the quantities that every triangle has. All but nearness are divided by w.
const NEARNESS: usize = 0;
pub(crate) const Q: usize = 1;
pub(crate) const U: usize = 2;
pub(crate) const V: usize = 3;
/// A piece with a shorter side than this is not worth testing for magnification.
const WORTH_A_TEST: i32 = 8;

/// One vector of samples, from a block in which the triangle is visible.
#[derive(Clone, Copy)]
pub(crate) struct Fragment<S: Simd> {
    /// The quantities at the block's first sample.
    pub base: [f32; 4],
    /// An index into the tile.
    pub start: u16,
    pub visible: S::Mask,
}

/// Several quantities. A sample's value is its block's base plus its own step within any block, so a
/// vector of them costs one addition.
pub(crate) struct Varying<const N: usize = 4> {
    pub gradients: Gradients<N>,
    /// The bits of floats.
    steps: [[i32; BLOCK_AREA]; N],
}

impl<const N: usize> Varying<N> {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(s: S, gradients: Gradients<N>) -> Self {
        let mut steps = [[0; BLOCK_AREA]; N];
        for part in 0..BLOCK_AREA / S::LANES {
            let lane = part * S::LANES;
            let (x, y) = (
                s.to_float(s.load(&COLUMN_IN_BLOCK[lane..])),
                s.to_float(s.load(&ROW_IN_BLOCK[lane..])),
            );
            for (index, steps) in steps.iter_mut().enumerate() {
                let step = s.fadd(
                    s.fmul(x, s.float(gradients.dx[index])),
                    s.fmul(y, s.float(gradients.dy[index])),
                );
                s.store(&mut steps[lane..], s.bits(step));
            }
        }
        Self { gradients, steps }
    }

    #[inline(always)]
    pub(crate) fn value<S: Simd>(
        &self,
        s: S,
        index: usize,
        base: &[f32; N],
        start: u16,
    ) -> S::Float {
        s.fadd(s.float(base[index]), s.with_bits(s.load(&self.steps[index][lane_of::<S>(start)..])))
    }

    #[inline(always)]
    pub(crate) fn depth<S: Simd>(&self, s: S, base: &[f32; N], start: u16) -> S::Int {
        s.bits(s.fmax(self.value(s, NEARNESS, base, start), s.float(0.0)))
    }
}

/// The part of a triangle within one tile.
pub(crate) struct Piece {
    pub edges: [Edge; 3],
    /// Its first and last column and row in the tile. Gradients count from the first.
    pub first: [i32; 2],
    pub last: [i32; 2],
    pub varying: Varying,
}

impl Piece {
    /// The steps from the first sample to a block's.
    #[inline(always)]
    pub(crate) fn steps_to(&self, block: usize) -> [i32; 2] {
        [
            (block % BLOCKS_ACROSS * BLOCK) as i32 - self.first[0],
            (block / BLOCKS_ACROSS * BLOCK) as i32 - self.first[1],
        ]
    }

    /// Whether no step between samples can span a whole texel, so that no mip is wanted.
    #[inline(always)]
    pub(crate) fn is_magnified(&self, sampler: &Sampler) -> bool {
        let [wide, tall] = [self.last[0] - self.first[0], self.last[1] - self.first[1]];
        if wide.min(tall) < WORTH_A_TEST {
            return false;
        }
        // A derivative is a linear function over q squared. Both are at their worst in a corner.
        let (gradients, texture) = (&self.varying.gradients, sampler.texture);
        let (mut least_q, mut most) = (f32::INFINITY, 0.0f32);
        for corner in [[0, 0], [wide, 0], [0, tall], [wide, tall]] {
            let at = gradients.at(corner);
            least_q = least_q.min(at[Q]);
            for step in [gradients.dx, gradients.dy] {
                let u = (step[U] * at[Q] - at[U] * step[Q]) * texture.widths[0] as f32;
                let v = (step[V] * at[Q] - at[V] * step[Q]) * texture.heights[0] as f32;
                most = most.max(u * u + v * v);
            }
        }
        least_q > 0.0 && most.sqrt() < 0.99 * least_q * least_q
    }
}

/// Where a vector starts within its block.
#[inline(always)]
fn lane_of<S: Simd>(start: u16) -> usize {
    usize::from(start) & (BLOCK_AREA - S::LANES)
}

/// Interpolates values of 16 bits, such as vertex colours, and returns them as 15-bit factors.
#[inline(always)]
pub(crate) fn factors<S: Simd, const N: usize>(
    s: S,
    fragment: &Fragment<S>,
    piece: &Piece,
    values: &Varying<N>,
) -> [S::Int; N] {
    let &Fragment { ref base, start, .. } = fragment;
    let half_w = s.fdiv(s.float(0.5), piece.varying.value(s, Q, base, start));
    let base = values.gradients.at(piece.steps_to(usize::from(start) / BLOCK_AREA));
    let mut factors = [s.int(0); N];
    for (index, factor) in factors.iter_mut().enumerate() {
        let value = s.fmul(values.value(s, index, &base, start), half_w);
        *factor = s.to_int(s.fclamp(value, 0.0, ONE as f32));
    }
    factors
}
