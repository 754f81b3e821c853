//! The Region and its Scenes.

use warpkit_dat::Kind;
use warpkit_dat::records::{
    AmbientSound, AmbientSoundSet, Calendar, CalendarSeason, CalendarTime, Color, LandGrid,
    LandSurface, List, PaddedText, Region, RegionExtras, SceneType, Scenery, SceneryObject, Sky,
    SkyDay, SkyKey, SkyObject, SkyOverride, TerrainMask, TerrainTexture, TerrainType,
};

use super::Slot;

const SOUND_SETS: usize = 37;
const SCENE_TYPES: usize = 89;
const TERRAIN_TYPES: usize = 32;
const SKY_OBJECTS: usize = 12;
const SKY_KEYS: usize = 12;
const WHITE: Color = Color(0xFFFF_FFFF);

/// A list of `count` items. Each starts as the default, and `fill` receives it with its index.
fn list<T: Default>(count: usize, fill: impl Fn(&mut T, usize)) -> List<T> {
    let mut items = List::default();
    for index in 0..count {
        let mut item = T::default();
        fill(&mut item, index);
        items.push(item);
    }
    items
}

fn name(noun: &str, number: usize) -> PaddedText {
    format!("{noun} {number}").as_str().into()
}

pub(super) fn scenery(slot: Slot) -> Scenery {
    let mut scenery = Scenery::default();
    scenery.id = slot.id;
    scenery.objects = list(slot.share(1167), |object: &mut SceneryObject, index| {
        object.model = slot.any([Kind::Setup, Kind::GfxObj][index % 2], index);
        object.frequency = 0.25;
        object.displacement = [10.0; 2];
        object.scale = [0.5, 1.5];
        object.most_rotation = 360.0;
        object.normal_z = [0.75, 1.0];
    });
    scenery
}

pub(super) fn region(slot: Slot) -> Region {
    let mut region = Region::default();
    (region.id, region.number, region.version) = (slot.id, 1, 3);
    region.name = "Sample".into();
    region.grid = grid();
    region.heights = (0..256_u16).map(|step| f32::from(2 * step)).collect();
    region.calendar = calendar();
    region.parts = Region::SKY | Region::SOUND_SETS | Region::SCENE_TYPES | Region::EXTRAS;
    region.sky = Some(sky(slot));
    region.sound_sets = Some(sound_sets(slot));
    region.scene_types = Some(list(slot.thinned(SCENE_TYPES), |choice: &mut SceneType, index| {
        choice.sound_set = (index % slot.thinned(SOUND_SETS)) as i32;
        choice.scenes = vec![slot.nth(Kind::Scene, 2 * index), slot.any(Kind::Scene, index)].into();
    }));
    region.terrain_types = list(TERRAIN_TYPES, |terrain: &mut TerrainType, index| {
        terrain.name = name("Terrain", index);
        terrain.map_color = Color::from_rgba([8 * index as u8, 128, 64, 255]);
        let choices = (0..32).map(|bits| ((index + bits) % slot.thinned(SCENE_TYPES)) as i32);
        terrain.scene_types = choices.collect();
    });
    region.land_surface = land_surface(slot);
    region.extras = Some(extras(slot));
    region
}

fn grid() -> LandGrid {
    let mut grid = LandGrid::default();
    (grid.blocks, grid.cell_size) = ([255; 2], 24.0);
    (grid.cells_per_block, grid.vertices_per_cell) = (8, 1);
    (grid.tallest_object, grid.sky_height, grid.road_width) = (200.0, 1000.0, 5.0);
    grid
}

fn calendar() -> Calendar {
    let mut calendar = Calendar::default();
    (calendar.seconds_per_day, calendar.days_per_year) = (7200.0, 360);
    calendar.year_suffix = "S.Y.".into();
    calendar.times_of_day = list(16, |time: &mut CalendarTime, index| {
        time.start = index as f32 / 16.0;
        time.night = u32::from(!(4..12).contains(&index));
        time.name = name("Hour", index);
    });
    calendar.week_days = (0..6).map(|index| name("Day", index)).collect();
    calendar.seasons = list(12, |season: &mut CalendarSeason, index| {
        (season.first_day, season.name) = (30 * index as u32, name("Month", index));
    });
    calendar
}

fn sky(slot: Slot) -> Sky {
    let mut sky = Sky::default();
    (sky.update_seconds, sky.light_update_seconds) = (1.0, 15.0);
    sky.days = list(slot.thinned(20), |day: &mut SkyDay, number| {
        (day.chance, day.name) = (5.0, name("Weather", number));
        day.objects = list(SKY_OBJECTS, |object: &mut SkyObject, index| {
            object.model = slot.any(Kind::GfxObj, number + index);
        });
        day.keys = list(SKY_KEYS, fill_sky_key);
    });
    sky
}

fn fill_sky_key(key: &mut SkyKey, index: usize) {
    key.begin = index as f32 / SKY_KEYS as f32;
    (key.sun_brightness, key.sun_heading, key.sun_pitch) = (0.5, 90.0, 45.0);
    (key.sun_color, key.ambient_color, key.fog_color) = (WHITE, WHITE, WHITE);
    (key.ambient_level, key.fog_far, key.fog) = (0.25, 500.0, 1);
    key.overrides = list(4, |change: &mut SkyOverride, object| {
        (change.object, change.transparency, change.luminosity) = (object as u32, -1.0, 50.0);
    });
}

fn sound_sets(slot: Slot) -> List<AmbientSoundSet> {
    list(slot.thinned(SOUND_SETS), |set: &mut AmbientSoundSet, index| {
        set.sound_table = slot.any(Kind::SoundTable, index);
        set.sounds = list(10, |sound: &mut AmbientSound, number| {
            (sound.sound_type, sound.volume, sound.chance) = (number as u32 + 1, 0.5, 0.25);
            (sound.least_seconds, sound.most_seconds) = (2.0, 10.0);
        });
    })
}

fn land_surface(slot: Slot) -> LandSurface {
    let texture = |salt| slot.any(Kind::SurfaceTexture, salt);
    let masks = |codes: &[u32]| {
        list(codes.len(), |mask: &mut TerrainMask, index| {
            (mask.code, mask.texture) = (codes[index], texture(index));
        })
    };
    let mut surface = LandSurface::default();
    surface.tile_size = 1024;
    surface.corner_masks = masks(&[8; 4]);
    surface.side_masks = masks(&[9]);
    surface.road_masks = masks(&[9, 10, 8]);
    // The texture after those of the terrain types is for roads.
    surface.textures = list(TERRAIN_TYPES + 1, |ground: &mut TerrainTexture, index| {
        (ground.terrain_type, ground.texture, ground.tiling) = (index as u32, texture(index), 2);
        (ground.detail_texture, ground.detail_tiling) = (texture(0), 4);
    });
    surface
}

fn extras(slot: Slot) -> RegionExtras {
    let mut extras = RegionExtras::default();
    (extras.version, extras.test_map_size) = (1, 4);
    [extras.world_map, extras.test_map] = [0, 1].map(|salt| slot.any(Kind::RenderSurface, salt));
    [extras.cell_placeholder, extras.creature_placeholder] =
        [0, 1].map(|salt| slot.any(Kind::GfxObj, salt));
    extras
}
