//! The hashes that stand in for chance, so that every player sees the same world.

use std::num::Wrapping;

/// Returns a hash as a fraction from 0 up to 1.
pub(super) fn fraction(hash: Wrapping<u32>) -> f64 {
    f64::from(hash.0) / (1_u64 << 32) as f64
}

/// Returns the index that a hash chooses among `count` items. It is 0 if there are none.
pub(super) fn choose(hash: Wrapping<u32>, count: usize) -> usize {
    ((u64::from(hash.0) * count as u64) >> 32) as usize
}

/// The part that all the hashes of a point have in common. `x` and `y` count cells from the world's
/// corner, and each kind of hash has its own `factor`.
pub(super) fn of_point(point: [u32; 2], factor: Wrapping<u32>) -> Wrapping<u32> {
    let [x, y] = point.map(Wrapping);
    factor * x * y + Wrapping(0x6C1A_C587) * y - Wrapping(0x421B_E3BD) * x
}
