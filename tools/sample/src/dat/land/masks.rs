//! The masks through which one ground is laid over another. A mask's top left is the north-west
//! corner of a cell.

use glam::{Vec2, Vec3};
use warpkit_dat::PixelFormat;
use warpkit_dat::records::{LandSurface, TerrainMask};

use super::canvas::{Canvas, Grain};
use super::kit::{Kit, filled};
use crate::noise::smoothstep;

const NORTH_WEST: u32 = 8;
const WEST: u32 = 9;
const DIAGONAL: u32 = 10;
/// A road reaches 5 metres from its centre line, in a cell of 24.
const ROAD_REACH: f32 = 5.0 / 24.0;

pub(super) fn add(kit: &mut Kit, surface: &mut LandSurface, grain: &Grain, side: usize) {
    let mut mask = |code, keeps: &dyn Fn(Vec2) -> f32| {
        let canvas = Canvas::new(side, side, |place| Vec3::ZERO.extend(keeps(place)));
        let texture = kit.texture(&canvas, PixelFormat::LANDSCAPE_ALPHA);
        filled(|mask: &mut TerrainMask| (mask.code, mask.texture) = (code, texture))
    };
    for seed in 0..4 {
        let corner = mask(NORTH_WEST, &|place| natural(grain, seed, place, place.length()));
        surface.corner_masks.push(corner);
    }
    surface.side_masks.push(mask(WEST, &|place| natural(grain, 4, place, place.x)));
    surface.road_masks.extend([
        mask(WEST, &|place| road(grain, place, place.x)),
        mask(DIAGONAL, &|place| road(grain, place, (place.x - place.y).abs())),
        mask(NORTH_WEST, &|place| road(grain, place, place.x + place.y)),
    ]);
}

/// The border wanders inside the cell, but crosses its edges half way, where the next cell's does.
fn natural(grain: &Grain, seed: u32, place: Vec2, distance: f32) -> f32 {
    let freedom = smoothstep(0.0, 0.2, place.min(1.0 - place).min_element());
    let wander = 0.26 * freedom * grain.at(7 + seed, place);
    smoothstep(0.38, 0.62, distance + wander + 0.12 * grain.at(seed, place * 3.0))
}

fn road(grain: &Grain, place: Vec2, distance: f32) -> f32 {
    let worn = distance + 0.025 * grain.at(5, place * 2.0);
    smoothstep(ROAD_REACH - 0.012, ROAD_REACH + 0.012, worn)
}
