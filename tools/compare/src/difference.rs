//! The exact difference of two pictures of one size.

use warpkit_scene::Image;

/// The number of pixels that are summed at a time. It is small enough for their sums to fit in 32
/// bits.
const RUN: usize = 1024;

/// How much two pictures differ. All four channels count, so a change in alpha alone is seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of pixels that differ in any channel.
    pub differing_pixels: u64,
    /// The largest difference in any channel.
    pub max_abs_error: u8,
    pub(crate) squared_error: u64,
}

/// The colour of a pixel that only one of two pictures has.
pub(crate) const ONE_SIDED: [u8; 4] = [255, 0, 255, 255];

/// From yellow for an error of 1 to red for one of 64 or more.
pub(crate) fn error_colour(error: u8) -> [u8; 4] {
    [255, 255 - error.saturating_mul(4), 0, 255]
}

pub(crate) fn largest_error(a: &[u8; 4], b: &[u8; 4]) -> u8 {
    (0..4).fold(0, |most, channel| a[channel].abs_diff(b[channel]).max(most))
}

impl Difference {
    /// Compares every pixel of two pictures.
    ///
    /// # Panics
    /// If the sizes differ.
    pub fn of(expected: &Image, actual: &Image) -> Self {
        assert_eq!(expected.size(), actual.size(), "the pictures differ in size");
        let mut total = Self::default();
        for (a, b) in
            expected.pixels().chunks(RUN).zip(actual.pixels().chunks(RUN)).filter(|(a, b)| a != b)
        {
            let errors =
                || a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| a.abs_diff(*b));
            let differs = |(a, b): (&[u8; 4], &[u8; 4])| {
                u32::from(u32::from_ne_bytes(*a) != u32::from_ne_bytes(*b))
            };
            total.differing_pixels +=
                u64::from(a.iter().zip(b).map(differs).fold(0, u32::wrapping_add));
            total.max_abs_error = errors().fold(total.max_abs_error, u8::max);
            let squares = errors().map(|error| u32::from(u16::from(error) * u16::from(error)));
            total.squared_error += u64::from(squares.fold(0, u32::wrapping_add));
        }
        total
    }
}

/// Draws the expected picture in dim grey, and colours each differing pixel, from yellow for an
/// error of 1 to red for 64 or more. If the sizes differ, the area that only one picture covers is
/// magenta.
pub fn difference_picture(expected: &Image, actual: &Image) -> Image {
    let (width, height) =
        (expected.width().max(actual.width()), expected.height().max(actual.height()));
    Image::from_fn(width, height, |x, y| {
        if x >= expected.width().min(actual.width()) || y >= expected.height().min(actual.height())
        {
            return ONE_SIDED;
        }
        let pixel = expected.pixel(x, y);
        let grey = pixel[0] / 12 + pixel[1] / 6 + pixel[2] / 12;
        match largest_error(&pixel, &actual.pixel(x, y)) {
            0 => [grey, grey, grey, 255],
            error => error_colour(error),
        }
    })
}
