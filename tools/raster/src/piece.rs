//! The part of a triangle within one tile, and the quantities that vary across it.

use crate::sampler::Sampler;
use crate::shade::Look;
use crate::simd::Simd;
use crate::tile::{BLOCK, BLOCK_AREA, BLOCKS_ACROSS, SIDE};
use crate::triangle::{Corners, Edge, Gradients, Rect, Weights, outline_of};
use crate::vertex::Vertex;

/// The number of pieces that are worked on together.
pub(crate) const PIECES: usize = 16;

pub(crate) const COLUMN_IN_BLOCK: [i32; BLOCK_AREA] =
    [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
pub(crate) const ROW_IN_BLOCK: [i32; BLOCK_AREA] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

/// Indices of the quantities that every triangle has. All but nearness are divided by w.
pub(crate) const NEARNESS: usize = 0;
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
    /// An index into the pieces that are worked on together.
    pub piece: u8,
    pub visible: S::Mask,
}

impl<S: Simd> Fragment<S> {
    #[inline(always)]
    pub(crate) fn blank(s: S) -> Self {
        Self { base: [0.0; 4], start: 0, piece: 0, visible: s.greater(s.int(0), s.int(0)) }
    }

    #[inline(always)]
    pub(crate) fn piece<'p>(&self, pieces: &'p [Piece; PIECES]) -> &'p Piece {
        &pieces[usize::from(self.piece) % PIECES]
    }
}

/// Several quantities. A sample's value is its block's base plus its own step within any block, so a
/// vector of them costs one addition.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Varying<const N: usize = 4> {
    /// The bits of floats.
    steps: [[i32; BLOCK_AREA]; N],
    pub gradients: Gradients<N>,
}

impl<const N: usize> Varying<N> {
    const ZERO: Self = Self { steps: [[0; BLOCK_AREA]; N], gradients: Gradients::ZERO };

    /// Brings the steps up to date with the gradients.
    #[inline(always)]
    fn fill_steps<S: Simd>(&mut self, s: S) {
        let Self { steps, gradients } = self;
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
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub edges: [Edge; 3],
    /// Its first and last column and row in the tile. Gradients count from the first.
    pub first: [i32; 2],
    pub last: [i32; 2],
    weights: Weights,
    pub varying: Varying,
    /// This and the fields below are set only if some of the piece is visible.
    pub is_minified: bool,
    pub colors: Varying,
    pub fog: Varying<1>,
}

impl Piece {
    pub(crate) fn blank() -> Self {
        Self {
            edges: Default::default(),
            first: [0; 2],
            last: [0; 2],
            weights: Weights::default(),
            varying: Varying::ZERO,
            is_minified: false,
            colors: Varying::ZERO,
            fog: Varying::ZERO,
        }
    }

    /// Becomes the part of a clockwise triangle that lies in `area`, the tile's place in the frame.
    #[inline(always)]
    pub(crate) fn set_edges(&mut self, corners: Corners, area: Rect) {
        let outline = outline_of(corners);
        let bounds = area.under(outline);
        self.edges = Edge::all(outline, area.left, area.top);
        self.first = [bounds.left - area.left, bounds.top - area.top];
        self.last = [bounds.right - area.left, bounds.bottom - area.top];
        // An origin close to the triangle keeps a small one's steep gradients precise.
        self.weights = Weights::new(outline, bounds.left, bounds.top);
    }

    /// Prepares the depth and the UVs.
    #[inline(always)]
    pub(crate) fn set_gradients<S: Simd>(&mut self, s: S, corners: Corners) {
        self.varying.gradients = self.weights.gradients(corners, Vertex::quantities);
        self.varying.fill_steps(s);
    }

    /// Prepares what only shading needs.
    #[inline(always)]
    pub(crate) fn set_look<S: Simd>(&mut self, s: S, corners: Corners, look: &Look) {
        self.is_minified = match &look.sampler {
            Some(sampler) => sampler.mips && !self.is_magnified(sampler),
            None => false,
        };
        if look.has_colors {
            self.colors.gradients = self.weights.gradients(corners, Vertex::colors);
            self.colors.fill_steps(s);
        }
        if look.fog.is_some() {
            self.fog.gradients = self.weights.gradients(corners, Vertex::fog);
            self.fog.fill_steps(s);
        }
    }

    /// A nearness that no sample of the piece exceeds, with ample room for rounding errors.
    #[inline(always)]
    pub(crate) fn nearest(&self) -> f32 {
        let Gradients { start, dx, dy } = &self.varying.gradients;
        let (start, dx, dy) = (start[NEARNESS], dx[NEARNESS], dy[NEARNESS]);
        let [wide, tall] = [self.last[0] - self.first[0], self.last[1] - self.first[1]];
        let error = (start.abs() + (dx.abs() + dy.abs()) * SIDE as f32) * 1e-5 + f32::MIN_POSITIVE;
        start + dx.max(0.0) * wide as f32 + dy.max(0.0) * tall as f32 + error
    }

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
    fn is_magnified(&self, sampler: &Sampler) -> bool {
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
