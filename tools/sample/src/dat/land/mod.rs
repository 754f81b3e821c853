//! The outdoor world: a Region with its ground, scenery and sky, a village, and a lit dungeon.

mod billboard;
pub(super) mod canvas;
mod dungeon;
mod foliage;
mod grounds;
mod heavens;
mod houses;
pub(super) mod kit;
mod masks;
mod materials;
mod plants;
mod props;
mod region;
mod rooms;
mod scenes;
pub(super) mod shape;
mod sky;
mod terrain;
mod valley;
mod village;

use warpkit_dat::PixelFormat;
use warpkit_dat::records::RegionExtras;

use super::Records;
use canvas::Grain;
pub(crate) use grounds::Ground;
use heavens::Heavens;
use kit::Kit;
pub(crate) use kit::filled;
use materials::Materials;
use plants::Plants;
use props::Props;
pub(crate) use scenes::Growth;
pub(crate) use terrain::{Site, VILLAGE_HEIGHT, from_village, land_block};
use valley::Valley;

/// How much there is of everything. The records of the cell archive do not depend on it.
pub(crate) struct Scale {
    /// The side of a ground's texture and of a mask, in texels.
    texture_side: usize,
    has_every_terrain_type: bool,
    plant_sets: u32,
    scenes_of_each_growth: u32,
    /// The factor on the frequency of all scenery.
    density: f32,
}

impl Scale {
    pub(crate) const SMALL: Self = Self {
        texture_side: 256,
        has_every_terrain_type: false,
        plant_sets: 1,
        scenes_of_each_growth: 3,
        density: 1.0,
    };
    pub(crate) const RETAIL: Self = Self {
        texture_side: 512,
        has_every_terrain_type: true,
        plant_sets: 24,
        scenes_of_each_growth: 28,
        density: 0.335,
    };
}

pub(super) fn add(records: &mut Records, scale: &Scale) {
    let (mut kit, grain) = (Kit::default(), Grain::new(scale.texture_side));
    // Whatever the cell archive names is made first, so that its ids are the same at every scale.
    let materials = Materials::new(&mut kit, &grain);
    let (props, mut plants) = (Props::new(&mut kit, &materials), Plants::default());
    plants.add_set(&mut kit, &grain, 0);
    let houses = village::add(&mut kit, &materials, &props, &plants);
    dungeon::add(&mut kit, &materials, &props);
    let valley = Valley::new();
    valley.add(&mut kit);

    let mut region = region::outline();
    region.sky = Some(sky::sky(&Heavens::new(&mut kit, &grain)));
    for set in 1..scale.plant_sets {
        plants.add_set(&mut kit, &grain, set);
    }
    region.scene_types = Some(scenes::add(&mut kit, scale, &plants, houses));
    region.land_surface = region::land_surface(&mut kit, &grain, scale);
    let map = kit.image(&valley.map(), PixelFormat::R8G8B8);
    region.extras = Some(filled(|extras: &mut RegionExtras| {
        (extras.version, extras.world_map, extras.test_map, extras.test_map_size) =
            (1, map, map, 4);
        (extras.cell_placeholder, extras.creature_placeholder) = (props.pillar, props.barrel);
    }));
    kit.add(region.id, &region);
    records.portal.append(&mut kit.records.portal);
    records.cell.append(&mut kit.records.cell);
}
