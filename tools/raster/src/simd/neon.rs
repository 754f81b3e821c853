//! Four lanes: one row of a block.

use std::arch::aarch64::*;

use super::pair::Pair;
use super::{Kernel, Simd, Squares, byte_indices};

#[derive(Clone, Copy)]
struct Neon;

pub(super) fn try_run(kernel: impl Kernel) -> bool {
    std::arch::is_aarch64_feature_detected!("neon").then(|| kernel.run(Neon)).is_some()
}

type F = float32x4_t;
type I = int32x4_t;

impl Simd for Neon {
    const LANES: usize = 4;
    type Float = F;
    type Int = I;
    type Mask = uint32x4_t;
    type Wide = Pair<Self>;

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }

    intrinsics! {
        fn float(value: f32) -> F { vdupq_n_f32(value) }
        fn fadd(a: F, b: F) -> F { vaddq_f32(a, b) }
        fn fsub(a: F, b: F) -> F { vsubq_f32(a, b) }
        fn fmul(a: F, b: F) -> F { vmulq_f32(a, b) }
        fn fdiv(a: F, b: F) -> F { vdivq_f32(a, b) }
        // NEON's own minimum and maximum treat NaN and -0 in another way.
        fn fmin(a: F, b: F) -> F { vbslq_f32(vcltq_f32(a, b), a, b) }
        fn fmax(a: F, b: F) -> F { vbslq_f32(vcgtq_f32(a, b), a, b) }
        fn sqrt(a: F) -> F { vsqrtq_f32(a) }
        fn floor(a: F) -> F { vrndmq_f32(a) }
        fn to_int(a: F) -> I { vcvtq_s32_f32(a) }
        fn bits(a: F) -> I { vreinterpretq_s32_f32(a) }
        fn with_bits(a: I) -> F { vreinterpretq_f32_s32(a) }

        fn int(value: i32) -> I { vdupq_n_s32(value) }
        fn to_float(a: I) -> F { vcvtq_f32_s32(a) }
        fn add(a: I, b: I) -> I { vaddq_s32(a, b) }
        fn sub(a: I, b: I) -> I { vsubq_s32(a, b) }
        fn mul(a: I, b: I) -> I { vmulq_s32(a, b) }
        fn and(a: I, b: I) -> I { vandq_s32(a, b) }
        fn or(a: I, b: I) -> I { vorrq_s32(a, b) }
        fn shl(a: I, bits: u32) -> I { vshlq_s32(a, vdupq_n_s32(bits as i32)) }
        fn shr(a: I, bits: u32) -> I {
            vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(a), vdupq_n_s32(-(bits as i32))))
        }
        fn min_unsigned(a: I, b: I) -> I {
            vreinterpretq_s32_u32(vminq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)))
        }
        fn greater(a: I, b: I) -> uint32x4_t { vcgtq_s32(a, b) }
        fn select(mask: uint32x4_t, set: I, unset: I) -> I { vbslq_s32(mask, set, unset) }
        fn mask_bits(mask: uint32x4_t) -> u32 {
            vaddvq_u32(vandq_u32(mask, vld1q_u32([1, 2, 4, 8].as_ptr())))
        }

        fn add16(a: I, b: I) -> I {
            vreinterpretq_s32_s16(vaddq_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b)))
        }
        fn sub16(a: I, b: I) -> I {
            vreinterpretq_s32_s16(vsubq_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b)))
        }
        fn min16(a: I, b: I) -> I {
            vreinterpretq_s32_u16(vminq_u16(vreinterpretq_u16_s32(a), vreinterpretq_u16_s32(b)))
        }
        fn scale16(a: I, b: I) -> I {
            vreinterpretq_s32_s16(vqrdmulhq_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b)))
        }
        fn weigh_bytes(bytes: I, weights: I) -> I {
            let (bytes, weights) = (vreinterpretq_u16_s32(bytes), vreinterpretq_s16_s32(weights));
            let low = vreinterpretq_s16_u16(vandq_u16(bytes, vdupq_n_u16(0xFF)));
            let low = vmulq_s16(low, vshrq_n_s16::<8>(vshlq_n_s16::<8>(weights)));
            let high = vreinterpretq_s16_u16(vshrq_n_u16::<8>(bytes));
            vreinterpretq_s32_s16(vmlaq_s16(low, high, vshrq_n_s16::<8>(weights)))
        }
        fn add_bytes(a: I, b: I) -> I {
            vreinterpretq_s32_u8(vqaddq_u8(vreinterpretq_u8_s32(a), vreinterpretq_u8_s32(b)))
        }
        fn shuffle_bytes(a: I, order: [u8; 4]) -> I {
            let indices = vreinterpretq_u8_s32(byte_indices(Neon, order));
            vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(a), indices))
        }

        fn load(from: &[i32]) -> I { vld1q_s32(from[..4].as_ptr()) }
        fn store(to: &mut [i32], a: I) { vst1q_s32(to[..4].as_mut_ptr(), a) }
        fn look_up(table: &[i32; 16], index: I) -> I {
            let bytes = vmlaq_n_s32(vdupq_n_s32(0x0302_0100), index, 0x0404_0404);
            let table = vld1q_u8_x4(table.as_ptr().cast());
            vreinterpretq_s32_u8(vqtbl4q_u8(table, vreinterpretq_u8_s32(bytes)))
        }
        fn fetch(squares: &Squares, first: usize) -> [I; 4] {
            let at = |lane: usize| vld1q_s32(squares.address(first + lane).cast());
            let (ac, bd) = (vzipq_s32(at(0), at(2)), vzipq_s32(at(1), at(3)));
            let (left, right) = (vzipq_s32(ac.0, bd.0), vzipq_s32(ac.1, bd.1));
            [left.0, left.1, right.0, right.1]
        }
    }
}
