//! The client's easing curve: a running sum of a half sine, in 100 steps.

use std::sync::LazyLock;

const STEPS: usize = 100;
const TOP: u32 = 1024;

static TABLE: LazyLock<[u32; STEPS]> = LazyLock::new(|| {
    #[expect(clippy::approx_constant, reason = "the client's own short value of pi")]
    let sines: [u32; STEPS] =
        std::array::from_fn(|step| (1024.0 * libm::sin(step as f64 * 3.141_592 / 99.0)) as u32);
    let total: u32 = sines.iter().sum();
    std::array::from_fn(|step| TOP * sines[..=step].iter().sum::<u32>() / total)
});

/// From 0 to 1024.
pub(super) fn level(progress: f64) -> u32 {
    TABLE[(99.0 * f64::from((progress as f32).clamp(0.0, 1.0))) as usize]
}

/// Eases a progress from 0 to 1. It moves in steps, without interpolation.
pub fn ease(progress: f64) -> f64 {
    f64::from(level(progress)) / f64::from(TOP)
}

pub(super) fn smoothstep(progress: f64) -> f64 {
    let t = progress.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_the_known_sum_and_pinned_values() {
        assert_eq!(TABLE.iter().sum::<u32>(), 51_664);
        assert_eq!([0.01, 0.25, 0.5, 0.75, 0.9, 0.99].map(level), [0, 146, 512, 877, 1001, 1024]);
    }
}
