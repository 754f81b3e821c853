//! The small sample's ground: a valley with a lake and wooded hills, in a ring of mountains.

use glam::{Vec2, vec2};

use super::canvas::{Canvas, rgb};
use super::grounds::Ground;
use super::kit::Kit;
use super::scenes::Growth;
use super::terrain::{Site, VILLAGE_BLOCK, VILLAGE_HEIGHT, from_village, land_block};
use crate::noise::{Fractal, smoothstep};

/// How many blocks lie between the village's and the edge of the world.
const RINGS: i32 = 3;
/// The middles of the valley and of the lake, in cells from the village.
const MIDDLE: Vec2 = vec2(0.5, 3.0);
const LAKE: Vec2 = vec2(-8.5, 6.0);
const LAKE_HEIGHT: f32 = 36.0;

pub(super) struct Valley {
    hills: Fractal,
    crags: Fractal,
    woods: Fractal,
    patches: Fractal,
}

impl Valley {
    pub(super) fn new() -> Self {
        Self {
            hills: Fractal::new(40, 6, 2, 0.4),
            crags: Fractal::new(44, 7, 3, 0.35),
            woods: Fractal::new(48, 7, 2, 0.5),
            patches: Fractal::new(52, 14, 2, 0.6),
        }
    }

    pub(super) fn add(&self, kit: &mut Kit) {
        for east in -RINGS..=RINGS {
            for north in -RINGS..=RINGS {
                let place = [VILLAGE_BLOCK[0] + east, VILLAGE_BLOCK[1] + north];
                let block = land_block(place, |vertex| self.site(from_village(vertex)));
                kit.add_to_cells(block.id, &block);
            }
        }
    }

    pub(super) fn map(&self) -> Canvas {
        Canvas::opaque(64, |place| {
            let site = self.site(MIDDLE + (place - 0.5) * vec2(56.0, -56.0));
            rgb(Ground::OF_TYPE[usize::from(site.terrain_type)].legend().1)
        })
    }

    fn site(&self, place: Vec2) -> Site {
        let noise = |field: &Fractal| field.at(place.x / 64.0, place.y / 64.0);
        let (hills, woods, patch) = (noise(&self.hills), noise(&self.woods), noise(&self.patches));
        let squares = (place - MIDDLE) * (place - MIDDLE);
        // This measure is between a circle's and a square's, so that the mountains fill the corners.
        let outward = squares.length().sqrt();
        let ridge = 1.0 - noise(&self.crags).abs();
        let foothills = smoothstep(4.0, 19.0, outward) * (30.0 + 30.0 * hills);
        let mountains =
            smoothstep(15.0, 29.0, outward + 2.0 * hills) * (105.0 + 150.0 * ridge * ridge);
        let shore = ((place - LAKE) / vec2(4.2, 5.0)).length() + 0.2 * patch;
        let land = VILLAGE_HEIGHT + foothills + mountains;
        let height = LAKE_HEIGHT + (land - LAKE_HEIGHT) * smoothstep(1.15, 2.3, shore);
        let (altitude, from_homes) = (height + 22.0 * patch, place.length());
        let (ground, growth) = match altitude {
            _ if shore < 1.0 => (Ground::Water, Growth::Bare),
            _ if shore < 1.2 => (Ground::Sand, Growth::Bare),
            205.0.. => (Ground::Snow, Growth::Bare),
            150.0.. => (Ground::Rock, Growth::Rocks),
            128.0.. => (if patch > 0.0 { Ground::Rock } else { Ground::Grass }, Growth::Heath),
            78.0.. if woods > -0.45 => (Ground::Forest, Growth::Pines),
            _ if woods + 0.05 * from_homes > 0.5 && from_homes > 4.5 && shore > 1.5 => {
                (Ground::Forest, if altitude > 60.0 { Growth::Pines } else { Growth::Broadleaves })
            }
            _ if patch < -0.75 && from_homes > 3.0 => (Ground::Dirt, Growth::Rocks),
            _ if patch > 0.05 => (Ground::Meadow, Growth::Meadow),
            _ => (Ground::Grass, Growth::Meadow),
        };
        Site { height, terrain_type: ground as u8, growth, is_road: false }
    }
}
