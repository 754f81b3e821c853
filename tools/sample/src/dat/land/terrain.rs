//! What the valley and the retail-sized world share: the village's site, and the stored form of
//! the ground. A vertex's coordinates count cells from the south-west corner of the world.

use glam::{Vec2, vec2};
use warpkit_dat::Id;
use warpkit_dat::records::LandBlock;

use super::scenes::Growth;
use super::{dungeon, village};
use crate::noise::smoothstep;

pub(super) const CELL_METRES: f32 = 24.0;
pub(super) const BLOCK_METRES: f32 = 192.0;
/// The metres between two entries of the Region's table of heights.
pub(super) const HEIGHT_STEP: f32 = 2.0;
pub(crate) const VILLAGE_BLOCK: [i32; 2] = [0xA9, 0xB4];
pub(crate) const VILLAGE_HEIGHT: f32 = 40.0;
/// The vertex whose Scene holds the houses. It is not on an edge, so only one block visits it.
pub(super) const VILLAGE_VERTEX: [i32; 2] = [8 * VILLAGE_BLOCK[0] + 3, 8 * VILLAGE_BLOCK[1] + 2];

/// The bends of each road, in cells from the corner of the village's block. The first is the square.
const ROADS: [&[[i32; 2]]; 5] = [
    &[[3, 0], [3, 1], [4, 1]],
    &[[4, 0], [4, 7], [7, 10], [7, 14], [5, 16], [5, 19]],
    &[[4, 0], [-2, 0], [-5, -3], [-10, -3], [-12, -5]],
    &[[4, 0], [12, 0], [15, 3], [20, 3]],
    &[[9, 0], [9, -4], [6, -7], [6, -11]],
];

/// The ground at one vertex.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub height: f32,
    pub terrain_type: u8,
    pub growth: Growth,
    pub is_road: bool,
}

/// A vertex's offset from the middle of the village, in cells.
pub(crate) fn from_village([x, y]: [i32; 2]) -> Vec2 {
    vec2((x - 8 * VILLAGE_BLOCK[0]) as f32 - 3.5, (y - 8 * VILLAGE_BLOCK[1]) as f32 - 1.0)
}

/// Levels the village's site, clears it, and lays its roads.
fn settled(mut site: Site, vertex: [i32; 2]) -> Site {
    let distance = from_village(vertex).length();
    if distance > 24.0 {
        return site;
    }
    site.height = VILLAGE_HEIGHT + (site.height - VILLAGE_HEIGHT) * smoothstep(3.6, 8.0, distance);
    if vertex == VILLAGE_VERTEX {
        site.growth = Growth::Village;
    } else if distance < 2.9 {
        site.growth = Growth::Bare;
    }
    site.is_road |= is_on_road([0, 1].map(|axis| vertex[axis] - 8 * VILLAGE_BLOCK[axis]));
    site
}

fn is_on_road([x, y]: [i32; 2]) -> bool {
    ROADS.iter().flat_map(|road| road.windows(2)).any(|stretch| {
        let ([x0, y0], [x1, y1]) = (stretch[0], stretch[1]);
        let is_in_line = (x - x0) * (y1 - y0) == (y - y0) * (x1 - x0);
        is_in_line && (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0
    })
}

/// The record of one block, whose ground `survey` gives for each vertex.
pub(crate) fn land_block([east, north]: [i32; 2], survey: impl Fn([i32; 2]) -> Site) -> LandBlock {
    let id = Id((east as u32) << 24 | (north as u32) << 16 | 0xFFFF);
    let infos = [crate::dat::crypt::INFO, village::SOUTH_INFO, dungeon::INFO];
    let has_info = infos.contains(&id.in_same_landblock(0xFFFE)).into();
    let mut block = LandBlock { id, has_info, ..LandBlock::default() };
    for index in 0..81 {
        let vertex = [8 * east + index / 9, 8 * north + index % 9];
        let site = settled(survey(vertex), vertex);
        let word = u16::from(site.is_road) | u16::from(site.terrain_type) << 2;
        block.terrain.push(word | (site.growth as u16) << 11);
        block.heights.push((site.height / HEIGHT_STEP).round() as u8);
    }
    block
}
