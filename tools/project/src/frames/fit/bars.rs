//! Finds the black bars around a game's picture in a capture.

use warpkit_compare::Rect;
use warpkit_scene::Image;

/// Video stores black as 16, so a bar may be a little brighter than true black.
const BRIGHTEST_BLACK: f64 = 20.0;
/// How far compression may move a bar's mean brightness.
const NOISE: f64 = 4.0;
/// Anything with a shorter side than this is not taken for the game's picture.
const MIN_SIDE: u32 = 16;

/// Where the game's picture may lie, if there are bars. A picture can have black edges of its own,
/// so these are only guesses: everything inside the bars, and the same with bars of equal width.
pub(super) fn likely_viewports(capture: &Image) -> Vec<Rect> {
    let (width, height) = capture.size();
    let (mut columns, mut rows) = (vec![0.0; width as usize], vec![0.0; height as usize]);
    for (index, &[red, green, blue, _]) in capture.pixels().iter().enumerate() {
        let brightness = warpkit_scene::luminance([red, green, blue].map(f64::from));
        columns[index % width as usize] += brightness / f64::from(height);
        rows[index / width as usize] += brightness / f64::from(width);
    }
    let ((left, right), (top, bottom)) = (bars(&columns), bars(&rows));
    let (sides, ends) = (left.min(right), top.min(bottom));
    let mut viewports = Vec::new();
    for [left, right, top, bottom] in [[left, right, top, bottom], [sides, sides, ends, ends]] {
        let (wide, tall) =
            (width.saturating_sub(left + right), height.saturating_sub(top + bottom));
        let viewport = Rect::from([left, top, wide, tall]);
        if wide.min(tall) >= MIN_SIDE
            && (wide, tall) != (width, height)
            && !viewports.contains(&viewport)
        {
            viewports.push(viewport);
        }
    }
    viewports
}

/// How many lines are black at the start and at the end, given each line's mean brightness.
fn bars(lines: &[f64]) -> (u32, u32) {
    let black = lines[0].min(lines[lines.len() - 1]);
    if black > BRIGHTEST_BLACK {
        return (0, 0);
    }
    let reversed: Vec<f64> = lines.iter().rev().copied().collect();
    (bar_width(lines, black), bar_width(&reversed, black))
}

fn bar_width(lines: &[f64], black: f64) -> u32 {
    let width = lines.iter().take_while(|&&line| line <= black + NOISE).count();
    // JPEG leaks some of the picture into the bar's last line, which is still far darker than it.
    let leaks = match lines[width..] {
        [edge, inside, ..] => width > 0 && edge - black < (inside - black) / 4.0,
        _ => false,
    };
    width as u32 + u32::from(leaks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_compression_brightened_still_belongs_to_the_bar() {
        assert_eq!(bars(&[0.0, 1.0, 6.0, 90.0, 95.0, 60.0, 0.0]), (3, 1));
    }
}
