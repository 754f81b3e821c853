//! Bitmap fonts. These types are shared among warpkit's crates, and are not a stable interface.

use std::collections::BTreeMap;

use crate::Image;

/// A bitmap font. Its measurements are in pixels, and y points down.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Font {
    pub name: String,
    pub line_height: u32,
    /// The distance from the top of a line to its baseline.
    pub baseline: u32,
    pub letters: GlyphSheet,
    /// These are drawn first, behind the letters.
    pub outlines: Option<GlyphSheet>,
}

/// An image with a rectangle for each character.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct GlyphSheet {
    pub image: Image,
    /// The glyphs by their UTF-16 code. Each rectangle lies inside the image.
    pub glyphs: BTreeMap<u16, Glyph>,
}

/// One character of a [`GlyphSheet`].
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Glyph {
    /// The top left corner of the rectangle in the image.
    pub corner: [u32; 2],
    pub size: [u32; 2],
    /// Where that corner is drawn, measured from the pen at the top of the line.
    pub offset: [i32; 2],
    /// How far the pen then moves to the right.
    pub advance: i32,
}
