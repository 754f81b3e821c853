//! Roots and powers without branches or calls, so that loops over them vectorise.
//!
//! Each function goes over a whole row in several short loops, because one long chain of dependent
//! steps would stall the processor.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::tile::Row;
use crate::simd::vectorised;

const MANTISSA_BITS: u32 = 23;

/// The larger number, in one instruction. `f32::max` needs more to handle NaN, which does not occur
/// here.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Cube roots of positive numbers well inside the range of `f32`.
#[inline(always)]
pub(super) fn cbrt(row: &Row, roots: &mut Row) {
    for (root, &x) in roots.iter_mut().zip(row) {
        // A float's bits are nearly its logarithm, so dividing them by three comes within 4% of the
        // root.
        let third = x.to_bits() as i32 as f32 * (1.0 / 3.0) + 709_921_077.0;
        *root = f32::from_bits(round(third * (1.0 / 256.0)) << 8);
    }
    // Each of Halley's steps cubes the error.
    for _ in 0..2 {
        for (root, &x) in roots.iter_mut().zip(row) {
            let cube = *root * *root * *root;
            *root += *root * (x - cube) / (cube + cube + x);
        }
    }
}

/// Raises each base, which is 0 or more, to an exponent between 0 and 1. A base of 0 gives 0.
pub(super) fn pow(bases: &Row, exponents: &Row, powers: &mut Row) {
    vectorised(
        #[inline(always)]
        || {
            for ((power, &base), &exponent) in powers.iter_mut().zip(bases).zip(exponents) {
                *power = log2(larger(base, 1e-30)) * exponent;
            }
            for (power, &base) in powers.iter_mut().zip(bases) {
                let raised = exp2(*power);
                *power = if base > 0.0 { raised } else { 0.0 };
            }
        },
    );
}

/// Floats this large are whole numbers, so adding this constant rounds a number.
const WHOLE: f32 = (1 << MANTISSA_BITS) as f32;

/// Rounds a number between 0 and 2^23. A cast would saturate, which stops the loop from
/// vectorising.
#[inline(always)]
fn round(x: f32) -> u32 {
    (x + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits())
}

#[inline(always)]
fn log2(x: f32) -> f32 {
    // With the mantissa within a factor of √2 of 1, four terms of the artanh series are enough.
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS) as u32);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let u = t * t;
    let series = (1.0 + u * (1.0 / 3.0)) + u * u * (1.0 / 5.0 + u * (1.0 / 7.0));
    exponent as f32 + 2.0 * LOG2_E * t * series
}

#[inline(always)]
fn exp2(x: f32) -> f32 {
    let biased = round(x + 127.0);
    let t = (x - (biased as i32 as f32 - 127.0)) * LN_2;
    let u = t * t;
    let high_terms = 1.0 / 24.0 + t * (1.0 / 120.0) + u * (1.0 / 720.0);
    let series = (1.0 + t) + u * (0.5 + t * (1.0 / 6.0) + u * high_terms);
    series * f32::from_bits(biased << MANTISSA_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::tile::WIDTH;

    #[test]
    fn roots_and_powers_agree_with_libm() {
        let bases: Row = std::array::from_fn(|i| libm::expf(i as f32 * 0.07 - 11.0));
        let mut results = [0.0; WIDTH];
        cbrt(&bases, &mut results);
        for (base, root) in bases.into_iter().zip(results) {
            assert!((root / libm::cbrtf(base) - 1.0).abs() < 3e-7, "{base}");
        }
        for exponent in [0.0, 0.3, 0.7, 1.0] {
            pow(&bases, &[exponent; WIDTH], &mut results);
            for (base, power) in bases.into_iter().zip(results) {
                assert!((power / libm::powf(base, exponent) - 1.0).abs() < 2e-6, "{base}");
            }
        }
    }
}
