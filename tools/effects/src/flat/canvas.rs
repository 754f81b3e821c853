//! Draws text, rectangles and pictures on an image. The font, DejaVu Sans, is built in, so that
//! the pixels do not depend on the machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};
use tiny_skia::{FillRule, Paint, PathBuilder, PixmapMut, Rect, Transform};
use warpkit_scene::Image;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in")
});

/// Draws on an opaque image. Positions are in pixels from the top left corner.
#[derive(Debug)]
pub(crate) struct Canvas<'a>(pub &'a mut Image);

impl Canvas<'_> {
    pub(crate) const DARK: [u8; 4] = [24, 25, 30, 255];
    pub(crate) const LIGHT: [u8; 4] = [225, 228, 235, 255];

    /// Fills a rectangle, which is given as its left, top, width and height.
    pub(crate) fn rectangle(&mut self, [x, y, width, height]: [f32; 4], color: [u8; 4]) {
        let mut path = PathBuilder::new();
        if let Some(rect) = Rect::from_xywh(x, y, width, height) {
            path.push_rect(rect);
        }
        self.fill(path, color, Transform::identity());
    }

    /// Writes one line of text. The position is the left end of its baseline.
    pub(crate) fn text(&mut self, text: &str, [x, y]: [f32; 2], size: f32, color: [u8; 4]) {
        let (mut path, mut pen) = (PathBuilder::new(), 0.0);
        for glyph in text.chars().map(|letter| FONT.glyph_id(letter)) {
            add_outline(
                &mut path,
                &FONT.outline(glyph).map(|outline| outline.curves).unwrap_or_default(),
                pen,
            );
            pen += FONT.h_advance_unscaled(glyph);
        }
        self.fill(path, color, Transform::from_row(scale(size), 0.0, 0.0, -scale(size), x, y));
    }

    pub(crate) fn text_width(text: &str, size: f32) -> f32 {
        text.chars().map(|letter| FONT.h_advance_unscaled(FONT.glyph_id(letter))).sum::<f32>()
            * scale(size)
    }

    /// Blends an image over the canvas. Whatever reaches past the edges is cut off.
    pub(crate) fn paste(&mut self, image: &Image, [left, top]: [u32; 2]) {
        let (width, height) = self.0.size();
        for y in 0..image.height().min(height.saturating_sub(top)) {
            for x in 0..image.width().min(width.saturating_sub(left)) {
                let over = image.pixel(x, y).map(u32::from);
                let under = &mut self.0.pixels_mut()
                    [(top + y) as usize * width as usize + (left + x) as usize];
                for channel in 0..3 {
                    under[channel] = ((over[channel] * over[3]
                        + u32::from(under[channel]) * (255 - over[3])
                        + 127)
                        / 255) as u8;
                }
            }
        }
    }

    fn fill(
        &mut self,
        path: PathBuilder,
        [red, green, blue, alpha]: [u8; 4],
        transform: Transform,
    ) {
        let (width, height) = self.0.size();
        let pixmap = PixmapMut::from_bytes(self.0.pixels_mut().as_flattened_mut(), width, height);
        if let Some((mut pixmap, path)) = pixmap.zip(path.finish()) {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, alpha);
            pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
        }
    }
}

fn scale(size: f32) -> f32 {
    size / FONT.units_per_em().unwrap_or(2048.0)
}

/// Adds the outline of one glyph to a path, moved to the right by `pen`.
fn add_outline(path: &mut PathBuilder, curves: &[OutlineCurve], pen: f32) {
    let mut end = None;
    for curve in curves {
        let (OutlineCurve::Line(from, to)
        | OutlineCurve::Quad(from, _, to)
        | OutlineCurve::Cubic(from, _, _, to)) = *curve;
        if end.replace(to) != Some(from) {
            path.move_to(pen + from.x, from.y);
        }
        match *curve {
            OutlineCurve::Line(..) => path.line_to(pen + to.x, to.y),
            OutlineCurve::Quad(_, bend, _) => path.quad_to(pen + bend.x, bend.y, pen + to.x, to.y),
            OutlineCurve::Cubic(_, a, b, _) => {
                path.cubic_to(pen + a.x, a.y, pen + b.x, b.y, pen + to.x, to.y)
            }
        }
    }
}
