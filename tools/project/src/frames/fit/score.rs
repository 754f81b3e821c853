//! How well a frame explains a capture, whatever the capture's brightness, contrast and gamma.

use anyhow::{Result, ensure};
use warpkit_compare::{Rect, Region};
use warpkit_scene::Image;

use super::levels::{Gains, Levels};
use crate::frames::capture::{self, Tone};
use crate::frames::render::Size;

/// A more elaborate explanation is believed only if it leaves less than this share of the error.
pub(super) const CLEARLY_BETTER: f64 = 0.8;

/// A capture at one size.
pub(super) struct Target {
    pub size: Size,
    pub image: Image,
    /// The indices of the pixels that count.
    pub counted: Vec<usize>,
    /// The squared error that the best single colour would leave.
    variation: f64,
}

impl Target {
    pub(super) fn new(
        capture: &Image,
        viewport: Rect,
        region: &Region,
        size: Size,
    ) -> Result<Self> {
        let (image, region) = capture::align(capture, viewport, region, size)?;
        let counts = region.counted(image.size()).map(|(_, counts)| counts).unwrap_or_default();
        let counted: Vec<usize> = (0..counts.len()).filter(|&index| counts[index]).collect();
        ensure!(!counted.is_empty(), "the masks leave too little of the capture to fit");
        let mut target = Self { size, image, counted, variation: 0.0 };
        target.variation = Levels::of(target.samples(&target.image)).variation();
        Ok(target)
    }

    /// The channel, our value and the capture's, wherever they count.
    fn samples(&self, frame: &Image) -> impl Iterator<Item = (usize, u8, u8)> {
        self.counted.iter().flat_map(|&index| {
            let (ours, theirs) = (frame.pixels()[index], self.image.pixels()[index]);
            [0, 1, 2].map(|channel| (channel, ours[channel], theirs[channel]))
        })
    }

    /// The share of the capture's variance that a squared error amounts to, from 0 to 1. Nothing
    /// explains a capture of one colour.
    pub(super) fn unexplained(&self, squared_error: f64) -> f64 {
        if self.variation < 1.0 { 1.0 } else { (squared_error / self.variation).clamp(0.0, 1.0) }
    }

    /// What the best straight line from the frame to the capture leaves unexplained.
    pub(super) fn rough_residual(&self, frame: &Image, gains: Gains) -> f64 {
        self.unexplained(Levels::of(self.samples(frame)).line(1.0, gains).squared_error)
    }

    /// As [`Target::rough_residual`], after the best gamma change too.
    pub(super) fn residual(&self, frame: &Image, gains: Gains) -> f64 {
        let levels = Levels::of(self.samples(frame));
        let [straight, curved] =
            [1.0, levels.best_gamma(gains)].map(|gamma| levels.line(gamma, gains).squared_error);
        self.unexplained(straight.min(curved))
    }

    /// The simplest tone that takes the frame to the capture, and the squared error that it leaves.
    pub(super) fn tone(&self, frame: &Image) -> (Tone, f64) {
        let error = |tone: &Tone| self.squared_error(&tone.apply(frame.clone()));
        let all = Levels::of(self.samples(frame));
        // Values that were clipped to black or white would bend the line.
        let unclipped =
            Levels::of(self.samples(frame).filter(|&(_, _, theirs)| !matches!(theirs, 0 | 255)));
        let mut best = (Tone::default(), error(&Tone::default()));
        for (with_gamma, margin) in [(false, 1.0), (true, CLEARLY_BETTER)] {
            let mut bar = best.1 * margin;
            for levels in [&all, &unclipped] {
                let gamma = if with_gamma { levels.best_gamma(Gains::Shared) } else { 1.0 };
                let line = levels.line(gamma, Gains::Shared);
                let tone = Tone {
                    gain: rounded(line.gains[0], 1e4),
                    offset: line.offsets.map(|offset| rounded(offset, 1e2)),
                    gamma: rounded(gamma, 1e3),
                };
                let left = error(&tone);
                if left < bar {
                    (best, bar) = ((tone, left), left);
                }
            }
        }
        best
    }

    pub(super) fn squared_error(&self, frame: &Image) -> f64 {
        let errors = self.samples(frame).map(|(_, ours, theirs)| u64::from(ours.abs_diff(theirs)));
        errors.map(|error| error * error).sum::<u64>() as f64
    }

    /// Capped at 100 dB, so that an exact match is still a number.
    pub(super) fn psnr_db(&self, squared_error: f64) -> f64 {
        let peak = 255.0 * 255.0 * 3.0 * self.counted.len() as f64;
        (10.0 * libm::log10(peak / squared_error)).min(100.0)
    }
}

/// Values are rounded before they are measured, so that a case can state them exactly.
pub(super) fn rounded(value: f64, steps_per_unit: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (value * steps_per_unit).round() / steps_per_unit + 0.0
}
