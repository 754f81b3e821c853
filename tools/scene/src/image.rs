//! The picture type that textures, rendered frames and captures all use.

/// An RGBA picture with eight bits per channel. Alpha is not premultiplied, and the top row comes
/// first.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Creates an image in which every pixel has the same colour.
    pub fn filled(width: u32, height: u32, color: [u8; 4]) -> Self {
        Self { width, height, pixels: vec![color; width as usize * height as usize] }
    }

    /// Creates an image by calling `pixel` with each column and row.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, pixels }
    }

    /// Creates an image from its pixels. Returns `None` unless there are exactly `width` x `height`
    /// of them.
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Option<Self> {
        (pixels.len() as u64 == u64::from(width) * u64::from(height)).then_some(Self {
            width,
            height,
            pixels,
        })
    }

    /// Creates an image from bytes. Returns `None` unless there are exactly four bytes for each
    /// pixel.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Option<Self> {
        let (pixels, []) = rgba.as_chunks() else { return None };
        Self::from_pixels(width, height, pixels.to_vec())
    }

    /// Returns the width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns the width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// Returns all the pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Takes the pixels out of the image without copying them.
    pub fn into_pixels(self) -> Vec<[u8; 4]> {
        self.pixels
    }

    /// Returns all the pixels, row by row, so that they can be changed.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }

    /// Returns the pixel in column `x` and row `y`, counted from the top left corner.
    ///
    /// # Panics
    /// Panics if the position is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width, "column {x} is outside the image");
        self.pixels[y as usize * self.width as usize + x as usize]
    }

    /// Returns whether every pixel has an alpha of 255.
    pub fn is_opaque(&self) -> bool {
        let common = self.pixels.iter().fold(!0, |all, &pixel| all & u32::from_le_bytes(pixel));
        common.to_le_bytes()[3] == 255
    }

    /// Recolours the image, so that black becomes `low` and white becomes `high`. Each pixel's
    /// luminance is first scaled about 0.5 by `contrast`. Alpha is kept.
    pub fn ramped(&self, low: [f64; 3], high: [f64; 3], contrast: f64) -> Image {
        Image::from_fn(self.width, self.height, |x, y| {
            let [color @ .., alpha] = self.pixel(x, y);
            let share =
                (0.5 + (luminance(color.map(f64::from)) / 255.0 - 0.5) * contrast).clamp(0.0, 1.0);
            let channel = |index: usize| {
                ((low[index] + (high[index] - low[index]) * share) * 255.0 + 0.5) as u8
            };
            [channel(0), channel(1), channel(2), alpha]
        })
    }

    /// Scales the image. Each new pixel is the mean of the area that it covers, rounded half up, so
    /// halving gives (a + b + c + d + 2) >> 2.
    pub fn resized(&self, width: u32, height: u32) -> Image {
        match (whole_factor(self.width, width), whole_factor(self.height, height)) {
            (Some(1), Some(1)) => self.clone(),
            (Some(2), Some(2)) => self.halved(),
            (Some(wide), Some(tall)) => self.shrunk(wide.into(), tall.into()),
            _ => self.resampled(width, height),
        }
    }

    /// Averages squares of 2 x 2 pixels. Both sides must be even.
    fn halved(&self) -> Image {
        // With every other byte masked out, a word has room to add up two channels at once.
        const CHANNELS: u32 = 0x00FF_00FF;
        let mut pixels = Vec::with_capacity(self.pixels.len() / 4);
        for rows in self.pixels.chunks_exact(2 * self.width as usize) {
            let (upper, lower) = rows.split_at(self.width as usize);
            let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            pixels.extend(squares.map(|(&[a, b], &[c, d])| {
                let mean = |shift: u32| {
                    let pair = |pixel| u32::from_le_bytes(pixel) >> shift & CHANNELS;
                    ((pair(a) + pair(b) + pair(c) + pair(d) + 0x0002_0002) >> 2 & CHANNELS) << shift
                };
                (mean(0) | mean(8)).to_le_bytes()
            }));
        }
        Image { width: self.width / 2, height: self.height / 2, pixels }
    }

    /// Averages rectangles of `wide` x `tall` pixels, which must divide the sides.
    fn shrunk(&self, wide: usize, tall: usize) -> Image {
        let (width, count) = (self.width as usize, (wide * tall) as u32);
        let mut pixels = Vec::with_capacity(self.pixels.len() / (wide * tall));
        let mut columns = vec![[0u32; 4]; width];
        for rows in self.pixels.chunks_exact(width * tall) {
            columns.fill([0; 4]);
            for row in rows.chunks_exact(width) {
                for (sum, &channel) in columns.as_flattened_mut().iter_mut().zip(row.as_flattened())
                {
                    *sum += u32::from(channel);
                }
            }
            for columns in columns.chunks_exact(wide) {
                let mut sum = [count / 2; 4];
                for column in columns {
                    sum = std::array::from_fn(|channel| sum[channel] + column[channel]);
                }
                pixels.push(sum.map(|sum| (sum / count) as u8));
            }
        }
        Image { width: self.width / wide as u32, height: self.height / tall as u32, pixels }
    }

    /// Scales by any factor. This defines the result, and the other ways are only quicker.
    fn resampled(&self, width: u32, height: u32) -> Image {
        let (columns, rows) = (overlaps(self.width, width), overlaps(self.height, height));
        let area = (u64::from(self.width) * u64::from(self.height)).max(1);
        Image::from_fn(width, height, |x, y| {
            let mut sum = [area / 2; 4];
            for &(row, tall) in &rows[y as usize] {
                for &(column, wide) in &columns[x as usize] {
                    let pixel = self.pixels[row * self.width as usize + column];
                    for (sum, channel) in sum.iter_mut().zip(pixel) {
                        *sum += u64::from(channel) * wide * tall;
                    }
                }
            }
            sum.map(|sum| (sum / area) as u8)
        })
    }
}

/// Returns the brightness of a colour, using the weights of Rec. 601 on the gamma-encoded values.
pub fn luminance([red, green, blue]: [f64; 3]) -> f64 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// Returns how many old pixels make one new pixel along a side, if that is a whole number and is
/// small enough for the sum over a square of that side to fit 32 bits.
fn whole_factor(old: u32, new: u32) -> Option<u16> {
    let factor = old.checked_div(new)?;
    (factor * new == old && (1..=4096).contains(&factor)).then_some(factor as u16)
}

/// Lists, for each new pixel, the old pixels that it covers and their weights. The weights add up
/// to `old`.
fn overlaps(old: u32, new: u32) -> Vec<Vec<(usize, u64)>> {
    let (old, new) = (u64::from(old), u64::from(new));
    let under = |index: u64| {
        let (start, end) = (index * old, (index + 1) * old);
        let share = |source: u64| end.min((source + 1) * new) - start.max(source * new);
        (start / new..end.div_ceil(new)).map(|source| (source as usize, share(source))).collect()
    };
    (0..new).map(under).collect()
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_side_shares_its_middle_pixel() {
        let row = Image::from_fn(5, 1, |x, _| [[0, 50, 100, 150, 250][x as usize]; 4]);
        assert_eq!(row.resized(2, 1).pixels(), [[40; 4], [180; 4]]);
    }

    #[test]
    fn whole_factors_give_the_same_bytes_as_any_other() {
        let noise = Image::from_fn(60, 36, |x, y| {
            (x + 61 * y).pow(2).wrapping_mul(0x9E37_79B9).to_le_bytes()
        });
        for image in [noise, Image::filled(60, 36, [255; 4])] {
            for (width, height) in
                [(60, 36), (30, 18), (20, 12), (15, 9), (30, 36), (12, 2), (1, 1)]
            {
                assert_eq!(image.resized(width, height), image.resampled(width, height));
            }
        }
    }

    #[test]
    fn halving_rounds_half_up() {
        let square = Image::from_fn(2, 2, |x, _| [x as u8; 4]);
        assert_eq!(square.resized(1, 1).pixels(), [[1; 4]]);
    }
}
