//! What lies between a game's picture and a capture of it. `fit` and `check` both go through this
//! code, so a case measures exactly what `fit` measured.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use warpkit_compare::{Rect, Region};
use warpkit_scene::Image;

use crate::frames::render::Size;

/// A change of brightness. A value `v` becomes `255 * gain * (v / 255) ^ gamma + offset`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tone {
    pub gain: f64,
    /// The offsets of red, green and blue.
    pub offset: [f64; 3],
    pub gamma: f64,
}

impl Default for Tone {
    fn default() -> Self {
        Self { gain: 1.0, offset: [0.0; 3], gamma: 1.0 }
    }
}

impl Tone {
    pub(crate) fn validate(&self) -> Result<()> {
        let Self { gain, offset, gamma } = *self;
        ensure!(
            gain > 0.0 && gain.is_finite(),
            "the tone's gain is {gain}, expected a number above 0. With a gain of 0, every frame would pass"
        );
        ensure!((0.1..=10.0).contains(&gamma), "the tone's gamma is {gamma}, expected 0.1 to 10");
        ensure!(
            offset.iter().all(|offset| offset.is_finite()),
            "the tone's offset is {offset:?}, expected three finite numbers"
        );
        Ok(())
    }

    /// Each 8-bit value after a gamma change, still from 0 to 255.
    pub(crate) fn curve(gamma: f64) -> [f64; 256] {
        std::array::from_fn(|value| match value as f64 {
            value if gamma == 1.0 => value,
            value => 255.0 * libm::pow(value / 255.0, gamma),
        })
    }

    pub(crate) fn apply(&self, mut image: Image) -> Image {
        let curve = Self::curve(self.gamma);
        let tables =
            self.offset.map(|offset| curve.map(|value| (value * self.gain + offset + 0.5) as u8));
        for pixel in image.pixels_mut() {
            for (value, table) in pixel.iter_mut().zip(&tables) {
                *value = table[usize::from(*value)];
            }
        }
        image
    }
}

pub(crate) fn whole(image: &Image) -> Rect {
    Rect::from([0, 0, image.width(), image.height()])
}

/// Cuts the game's picture out of a capture and scales it to `size`. `region` is in the capture's
/// coordinates, and comes back in those of the result.
pub(crate) fn align(
    capture: &Image,
    viewport: Rect,
    region: &Region,
    size: Size,
) -> Result<(Image, Region)> {
    let Rect { x: left, y: top, width, height } = viewport;
    ensure!(
        width > 0
            && height > 0
            && left.saturating_add(width) <= capture.width()
            && top.saturating_add(height) <= capture.height(),
        "the viewport {left},{top},{width},{height} does not lie inside the picture, which is {}x{}",
        capture.width(),
        capture.height()
    );
    let cut = |pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
        Image::from_fn(width, height, |x, y| pixel(left + x, top + y))
            .resized(size.width(), size.height())
    };
    let mut aligned = Region::default();
    if *region != Region::default() {
        let (area, counted) = region.counted(capture.size()).map_err(anyhow::Error::msg)?;
        // A scaled pixel is left out if any of what it covers is.
        aligned.mask_image = Some(cut(&|x, y| {
            let (x, y) = (x.wrapping_sub(area.x), y.wrapping_sub(area.y));
            let counts =
                x < area.width && y < area.height && counted[(y * area.width + x) as usize];
            [if counts { 0 } else { 255 }; 4]
        }));
    }
    Ok((cut(&|x, y| capture.pixel(x, y)), aligned))
}
