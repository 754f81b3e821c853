//! Texture filtering, a batch of vectors at a time.

use crate::Texture;
use crate::color::{FRACTION, Rgba, doubled, fraction_of};
use crate::simd::{Simd, Squares, apart};
use crate::source::{Source, Waiting};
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
            s.fetch(&self.squares, 0);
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

    /// The next mip. There is none after the smallest, but no sample has a share of that one.
    #[inline(always)]
    fn coarser(&self, s: S) -> Self {
        Self {
            width: halved(s, self.width),
            height: halved(s, self.height),
            start: s.add(self.start, s.mul(s.add(self.width, s.int(1)), self.height)),
        }
    }
}

/// Half of a side, rounded down, and at least 1.
#[inline(always)]
fn halved<S: Simd>(s: S, side: S::Int) -> S::Int {
    s.select(s.greater(side, s.int(1)), s.shr(side, 1), side)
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
    uv: [[S::Float; 2]; BATCH],
    detail: [S::Int; BATCH],
    finer: [Tap<'a, S>; BATCH],
    coarser: [Tap<'a, S>; BATCH],
}

impl<S: Simd> Taps<'_, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        let zero = s.int(0);
        let blank = Tap { squares: Squares::BLANK, across: zero, down: zero };
        Self {
            uv: [[s.float(0.0); 2]; BATCH],
            detail: [zero; BATCH],
            finer: [blank; BATCH],
            coarser: [blank; BATCH],
        }
    }

    /// Fetches and filters the finer taps, and the coarser ones too if the batch `blends` two mips.
    #[inline(always)]
    fn filter(&self, s: S, blends: bool, texels: &mut [Rgba<S>]) {
        apart!(s, move || {
            if blends {
                for (index, texel) in texels.iter_mut().enumerate().take(BATCH) {
                    let share = fraction_of(s, self.detail[index]);
                    *texel =
                        self.finer[index].filter(s).toward(s, self.coarser[index].filter(s), share);
                }
            } else {
                for (texel, tap) in texels.iter_mut().zip(&self.finer) {
                    *texel = tap.filter(s);
                }
            }
        });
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
    /// Fills `texels` for a batch, with one probe for each sample.
    #[inline(always)]
    pub(crate) fn sample<S: Simd, F: Source<S>>(
        &self,
        s: S,
        tile: &Tile,
        (source, batch): (F, &[F::Vector]),
        taps: &mut Taps<'a, S>,
        texels: &mut [Rgba<S>; BATCH],
    ) {
        // Spelling out the usual cases gives each its own loops, in which no flag is tested.
        let aimed = &mut *taps;
        let blends = match (self.nearest, self.repeats) {
            (false, true) => {
                apart!(s, move || self.linear(true).aim_all(s, tile, source, batch, aimed))
            }
            (false, false) => {
                apart!(s, move || self.linear(false).aim_all(s, tile, source, batch, aimed))
            }
            (true, _) => apart!(s, move || Self { mips: false, ..*self }
                .aim_all(s, tile, source, batch, aimed)),
        };
        taps.filter(s, blends, &mut texels[..batch.len()]);
    }

    #[inline(always)]
    fn linear(self, repeats: bool) -> Self {
        Self { nearest: false, repeats, ..self }
    }

    /// Fills `texels` with the mean of each waiting sample's anisotropic probes.
    #[inline(always)]
    pub(crate) fn sample_probes<S: Simd>(
        &self,
        s: S,
        tile: &Tile,
        batch: &[u16],
        taps: &mut Taps<'a, S>,
        texels: &mut [Rgba<S>; BATCH],
    ) {
        self.sample(s, tile, (Waiting::new(s, tile, batch[0], Some(0)), batch), taps, texels);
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
            let source = Waiting::new(s, tile, starts[0], Some(number));
            self.sample(s, tile, (source, &starts[..count]), taps, &mut probed);
            // This keeps a running mean. The other samples get a share of 0, and do not change.
            let share = doubled(s, s.int((1 << FRACTION) / (number + 1)));
            for index in 0..count {
                let share = s.select(has_probe(s, tile, starts[index], number), share, s.int(0));
                texels[places[index]] = texels[places[index]].toward(s, probed[index], share);
            }
        }
    }

    /// Aims the taps of a batch, and returns whether the coarser ones are needed.
    #[inline(always)]
    fn aim_all<S: Simd, F: Source<S>>(
        &self,
        s: S,
        tile: &Tile,
        source: F,
        batch: &[F::Vector],
        taps: &mut Taps<'a, S>,
    ) -> bool {
        if !self.mips || !source.may_be_minified(s, tile, batch) {
            // Two short loops are quicker than one, whose steps would all wait for the division.
            for (uv, vector) in taps.uv.iter_mut().zip(batch) {
                *uv = self.wrapped(s, source.uv(s, tile, vector));
            }
            let full_size = Mip::shared(s, self.texture, 0);
            for (tap, &uv) in taps.finer.iter_mut().zip(&taps.uv[..batch.len()]) {
                self.aim(s, tap, uv, &full_size);
            }
            return false;
        }
        let Mips { shared_level, blends } = self.choose_mips(s, tile, source, batch, taps);
        let count = batch.len().min(BATCH);
        let Some(level) = shared_level else {
            for index in 0..count {
                let finer = Mip::by_lane(s, self.texture, s.shr(taps.detail[index], FRACTION));
                self.aim(s, &mut taps.finer[index], taps.uv[index], &finer);
                self.aim(s, &mut taps.coarser[index], taps.uv[index], &finer.coarser(s));
            }
            return blends;
        };
        for (level, aimed) in
            (level..).zip([&mut taps.finer, &mut taps.coarser]).take(1 + usize::from(blends))
        {
            let mip = Mip::shared(s, self.texture, level);
            for (tap, &uv) in aimed[..count].iter_mut().zip(&taps.uv) {
                self.aim(s, tap, uv, &mip);
            }
        }
        blends
    }

    /// Finds the mips that a batch needs, and notes each sample's UV and its level in fixed point.
    #[inline(always)]
    fn choose_mips<S: Simd, F: Source<S>>(
        &self,
        s: S,
        tile: &Tile,
        source: F,
        batch: &[F::Vector],
        taps: &mut Taps<'a, S>,
    ) -> Mips {
        for (index, vector) in batch.iter().enumerate().take(BATCH) {
            let (uv, footprint) = source.uv_and_footprint(s, tile, vector);
            (taps.uv[index], taps.detail[index]) = (self.wrapped(s, uv), s.bits(footprint));
        }
        let (mut any, mut all) = (s.int(0), s.int(-1));
        for detail in &mut taps.detail[..batch.len()] {
            *detail = level_of_detail(s, s.with_bits(*detail), self.last_level);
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

    /// Brings repeating coordinates into [0, 1], even if they are huge or NaN.
    #[inline(always)]
    fn wrapped<S: Simd>(&self, s: S, mut uv: [S::Float; 2]) -> [S::Float; 2] {
        if self.repeats {
            for part in &mut uv {
                *part = s.fmax(s.fsub(*part, s.floor(*part)), s.float(0.0));
            }
        }
        uv
    }

    #[inline(always)]
    fn aim<S: Simd>(&self, s: S, tap: &mut Tap<'a, S>, uv: [S::Float; 2], mip: &Mip<S>) {
        let (x, y) = (
            self.texel(s, uv[0], mip.width, 0),
            self.texel(s, uv[1], mip.height, 1 << (FRACTION - 8)),
        );
        // The upper seven bits of the fraction are in the second byte.
        let lower = s.and(s.shuffle_bytes(y, [1; 4]), s.int(0x007F_007F));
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
        let place = s.fmul(coordinate, s.to_float(extent));
        if self.nearest {
            let place = s.fmin(s.fmax(place, s.float(0.0)), s.to_float(last));
            return s.and(s.to_int(place), s.int(-1 << FRACTION));
        }
        let centre = s.int((1 << (FRACTION - 1)) - rounding);
        if self.repeats {
            // Read as unsigned, a place before the first centre is huge, and so wraps round.
            let place = s.sub(s.to_int(place), centre);
            return s.min_unsigned(place, s.add(place, extent));
        }
        // Both limits are multiples of 128, so a float holds them exactly.
        let (low, high) = (s.to_float(centre), s.to_float(s.add(last, centre)));
        s.sub(s.to_int(s.fmin(s.fmax(place, low), high)), centre)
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
