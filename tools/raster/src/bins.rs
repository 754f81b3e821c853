//! Clips and culls a run of triangles, and sorts what is left into tiles.

use std::ops::Range;

use crate::clip::clip;
use crate::tile::Grid;
use crate::triangle::{Corners, Edge, Rect, doubled_area};
use crate::vertex::{ClipVertex, UNUSABLE, Vertex};
use crate::{Cull, Draw};

/// Marks a triangle whose corners were made for it alone, by clipping or recolouring.
const CLIPPED: u32 = 1 << 31;

/// A triangle in a tile's list, turned to run clockwise.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    draw_and_mark: u32,
    corners: [u32; 3],
}

impl Entry {
    pub(crate) fn draw(&self) -> usize {
        (self.draw_and_mark & !CLIPPED) as usize
    }
}

/// One run's triangles, by tile and in order.
#[derive(Default)]
pub(crate) struct Bins {
    pub tiles: Vec<Vec<Entry>>,
    clipped: Vec<Vertex>,
}

impl Bins {
    /// `run` counts triangles through all the draws. `projected` has each draw's vertices.
    pub(crate) fn fill(
        &mut self,
        grid: &Grid,
        draws: &[Draw],
        projected: &[Vec<Vertex>],
        run: Range<usize>,
    ) {
        self.tiles.resize_with(grid.columns * grid.rows, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.clipped.clear();
        let mut before = 0;
        for (number, (draw, vertices)) in draws.iter().zip(projected).enumerate() {
            let local = |index: usize| index.saturating_sub(before).min(draw.triangles.len());
            self.add(grid, number as u32, draw, vertices, local(run.start)..local(run.end));
            before += draw.triangles.len();
        }
    }

    #[inline(always)]
    pub(crate) fn corners<'a>(&'a self, entry: &Entry, of_draw: &'a [Vertex]) -> Corners<'a> {
        corners(
            if entry.draw_and_mark & CLIPPED == 0 { of_draw } else { &self.clipped },
            entry.corners,
        )
    }

    fn add(
        &mut self,
        grid: &Grid,
        number: u32,
        draw: &Draw,
        vertices: &[Vertex],
        run: Range<usize>,
    ) {
        let (mut polygon, mut spare) = (Vec::new(), Vec::new());
        for &triangle in &draw.triangles[run] {
            let [a, b, c] = corners(vertices, triangle);
            let outside = a.outside | b.outside | c.outside;
            let unclipped = || triangle.map(|index| ClipVertex::of(draw, index as usize));
            // Such a triangle cannot share its corners with neighbours that show their other side.
            let is_recolored =
                !draw.clockwise_colors.is_empty() && ClipVertex::run_clockwise(unclipped());
            if outside == 0 && !is_recolored {
                let entry = Entry { draw_and_mark: number, corners: triangle };
                place(&mut self.tiles, grid, draw.cull, [a, b, c], entry);
            } else if outside & UNUSABLE == 0 && a.outside & b.outside & c.outside == 0 {
                polygon.clear();
                polygon.extend(unclipped());
                if is_recolored {
                    for (vertex, index) in polygon.iter_mut().zip(triangle) {
                        *vertex = vertex.with_color(draw.clockwise_colors[index as usize]);
                    }
                }
                clip(&mut polygon, &mut spare);
                self.add_polygon(grid, number, draw.cull, &polygon);
            }
        }
    }

    fn add_polygon(&mut self, grid: &Grid, number: u32, cull: Cull, polygon: &[ClipVertex]) {
        let first = self.clipped.len();
        self.clipped.extend(polygon.iter().map(|vertex| vertex.project(grid.size)));
        if self.clipped[first..].iter().any(|vertex| vertex.outside & UNUSABLE != 0) {
            return self.clipped.truncate(first);
        }
        for last in first + 2..self.clipped.len() {
            let fan = [first, last - 1, last].map(|index| index as u32);
            let entry = Entry { draw_and_mark: number | CLIPPED, corners: fan };
            place(&mut self.tiles, grid, cull, corners(&self.clipped, fan), entry);
        }
    }
}

#[inline(always)]
fn corners(vertices: &[Vertex], [a, b, c]: [u32; 3]) -> Corners<'_> {
    [&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]]
}

#[inline(always)]
fn place(
    tiles: &mut [Vec<Entry>],
    grid: &Grid,
    cull: Cull,
    mut corners: Corners,
    mut entry: Entry,
) {
    let area = doubled_area(corners);
    if area == 0 || cull == if area > 0 { Cull::Clockwise } else { Cull::Anticlockwise } {
        return;
    }
    let Some(bounds) = Rect::at(0, 0, grid.size).under(corners) else { return };
    if area < 0 {
        corners.swap(1, 2);
        entry.corners.swap(1, 2);
    }
    let (left, right) = (grid.tile_of(bounds.left), grid.tile_of(bounds.right));
    let (top, bottom) = (grid.tile_of(bounds.top), grid.tile_of(bounds.bottom));
    // A long thin triangle misses most of the tiles in its box.
    let is_small = left == right || top == bottom;
    for row in top..bottom + 1 {
        for column in left..right + 1 {
            let edges = || Edge::all(corners, column as i32 * grid.side, row as i32 * grid.side);
            if is_small || edges().iter().all(|edge| edge.best(grid.side) >= 0) {
                tiles[row * grid.columns + column].push(entry);
            }
        }
    }
}
