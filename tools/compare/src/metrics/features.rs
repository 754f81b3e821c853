//! FLIP's feature pipeline: edges and points in the luminance.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;

use super::PIXELS_PER_DEGREE;
use super::filter::{Kernel, Scratch, bell, total};
use super::maths::larger;
use super::tile::{Row, WIDTH, WideRow};
use crate::simd::vectorised;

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

    /// Finds the strengths of edges and of points along row `y` of a plane of luminance.
    pub(super) fn detect(
        &self,
        plane: &[WideRow],
        y: usize,
        scratch: &mut Scratch,
        [edges, points]: &mut [Row; 2],
    ) {
        let Scratch { wide, rows: [edges_down, points_down] } = scratch;
        self.smooth.down(plane, y, wide);
        self.edge.across(wide, edges);
        self.point.across(wide, points);
        self.edge.down(plane, y, wide);
        self.smooth.across(wide, edges_down);
        self.point.down(plane, y, wide);
        self.smooth.across(wide, points_down);
        lengths(edges, edges_down);
        lengths(points, points_down);
    }
}

/// Finds one minus the feature difference of two pictures, which is between 0 and 1.
pub(super) fn likeness(a: &[Row; 2], b: &[Row; 2], out: &mut Row) {
    vectorised(
        #[inline(always)]
        || {
            for i in 0..WIDTH {
                let most = larger((a[0][i] - b[0][i]).abs(), (a[1][i] - b[1][i]).abs());
                out[i] = 1.0 - (most * FRAC_1_SQRT_2).sqrt();
            }
        },
    );
}

/// Replaces each x with the length of the vector (x, y).
fn lengths(xs: &mut Row, ys: &Row) {
    vectorised(
        #[inline(always)]
        || {
            for (x, y) in xs.iter_mut().zip(ys) {
                *x = (*x * *x + y * y).sqrt();
            }
        },
    );
}
