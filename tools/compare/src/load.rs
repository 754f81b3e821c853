//! Reads pictures as screenshots come.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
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
    let pixels = match DynamicImage::from_decoder(decoder).map_err(broken)? {
        DynamicImage::ImageRgb8(rgb) => rgb
            .as_raw()
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| [red, green, blue, 255])
            .collect(),
        other => other.into_rgba8().as_raw().as_chunks().0.to_vec(),
    };
    Image::from_pixels(width, height, pixels)
        .ok_or_else(|| fail("it has fewer pixels than it states".into()))
}
