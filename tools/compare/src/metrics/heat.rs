//! The colours of a heat map.

/// The stops are evenly spaced and each is lighter than the last, so their order shows in grey too.
const STOPS: [[u8; 3]; 6] =
    [[0, 0, 0], [60, 16, 110], [140, 40, 130], [220, 75, 105], [255, 160, 110], [252, 252, 190]];

/// An opaque colour for each value from 0 to 1.
pub(super) fn colours(values: &[f32]) -> Vec<[u8; 4]> {
    let ramp: [[u8; 4]; 256] = std::array::from_fn(|level| {
        let place = level * (STOPS.len() - 1);
        let (low, high, share) = (STOPS[place / 255], STOPS[place.div_ceil(255)], place % 255);
        let mix = |c: usize| usize::from(low[c]) * (255 - share) + usize::from(high[c]) * share;
        let [r, g, b] = [0, 1, 2].map(|c| ((mix(c) + 127) / 255) as u8);
        [r, g, b, 255]
    });
    values.iter().map(|value| ramp[usize::from((value * 255.0 + 0.5) as u8)]).collect()
}
