//! Fixed-point colours.

use crate::simd::Simd;

/// A channel has 8 bits and 7 more of fraction, so this is 255.
pub(crate) const FULL: i32 = 255 << 7;
/// Weights and factors have this many bits of fraction.
pub(crate) const FRACTION: u32 = 15;
/// The factor 1.
pub(crate) const ONE: i32 = 0x7FFF;

/// One colour in each lane, with two 16-bit channels in each word.
#[derive(Clone, Copy)]
pub(crate) struct Rgba<S: Simd> {
    pub red_blue: S::Int,
    pub green_alpha: S::Int,
}

/// Puts a 15-bit factor in both halves of a word.
#[inline(always)]
pub(crate) fn doubled<S: Simd>(s: S, factor: S::Int) -> S::Int {
    s.shuffle_bytes(factor, [0, 1, 0, 1])
}

#[inline(always)]
pub(crate) fn fraction_of<S: Simd>(s: S, fixed: S::Int) -> S::Int {
    doubled(s, s.and(fixed, s.int((1 << FRACTION) - 1)))
}

impl<S: Simd> Rgba<S> {
    #[inline(always)]
    pub(crate) fn white(s: S) -> Self {
        Self::grey(s, FULL)
    }

    #[inline(always)]
    fn grey(s: S, level: i32) -> Self {
        let both = s.int(level | level << 16);
        Self { red_blue: both, green_alpha: both }
    }

    #[inline(always)]
    pub(crate) fn unpack(s: S, bytes: S::Int) -> Self {
        let channels = s.int(FULL | FULL << 16);
        Self {
            red_blue: s.and(s.shl(bytes, 7), channels),
            green_alpha: s.and(s.shr(bytes, 1), channels),
        }
    }

    /// Rounds to bytes.
    #[inline(always)]
    pub(crate) fn pack(self, s: S) -> S::Int {
        let bytes = self.times(s, Self::grey(s, 1 << (FRACTION - 7)));
        s.or(bytes.red_blue, s.shl(bytes.green_alpha, 8))
    }

    #[inline(always)]
    pub(crate) fn alpha_factor(self, s: S) -> S::Int {
        // Stretches 255 << 7 to 0x7FFF.
        let alpha = s.shr(self.green_alpha, 16);
        doubled(s, s.add(alpha, s.shr(alpha, 8)))
    }

    #[inline(always)]
    pub(crate) fn times(self, s: S, factors: Self) -> Self {
        Self {
            red_blue: s.scale16(self.red_blue, factors.red_blue),
            green_alpha: s.scale16(self.green_alpha, factors.green_alpha),
        }
    }

    #[inline(always)]
    pub(crate) fn scaled(self, s: S, factor: S::Int) -> Self {
        self.times(s, Self { red_blue: factor, green_alpha: factor })
    }

    /// Adds, and stops at 255.
    #[inline(always)]
    pub(crate) fn plus(self, s: S, other: Self) -> Self {
        let full = s.int(FULL | FULL << 16);
        Self {
            red_blue: s.min16(s.add16(self.red_blue, other.red_blue), full),
            green_alpha: s.min16(s.add16(self.green_alpha, other.green_alpha), full),
        }
    }

    /// At a share of 0 this is exactly `self`, so skipping a mip changes no pixel.
    #[inline(always)]
    pub(crate) fn toward(self, s: S, other: Self, share: S::Int) -> Self {
        self.toward_by_channel(s, other, Self { red_blue: share, green_alpha: share })
    }

    #[inline(always)]
    pub(crate) fn toward_by_channel(self, s: S, other: Self, shares: Self) -> Self {
        let red_blue = s.scale16(s.sub16(other.red_blue, self.red_blue), shares.red_blue);
        let green_alpha =
            s.scale16(s.sub16(other.green_alpha, self.green_alpha), shares.green_alpha);
        Self {
            red_blue: s.add16(self.red_blue, red_blue),
            green_alpha: s.add16(self.green_alpha, green_alpha),
        }
    }
}
