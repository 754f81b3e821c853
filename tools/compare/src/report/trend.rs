//! How a case's frames stand against each of its limits, and which frame is the worst.

use serde::Serialize;

use super::{Case, Frame};
use crate::{Measures, Tolerance};

/// One measure that has a limit, over all frames of a case.
#[derive(Serialize)]
pub(super) struct Trend {
    name: &'static str,
    unit: &'static str,
    limit: f64,
    /// Whether the limit is the lowest value that passes, and not the highest.
    at_least: bool,
    /// JSON has `null` both for a frame that was not measured and for an infinite PSNR.
    values: Vec<Option<f64>>,
}

impl Trend {
    /// How far a frame is past the limit. This is negative if the frame is within it.
    fn excess(&self, frame: usize) -> Option<f64> {
        let above = self.values[frame]? - self.limit;
        Some(if self.at_least { -above } else { above })
    }

    fn frames_past_limit(&self) -> usize {
        (0..self.values.len()).filter(|&frame| self.excess(frame) > Some(0.0)).count()
    }
}

impl Case {
    /// The trends of a case, of which there is at least one. The limit that most frames break comes
    /// first.
    pub(super) fn trends(&self) -> Vec<Trend> {
        let mut limits = self.rules.tolerance;
        if limits == Tolerance::default() {
            (limits.max_differing_percent, limits.max_abs_error) = (Some(0.0), Some(0));
        }
        let mut trends = Vec::new();
        let mut add = |name, unit, limit, at_least, read: fn(Measures) -> Option<f64>| {
            if let Some(limit) = limit {
                let values = self.frames.iter().map(|frame| read(frame.judgement.measures?));
                trends.push(Trend { name, unit, limit, at_least, values: values.collect() });
            }
        };
        add("PSNR", " dB", limits.min_psnr_db, true, |found| {
            Some(found.psnr_db.unwrap_or(f64::INFINITY))
        });
        add("Mean FLIP", "", limits.max_flip_mean, false, |found| found.flip_mean);
        add("SSIM", "", limits.min_ssim, true, |found| found.ssim_rgb);
        add("Differing pixels", "%", limits.max_differing_percent, false, |found| {
            Some(100.0 * found.differing_pixels as f64 / found.compared_pixels.max(1) as f64)
        });
        add("Largest error", "", limits.max_abs_error.map(f64::from), false, |found| {
            Some(found.max_abs_error.into())
        });
        trends.sort_by_key(|trend| std::cmp::Reverse(trend.frames_past_limit()));
        trends
    }

    /// The indices of its frames, from the worst to the best. Failures that were measured come
    /// before those that were not, since they have more to show.
    pub(super) fn worst_first(&self) -> Vec<usize> {
        let trend = self.trends().swap_remove(0);
        let excess = |frame| trend.excess(frame).unwrap_or(f64::NEG_INFINITY);
        let mut order: Vec<usize> = (0..self.frames.len()).collect();
        order.sort_by(|&a, &b| {
            let (first, second) = (&self.frames[a], &self.frames[b]);
            (first.judgement.passed().cmp(&second.judgement.passed()))
                .then(excess(b).total_cmp(&excess(a)))
                .then(first.psnr_db().total_cmp(&second.psnr_db()))
        });
        order
    }
}

impl Frame {
    /// The frame's PSNR, which is infinite if no difference was measured.
    pub(super) fn psnr_db(&self) -> f64 {
        self.judgement.measures.and_then(|found| found.psnr_db).unwrap_or(f64::INFINITY)
    }
}
