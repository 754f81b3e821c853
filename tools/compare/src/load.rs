//! Reads pictures as screenshots come.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use warpkit_scene::Image;

/// The most pixels of a picture that is read: 8K and a little more.
const MAX_PIXELS: u64 = 1 << 25;

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the picture {path}: {problem}")]
pub struct Error {
    path: PathBuf,
    problem: String,
}

/// Reads a PNG, BMP, TGA or JPEG, whatever the file is called. No alpha means opaque, and 16-bit
/// channels are rounded to 8.
pub fn load(path: &Path) -> Result<Image, Error> {
    let bytes = std::fs::read(path)
        .map_err(|cause| Error { path: path.into(), problem: cause.to_string() })?;
    decode(path, &bytes)
}

/// As [`load`], for bytes already read. `path` is for messages.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Image, Error> {
    decode_reusing(path, bytes, None)
}

/// As [`decode`], into the memory of an image that is done with. Fresh pages cost a fifth of the time.
pub fn decode_reusing(path: &Path, bytes: &[u8], spare: Option<Image>) -> Result<Image, Error> {
    let fail = |problem: String| Error { path: path.into(), problem };
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(fail("it is a Git LFS pointer. Run `git lfs pull`".into()));
    }
    // TGA alone has no signature.
    let signed = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let broken = |cause: image::ImageError| match signed {
        Some(_) => fail(cause.to_string()),
        None => fail("expected a PNG, BMP, JPEG or TGA file".into()),
    };
    let reader = ImageReader::with_format(Cursor::new(bytes), signed.unwrap_or(ImageFormat::Tga));
    let decoder = reader.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(fail(format!(
            "{width}x{height} is outside the picture size limit of 1 to {MAX_PIXELS} pixels"
        )));
    }
    let mut buffer = spare.map(Image::into_pixels).unwrap_or_default();
    buffer.resize(width as usize * height as usize, [0; 4]);
    let pixels = pixels(decoder, buffer).map_err(broken)?;
    Image::from_pixels(width, height, pixels)
        .ok_or_else(|| fail("it has fewer pixels than it states".into()))
}

/// The usual forms are decoded in place, since a second buffer costs a quarter of the time.
fn pixels(decoder: impl ImageDecoder, mut pixels: Vec<[u8; 4]>) -> ImageResult<Vec<[u8; 4]>> {
    let channels = match decoder.color_type() {
        ColorType::Rgb8 => 3,
        ColorType::Rgba8 => 4,
        _ => {
            return Ok(DynamicImage::from_decoder(decoder)?
                .into_rgba8()
                .as_raw()
                .as_chunks()
                .0
                .to_vec());
        }
    };
    let count = pixels.len();
    decoder.read_image(&mut pixels.as_flattened_mut()[(4 - channels) * count..])?;
    if channels == 3 {
        spread_rgb(&mut pixels);
    }
    Ok(pixels)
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
