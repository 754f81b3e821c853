//! Reads pictures in the formats that screenshots are saved in.

mod bmp;
mod png;
mod tga;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use warpkit_jpeg::Jpeg;
use warpkit_scene::Image;

/// The largest picture that is read, in pixels. It is a little more than 8K.
const MAX_PIXELS: u64 = 1 << 25;

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the picture {path}: {problem}")]
pub struct Error {
    path: PathBuf,
    problem: String,
}

impl Error {
    fn new(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.into(), problem: problem.to_string() }
    }
}

/// What is wrong with a file, before its name is added.
type Problem = Box<dyn std::error::Error>;

/// A picture with 8 bits for each channel.
struct Decoded {
    size: (u32, u32),
    pixels: Vec<[u8; 4]>,
    /// What the file holds that the pixels do not, and what to do about it.
    loss: Option<String>,
}

/// Reads a PNG, BMP, TGA or JPEG, whatever the file is called. A picture without alpha is opaque,
/// and a file that is not complete is refused.
///
/// Deeper channels are rounded to 8 bits, and an animation gives its first frame. To compare
/// pictures, use [`load_whole`].
pub fn load(path: &Path) -> Result<Image, Error> {
    decode(path, &read(path)?)
}

/// As [`load`], but it refuses a file that holds more than the image would: several frames, or
/// values that 8 bits cannot express. Two files that give the same image are the same picture.
pub fn load_whole(path: &Path) -> Result<Image, Error> {
    decode_whole(path, &read(path)?, None)
}

/// Like [`load`], for bytes that have already been read. `path` is only used in messages.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Image, Error> {
    decode_reusing(path, bytes, None)
}

/// Like [`decode`], but reuses the memory of an image that is no longer needed. Allocating fresh
/// memory takes a fifth of the decoding time.
pub fn decode_reusing(path: &Path, bytes: &[u8], spare: Option<Image>) -> Result<Image, Error> {
    by_format(bytes, spare).and_then(Decoded::into_image).map_err(|it| Error::new(path, it))
}

/// Like [`decode_reusing`], but refuses the same files as [`load_whole`].
pub fn decode_whole(path: &Path, bytes: &[u8], spare: Option<Image>) -> Result<Image, Error> {
    let whole = by_format(bytes, spare).and_then(|decoded| match decoded.loss {
        Some(loss) => Err(loss.into()),
        None => decoded.into_image(),
    });
    whole.map_err(|problem| Error::new(path, problem))
}

/// Decodes an expected and an actual file as [`decode_whole`] does, but faster where they agree.
/// The actual picture may be left out if it equals the expected one. `spare` gives images whose
/// memory can be reused.
#[doc(hidden)]
pub fn decode_pair(
    (expected_path, expected): (&Path, &[u8]),
    (actual_path, actual): (&Path, &[u8]),
    spare: impl Fn() -> Option<Image>,
) -> Result<(Image, Option<Image>), Error> {
    if expected == actual {
        return Ok((decode_whole(expected_path, expected, spare())?, None));
    }
    let buffer = || spare().map(Image::into_pixels).unwrap_or_default();
    let mut pixels = buffer();
    if let Some((size, other)) = png::plain::decode_pair([expected, actual], &mut pixels, buffer) {
        let image = |pixels| Image::from_pixels(size.0, size.1, pixels).expect("each row was read");
        return Ok((image(pixels), other.map(image)));
    }
    let unused = Image::from_pixels(pixels.len() as u32, 1, pixels);
    let actual = decode_whole(actual_path, actual, unused)?;
    Ok((decode_whole(expected_path, expected, spare())?, Some(actual)))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::new(path, cause))
}

fn by_format(bytes: &[u8], spare: Option<Image>) -> Result<Decoded, Problem> {
    warpkit_text::refuse_lfs_pointer(bytes)?;
    let buffer = spare.map(Image::into_pixels).unwrap_or_default();
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => png::decode(bytes, buffer),
        Ok(ImageFormat::Bmp) => bmp::decode(bytes, buffer),
        Ok(ImageFormat::Jpeg) => jpeg(bytes),
        // TGA is the only one of these formats that has no signature.
        _ => tga::decode(bytes, buffer),
    }
}

fn jpeg(bytes: &[u8]) -> Result<Decoded, Problem> {
    let jpeg = Jpeg::open(bytes)?;
    let (size, orientation) = (jpeg.size(), jpeg.exif().and_then(Orientation::from_exif_chunk));
    pixel_count(size)?;
    Ok(Decoded { size, pixels: jpeg.pixels()?, loss: None }.turned(orientation))
}

impl Decoded {
    /// Decodes a BMP or a TGA. The usual forms are decoded in place, since a second buffer costs a
    /// quarter of the time.
    fn of(bytes: &[u8], format: ImageFormat, mut pixels: Vec<[u8; 4]>) -> Result<Self, Problem> {
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
        let size = decoder.dimensions();
        let count = pixel_count(size)?;
        pixels.resize(count, [0; 4]);
        match decoder.color_type() {
            ColorType::Rgba8 => decoder.read_image(pixels.as_flattened_mut())?,
            ColorType::Rgb8 => {
                decoder.read_image(&mut pixels.as_flattened_mut()[count..])?;
                spread_rgb(&mut pixels);
            }
            _ => pixels = DynamicImage::from_decoder(decoder)?.into_rgba8().as_chunks().0.to_vec(),
        }
        Ok(Self { size, pixels, loss: None })
    }

    /// The picture as its EXIF data says that it is to be shown.
    fn turned(self, orientation: Option<Orientation>) -> Self {
        let Some(orientation) = orientation.filter(|&it| it != Orientation::NoTransforms) else {
            return self;
        };
        let stored = RgbaImage::from_raw(self.size.0, self.size.1, self.pixels.into_flattened());
        let mut image = DynamicImage::from(stored.expect("each pixel has four bytes"));
        image.apply_orientation(orientation);
        let image = image.into_rgba8();
        Self { size: image.dimensions(), pixels: image.as_chunks().0.to_vec(), loss: self.loss }
    }

    /// Some headers do not say whether the fourth byte is alpha. If it is zero in every pixel, it
    /// is padding.
    fn make_opaque_if_alpha_is_unused(&mut self) {
        if self.pixels.iter().all(|pixel| pixel[3] == 0) {
            for pixel in &mut self.pixels {
                pixel[3] = 255;
            }
        }
    }

    fn into_image(self) -> Result<Image, Problem> {
        Image::from_pixels(self.size.0, self.size.1, self.pixels)
            .ok_or_else(|| "it has fewer pixels than it states".into())
    }
}

fn pixel_count((width, height): (u32, u32)) -> Result<usize, Problem> {
    match u64::from(width) * u64::from(height) {
        count @ 1..=MAX_PIXELS => Ok(count as usize),
        _ => Err(format!(
            "{width}x{height} is outside the picture size limit of 1 to {MAX_PIXELS} pixels"
        )
        .into()),
    }
}

fn too_deep(bits: u32) -> String {
    format!(
        "its channels have {bits} bits, and pictures are compared with 8, which could hide a \
         difference. Save it with 8 bits for each channel"
    )
}

/// A little-endian number of a header, or 0 past the end of the file.
fn number_at(bytes: &[u8], offset: usize, length: usize) -> u32 {
    let field = bytes.get(offset..offset + length).unwrap_or_default();
    field.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// Makes opaque pixels of the RGB triples that fill the last three quarters of `pixels`.
fn spread_rgb(pixels: &mut [[u8; 4]]) {
    const RUN: usize = 256;
    let (count, mut run) = (pixels.len(), [0; 3 * RUN + 1]);
    for first in (0..count).step_by(RUN) {
        let length = RUN.min(count - first);
        run[..3 * length]
            .copy_from_slice(&pixels.as_flattened()[count + 3 * first..][..3 * length]);
        for (index, pixel) in (0..RUN).zip(&mut pixels[first..]) {
            let word = u32::from_le_bytes(*run[3 * index..].first_chunk().expect("one byte spare"));
            *pixel = (word | 0xFF00_0000).to_le_bytes();
        }
    }
}
