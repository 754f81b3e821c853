//! The textures of the ground. Each one covers 12 metres and tiles.

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, Dice, Grain, mix, rgb};
use crate::noise::{random, smoothstep};

/// How many times a texture repeats across a cell.
pub(super) const TILING: u32 = 2;

/// A family of ground. Its number is the terrain type that is its plainest member.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    Rock = 0,
    Grass = 1,
    Meadow = 3,
    Dirt = 7,
    Sand = 10,
    Snow = 15,
    Water = 16,
    Forest = 21,
    Road = 32,
}

impl Ground {
    /// The family of each terrain type. As in retail, types 16 to 20 are water.
    #[rustfmt::skip]
    pub(crate) const OF_TYPE: [Self; 33] = {
        use Ground::{Dirt, Forest, Grass, Meadow, Road, Rock, Sand, Snow, Water};
        [
            Rock, Grass, Snow, Meadow, Forest, Dirt, Rock, Dirt, Dirt, Grass, Sand, Sand, Sand, Rock,
            Rock, Snow, Water, Water, Water, Water, Water, Forest, Meadow, Grass, Meadow, Grass,
            Forest, Snow, Forest, Meadow, Rock, Dirt, Road,
        ]
    };

    /// The family's name, and its colour on a map.
    pub(super) fn legend(self) -> (&'static str, u32) {
        match self {
            Self::Rock => ("Rock", 0x80_7C78),
            Self::Grass => ("Grass", 0x62_8C38),
            Self::Meadow => ("Meadow", 0x80_9C42),
            Self::Dirt => ("Dirt", 0x8E_7C50),
            Self::Sand => ("Sand", 0xD2_BE8C),
            Self::Snow => ("Snow", 0xEE_F2FA),
            Self::Water => ("Water", 0x34_749C),
            Self::Forest => ("ForestFloor", 0x46_6230),
            Self::Road => ("Road", 0x9A_9080),
        }
    }

    pub(super) fn paint(self, grain: &Grain, side: usize, seed: u32) -> Canvas {
        let mut dice = Dice::new(100 + seed);
        let mottled = |dark, light| {
            Canvas::opaque(side, |place| {
                let level = 0.12 * grain.at(seed, place) + 0.4 * grain.at(seed + 1, place * 3.0);
                mix(dark, light, 0.5 + level)
            })
        };
        let mut canvas = match self {
            Self::Grass => mottled(0x4C_7629, 0x74_9C3C),
            Self::Meadow => mottled(0x66_8C32, 0x96_AC4A),
            Self::Forest => mottled(0x36_4E24, 0x58_7232),
            Self::Dirt => mottled(0x7C_6C44, 0xA0_8E5C),
            Self::Sand => mottled(0xC2_AC7A, 0xE0_CE9E),
            Self::Snow => mottled(0xE0_E8F6, 0xFF_FFFF),
            Self::Rock => Canvas::opaque(side, |place| rock(grain, seed, place)),
            Self::Water => Canvas::opaque(side, |place| water(grain, seed, place)),
            Self::Road => mottled(0x66_5C48, 0x7C_7458),
        };
        match self {
            Self::Grass => blades(&mut canvas, &mut dice, 0x42_6A24, 0x88_B048),
            Self::Meadow => {
                blades(&mut canvas, &mut dice, 0x58_7E2C, 0xAA_BC58);
                specks(&mut canvas, &mut dice, 160, 0.003, [0xF0_D848, 0xFA_F8EC]);
            }
            Self::Forest => {
                blades(&mut canvas, &mut dice, 0x2C_441E, 0x62_7E38);
                specks(&mut canvas, &mut dice, 500, 0.004, [0x54_4426, 0x84_6C36]);
            }
            Self::Dirt => specks(&mut canvas, &mut dice, 600, 0.005, [0x6E_5A42, 0xB4_A484]),
            Self::Sand => specks(&mut canvas, &mut dice, 200, 0.004, [0xA4_9470, 0xF0_E4C4]),
            Self::Road => cobbles(&mut canvas, &mut dice, grain),
            Self::Rock | Self::Snow | Self::Water => {}
        }
        canvas
    }
}

pub(super) fn rock(grain: &Grain, seed: u32, place: Vec2) -> Vec3 {
    let (height, beside) = (grain.at(seed, place), grain.at(seed, place + 0.012));
    let crack = smoothstep(0.0, 0.06, grain.at(seed + 2, place).abs());
    let level = 0.45 + 0.12 * height + 0.9 * (height - beside) + 0.2 * grain.at(seed, place * 4.0);
    mix(0x5C_5A5C, 0xA8_A298, level) * (0.86 + 0.14 * crack)
}

fn water(grain: &Grain, seed: u32, place: Vec2) -> Vec3 {
    let ripple = grain.at(seed, place * vec2(1.0, 3.0));
    mix(0x2E_6E9A, 0x40_88B0, 0.5 + 0.5 * ripple) + 22.0 * smoothstep(0.4, 0.8, ripple)
}

fn blades(canvas: &mut Canvas, dice: &mut Dice, dark: u32, light: u32) {
    for _ in 0..3500 {
        let (root, lean) = (dice.point(), (dice.point() - 0.5) * 0.022);
        canvas.stroke(root, root + lean, 0.0014, mix(dark, light, dice.unit()));
    }
}

fn specks(canvas: &mut Canvas, dice: &mut Dice, count: u32, radius: f32, colors: [u32; 2]) {
    for _ in 0..count {
        let (place, radius) = (dice.point(), radius * dice.between(0.5, 1.2));
        canvas.pebble(place, place, radius, mix(colors[0], colors[1], dice.unit()));
    }
}

fn cobbles(canvas: &mut Canvas, dice: &mut Dice, grain: &Grain) {
    const ROWS: u32 = 32;
    const COLUMNS: u32 = 25;
    let pitch = vec2(1.0 / COLUMNS as f32, 1.0 / ROWS as f32);
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            let slot = vec2(column as f32 + random(21, row, 0), row as f32);
            let centre = (slot + dice.point() * 0.2) * pitch;
            let half = vec2(dice.between(0.002, 0.007), dice.between(-0.002, 0.002));
            let hue = rgb(0xB4_A68E).lerp(rgb(0xA0_A09C), dice.unit());
            let color = hue * (dice.between(0.86, 1.1) + 0.1 * grain.at(3, centre));
            canvas.pebble(centre - half, centre + half, dice.between(0.0135, 0.016), color);
        }
    }
}
