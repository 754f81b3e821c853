//! Contact sheets, which show many pictures at once.

use warpkit_scene::Image;

use super::canvas::Canvas;

/// Arranges pictures in a grid of at most `columns` columns, with each label below its picture.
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
        Canvas::DARK,
    );
    let mut canvas = Canvas(&mut sheet);
    for (index, (image, label)) in (0..).zip(cells) {
        let (left, top) =
            (GAP + index % columns * (width + GAP), GAP + index / columns * (height + LABEL + GAP));
        canvas.paste(
            image,
            [left + (width - image.width()) / 2, top + (height - image.height()) / 2],
        );
        let size = (width as f32 / Canvas::text_width(label, 1.0)).min(13.0);
        canvas.text(label, [left as f32, (top + height + 15) as f32], size, Canvas::LIGHT);
    }
    sheet
}
