//! Texture filtering, a batch of vectors at a time.

use crate::Texture;
use crate::color::{FRACTION, Rgba, doubled, fraction_of};
use crate::simd::{Simd, Squares};
use crate::tile::{Tile, lanes};

/// The number of vectors in a batch.
pub(crate) const BATCH: usize = 16;

/// Where one vector samples one mip.
#[derive(Clone, Copy)]
struct Tap<'a, S: Simd> {
    squares: Squares<'a>,
    across: S::Int,
    /// The weights of the upper and lower texel, out of 128. They are negated, because a signed byte
    /// holds -128 and not 128.
    down: S::Int,
}

impl<S: Simd> Tap<'_, S> {
    #[inline(always)]
    fn filter(&self, s: S) -> Rgba<S> {
        let [left_red_blue, left_green_alpha, right_red_blue, right_green_alpha] =
            s.fetch(&self.squares);
        Rgba {
            red_blue: self.mix(s, left_red_blue, right_red_blue),
            green_alpha: self.mix(s, left_green_alpha, right_green_alpha),
        }
    }

    #[inline(always)]
    fn mix(&self, s: S, left: S::Int, right: S::Int) -> S::Int {
        let (minus_left, minus_right) =
            (s.weigh_bytes(left, self.down), s.weigh_bytes(right, self.down));
        s.sub16(s.scale16(s.sub16(minus_left, minus_right), self.across), minus_left)
    }
}

/// What one pass over a batch leaves for the next.
pub(crate) struct Taps<'a, S: Simd> {
    detail: [S::Int; BATCH],
    finer: [Tap<'a, S>; BATCH],
    coarser: [Tap<'a, S>; BATCH],
}

impl<S: Simd> Taps<'_, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        let zero = s.int(0);
        let blank = Tap { squares: Squares::new(s, &[[0; 2]; 2], zero), across: zero, down: zero };
        Self { detail: [zero; BATCH], finer: [blank; BATCH], coarser: [blank; BATCH] }
    }
}

pub(crate) struct Sampler<'a> {
    pub texture: &'a Texture,
    pub repeats: bool,
    pub nearest: bool,
    pub mips: bool,
    /// The smallest mip that may be used.
    pub last_level: usize,
    /// More than 1 for anisotropic filtering.
    pub most_probes: u32,
}

impl<'a> Sampler<'a> {
    /// Fills `texels` for the vectors of the tile that start at `batch`.
    #[inline(always)]
    pub(crate) fn sample<S: Simd>(
        &self,
        s: S,
        tile: &Tile,
        batch: &[u16],
        taps: &mut Taps<'a, S>,
        texels: &mut [Rgba<S>; BATCH],
    ) {
        self.probe(s, tile, batch, 0, taps, texels);
        if self.most_probes == 1 {
            return;
        }
        let (mut places, mut starts, mut probed) = ([0; BATCH], [0; BATCH], *texels);
        for number in 1..self.most_probes as i32 {
            // Only the vectors in which some sample has a probe of this number take part.
            let mut count = 0;
            for (place, &start) in batch.iter().enumerate() {
                (places[count], starts[count]) = (place, start);
                count += usize::from(s.mask_bits(has_probe(s, tile, start, number)) != 0);
            }
            if count == 0 {
                return;
            }
            self.probe(s, tile, &starts[..count], number, taps, &mut probed);
            // This keeps a running mean. The other samples get a share of 0, and do not change.
            let share = doubled(s, s.int((1 << FRACTION) / (number + 1)));
            for index in 0..count {
                let share = s.select(has_probe(s, tile, starts[index], number), share, s.int(0));
                texels[places[index]] = texels[places[index]].toward(s, probed[index], share);
            }
        }
    }

    /// Filters the texture once for each sample, at its probe of this number.
    #[inline(always)]
    fn probe<S: Simd>(
        &self,
        s: S,
        tile: &Tile,
        batch: &[u16],
        number: i32,
        taps: &mut Taps<'a, S>,
        texels: &mut [Rgba<S>; BATCH],
    ) {
        let mut minified = 0;
        for &start in batch {
            minified |=
                s.mask_bits(s.greater(lanes(s, &tile.footprint, start), s.bits(s.float(1.0))));
        }
        if minified == 0 {
            let size = [s.int(self.texture.widths[0]), s.int(self.texture.heights[0])];
            for (tap, &start) in taps.finer.iter_mut().zip(batch) {
                *tap = self.tap(s, self.uv(s, tile, start, number), size, s.int(0));
            }
            for (texel, tap) in texels.iter_mut().zip(&taps.finer[..batch.len()]) {
                *texel = tap.filter(s);
            }
            return;
        }
        for (detail, &start) in taps.detail.iter_mut().zip(batch) {
            let footprint = s.fmax(s.with_bits(lanes(s, &tile.footprint, start)), s.float(1.0));
            *detail = level_of_detail(s, footprint, self.last_level);
        }
        for (index, &start) in batch.iter().enumerate().take(BATCH) {
            let (uv, level) =
                (self.uv(s, tile, start, number), s.shr(taps.detail[index], FRACTION));
            taps.finer[index] = self.tap_at_level(s, uv, level);
            taps.coarser[index] = self.tap_at_level(s, uv, s.add(level, s.int(1)));
        }
        for (index, texel) in texels.iter_mut().enumerate().take(batch.len()) {
            let share = fraction_of(s, taps.detail[index]);
            *texel = taps.finer[index].filter(s).toward(s, taps.coarser[index].filter(s), share);
        }
    }

    /// Brings the coordinates into [0, 1], even if they are huge or NaN.
    #[inline(always)]
    fn uv<S: Simd>(&self, s: S, tile: &Tile, start: u16, probe: i32) -> [S::Float; 2] {
        let mut uv =
            [s.with_bits(lanes(s, &tile.uv[0], start)), s.with_bits(lanes(s, &tile.uv[1], start))];
        if self.most_probes > 1 {
            let gaps = s.sub(lanes(s, &tile.probe_count, start), s.int(1));
            let steps = s.fmul(s.to_float(s.sub(s.int(2 * probe), gaps)), s.float(0.5));
            for (part, step) in uv.iter_mut().zip(&tile.probe_step) {
                *part = s.fadd(*part, s.fmul(steps, s.with_bits(lanes(s, step, start))));
            }
        }
        for part in &mut uv {
            *part = if self.repeats {
                s.fmax(s.fsub(*part, s.floor(*part)), s.float(0.0))
            } else {
                s.fclamp(*part, 0.0, 1.0)
            };
        }
        uv
    }

    #[inline(always)]
    fn tap_at_level<S: Simd>(&self, s: S, uv: [S::Float; 2], level: S::Int) -> Tap<'a, S> {
        let Texture { widths, heights, starts, .. } = self.texture;
        self.tap(
            s,
            uv,
            [s.look_up(widths, level), s.look_up(heights, level)],
            s.look_up(starts, level),
        )
    }

    #[inline(always)]
    fn tap<S: Simd>(
        &self,
        s: S,
        uv: [S::Float; 2],
        size: [S::Int; 2],
        start: S::Int,
    ) -> Tap<'a, S> {
        let (x, y) =
            (self.texel(s, uv[0], size[0], 0), self.texel(s, uv[1], size[1], 1 << (FRACTION - 8)));
        let lower = doubled(s, s.and(s.shr(y, FRACTION - 7), s.int(0x7F)));
        let down = s.sub16(s.or(lower, s.int(0x0080_0080)), s.shl(lower, 8));
        let row = s.mul(s.shr(y, FRACTION), s.add(size[0], s.int(1)));
        let index = s.add(s.add(start, row), s.shr(x, FRACTION));
        Tap {
            squares: Squares::new(s, &self.texture.entries, index),
            across: fraction_of(s, x),
            down,
        }
    }

    /// The first of the two texels along one axis, with the second's weight as its fraction.
    #[inline(always)]
    fn texel<S: Simd>(&self, s: S, coordinate: S::Float, side: S::Int, rounding: i32) -> S::Int {
        let extent = s.shl(side, FRACTION);
        let last = s.sub(extent, s.int(1 << FRACTION));
        let place = s.to_int(s.fmul(coordinate, s.to_float(extent)));
        if self.nearest {
            return s.and(s.min_unsigned(place, last), s.int(-1 << FRACTION));
        }
        let place = s.sub(place, s.int((1 << (FRACTION - 1)) - rounding));
        if self.repeats {
            // Read as unsigned, a place before the first centre is huge, and so wraps round.
            s.min_unsigned(place, s.add(place, extent))
        } else {
            s.min_unsigned(s.select(s.greater(place, s.int(0)), place, s.int(0)), last)
        }
    }
}

/// Which samples are waiting and have a probe of this number, counted from 0.
#[inline(always)]
fn has_probe<S: Simd>(s: S, tile: &Tile, start: u16, number: i32) -> S::Mask {
    let is_waiting = s.greater(lanes(s, &tile.footprint, start), s.int(0));
    s.greater(s.select(is_waiting, lanes(s, &tile.probe_count, start), s.int(0)), s.int(number))
}

/// Half the base-2 logarithm, in fixed point and at most `last_level`. Exactly 0 at 1.
#[inline(always)]
fn level_of_detail<S: Simd>(s: S, squared_footprint: S::Float, last_level: usize) -> S::Int {
    // A float's bits are its logarithm, drawn straight between powers of two. A parabola corrects
    // that to within 0.004 of a level.
    let straight = s.sub(s.bits(squared_footprint), s.bits(s.float(1.0)));
    let mantissa = s.shr(s.and(straight, s.int(0x7F_FFFF)), 8);
    let parabola = s.scale16(mantissa, s.sub(s.int(0x7FFF), mantissa));
    let logarithm = s.add(s.shr(straight, 8), s.scale16(parabola, s.int(11_357)));
    s.min_unsigned(s.shr(logarithm, 1), s.int((last_level as i32) << FRACTION))
}
