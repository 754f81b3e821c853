//! Finds the samples that a piece covers, and tests their depth.

use std::ops::Range;

use crate::piece::{COLUMN_IN_BLOCK, Fragment, Piece, ROW_IN_BLOCK};
use crate::simd::{Simd, apart};
use crate::tile::{BLOCK, BLOCK_AREA, BLOCKS_ACROSS, SIDE, Tile, lanes, lanes_mut};
use crate::triangle::{Edge, Gradients};

pub(crate) const COUNTING: [i32; BLOCK_AREA] =
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The search for one piece's fragments.
pub(crate) struct Cover<'c, S: Simd> {
    pub tile: &'c mut Tile,
    pub piece: &'c Piece,
    /// The piece's index among those that are worked on together.
    pub number: u8,
    pub writes_depth: bool,
    /// It must have room for a whole tile and one more.
    pub fragments: &'c mut [Fragment<S>],
}

impl<S: Simd> Cover<'_, S> {
    /// Lists what is covered and passes the depth test, and returns the number of fragments.
    #[inline(always)]
    pub(crate) fn find(mut self, s: S) -> usize {
        let (columns, rows) = self.blocks();
        if columns.len() > 2 {
            let Cover { tile, piece, number, writes_depth, fragments } = self;
            return apart!(s, move || {
                Cover { tile, piece, number, writes_depth, fragments }.find_in_wide_piece(s)
            });
        }
        let (edges, gradients) = (self.piece.edges, self.piece.varying.gradients);
        let mut values = EdgeValues::new(s, &edges).moved(s, columns.start, rows.start);
        let mut count = 0;
        for row in rows {
            count =
                self.test_row::<false>(s, &gradients, Some(values), row, columns.clone(), count);
            values = values.moved(s, 0, 1);
        }
        count
    }

    #[inline(always)]
    fn find_in_wide_piece(mut self, s: S) -> usize {
        if self.is_hidden(s) {
            return 0;
        }
        let (edges, gradients) = (self.piece.edges, self.piece.varying.gradients);
        let ((columns, rows), values) = (self.blocks(), EdgeValues::new(s, &edges));
        let (in_bounds, mut count) = ((1u32 << columns.end) - (1 << columns.start), 0);
        let is_filled = edges.iter().all(|edge| edge.worst(SIDE as i32) >= 0);
        for row in rows {
            if is_filled {
                count = self.test_row::<true>(s, &gradients, None, row, columns.clone(), count);
                continue;
            }
            let near = blocks_near(s, &edges, row) & in_bounds;
            let columns = near.trailing_zeros() as usize..(32 - near.leading_zeros()) as usize;
            if near != 0 {
                count = self.test_row::<true>(
                    s,
                    &gradients,
                    Some(values.moved(s, columns.start, row)),
                    row,
                    columns,
                    count,
                );
            }
        }
        count
    }

    /// The columns and the rows of the blocks within the piece's bounds.
    #[inline(always)]
    fn blocks(&self) -> (Range<usize>, Range<usize>) {
        let block = |sample: i32| sample as usize / BLOCK % BLOCKS_ACROSS;
        let Piece { first, last, .. } = self.piece;
        (block(first[0])..block(last[0]) + 1, block(first[1])..block(last[1]) + 1)
    }

    /// Whether everything within the piece's bounds is nearer than it, as land is before a sky.
    #[inline(always)]
    fn is_hidden(&self, s: S) -> bool {
        let (nearest, (columns, rows)) = (self.piece.nearest(), self.blocks());
        for row in rows {
            let depths = &self.tile.depth[(row * BLOCKS_ACROSS + columns.start) * BLOCK_AREA..];
            let mut farthest = s.int(i32::MAX);
            for vector in depths[..columns.len() * BLOCK_AREA].chunks_exact(S::LANES) {
                farthest = s.min_unsigned(farthest, s.load(vector));
            }
            if s.mask_bits(s.greater(s.bits(s.float(nearest)), farthest)) != 0 {
                return false;
            }
        }
        nearest.is_finite()
    }

    /// Adds the fragments of some blocks to the `count` that are listed, and returns the new count.
    /// `edges` are at the first block, and are left out if every sample is covered.
    #[inline(always)]
    fn test_row<const IS_WIDE: bool>(
        &mut self,
        s: S,
        gradients: &Gradients,
        mut edges: Option<EdgeValues<S>>,
        row: usize,
        columns: Range<usize>,
        mut count: usize,
    ) -> usize {
        let [left, top] = self.piece.first;
        for column in columns {
            let base = gradients.at([(column * BLOCK) as i32 - left, (row * BLOCK) as i32 - top]);
            for part in 0..BLOCK_AREA / S::LANES {
                let lane = part * S::LANES;
                let start = ((row * BLOCKS_ACROSS + column) * BLOCK_AREA + lane) as u16;
                let mut depth = self.piece.varying.depth(s, &base, start);
                if let Some(edges) = &edges {
                    // An uncovered sample gets the sign bit, and so loses the test.
                    depth = s.or(depth, edges.signs(s, lane));
                }
                let visible = s.greater(depth, lanes(s, &self.tile.depth, start));
                if self.writes_depth {
                    s.store_where(lanes_mut::<S>(&mut self.tile.depth, start), visible, depth);
                }
                // The processor can predict this branch only in a wide piece.
                let is_kept = s.mask_bits(visible) != 0;
                if is_kept || !IS_WIDE {
                    self.fragments[count] = Fragment { base, start, piece: self.number, visible };
                    count += usize::from(is_kept);
                }
            }
            if let Some(edges) = &mut edges {
                *edges = edges.moved(s, 1, 0);
            }
        }
        count
    }
}

/// The three edges at the first vector of a block, and their steps from sample to sample.
#[derive(Clone, Copy)]
struct EdgeValues<S: Simd> {
    values: [S::Int; 3],
    dx: [S::Int; 3],
    dy: [S::Int; 3],
}

impl<S: Simd> EdgeValues<S> {
    /// Starts at the tile's first block.
    #[inline(always)]
    fn new(s: S, [a, b, c]: &[Edge; 3]) -> Self {
        let origin = Self {
            values: [s.int(a.start), s.int(b.start), s.int(c.start)],
            dx: [s.int(a.dx), s.int(b.dx), s.int(c.dx)],
            dy: [s.int(a.dy), s.int(b.dy), s.int(c.dy)],
        };
        origin.stepped(s, s.load(&COLUMN_IN_BLOCK), s.load(&ROW_IN_BLOCK))
    }

    /// Moves right and down by whole blocks.
    #[inline(always)]
    fn moved(self, s: S, columns: usize, rows: usize) -> Self {
        self.stepped(s, s.int((columns * BLOCK) as i32), s.int((rows * BLOCK) as i32))
    }

    #[inline(always)]
    fn stepped(mut self, s: S, x: S::Int, y: S::Int) -> Self {
        for edge in 0..3 {
            let step = s.add(s.mul(self.dx[edge], x), s.mul(self.dy[edge], y));
            self.values[edge] = s.add(self.values[edge], step);
        }
        self
    }

    /// The sign bit for each uncovered sample of the vector that starts at this lane of the block.
    #[inline(always)]
    fn signs(self, s: S, lane: usize) -> S::Int {
        let [a, b, c] =
            self.stepped(s, s.int(COLUMN_IN_BLOCK[lane]), s.int(ROW_IN_BLOCK[lane])).values;
        s.and(s.or(s.or(a, b), c), s.int(i32::MIN))
    }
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
