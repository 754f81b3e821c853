//! Sets up several tiny triangles at once, with one triangle in each lane of a vector.
//!
//! The results are the same bits as those of [`crate::piece`] and [`crate::cover`].

use crate::bins::{Bins, Entry};
use crate::cover::COUNTING;
use crate::piece::PIECES;
use crate::simd::Simd;
use crate::tile::{AREA, SIDE};
use crate::triangle::{Outline, Rect, Weights};
use crate::vertex::{Point, SUBPIXEL_BITS, SUBPIXELS, Vertex};

/// A tiny triangle spans at most this many samples along each axis.
pub(crate) const REACH: usize = 8;
/// Triangles that cover more samples than this on average are quicker to draw block by block.
const MEAN_AREA: i32 = 12;

/// One value for each triangle.
pub(crate) type Table<T = i32> = [T; PIECES];

/// The bits of the start, dx and dy of one quantity, as in [`crate::triangle::Gradients`].
pub(crate) type Slopes = [Table; 3];

/// One corner of each triangle.
#[derive(Default)]
struct Corner {
    x: Table,
    y: Table,
    nearness: Table<f32>,
    q: Table<f32>,
    u: Table<f32>,
    v: Table<f32>,
}

impl Corner {
    #[inline(always)]
    fn set(&mut self, lane: usize, vertex: &Vertex) {
        (self.x[lane], self.y[lane]) = (vertex.point.x, vertex.point.y);
        (self.nearness[lane], self.q[lane]) = (vertex.nearness, vertex.q);
        [self.u[lane], self.v[lane]] = vertex.uv;
    }

    #[inline(always)]
    fn point(&self, lane: usize) -> Point {
        Point { x: self.x[lane], y: self.y[lane] }
    }

    #[inline(always)]
    fn quantities(&self, lane: usize) -> [f64; 4] {
        let (nearness, q, uv) = (self.nearness[lane], self.q[lane], [self.u[lane], self.v[lane]]);
        Vertex { nearness, q, uv, ..Vertex::default() }.quantities()
    }
}

/// The parts of some tiny triangles that lie within one tile.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Group {
    corners: [Corner; 3],
    doubled_area: Table,
    /// The first column and row of each triangle in the frame. Its slopes count from there.
    pub first: [Table; 2],
    /// How many columns and rows each triangle has.
    size: [Table; 2],
    pub quantities: [Slopes; 4],
    pub colors: [Slopes; 4],
    pub fog: [Slopes; 1],
}

impl Group {
    /// Takes up to [`PIECES`] triangles, and returns whether they are tiny enough to go on with.
    /// `area` is the tile's place in the frame.
    #[inline(always)]
    pub(crate) fn load(&mut self, bins: &Bins, entries: &[Entry], area: Rect) -> bool {
        for (lane, entry) in entries.iter().enumerate().take(PIECES) {
            for (corner, vertex) in self.corners.iter_mut().zip(bins.corners(entry)) {
                corner.set(lane, vertex);
            }
        }
        // A spare lane holds a triangle without area, which lies outside every tile.
        for lane in entries.len()..PIECES {
            self.corners.iter_mut().for_each(|corner| corner.set(lane, &Vertex::default()));
        }
        let (mut longest, mut total_area) = (0, 0i32);
        for lane in 0..PIECES {
            let outline @ [a, b, c] = self.outline(lane);
            let spread = |a: i32, b: i32, c: i32| a.max(b).max(c) - a.min(b).min(c);
            longest = longest.max(spread(a.x, b.x, c.x)).max(spread(a.y, b.y, c.y));
            // This overflows only for a triangle that is too long.
            let [plus, minus] =
                [(b.x - a.x).wrapping_mul(c.y - a.y), (c.x - a.x).wrapping_mul(b.y - a.y)];
            self.doubled_area[lane] = plus.wrapping_sub(minus);
            total_area = total_area.wrapping_add(self.doubled_area[lane]);
            let Rect { left, top, right, bottom } = area.under(outline);
            (self.first[0][lane], self.first[1][lane]) = (left, top);
            (self.size[0][lane], self.size[1][lane]) = (right + 1 - left, bottom + 1 - top);
        }
        longest < REACH as i32 * SUBPIXELS
            && total_area <= entries.len() as i32 * 2 * MEAN_AREA * SUBPIXELS * SUBPIXELS
    }

    #[inline(always)]
    fn outline(&self, lane: usize) -> Outline {
        let [a, b, c] = &self.corners;
        [a.point(lane), b.point(lane), c.point(lane)]
    }

    #[inline(always)]
    fn weights(&self, lane: usize) -> Weights {
        let (left, top) = (self.first[0][lane], self.first[1][lane]);
        Weights::with_area(self.outline(lane), self.doubled_area[lane].into(), left, top)
    }

    /// Prepares the depth and the UVs. The compiler turns this loop into vectors.
    #[inline(always)]
    pub(crate) fn set_quantities(&mut self) {
        for lane in 0..PIECES {
            let [a, b, c] = &self.corners;
            let values = [a.quantities(lane), b.quantities(lane), c.quantities(lane)];
            set_slopes(self.weights(lane), values, &mut self.quantities, lane);
        }
    }

    #[inline(always)]
    pub(crate) fn set_colors_and_fog(&mut self, bins: &Bins, entries: &[Entry]) {
        for (lane, entry) in entries.iter().enumerate().take(PIECES) {
            let (weights, [a, b, c]) = (self.weights(lane), bins.corners(entry));
            set_slopes(weights, [a.colors(), b.colors(), c.colors()], &mut self.colors, lane);
            set_slopes(weights, [a.fog(), b.fog(), c.fog()], &mut self.fog, lane);
        }
    }

    /// Lists the covered samples, triangle by triangle, and returns their number. Each is the
    /// number of its triangle, then its row and then its column in the tile, as digits of base
    /// [`SIDE`]. The list needs room for [`REACH`] more.
    #[inline(always)]
    pub(crate) fn list_samples<S: Simd>(&self, s: S, area: Rect, samples: &mut [i32]) -> usize {
        let most = |sizes: &Table| sizes.iter().fold(0, |most, &size| most.max(size)) as usize;
        let (columns, rows) = (most(&self.size[0]), most(&self.size[1]).min(REACH));
        // The samples that a triangle covers in one row are consecutive. Each row's number of them
        // takes four bits of `lengths`.
        let (mut starts, mut lengths) = ([[0; PIECES]; REACH], [0; PIECES]);
        for lane in (0..PIECES).step_by(S::LANES) {
            let (left, top) = (s.load(&self.first[0][lane..]), s.load(&self.first[1][lane..]));
            let (width, height) = (s.load(&self.size[0][lane..]), s.load(&self.size[1][lane..]));
            let [mut at_left, dx, dy] = self.edges(s, lane);
            let (number, mut all_lengths) =
                (s.shl(s.load(&COUNTING[lane..]), AREA.ilog2()), s.int(0));
            for (row, starts) in starts.iter_mut().enumerate().take(rows) {
                let width = s.select(s.greater(height, s.int(row as i32)), width, s.int(0));
                let (mut values, mut length, mut end) = (at_left, s.int(0), s.int(0));
                let mut column = s.int(0);
                for _ in 0..columns {
                    column = s.add(column, s.int(1));
                    let signs =
                        s.or(s.or(values[0], values[1]), s.or(values[2], s.sub(width, column)));
                    length = s.add(length, s.sub(s.int(1), s.shr(signs, 31)));
                    end = s.select(s.greater(s.int(0), signs), end, column);
                    values = sums(s, values, dx);
                }
                let x = s.add(s.sub(left, s.int(area.left)), s.sub(end, length));
                let y = s.add(top, s.int(row as i32 - area.top));
                s.store(&mut starts[lane..], s.add(s.add(number, s.shl(y, SIDE.ilog2())), x));
                all_lengths = s.or(all_lengths, s.shl(length, 4 * row as u32));
                at_left = sums(s, at_left, dy);
            }
            s.store(&mut lengths[lane..], all_lengths);
        }
        let mut count = 0;
        for (lane, mut lengths) in lengths.into_iter().enumerate() {
            for starts in &starts[..rows] {
                // Writing too many is quicker than a loop whose length cannot be predicted.
                let row: [i32; REACH] = std::array::from_fn(|x| starts[lane] + x as i32);
                samples[count..count + REACH].copy_from_slice(&row);
                count += (lengths & 15) as usize;
                lengths >>= 4;
            }
        }
        count
    }

    /// Returns each edge's value at the first sample, and its steps to the right and down, for the
    /// triangles from `lane` on. See [`crate::triangle::Edge`]. Here 32 bits hold the exact values.
    #[inline(always)]
    fn edges<S: Simd>(&self, s: S, lane: usize) -> [[S::Int; 3]; 3] {
        let mut corners = [[s.int(0); 2]; 3];
        for (relative, corner) in corners.iter_mut().zip(&self.corners) {
            for (axis, place) in [&corner.x, &corner.y].into_iter().enumerate() {
                let first = s.shl(s.load(&self.first[axis][lane..]), SUBPIXEL_BITS);
                relative[axis] = s.sub(s.load(&place[lane..]), s.add(first, s.int(SUBPIXELS / 2)));
            }
        }
        let [mut values, mut right, mut down] = [[s.int(0); 3]; 3];
        for edge in 0..3 {
            let ([from_x, from_y], [to_x, to_y]) = (corners[edge], corners[(edge + 1) % 3]);
            let (dx, dy) = (s.sub(from_y, to_y), s.sub(to_x, from_x));
            let is_top_or_left = s.greater(s.add(s.shl(dx, 16), dy), s.int(0));
            let exact = s.sub(s.mul(from_x, to_y), s.mul(from_y, to_x));
            values[edge] = s.sub(exact, s.select(is_top_or_left, s.int(0), s.int(1)));
            (right[edge], down[edge]) = (s.shl(dx, SUBPIXEL_BITS), s.shl(dy, SUBPIXEL_BITS));
        }
        [values, right, down]
    }
}

#[inline(always)]
fn sums<S: Simd>(s: S, a: [S::Int; 3], b: [S::Int; 3]) -> [S::Int; 3] {
    [s.add(a[0], b[0]), s.add(a[1], b[1]), s.add(a[2], b[2])]
}

#[inline(always)]
fn set_slopes<const N: usize>(
    weights: Weights,
    values: [[f64; N]; 3],
    slopes: &mut [Slopes; N],
    lane: usize,
) {
    let gradients = weights.gradients_between(values);
    for (index, [start, dx, dy]) in slopes.iter_mut().enumerate() {
        start[lane] = gradients.start[index].to_bits() as i32;
        dx[lane] = gradients.dx[index].to_bits() as i32;
        dy[lane] = gradients.dy[index].to_bits() as i32;
    }
}
