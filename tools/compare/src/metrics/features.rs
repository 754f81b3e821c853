//! FLIP's feature pipeline: edges and points in the luminance.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;

use super::PIXELS_PER_DEGREE;
use super::filter::{Kernel, bell, total};
use super::maths::larger;
use super::tile::{Row, WIDTH, WideRow};

/// The eye's edge detector is 0.082 degrees from peak to trough.
const SIGMA: f64 = 0.5 * 0.082 * PIXELS_PER_DEGREE;
/// The centre and three sigmas, rounded up.
const TAPS: usize = 10;

/// A Gaussian and its first two derivatives.
pub(super) struct Features {
    smooth: Kernel<TAPS>,
    edge: Kernel<TAPS, true>,
    point: Kernel<TAPS>,
}

impl Features {
    pub(super) fn new() -> Self {
        let bell = bell::<TAPS>(SIGMA);
        let edge: [f64; TAPS] = from_fn(|x| x as f64 * bell[x]);
        let point: [f64; TAPS] = from_fn(|x| ((x * x) as f64 / (SIGMA * SIGMA) - 1.0) * bell[x]);
        // In a derivative the positive weights sum to 1 and the negative ones to -1.
        let side: f64 = edge.iter().sum();
        let lobe = |sign: f64| total(point.map(|weight| (weight * sign).max(0.0)));
        Self {
            smooth: Kernel::gaussian(SIGMA),
            edge: Kernel::new(edge.map(|weight| weight / side)),
            point: Kernel::new(point.map(|weight| weight / lobe(weight.signum()))),
        }
    }

    /// The feature differences along row `y` of two planes of luminance, from 0 to 1.
    pub(super) fn differences(&self, a: &[WideRow], b: &[WideRow], y: usize) -> Row {
        let ([mut row, points_a], [edges_b, points_b]) = (self.detect(a, y), self.detect(b, y));
        for i in 0..WIDTH {
            let most = larger((row[i] - edges_b[i]).abs(), (points_a[i] - points_b[i]).abs());
            row[i] = (most * FRAC_1_SQRT_2).sqrt();
        }
        row
    }

    /// The strengths of edges and of points.
    fn detect(&self, plane: &[WideRow], y: usize) -> [Row; 2] {
        let smoothed = self.smooth.down(plane, y);
        [
            lengths(self.edge.across(&smoothed), &self.smooth.across(&self.edge.down(plane, y))),
            lengths(self.point.across(&smoothed), &self.smooth.across(&self.point.down(plane, y))),
        ]
    }
}

fn lengths(mut xs: Row, ys: &Row) -> Row {
    xs.iter_mut().zip(ys).for_each(|(x, y)| *x = (*x * *x + y * y).sqrt());
    xs
}
