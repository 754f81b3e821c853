//! Finds the triangles that may cover a sample, from their positions alone.
//!
//! Most triangles of a wide view are off the screen, face away or fall between samples. They are
//! dropped here, before any work is done on their UVs, colours or fog.

use std::ops::{Range, RangeFrom};

use crate::tile::Grid;
use crate::triangle::{Outline, Rect, doubled_area};
use crate::vertex::{Point, Projection, UNUSABLE, outside, transform};
use crate::{Cull, Draw};

/// How a triangle lies on the screen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    pub bounds: Rect,
    pub is_clockwise: bool,
}

impl Shape {
    /// Also returns whether the triangle faces the right way and has a sample in its bounds.
    #[inline(always)]
    pub(crate) fn of(outline: Outline, size: [i32; 2], cull: Cull) -> (Self, bool) {
        let (area, bounds) = (doubled_area(outline), Rect::at(0, 0, size).under(outline));
        let is_kept =
            (area > 0) & (cull != Cull::Clockwise) | (area < 0) & (cull != Cull::Anticlockwise);
        (Self { bounds, is_clockwise: area > 0 }, is_kept & !bounds.is_empty())
    }

    #[inline(always)]
    pub(crate) fn is_within_two_by_two(&self) -> bool {
        let Rect { left, top, right, bottom } = self.bounds;
        (right - left) | (bottom - top) <= 1
    }
}

/// This many triangles are sifted at once, one for each bit of [`Sifted::kept`].
pub(crate) const HANDFUL: usize = 32;

/// The projected positions that some triangles refer to.
pub(crate) struct Places<'s> {
    /// The triangles, as indices of their corners' places once `first` is subtracted.
    triangles: &'s [[u32; 3]],
    first: u32,
    is_gathered: bool,
    pub projections: &'s [Projection],
    outside: &'s [u32],
    /// The index of each complete vertex, or [`UNFINISHED`].
    pub vertices: &'s mut [u32],
}

pub(crate) const UNFINISHED: u32 = u32::MAX;

/// What the sieve found out about a handful of triangles.
#[derive(Default)]
pub(crate) struct Sifted {
    /// A bit for each triangle that passed, and for each of those that must be clipped.
    pub kept: u32,
    pub to_clip: u32,
    /// A bit for each kept triangle that needs no further test, and lies in just one of `tiles`.
    pub plain: u32,
    pub tiles: [u32; HANDFUL],
    bounds: [[i32; HANDFUL]; 4],
    clockwise: u32,
    /// Working space for the corners.
    points: [[Point; HANDFUL]; 3],
    outsides: [[u32; HANDFUL]; 3],
}

impl Sifted {
    /// Meaningless if the triangle must be clipped.
    #[inline(always)]
    pub(crate) fn shape(&self, lane: usize) -> Shape {
        let [left, top, right, bottom] = &self.bounds;
        Shape {
            bounds: Rect {
                left: left[lane],
                top: top[lane],
                right: right[lane],
                bottom: bottom[lane],
            },
            is_clockwise: self.clockwise >> lane & 1 == 1,
        }
    }
}

/// Working space for projecting.
#[derive(Default)]
pub(crate) struct Sieve {
    projections: Vec<Projection>,
    outside: Vec<u32>,
    vertices: Vec<u32>,
    gathered: Vec<[f32; 3]>,
    unshared: Vec<[u32; 3]>,
}

impl Sieve {
    /// Projects some of a draw's triangles. Returns `None` if one refers to a missing vertex.
    #[inline(always)]
    pub(crate) fn project<'s>(
        &'s mut self,
        draw: &Draw,
        mut triangles: &'s [[u32; 3]],
        size: [i32; 2],
    ) -> Option<Places<'s>> {
        let indices = triangles.as_flattened();
        let (mut first, mut last) = (u32::MAX, 0);
        for &index in indices {
            (first, last) = (first.min(index), last.max(index));
        }
        let mut positions = draw.positions.get(first as usize..=last as usize)?;
        // If the corners lie far apart in the mesh, it is less work to project each on its own.
        let is_gathered = positions.len() > indices.len();
        if is_gathered {
            self.gathered.clear();
            self.gathered.extend(indices.iter().map(|&index| draw.positions[index as usize]));
            let missing = self.unshared.len() as u32..triangles.len() as u32;
            self.unshared.extend(missing.map(|at| [3 * at, 3 * at + 1, 3 * at + 2]));
            (positions, triangles, first) = (&self.gathered, &self.unshared[..triangles.len()], 0);
        }
        let (count, matrix) = (positions.len(), draw.matrix);
        let (projections, beyond) =
            (front(&mut self.projections, count), front(&mut self.outside, count));
        for ((projection, beyond), &position) in
            projections.iter_mut().zip(&mut *beyond).zip(positions)
        {
            let position = transform(&matrix, position);
            (*projection, *beyond) = (Projection::of(position, size), outside(position));
        }
        let vertices = front(&mut self.vertices, count);
        vertices.fill(UNFINISHED);
        Some(Places { triangles, first, is_gathered, projections, outside: beyond, vertices })
    }
}

impl Places<'_> {
    /// The indices in the draw of all the places, if they are consecutive.
    #[inline(always)]
    pub(crate) fn indices(&self) -> Option<RangeFrom<u32>> {
        (!self.is_gathered).then_some(self.first..)
    }

    /// The indices of the places of a triangle's corners.
    #[inline(always)]
    pub(crate) fn of(&self, triangle: usize) -> [usize; 3] {
        let ([a, b, c], first) = (self.triangles[triangle], self.first);
        [(a - first) as usize, (b - first) as usize, (c - first) as usize]
    }

    /// Sifts up to [`HANDFUL`] triangles. The second loop has no branch, and compiles to vectors.
    #[inline(always)]
    pub(crate) fn sift(
        &self,
        triangles: Range<usize>,
        grid: &Grid,
        cull: Cull,
        sifted: &mut Sifted,
    ) {
        let count = triangles.len().min(HANDFUL);
        let Sifted {
            kept,
            to_clip,
            plain,
            tiles,
            bounds: [left, top, right, bottom],
            clockwise,
            points,
            outsides,
        } = sifted;
        for lane in 0..count {
            for (corner, place) in self.of(triangles.start + lane).into_iter().enumerate() {
                points[corner][lane] = self.projections[place].point;
                outsides[corner][lane] = self.outside[place];
            }
        }
        let mut bits = [0; 4];
        for lane in 0..count {
            let outline = [points[0][lane], points[1][lane], points[2][lane]];
            let (shape @ Shape { bounds, is_clockwise }, is_seen) =
                Shape::of(outline, grid.size, cull);
            Rect { left: left[lane], top: top[lane], right: right[lane], bottom: bottom[lane] } =
                bounds;
            let [a, b, c] = [outsides[0][lane], outsides[1][lane], outsides[2][lane]];
            let (is_cut, may_be_seen) = (a | b | c != 0, (a | b | c) & UNUSABLE | a & b & c == 0);
            tiles[lane] = grid.tile_at(bounds.left, bounds.top);
            let is_in_one_tile = tiles[lane] == grid.tile_at(bounds.right, bounds.bottom);
            let is_plain = is_seen & !is_cut & is_in_one_tile & !shape.is_within_two_by_two();
            bits[0] |= u32::from(may_be_seen & (is_cut | is_seen)) << lane as u32;
            bits[1] |= u32::from(is_cut) << lane as u32;
            bits[2] |= u32::from(is_clockwise) << lane as u32;
            bits[3] |= u32::from(is_plain) << lane as u32;
        }
        [*kept, *to_clip, *clockwise, *plain] = bits;
    }
}

/// The first `count` items of a buffer, which grows if it must.
#[inline(always)]
fn front<T: Clone + Default>(buffer: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffer.len() < count {
        buffer.resize(count, T::default());
    }
    &mut buffer[..count]
}
