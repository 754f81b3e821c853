//! One lane in plain Rust: the definition that the other backends must match.

use super::{Simd, Squares};

#[derive(Clone, Copy)]
pub(super) struct Scalar;

#[inline(always)]
fn by_halves(a: i32, b: i32, operation: impl Fn(i16, i16) -> i16) -> i32 {
    let (low, high) =
        (operation(a as i16, b as i16), operation((a >> 16) as i16, (b >> 16) as i16));
    i32::from(low as u16) | i32::from(high) << 16
}

#[rustfmt::skip]
impl Simd for Scalar {
    const LANES: usize = 1;
    type Float = f32;
    type Int = i32;
    type Mask = bool;
    type Wide = Self;

    fn wide(self) -> Self { self }

    fn float(self, value: f32) -> f32 { value }
    fn fadd(self, a: f32, b: f32) -> f32 { a + b }
    fn fsub(self, a: f32, b: f32) -> f32 { a - b }
    fn fmul(self, a: f32, b: f32) -> f32 { a * b }
    fn fdiv(self, a: f32, b: f32) -> f32 { a / b }
    fn fmin(self, a: f32, b: f32) -> f32 { if a < b { a } else { b } }
    fn fmax(self, a: f32, b: f32) -> f32 { if a > b { a } else { b } }
    fn sqrt(self, a: f32) -> f32 { a.sqrt() }
    fn floor(self, a: f32) -> f32 { a.floor() }
    fn to_int(self, a: f32) -> i32 { a as i32 }
    fn bits(self, a: f32) -> i32 { a.to_bits() as i32 }
    fn with_bits(self, a: i32) -> f32 { f32::from_bits(a as u32) }

    fn int(self, value: i32) -> i32 { value }
    fn to_float(self, a: i32) -> f32 { a as f32 }
    fn add(self, a: i32, b: i32) -> i32 { a.wrapping_add(b) }
    fn sub(self, a: i32, b: i32) -> i32 { a.wrapping_sub(b) }
    fn mul(self, a: i32, b: i32) -> i32 { a.wrapping_mul(b) }
    fn and(self, a: i32, b: i32) -> i32 { a & b }
    fn or(self, a: i32, b: i32) -> i32 { a | b }
    fn shl(self, a: i32, bits: u32) -> i32 { a << bits }
    fn shr(self, a: i32, bits: u32) -> i32 { (a as u32 >> bits) as i32 }
    fn min_unsigned(self, a: i32, b: i32) -> i32 { (a as u32).min(b as u32) as i32 }
    fn greater(self, a: i32, b: i32) -> bool { a > b }
    fn select(self, mask: bool, set: i32, unset: i32) -> i32 { if mask { set } else { unset } }
    fn mask_bits(self, mask: bool) -> u32 { mask.into() }

    fn add16(self, a: i32, b: i32) -> i32 { by_halves(a, b, i16::wrapping_add) }
    fn sub16(self, a: i32, b: i32) -> i32 { by_halves(a, b, i16::wrapping_sub) }
    fn min16(self, a: i32, b: i32) -> i32 { by_halves(a, b, |a, b| (a as u16).min(b as u16) as i16) }
    fn scale16(self, a: i32, factor: i32) -> i32 {
        by_halves(a, factor, |a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16)
    }

    fn weigh_bytes(self, bytes: i32, weights: i32) -> i32 {
        by_halves(bytes, weights, |a, b| (a & 0xFF) * i16::from(b as i8) + (a >> 8 & 0xFF) * (b >> 8))
    }
    fn add_bytes(self, a: i32, b: i32) -> i32 {
        let (a, b) = (a.to_le_bytes(), b.to_le_bytes());
        i32::from_le_bytes(std::array::from_fn(|byte| a[byte].saturating_add(b[byte])))
    }
    fn shuffle_bytes(self, a: i32, order: [u8; 4]) -> i32 {
        i32::from_le_bytes(order.map(|byte| a.to_le_bytes()[usize::from(byte)]))
    }

    fn load(self, from: &[i32]) -> i32 { from[0] }
    fn store(self, to: &mut [i32], a: i32) { to[0] = a; }
    fn look_up(self, table: &[i32; 16], index: i32) -> i32 { table[index as usize] }
    fn fetch(self, Squares { entries, starts }: &Squares, first: usize) -> [i32; 4] {
        let (left, right) = (entries[starts[first] as usize], entries[starts[first] as usize + 1]);
        [left[0] as i32, left[1] as i32, right[0] as i32, right[1] as i32]
    }
}
