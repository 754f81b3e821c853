//! Texture filtering, a batch of vectors at a time.

use crate::Texture;
use crate::color::{FRACTION, Rgba, doubled, fraction_of};
use crate::simd::{Simd, Squares, apart};
use crate::tile::{Tile, is_waiting, lanes};

/// The number of vectors in a batch.
pub(crate) const BATCH: usize = 16;
/// A texture with more entries than this is unlikely to stay in the cache.
const CACHED_ENTRIES: usize = 100_000;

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

/// The size of each lane's mip, and where its entries start.
struct Mip<S: Simd> {
    width: S::Int,
    height: S::Int,
    start: S::Int,
}

impl<S: Simd> Mip<S> {
    #[inline(always)]
    fn shared(s: S, texture: &Texture, level: usize) -> Self {
        let Texture { widths, heights, starts, .. } = texture;
        Self {
            width: s.int(widths[level]),
            height: s.int(heights[level]),
            start: s.int(starts[level]),
        }
    }

    #[inline(always)]
    fn by_lane(s: S, texture: &Texture, level: S::Int) -> Self {
        let Texture { widths, heights, starts, .. } = texture;
        Self {
            width: s.look_up(widths, level),
            height: s.look_up(heights, level),
            start: s.look_up(starts, level),
        }
    }
}

/// Which mips a batch needs.
struct Mips {
    /// The finer level, if it is the same for every sample.
    shared_level: Option<usize>,
    /// Whether any sample has a share of its coarser level.
    blends: bool,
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
        let blank = Tap { squares: Squares::BLANK, across: zero, down: zero };
        Self { detail: [zero; BATCH], finer: [blank; BATCH], coarser: [blank; BATCH] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub texture: &'a Texture,
    /// The texture's own, which the loops can keep in registers if they are named here.
    pub entries: &'a [[u32; 2]],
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
        // Spelling out the usual cases gives each its own loops, in which no flag is tested.
        match (self.nearest, self.repeats, self.most_probes) {
            (false, true, 1) => {
                apart!(s, move || self.linear(true).probe(s, tile, batch, 0, taps, texels))
            }
            (false, false, 1) => {
                apart!(s, move || self.linear(false).probe(s, tile, batch, 0, taps, texels))
            }
            _ => apart!(s, move || self.probe_all(s, tile, batch, taps, texels)),
        }
    }

    #[inline(always)]
    fn linear(self, repeats: bool) -> Self {
        Self { nearest: false, repeats, most_probes: 1, ..self }
    }

    /// Takes the mean of each sample's probes.
    #[inline(always)]
    fn probe_all<S: Simd>(
        self,
        s: S,
        tile: &Tile,
        batch: &[u16],
        taps: &mut Taps<'a, S>,
        texels: &mut [Rgba<S>; BATCH],
    ) {
        self.probe(s, tile, batch, 0, taps, texels);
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
        let count = batch.len().min(BATCH);
        let batch = &batch[..count];
        let Mips { shared_level, blends } = self.choose_mips(s, tile, batch, &mut taps.detail);
        if let Some(level) = shared_level {
            let finer = Mip::shared(s, self.texture, level);
            if blends {
                let coarser = Mip::shared(s, self.texture, level + 1);
                for (index, &start) in batch.iter().enumerate() {
                    let uv = self.uv(s, tile, start, number);
                    self.aim(s, &mut taps.finer[index], uv, &finer);
                    self.aim(s, &mut taps.coarser[index], uv, &coarser);
                }
            } else {
                for (index, &start) in batch.iter().enumerate() {
                    self.aim(s, &mut taps.finer[index], self.uv(s, tile, start, number), &finer);
                }
            }
        } else {
            for (index, &start) in batch.iter().enumerate() {
                let (uv, level) =
                    (self.uv(s, tile, start, number), s.shr(taps.detail[index], FRACTION));
                self.aim(s, &mut taps.finer[index], uv, &Mip::by_lane(s, self.texture, level));
                self.aim(
                    s,
                    &mut taps.coarser[index],
                    uv,
                    &Mip::by_lane(s, self.texture, s.add(level, s.int(1))),
                );
            }
        }
        if blends {
            for (index, texel) in texels[..count].iter_mut().enumerate() {
                let share = fraction_of(s, taps.detail[index]);
                *texel =
                    taps.finer[index].filter(s).toward(s, taps.coarser[index].filter(s), share);
            }
        } else {
            for (texel, tap) in texels[..count].iter_mut().zip(&taps.finer) {
                *texel = tap.filter(s);
            }
        }
    }

    /// Finds the mips that a batch needs. Unless it needs only the full-size image, this also fills
    /// `details` with each sample's level, in fixed point.
    #[inline(always)]
    fn choose_mips<S: Simd>(
        &self,
        s: S,
        tile: &Tile,
        batch: &[u16],
        details: &mut [S::Int; BATCH],
    ) -> Mips {
        let mut minified = 0;
        if self.mips {
            for &start in batch {
                minified |=
                    s.mask_bits(s.greater(lanes(s, &tile.footprint, start), s.bits(s.float(1.0))));
            }
        }
        if minified == 0 {
            return Mips { shared_level: Some(0), blends: false };
        }
        // Samples that do not wait copy the first that does, so that they touch no further mip.
        let waiting = s.mask_bits(is_waiting(s, tile, batch[0]));
        let first = tile.footprint[usize::from(batch[0]) + waiting.trailing_zeros() as usize];
        let (mut any, mut all) = (s.int(0), s.int(-1));
        for (detail, &start) in details.iter_mut().zip(batch) {
            let footprint = s.select(
                is_waiting(s, tile, start),
                lanes(s, &tile.footprint, start),
                s.int(first),
            );
            *detail = level_of_detail(s, s.with_bits(footprint), self.last_level);
            (any, all) = (s.or(any, *detail), s.and(all, *detail));
        }
        let mut levels = [0; 16];
        s.store(&mut levels, s.shr(any, FRACTION));
        let level = s.int(levels[0]);
        let differences =
            s.or(s.sub(s.shr(any, FRACTION), level), s.sub(s.shr(all, FRACTION), level));
        Mips {
            shared_level: is_zero(s, differences).then_some(levels[0] as usize),
            blends: !is_zero(s, fraction_of(s, any)),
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
            // What an earlier draw left in the other lanes would fetch from all over the texture.
            *part = s.with_bits(s.select(is_waiting(s, tile, start), s.bits(*part), s.int(0)));
            *part = if self.repeats {
                s.fmax(s.fsub(*part, s.floor(*part)), s.float(0.0))
            } else {
                s.fclamp(*part, 0.0, 1.0)
            };
        }
        uv
    }

    #[inline(always)]
    fn aim<S: Simd>(&self, s: S, tap: &mut Tap<'a, S>, uv: [S::Float; 2], mip: &Mip<S>) {
        let (x, y) = (
            self.texel(s, uv[0], mip.width, 0),
            self.texel(s, uv[1], mip.height, 1 << (FRACTION - 8)),
        );
        let lower = doubled(s, s.and(s.shr(y, FRACTION - 7), s.int(0x7F)));
        tap.down = s.sub16(s.or(lower, s.int(0x0080_0080)), s.shl(lower, 8));
        tap.across = fraction_of(s, x);
        let row = s.mul(s.shr(y, FRACTION), s.add(mip.width, s.int(1)));
        let index = s.add(s.add(mip.start, row), s.shr(x, FRACTION));
        tap.squares.aim(s, self.entries, index);
        if self.entries.len() > CACHED_ENTRIES {
            tap.squares.prefetch(s);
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

#[inline(always)]
fn is_zero<S: Simd>(s: S, a: S::Int) -> bool {
    s.mask_bits(s.greater(s.min_unsigned(a, s.int(1)), s.int(0))) == 0
}

/// Which samples are waiting and have a probe of this number, counted from 0.
#[inline(always)]
fn has_probe<S: Simd>(s: S, tile: &Tile, start: u16, number: i32) -> S::Mask {
    s.greater(
        s.select(is_waiting(s, tile, start), lanes(s, &tile.probe_count, start), s.int(0)),
        s.int(number),
    )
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
