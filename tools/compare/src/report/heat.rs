//! Where two pictures differ, as a layer that the page lays over the expected one.

use warpkit_scene::Image;

use crate::difference::{ONE_SIDED, error_colour, largest_error};
use crate::{FlipMap, Rules};

const CLEAR: [u8; 4] = [0; 4];
/// Differences share an outline if they lie in neighbouring cells of a grid with this many cells
/// along the picture's longer edge.
const GRID: u32 = 48;
/// More outlines than this would hide the picture, so one is drawn around them all.
const MAX_OUTLINES: usize = 16;

/// Left, top, right and bottom, all inclusive.
type Bounds = [u32; 4];

pub(super) struct Heat {
    /// Clear where the pictures agree or are not compared. A larger error has less green.
    pub layer: Image,
    /// Whether the colours stand for FLIP's error, and not for the largest error in a channel.
    pub flip: bool,
    /// The compared pixel with the largest error.
    pub worst: Option<[u32; 2]>,
    pub outlines: Vec<Bounds>,
}

impl Heat {
    pub(super) fn of(expected: &Image, actual: &Image, rules: &Rules) -> Self {
        let (width, height) =
            (expected.width().max(actual.width()), expected.height().max(actual.height()));
        let same_size = expected.size() == actual.size();
        let left_out = if same_size { rules.region.left_out(expected.size()) } else { None };
        let error_at = |x: u32, y: u32| {
            if left_out.as_ref().is_some_and(|out| out[y as usize * width as usize + x as usize]) {
                return 0;
            }
            let [before, after] = [expected, actual].map(|image| seen(image.pixel(x, y), rules));
            largest_error(&before, &after)
        };

        let shared = (expected.width().min(actual.width()), expected.height().min(actual.height()));
        let (mut worst, mut largest) = (None, 0);
        let mut layer = Image::from_fn(width, height, |x, y| {
            if x >= shared.0 || y >= shared.1 {
                return ONE_SIDED;
            }
            let error = error_at(x, y);
            if error > largest {
                (worst, largest) = (Some([x, y]), error);
            }
            if error == 0 { CLEAR } else { error_colour(error) }
        });

        // Where a limit excuses small errors, the outlines go around those that it does not excuse.
        let excused = rules.tolerance.max_abs_error.filter(|&limit| limit < largest).unwrap_or(0);
        let outlines = outlines(shared, |x, y| {
            layer.pixel(x, y) != CLEAR && (excused == 0 || error_at(x, y) > excused)
        });
        let flip = same_size && (rules.flip || rules.tolerance.max_flip_mean.is_some());
        if flip {
            colour_by_flip(&mut layer, expected, actual, rules);
        }
        Self { layer, flip, worst, outlines }
    }

    /// The layer, `factor` times smaller. Each pixel shows the largest error that it covers, so
    /// that none vanishes.
    pub(super) fn reduced(&self, factor: u32) -> Image {
        super::pictures::reduce(&self.layer, factor, |block| {
            let marked = block.iter().copied().filter(|&pixel| pixel != CLEAR);
            marked.min_by_key(|pixel| pixel[1]).unwrap_or(CLEAR)
        })
    }
}

fn seen(mut pixel: [u8; 4], rules: &Rules) -> [u8; 4] {
    if rules.ignore_alpha {
        pixel[3] = 255;
    }
    pixel
}

/// Colours each differing pixel by how visible FLIP finds its error.
fn colour_by_flip(layer: &mut Image, expected: &Image, actual: &Image, rules: &Rules) {
    // The actual picture counts only where it is marked, so that nothing masked leaks in.
    let (width, height) = layer.size();
    let before = Image::from_fn(width, height, |x, y| seen(expected.pixel(x, y), rules));
    let after = Image::from_fn(width, height, |x, y| {
        let from = if layer.pixel(x, y) == CLEAR { expected } else { actual };
        seen(from.pixel(x, y), rules)
    });
    // FLIP's own colours grow evenly brighter from black, in which a faint error would vanish.
    let map = FlipMap::of(&before, &after).heat_map();
    for (pixel, [red, green, blue, _]) in layer.pixels_mut().iter_mut().zip(map.pixels()) {
        if *pixel != CLEAR {
            let brightness = red / 4 + green / 2 + blue / 4;
            *pixel = [255, 255 - brightness, 0, 255];
        }
    }
}

fn around(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// The bounds of each group of marked pixels.
fn outlines((width, height): (u32, u32), marked: impl Fn(u32, u32) -> bool) -> Vec<Bounds> {
    let edge = width.max(height).div_ceil(GRID).max(1);
    let mut cells = [[None; GRID as usize]; GRID as usize];
    for y in 0..height {
        for x in (0..width).filter(|&x| marked(x, y)) {
            let cell = &mut cells[(y / edge) as usize][(x / edge) as usize];
            *cell = Some(around(cell.unwrap_or([x, y, x, y]), [x, y, x, y]));
        }
    }
    let near = |at: usize| at.saturating_sub(1)..(at + 2).min(GRID as usize);
    let mut groups = Vec::new();
    for start in 0..(GRID * GRID) as usize {
        let mut group = None;
        let mut waiting = vec![(start / GRID as usize, start % GRID as usize)];
        while let Some((row, column)) = waiting.pop() {
            let Some(bounds) = cells[row][column].take() else { continue };
            group = Some(around(group.unwrap_or(bounds), bounds));
            for row in near(row) {
                waiting.extend(near(column).map(|column| (row, column)));
            }
        }
        groups.extend(group);
    }
    if groups.len() > MAX_OUTLINES {
        return groups.into_iter().reduce(around).into_iter().collect();
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spotted(spots: &[(u32, u32, u8)]) -> Image {
        Image::from_fn(480, 270, |x, y| {
            let spot = spots.iter().find(|spot| (spot.0, spot.1) == (x, y));
            [spot.map_or(0, |spot| spot.2), 0, 0, 255]
        })
    }

    #[test]
    fn near_differences_share_an_outline_and_masked_ones_do_not_count() {
        let actual = spotted(&[(5, 5, 255), (100, 100, 2), (111, 103, 9), (479, 269, 1)]);
        let mut rules = Rules::default();
        rules.region.masks.push([0, 0, 10, 10].into());
        let heat = Heat::of(&spotted(&[]), &actual, &rules);
        assert_eq!(heat.worst, Some([111, 103]));
        assert_eq!(heat.outlines, [[100, 100, 111, 103], [479, 269, 479, 269]]);
        let reduced = heat.reduced(7);
        assert_eq!(reduced.pixels().iter().filter(|&&pixel| pixel != CLEAR).count(), 3);

        rules.tolerance.max_abs_error = Some(2);
        assert_eq!(Heat::of(&spotted(&[]), &actual, &rules).outlines, [[111, 103, 111, 103]]);
    }
}
