//! Finds the samples that a triangle covers, tests their depth, and leaves what is needed to shade
//! them waiting in the tile.
//!
//! Shading is put off until the draw changes, or until a blended triangle lands on a sample that is
//! still waiting. Neighbouring triangles thus fill whole vectors together, and a draw's hidden
//! samples are never textured.

use crate::footprint::Footprint;
use crate::piece::{COLUMN_IN_BLOCK, Fragment, Piece, Q, ROW_IN_BLOCK, U, V, Varying, factors};
use crate::shade::{Look, Shader};
use crate::simd::Simd;
use crate::tile::{AREA, BLOCK, BLOCK_AREA, BLOCKS_ACROSS, Tile, lanes, lanes_mut};
use crate::triangle::{Corners, Edge, Rect, Weights};
use crate::vertex::Vertex;

const COUNTING: [i32; BLOCK_AREA] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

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
    pub(crate) fn new(simd: S) -> Self {
        let blank =
            Fragment { base: [0.0; 4], start: 0, visible: simd.greater(simd.int(0), simd.int(0)) };
        // There is one spare slot, because an item is written before we know whether to keep it.
        let most = AREA / S::LANES + 1;
        Self {
            simd,
            shader: Shader::new(simd),
            fragments: vec![blank; most],
            waiting: vec![0; most],
            waiting_count: 0,
            waiting_lanes: Box::new([0; AREA]),
        }
    }

    /// Shades all the waiting samples, which must belong to this `look`.
    #[inline(always)]
    pub(crate) fn flush(&mut self, tile: &mut Tile, look: &Look<'a>) {
        let waiting = &self.waiting[..std::mem::take(&mut self.waiting_count)];
        self.shader.shade(self.simd, tile, waiting, look);
        for &start in waiting {
            self.waiting_lanes[vector_of::<S>(start)] = 0;
        }
    }

    /// Covers the part of a clockwise triangle that lies in `area`, the tile's place in the frame.
    /// Returns false, having done nothing, if there must be a flush first.
    #[inline(always)]
    pub(crate) fn cover(
        &mut self,
        tile: &mut Tile,
        area: Rect,
        corners: Corners,
        look: &Look,
    ) -> bool {
        let Some(bounds) = area.under(corners) else { return true };
        // An origin close to the triangle keeps a small one's steep gradients precise.
        let weights = Weights::new(corners, bounds.left, bounds.top);
        let piece = Piece {
            edges: Edge::all(corners, area.left, area.top),
            first: [bounds.left - area.left, bounds.top - area.top],
            last: [bounds.right - area.left, bounds.bottom - area.top],
            varying: Varying::new(self.simd, weights.gradients(corners, Vertex::quantities)),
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
        let varying = &piece.varying;
        let most_probes = look.sampler.as_ref().map_or(1, |sampler| sampler.most_probes);
        let minified = look
            .sampler
            .as_ref()
            .filter(|sampler| most_probes > 1 || sampler.mips && !piece.is_magnified(sampler));
        let sides = minified
            .map(|sampler| [sampler.texture.widths[0] as f32, sampler.texture.heights[0] as f32]);
        let (depth_write, late) = (look.depth_write, look.writes_depth_late());
        for &Fragment { ref base, start, visible } in fragments {
            if depth_write {
                let plane = if late { &mut tile.late_depth } else { &mut tile.depth };
                s.store_where(lanes_mut::<S>(plane, start), visible, varying.depth(s, base, start));
            }
            let w = s.fdiv(s.float(1.0), varying.value(s, Q, base, start));
            let uv = [
                s.fmul(varying.value(s, U, base, start), w),
                s.fmul(varying.value(s, V, base, start), w),
            ];
            s.store_where(lanes_mut::<S>(&mut tile.uv[0], start), visible, s.bits(uv[0]));
            s.store_where(lanes_mut::<S>(&mut tile.uv[1], start), visible, s.bits(uv[1]));
            let footprint = match sides {
                Some(sides) if most_probes > 1 => {
                    let footprint = Footprint::new(s, sides, uv, w, &varying.gradients);
                    let probes = footprint.probes(s, sides, most_probes as f32);
                    s.store_where(
                        lanes_mut::<S>(&mut tile.probe_count, start),
                        visible,
                        probes.count,
                    );
                    for (plane, step) in tile.probe_step.iter_mut().zip(probes.step) {
                        s.store_where(lanes_mut::<S>(plane, start), visible, s.bits(step));
                    }
                    probes.squared_width
                }
                Some(sides) => {
                    Footprint::new(s, sides, uv, w, &varying.gradients).squared_length(s)
                }
                None => s.float(1.0),
            };
            s.store_where(lanes_mut::<S>(&mut tile.footprint, start), visible, s.bits(footprint));
        }
        if look.has_colors {
            let colors = Varying::new(s, weights.gradients(corners, Vertex::colors));
            for fragment in fragments {
                let light = factors(s, fragment, &piece, &colors);
                for (pair, plane) in tile.light.iter_mut().enumerate() {
                    let packed = s.or(light[pair], s.shl(light[pair + 2], 16));
                    s.store_where(lanes_mut::<S>(plane, fragment.start), fragment.visible, packed);
                }
            }
        }
        if look.fog.is_some() {
            let fog = Varying::new(s, weights.gradients(corners, Vertex::fog));
            for fragment in fragments {
                let [share] = factors(s, fragment, &piece, &fog);
                s.store_where(
                    lanes_mut::<S>(&mut tile.fog, fragment.start),
                    fragment.visible,
                    share,
                );
            }
        }
        true
    }

    #[inline(always)]
    fn overlaps_waiting(&self, count: usize) -> bool {
        let mut shared = 0;
        for fragment in &self.fragments[..count] {
            shared |= self.waiting_lanes[vector_of::<S>(fragment.start)]
                & self.simd.mask_bits(fragment.visible) as u16;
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
                let base = piece.varying.gradients.at(piece.steps_to(block));
                let (column, row) = ((block % BLOCKS_ACROSS * BLOCK) as i32, (row * BLOCK) as i32);
                for part in 0..BLOCK_AREA / S::LANES {
                    let (start, lane) =
                        ((block * BLOCK_AREA + part * S::LANES) as u16, part * S::LANES);
                    let (x, y) = (s.load(&COLUMN_IN_BLOCK[lane..]), s.load(&ROW_IN_BLOCK[lane..]));
                    let mut signs = s.int(0);
                    for edge in &piece.edges {
                        let steps = s.add(s.mul(x, s.int(edge.dx)), s.mul(y, s.int(edge.dy)));
                        signs = s.or(
                            signs,
                            s.add(s.int(edge.start + column * edge.dx + row * edge.dy), steps),
                        );
                    }
                    // An uncovered sample gets the sign bit, and so loses the test.
                    let depth =
                        s.or(piece.varying.depth(s, &base, start), s.and(signs, s.int(i32::MIN)));
                    let visible = s.greater(depth, lanes(s, &tile.depth, start));
                    self.fragments[count] = Fragment { base, start, visible };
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
