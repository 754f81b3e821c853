//! A seal in a PNG, by which its pixels can be recognised without decoding them.
//!
//! The seal is a hash of the pixels together with every other byte of the file. So it holds only
//! while the file is exactly what was written: an editor that keeps the seal still breaks it.

use warpkit_scene::Image;
use xxhash_rust::xxh3::Xxh3;

/// The signature and the header chunk come before the seal.
const START: usize = 33;
const HASH_BYTES: usize = 16;
/// The chunk's length and name. The name says that it is optional and private, and that an editor
/// must drop it.
const HEAD: &[u8; 8] = b"\0\0\0\x10wkSL";
const END: usize = START + HEAD.len() + HASH_BYTES + 4;

fn chunk(before: &[u8], after: &[u8], image: &Image) -> Vec<u8> {
    let mut hasher = Xxh3::new();
    let size = [image.width(), image.height()].map(u32::to_le_bytes);
    for part in [size.as_flattened(), image.pixels().as_flattened(), before, after] {
        hasher.update(part);
    }
    let mut chunk = [&HEAD[..], &hasher.digest128().to_be_bytes()].concat();
    chunk.extend(crc32fast::hash(&chunk[4..]).to_be_bytes());
    chunk
}

/// Adds the seal to a PNG that this crate has made of `image`.
pub fn sealed(png: &[u8], image: &Image) -> Vec<u8> {
    let (before, after) = png.split_at(START.min(png.len()));
    [before, &chunk(before, after, image), after].concat()
}

/// Returns whether a file is a sealed PNG of exactly this image. If it is not, it may still have the
/// same pixels.
pub fn is_sealed_copy_of(file: &[u8], image: &Image) -> bool {
    let Some(seal) = file.get(START..END).filter(|seal| seal.starts_with(HEAD)) else {
        return false;
    };
    seal == chunk(&file[..START], &file[END..], image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_holds_only_for_its_own_pixels_and_bytes() {
        let image = Image::from_fn(6, 4, |x, y| [x as u8, y as u8, 9, 255]);
        let mut other = image.clone();
        other.pixels_mut()[7][1] ^= 1;
        let plain = crate::png_with_note(&image, "note").unwrap();
        let file = sealed(&plain, &image);
        assert!(is_sealed_copy_of(&file, &image));
        assert_eq!(crate::png_note(&file).unwrap(), "note");
        assert!(!is_sealed_copy_of(&file, &other) && !is_sealed_copy_of(&plain, &image));
        for place in 0..file.len() {
            let mut damaged = file.clone();
            damaged[place] ^= 1;
            assert!(
                !is_sealed_copy_of(&damaged, &image) && !is_sealed_copy_of(&file[..place], &image)
            );
        }
        let edited = crate::png_with_note(&other, "note").unwrap();
        assert!(!is_sealed_copy_of(&[&file[..END], &edited[START..]].concat(), &image));
    }
}
