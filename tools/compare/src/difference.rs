//! The exact difference of two pictures of one size.

use warpkit_scene::Image;

use crate::simd::vectorised;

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
        if std::ptr::eq(expected, actual) {
            return total;
        }
        for (a, b) in
            expected.pixels().chunks(RUN).zip(actual.pixels().chunks(RUN)).filter(|(a, b)| a != b)
        {
            vectorised(
                #[inline(always)]
                || total.add(a, b),
            );
        }
        total
    }

    #[inline(always)]
    fn add(&mut self, expected: &[[u8; 4]], actual: &[[u8; 4]]) {
        let (mut differing, mut largest, mut squares) = (0_u32, 0, 0_u32);
        for (a, b) in expected.iter().zip(actual) {
            let differs = u32::from_ne_bytes(*a) != u32::from_ne_bytes(*b);
            differing = differing.wrapping_add(differs.into());
        }
        for (a, b) in expected.as_flattened().iter().zip(actual.as_flattened()) {
            let error = a.abs_diff(*b);
            largest = error.max(largest);
            squares = squares.wrapping_add(u32::from(u16::from(error) * u16::from(error)));
        }
        self.differing_pixels += u64::from(differing);
        self.max_abs_error = self.max_abs_error.max(largest);
        self.squared_error += u64::from(squares);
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
