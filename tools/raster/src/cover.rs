//! Finds the samples that a triangle covers, tests their depth, and leaves what is needed to shade
//! them waiting in the tile.
//!
//! Shading is put off until the draw changes, or until a blended triangle lands on a sample that is
//! still waiting. Neighbouring triangles thus fill whole vectors together, and a draw's hidden
//! samples are never textured.

use crate::color::ONE;
use crate::sampler::Sampler;
use crate::shade::{Look, Shader};
use crate::simd::Simd;
use crate::tile::{AREA, BLOCK, BLOCK_AREA, BLOCKS_ACROSS, Tile, lanes, lanes_mut};
use crate::triangle::{Corners, Edge, Gradient, Rect, Weights};

const COUNTING: [i32; BLOCK_AREA] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
const COLUMN_IN_BLOCK: [i32; BLOCK_AREA] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
const ROW_IN_BLOCK: [i32; BLOCK_AREA] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

/// A vector's worth of a block in which the triangle shows.
#[derive(Clone, Copy)]
struct Fragment<S: Simd> {
    /// An index into the tile.
    start: u16,
    visible: S::Mask,
}

/// The part of a triangle within one tile.
struct Piece {
    edges: [Edge; 3],
    /// Its first and last column and row in the tile. Gradients count from the first.
    first: [i32; 2],
    last: [i32; 2],
    nearness: Gradient,
}

/// Draws triangles into a tile.
pub(crate) struct Painter<'a, S: Simd> {
    simd: S,
    shader: Shader<'a, S>,
    fragments: Vec<Fragment<S>>,
    /// The starts of the vectors with waiting samples are the first `waiting_count` of these.
    waiting: Vec<u16>,
    waiting_count: usize,
    /// For each vector of the tile, a bit for each sample that waits.
    waiting_lanes: Box<[u16; AREA]>,
}

impl<'a, S: Simd> Painter<'a, S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let blank = Fragment { start: 0, visible: simd.greater(simd.int(0), simd.int(0)) };
        // One spare, since an item is written before it is known to count.
        let most = AREA / S::LANES + 1;
        Self {
            simd, shader: Shader::new(simd), fragments: vec![blank; most],
            waiting: vec![0; most], waiting_count: 0, waiting_lanes: Box::new([0; AREA]),
        }
    }

    /// Shades all that waits, which must be of this look.
    #[inline(always)]
    pub fn flush(&mut self, tile: &mut Tile, look: &Look<'a>) {
        let waiting = &self.waiting[..std::mem::take(&mut self.waiting_count)];
        self.shader.shade(self.simd, tile, waiting, look);
        for &start in waiting {
            self.waiting_lanes[vector_of::<S>(start)] = 0;
        }
    }

    /// Covers the part of a clockwise triangle that lies in `area`, the tile's place in the frame.
    /// Returns false, having done nothing, if there must be a flush first.
    #[inline(always)]
    pub fn cover(&mut self, tile: &mut Tile, area: Rect, corners: Corners, look: &Look) -> bool {
        let Some(bounds) = area.under(corners) else { return true };
        // An origin close to the triangle keeps a small one's steep gradients precise.
        let weights = Weights::new(corners, bounds.left, bounds.top);
        let piece = Piece {
            edges: Edge::all(corners, area.left, area.top),
            first: [bounds.left - area.left, bounds.top - area.top],
            last: [bounds.right - area.left, bounds.bottom - area.top],
            nearness: weights.gradient(corners, |vertex| vertex.nearness.into()),
        };
        let count = self.find_fragments(tile, &piece);
        if !look.replaces() && self.overlaps_waiting(count) {
            return false;
        }
        let (s, fragments) = (self.simd, &self.fragments[..count]);
        for fragment in fragments {
            let lanes = &mut self.waiting_lanes[vector_of::<S>(fragment.start)];
            self.waiting[self.waiting_count] = fragment.start;
            self.waiting_count += usize::from(*lanes == 0);
            *lanes |= s.mask_bits(fragment.visible) as u16;
        }
        let q = weights.gradient(corners, |vertex| vertex.q.into());
        let u = weights.gradient(corners, |vertex| f64::from(vertex.uv[0]) * f64::from(vertex.q));
        let v = weights.gradient(corners, |vertex| f64::from(vertex.uv[1]) * f64::from(vertex.q));
        for &Fragment { start, visible } in fragments {
            let place = offset(s, start, piece.first);
            if look.depth_write {
                let plane = if look.writes_depth_late() { &mut tile.late_depth } else { &mut tile.depth };
                s.store_where(lanes_mut::<S>(plane, start), visible, depth(s, &piece, place));
            }
            let mut footprint = s.float(1.0);
            if let Some(sampler) = &look.sampler {
                let w = s.fdiv(s.float(1.0), value(s, q, place));
                let uv = [s.fmul(value(s, u, place), w), s.fmul(value(s, v, place), w)];
                for (plane, coordinate) in tile.uv.iter_mut().zip(uv) {
                    s.store_where(lanes_mut::<S>(plane, start), visible, s.bits(sampler.within_image(s, coordinate)));
                }
                if sampler.mips {
                    footprint = squared_footprint(s, sampler, uv, w, [u, v, q]);
                }
            }
            s.store_where(lanes_mut::<S>(&mut tile.footprint, start), visible, s.bits(footprint));
        }
        if look.has_colors {
            let mut channels = [q; 4];
            for (channel, gradient) in channels.iter_mut().enumerate() {
                *gradient = weights.gradient(corners, |vertex| f64::from(vertex.color[channel]) * f64::from(vertex.q));
            }
            for &fragment in fragments {
                store_light(s, tile, fragment, offset(s, fragment.start, piece.first), q, &channels);
            }
        }
        true
    }

    #[inline(always)]
    fn overlaps_waiting(&self, count: usize) -> bool {
        let mut shared = 0;
        for fragment in &self.fragments[..count] {
            shared |= self.waiting_lanes[vector_of::<S>(fragment.start)] & self.simd.mask_bits(fragment.visible) as u16;
        }
        shared != 0
    }

    /// Lists what is covered and passes the depth test, without a branch that depends on a sample.
    #[inline(always)]
    fn find_fragments(&mut self, tile: &Tile, piece: &Piece) -> usize {
        let s = self.simd;
        let [left, top] = [piece.first[0] as usize / BLOCK, piece.first[1] as usize / BLOCK];
        let [right, bottom] = [piece.last[0] as usize / BLOCK, piece.last[1] as usize / BLOCK];
        let in_bounds = (2u32 << right) - (1 << left);
        let mut count = 0;
        for row in top..bottom + 1 {
            let mut blocks = in_bounds;
            if right - left > 1 {
                blocks &= blocks_near(s, &piece.edges, row);
            }
            while blocks != 0 {
                let block = row * BLOCKS_ACROSS + blocks.trailing_zeros() as usize;
                blocks &= blocks - 1;
                for part in 0..BLOCK_AREA / S::LANES {
                    let start = (block * BLOCK_AREA + part * S::LANES) as u16;
                    let ([column, row], [x, y]) = place(s, start);
                    let mut signs = s.int(0);
                    for edge in &piece.edges {
                        let steps = s.add(s.mul(x, s.int(edge.dx)), s.mul(y, s.int(edge.dy)));
                        signs = s.or(signs, s.add(s.int(edge.start + column * edge.dx + row * edge.dy), steps));
                    }
                    // An uncovered sample gets the sign bit, and so loses the test.
                    let depth = s.or(depth(s, piece, offset(s, start, piece.first)), s.and(signs, s.int(i32::MIN)));
                    let visible = s.greater(depth, lanes(s, &tile.depth, start));
                    self.fragments[count] = Fragment { start, visible };
                    count += usize::from(s.mask_bits(visible) != 0);
                }
            }
        }
        count
    }
}

#[inline(always)]
fn vector_of<S: Simd>(start: u16) -> usize {
    usize::from(start) % AREA / S::LANES
}

/// A bit for each block of the row that is not wholly outside an edge.
#[inline(always)]
fn blocks_near<S: Simd>(s: S, edges: &[Edge; 3], row: usize) -> u32 {
    let mut blocks = 0;
    for part in 0..BLOCKS_ACROSS / S::LANES {
        let columns = s.load(&COUNTING[part * S::LANES..]);
        let mut signs = s.int(0);
        for edge in edges {
            let first = edge.best(BLOCK as i32) + edge.dy * (row * BLOCK) as i32;
            signs = s.or(signs, s.add(s.int(first), s.mul(columns, s.int(edge.dx * BLOCK as i32))));
        }
        blocks |= s.mask_bits(s.greater(signs, s.int(-1))) << (part * S::LANES);
    }
    blocks
}

/// The column and row of a vector's first lane, and each lane's steps from there.
#[inline(always)]
fn place<S: Simd>(s: S, start: u16) -> ([i32; 2], [S::Int; 2]) {
    let (block, within) = (usize::from(start) / BLOCK_AREA, usize::from(start) % BLOCK_AREA / S::LANES * S::LANES);
    let first = [block % BLOCKS_ACROSS * BLOCK + within % BLOCK, block / BLOCKS_ACROSS * BLOCK + within / BLOCK];
    ([first[0] as i32, first[1] as i32], [s.load(&COLUMN_IN_BLOCK), s.load(&ROW_IN_BLOCK)])
}

/// Each lane's steps from `origin`.
#[inline(always)]
fn offset<S: Simd>(s: S, start: u16, origin: [i32; 2]) -> [S::Float; 2] {
    let ([column, row], [x, y]) = place(s, start);
    [s.to_float(s.add(x, s.int(column - origin[0]))), s.to_float(s.add(y, s.int(row - origin[1])))]
}

#[inline(always)]
fn value<S: Simd>(s: S, gradient: Gradient, [x, y]: [S::Float; 2]) -> S::Float {
    let steps = s.fadd(s.fmul(x, s.float(gradient.dx)), s.fmul(y, s.float(gradient.dy)));
    s.fadd(s.float(gradient.start), steps)
}

#[inline(always)]
fn depth<S: Simd>(s: S, piece: &Piece, place: [S::Float; 2]) -> S::Int {
    s.bits(s.fmax(value(s, piece.nearness, place), s.float(0.0)))
}

/// The squared length in texels of the longer of a sample's two steps, and at least 1. The
/// derivatives are exact, so no sample needs its neighbours.
#[inline(always)]
fn squared_footprint<S: Simd>(s: S, sampler: &Sampler, uv: [S::Float; 2], w: S::Float, [u, v, q]: [Gradient; 3]) -> S::Float {
    let sides = [sampler.texture.widths[0], sampler.texture.heights[0]];
    let (mut across, mut down) = ([s.float(0.0); 2], [s.float(0.0); 2]);
    for (axis, gradient) in [u, v].into_iter().enumerate() {
        let scale = s.fmul(w, s.float(sides[axis] as f32));
        let dx = s.fmul(s.fsub(s.float(gradient.dx), s.fmul(uv[axis], s.float(q.dx))), scale);
        let dy = s.fmul(s.fsub(s.float(gradient.dy), s.fmul(uv[axis], s.float(q.dy))), scale);
        (across[axis], down[axis]) = (s.fmul(dx, dx), s.fmul(dy, dy));
    }
    s.fmax(s.fmax(s.fadd(across[0], across[1]), s.fadd(down[0], down[1])), s.float(1.0))
}

/// Stores the interpolated vertex colour as 15-bit factors.
#[inline(always)]
fn store_light<S: Simd>(s: S, tile: &mut Tile, fragment: Fragment<S>, place: [S::Float; 2], q: Gradient, channels: &[Gradient; 4]) {
    let w = s.fdiv(s.float(1.0), value(s, q, place));
    let mut factors = [s.int(0); 4];
    for (factor, &gradient) in factors.iter_mut().zip(channels) {
        *factor = s.to_int(s.fclamp(s.fmul(s.fmul(value(s, gradient, place), w), s.float(0.5)), 0.0, ONE as f32));
    }
    for (pair, plane) in tile.light.iter_mut().enumerate() {
        let packed = s.or(factors[pair], s.shl(factors[pair + 2], 16));
        s.store_where(lanes_mut::<S>(plane, fragment.start), fragment.visible, packed);
    }
}
