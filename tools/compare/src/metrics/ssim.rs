//! Structural similarity (SSIM), using the window and constants that Wang et al. published in 2004.
//!
//! It is worked out from the sum and the difference of the pictures. That takes four blurs instead
//! of five, and gives exactly 1 where the difference is 0.

use std::array::from_fn;

use rayon::prelude::*;
use warpkit_scene::Image;

use super::filter::Kernel;
use super::maths::larger;
use super::tile::{HEIGHT, MARGIN, Row, STRIDE, Tile, WIDTH, WideRow, plane};

const RADIUS: usize = 5;
const SIGMA: f64 = 1.5;
const C1: f32 = (0.01 * 255.0) * (0.01 * 255.0);
const C2: f32 = (0.03 * 255.0) * (0.03 * 255.0);
/// Red, green, blue and luma.
const CHANNELS: [[f32; 3]; 4] =
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.299, 0.587, 0.114]];

/// Mean structural similarity in an 11x11 Gaussian window. It is 1 for equal pictures, and less
/// otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ssim {
    /// The mean of the three channels' similarities.
    pub rgb: f64,
    /// The similarity of 0.299 R + 0.587 G + 0.114 B.
    pub luma: f64,
}

impl Ssim {
    /// Takes the mean over the counted pixels that lie inside a 5-pixel border, or returns `None`
    /// if there are none. If `counted` is `None`, every pixel counts. It uses the stored values and
    /// ignores alpha.
    ///
    /// # Panics
    /// If the sizes differ, or if `counted` does not have one entry for each pixel.
    pub fn of(expected: &Image, actual: &Image, counted: Option<&[bool]>) -> Option<Ssim> {
        assert_eq!(expected.size(), actual.size(), "the pictures differ in size");
        let fits = counted.is_none_or(|counted| counted.len() == expected.pixels().len());
        assert!(fits, "the mask needs one entry for each pixel");
        let width = expected.width() as usize;
        let right = width.checked_sub(RADIUS)?;
        let bottom = (expected.height() as usize).checked_sub(RADIUS)?;
        let window = Kernel::gaussian(SIGMA);

        let band = |moments: &mut Moments, top: usize| {
            let (mut losses, mut count) = ([0.0; 4], 0);
            for tile in Tile::across(RADIUS..right, top..bottom.min(top + HEIGHT)) {
                let mask = |row: usize| match counted {
                    Some(counted) => &counted[(top + row) * width..][tile.columns.clone()],
                    None => &[true; WIDTH][..tile.columns.len()],
                };
                let rows = 0..tile.rows.len();
                count += rows.clone().flat_map(mask).filter(|&&counts| counts).count();
                if tile.is_equal_in(expected, actual) {
                    continue;
                }
                let agrees = tile.agrees_anywhere_in(expected, actual);
                for (loss, channel) in losses.iter_mut().zip(CHANNELS) {
                    moments.load(expected, actual, &tile, channel, agrees);
                    // Each column has its own sum, because a single sum would not vectorise.
                    let mut sums = [0.0; WIDTH];
                    for row in rows.clone() {
                        let found = moments.losses(&window, row + RADIUS);
                        for ((sum, &loss), &counts) in sums.iter_mut().zip(&found).zip(mask(row)) {
                            *sum += f64::from(loss * f32::from(u8::from(counts)));
                        }
                    }
                    *loss += sums.iter().sum::<f64>();
                }
            }
            (losses, count)
        };
        let tops = (RADIUS..bottom).into_par_iter().step_by(HEIGHT);
        let bands: Vec<([f64; 4], usize)> = tops.map_init(Moments::new, band).collect();

        let count: usize = bands.iter().map(|band| band.1).sum();
        let loss = |c: usize| bands.iter().map(|band| band.0[c]).sum::<f64>() / count as f64;
        (count > 0)
            .then(|| Ssim { rgb: 1.0 - (loss(0) + loss(1) + loss(2)) / 3.0, luma: 1.0 - loss(3) })
    }
}

/// One channel of a tile.
struct Moments {
    /// The sum, the difference, and their squares.
    planes: [Vec<WideRow>; 4],
    /// This is subtracted from the sum and the difference. Otherwise rounding would swamp the
    /// variance of a flat area.
    origin: (f32, f32),
}

impl Moments {
    fn new() -> Self {
        Self { planes: from_fn(|_| plane(RADIUS)), origin: (0.0, 0.0) }
    }

    fn load(
        &mut self,
        expected: &Image,
        actual: &Image,
        tile: &Tile,
        [r, g, b]: [f32; 3],
        agrees: bool,
    ) {
        let value = |pixel| {
            // Shifts of a word vectorise better than single bytes.
            let byte = |shift: u32| (i32::from_le_bytes(pixel) >> shift & 255) as f32;
            r * byte(0) + g * byte(8) + b * byte(16)
        };
        let pair = |one, other| (value(one) + value(other), value(one) - value(other));
        let rows = tile.pixels(expected, RADIUS).zip(tile.pixels(actual, RADIUS));
        for (y, (one, other)) in rows.enumerate() {
            if y == 0 {
                let (sum, difference) = pair(one[MARGIN], other[MARGIN]);
                // Where the pictures agree the difference has to stay exactly 0.
                self.origin = (sum, if agrees { 0.0 } else { difference });
            }
            let origin = self.origin;
            let [s, d, ss, dd] = self.planes.each_mut().map(|plane| &mut plane[y]);
            for i in 0..STRIDE {
                let (sum, difference) = pair(one[i], other[i]);
                let (sum, difference) = (sum - origin.0, difference - origin.1);
                (s[i], d[i], ss[i], dd[i]) = (sum, difference, sum * sum, difference * difference);
            }
        }
    }

    /// One minus the similarity, along row `y` of the planes.
    fn losses(&self, window: &Kernel<{ RADIUS + 1 }>, y: usize) -> Row {
        let (mut between, mut blurred) = ([0.0; STRIDE], [[0.0; WIDTH]; 4]);
        for (plane, out) in self.planes.iter().zip(&mut blurred) {
            window.blur(plane, y, &mut between, out);
        }
        let [s, d, ss, dd] = &blurred;
        let share =
            |sum: f32, difference: f32, c: f32| 2.0 * difference / (sum + difference + 2.0 * c);
        let mut losses = [0.0; WIDTH];
        for i in 0..WIDTH {
            let (sum, difference) = (s[i] + self.origin.0, d[i] + self.origin.1);
            let luminance = share(sum * sum, difference * difference, C1);
            let structure = share(ss[i] - s[i] * s[i], larger(dd[i] - d[i] * d[i], 0.0), C2);
            losses[i] = luminance + structure - luminance * structure;
        }
        losses
    }
}
