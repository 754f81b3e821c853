//! Decoded images, against Pillow's.

use serde_json::json;
use warpkit_dat::records::{Palette, RenderSurface};
use warpkit_dat::{Key, Kind, PixelFormat};

use crate::compare::assert_part;
use crate::reference::{Case, cases, path, sha256};

/// How far red, green, blue and alpha may be from Pillow's, in steps of 1/255.
fn tolerance_in_levels(format: PixelFormat) -> [u8; 4] {
    match format {
        // We round to the nearest level when widening and blending, and Pillow rounds down.
        PixelFormat::R5G6B5 | PixelFormat::DXT1 | PixelFormat::DXT3 => [1, 1, 1, 0],
        PixelFormat::DXT5 => [1, 1, 1, 1],
        // The standard lets decoders round differently, but these two agree.
        PixelFormat::JPEG => [0; 4],
        other => panic!("{other:?} should be exact"),
    }
}

/// The image and its pixels, for each RenderSurface that is, or is not, marked exact.
fn decoded(exact: bool) -> Vec<(Case, PixelFormat, Vec<u8>)> {
    let images = cases().filter(|case| case.key.kind() == Kind::RenderSurface);
    let decode = |case: Case| {
        let image: RenderSurface = case.decode();
        let palette = image.palette.some().map_or_else(Palette::default, |id| {
            cases().find(|case| case.key == Key::Portal(id)).unwrap().decode()
        });
        let place = case.key.to_string();
        assert_eq!(image.check_pixels(palette.colors.len()), Ok(()), "{place}");
        let pixels = image.pixels(&palette.colors).expect(&place);
        let size = json!({ "width": pixels.width, "height": pixels.height });
        assert_part(&place, &size, &case.expected["texture"]);
        (case, image.format, pixels.rgba)
    };
    images.filter(|case| case.expected["texture"]["exact"] == exact).map(decode).collect()
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn exact_formats_have_the_same_hash() {
    let images = decoded(true);
    assert_eq!(images.len(), 16);
    for (case, format, mut rgba) in images {
        // The reference shows the one channel as opaque grey, and we as the alpha of white.
        if matches!(format, PixelFormat::A8 | PixelFormat::LANDSCAPE_ALPHA) {
            rgba = rgba.chunks(4).flat_map(|pixel| [pixel[3], pixel[3], pixel[3], 255]).collect();
        }
        assert_eq!(sha256(&rgba), case.expected["texture"]["rgba8_sha256"], "{}", case.key);
    }
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn inexact_formats_differ_only_by_rounding() {
    let images = decoded(false);
    assert_eq!(images.len(), 9);
    for (case, format, rgba) in images {
        let png = path(case.expected["texture"]["png"].as_str().unwrap());
        let expected = image::open(png).unwrap().into_rgba8().into_raw();
        assert_eq!(rgba.len(), expected.len(), "{}", case.key);
        let mut worst = [0; 4];
        for (index, (ours, expected)) in rgba.iter().zip(expected).enumerate() {
            worst[index % 4] = ours.abs_diff(expected).max(worst[index % 4]);
        }
        let allowed = tolerance_in_levels(format);
        let within = worst.iter().zip(allowed).all(|(&worst, allowed)| worst <= allowed);
        assert!(within, "{} is off by {worst:?}, past {allowed:?}", case.key);
    }
}
