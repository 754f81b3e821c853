//! Sixteen lanes: a whole block.

use std::arch::x86_64::*;

use super::{Kernel, Simd, Squares, byte_indices};

#[derive(Clone, Copy)]
struct Avx512;

pub(super) fn try_run(kernel: impl Kernel) -> bool {
    #[target_feature(enable = "avx512f,avx512bw")]
    fn run(kernel: impl Kernel) {
        kernel.run(Avx512);
    }
    let detected = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
    // SAFETY: the features were just detected.
    detected.then(|| unsafe { run(kernel) }).is_some()
}

type F = __m512;
type I = __m512i;

impl Simd for Avx512 {
    const LANES: usize = 16;
    type Float = F;
    type Int = I;
    type Mask = __mmask16;
    type Wide = Self;

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        self
    }

    #[inline(always)]
    fn mask_bits(self, mask: __mmask16) -> u32 {
        mask.into()
    }

    // The outer function lacks the feature, which is what keeps the inner one from being inlined.
    #[inline(never)]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only if the processor has these instructions.
        unsafe { run(work) }
    }

    intrinsics! {
        fn float(value: f32) -> F { _mm512_set1_ps(value) }
        fn fadd(a: F, b: F) -> F { _mm512_add_ps(a, b) }
        fn fsub(a: F, b: F) -> F { _mm512_sub_ps(a, b) }
        fn fmul(a: F, b: F) -> F { _mm512_mul_ps(a, b) }
        fn fdiv(a: F, b: F) -> F { _mm512_div_ps(a, b) }
        fn fmin(a: F, b: F) -> F { _mm512_min_ps(a, b) }
        fn fmax(a: F, b: F) -> F { _mm512_max_ps(a, b) }
        fn sqrt(a: F) -> F { _mm512_sqrt_ps(a) }
        fn floor(a: F) -> F { _mm512_roundscale_ps::<{ _MM_FROUND_FLOOR | _MM_FROUND_NO_EXC }>(a) }
        fn to_int(a: F) -> I { _mm512_cvttps_epi32(a) }
        fn bits(a: F) -> I { _mm512_castps_si512(a) }
        fn with_bits(a: I) -> F { _mm512_castsi512_ps(a) }

        fn int(value: i32) -> I { _mm512_set1_epi32(value) }
        fn to_float(a: I) -> F { _mm512_cvtepi32_ps(a) }
        fn add(a: I, b: I) -> I { _mm512_add_epi32(a, b) }
        fn sub(a: I, b: I) -> I { _mm512_sub_epi32(a, b) }
        fn mul(a: I, b: I) -> I { _mm512_mullo_epi32(a, b) }
        fn and(a: I, b: I) -> I { _mm512_and_si512(a, b) }
        fn or(a: I, b: I) -> I { _mm512_or_si512(a, b) }
        fn shl(a: I, bits: u32) -> I { _mm512_sllv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn shr(a: I, bits: u32) -> I { _mm512_srlv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn min_unsigned(a: I, b: I) -> I { _mm512_min_epu32(a, b) }
        fn greater(a: I, b: I) -> __mmask16 { _mm512_cmpgt_epi32_mask(a, b) }
        fn select(mask: __mmask16, set: I, unset: I) -> I { _mm512_mask_blend_epi32(mask, unset, set) }

        fn add16(a: I, b: I) -> I { _mm512_add_epi16(a, b) }
        fn sub16(a: I, b: I) -> I { _mm512_sub_epi16(a, b) }
        fn min16(a: I, b: I) -> I { _mm512_min_epu16(a, b) }
        fn scale16(a: I, factor: I) -> I { _mm512_mulhrs_epi16(a, factor) }
        fn weigh_bytes(bytes: I, weights: I) -> I { _mm512_maddubs_epi16(bytes, weights) }
        fn add_bytes(a: I, b: I) -> I { _mm512_adds_epu8(a, b) }
        fn shuffle_bytes(a: I, order: [u8; 4]) -> I {
            _mm512_shuffle_epi8(a, byte_indices(Avx512, order))
        }

        fn prefetch(address: *const u8) { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
        fn load(from: &[i32]) -> I { _mm512_loadu_epi32(from[..16].as_ptr()) }
        fn store(to: &mut [i32], a: I) { _mm512_storeu_epi32(to[..16].as_mut_ptr(), a) }
        fn look_up(table: &[i32; 16], index: I) -> I {
            _mm512_permutexvar_epi32(index, _mm512_loadu_epi32(table.as_ptr()))
        }
        // Plain loads and a transpose are much quicker than the gather instructions.
        fn fetch(squares: &Squares, first: usize) -> [I; 4] {
            let mut rows = [_mm512_setzero_si512(); 4];
            for (lane, row) in rows.iter_mut().enumerate() {
                let at = |lane: usize| squares.address(first + lane).cast();
                *row = _mm512_castsi128_si512(_mm_loadu_si128(at(lane)));
                *row = _mm512_inserti32x4::<1>(*row, _mm_loadu_si128(at(lane + 4)));
                *row = _mm512_inserti32x4::<2>(*row, _mm_loadu_si128(at(lane + 8)));
                *row = _mm512_inserti32x4::<3>(*row, _mm_loadu_si128(at(lane + 12)));
            }
            let [a, b, c, d] = rows;
            let (left_ab, left_cd) = (_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d));
            let (right_ab, right_cd) = (_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d));
            [
                _mm512_unpacklo_epi64(left_ab, left_cd),
                _mm512_unpackhi_epi64(left_ab, left_cd),
                _mm512_unpacklo_epi64(right_ab, right_cd),
                _mm512_unpackhi_epi64(right_ab, right_cd),
            ]
        }
    }
}
