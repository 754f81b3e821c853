//! The vector operations that the pixel loop is written in, and the choice of instructions.
//!
//! This module holds all of the crate's `unsafe`, which is needed for two reasons:
//!
//! - An intrinsic needs its processor feature. Each backend is a token type whose only constructor
//!   detects that feature, and each operation takes the token.
//! - A load or store needs its memory. Slices are cut to length first, and texture indices are
//!   capped, so no argument can reach outside.
#![allow(unsafe_code)]

/// Defines trait methods whose bodies are intrinsics.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) $(-> $result)? {
            // SAFETY: see the two reasons at the top of the module.
            unsafe { $body }
        }
    )*};
}

/// Runs a closure as a function of its own that has the backend's instructions. In one huge
/// function, the compiler would run out of registers, and would prepare for every loop even when
/// few of them run.
macro_rules! apart {
    ($simd:expr, $closure:expr) => {
        $simd.call(
            #[inline(always)]
            $closure,
        )
    };
}
pub(crate) use apart;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod pair;
mod scalar;
mod stream;

pub(crate) use stream::stream;

use crate::Error;

/// Lane-wise operations. Every backend gives the same bits as [`scalar::Scalar`], which is their
/// definition. There is no fused multiply-add and no approximation among them.
pub(crate) trait Simd: Copy {
    /// The number of lanes, which must divide 16.
    const LANES: usize;
    type Float: Copy;
    type Int: Copy;
    type Mask: Copy;
    /// The vectors that are quickest where most lanes have work to do. They may be longer.
    type Wide: Simd;

    fn wide(self) -> Self::Wide;

    fn float(self, value: f32) -> Self::Float;
    fn fadd(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn fsub(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn fmul(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn fdiv(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn sqrt(self, a: Self::Float) -> Self::Float;
    /// `b` unless a < b, so a NaN in `a` is dropped.
    fn fmin(self, a: Self::Float, b: Self::Float) -> Self::Float;
    /// `b` unless a > b.
    fn fmax(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn floor(self, a: Self::Float) -> Self::Float;
    /// Truncates. Processors disagree outside the range of the result, so clamp first.
    fn to_int(self, a: Self::Float) -> Self::Int;
    /// Processors disagree on the bits of a NaN, so none may decide a pixel.
    fn bits(self, a: Self::Float) -> Self::Int;
    fn with_bits(self, a: Self::Int) -> Self::Float;

    fn int(self, value: i32) -> Self::Int;
    fn to_float(self, a: Self::Int) -> Self::Float;
    fn add(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn sub(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn mul(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn and(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn or(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn shl(self, a: Self::Int, bits: u32) -> Self::Int;
    /// Shifts zeros in.
    fn shr(self, a: Self::Int, bits: u32) -> Self::Int;
    fn min_unsigned(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn greater(self, a: Self::Int, b: Self::Int) -> Self::Mask;
    fn select(self, mask: Self::Mask, set: Self::Int, unset: Self::Int) -> Self::Int;
    fn mask_bits(self, mask: Self::Mask) -> u32;

    // These work on each 16-bit half of a lane.
    fn add16(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn sub16(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// Unsigned.
    fn min16(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// (a · factor + 2¹⁴) >> 15, signed. The factor must not be negative.
    fn scale16(self, a: Self::Int, factor: Self::Int) -> Self::Int;

    /// Each unsigned byte times its signed weight, summed in pairs. The sum must fit.
    fn weigh_bytes(self, bytes: Self::Int, weights: Self::Int) -> Self::Int;

    /// Adds each unsigned byte, and stops at 255.
    fn add_bytes(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// Builds each lane from its own bytes. `order` names them from 0 to 3, lowest first.
    fn shuffle_bytes(self, a: Self::Int, order: [u8; 4]) -> Self::Int;

    /// Use this through [`apart`].
    #[inline(never)]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Asks for memory to be cached. The processor may ignore this.
    fn prefetch(self, _address: *const u8) {}
    fn load(self, from: &[i32]) -> Self::Int;
    fn store(self, to: &mut [i32], a: Self::Int);
    /// The index must be below 16.
    fn look_up(self, table: &[i32; 16], index: Self::Int) -> Self::Int;
    /// The four words of each lane's square, for the squares from `first` on.
    fn fetch(self, squares: &Squares, first: usize) -> [Self::Int; 4];

    /// A NaN becomes `low`.
    #[inline(always)]
    fn fclamp(self, a: Self::Float, low: f32, high: f32) -> Self::Float {
        self.fmin(self.fmax(a, self.float(low)), self.float(high))
    }

    #[inline(always)]
    fn store_where(self, to: &mut [i32], mask: Self::Mask, a: Self::Int) {
        let merged = self.select(mask, a, self.load(to));
        self.store(to, merged);
    }
}

/// Turns an order of bytes within a lane into one within each 128 bits, as processors want it.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
#[inline(always)]
fn byte_indices<S: Simd>(s: S, order: [u8; 4]) -> S::Int {
    const FIRST_BYTES: [[i32; 4]; 4] = [[0, 0x0404_0404, 0x0808_0808, 0x0C0C_0C0C]; 4];
    s.add(s.int(i32::from_le_bytes(order)), s.load(FIRST_BYTES.as_flattened()))
}

/// For each lane, two neighbouring entries of a texture. They always lie inside it.
#[derive(Clone, Copy)]
pub(crate) struct Squares<'a> {
    entries: &'a [[u32; 2]],
    starts: [i32; 16],
}

impl<'a> Squares<'a> {
    pub(crate) const BLANK: Self = Self { entries: &[[0; 2]; 2], starts: [0; 16] };

    #[inline(always)]
    fn address(&self, lane: usize) -> *const [u32; 2] {
        self.entries.as_ptr().wrapping_add(self.starts[lane] as u32 as usize)
    }

    #[inline(always)]
    pub(crate) fn aim<S: Simd>(&mut self, s: S, entries: &'a [[u32; 2]], index: S::Int) {
        let last = entries.len().checked_sub(2).expect("a texture has two entries or more");
        s.store(&mut self.starts, s.min_unsigned(index, s.int(last as i32)));
        self.entries = entries;
    }

    /// Asks for the squares to be cached, so that they arrive while other work goes on.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, s: S) {
        for lane in 0..S::LANES {
            s.prefetch(self.address(lane).cast());
        }
    }
}

/// Work that is compiled once for each backend. Its `run`, and everything that `run` calls with
/// vectors, must be an `#[inline(always)]` function or be run by [`apart`]. Otherwise it is
/// compiled without the backend's instructions.
pub(crate) trait Kernel {
    fn run<S: Simd>(self, simd: S);
}

/// A set of vector instructions, listed from the narrowest to the widest. The choice changes only
/// the speed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// No vector instructions. This works on every processor.
    Scalar,
    /// The 128-bit vectors of 64-bit ARM.
    Neon,
    /// The 256-bit vectors of x86-64.
    Avx2,
    /// The 512-bit vectors of x86-64.
    Avx512,
}

impl Level {
    const ALL: [Level; 4] = [Level::Scalar, Level::Neon, Level::Avx2, Level::Avx512];

    /// Returns the levels that this processor supports.
    pub fn available() -> Vec<Level> {
        Self::ALL.into_iter().filter(|level| level.try_run(Nothing)).collect()
    }

    /// Returns the word that selects this level in `WARPKIT_SIMD`.
    pub fn name(self) -> &'static str {
        match self {
            Level::Scalar => "scalar",
            Level::Neon => "neon",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }

    pub(crate) fn from_environment() -> Result<Level, Error> {
        let Some(cap) = std::env::var_os("WARPKIT_SIMD").filter(|cap| !cap.is_empty()) else {
            return Ok(Level::Avx512);
        };
        let cap = cap.to_string_lossy();
        let named =
            Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(cap.trim()));
        named.ok_or_else(|| Error::UnknownLevel(cap.into_owned()))
    }

    pub(crate) fn or_lower(self) -> Level {
        Self::available().into_iter().rfind(|&level| level <= self).unwrap_or(Level::Scalar)
    }

    pub(crate) fn run(self, kernel: impl Kernel) {
        assert!(self.try_run(kernel), "a renderer holds only a level that is available");
    }

    fn try_run(self, kernel: impl Kernel) -> bool {
        match self {
            Level::Scalar => kernel.run(scalar::Scalar),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Level::Neon => return neon::try_run(kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => return avx2::try_run(kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => return avx512::try_run(kernel),
            _ => return false,
        }
        true
    }
}

struct Nothing;

impl Kernel for Nothing {
    fn run<S: Simd>(self, _: S) {}
}
