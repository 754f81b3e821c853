//! Texture filtering, and the fixed-point colours that it yields.

use crate::Texture;
use crate::simd::Simd;
use crate::triangle::Gradient;

/// A channel has 8 bits and 7 more of fraction, so this is 255.
pub(crate) const FULL: i32 = 255 << 7;
/// Weights and factors have this many bits of fraction.
const FRACTION: u32 = 15;

/// A colour a lane, two 16-bit channels to a word.
#[derive(Clone, Copy)]
pub(crate) struct Rgba<S: Simd> {
    pub red_blue: S::Int,
    pub green_alpha: S::Int,
}

/// Puts a 15-bit factor in both halves of a word.
#[inline(always)]
fn doubled<S: Simd>(s: S, factor: S::Int) -> S::Int {
    s.or(factor, s.shl(factor, 16))
}

#[inline(always)]
fn fraction_of<S: Simd>(s: S, fixed: S::Int) -> S::Int {
    doubled(s, s.and(fixed, s.int((1 << FRACTION) - 1)))
}

impl<S: Simd> Rgba<S> {
    #[inline(always)]
    pub fn grey(s: S, level: i32) -> Self {
        let both = s.int(level | level << 16);
        Self { red_blue: both, green_alpha: both }
    }

    #[inline(always)]
    pub fn unpack(s: S, bytes: S::Int) -> Self {
        let channels = s.int(FULL | FULL << 16);
        Self {
            red_blue: s.and(s.shl(bytes, 7), channels),
            green_alpha: s.and(s.shr(bytes, 1), channels),
        }
    }

    /// Rounds to bytes.
    #[inline(always)]
    pub fn pack(self, s: S) -> S::Int {
        let bytes = self.times(s, Self::grey(s, 1 << (FRACTION - 7)));
        s.or(bytes.red_blue, s.shl(bytes.green_alpha, 8))
    }

    #[inline(always)]
    pub fn alpha_factor(self, s: S) -> S::Int {
        // Stretches 255 << 7 to 0x7FFF.
        let alpha = s.shr(self.green_alpha, 16);
        doubled(s, s.add(alpha, s.shr(alpha, 8)))
    }

    #[inline(always)]
    pub fn times(self, s: S, factors: Self) -> Self {
        Self {
            red_blue: s.scale16(self.red_blue, factors.red_blue),
            green_alpha: s.scale16(self.green_alpha, factors.green_alpha),
        }
    }

    #[inline(always)]
    pub fn scaled(self, s: S, factor: S::Int) -> Self {
        self.times(s, Self { red_blue: factor, green_alpha: factor })
    }

    /// Adds, and stops at 255.
    #[inline(always)]
    pub fn plus(self, s: S, other: Self) -> Self {
        let full = s.int(FULL | FULL << 16);
        Self {
            red_blue: s.min16(s.add16(self.red_blue, other.red_blue), full),
            green_alpha: s.min16(s.add16(self.green_alpha, other.green_alpha), full),
        }
    }

    /// At a share of 0 this is exactly `self`, which is what lets a mip be skipped unseen.
    #[inline(always)]
    pub fn toward(self, s: S, other: Self, share: S::Int) -> Self {
        let red_blue = s.scale16(s.sub16(other.red_blue, self.red_blue), share);
        let green_alpha = s.scale16(s.sub16(other.green_alpha, self.green_alpha), share);
        Self {
            red_blue: s.add16(self.red_blue, red_blue),
            green_alpha: s.add16(self.green_alpha, green_alpha),
        }
    }
}

/// Where pixels fall on a texture, and the gradients that tell how fast that changes.
pub(crate) struct TexturePlace<'a, S: Simd> {
    pub uv: [S::Float; 2],
    pub w: S::Float,
    pub q: &'a Gradient,
    pub uv_over_w: &'a [Gradient; 2],
}

pub(crate) struct Sampler<'a> {
    pub texture: &'a Texture,
    pub repeats: bool,
    pub nearest: bool,
    pub mips: bool,
}

impl Sampler<'_> {
    #[inline(always)]
    pub fn sample<S: Simd>(&self, s: S, place: &TexturePlace<S>) -> Rgba<S> {
        let texture = self.texture;
        let uv = [self.within_image(s, place.uv[0]), self.within_image(s, place.uv[1])];
        if self.mips {
            let footprint = self.squared_footprint(s, place);
            if s.mask_bits(s.greater(s.bits(footprint), s.bits(s.float(1.0)))) != 0 {
                let detail = level_of_detail(s, footprint, texture.last_level);
                let level = s.shr(detail, FRACTION);
                let finer = self.at_level(s, uv, level);
                let coarser = self.at_level(s, uv, s.add(level, s.int(1)));
                return finer.toward(s, coarser, fraction_of(s, detail));
            }
        }
        self.bilinear(s, uv, [s.int(texture.widths[0]), s.int(texture.heights[0])], s.int(0))
    }

    /// Brings a coordinate into [0, 1], be it huge or NaN.
    #[inline(always)]
    fn within_image<S: Simd>(&self, s: S, coordinate: S::Float) -> S::Float {
        let wrapped =
            if self.repeats { s.fsub(coordinate, s.floor(coordinate)) } else { coordinate };
        s.fclamp(wrapped, 0.0, 1.0)
    }

    /// The squared length in texels of the longer of a pixel's two steps, and at least 1. The
    /// derivatives are exact, so no pixel needs its neighbours.
    #[inline(always)]
    fn squared_footprint<S: Simd>(&self, s: S, place: &TexturePlace<S>) -> S::Float {
        let sides = [self.texture.widths[0], self.texture.heights[0]];
        let (mut across, mut down) = ([s.float(0.0); 2], [s.float(0.0); 2]);
        for axis in 0..2 {
            let scale = s.fmul(place.w, s.float(sides[axis] as f32));
            let (value, gradient) = (place.uv[axis], &place.uv_over_w[axis]);
            let dx =
                s.fmul(s.fsub(s.float(gradient.dx), s.fmul(value, s.float(place.q.dx))), scale);
            let dy =
                s.fmul(s.fsub(s.float(gradient.dy), s.fmul(value, s.float(place.q.dy))), scale);
            (across[axis], down[axis]) = (s.fmul(dx, dx), s.fmul(dy, dy));
        }
        s.fmax(s.fmax(s.fadd(across[0], across[1]), s.fadd(down[0], down[1])), s.float(1.0))
    }

    #[inline(always)]
    fn at_level<S: Simd>(&self, s: S, uv: [S::Float; 2], level: S::Int) -> Rgba<S> {
        let Texture { widths, heights, starts, .. } = self.texture;
        self.bilinear(
            s,
            uv,
            [s.look_up(widths, level), s.look_up(heights, level)],
            s.look_up(starts, level),
        )
    }

    #[inline(always)]
    fn bilinear<S: Simd>(
        &self,
        s: S,
        uv: [S::Float; 2],
        size: [S::Int; 2],
        start: S::Int,
    ) -> Rgba<S> {
        let (x, y) = (self.texel(s, uv[0], size[0]), self.texel(s, uv[1], size[1]));
        let row = s.mul(s.shr(y, FRACTION), s.add(size[0], s.int(1)));
        let index = s.add(s.add(start, row), s.shr(x, FRACTION));
        let [top_left, bottom_left, top_right, bottom_right] =
            s.squares(&self.texture.entries, index);
        if self.nearest {
            return Rgba::unpack(s, top_left);
        }
        let across = fraction_of(s, x);
        let top = Rgba::unpack(s, top_left).toward(s, Rgba::unpack(s, top_right), across);
        let bottom = Rgba::unpack(s, bottom_left).toward(s, Rgba::unpack(s, bottom_right), across);
        top.toward(s, bottom, fraction_of(s, y))
    }

    /// The first of the two texels along one axis, with the second's weight as its fraction.
    #[inline(always)]
    fn texel<S: Simd>(&self, s: S, coordinate: S::Float, side: S::Int) -> S::Int {
        let extent = s.shl(side, FRACTION);
        let last = s.sub(extent, s.int(1 << FRACTION));
        let place = s.to_int(s.fmul(coordinate, s.to_float(extent)));
        if self.nearest {
            return s.min_unsigned(place, last);
        }
        let place = s.sub(place, s.int(1 << (FRACTION - 1)));
        if self.repeats {
            // Read as unsigned, a place before the first centre is huge, and so wraps round.
            s.min_unsigned(place, s.add(place, extent))
        } else {
            s.min_unsigned(s.select(s.greater(place, s.int(0)), place, s.int(0)), last)
        }
    }
}

/// Half the base-2 logarithm, in fixed point and at most `last_level`. Exactly 0 at 1.
#[inline(always)]
fn level_of_detail<S: Simd>(s: S, squared_footprint: S::Float, last_level: usize) -> S::Int {
    // A float's bits are its logarithm, drawn straight between powers of two. A parabola mends
    // that to within 0.004 of a level.
    let straight = s.sub(s.bits(squared_footprint), s.bits(s.float(1.0)));
    let mantissa = s.shr(s.and(straight, s.int(0x7F_FFFF)), 8);
    let parabola = s.scale16(mantissa, s.sub(s.int(0x7FFF), mantissa));
    let logarithm = s.add(s.shr(straight, 8), s.scale16(parabola, s.int(11_357)));
    s.min_unsigned(s.shr(logarithm, 1), s.int((last_level as i32) << FRACTION))
}
