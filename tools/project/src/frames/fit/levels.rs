//! Least squares from a frame's values to a capture's. The samples are summed by value first, so
//! trying another gamma costs 256 steps and not a pass over the picture.

use crate::frames::capture::Tone;

/// Gamma is searched from the inverse of this to this.
const MAX_GAMMA: f64 = 3.0;
const GAMMA_STEPS: usize = 18;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gains {
    /// One gain for all channels, which is never negative.
    Shared,
    /// A gain for each channel, which stands in for colours that are not known yet.
    PerChannel,
}

pub(super) struct Line {
    pub gains: [f64; 3],
    pub offsets: [f64; 3],
    pub squared_error: f64,
}

pub(super) struct Levels {
    /// For each channel and each of our values: how often it occurs, and the sum of the capture's
    /// values at those places.
    bins: [[(u64, u64); 256]; 3],
    their_squares: u64,
}

/// One channel's means, and its sums of products about them.
struct Moments {
    our_mean: f64,
    their_mean: f64,
    our_variation: f64,
    covariation: f64,
}

impl Levels {
    /// Each sample is a channel, our value and the capture's.
    pub(super) fn of(samples: impl Iterator<Item = (usize, u8, u8)>) -> Self {
        let mut levels = Self { bins: [[(0, 0); 256]; 3], their_squares: 0 };
        for (channel, ours, theirs) in samples {
            let (count, sum) = &mut levels.bins[channel][usize::from(ours)];
            *count += 1;
            *sum += u64::from(theirs);
            levels.their_squares += u64::from(theirs).pow(2);
        }
        levels
    }

    fn count_and_sum(&self, channel: usize) -> (f64, f64) {
        let totals = self.bins[channel].iter().fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        (totals.0.max(1) as f64, totals.1 as f64)
    }

    /// The sum of the capture's squared distances from each channel's mean.
    pub(super) fn variation(&self) -> f64 {
        let totals = [0, 1, 2].map(|channel| self.count_and_sum(channel));
        self.their_squares as f64 - totals.iter().map(|(count, sum)| sum * sum / count).sum::<f64>()
    }

    fn moments(&self, channel: usize, curve: &[f64; 256]) -> Moments {
        let (count, theirs) = self.count_and_sum(channel);
        let (mut ours, mut squares, mut products) = (0.0, 0.0, 0.0);
        for (&(times, sum), value) in self.bins[channel].iter().zip(curve) {
            ours += times as f64 * value;
            squares += times as f64 * value * value;
            products += sum as f64 * value;
        }
        Moments {
            our_mean: ours / count,
            their_mean: theirs / count,
            our_variation: squares - ours * ours / count,
            covariation: products - ours * theirs / count,
        }
    }

    /// The best straight line, after our values have been given this gamma.
    pub(super) fn line(&self, gamma: f64, gains: Gains) -> Line {
        let curve = Tone::curve(gamma);
        let moments = [0, 1, 2].map(|channel| self.moments(channel, &curve));
        let gains = match gains {
            Gains::Shared => {
                let covariation: f64 = moments.iter().map(|one| one.covariation).sum();
                let variation: f64 = moments.iter().map(|one| one.our_variation).sum();
                [covariation.max(0.0) / variation.max(1.0); 3]
            }
            Gains::PerChannel => {
                moments.each_ref().map(|one| one.covariation / one.our_variation.max(1.0))
            }
        };
        let explained: f64 = (0..3).map(|i| gains[i] * moments[i].covariation).sum();
        Line {
            gains,
            offsets: [0, 1, 2].map(|i| moments[i].their_mean - gains[i] * moments[i].our_mean),
            squared_error: self.variation() - explained,
        }
    }

    /// A golden-section search over gamma's logarithm.
    pub(super) fn best_gamma(&self, gains: Gains) -> f64 {
        let error = |at: f64| self.line(libm::exp(at), gains).squared_error;
        let ratio = (5f64.sqrt() - 1.0) / 2.0;
        let (mut near, mut far) = (-libm::log(MAX_GAMMA), libm::log(MAX_GAMMA));
        let mut best = far + (near - far) * ratio;
        let mut least = error(best);
        for _ in 0..GAMMA_STEPS {
            let probe = near + (far - near) * ratio;
            let found = error(probe);
            if found < least {
                (near, best, least) = (best, probe, found);
            } else {
                (near, far) = (probe, near);
            }
        }
        libm::exp(best)
    }
}
