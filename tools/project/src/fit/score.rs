//! How well a frame explains a capture, whatever the capture's brightness and contrast.

use anyhow::{Result, ensure};
use warpkit_compare::Region;
use warpkit_scene::Image;

use crate::render::Size;

/// A capture at one size.
pub(super) struct Target {
    pub size: Size,
    pub image: Image,
    /// The indices of the pixels that count.
    counted: Vec<usize>,
}

/// The straight line that best takes a frame to the capture.
pub(super) struct Line {
    pub gain: f64,
    pub offsets: [f64; 3],
    /// The share of the capture's variance that it leaves unexplained, from 0 to 1.
    pub residual: f64,
}

impl Target {
    pub fn new(capture: &Image, region: &Region, size: Size) -> Result<Self> {
        let (area, counted) = region.counted(capture.size()).map_err(anyhow::Error::msg)?;
        let mask = Image::from_fn(capture.width(), capture.height(), |x, y| {
            let (x, y) = (x.wrapping_sub(area.x), y.wrapping_sub(area.y));
            [if x < area.width && y < area.height && counted[(y * area.width + x) as usize] {
                255
            } else {
                0
            }; 4]
        });
        let mask = mask.resized(size.width(), size.height());
        let counted: Vec<usize> =
            (0..mask.pixels().len()).filter(|&index| mask.pixels()[index][0] == 255).collect();
        ensure!(!counted.is_empty(), "the masks leave too little of the capture to fit");
        Ok(Self { size, image: capture.resized(size.width(), size.height()), counted })
    }

    /// One gain for all channels, and an offset for each.
    pub fn line(&self, frame: &Image) -> Line {
        let (mut ours, mut theirs) = ([0u64; 3], [0u64; 3]);
        let (mut ours_squared, mut theirs_squared, mut products) = (0u64, 0u64, 0u64);
        for &index in &self.counted {
            for channel in 0..3 {
                let [a, b] =
                    [frame, &self.image].map(|image| u64::from(image.pixels()[index][channel]));
                (ours[channel], theirs[channel]) = (ours[channel] + a, theirs[channel] + b);
                (ours_squared, theirs_squared, products) =
                    (ours_squared + a * a, theirs_squared + b * b, products + a * b);
            }
        }
        let count = self.counted.len() as f64;
        let centred = |sum: u64, a: [u64; 3], b: [u64; 3]| {
            sum as f64 - (0..3).map(|i| a[i] as f64 * b[i] as f64).sum::<f64>() / count
        };
        let covariance = centred(products, ours, theirs).max(0.0);
        let gain = covariance / centred(ours_squared, ours, ours).max(1.0);
        Line {
            gain,
            offsets: [0, 1, 2]
                .map(|channel| (theirs[channel] as f64 - gain * ours[channel] as f64) / count),
            residual: (1.0 - gain * covariance / centred(theirs_squared, theirs, theirs).max(1.0))
                .max(0.0),
        }
    }

    /// Capped at 100 dB, so that an exact match is still a number.
    pub fn psnr_db(&self, frame: &Image) -> f64 {
        let errors = self.counted.iter().flat_map(|&index| {
            (0..3).map(move |i| frame.pixels()[index][i].abs_diff(self.image.pixels()[index][i]))
        });
        let squares: u64 = errors.map(|error| u64::from(error).pow(2)).sum();
        (10.0 * libm::log10(255.0 * 255.0 * 3.0 * self.counted.len() as f64 / squares as f64))
            .min(100.0)
    }
}

impl Line {
    pub fn apply(&self, frame: &Image) -> Image {
        Image::from_fn(frame.width(), frame.height(), |x, y| {
            let channel = |index: usize| {
                (f64::from(frame.pixel(x, y)[index]) * self.gain + self.offsets[index] + 0.5) as u8
            };
            [channel(0), channel(1), channel(2), 255]
        })
    }
}
