//! The textures of plants.

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, Dice, Grain, mix, rgb};

pub(super) fn bark(grain: &Grain, seed: u32) -> Canvas {
    Canvas::opaque(64, |place| {
        mix(0x38_2A1E, 0x78_6044, 0.5 + grain.at(seed, place * vec2(4.0, 1.0)))
    })
}

/// A round clump of leaves, which is darker in its depths.
pub(super) fn leaves(dice: &mut Dice, side: usize, [dark, light]: [u32; 2]) -> Canvas {
    const LEAVES: u32 = 520;
    let mut canvas = Canvas::clear(side, mix(dark, light, 0.45));
    let sprays: [Vec2; 9] = std::array::from_fn(|spray| {
        0.5 + Vec2::from_angle(2.4 * spray as f32) * 0.105 * (spray as f32).sqrt()
    });
    for leaf in 0..LEAVES {
        let offset = dice.direction() * 0.145 * dice.unit().sqrt();
        let stalk = sprays[leaf as usize % sprays.len()] + offset;
        let level = 0.6 * leaf as f32 / LEAVES as f32 + dice.between(0.0, 0.35) - 1.6 * offset.y;
        canvas.pebble(stalk, stalk + dice.direction() * 0.028, 0.017, mix(dark, light, level));
    }
    canvas
}

/// The boughs of one tier of a pine. They hang from the top, and tile from left to right.
pub(super) fn boughs(dice: &mut Dice, side: usize, [dark, light]: [u32; 2]) -> Canvas {
    let mut canvas = Canvas::new(side, side, |place| {
        mix(dark, light, 0.6 * place.y - 0.1).extend(if place.y < 0.62 { 1.0 } else { 0.0 })
    });
    for (count, start, length) in [(5, 0.45, 0.46), (6, 0.3, 0.38), (7, 0.1, 0.34)] {
        for bough in 0..count {
            let root = vec2((bough as f32 + dice.between(0.0, 0.5)) / count as f32, start);
            let reach = vec2(dice.between(-0.04, 0.04), length * dice.between(0.8, 1.0));
            for twig in 0..24 {
                let along = twig as f32 / 24.0;
                let spread = 0.11 * (1.1 - along) * if twig % 2 == 0 { 1.0 } else { -1.0 };
                let from = root + reach * along;
                let color = mix(dark, light, from.y * along + dice.between(0.0, 0.35));
                canvas.stroke(from, from + vec2(spread, 0.07), 0.011, color);
            }
        }
    }
    canvas
}

/// A tuft of grass with blossoms above it.
pub(super) fn flowers(dice: &mut Dice, side: usize, petal: Vec3) -> Canvas {
    let mut canvas = Canvas::clear(side, rgb(0x62_9038));
    for stem in 0..64 {
        let root = vec2(dice.between(0.24, 0.76), 0.95);
        let has_blossom = stem >= 50;
        let top = if has_blossom { dice.between(0.1, 0.55) } else { dice.between(0.4, 0.8) };
        let tip = vec2(root.x + (root.x - 0.5) * 0.25 + dice.between(-0.06, 0.06), top);
        canvas.stroke(root, tip, 0.018, mix(0x42_7028, 0x8C_B44C, dice.unit()));
        if has_blossom {
            canvas.pebble(tip, tip, 0.06, petal * dice.between(0.95, 1.1));
            canvas.stroke(tip, tip, 0.011, rgb(0xE8_B830));
        }
    }
    canvas
}
