//! Draws tiny opaque triangles as a list of single samples.
//!
//! Such a triangle would fill few lanes of the blocks that it touches. In a list, every lane has
//! work to do, and looks up the values of the triangle that it belongs to.

use crate::bins::{Bins, Entry};
use crate::color::Rgba;
use crate::footprint::Footprint;
use crate::group::{Group, REACH, Slopes};
use crate::interpolate::{factor, light_of};
use crate::piece::{NEARNESS, PIECES, Q, U, V};
use crate::sampler::BATCH;
use crate::shade::{Look, Shader};
use crate::simd::{Simd, apart};
use crate::source::Source;
use crate::tile::{AREA, BLOCK, SIDE, Tile};
use crate::triangle::Rect;

/// Fewer triangles than this would leave too many lanes of a [`Group`] idle.
const FEWEST: usize = 6;
/// The most samples of a group, and room to fill up the last vector.
const ROOM: usize = PIECES * REACH * REACH + 16;
/// Once its depth is known, a sample carries its index into the tile from this bit on.
const INDEX_SHIFT: u32 = 16;

/// Draws groups of tiny triangles into a tile. In this order, no vector straddles two cache lines.
#[repr(C)]
pub(crate) struct TinyPainter<'a, S: Simd> {
    group: Group,
    /// See [`Group::list_samples`].
    samples: [i32; ROOM],
    /// The depth of each sample, and later its colour.
    results: [i32; ROOM],
    shader: Shader<'a, S>,
}

impl<'a, S: Simd> TinyPainter<'a, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        let group = Group::default();
        Self { shader: Shader::new(s), group, samples: [0; ROOM], results: [0; ROOM] }
    }

    /// Returns whether [`Self::draw`] can draw these triangles, and gets ready for it.
    #[inline(always)]
    pub(crate) fn accepts(
        &mut self,
        s: S,
        area: Rect,
        bins: &Bins,
        entries: &[Entry],
        look: &Look,
    ) -> bool {
        let group = &mut self.group;
        entries.len() >= FEWEST
            && look.replaces()
            && !look.must_wait
            && apart!(s, move || group.load(bins, entries, area))
    }

    /// `area` is the tile's place in the frame. No sample may be waiting in the tile.
    #[inline(always)]
    pub(crate) fn draw(
        &mut self,
        s: S,
        tile: &mut Tile,
        area: Rect,
        bins: &Bins,
        entries: &[Entry],
        look: &Look<'a>,
    ) {
        let covered = apart!(s, || self.group.list_samples(s, area, &mut self.samples));
        apart!(s, || self.group.set_quantities());
        let count = apart!(s, || self.keep_visible(s, tile, area, covered, look));
        if count == 0 {
            return;
        }
        if look.has_colors || look.fog.is_some() {
            apart!(s, || self.group.set_colors_and_fog(bins, entries));
        }
        apart!(s, || self.shade(s, tile, area, count, look));
    }

    /// Tests the depth of the first `count` samples, in order, and returns how many are left.
    #[inline(always)]
    fn keep_visible(
        &mut self,
        s: S,
        tile: &mut Tile,
        area: Rect,
        count: usize,
        look: &Look,
    ) -> usize {
        let Self { group, samples, results: depths, .. } = self;
        for at in (0..padded::<S>(samples, count)).step_by(S::LANES) {
            let vector = s.load(&samples[at..]);
            let spots = Spots::new(s, group, area, vector);
            let nearness = spots.value(s, &group.quantities[NEARNESS]);
            s.store(&mut depths[at..], s.bits(s.fmax(nearness, s.float(0.0))));
            let index = Tile::indices(s, spots.place);
            s.store(&mut samples[at..], s.or(vector, s.shl(index, INDEX_SHIFT)));
        }
        let written = if look.writes_depth_early() { -1 } else { 0 };
        for (indices, depths) in in_fours(samples, count).zip(depths.as_chunks_mut::<4>().0) {
            for (index, depth) in indices.into_iter().zip(depths) {
                let behind = tile.depth[index];
                tile.depth[index] = behind.max(*depth & written);
                // This is negative for a hidden sample.
                *depth -= behind + 1;
            }
        }
        if depths[..count].iter().fold(0, |signs, margin| signs | margin) >= 0 {
            return count;
        }
        let mut kept = 0;
        for (at, &margin) in depths[..count].iter().enumerate() {
            samples[kept] = samples[at];
            kept += usize::from(margin >= 0);
        }
        kept
    }

    /// Colours the first `count` samples, and writes them to the tile in order.
    #[inline(always)]
    fn shade(&mut self, s: S, tile: &mut Tile, area: Rect, count: usize, look: &Look<'a>) {
        let Self { shader, group, samples, results: colors } = self;
        let count = padded::<S>(samples, count);
        let texture_sides = look.sampler.map_or([1.0; 2], |sampler| sampler.texture.sides());
        let source = Listed { group, samples, area, texture_sides };
        for first in (0..count).step_by(BATCH * S::LANES) {
            let batch: [usize; BATCH] = std::array::from_fn(|index| first + index * S::LANES);
            let batch = &batch[..((count - first) / S::LANES).min(BATCH)];
            shader.opaque_colors(s, tile, (source, batch), look, &mut colors[first..]);
        }
        for (indices, &colors) in in_fours(samples, count).zip(colors.as_chunks::<4>().0) {
            for (index, color) in indices.into_iter().zip(colors) {
                tile.color[index] = color;
            }
        }
    }
}

/// The indices into the tile of the first `count` samples. A processor may hold back every load
/// until it knows where the stores before it go, so several are read before any is used.
#[inline(always)]
fn in_fours(samples: &[i32], count: usize) -> impl Iterator<Item = [usize; 4]> {
    let fours = samples.as_chunks::<4>().0[..count.div_ceil(4)].iter();
    fours.map(|four| four.map(|sample| (sample >> INDEX_SHIFT) as usize % AREA))
}

/// Repeats the last of `count` samples up to the end of a vector, and returns the new count. Drawing
/// a sample twice changes nothing.
#[inline(always)]
fn padded<S: Simd>(samples: &mut [i32], count: usize) -> usize {
    let (last, step) = (samples[count.saturating_sub(1)], S::LANES.max(4));
    samples[count..][..step].fill(last);
    count.next_multiple_of(step)
}

/// Where the samples of a vector lie. As in [`crate::piece::Varying`], a value is worked out for the
/// block first and then for the sample, since any other order would round differently.
struct Spots<S: Simd> {
    triangle: S::Int,
    /// The column and the row in the tile.
    place: [S::Int; 2],
    /// The steps from the triangle's first sample to the block's.
    to_block: [S::Float; 2],
    in_block: [S::Float; 2],
}

impl<S: Simd> Spots<S> {
    #[inline(always)]
    fn new(s: S, group: &Group, area: Rect, samples: S::Int) -> Self {
        let triangle = s.and(s.shr(samples, AREA.ilog2()), s.int(PIECES as i32 - 1));
        let digit = s.int(SIDE as i32 - 1);
        let place = [s.and(samples, digit), s.and(s.shr(samples, SIDE.ilog2()), digit)];
        let [mut to_block, mut in_block] = [[s.float(0.0); 2]; 2];
        for (axis, origin) in [area.left, area.top].into_iter().enumerate() {
            let within = s.and(place[axis], s.int(BLOCK as i32 - 1));
            let block = s.add(s.sub(place[axis], within), s.int(origin));
            to_block[axis] = s.to_float(s.sub(block, s.look_up(&group.first[axis], triangle)));
            in_block[axis] = s.to_float(within);
        }
        Self { triangle, place, to_block, in_block }
    }

    /// Returns a quantity's value, its dx and its dy.
    #[inline(always)]
    fn value_and_steps(&self, s: S, [start, dx, dy]: &Slopes) -> [S::Float; 3] {
        let start = s.with_bits(s.look_up(start, self.triangle));
        let dx = s.with_bits(s.look_up(dx, self.triangle));
        let dy = s.with_bits(s.look_up(dy, self.triangle));
        let ([across, down], [x, y]) = (self.to_block, self.in_block);
        let base = s.fadd(s.fadd(start, s.fmul(dy, down)), s.fmul(dx, across));
        [s.fadd(base, s.fadd(s.fmul(x, dx), s.fmul(y, dy))), dx, dy]
    }

    #[inline(always)]
    fn value(&self, s: S, slopes: &Slopes) -> S::Float {
        self.value_and_steps(s, slopes)[0]
    }
}

/// The listed samples of a group. A vector is named by its place in the list.
#[derive(Clone, Copy)]
struct Listed<'g> {
    group: &'g Group,
    samples: &'g [i32; ROOM],
    area: Rect,
    texture_sides: [f32; 2],
}

impl Listed<'_> {
    #[inline(always)]
    fn spots<S: Simd>(&self, s: S, at: usize) -> Spots<S> {
        Spots::new(s, self.group, self.area, s.load(&self.samples[at..]))
    }

    #[inline(always)]
    fn factors<S: Simd, const N: usize>(&self, s: S, at: usize, of: &[Slopes; N]) -> [S::Int; N] {
        let spots = self.spots(s, at);
        let half_w = s.fdiv(s.float(0.5), spots.value(s, &self.group.quantities[Q]));
        let mut factors = [s.int(0); N];
        for (result, slopes) in factors.iter_mut().zip(of) {
            *result = factor(s, spots.value(s, slopes), half_w);
        }
        factors
    }
}

impl<S: Simd> Source<S> for Listed<'_> {
    type Vector = usize;

    #[inline(always)]
    fn may_be_minified(&self, _: S, _: &Tile, _: &[usize]) -> bool {
        true
    }

    #[inline(always)]
    fn uv(&self, s: S, tile: &Tile, at: &usize) -> [S::Float; 2] {
        self.uv_and_footprint(s, tile, at).0
    }

    #[inline(always)]
    fn uv_and_footprint(&self, s: S, _: &Tile, &at: &usize) -> ([S::Float; 2], S::Float) {
        let (spots, quantities) = (self.spots(s, at), &self.group.quantities);
        let [q, q_right, q_down] = spots.value_and_steps(s, &quantities[Q]);
        let [u, u_right, u_down] = spots.value_and_steps(s, &quantities[U]);
        let [v, v_right, v_down] = spots.value_and_steps(s, &quantities[V]);
        let w = s.fdiv(s.float(1.0), q);
        let uv = [s.fmul(u, w), s.fmul(v, w)];
        let steps = [[u_right, v_right, q_right], [u_down, v_down, q_down]];
        (uv, Footprint::by_lane(s, self.texture_sides, uv, w, steps).squared_length(s))
    }

    #[inline(always)]
    fn light(&self, s: S, _: &Tile, &at: &usize) -> Rgba<S> {
        light_of(s, self.factors(s, at, &self.group.colors))
    }

    #[inline(always)]
    fn fog(&self, s: S, _: &Tile, &at: &usize) -> S::Int {
        self.factors(s, at, &self.group.fog)[0]
    }
}
