//! Reads a font with its images.

use std::collections::BTreeMap;

use warpkit_dat::Id;
use warpkit_dat::records;
use warpkit_scene::{Font, Glyph, GlyphSheet, Image};

use crate::{Error, Reader, Referrer};

impl Reader<'_> {
    /// Reads a Font with its images.
    #[doc(hidden)]
    pub fn font(&mut self, id: Id, referrer: Referrer) -> Result<Font, Error> {
        let stored: records::Font = self.get(id, referrer)?;
        let Some(image) = stored.image.some() else {
            return Err(self.inconsistent(id, "found no image, expected a RenderSurface".into()));
        };
        let letters = sheet(&stored, self.image(image, id.into())?.0, [0, 0]);
        let is_cut = |glyph: &&records::Glyph| {
            u32::from(glyph.x) + u32::from(glyph.width) > letters.image.width()
                || u32::from(glyph.y) + u32::from(glyph.height) > letters.image.height()
        };
        let cut = stored.glyphs.iter().filter(is_cut).count();
        if cut > 0 {
            self.note(format!(
                "the font {id} reaches beyond its image {image} with {cut} of its glyphs, which were \
                 cut off at the edge"
            ));
        }
        let border = [stored.horizontal_border, stored.vertical_border];
        let outlines = match stored.outline_image.some() {
            Some(image) => Some(sheet(&stored, self.image(image, id.into())?.0, border)),
            None => None,
        };
        let (line_height, baseline) = (stored.greatest_height, stored.baseline);
        Ok(Font { name: id.to_string(), line_height, baseline, letters, outlines })
    }
}

/// Grows each glyph's rectangle by `border`, and cuts it to the image.
fn sheet(font: &records::Font, image: Image, border: [u32; 2]) -> GlyphSheet {
    let mut glyphs = BTreeMap::new();
    for stored in font.glyphs.iter() {
        let along = |start: u16, length: u8, offset: i8, border: u32, side: u32| {
            let first = u32::from(start).saturating_sub(border).min(side);
            let end = (u32::from(start) + u32::from(length)).saturating_add(border).min(side);
            (first, end - first, i32::from(offset) + first as i32 - i32::from(start))
        };
        let (x, width, right) =
            along(stored.x, stored.width, stored.space_before, border[0], image.width());
        let (y, height, down) =
            along(stored.y, stored.height, stored.offset_down, border[1], image.height());
        let advance = i32::from(stored.space_before)
            + i32::from(stored.width)
            + i32::from(stored.space_after);
        let glyph = Glyph { corner: [x, y], size: [width, height], offset: [right, down], advance };
        glyphs.entry(stored.code).or_insert(glyph);
    }
    GlyphSheet { image, glyphs }
}
