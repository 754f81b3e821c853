//! TGA, with the alpha that its header and its extension area declare.

use std::io::Cursor;

use image::ImageFormat;
use image::codecs::tga::TgaDecoder;

use super::{Decoded, Problem, number_at};

const HEADER_LENGTH: usize = 18;
const IMAGE_TYPE: usize = 2;
const PALETTE_LENGTH: usize = 5;
/// Its low four bits count the bits of alpha, and its top two say how rows are interleaved.
const DESCRIPTOR: usize = 17;

const FOOTER_SIGNATURE: &[u8] = b"TRUEVISION-XFILE.\0";
/// Where the extension area says what the alpha bits mean. Below `STRAIGHT`, they are not alpha.
const ALPHA_KIND: usize = 494;
const STRAIGHT: u8 = 3;
const PREMULTIPLIED: u8 = 4;

pub(super) fn decode(bytes: &[u8], buffer: Vec<[u8; 4]>) -> Result<Decoded, Problem> {
    let is_known_type = matches!(bytes.get(IMAGE_TYPE), Some(1..=3 | 9..=11));
    if !is_known_type || TgaDecoder::new(Cursor::new(bytes)).is_err() {
        return Err("expected a PNG, BMP, JPEG or TGA file".into());
    }
    let mut decoded = Decoded::of(bytes, ImageFormat::Tga, buffer)
        .map_err(|problem| format!("it starts like a TGA file, but {problem}"))?;
    if bytes[DESCRIPTOR] >> 6 != 0 {
        return Err("its rows are interleaved, which is not supported. Save it as a PNG".into());
    }
    let (alpha_bits, alpha_kind) = (bytes[DESCRIPTOR] & 0xF, alpha_kind(bytes));
    if alpha_bits == 1 {
        for (pixel, alpha) in decoded.pixels.iter_mut().zip(single_bit_alpha(bytes)?) {
            pixel[3] = alpha;
        }
    }
    if alpha_bits == 0 || alpha_kind.is_some_and(|kind| kind < STRAIGHT) {
        decoded.make_opaque_if_alpha_is_unused();
    }
    if alpha_kind == Some(PREMULTIPLIED) && decoded.pixels.iter().any(|pixel| pixel[3] < 255) {
        decoded.loss = Some("its alpha is premultiplied. Save it with straight alpha".into());
    }
    Ok(decoded)
}

fn alpha_kind(bytes: &[u8]) -> Option<u8> {
    let footer = bytes.strip_suffix(FOOTER_SIGNATURE)?.last_chunk::<8>()?;
    let extension_area = Some(number_at(footer, 0, 4) as usize).filter(|&offset| offset > 0)?;
    bytes.get(extension_area..)?.get(ALPHA_KIND).copied()
}

/// The decoder drops the top bit of a 16-bit colour, so a copy is decoded in which that bit shows.
fn single_bit_alpha(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut copy = bytes.to_vec();
    let has_palette = matches!(bytes[IMAGE_TYPE], 1 | 9);
    if has_palette {
        let palette = &mut copy[HEADER_LENGTH + usize::from(bytes[0])..];
        let length = number_at(bytes, PALETTE_LENGTH, 2) as usize;
        for entry in palette.as_chunks_mut().0.iter_mut().take(length) {
            *entry = if entry[1] >= 0x80 { [0xFF; 2] } else { [0; 2] };
        }
    } else {
        // Read as grey with alpha, the high byte becomes the alpha.
        copy[IMAGE_TYPE] += 1;
        copy[DESCRIPTOR] = bytes[DESCRIPTOR] & 0xF0 | 8;
    }
    let channel = if has_palette { 0 } else { 3 };
    let pixels = Decoded::of(&copy, ImageFormat::Tga, Vec::new())?.pixels;
    Ok(pixels.iter().map(|pixel| if pixel[channel] >= 0x80 { 255 } else { 0 }).collect())
}
