//! Finds the triangles that may cover a sample, from their positions alone.
//!
//! Most triangles of a wide view are off the screen, face away or fall between samples. They are
//! dropped here, before any work is done on their UVs, colours or fog.

use crate::triangle::{Outline, Rect, doubled_area};
use crate::vertex::{Point, UNUSABLE, outside, transform};
use crate::{Cull, Draw};

/// A projected position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub point: Point,
    outside: u32,
    /// The index of the complete vertex, or [`Place::UNFINISHED`].
    pub vertex: u32,
}

impl Place {
    pub(crate) const UNFINISHED: u32 = u32::MAX;
}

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
}

/// A triangle that passed the sieve.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate {
    /// Its index among the triangles that were sifted.
    pub triangle: u32,
    /// The indices of its corners' places.
    pub places: [u32; 3],
    /// Meaningless if the triangle must be clipped.
    pub shape: Shape,
    pub must_be_clipped: bool,
}

/// Working space for sifting.
#[derive(Default)]
pub(crate) struct Sieve {
    places: Vec<Place>,
    candidates: Vec<Candidate>,
    gathered: Vec<[f32; 3]>,
}

impl Sieve {
    /// Sifts some of a draw's triangles. Returns `None` if one refers to a missing vertex.
    #[inline(always)]
    pub(crate) fn sift(
        &mut self,
        draw: &Draw,
        triangles: &[[u32; 3]],
        size: [i32; 2],
    ) -> Option<(&[Candidate], &mut [Place])> {
        let indices = triangles.as_flattened();
        let (mut first, mut last) = (u32::MAX, 0);
        for &index in indices {
            (first, last) = (first.min(index), last.max(index));
        }
        let mut positions = draw.positions.get(first as usize..=last as usize)?;
        // If the corners lie far apart in the mesh, it is less work to project each on its own.
        let is_scattered = positions.len() > indices.len();
        if is_scattered {
            self.gathered.clear();
            self.gathered.extend(indices.iter().map(|&index| draw.positions[index as usize]));
            positions = &self.gathered;
        }
        let (places, matrix) = (front(&mut self.places, positions.len()), draw.matrix);
        for (place, &position) in places.iter_mut().zip(positions) {
            let position = transform(&matrix, position);
            *place = Place {
                point: Point::of(position, size),
                outside: outside(position),
                vertex: Place::UNFINISHED,
            };
        }

        // The processor could not predict a branch here, so each triangle is written down first.
        let (candidates, mut count) = (front(&mut self.candidates, triangles.len()), 0);
        for (triangle, &[a, b, c]) in (0..).zip(triangles) {
            let corners = match is_scattered {
                true => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
                false => [a - first, b - first, c - first],
            };
            let (a, b, c) = (
                &places[corners[0] as usize],
                &places[corners[1] as usize],
                &places[corners[2] as usize],
            );
            let (shape, mut is_kept) = Shape::of([a.point, b.point, c.point], size, draw.cull);
            let outside = a.outside | b.outside | c.outside;
            if outside != 0 {
                is_kept = outside & UNUSABLE == 0 && a.outside & b.outside & c.outside == 0;
            }
            candidates[count] =
                Candidate { triangle, places: corners, shape, must_be_clipped: outside != 0 };
            count += usize::from(is_kept);
        }
        Some((&candidates[..count], places))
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
