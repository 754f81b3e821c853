//! BMP, with the alpha and the deep channels that its later headers can declare.

use image::ImageFormat;

use super::{Decoded, Problem, number_at, too_deep};

const HEADER_SIZE: usize = 14;
const BITS_PER_PIXEL: usize = 28;
const COMPRESSION: usize = 30;
/// Red, green, blue and alpha, of four bytes each.
const MASKS: usize = 54;

const UNCOMPRESSED: u32 = 0;
const BY_MASKS: u32 = 3;
const USUAL_MASKS: [u32; 4] = [0x00FF_0000, 0x0000_FF00, 0x0000_00FF, 0xFF00_0000];

pub(super) fn decode(bytes: &[u8], buffer: Vec<[u8; 4]>) -> Result<Decoded, Problem> {
    let mask_count = match number_at(bytes, HEADER_SIZE, 4) {
        ..40 => return Decoded::of(bytes, ImageFormat::Bmp, buffer),
        40..56 => 3,
        _ => 4,
    };
    let masks: Vec<u32> = (0..mask_count).map(|at| number_at(bytes, MASKS + 4 * at, 4)).collect();
    let compression = number_at(bytes, COMPRESSION, 4);
    if compression == UNCOMPRESSED
        && number_at(bytes, BITS_PER_PIXEL, 2) == 32
        && masks.get(3) == USUAL_MASKS.last()
    {
        // The decoder heeds an alpha mask only if the colours have masks too.
        let mut masked = bytes.to_vec();
        masked[COMPRESSION] = BY_MASKS as u8;
        masked[MASKS..][..16].copy_from_slice(USUAL_MASKS.map(u32::to_le_bytes).as_flattened());
        let mut decoded = Decoded::of(&masked, ImageFormat::Bmp, buffer)?;
        decoded.make_opaque_if_alpha_is_unused();
        return Ok(decoded);
    }
    let mut decoded = Decoded::of(bytes, ImageFormat::Bmp, buffer)?;
    let deepest = masks.iter().map(|mask| mask.count_ones()).fold(0, u32::max);
    if compression == BY_MASKS && deepest > 8 {
        decoded.loss = Some(too_deep(deepest));
    }
    Ok(decoded)
}
