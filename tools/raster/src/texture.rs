//! An image with its mips, laid out so that one load fetches all four texels of a bilinear sample.

use warpkit_scene::Image;

use crate::{Error, check_size};

/// Enough for [`crate::MAX_SIDE`], and the size of table that a vector can look up at once.
const MAX_LEVELS: usize = 16;

/// An image prepared for drawing.
///
/// Each entry holds a texel and the one below it, and each row ends with a copy of its first
/// entry. Two neighbouring entries are thus a 2 x 2 square, wrapped round at the edges. That costs
/// twice the memory and saves three of every four loads. The two texels' bytes alternate, red with
/// blue and green with alpha, so that one instruction blends them.
#[derive(Clone)]
pub struct Texture {
    pub(crate) entries: Vec<[u32; 2]>,
    /// One entry for each mip level. Entries past the smallest mip repeat it.
    pub(crate) widths: [i32; MAX_LEVELS],
    pub(crate) heights: [i32; MAX_LEVELS],
    pub(crate) starts: [i32; MAX_LEVELS],
    pub(crate) last_level: usize,
}

impl Texture {
    /// Prepares an image and its mips. The sides need not be powers of two. Each mip is half the
    /// size of the one before, rounded down, and each texel is the mean of the area that it covers.
    pub fn new(image: &Image) -> Result<Self, Error> {
        check_size("texture", image.size(), 1)?;
        let sizes = std::iter::successors(Some(image.size()), |&size| next_mip(size));
        let count = sizes.map(|(width, height)| (width as usize + 1) * height as usize).sum();
        let mut texture = Texture {
            entries: Vec::with_capacity(count),
            widths: [1; _],
            heights: [1; _],
            starts: [0; _],
            last_level: 0,
        };
        let mut level = std::borrow::Cow::Borrowed(image);
        loop {
            texture.append(&level);
            let Some((width, height)) = next_mip(level.size()) else { return Ok(texture) };
            level = std::borrow::Cow::Owned(level.resized(width, height));
            texture.last_level += 1;
        }
    }

    /// Returns the full-size image, so that a benchmark can give it to another renderer.
    #[doc(hidden)]
    pub fn to_image(&self) -> Image {
        let (width, height) = (self.widths[0] as u32, self.heights[0] as u32);
        Image::from_fn(width, height, |x, y| {
            let entry = self.entries[(y * (width + 1) + x) as usize];
            let [[red, _, blue, _], [green, _, alpha, _]] = entry.map(u32::to_le_bytes);
            [red, green, blue, alpha]
        })
    }

    /// The width and the height of the full-size image.
    #[inline(always)]
    pub(crate) fn sides(&self) -> [f32; 2] {
        [self.widths[0] as f32, self.heights[0] as f32]
    }

    fn append(&mut self, image: &Image) {
        let (width, height) = image.size();
        self.widths[self.last_level] = width as i32;
        self.heights[self.last_level] = height as i32;
        self.starts[self.last_level..].fill(self.entries.len() as i32);
        let rows = image.pixels().chunks_exact(width as usize);
        for (upper, lower) in rows.clone().zip(rows.cycle().skip(1)) {
            self.entries
                .extend(upper.iter().zip(lower).map(|(&upper, &lower)| entry(upper, lower)));
            self.entries.push(entry(upper[0], lower[0]));
        }
    }
}

fn next_mip((width, height): (u32, u32)) -> Option<(u32, u32)> {
    (width > 1 || height > 1).then_some(((width / 2).max(1), (height / 2).max(1)))
}

#[inline(always)]
fn entry(upper: [u8; 4], lower: [u8; 4]) -> [u32; 2] {
    const RED_BLUE: u32 = 0x00FF_00FF;
    let (upper, lower) = (u32::from_le_bytes(upper), u32::from_le_bytes(lower));
    [upper & RED_BLUE | (lower & RED_BLUE) << 8, upper >> 8 & RED_BLUE | lower & !RED_BLUE]
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.widths[0], self.heights[0])
    }
}
