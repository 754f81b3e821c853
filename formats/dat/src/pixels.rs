//! A RenderSurface's pixel formats, decoded to straight RGBA.

mod skim;

use warpkit_jpeg::{Error as JpegError, Jpeg};

use crate::Fault;
use crate::records::{Color, RenderSurface};

/// The longest side of an image that is decoded.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// The largest number of pixels in an image that is decoded.
pub const MAX_IMAGE_PIXELS: u64 = 4096 * 4096;
const SIZE_OFFSET: u64 = 8;
const FORMAT_OFFSET: u64 = 16;
const LENGTH_OFFSET: u64 = 20;
const DATA_OFFSET: u64 = 24;

/// Direct3D 9's format numbers, and the game's own.
#[binrw::binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct PixelFormat(pub u32);

impl PixelFormat {
    /// Three bytes for each pixel, stored as blue, green, red.
    pub const R8G8B8: Self = Self(20);
    /// Four bytes for each pixel, stored as blue, green, red, alpha.
    pub const A8R8G8B8: Self = Self(21);
    /// Four bytes for each pixel, stored as blue, green, red and an unused byte.
    pub const X8R8G8B8: Self = Self(22);
    /// 16 bits for each pixel: 5 of red, 6 of green and 5 of blue.
    pub const R5G6B5: Self = Self(23);
    /// 16 bits for each pixel: an unused bit and 5 of each colour.
    pub const X1R5G5B5: Self = Self(24);
    /// 16 bits for each pixel: 1 of alpha and 5 of each colour.
    pub const A1R5G5B5: Self = Self(25);
    /// 16 bits for each pixel: 4 of alpha and 4 of each colour.
    pub const A4R4G4B4: Self = Self(26);
    /// One byte of alpha for each pixel.
    pub const A8: Self = Self(28);
    /// 16 bits for each pixel: 4 unused and 4 of each colour.
    pub const X4R4G4B4: Self = Self(30);
    /// Four bytes for each pixel, stored as red, green, blue, alpha.
    pub const A8B8G8R8: Self = Self(32);
    /// Four bytes for each pixel, stored as red, green, blue and an unused byte.
    pub const X8B8G8R8: Self = Self(33);
    /// An 8-bit palette index for each pixel.
    pub const P8: Self = Self(41);
    /// A 16-bit palette index for each pixel.
    pub const INDEX16: Self = Self(101);
    /// A terrain texture. We read it as red, green, blue, but other readers disagree on the order.
    pub const LANDSCAPE_RGB: Self = Self(243);
    /// A terrain mask, with one byte of alpha for each pixel.
    pub const LANDSCAPE_ALPHA: Self = Self(244);
    /// A whole JPEG file.
    pub const JPEG: Self = Self(500);
    /// Compressed blocks of 4x4 pixels, with one bit of alpha.
    pub const DXT1: Self = Self(u32::from_le_bytes(*b"DXT1"));
    /// Compressed blocks of 4x4 pixels, with four bits of alpha.
    pub const DXT3: Self = Self(u32::from_le_bytes(*b"DXT3"));
    /// Compressed blocks of 4x4 pixels, with interpolated alpha.
    pub const DXT5: Self = Self(u32::from_le_bytes(*b"DXT5"));

    /// Whether the pixels are indices into a palette.
    pub fn is_indexed(self) -> bool {
        matches!(self, Self::P8 | Self::INDEX16)
    }

    fn layout(self) -> Option<Layout> {
        use Layout::{Blocks, Direct, Indexed, Jpeg};
        Some(match self {
            Self::R8G8B8 => Direct(3, |p| [p[2], p[1], p[0], 255]),
            Self::A8R8G8B8 => Direct(4, |p| [p[2], p[1], p[0], p[3]]),
            Self::X8R8G8B8 => Direct(4, |p| [p[2], p[1], p[0], 255]),
            Self::A8B8G8R8 => Direct(4, |p| [p[0], p[1], p[2], p[3]]),
            Self::X8B8G8R8 => Direct(4, |p| [p[0], p[1], p[2], 255]),
            Self::LANDSCAPE_RGB => Direct(3, |p| [p[0], p[1], p[2], 255]),
            Self::A8 | Self::LANDSCAPE_ALPHA => Direct(1, |p| [255, 255, 255, p[0]]),
            Self::R5G6B5 => Direct(2, |p| unpack(p, [5, 6, 5, 0])),
            Self::X1R5G5B5 => Direct(2, |p| unpack(p, [5, 5, 5, 0])),
            Self::A1R5G5B5 => Direct(2, |p| unpack(p, [5, 5, 5, 1])),
            Self::X4R4G4B4 => Direct(2, |p| unpack(p, [4, 4, 4, 0])),
            Self::A4R4G4B4 => Direct(2, |p| unpack(p, [4, 4, 4, 4])),
            Self::P8 => Indexed(1),
            Self::INDEX16 => Indexed(2),
            Self::DXT1 => Blocks(8, bcdec_rs::bc1),
            Self::DXT3 => Blocks(16, bcdec_rs::bc2),
            Self::DXT5 => Blocks(16, bcdec_rs::bc3),
            Self::JPEG => Jpeg,
            _ => return None,
        })
    }
}

/// How pixels are stored, with the bytes that one pixel or block takes.
enum Layout {
    Direct(usize, fn(&[u8]) -> [u8; 4]),
    Indexed(usize),
    Blocks(usize, fn(&[u8], &mut [u8], usize)),
    Jpeg,
}

/// Splits a 16-bit pixel whose blue is lowest, and scales each channel to the full 0 to 255.
fn unpack(pixel: &[u8], [red, green, blue, alpha]: [u32; 4]) -> [u8; 4] {
    let word = u32::from(u16::from_le_bytes([pixel[0], pixel[1]]));
    let channel = |shift: u32, bits: u32| {
        let most = (1 << bits) - 1;
        ((word >> shift & most) * 255 + most / 2).checked_div(most).unwrap_or(255) as u8
    };
    [
        channel(blue + green, red),
        channel(blue, green),
        channel(0, blue),
        channel(blue + green + red, alpha),
    ]
}

/// A decoded image: straight RGBA, top row first.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes for each pixel: red, green, blue and alpha.
    pub rgba: Vec<u8>,
}

impl RenderSurface {
    /// Decodes the image. Only the indexed formats need `palette`. An image that stores only alpha
    /// comes out white, with that alpha.
    pub fn pixels(&self, palette: &[Color]) -> Result<Pixels, Fault> {
        let rgba = match self.checked_layout(self.data.len())? {
            Layout::Jpeg => return self.jpeg(),
            Layout::Direct(size, decode) => {
                self.data.chunks_exact(size).map(decode).collect::<Vec<_>>().into_flattened()
            }
            Layout::Blocks(size, decode) => self.blocks(size, decode),
            Layout::Indexed(size) => {
                self.check_indices(size, palette.len())?;
                let color = |index: u16| palette[usize::from(index)].rgba();
                let colors: Vec<_> = match size {
                    1 => self.data.iter().map(|&index| color(index.into())).collect(),
                    _ => (self.data.as_chunks().0.iter())
                        .map(|&pair| color(u16::from_le_bytes(pair)))
                        .collect(),
                };
                colors.into_flattened()
            }
        };
        Ok(Pixels { width: self.width, height: self.height, rgba })
    }

    /// Fails exactly when [`Self::pixels`] would with a palette of this length, at far less cost.
    pub fn check_pixels(&self, palette_length: usize) -> Result<(), Fault> {
        match self.checked_layout(self.data.len())? {
            Layout::Jpeg => self.open_jpeg(Jpeg::open_to_check)?.check().map_err(broken_jpeg),
            Layout::Indexed(size) => self.check_indices(size, palette_length),
            Layout::Direct(..) | Layout::Blocks(..) => Ok(()),
        }
    }

    /// `found` is the length of the pixels in bytes.
    fn checked_layout(&self, found: usize) -> Result<Layout, Fault> {
        let layout = self.format.layout().ok_or_else(|| {
            Fault::unsupported(
                FORMAT_OFFSET,
                format!("pixel format {} has no decoder", self.format.0),
            )
        })?;
        let (width, height) = (u128::from(self.width), u128::from(self.height));
        let expected = match layout {
            Layout::Jpeg => return Ok(layout),
            Layout::Direct(size, _) | Layout::Indexed(size) => width * height * size as u128,
            Layout::Blocks(size, _) => width.div_ceil(4) * height.div_ceil(4) * size as u128,
        };
        if found as u128 != expected {
            let problem =
                format!("found {found} bytes of pixels, expected {expected} for {width}x{height}");
            return Err(Fault::corrupt(LENGTH_OFFSET, problem));
        }
        check_size(self.width, self.height)?;
        Ok(layout)
    }

    fn check_indices(&self, size: usize, colors: usize) -> Result<(), Fault> {
        let highest = highest_index(&self.data, size);
        if usize::from(highest) < colors {
            return Ok(());
        }
        let place = self.data.chunks_exact(size).position(|pixel| index(pixel) == highest.into());
        let problem = format!("found palette index {highest}, expected one below {colors}");
        Err(Fault::corrupt(DATA_OFFSET + (place.unwrap_or(0) * size) as u64, problem))
    }

    fn blocks(&self, size: usize, decode: fn(&[u8], &mut [u8], usize)) -> Vec<u8> {
        let (width, height) = (self.width as usize, self.height as usize);
        let across = width.div_ceil(4);
        let pitch = across * 16;
        let mut padded = vec![0; pitch * height.next_multiple_of(4)];
        for (number, block) in self.data.chunks_exact(size).enumerate() {
            decode(block, &mut padded[number / across * 4 * pitch + number % across * 16..], pitch);
        }
        if pitch == width * 4 {
            padded.truncate(pitch * height);
            return padded;
        }
        padded.chunks(pitch).take(height).map(|row| &row[..width * 4]).collect::<Vec<_>>().concat()
    }

    fn open_jpeg(&self, open: fn(&[u8]) -> Result<Jpeg, JpegError>) -> Result<Jpeg, Fault> {
        let jpeg = open(&self.data).map_err(broken_jpeg)?;
        let (width, height) = jpeg.size();
        check_size(width, height).map(|()| jpeg)
    }

    fn jpeg(&self) -> Result<Pixels, Fault> {
        let jpeg = self.open_jpeg(Jpeg::open)?;
        let (width, height) = jpeg.size();
        Ok(Pixels { width, height, rgba: jpeg.pixels().map_err(broken_jpeg)?.into_flattened() })
    }
}

fn broken_jpeg(cause: JpegError) -> Fault {
    Fault::corrupt(DATA_OFFSET, format!("its JPEG is broken ({cause})"))
}

/// The compiler can vectorise a search for the highest index, but not for the first bad one.
fn highest_index(pixels: &[u8], size: usize) -> u16 {
    match size {
        1 => pixels.iter().fold(0, |most, &index| most.max(index)).into(),
        _ => pixels.as_chunks().0.iter().fold(0, |most, &pair| u16::from_le_bytes(pair).max(most)),
    }
}

fn index(pixel: &[u8]) -> usize {
    pixel.iter().rev().fold(0, |index, &byte| index << 8 | usize::from(byte))
}

fn check_size(width: u32, height: u32) -> Result<(), Fault> {
    if width == 0 || height == 0 {
        let problem = format!("found a size of {width}x{height}, expected 1x1 or more");
        return Err(Fault::corrupt(SIZE_OFFSET, problem));
    }
    if width.max(height) > MAX_IMAGE_SIDE || u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS
    {
        let problem = format!(
            "{width}x{height} is past the image size limit of {MAX_IMAGE_PIXELS} pixels, or {MAX_IMAGE_SIDE} on a side"
        );
        return Err(Fault::unsupported(SIZE_OFFSET, problem));
    }
    Ok(())
}
