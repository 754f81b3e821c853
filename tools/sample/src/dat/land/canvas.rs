//! Pictures that are painted with noise and brush strokes. Strokes wrap round, so pictures tile.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::noise::{Fractal, random};

/// Red, green and blue from 0 to 255.
pub(crate) const fn rgb(packed: u32) -> Vec3 {
    vec3((packed >> 16) as f32, (packed >> 8 & 255) as f32, (packed & 255) as f32)
}

/// Blends two packed colours. `share` is held between 0 and 1.
pub(crate) fn mix(from: u32, to: u32, share: f32) -> Vec3 {
    rgb(from).lerp(rgb(to), share.clamp(0.0, 1.0))
}

/// A repeatable stream of random numbers.
pub(super) struct Dice {
    seed: u32,
    throws: u32,
}

impl Dice {
    pub(super) fn new(seed: u32) -> Self {
        Self { seed, throws: 0 }
    }

    /// A number from 0 up to 1.
    pub(super) fn unit(&mut self) -> f32 {
        self.throws += 1;
        random(self.seed, self.throws, 0)
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub(super) fn point(&mut self) -> Vec2 {
        vec2(self.unit(), self.unit())
    }

    pub(super) fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }

    /// A point in the cube from -1 to 1.
    pub(super) fn offset(&mut self) -> Vec3 {
        vec3(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0
    }
}

/// Tiling noise that is computed once, since reading it is far quicker than making it.
pub(super) struct Grain {
    side: usize,
    values: Vec<f32>,
}

impl Grain {
    /// `side` must be a power of two.
    pub(super) fn new(side: usize) -> Self {
        let (noise, step) = (Fractal::new(20, 4, 5, 0.62), 1.0 / side as f32);
        let value = |index| noise.at((index % side) as f32 * step, (index / side) as f32 * step);
        Self { side, values: (0..side * side).map(value).collect() }
    }

    /// A value from about -1 to 1. Each `seed` reads a different part of the tile.
    pub(super) fn at(&self, seed: u32, place: Vec2) -> f32 {
        let index = |place: f32, shift: u32| {
            ((place * self.side as f32) as isize as usize).wrapping_add(shift as usize)
                & (self.side - 1)
        };
        self.values[index(place.y, seed * 59) * self.side + index(place.x, seed * 101)]
    }
}

/// Colours from 0 to 255 with an opacity from 0 to 1, top row first. Places run from 0 to 1.
#[derive(Clone)]
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<Vec4>,
}

impl Canvas {
    pub(crate) fn new(width: usize, height: usize, paint: impl Fn(Vec2) -> Vec4) -> Self {
        let (mut texels, size) = (Vec::new(), vec2(width as f32, height as f32));
        texels.reserve_exact(width * height);
        for row in 0..height {
            for column in 0..width {
                texels.push(paint(vec2(column as f32 + 0.5, row as f32 + 0.5) / size));
            }
        }
        Self { width, height, texels }
    }

    pub(super) fn opaque(side: usize, paint: impl Fn(Vec2) -> Vec3) -> Self {
        Self::new(side, side, |place| paint(place).extend(1.0))
    }

    /// Clear texels keep a colour, or filtering would give whatever is painted a dark rim.
    pub(super) fn clear(side: usize, color: Vec3) -> Self {
        Self::new(side, side, |_| color.extend(0.0))
    }

    /// The nearest texel.
    pub(super) fn at(&self, place: Vec2) -> Vec4 {
        let texel = (place * vec2(self.width as f32, self.height as f32)).floor();
        self.texels[self.index(texel.x as i32, texel.y as i32)]
    }

    pub(super) fn tinted(mut self, tint: Vec3) -> Self {
        for texel in &mut self.texels {
            *texel *= tint.extend(1.0);
        }
        self
    }

    /// A straight line with round ends.
    pub(super) fn stroke(&mut self, from: Vec2, to: Vec2, radius: f32, color: Vec3) {
        self.brush(from, to, radius, |_| color);
    }

    /// As [`Canvas::stroke`], but shaded like a rounded thing that is lit from the top.
    pub(super) fn pebble(&mut self, from: Vec2, to: Vec2, radius: f32, color: Vec3) {
        self.brush(from, to, radius, |away| {
            color * (1.06 - 0.14 * away.y - 0.25 * away.length_squared())
        });
    }

    /// `color` receives a texel's offset from the line, in units of the radius.
    fn brush(&mut self, from: Vec2, to: Vec2, radius: f32, color: impl Fn(Vec2) -> Vec3) {
        let size = vec2(self.width as f32, self.height as f32);
        let (from, to, radius) = (from * size, to * size, radius * size.x);
        let (low, high) = ((from.min(to) - radius).floor(), from.max(to) + radius);
        let along = to - from;
        let reach = 1.0 / along.length_squared().max(1e-6);
        for row in low.y as i32..=high.y as i32 {
            for column in low.x as i32..=high.x as i32 {
                let offset = vec2(column as f32 + 0.5, row as f32 + 0.5) - from;
                let away = offset - along * (offset.dot(along) * reach).clamp(0.0, 1.0);
                let cover = (radius + 0.5 - away.length_squared().sqrt()).min(1.0);
                if cover > 0.0 {
                    let index = self.index(column, row);
                    let paint = color(away / radius.max(1.0)).extend(1.0);
                    self.texels[index] = self.texels[index].lerp(paint, cover);
                }
            }
        }
    }

    /// Both sides are powers of two, so a mask wraps a place round.
    fn index(&self, column: i32, row: i32) -> usize {
        (row as usize & (self.height - 1)) * self.width + (column as usize & (self.width - 1))
    }
}
