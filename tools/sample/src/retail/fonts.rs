//! Fonts with as many glyphs as retail's first one.

use warpkit_dat::Kind;
use warpkit_dat::records::{Font, Glyph};

use super::Slot;

pub(super) fn font(slot: Slot) -> Font {
    // Each glyph is one pixel, so that it lies inside even the smallest of the images.
    let glyph = |number: usize| {
        let mut glyph = Glyph::default();
        (glyph.code, glyph.width, glyph.height, glyph.space_after) = (32 + number as u16, 1, 1, 1);
        glyph
    };
    let mut font = Font::default();
    (font.id, font.greatest_height, font.greatest_width, font.baseline) = (slot.id, 16, 16, 12);
    font.glyphs = (0..slot.thinned(1050)).map(glyph).collect();
    font.image = slot.any(Kind::RenderSurface, 0);
    font
}
