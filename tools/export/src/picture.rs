//! Writes PNG files, and reads back the note that one may carry.

use warpkit_scene::Image;

use crate::Error;

const NOTE_KEYWORD: &str = "warpkit";

/// Encodes a PNG, as RGB if every pixel is opaque, and as RGBA otherwise.
pub fn png(image: &Image) -> Result<Vec<u8>, Error> {
    encode(image, None)
}

/// Like [`png()`], but adds a text chunk that [`png_note`] reads back.
pub fn png_with_note(image: &Image, note: &str) -> Result<Vec<u8>, Error> {
    encode(image, Some(note))
}

/// Reads the note that [`png_with_note`] stored. Returns `None` if the bytes are not a PNG or have
/// no note.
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
            if opaque {
                writer.write_image_data(&rgb(image))?;
            } else {
                writer.write_image_data(image.pixels().as_flattened())?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(file: &[u8]) -> Vec<u8> {
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut samples).unwrap();
        samples
    }

    #[test]
    fn alpha_is_stored_only_if_a_pixel_needs_it() {
        let mut image = Image::filled(2, 1, [1, 2, 3, 255]);
        assert_eq!(decoded(&png(&image).unwrap()), [1, 2, 3, 1, 2, 3]);
        image.pixels_mut()[1] = [4, 5, 6, 7];
        assert_eq!(decoded(&png(&image).unwrap()), [1, 2, 3, 255, 4, 5, 6, 7]);
    }

    #[test]
    fn a_note_is_read_back_and_leaves_the_pixels_alone() {
        let image = Image::filled(1, 1, [1, 2, 3, 255]);
        let file = png_with_note(&image, "größe\n∞").unwrap();
        assert_eq!(png_note(&file).unwrap(), "größe\n∞");
        assert_eq!(decoded(&file), [1, 2, 3]);
        assert_eq!(png_note(&png(&image).unwrap()), None);
        assert_eq!(png_note(b"not a picture"), None);
    }
}
