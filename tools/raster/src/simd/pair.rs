//! Two vectors that are worked on as one.
//!
//! Their instructions alternate, so the processor has one's step to do while the other's result is
//! on its way. The work that is done once for each vector is also halved.

use super::{Simd, Squares};

#[derive(Clone, Copy)]
pub(crate) struct Pair<S>(pub S);

/// Defines operations that do the same to both halves.
macro_rules! on_both {
    ($($name:ident($($vector:ident: $type:ident),* $(; $shared:ident: $shared_type:ty)?) -> $result:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, $($vector: Self::$type,)* $($shared: $shared_type)?) -> Self::$result {
            [self.0.$name($($vector[0],)* $($shared)?), self.0.$name($($vector[1],)* $($shared)?)]
        }
    )*};
}

impl<S: Simd> Simd for Pair<S> {
    const LANES: usize = 2 * S::LANES;
    type Float = [S::Float; 2];
    type Int = [S::Int; 2];
    type Mask = [S::Mask; 2];
    type Wide = Self;

    on_both! {
        float(; value: f32) -> Float;
        fadd(a: Float, b: Float) -> Float;
        fsub(a: Float, b: Float) -> Float;
        fmul(a: Float, b: Float) -> Float;
        fdiv(a: Float, b: Float) -> Float;
        fmin(a: Float, b: Float) -> Float;
        fmax(a: Float, b: Float) -> Float;
        sqrt(a: Float) -> Float;
        floor(a: Float) -> Float;
        to_int(a: Float) -> Int;
        bits(a: Float) -> Int;
        with_bits(a: Int) -> Float;

        int(; value: i32) -> Int;
        to_float(a: Int) -> Float;
        add(a: Int, b: Int) -> Int;
        sub(a: Int, b: Int) -> Int;
        mul(a: Int, b: Int) -> Int;
        and(a: Int, b: Int) -> Int;
        or(a: Int, b: Int) -> Int;
        shl(a: Int; bits: u32) -> Int;
        shr(a: Int; bits: u32) -> Int;
        min_unsigned(a: Int, b: Int) -> Int;
        greater(a: Int, b: Int) -> Mask;
        select(mask: Mask, set: Int, unset: Int) -> Int;

        add16(a: Int, b: Int) -> Int;
        sub16(a: Int, b: Int) -> Int;
        min16(a: Int, b: Int) -> Int;
        scale16(a: Int, factor: Int) -> Int;
        weigh_bytes(bytes: Int, weights: Int) -> Int;
        add_bytes(a: Int, b: Int) -> Int;
        shuffle_bytes(a: Int; order: [u8; 4]) -> Int;
    }

    #[inline(always)]
    fn wide(self) -> Self {
        self
    }

    #[inline(always)]
    fn mask_bits(self, [low, high]: Self::Mask) -> u32 {
        self.0.mask_bits(low) | self.0.mask_bits(high) << S::LANES
    }

    #[inline(always)]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.call(work)
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        self.0.prefetch(address);
    }

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self::Int {
        [self.0.load(from), self.0.load(&from[S::LANES..])]
    }

    #[inline(always)]
    fn store(self, to: &mut [i32], [low, high]: Self::Int) {
        self.0.store(to, low);
        self.0.store(&mut to[S::LANES..], high);
    }

    #[inline(always)]
    fn look_up(self, table: &[i32; 16], [low, high]: Self::Int) -> Self::Int {
        [self.0.look_up(table, low), self.0.look_up(table, high)]
    }

    #[inline(always)]
    fn fetch(self, squares: &Squares, first: usize) -> [Self::Int; 4] {
        let (low, high) = (self.0.fetch(squares, first), self.0.fetch(squares, first + S::LANES));
        [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
    }
}
