//! Separable filters over the rows of a tile.

use std::array::from_fn;

use super::tile::{MARGIN, Row, STRIDE, WIDTH, WideRow};
use crate::simd::vectorised;

/// How many pixels are summed at once. Several vectors hide the latency of addition, and still fit
/// in the registers.
const LANES: usize = 24;
const _: () = assert!(WIDTH.is_multiple_of(LANES) && STRIDE.is_multiple_of(LANES));

/// `N` weights from the centre outwards. The other side mirrors them, negated if `ODD`.
#[derive(Clone, Copy)]
pub(super) struct Kernel<const N: usize, const ODD: bool = false>([f32; N]);

/// Rows for results on their way from one step to the next. They are kept and written in place,
/// because clearing and copying rows would take an eighth of the time.
pub(super) struct Scratch {
    pub wide: WideRow,
    pub rows: [Row; 2],
}

impl Scratch {
    pub(super) fn new() -> Self {
        Self { wide: [0.0; STRIDE], rows: [[0.0; WIDTH]; 2] }
    }
}

/// A bell curve of height 1, from the centre outwards.
pub(super) fn bell<const N: usize>(sigma: f64) -> [f64; N] {
    from_fn(|x| libm::exp(-((x * x) as f64) / (2.0 * sigma * sigma)))
}

/// The sum of the weights on both sides of the centre.
pub(super) fn total<const N: usize>(weights: [f64; N]) -> f64 {
    2.0 * weights.iter().sum::<f64>() - weights[0]
}

impl<const N: usize> Kernel<N> {
    pub(super) fn gaussian(sigma: f64) -> Self {
        let weights = bell(sigma);
        Self::new(weights.map(|weight| weight / total(weights)))
    }
}

impl<const N: usize, const ODD: bool> Kernel<N, ODD> {
    pub(super) fn new(weights: [f64; N]) -> Self {
        Self(weights.map(|weight| weight as f32))
    }

    /// Filters row `y` of the plane both ways.
    pub(super) fn blur(&self, plane: &[WideRow], y: usize, between: &mut WideRow, out: &mut Row) {
        self.down(plane, y, between);
        self.across(between, out);
    }

    /// Filters row `y` of the plane vertically.
    #[inline(never)]
    pub(super) fn down(&self, plane: &[WideRow], y: usize, out: &mut WideRow) {
        vectorised(
            #[inline(always)]
            || {
                let (kernel, rows) = (*self, &plane[y + 1 - N..][..2 * N - 1]);
                for (chunk, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
                    *out = kernel.weigh(|tap| &rows[tap].as_chunks().0[chunk]);
                }
            },
        );
    }

    /// Filters the row horizontally, which uses up its margins.
    #[inline(never)]
    pub(super) fn across(&self, row: &WideRow, out: &mut Row) {
        vectorised(
            #[inline(always)]
            || {
                let kernel = *self;
                for (chunk, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
                    let window = &row[chunk * LANES + MARGIN + 1 - N..][..LANES + 2 * N - 2];
                    *out = kernel.weigh(|tap| &window[tap..].as_chunks().0[0]);
                }
            },
        );
    }

    #[inline(always)]
    fn weigh<'a>(&self, tap: impl Fn(usize) -> &'a [f32; LANES]) -> [f32; LANES] {
        let mut sums = *tap(N - 1);
        sums.iter_mut().for_each(|sum| *sum *= self.0[0]);
        for step in 1..N {
            let (before, after) = (tap(N - 1 - step), tap(N - 1 + step));
            for i in 0..LANES {
                let pair = if ODD { after[i] - before[i] } else { after[i] + before[i] };
                sums[i] += self.0[step] * pair;
            }
        }
        sums
    }
}
