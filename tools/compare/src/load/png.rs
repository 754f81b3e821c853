//! PNG, read to its end with every checksum.

mod filter;
pub(super) mod plain;
mod scanlines;

use std::io::{Cursor, ErrorKind};

use image::metadata::Orientation;
use png::{BitDepth, ColorType, DecodeOptions, Decoder, DecodingError, Transformations};

use super::{Decoded, Problem, pixel_count, spread_rgb, too_deep};

fn decoder(bytes: &[u8]) -> Decoder<Cursor<&[u8]>> {
    let mut options = DecodeOptions::default();
    options.set_ignore_checksums(false);
    // A transparent colour is in such a chunk.
    options.set_skip_ancillary_crc_failures(false);
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    let mut decoder = Decoder::new_with_options(Cursor::new(bytes), options);
    decoder.set_limits(png::Limits { bytes: 512 << 20 });
    decoder.set_transformations(Transformations::EXPAND);
    decoder
}

pub(super) fn decode(bytes: &[u8], mut pixels: Vec<[u8; 4]>) -> Result<Decoded, Problem> {
    if let Some(size) = plain::decode(bytes, &mut pixels) {
        return Ok(Decoded { size, pixels, loss: None });
    }
    let mut decoder = decoder(bytes);
    let size = decoder.read_header_info().map_err(explained)?.size();
    let count = pixel_count(size)?;
    let mut reader = decoder.read_info().map_err(explained)?;
    let info = reader.info();
    let orientation = info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    // The still picture of an animation need not be one of its frames.
    let frames = info.animation_control.map(|animation| animation.num_frames);
    let frames = frames.filter(|&frames| frames > 1 || info.frame_control.is_none());

    pixels.resize(count, [0; 4]);
    let mut is_exact = true;
    match reader.output_color_type() {
        (ColorType::Rgba, BitDepth::Eight) => {
            reader.next_frame(pixels.as_flattened_mut()).map_err(explained)?;
        }
        (ColorType::Rgb, BitDepth::Eight) => {
            reader.next_frame(&mut pixels.as_flattened_mut()[count..]).map_err(explained)?;
            spread_rgb(&mut pixels);
        }
        (color, depth) => {
            let mut samples = vec![0; count * color.samples() * (depth as usize).div_ceil(8)];
            reader.next_frame(&mut samples).map_err(explained)?;
            if depth == BitDepth::Sixteen {
                let pairs = samples.as_chunks().0;
                is_exact = pairs.iter().all(|[high, low]| high == low);
                samples = pairs.iter().map(|&pair| rounded(u16::from_be_bytes(pair))).collect();
            }
            for (pixel, stored) in pixels.iter_mut().zip(samples.chunks_exact(color.samples())) {
                *pixel = rgba(stored);
            }
        }
    }
    reader.finish().map_err(explained)?;

    let loss = match frames {
        Some(frames) => Some(format!(
            "it is an animation of {frames} frames, and only its first picture would be compared. \
             Save the frames as numbered pictures in a folder"
        )),
        None => (!is_exact).then(|| too_deep(16)),
    };
    Ok(Decoded { size, pixels, loss }.turned(orientation))
}

fn rounded(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

fn rgba(samples: &[u8]) -> [u8; 4] {
    match *samples {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [samples[0], samples[1], samples[2], samples.get(3).copied().unwrap_or(255)],
    }
}

fn explained(error: DecodingError) -> Problem {
    match error {
        DecodingError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            "it is cut short: the file stops before the end of the PNG".into()
        }
        other => format!("its PNG data is damaged: {other}").into(),
    }
}
