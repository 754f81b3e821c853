//! PNG's row filters. Each one predicts a byte from its neighbours, and stores what is left over.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, u8x16, u32x4};

use crate::simd::vectorised;

/// The number of bytes before and after a row. The bytes before it are zero, and stand for the
/// pixel to the left of the picture. The bytes after it let a pixel be read as a whole word.
const PADDING: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Filter {
    None,
    Sub,
    Up,
    Average,
    Paeth,
}

impl Filter {
    pub(super) fn from_code(code: u8) -> Option<Self> {
        [Self::None, Self::Sub, Self::Up, Self::Average, Self::Paeth]
            .get(usize::from(code))
            .copied()
    }
}

/// The last two rows of a picture that is being decoded.
#[derive(Clone)]
pub(super) struct Rows {
    channels: usize,
    above: Vec<u8>,
    current: Vec<u8>,
}

impl Rows {
    pub(super) fn new(length: usize, channels: usize) -> Self {
        let row = vec![0; length + 2 * PADDING];
        Self { channels, above: row.clone(), current: row }
    }

    /// Decodes the next row.
    pub(super) fn advance(&mut self, filter: Filter, residuals: &[u8]) {
        std::mem::swap(&mut self.above, &mut self.current);
        self.redo(filter, residuals);
    }

    /// Decodes other data in place of the current row.
    pub(super) fn redo(&mut self, filter: Filter, residuals: &[u8]) {
        let (above, row) = (&self.above[PADDING..], &mut self.current[PADDING..]);
        match self.channels {
            3 => unfilter::<3>(filter, residuals, above, row),
            _ => unfilter::<4>(filter, residuals, above, row),
        }
    }

    /// Whether this data would give the current row too. Finding that out is several times faster
    /// than decoding it, because no byte has to wait for the one to its left.
    pub(super) fn would_give_current(&self, filter: Filter, residuals: &[u8]) -> bool {
        vectorised(
            #[inline(always)]
            || match filter {
                Filter::None => self.predicts(residuals, |_, _, _| 0),
                Filter::Sub => self.predicts(residuals, |left, _, _| left),
                Filter::Up => self.predicts(residuals, |_, up, _| up),
                Filter::Average => self.predicts(residuals, |left, up, _| left.midpoint(up)),
                Filter::Paeth => self.predicts(residuals, paeth),
            },
        )
    }

    #[inline(always)]
    fn predicts(&self, residuals: &[u8], predict: impl Fn(u8, u8, u8) -> u8) -> bool {
        let (length, before) = (residuals.len(), PADDING - self.channels);
        let (row, left) = (&self.current[PADDING..][..length], &self.current[before..][..length]);
        let (up, corner) = (&self.above[PADDING..][..length], &self.above[before..][..length]);
        let mut wrong_bits = 0;
        for i in 0..length {
            wrong_bits |= row[i] ^ residuals[i].wrapping_add(predict(left[i], up[i], corner[i]));
        }
        wrong_bits == 0
    }

    /// Writes the current row as RGBA.
    pub(super) fn store(&self, pixels: &mut [[u8; 4]]) {
        let row = &self.current[PADDING..];
        if self.channels == 4 {
            pixels.copy_from_slice(&row.as_chunks().0[..pixels.len()]);
        } else {
            dispatch!(Level::new(), simd => add_alpha(simd, row, pixels));
        }
    }
}

#[inline(always)]
fn add_alpha<S: Simd>(simd: S, row: &[u8], pixels: &mut [[u8; 4]]) {
    let order = u8x16::from_slice(simd, &[0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0]);
    let alpha = u8x16::from_slice(simd, [[0, 0, 0, 255]; 4].as_flattened());
    let (groups, rest) = pixels.as_chunks_mut::<4>();
    for (group, bytes) in groups.iter_mut().zip(row.windows(16).step_by(12)) {
        let spread = u8x16::from_slice(simd, bytes).swizzle_dyn(order);
        (spread | alpha).store_slice(group.as_flattened_mut());
    }
    for (pixel, &[r, g, b]) in rest.iter_mut().zip(row[12 * groups.len()..].as_chunks().0) {
        *pixel = [r, g, b, 255];
    }
}

/// Whichever neighbour is nearest to `left + up - corner`, worked out without leaving 8 bits.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (to_left, to_up) = (up.abs_diff(corner), left.abs_diff(corner));
    let is_between = (left < corner) == (corner < up);
    let to_corner = if is_between { to_left.abs_diff(to_up) } else { u8::MAX };
    let nearer = if to_left <= to_up { left } else { up };
    if to_left.min(to_up) <= to_corner { nearer } else { corner }
}

fn unfilter<const N: usize>(filter: Filter, residuals: &[u8], above: &[u8], row: &mut [u8]) {
    match filter {
        Filter::None => row[..residuals.len()].copy_from_slice(residuals),
        Filter::Up => {
            for ((byte, residual), up) in row.iter_mut().zip(residuals).zip(above) {
                *byte = residual.wrapping_add(*up);
            }
        }
        Filter::Sub => from_the_left::<N>(residuals, above, row, |left, _| left),
        Filter::Average => from_the_left::<N>(residuals, above, row, u8::midpoint),
        Filter::Paeth => {
            dispatch!(Level::new(), simd => unfilter_paeth::<_, N>(simd, residuals, above, row));
        }
    }
}

fn from_the_left<const N: usize>(
    residuals: &[u8],
    above: &[u8],
    row: &mut [u8],
    predict: impl Fn(u8, u8) -> u8,
) {
    let inputs = residuals.as_chunks::<N>().0.iter().zip(above.as_chunks::<N>().0);
    let mut left = [0; N];
    for (pixel, (residual, up)) in row.as_chunks_mut().0.iter_mut().zip(inputs) {
        left = std::array::from_fn(|i| residual[i].wrapping_add(predict(left[i], up[i])));
        *pixel = left;
    }
}

/// Each pixel waits for the one to its left, so its channels share a vector, and the predictor has
/// the form with the shortest chain of steps, which stb_image found.
#[inline(always)]
fn unfilter_paeth<S: Simd, const N: usize>(
    simd: S,
    residuals: &[u8],
    above: &[u8],
    row: &mut [u8],
) {
    // The residuals are copied so that they are padded. Each word is read before the pixel to its
    // left is stored, because that store spills into it.
    let length = residuals.len();
    row[..length].copy_from_slice(residuals);
    let (above, row) = (&above[..length + PADDING], &mut row[..length + PADDING]);
    let (mut left, mut corner) = (i16x8::splat(simd, 0), i16x8::splat(simd, 0));
    let mut residual = widened(simd, row);
    let mut at = 0;
    while at + N + PADDING <= row.len() {
        let up = widened(simd, &above[at..at + 4]);
        let threshold = corner + corner + corner - up - left;
        let (low, high) = (left.min(up), left.max(up));
        let unless_high = high.simd_gt(threshold).select(corner, low);
        let predicted = threshold.simd_gt(low).select(unless_high, high);
        // Adding bytes wraps the sum around and leaves the upper halves of the lanes at zero.
        let sum = predicted.to_bytes() + residual.to_bytes();
        (left, corner) = (sum.bitcast(), up);
        residual = widened(simd, &row[at + N..at + N + 4]);
        let packed: u32x4<S> = sum.unzip_low(sum).bitcast();
        row[at..at + 4].copy_from_slice(&packed[0].to_ne_bytes());
        at += N;
    }
}

/// The first four bytes, each in a lane of its own.
#[inline(always)]
fn widened<S: Simd>(simd: S, bytes: &[u8]) -> i16x8<S> {
    let word = u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    u32x4::from_slice(simd, &[word, 0, 0, 0]).to_bytes().widen().0.bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paeth_picks_the_nearest_neighbour_and_the_first_of_equals() {
        for code in 0..1_u32 << 24 {
            let [left, up, corner, _] = code.to_le_bytes();
            let estimate = i32::from(left) + i32::from(up) - i32::from(corner);
            let distance = |&byte: &u8| estimate.abs_diff(byte.into());
            let nearest = [left, up, corner].into_iter().min_by_key(distance);
            assert_eq!(Some(paeth(left, up, corner)), nearest);
        }
    }
}
