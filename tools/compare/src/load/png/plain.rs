//! A faster way to read the kind of PNG that nearly every screenshot is.
//!
//! These functions return `None` for anything unusual or damaged. The `png` crate then reads the
//! file, so it alone decides what is refused, and why.

use super::filter::Rows;
use super::scanlines::Scanlines;

pub(in crate::load) type Pixels = Vec<[u8; 4]>;

/// Decodes a file into `pixels`, and returns its size.
pub(super) fn decode(file: &[u8], pixels: &mut Pixels) -> Option<(u32, u32)> {
    let scanlines = Scanlines::open(file)?;
    let (size, rows) = (scanlines.size, Rows::new(scanlines.row_length(), scanlines.channels));
    make_room(pixels, size);
    decode_rest(scanlines, rows, pixels)?;
    Some(size)
}

/// Decodes the first file into `pixels`, and returns its size. The second file is only checked
/// against each row, until one differs. Its pixels are returned if that happens, in the memory that
/// `spare` gives.
pub(in crate::load) fn decode_pair(
    files: [&[u8]; 2],
    pixels: &mut Pixels,
    spare: impl FnOnce() -> Pixels,
) -> Option<((u32, u32), Option<Pixels>)> {
    let (mut first, mut second) = (Scanlines::open(files[0])?, Scanlines::open(files[1])?);
    let (size, width) = (first.size, first.size.0 as usize);
    if (second.size, second.channels) != (size, first.channels) {
        return None;
    }
    make_room(pixels, size);
    let mut rows = Rows::new(first.row_length(), first.channels);
    for start in (0..pixels.len()).step_by(width) {
        let (one, other) = (first.next_row()?, second.next_row()?);
        let end = start + width;
        rows.advance(one.filter, one.residuals);
        rows.store(&mut pixels[start..end]);
        if one == other || rows.would_give_current(other.filter, other.residuals) {
            continue;
        }
        let (mut other_rows, mut other_pixels) = (rows.clone(), spare());
        make_room(&mut other_pixels, size);
        other_pixels[..start].copy_from_slice(&pixels[..start]);
        other_rows.redo(other.filter, other.residuals);
        other_rows.store(&mut other_pixels[start..end]);
        decode_rest(first, rows, &mut pixels[end..])?;
        decode_rest(second, other_rows, &mut other_pixels[end..])?;
        return Some((size, Some(other_pixels)));
    }
    first.finish()?;
    second.finish()?;
    Some((size, None))
}

fn decode_rest(mut scanlines: Scanlines, mut rows: Rows, pixels: &mut [[u8; 4]]) -> Option<()> {
    for line in pixels.chunks_exact_mut(scanlines.size.0 as usize) {
        let stored = scanlines.next_row()?;
        rows.advance(stored.filter, stored.residuals);
        rows.store(line);
    }
    scanlines.finish()
}

fn make_room(pixels: &mut Pixels, (width, height): (u32, u32)) {
    let count = width as usize * height as usize;
    if pixels.len() < count {
        // New memory is already zero, which `resize` would not make use of.
        *pixels = vec![[0; 4]; count];
    }
    pixels.truncate(count);
}

#[cfg(test)]
mod tests {
    use png::{ColorType, Compression, Filter};

    use super::*;

    const FILTERS: [Filter; 6] =
        [Filter::NoFilter, Filter::Sub, Filter::Up, Filter::Avg, Filter::Paeth, Filter::Adaptive];

    /// Noise in which stretches repeat, so that the compressor refers back.
    fn picture((width, height): (u32, u32), color: ColorType) -> Pixels {
        let pixel = |index: u32| {
            let hash = (index % 5003).pow(2).wrapping_mul(2_654_435_761);
            let [r, g, b, a] = (hash ^ hash >> 15).to_le_bytes();
            [r, g & 3, b, if color == ColorType::Rgb { 255 } else { a }]
        };
        (0..width * height).map(pixel).collect()
    }

    fn encode(pixels: &Pixels, size: (u32, u32), color: ColorType, filter: Filter) -> Vec<u8> {
        let samples: Vec<u8> =
            pixels.iter().flat_map(|pixel| &pixel[..color.samples()]).copied().collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(color);
        encoder.set_compression(Compression::Balanced);
        encoder.set_filter(filter);
        let mut writer = encoder.write_header().unwrap();
        let mut stream = writer.stream_writer_with_size(1000).unwrap();
        std::io::Write::write_all(&mut stream, &samples).unwrap();
        stream.finish().unwrap();
        writer.finish().unwrap();
        file
    }

    #[test]
    fn every_filter_is_decoded_at_every_size() {
        for size in [(1, 1), (2, 3), (7, 5), (333, 300), (90_000, 2)] {
            for color in [ColorType::Rgb, ColorType::Rgba] {
                let expected = picture(size, color);
                for filter in FILTERS {
                    let mut pixels = vec![[7; 4]; 20];
                    let file = encode(&expected, size, color, filter);
                    assert_eq!(decode(&file, &mut pixels), Some(size));
                    assert!(pixels == expected, "{size:?} {color:?} {filter:?}");
                }
            }
        }
    }

    #[test]
    fn a_pair_differs_exactly_when_one_of_its_bytes_does() {
        let size = (13, 3);
        for color in [ColorType::Rgb, ColorType::Rgba] {
            let expected = picture(size, color);
            let first = encode(&expected, size, color, Filter::Paeth);
            for filter in FILTERS {
                let read = |actual: &Pixels| {
                    let (second, mut pixels) = (encode(actual, size, color, filter), Vec::new());
                    let (_, other) = decode_pair([&first, &second], &mut pixels, Vec::new).unwrap();
                    assert_eq!(pixels, expected);
                    other
                };
                assert_eq!(read(&expected), None);
                for byte in 0..expected.len() * color.samples() {
                    let mut actual = expected.clone();
                    actual[byte / color.samples()][byte % color.samples()] ^= 1;
                    assert_eq!(read(&actual), Some(actual));
                }
            }
        }
    }

    fn assert_declined(good: &[u8], bad: &[u8]) {
        assert_eq!(decode(bad, &mut Vec::new()), None);
        for files in [[good, bad], [bad, good]] {
            assert_eq!(decode_pair(files, &mut Vec::new(), Vec::new), None);
        }
    }

    #[test]
    fn a_damaged_file_is_left_to_the_full_decoder() {
        let (size, color) = ((5, 4), ColorType::Rgb);
        let good = encode(&picture(size, color), size, color, Filter::Paeth);
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            assert_declined(&good, &flipped);
            assert_declined(&good, &good[..at]);
        }
    }

    #[test]
    fn damaged_data_in_sound_chunks_is_left_to_the_full_decoder() {
        let file = |data: &[u8]| {
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, 1, 1);
            encoder.set_color(ColorType::Rgb);
            encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, data).unwrap();
            file
        };
        let mut data = fdeflate::compress_to_vec(&[0, 1, 2, 3]);
        let good = file(&data);
        assert_eq!(decode(&good, &mut Vec::new()), Some((1, 1)));
        for rows in [&[0, 1, 2][..], &[0, 1, 2, 3, 4], &[5, 1, 2, 3]] {
            assert_declined(&good, &file(&fdeflate::compress_to_vec(rows)));
        }
        assert_declined(&good, &file(&data[..data.len() - 1]));
        *data.last_mut().unwrap() ^= 1;
        assert_declined(&good, &file(&data));
    }
}
