//! The ground of a world of retail's size: continents in a sea, with mountains and roads.

use crate::dat::land::{Ground, Growth, Site, VILLAGE_HEIGHT, from_village};
use crate::noise::{Fractal, random, smoothstep};

/// The number of blocks along each side of the world.
pub(super) const BLOCKS: i32 = 255;
/// The noise repeats after this many cells, which is a little more than the world's width.
const PERIOD: f32 = 2048.0;
/// The number of cells between two roads that run the same way.
const ROAD_SPACING: i32 = 72;

pub(super) struct Continents {
    land: Fractal,
    ranges: Fractal,
    hills: Fractal,
    woods: Fractal,
    patches: Fractal,
    /// The terrain types of each family, under the number of its plainest type.
    families: Vec<Vec<u8>>,
}

impl Continents {
    pub(super) fn new() -> Self {
        let family = |plainest: usize| {
            (0..32).filter(|&it| Ground::OF_TYPE[usize::from(it)] as usize == plainest).collect()
        };
        Self {
            land: Fractal::new(60, 4, 6, 0.5),
            ranges: Fractal::new(70, 9, 2, 0.5),
            hills: Fractal::new(80, 70, 3, 0.45),
            woods: Fractal::new(90, 110, 2, 0.6),
            patches: Fractal::new(95, 190, 1, 1.0),
            families: (0..32).map(family).collect(),
        }
    }

    pub(super) fn site(&self, vertex @ [x, y]: [i32; 2]) -> Site {
        let (u, v) = (x as f32 / PERIOD, y as f32 / PERIOD);
        let from_home = from_village(vertex).length();
        let coast = smoothstep(0.38, 0.5, (u - 0.5).abs().max((v - 0.5).abs()));
        let wild = self.land.at(u, v) + 0.25 - 1.5 * coast;
        let land = 0.4 + (wild - 0.4) * smoothstep(40.0, 220.0, from_home);
        if land < 0.0 {
            let terrain_type = Ground::Water as u8 + (-land * 12.0).min(4.0) as u8;
            return Site { height: 0.0, terrain_type, growth: Growth::Bare, is_road: false };
        }
        let (hills, woods, patch) =
            (self.hills.at(u, v), self.woods.at(u, v), self.patches.at(u, v));
        // Whole lands lean towards forest or desert, except around the village.
        let woods = woods + self.ranges.at(v + 0.3, u) * smoothstep(60.0, 200.0, from_home);
        let range = smoothstep(0.2, 0.8, self.ranges.at(u, v)) * smoothstep(25.0, 90.0, from_home);
        let relief = VILLAGE_HEIGHT + 30.0 * hills + range * (330.0 - 170.0 * hills.abs());
        let height = relief * smoothstep(0.0, 0.3, land);
        let (ground, growth) = match height + 25.0 * patch {
            _ if land < 0.03 => (Ground::Sand, Growth::Bare),
            250.0.. => (Ground::Snow, Growth::Bare),
            160.0.. => (Ground::Rock, Growth::Rocks),
            110.0.. => (Ground::Dirt, Growth::Heath),
            _ if woods > 0.2 => {
                (Ground::Forest, if hills > 0.0 { Growth::Pines } else { Growth::Broadleaves })
            }
            _ if woods < -0.95 => (Ground::Sand, Growth::Rocks),
            _ if woods < -0.6 => (Ground::Dirt, Growth::Heath),
            _ if woods < -0.2 => (Ground::Meadow, Growth::Meadow),
            _ => (Ground::Grass, Growth::Meadow),
        };
        let family = &self.families[ground as usize];
        let choice = 0.5 + 0.6 * patch + 0.04 * (random(96, x as u32, y as u32) - 0.5);
        let terrain_type = family[((choice * family.len() as f32) as usize).min(family.len() - 1)];
        let is_road = land > 0.05
            && height < 130.0
            && from_home > 12.0
            && (is_on_road(x, y) || is_on_road(y, x));
        Site { height, terrain_type, growth, is_road }
    }
}

/// Roads run straight for a while, and then step aside along a diagonal.
fn is_on_road(along: i32, across: i32) -> bool {
    let sway = ((along % 48 - 24).abs() - 8).clamp(0, 8);
    (across + sway) % ROAD_SPACING == 24
}
