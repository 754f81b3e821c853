//! A line of text in a bitmap font.

use std::collections::BTreeSet;

use warpkit_raster::{MAX_SIDE, Renderer};
use warpkit_scene::{Font, Glyph, GlyphSheet, Image};

use super::picture::{fit_into, notes_on_time};
use crate::effect::Effect;
use crate::error::Error;
use crate::parameters::{NoEffect, Parameter, Settings, parameters, shared, text, triple, whole};

/// The client draws this in place of a character that the font lacks.
const STAND_IN: u16 = b'?' as u16;
/// The limit on the pixels of a line, and on the pixels of all its glyphs together.
const MOST_PIXELS: i64 = 1 << 25;

parameters! {
    struct LineParameters {
        text: String = text("the line to draw").default("Sphinx of black quartz, judge my vow! 0123456789"),
        color: [f64; 3] = triple(0.0, 1.0, "the colour of the letters").default("1,1,1"),
        outline: [f64; 3] =
            triple(0.0, 1.0, "the colour of the outlines, if the font has them").default("0,0,0"),
        background: [f64; 3] = triple(0.0, 1.0, "the colour behind the line").default("0.2,0.2,0.3"),
        scale: u32 = whole(1, 16, "how many times the line is enlarged when no --size is given").default("1"),
        #[expect(dead_code, reason = "a sequence sets it, but the line never changes")]
        time: f64 = shared::TIME,
        #[expect(dead_code, reason = "a sequence sets it, but the line never changes")]
        tick_rate: f64 = shared::TICK_RATE,
    }
}

/// Draws a line of text. It is not part of the stable interface.
#[derive(Debug)]
pub struct Lettering(pub Font);

/// A glyph, and where its top left corner is drawn.
struct Placed<'a> {
    sheet: &'a GlyphSheet,
    glyph: Glyph,
    at: [i64; 2],
    color: [f64; 3],
}

/// The glyphs in the order of drawing, and the box around them and the line.
struct Layout<'a> {
    glyphs: Vec<Placed<'a>>,
    origin: [i64; 2],
    size: [u32; 2],
}

impl Lettering {
    /// The parameters of a line of text, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = LineParameters::TABLE;

    fn lay_out(&self, line: &LineParameters) -> Result<Layout<'_>, Error> {
        let outlines = self.0.outlines.iter().map(|sheet| (sheet, line.outline));
        let (mut low, mut high) = ([0, 0], [1, i64::from(self.0.line_height).max(1)]);
        let (mut glyphs, mut area) = (Vec::new(), 0);
        for (sheet, color) in outlines.chain([(&self.0.letters, line.color)]) {
            let mut pen = 0;
            for code in line.text.encode_utf16() {
                let Some(&glyph) = sheet.glyphs.get(&code).or(sheet.glyphs.get(&STAND_IN)) else {
                    continue;
                };
                let at = [pen + i64::from(glyph.offset[0]), glyph.offset[1].into()];
                pen += i64::from(glyph.advance);
                high[0] = high[0].max(pen);
                if glyph.size.contains(&0) {
                    continue;
                }
                for axis in 0..2 {
                    low[axis] = low[axis].min(at[axis]);
                    high[axis] = high[axis].max(at[axis] + i64::from(glyph.size[axis]));
                }
                area += i64::from(glyph.size[0]) * i64::from(glyph.size[1]);
                glyphs.push(Placed { sheet, glyph, at, color });
            }
        }
        let [width, height] = [high[0] - low[0], high[1] - low[1]];
        if width.max(height) > MAX_SIDE.into() || area.max(width * height) > MOST_PIXELS {
            return Err(Error::Unfit("the line is past the frame size limit, so shorten its text"));
        }
        Ok(Layout { glyphs, origin: low, size: [width as u32, height as u32] })
    }
}

impl Placed<'_> {
    /// Blends the glyph over an opaque picture whose top left corner is at `origin`.
    fn paint(&self, picture: &mut Image, origin: [i64; 2]) {
        let Glyph { corner, size, .. } = self.glyph;
        let [left, top] = [0, 1].map(|axis| (self.at[axis] - origin[axis]) as u32);
        let stride = picture.width();
        for y in 0..size[1] {
            for x in 0..size[0] {
                let ink = self.sheet.image.pixel(corner[0] + x, corner[1] + y).map(f64::from);
                let below = &mut picture.pixels_mut()[((top + y) * stride + left + x) as usize];
                let cover = ink[3] / 255.0;
                for channel in 0..3 {
                    let kept = f64::from(below[channel]) * (1.0 - cover);
                    below[channel] =
                        (ink[channel] * self.color[channel] * cover + kept).round() as u8;
                }
            }
        }
    }
}

impl Effect for Lettering {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(&self, settings: &Settings, _: &mut Renderer, frame: &mut Image) -> Result<(), Error> {
        let line = LineParameters::read(settings);
        let layout = self.lay_out(&line)?;
        let [red, green, blue] = line.background.map(|share| (share * 255.0).round() as u8);
        let background = [red, green, blue, 255];
        let mut picture = Image::filled(layout.size[0], layout.size[1], background);
        for glyph in &layout.glyphs {
            glyph.paint(&mut picture, layout.origin);
        }
        fit_into(&picture, frame, background);
        Ok(())
    }

    fn is_still(&self, _: &Settings) -> bool {
        true
    }

    fn own_size(&self, settings: &Settings) -> Option<[u32; 2]> {
        let line = LineParameters::read(settings);
        Some(self.lay_out(&line).ok()?.size.map(|side| side * line.scale))
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let mut notes = notes_on_time(settings);
        notes.extend(settings.notes_on_overridden(&[NoEffect {
            when: self.0.outlines.is_none(),
            names: &[NAMES.outline],
            reason: "on a font without outlines",
        }]));
        let glyphs = &self.0.letters.glyphs;
        let is_missing = |character: &char| {
            character.encode_utf16(&mut [0; 2]).iter().any(|code| !glyphs.contains_key(code))
        };
        let text = LineParameters::read(settings).text;
        let missing = String::from_iter(BTreeSet::from_iter(text.chars().filter(is_missing)));
        if !missing.is_empty() {
            let fate = if glyphs.contains_key(&STAND_IN) { "drawn as \"?\"" } else { "left out" };
            notes.push(format!("the font lacks the characters {missing:?}, so they are {fate}"));
        }
        notes
    }
}
