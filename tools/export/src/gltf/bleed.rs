//! Spreads colour under transparent texels, so that filtering does not darken a cut edge.

use warpkit_scene::Image;

/// Gives each fully transparent texel the colour of the visible ones nearest to it, and leaves
/// every alpha as it is. The colour spreads all the way, since small mips mix distant texels.
/// Returns `None` if that changes nothing.
pub(super) fn bled(image: &Image) -> Option<Image> {
    if image.pixels().iter().all(|pixel| pixel[3] > 0) {
        return None;
    }
    let (width, height) = (image.width() as usize, image.height() as usize);
    let around = |index: usize| {
        let span = |at: usize, side: usize| at.saturating_sub(1)..(at + 2).min(side);
        let columns = span(index % width, width);
        span(index / width, height).flat_map(move |y| columns.clone().map(move |x| y * width + x))
    };
    let mut result = image.clone();
    let pixels = result.pixels_mut();
    let mut has_color: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut ring: Vec<usize> = (0..pixels.len())
        .filter(|&index| !has_color[index] && around(index).any(|other| has_color[other]))
        .collect();
    while !ring.is_empty() {
        for &index in &ring {
            let (mut sums, mut count) = ([0_u32; 3], 0);
            for other in around(index).filter(|&other| has_color[other]) {
                for (sum, channel) in sums.iter_mut().zip(pixels[other]) {
                    *sum += u32::from(channel);
                }
                count += 1;
            }
            let [red, green, blue] = sums.map(|sum| ((sum + count / 2) / count) as u8);
            pixels[index] = [red, green, blue, 0];
        }
        for &index in &ring {
            has_color[index] = true;
        }
        ring = ring.into_iter().flat_map(around).filter(|&other| !has_color[other]).collect();
        ring.sort_unstable();
        ring.dedup();
    }
    (result != *image).then_some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_spreads_from_both_sides_and_meets_in_the_middle() {
        let mut row = Image::filled(5, 1, [0; 4]);
        row.pixels_mut()[0] = [200, 0, 0, 255];
        row.pixels_mut()[4] = [0, 0, 100, 7];
        let expected =
            [[200, 0, 0, 255], [200, 0, 0, 0], [100, 0, 50, 0], [0, 0, 100, 0], [0, 0, 100, 7]];
        assert_eq!(bled(&row).unwrap().pixels(), expected);
    }

    #[test]
    fn an_image_with_nothing_visible_is_left_alone() {
        assert_eq!(bled(&Image::filled(3, 3, [9, 9, 9, 0])), None);
    }
}
