//! A picture is read whole, as its format defines it, or it is refused by name.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageBuffer, ImageFormat, Rgb, RgbImage};
use warpkit_compare::{decode, decode_whole};
use warpkit_dat::PixelFormat;
use warpkit_dat::records::{Bytes, RecordType, RenderSurface};
use warpkit_scene::Image;

use crate::harness::{Ran, Sandbox};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn pattern() -> RgbImage {
    RgbImage::from_fn(24, 16, |x, y| Rgb([(x * 10) as u8, (y * 15) as u8, (x * y) as u8]))
}

fn whole(bytes: &[u8]) -> Result<Image, String> {
    decode_whole(Path::new("shot"), bytes, None).map_err(|error| error.to_string())
}

fn diff(expected: &[u8], actual: &[u8]) -> Ran {
    let sandbox = Sandbox::empty();
    sandbox.write("expected.png", expected);
    sandbox.write("actual.png", actual);
    sandbox.run("diff expected.png actual.png")
}

/// A grey PNG of one pixel with these frames. `prepare` may add to its header.
fn png_of(frames: &[u8], prepare: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    prepare(&mut encoder);
    let mut writer = encoder.write_header().unwrap();
    for &frame in frames {
        writer.write_image_data(&[frame]).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn animation(frames: &[u8]) -> Vec<u8> {
    png_of(frames, |encoder| encoder.set_animated(frames.len() as u32, 0).unwrap())
}

fn sixteen_bits(red: u16) -> Vec<u8> {
    encoded(ImageBuffer::from_pixel(1, 1, Rgb([red, 0, 0xFFFF])), ImageFormat::Png)
}

/// One pixel of 32 bits, under a header that has room for four masks.
fn bmp(compression: u32, masks: [u32; 4], pixel: u32) -> Vec<u8> {
    let mut words = vec![126, 0, 122, 108, 1, 1, 0x0020_0001, compression, 4, 0, 0, 0, 0];
    words.extend(masks.into_iter().chain([0; 13]).chain([pixel]));
    b"BM".iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
}

/// One row of two pixels.
fn tga(bits: u8, descriptor: u8, pixels: &[u8]) -> Vec<u8> {
    [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, bits, descriptor], pixels].concat()
}

#[test]
fn an_animation_is_refused_unless_it_is_one_picture() {
    assert!(whole(&animation(&[7, 8])).unwrap_err().contains("animation of 2 frames"));
    assert_eq!(whole(&animation(&[7])).unwrap().pixels(), [[7, 7, 7, 255]]);
    let with_a_still = png_of(&[7, 8], |encoder| {
        encoder.set_animated(1, 0).unwrap();
        encoder.set_sep_def_img(true).unwrap();
    });
    assert!(whole(&with_a_still).unwrap_err().contains("animation"));
}

#[test]
fn deep_channels_are_refused_unless_eight_bits_hold_them() {
    assert_eq!(whole(&sixteen_bits(0x4040)).unwrap().pixels(), [[0x40, 0, 255, 255]]);
    assert!(whole(&sixteen_bits(0x4041)).unwrap_err().contains("16 bits"));
    let rounded = decode(Path::new("mask"), &sixteen_bits(0x40FF)).unwrap();
    assert_eq!(rounded.pixels(), [[0x41, 0, 255, 255]]);
    assert!(
        whole(&bmp(3, [0x3FF << 20, 0x3FF << 10, 0x3FF, 0], 1)).unwrap_err().contains("10 bits")
    );
}

#[test]
fn alpha_counts_wherever_a_format_keeps_it() {
    let keyed = png_of(&[7], |encoder| encoder.set_trns(vec![0, 7]));
    diff(&png_of(&[7], |_| ()), &keyed).exits(1).says(&["alpha"]);
    let indexed = png_of(&[0], |encoder| {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![1, 2, 3]);
        encoder.set_trns(vec![4]);
    });
    assert_eq!(whole(&indexed).unwrap().pixels(), [[1, 2, 3, 4]]);

    for compression in [0, 3] {
        let file = bmp(compression, [0xFF << 16, 0xFF << 8, 0xFF, 0xFF << 24], 0x0401_0203);
        assert_eq!(whole(&file).unwrap().pixels(), [[1, 2, 3, 4]]);
    }
    assert_eq!(whole(&bmp(0, [0; 4], 0x0401_0203)).unwrap().pixels(), [[1, 2, 3, 255]]);

    let one_bit = whole(&tga(16, 1, &[0x1F, 0x80, 0x1F, 0])).unwrap();
    assert_eq!(one_bit.pixels(), [[0, 0, 255, 255], [0, 0, 255, 0]]);
    let padded = whole(&tga(32, 0, &[3, 2, 1, 0, 3, 2, 1, 0])).unwrap();
    assert_eq!(padded.pixels(), [[1, 2, 3, 255]; 2]);
}

#[test]
fn a_picture_is_turned_as_its_file_says() {
    diff(&tga(24, 0, &[1, 2, 3, 4, 5, 6]), &tga(24, 0x10, &[4, 5, 6, 1, 2, 3])).exits(0);

    let plain = encoded(pattern(), ImageFormat::Jpeg);
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = [&plain[..2], exif, &plain[2..]].concat();
    let (stored, shown) = (whole(&plain).unwrap(), whole(&turned).unwrap());
    assert!(shown == Image::from_fn(16, 24, |x, y| stored.pixel(y, 15 - x)));
    diff(&plain, &turned).exits(1);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga];
    for bytes in formats.map(|format| encoded(pattern(), format)) {
        for length in 0..bytes.len() {
            assert!(whole(&bytes[..length]).is_err(), "{length} of {} bytes", bytes.len());
        }
        diff(&bytes, &bytes).exits(0);
        diff(&bytes, &bytes[..bytes.len() - 1]).exits(2).says(&["actual.png"]);
    }
}

#[test]
fn every_checksum_of_a_png_counts() {
    let sound = png_of(&[7], |encoder| encoder.set_trns(vec![0, 7]));
    for place in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[place] ^= 1;
        assert!(whole(&bytes).is_err(), "byte {place}");
    }
    let with_checksum = |last: u8| {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
        let stream = [0x78, 1, 1, 2, 0, 0xFD, 0xFF, 0, 7, 0, 9, 0, last];
        writer.write_chunk(png::chunk::IDAT, &stream).unwrap();
        drop(writer);
        bytes
    };
    diff(&with_checksum(8), &with_checksum(8)).exits(0);
    diff(&with_checksum(8), &with_checksum(9)).exits(2).says(&["actual.png", "damaged"]);
}

#[test]
fn archives_and_diff_accept_the_same_jpegs() {
    let sound = encoded(pattern(), ImageFormat::Jpeg);
    let without = |count: usize| &sound[..sound.len() - count];
    let files = [
        (sound.clone(), true),
        (encoded(DynamicImage::from(pattern()).to_luma8(), ImageFormat::Jpeg), true),
        ([&sound[..], b"a camera's trailer"].concat(), true),
        ([&sound[..20], b"stray bytes", &sound[20..]].concat(), true),
        (without(2).to_vec(), false),
        (without(60).to_vec(), false),
        ([without(60), b"\xFF\xD9"].concat(), false),
    ];
    let sandbox = Sandbox::with_sample();
    for (bytes, is_accepted) in files {
        sandbox.write("shot.jpg", &bytes);
        let (id, format) = (warpkit_dat::Id(0x0600_0BAD), PixelFormat::JPEG);
        let image = RenderSurface { id, format, data: Bytes(bytes), ..RenderSurface::default() };
        sandbox.edit_archive(|records| drop(records.insert(id, image.encode().unwrap())));
        let extracted = sandbox.run("extract game 0x06000BAD -o out");
        if is_accepted {
            extracted.exits(0);
            sandbox.ok("diff shot.jpg out/RenderSurface/06000BAD.png");
        } else {
            extracted.exits(1).says(&["JPEG is broken"]);
            sandbox.run("diff shot.jpg shot.jpg").exits(2).says(&["shot.jpg"]);
        }
    }
}
