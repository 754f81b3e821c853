//! The message that asks the player to wait.

use warpkit_scene::Image;

use crate::flat::Canvas;

const WAIT_TEXT: &str = "In Portal Space - Please Wait...";

/// Writes the message on a frame. The font and the position are ours, and not the client's.
pub(super) fn draw(frame: &mut Image) {
    let (width, height) = (frame.width() as f32, frame.height() as f32);
    let size = (height / 22.0).min(0.9 * width / Canvas::text_width(WAIT_TEXT, 1.0));
    let (left, baseline, shadow) =
        ((width - Canvas::text_width(WAIT_TEXT, size)) / 2.0, height / 8.0, (size / 14.0).max(1.0));
    Canvas(frame).text(WAIT_TEXT, [left + shadow, baseline + shadow], size, [0, 0, 0, 255]);
    Canvas(frame).text(WAIT_TEXT, [left, baseline], size, [255, 232, 96, 255]);
}
