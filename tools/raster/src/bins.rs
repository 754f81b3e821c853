//! Projects, culls and clips a run of triangles, and sorts what is left into tiles.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::Draw;
use crate::clip::clip;
use crate::group::REACH;
use crate::shade::Look;
use crate::sieve::{HANDFUL, Places, Shape, Sieve, Sifted, UNFINISHED};
use crate::simd::{Kernel, Simd, apart};
use crate::tile::Grid;
use crate::triangle::{Corners, Edge, Rect, is_thicker_than, outline_of};
use crate::vertex::{ClipVertex, Projection, UNUSABLE, Vertex, outside, run_clockwise, transform};

/// This many triangles are projected at once, so that their places stay in the cache.
const CHUNK: usize = 4096;
/// A triangle counts as large if it lies in several tiles and is thicker than this many samples.
const LARGE: i32 = 24;
/// Memory is asked for this many entries before it is used.
const AHEAD: usize = 32;

/// A triangle in a tile's list, turned to run clockwise.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Twice the index of its look, plus 1 if the triangle is large.
    pub kind: u32,
    corners: [u32; 3],
}

impl Entry {
    #[inline(always)]
    fn new(look: u32, corners: [u32; 3]) -> Self {
        Self { kind: 2 * look, corners }
    }

    /// An index into the run's looks.
    #[inline(always)]
    pub(crate) fn look(&self) -> usize {
        self.kind as usize / 2
    }

    /// Whether the triangle fills most of the vectors that it touches.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.kind % 2 == 1
    }
}

/// Consecutive triangles of a frame, and the work of sorting them.
pub(crate) struct Run<'r, 'a> {
    pub grid: &'r Grid,
    pub draws: &'r [Draw<'a>],
    /// For each draw, how many triangles come before it.
    pub starts: &'r [usize],
    /// This counts triangles through all the draws.
    pub triangles: Range<usize>,
    pub sieve: &'r mut Sieve,
    pub bins: &'r mut Bins,
    /// Receives the looks that the entries refer to, unless a triangle refers to a missing vertex.
    pub looks: &'r mut Option<Vec<Look<'a>>>,
}

impl Kernel for Run<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, s: S) {
        let Run { grid, draws, starts, triangles, sieve, bins, .. } = self;
        bins.clear(grid);
        let (mut looks, mut sifted) = (Vec::new(), Sifted::default());
        let first = starts.partition_point(|&start| start <= triangles.start).saturating_sub(1);
        let end = starts.partition_point(|&start| start < triangles.end);
        for (draw, &start) in draws.iter().zip(starts).take(end).skip(first) {
            let local = |index: usize| index.saturating_sub(start).min(draw.triangles.len());
            let (look, vertex_count) = (looks.len() as u32, bins.vertices.len());
            for chunk in draw.triangles[local(triangles.start)..local(triangles.end)].chunks(CHUNK)
            {
                let Some(places) = sieve.project(draw, chunk, grid.size) else { return };
                apart!(s, || bins.add_all(grid, draw, look, chunk, places, &mut sifted));
            }
            let added = &bins.vertices[vertex_count..];
            if !added.is_empty() {
                let mut look = Look::of(draw);
                if !bins.takes_shortcuts {
                    look.must_wait = true;
                } else if look.fog.is_some() && added.iter().all(|vertex| vertex.fog == 0) {
                    look.fog = None;
                }
                looks.push(look);
            }
        }
        *self.looks = Some(looks);
    }
}

/// One run's triangles, by tile and in order.
#[derive(Default)]
pub(crate) struct Bins {
    pub tiles: Vec<Vec<Entry>>,
    /// If this is false, every triangle takes the general path.
    pub takes_shortcuts: bool,
    vertices: Vec<Vertex>,
    /// Working space for clipping.
    polygons: [Vec<ClipVertex>; 2],
}

impl Bins {
    #[inline(always)]
    pub(crate) fn corners(&self, entry: &Entry) -> Corners<'_> {
        let [a, b, c] = entry.corners;
        [&self.vertices[a as usize], &self.vertices[b as usize], &self.vertices[c as usize]]
    }

    /// Asks for the newest corner to be cached. An earlier triangle has usually used the others.
    /// Also asks for an entry further down the list.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, s: S, entry: &Entry) {
        let [a, b, c] = entry.corners;
        s.prefetch(self.vertices.as_ptr().wrapping_add(a.max(b).max(c) as usize).cast());
        s.prefetch(std::ptr::from_ref(entry).wrapping_add(AHEAD).cast());
    }

    fn clear(&mut self, grid: &Grid) {
        self.tiles.resize_with(grid.columns * grid.rows, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.vertices.clear();
    }

    /// Adds those of some projected triangles that pass the sieve.
    #[inline(always)]
    fn add_all(
        &mut self,
        grid: &Grid,
        draw: &Draw,
        look: u32,
        triangles: &[[u32; 3]],
        mut places: Places,
        sifted: &mut Sifted,
    ) {
        let mut first_vertex = None;
        for first in (0..triangles.len()).step_by(HANDFUL) {
            places.sift(first..triangles.len(), grid, draw.cull, sifted);
            // If the first handful is mostly plain, most vertices are likely to be needed.
            if first == 0
                && sifted.plain.count_ones() as usize > HANDFUL / 2
                && self.takes_shortcuts
            {
                first_vertex = self.complete_all(draw, &mut places);
            }
            let mut kept = sifted.kept;
            while kept != 0 {
                let lane = kept.trailing_zeros() as usize;
                kept &= kept - 1;
                if let Some(vertex) = first_vertex
                    && sifted.plain >> lane & 1 == 1
                {
                    let corners = places.of(first + lane).map(|place| vertex + place as u32);
                    let corners = clockwise(corners, sifted.shape(lane));
                    self.tiles[sifted.tiles[lane] as usize].push(Entry::new(look, corners));
                    continue;
                }
                let triangle = triangles[first + lane];
                let (at, shape) = (places.of(first + lane), sifted.shape(lane));
                if sifted.to_clip >> lane & 1 == 1 {
                    self.add_clipped(grid, draw, look, triangle);
                } else if let Some(corners) =
                    self.corners_of(draw, triangle, at, shape, &mut places)
                {
                    self.insert(grid, look, corners, shape);
                }
            }
        }
    }

    /// Completes the vertex of every place, which is quicker than one at a time, and returns the
    /// index of the first. Does nothing if some triangle could not simply use them.
    #[inline(always)]
    fn complete_all(&mut self, draw: &Draw, places: &mut Places) -> Option<u32> {
        let indices = places.indices().filter(|_| draw.clockwise_colors.is_empty())?;
        let (first, mut is_finite) = (self.vertices.len(), true);
        self.vertices.reserve(places.projections.len());
        for (index, &projection) in indices.zip(places.projections) {
            let vertex = ClipVertex::of(draw, index);
            is_finite &= vertex.has_finite_attributes();
            self.vertices.push(vertex.at(projection));
        }
        if !is_finite {
            self.vertices.truncate(first);
            return None;
        }
        for (vertex, index) in places.vertices.iter_mut().zip(first as u32..) {
            *vertex = index;
        }
        Some(first as u32)
    }

    /// Returns the vertices of a triangle that lies inside all the planes, unless it is left out.
    #[inline(always)]
    fn corners_of(
        &mut self,
        draw: &Draw,
        triangle: [u32; 3],
        at: [usize; 3],
        shape: Shape,
        places: &mut Places,
    ) -> Option<[u32; 3]> {
        if falls_between_samples(places, at, shape) {
            None
        } else if is_recolored(draw, triangle) {
            self.recolored_corners(draw, triangle, at, places)
        } else {
            self.shared_corners(draw, triangle, at, places)
        }
    }

    /// Completes the vertices of a triangle that lies inside all the planes, unless one is not
    /// finite. `at` holds the indices of its places.
    #[inline(always)]
    fn shared_corners(
        &mut self,
        draw: &Draw,
        triangle: [u32; 3],
        at: [usize; 3],
        places: &mut Places,
    ) -> Option<[u32; 3]> {
        let mut corners = [places.vertices[at[0]], places.vertices[at[1]], places.vertices[at[2]]];
        for corner in 0..3 {
            if corners[corner] == UNFINISHED {
                let vertex = ClipVertex::of(draw, triangle[corner]);
                if !vertex.has_finite_attributes() {
                    return None;
                }
                corners[corner] = self.vertices.len() as u32;
                self.vertices.push(vertex.at(places.projections[at[corner]]));
                places.vertices[at[corner]] = corners[corner];
            }
        }
        Some(corners)
    }

    /// A recoloured triangle cannot share corners with neighbours that show their other side.
    #[inline(always)]
    fn recolored_corners(
        &mut self,
        draw: &Draw,
        triangle: [u32; 3],
        at: [usize; 3],
        places: &Places,
    ) -> Option<[u32; 3]> {
        let first = self.vertices.len() as u32;
        for (index, place) in triangle.into_iter().zip(at) {
            let front = ClipVertex::of(draw, index);
            let back = front.with_color(draw.clockwise_colors[index as usize]);
            if !front.has_finite_attributes() || !back.has_finite_attributes() {
                return None;
            }
            self.vertices.push(back.at(places.projections[place]));
        }
        Some([first, first + 1, first + 2])
    }

    fn add_clipped(&mut self, grid: &Grid, draw: &Draw, look: u32, triangle: [u32; 3]) {
        let [polygon, spare] = &mut self.polygons;
        polygon.clear();
        polygon.extend(triangle.map(|index| ClipVertex::of(draw, index)));
        if !polygon.iter().all(ClipVertex::has_finite_attributes) {
            return;
        }
        if is_recolored(draw, triangle) {
            for (vertex, index) in polygon.iter_mut().zip(triangle) {
                *vertex = vertex.with_color(draw.clockwise_colors[index as usize]);
            }
        }
        clip(polygon, spare);
        let is_usable = |vertex: &ClipVertex| {
            outside(vertex.position()) != UNUSABLE && vertex.has_finite_attributes()
        };
        if !polygon.iter().all(is_usable) {
            return;
        }
        let first = self.vertices.len() as u32;
        self.vertices.extend(
            polygon.iter().map(|vertex| vertex.at(Projection::of(vertex.position(), grid.size))),
        );
        for last in first + 2..self.vertices.len() as u32 {
            let corners = [first, last - 1, last];
            let outline = corners.map(|corner| self.vertices[corner as usize].point);
            if let (shape, true) = Shape::of(outline, grid.size, draw.cull) {
                self.insert(grid, look, corners, shape);
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, grid: &Grid, look: u32, corners: [u32; 3], shape: Shape) {
        let [a, b, c] = clockwise(corners, shape);
        let (left, right) = (grid.tile_of(shape.bounds.left), grid.tile_of(shape.bounds.right));
        let (top, bottom) = (grid.tile_of(shape.bounds.top), grid.tile_of(shape.bounds.bottom));
        if left == right && top == bottom {
            return self.tiles[top * grid.columns + left].push(Entry::new(look, [a, b, c]));
        }
        let Rect { left: first_x, top: first_y, right: last_x, bottom: last_y } = shape.bounds;
        if (last_x - first_x).max(last_y - first_y) < REACH as i32 {
            // Testing so small a triangle against each tile would cost more than it saves.
            for row in top..bottom + 1 {
                for column in left..right + 1 {
                    self.tiles[row * grid.columns + column].push(Entry::new(look, [a, b, c]));
                }
            }
            return;
        }
        self.insert_in_several(grid, Entry::new(look, [a, b, c]), left..right + 1, top..bottom + 1);
    }

    fn insert_in_several(
        &mut self,
        grid: &Grid,
        mut entry: Entry,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        let outline = outline_of(self.corners(&entry));
        entry.kind += u32::from(is_thicker_than(outline, LARGE));
        // A long thin triangle misses most of the tiles in its box.
        for row in rows {
            for column in columns.clone() {
                let edges = Edge::all(outline, column as i32 * grid.side, row as i32 * grid.side);
                if edges.iter().all(|edge| edge.best(grid.side) >= 0) {
                    self.tiles[row * grid.columns + column].push(entry);
                }
            }
        }
    }
}

#[inline(always)]
fn clockwise<T: Copy>([a, b, c]: [T; 3], shape: Shape) -> [T; 3] {
    [
        a,
        select_unpredictable(shape.is_clockwise, b, c),
        select_unpredictable(shape.is_clockwise, c, b),
    ]
}

#[inline(always)]
fn is_recolored(draw: &Draw, [a, b, c]: [u32; 3]) -> bool {
    let position = |index: u32| transform(&draw.matrix, draw.positions[index as usize]);
    !draw.clockwise_colors.is_empty() && run_clockwise([position(a), position(b), position(c)])
}

/// Whether a triangle has no more than 2 x 2 samples in its bounds, and misses them all.
#[inline(always)]
fn falls_between_samples(places: &Places, [a, b, c]: [usize; 3], shape: Shape) -> bool {
    let bounds = shape.bounds;
    if !shape.is_within_two_by_two() {
        return false;
    }
    let outline =
        [places.projections[a].point, places.projections[b].point, places.projections[c].point];
    let [a, b, c] = Edge::all(clockwise(outline, shape), bounds.left, bounds.top);
    let signs = |x: i32, y: i32| a.at(x, y) | b.at(x, y) | c.at(x, y);
    signs(0, 0) & signs(1, 0) & signs(0, 1) & signs(1, 1) < 0
}
