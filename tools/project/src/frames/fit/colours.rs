//! The two ends of a colour ramp. A frame is linear in them, so they are solved for, not searched.

use anyhow::Result;
use warpkit_effects::{Effect, Settings};

use super::score::{Target, rounded};
use crate::frames::render::{Canvas, still};

const RAMP_ENDS: [&str; 2] = ["lo", "hi"];
/// The two ends pull on each other, so each is solved in turn this many times.
const ROUNDS: usize = 2000;

/// The ends that the effect has and the user has not set.
pub(super) fn free_ends(fixed: &Settings) -> Vec<&'static str> {
    let is_free = |name: &&str| fixed.triple(name).is_some() && !fixed.given().contains_key(name);
    RAMP_ENDS.into_iter().filter(is_free).collect()
}

/// One end of the ramp, and the range that each of its channels must stay in.
pub(super) struct End {
    pub name: &'static str,
    pub low: f64,
    pub high: f64,
}

/// `settings`, with the colours that bring its frame closest to the target.
pub(super) fn solve(
    effect: &dyn Effect,
    settings: &Settings,
    ends: &[End],
    target: &Target,
) -> Result<Settings> {
    let draw_with_white = |white: Option<&str>| {
        let mut settings = settings.clone();
        for end in ends {
            settings.set(end.name, if white == Some(end.name) { "1,1,1" } else { "0,0,0" })?;
        }
        still(effect, &settings, Canvas::new(target.size, 1)?)
    };
    let black = draw_with_white(None)?;
    let lit: Vec<_> =
        ends.iter().map(|end| draw_with_white(Some(end.name))).collect::<Result<_>>()?;
    let mut colours: Vec<[f64; 3]> =
        ends.iter().map(|end| settings.triple(end.name).unwrap_or_default()).collect();
    for channel in 0..3 {
        // Each end's products with every end, and last with the capture: the normal equations.
        let mut products = vec![vec![0.0; ends.len() + 1]; ends.len()];
        for &index in &target.counted {
            let above_black = |image: &warpkit_scene::Image| {
                f64::from(image.pixels()[index][channel])
                    - f64::from(black.pixels()[index][channel])
            };
            for (row, own) in products.iter_mut().zip(&lit) {
                for (sum, other) in row.iter_mut().zip(lit.iter().chain([&target.image])) {
                    *sum += above_black(own) * above_black(other);
                }
            }
        }
        for _ in 0..ROUNDS {
            for (index, (end, row)) in ends.iter().zip(&products).enumerate() {
                let explained: f64 =
                    colours.iter().zip(row).map(|(colour, sum)| colour[channel] * sum).sum();
                let value = &mut colours[index][channel];
                *value += (row[ends.len()] - explained) / row[index].max(1.0);
                *value = value.clamp(end.low, end.high);
            }
        }
    }
    let mut solved = settings.clone();
    for (end, colour) in ends.iter().zip(colours) {
        solved.set(end.name, &colour.map(|value| rounded(value, 1e3).to_string()).join(","))?;
    }
    Ok(solved)
}
