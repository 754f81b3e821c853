//! Flat drawing: lettering, plots and contact sheets. The font is DejaVu Sans, built in, so the
//! pixels do not depend on the machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};
use tiny_skia::{FillRule, Paint, PathBuilder, PixmapMut, Rect, Transform};
use warpkit_scene::Image;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in")
});

/// Draws on an opaque image. Places are in pixels from the top left corner.
#[derive(Debug)]
pub(crate) struct Paper<'a>(pub &'a mut Image);

impl Paper<'_> {
    pub const DARK: [u8; 4] = [24, 25, 30, 255];
    pub const LIGHT: [u8; 4] = [225, 228, 235, 255];

    /// Left, top, width and height.
    pub fn rectangle(&mut self, [x, y, width, height]: [f32; 4], color: [u8; 4]) {
        let mut path = PathBuilder::new();
        Rect::from_xywh(x, y, width, height).into_iter().for_each(|rect| path.push_rect(rect));
        self.fill(path, color, Transform::identity());
    }

    /// One line, from the left end of its baseline.
    pub fn text(&mut self, text: &str, [x, y]: [f32; 2], size: f32, color: [u8; 4]) {
        let (mut path, mut pen) = (PathBuilder::new(), 0.0);
        for glyph in text.chars().map(|letter| FONT.glyph_id(letter)) {
            trace(
                &mut path,
                &FONT.outline(glyph).map(|outline| outline.curves).unwrap_or_default(),
                pen,
            );
            pen += FONT.h_advance_unscaled(glyph);
        }
        self.fill(path, color, Transform::from_row(scale(size), 0.0, 0.0, -scale(size), x, y));
    }

    pub fn text_width(text: &str, size: f32) -> f32 {
        text.chars().map(|letter| FONT.h_advance_unscaled(FONT.glyph_id(letter))).sum::<f32>()
            * scale(size)
    }

    /// Lays an image over the paper, cut off at its edges.
    pub fn paste(&mut self, image: &Image, [left, top]: [u32; 2]) {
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

fn trace(path: &mut PathBuilder, curves: &[OutlineCurve], pen: f32) {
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

/// Pictures in a grid, each with its label below.
pub fn contact_sheet(cells: &[(Image, String)], columns: usize) -> Image {
    const GAP: u32 = 6;
    const LABEL: u32 = 20;
    let width = cells.iter().map(|(image, _)| image.width()).max().unwrap_or(0);
    let height = cells.iter().map(|(image, _)| image.height()).max().unwrap_or(0);
    let columns = columns.min(cells.len()).max(1) as u32;
    let rows = (cells.len() as u32).div_ceil(columns);
    let mut sheet = Image::filled(
        GAP + columns * (width + GAP),
        GAP + rows * (height + LABEL + GAP),
        Paper::DARK,
    );
    let mut paper = Paper(&mut sheet);
    for (index, (image, label)) in (0..).zip(cells) {
        let (left, top) =
            (GAP + index % columns * (width + GAP), GAP + index / columns * (height + LABEL + GAP));
        paper.paste(
            image,
            [left + (width - image.width()) / 2, top + (height - image.height()) / 2],
        );
        let size = (width as f32 / Paper::text_width(label, 1.0)).min(13.0);
        paper.text(label, [left as f32, (top + height + 15) as f32], size, Paper::LIGHT);
    }
    sheet
}
