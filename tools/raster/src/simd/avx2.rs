//! Eight lanes: two rows of a block.

use std::arch::x86_64::*;

use super::pair::Pair;
use super::{Kernel, Simd, Squares, byte_indices};

#[derive(Clone, Copy)]
struct Avx2;

pub(super) fn try_run(kernel: impl Kernel) -> bool {
    #[target_feature(enable = "avx2")]
    fn run(kernel: impl Kernel) {
        kernel.run(Avx2);
    }
    // SAFETY: runs only if the feature is detected.
    is_x86_feature_detected!("avx2").then(|| unsafe { run(kernel) }).is_some()
}

type F = __m256;
type I = __m256i;

impl Simd for Avx2 {
    const LANES: usize = 8;
    type Float = F;
    type Int = I;
    type Mask = I;
    type Wide = Pair<Self>;

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }

    // The outer function lacks the feature, which is what keeps the inner one from being inlined.
    #[inline(never)]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only if the processor has these instructions.
        unsafe { run(work) }
    }

    intrinsics! {
        fn float(value: f32) -> F { _mm256_set1_ps(value) }
        fn fadd(a: F, b: F) -> F { _mm256_add_ps(a, b) }
        fn fsub(a: F, b: F) -> F { _mm256_sub_ps(a, b) }
        fn fmul(a: F, b: F) -> F { _mm256_mul_ps(a, b) }
        fn fdiv(a: F, b: F) -> F { _mm256_div_ps(a, b) }
        fn fmin(a: F, b: F) -> F { _mm256_min_ps(a, b) }
        fn fmax(a: F, b: F) -> F { _mm256_max_ps(a, b) }
        fn sqrt(a: F) -> F { _mm256_sqrt_ps(a) }
        fn floor(a: F) -> F { _mm256_floor_ps(a) }
        fn to_int(a: F) -> I { _mm256_cvttps_epi32(a) }
        fn bits(a: F) -> I { _mm256_castps_si256(a) }
        fn with_bits(a: I) -> F { _mm256_castsi256_ps(a) }

        fn int(value: i32) -> I { _mm256_set1_epi32(value) }
        fn to_float(a: I) -> F { _mm256_cvtepi32_ps(a) }
        fn add(a: I, b: I) -> I { _mm256_add_epi32(a, b) }
        fn sub(a: I, b: I) -> I { _mm256_sub_epi32(a, b) }
        fn mul(a: I, b: I) -> I { _mm256_mullo_epi32(a, b) }
        fn and(a: I, b: I) -> I { _mm256_and_si256(a, b) }
        fn or(a: I, b: I) -> I { _mm256_or_si256(a, b) }
        fn shl(a: I, bits: u32) -> I { _mm256_sllv_epi32(a, _mm256_set1_epi32(bits as i32)) }
        fn shr(a: I, bits: u32) -> I { _mm256_srlv_epi32(a, _mm256_set1_epi32(bits as i32)) }
        fn min_unsigned(a: I, b: I) -> I { _mm256_min_epu32(a, b) }
        fn greater(a: I, b: I) -> I { _mm256_cmpgt_epi32(a, b) }
        fn select(mask: I, set: I, unset: I) -> I { _mm256_blendv_epi8(unset, set, mask) }
        fn mask_bits(mask: I) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u32 }

        fn add16(a: I, b: I) -> I { _mm256_add_epi16(a, b) }
        fn sub16(a: I, b: I) -> I { _mm256_sub_epi16(a, b) }
        fn min16(a: I, b: I) -> I { _mm256_min_epu16(a, b) }
        fn scale16(a: I, factor: I) -> I { _mm256_mulhrs_epi16(a, factor) }
        fn weigh_bytes(bytes: I, weights: I) -> I { _mm256_maddubs_epi16(bytes, weights) }
        fn add_bytes(a: I, b: I) -> I { _mm256_adds_epu8(a, b) }
        fn shuffle_bytes(a: I, order: [u8; 4]) -> I {
            _mm256_shuffle_epi8(a, byte_indices(Avx2, order))
        }

        fn prefetch(address: *const u8) { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
        fn load(from: &[i32]) -> I { _mm256_loadu_si256(from[..8].as_ptr().cast()) }
        fn store(to: &mut [i32], a: I) { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), a) }
        fn look_up(table: &[i32; 16], index: I) -> I {
            let low = _mm256_permutevar8x32_epi32(Avx2.load(table), index);
            let high = _mm256_permutevar8x32_epi32(Avx2.load(&table[8..]), index);
            _mm256_blendv_epi8(low, high, _mm256_cmpgt_epi32(index, _mm256_set1_epi32(7)))
        }
        fn fetch(squares: &Squares, first: usize) -> [I; 4] {
            let at = |lane: usize| squares.address(first + lane).cast();
            let (a, b) = (_mm256_loadu2_m128i(at(4), at(0)), _mm256_loadu2_m128i(at(5), at(1)));
            let (c, d) = (_mm256_loadu2_m128i(at(6), at(2)), _mm256_loadu2_m128i(at(7), at(3)));
            let (left_ab, left_cd) = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
            let (right_ab, right_cd) = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(left_ab, left_cd),
                _mm256_unpackhi_epi64(left_ab, left_cd),
                _mm256_unpacklo_epi64(right_ab, right_cd),
                _mm256_unpackhi_epi64(right_ab, right_cd),
            ]
        }
    }
}
