//! Images in retail's pixel formats, and the records that lead to them.

use std::io;

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use warpkit_dat::records::{Bytes, Color, Palette, RenderSurface, Surface, SurfaceTexture};
use warpkit_dat::{Id, Kind, PixelFormat};

use super::Slot;

const PALETTE_COLORS: usize = 2048;
/// For each format: retail's count, the bits per pixel, and the side lengths to use in turn.
/// Retail's sizes are not known, so these are chosen to give its total. The images that are left
/// over are icons.
const FORMATS: &[(PixelFormat, usize, usize, &[u32])] = &[
    (PixelFormat::INDEX16, 4182, 16, &[64, 128, 128, 256]),
    (PixelFormat::DXT1, 1971, 4, &[128, 256, 512]),
    (PixelFormat::R8G8B8, 1190, 24, &[32, 64, 128, 256]),
    (PixelFormat::DXT5, 127, 8, &[256]),
    (PixelFormat::A8, 86, 8, &[256]),
    (PixelFormat::JPEG, 79, 0, &[256, 640, 256, 800]),
    (PixelFormat::LANDSCAPE_RGB, 33, 24, &[512]),
    (PixelFormat::LANDSCAPE_ALPHA, 16, 8, &[512]),
    (PixelFormat::P8, 6, 8, &[64]),
    (PixelFormat::DXT3, 5, 8, &[128]),
    (PixelFormat::R5G6B5, 3, 16, &[64]),
    (PixelFormat::A4R4G4B4, 2, 16, &[64]),
];

fn format_of(slot: Slot) -> (PixelFormat, usize, u32) {
    let mut index = slot.index;
    for &(format, count, bits, sides) in FORMATS {
        match index.checked_sub(slot.thinned(count)) {
            Some(later) => index = later,
            None => return (format, bits, sides[index % sides.len()]),
        }
    }
    (PixelFormat::A8R8G8B8, 32, if index % 32 == 31 { 256 } else { 32 })
}

pub(super) fn image(slot: Slot) -> io::Result<RenderSurface> {
    let (format, bits, side) = format_of(slot);
    let mut data = slot.noise((side * side) as usize * bits / 8);
    let mut stated = side;
    match format {
        PixelFormat::JPEG => (data, stated) = (jpeg(slot, side, side * 3 / 4)?, 0),
        PixelFormat::INDEX16 => {
            let high = (PALETTE_COLORS / 256 - 1) as u8;
            for index in data.as_chunks_mut::<2>().0.iter_mut() {
                index[1] &= high;
            }
        }
        _ => {}
    }
    Ok(RenderSurface {
        id: slot.id,
        category: 6,
        width: stated,
        height: stated,
        format,
        data: Bytes(data),
        palette: if format.is_indexed() { slot.any(Kind::Palette, 0) } else { Id(0) },
    })
}

/// Gradients with some grain, which compress about as a painting does.
fn jpeg(slot: Slot, width: u32, height: u32) -> io::Result<Vec<u8>> {
    let grain = slot.noise((width * height) as usize);
    let pixel = |(place, grain): (u32, u8)| {
        let (x, y) = (place % width * 200 / width, place / width * 200 / height);
        [x, y, (x + y) / 2].map(|level| level as u8 + grain / 16)
    };
    let (pixels, mut bytes): (Vec<u8>, _) =
        ((0..).zip(grain).flat_map(pixel).collect(), Vec::new());
    JpegEncoder::new(&mut bytes)
        .encode(&pixels, width, height, ExtendedColorType::Rgb8)
        .map_err(io::Error::other)?;
    Ok(bytes)
}

pub(super) fn palette(slot: Slot) -> Palette {
    let noise = slot.noise(3 * PALETTE_COLORS);
    let colors = noise.as_chunks().0.iter().map(|&[r, g, b]| Color::from_rgba([r, g, b, 255]));
    Palette { id: slot.id, colors: colors.collect() }
}

pub(super) fn texture(slot: Slot) -> SurfaceTexture {
    let images = (0..1 + slot.share(3024).min(1))
        .map(|level| slot.nth(Kind::RenderSurface, slot.index + level));
    SurfaceTexture { id: slot.id, category: 0, texture_type: 2, images: images.collect() }
}

pub(super) fn surface(slot: Slot) -> Surface {
    let plain = Surface { diffuse: 1.0, ..Surface::default() };
    let textured = |flags| Surface { flags, texture: slot.any(Kind::SurfaceTexture, 0), ..plain };
    match slot.index % 16 {
        1 => {
            let color = Color(slot.id.0.wrapping_mul(0x9E37_79B9) | 0xFF00_0000);
            Surface { flags: Surface::SOLID, color, ..plain }
        }
        2 | 3 => textured(Surface::CLIP_MAP),
        4 => Surface { translucency: 0.5, ..textured(Surface::IMAGE | Surface::TRANSLUCENT) },
        5 => Surface { luminosity: 1.0, ..textured(Surface::IMAGE | Surface::ADDITIVE) },
        _ => textured(Surface::IMAGE),
    }
}
