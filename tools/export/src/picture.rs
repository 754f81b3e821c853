//! PNG.

use warpkit_scene::Image;

use crate::Error;

const NOTE_KEYWORD: &str = "warpkit";

/// Encodes RGB if every pixel is opaque, and RGBA otherwise.
pub fn png(image: &Image) -> Result<Vec<u8>, Error> {
    encode(image, None)
}

/// As [`png()`], with a text chunk that [`png_note`] reads back.
pub fn png_with_note(image: &Image, note: &str) -> Result<Vec<u8>, Error> {
    encode(image, Some(note))
}

pub fn png_note(bytes: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().ok()?;
    reader
        .info()
        .utf8_text
        .iter()
        .find(|chunk| chunk.keyword == NOTE_KEYWORD && !chunk.compressed)?
        .get_text()
        .ok()
}

fn encode(image: &Image, note: Option<&str>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let opaque = image.is_opaque();
    let encoded =
        encoder(&mut bytes, image.size(), opaque).write_header().and_then(|mut writer| {
            if let Some(note) = note {
                writer.write_text_chunk(&png::text_metadata::ITXtChunk::new(NOTE_KEYWORD, note))?;
            }
            match opaque {
                true => writer.write_image_data(&rgb(image))?,
                false => writer.write_image_data(image.pixels().as_flattened())?,
            }
            writer.finish()
        });
    encoded.map_err(|problem| Error::new("PNG", problem))?;
    Ok(bytes)
}

pub(crate) fn encoder<W: std::io::Write>(
    out: W,
    (width, height): (u32, u32),
    opaque: bool,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    // Chosen by measurement: see docs/performance.md.
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Paeth);
    encoder
}

pub(crate) fn rgb(image: &Image) -> Vec<u8> {
    let mut bytes = vec![0; image.pixels().len() * 3 + 1];
    // Whole words that overlap by a byte are quicker to store than three bytes each.
    for (index, pixel) in image.pixels().iter().enumerate() {
        bytes[index * 3..][..4].copy_from_slice(pixel);
    }
    bytes.pop();
    bytes
}
