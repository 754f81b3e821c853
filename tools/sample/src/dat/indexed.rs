//! INDEX16 images, whose 2048 colours are a grid of tints by levels.

use warpkit_dat::records::{Bytes, Color, Palette, RenderSurface};
use warpkit_dat::{Id, PixelFormat};

use crate::noise::random;

const TINTS: u16 = 32;
const LEVELS: u16 = 64;

/// A place in a palette's grid. Both run from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Shade {
    pub tint: f32,
    pub level: f32,
}

/// RGBA from 0 to 255, evenly spaced from level 0 to level 1.
pub(super) type Ramp = [[u8; 4]; 6];

/// Tint 0 is the first ramp and tint 1 the last.
pub(super) fn palette(id: Id, ramps: &[Ramp]) -> Palette {
    let color = |index: u16| {
        let tint = f32::from(index / LEVELS) / f32::from(TINTS - 1);
        let level = f32::from(index % LEVELS) / f32::from(LEVELS - 1);
        Color::from_rgba(std::array::from_fn(|channel| {
            let of_ramp = |ramp: &Ramp| interpolate(ramp, level, |stop| stop[channel].into());
            interpolate(ramps, tint, of_ramp).round() as u8
        }))
    };
    Palette { id, colors: (0..TINTS * LEVELS).map(color).collect() }
}

fn interpolate<T>(stops: &[T], place: f32, value: impl Fn(&T) -> f32) -> f32 {
    let scaled = place * (stops.len() - 1) as f32;
    let first = (scaled as usize).min(stops.len() - 2);
    let (from, to) = (value(&stops[first]), value(&stops[first + 1]));
    from + (to - from) * (scaled - first as f32)
}

/// Shades, top row first.
pub(super) struct Picture {
    pub width: usize,
    pub height: usize,
    pub shades: Vec<Shade>,
}

impl Picture {
    /// Asks `paint` for the shade at each texel's (u, v).
    pub(super) fn new(width: usize, height: usize, paint: impl Fn(f32, f32) -> Shade) -> Self {
        let shade = |index| {
            paint((index % width) as f32 / width as f32, (index / width) as f32 / height as f32)
        };
        Self { width, height, shades: (0..width * height).map(shade).collect() }
    }

    pub(super) fn halved(&self) -> Self {
        let (width, height) = (self.width / 2, self.height / 2);
        let mean = |index: usize| {
            let corner = 2 * (index / width * self.width + index % width);
            let [a, b, c, d] =
                [0, 1, self.width, self.width + 1].map(|at| self.shades[corner + at]);
            Shade {
                tint: (a.tint + b.tint + c.tint + d.tint) / 4.0,
                level: (a.level + b.level + c.level + d.level) / 4.0,
            }
        };
        Self { width, height, shades: (0..width * height).map(mean).collect() }
    }

    pub(super) fn image(&self, id: Id, palette: Id) -> RenderSurface {
        let mut data = Vec::with_capacity(2 * self.shades.len());
        for (texel, shade) in self.shades.iter().enumerate() {
            // Rounding at random hides the palette's steps.
            let dither = random(0, texel as u32, 0);
            let step = |value: f32, steps: u16| {
                ((value * f32::from(steps - 1) + dither) as u16).min(steps - 1)
            };
            let index = step(shade.tint, TINTS) * LEVELS + step(shade.level, LEVELS);
            data.extend_from_slice(&index.to_le_bytes());
        }
        RenderSurface {
            id,
            category: 0,
            width: self.width as u32,
            height: self.height as u32,
            format: PixelFormat::INDEX16,
            data: Bytes(data),
            palette,
        }
    }
}
