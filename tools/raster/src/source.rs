//! Where shading finds out about its samples.

use crate::color::Rgba;
use crate::simd::Simd;
use crate::tile::{Tile, is_waiting, lanes, lanes_mut};

/// Gives the values that shading needs, for one vector of samples at a time. A lane that is not
/// visible may hold anything.
pub(crate) trait Source<S: Simd>: Copy {
    /// What names a vector of samples.
    type Vector;

    /// Returns false only if the full-size image is enough for all of these vectors.
    fn may_be_minified(&self, s: S, tile: &Tile, batch: &[Self::Vector]) -> bool;
    fn uv(&self, s: S, tile: &Tile, vector: &Self::Vector) -> [S::Float; 2];
    /// Also returns the squared footprint in texels, which is at least 1 in every lane.
    fn uv_and_footprint(
        &self,
        s: S,
        tile: &Tile,
        vector: &Self::Vector,
    ) -> ([S::Float; 2], S::Float);
    /// The interpolated vertex colour, in 15-bit factors.
    fn light(&self, s: S, tile: &Tile, vector: &Self::Vector) -> Rgba<S>;
    /// The fog's share of the colour, as a 15-bit factor.
    fn fog(&self, s: S, tile: &Tile, vector: &Self::Vector) -> S::Int;
}

/// A source whose vectors lie in the tile as they are, so that they can be blended with it.
pub(crate) trait BlockSource<S: Simd>: Source<S> {
    /// The depth that a sample leaves behind if it passes the alpha test.
    fn depth(&self, s: S, tile: &Tile, vector: &Self::Vector) -> S::Int;
    /// Returns the vector's start in the tile and its visible samples, which then wait no longer.
    fn take(&self, s: S, tile: &mut Tile, vector: &Self::Vector) -> (u16, S::Mask);
}

/// The samples that wait in the tile's planes.
#[derive(Clone, Copy)]
pub(crate) struct Waiting {
    /// The number of the anisotropic probe whose UV is wanted.
    probe: Option<i32>,
    /// Samples that do not wait copy the footprint of one that does, so that they touch no further mip.
    spare_footprint: i32,
}

impl Waiting {
    /// Some sample must be waiting in the vector that starts at `first`.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(s: S, tile: &Tile, first: u16, probe: Option<i32>) -> Self {
        let lane = s.mask_bits(is_waiting(s, tile, first)).trailing_zeros();
        Self { probe, spare_footprint: tile.footprint[usize::from(first) + lane as usize] }
    }
}

impl<S: Simd> Source<S> for Waiting {
    type Vector = u16;

    #[inline(always)]
    fn may_be_minified(&self, s: S, tile: &Tile, batch: &[u16]) -> bool {
        let (one, mut minified) = (s.bits(s.float(1.0)), 0);
        for &start in batch {
            minified |= s.mask_bits(s.greater(lanes(s, &tile.footprint, start), one));
        }
        minified != 0
    }

    #[inline(always)]
    fn uv(&self, s: S, tile: &Tile, &start: &u16) -> [S::Float; 2] {
        let mut uv =
            [s.with_bits(lanes(s, &tile.uv[0], start)), s.with_bits(lanes(s, &tile.uv[1], start))];
        if let Some(probe) = self.probe {
            let gaps = s.sub(lanes(s, &tile.probe_count, start), s.int(1));
            let steps = s.fmul(s.to_float(s.sub(s.int(2 * probe), gaps)), s.float(0.5));
            for (part, step) in uv.iter_mut().zip(&tile.probe_step) {
                *part = s.fadd(*part, s.fmul(steps, s.with_bits(lanes(s, step, start))));
            }
        }
        for part in &mut uv {
            // What an earlier draw left in the other lanes would fetch from all over the texture.
            *part = s.with_bits(s.select(is_waiting(s, tile, start), s.bits(*part), s.int(0)));
        }
        uv
    }

    #[inline(always)]
    fn uv_and_footprint(&self, s: S, tile: &Tile, &start: &u16) -> ([S::Float; 2], S::Float) {
        let (own, spare) = (lanes(s, &tile.footprint, start), s.int(self.spare_footprint));
        (self.uv(s, tile, &start), s.with_bits(s.select(is_waiting(s, tile, start), own, spare)))
    }

    #[inline(always)]
    fn light(&self, s: S, tile: &Tile, &start: &u16) -> Rgba<S> {
        let [red_blue, green_alpha] = &tile.light;
        Rgba { red_blue: lanes(s, red_blue, start), green_alpha: lanes(s, green_alpha, start) }
    }

    #[inline(always)]
    fn fog(&self, s: S, tile: &Tile, &start: &u16) -> S::Int {
        lanes(s, &tile.fog, start)
    }
}

impl<S: Simd> BlockSource<S> for Waiting {
    #[inline(always)]
    fn depth(&self, s: S, tile: &Tile, &start: &u16) -> S::Int {
        lanes(s, &tile.late_depth, start)
    }

    #[inline(always)]
    fn take(&self, s: S, tile: &mut Tile, &start: &u16) -> (u16, S::Mask) {
        let visible = is_waiting(s, tile, start);
        s.store(lanes_mut::<S>(&mut tile.footprint, start), s.int(0));
        (start, visible)
    }
}
