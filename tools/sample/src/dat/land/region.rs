//! The parts of the Region that are plain tables, and its textures for the ground.

use glam::Vec3;
use warpkit_dat::records::{
    AmbientSound, AmbientSoundSet, Calendar, CalendarSeason, CalendarTime, LandGrid, LandSurface,
    PaddedText, Region, TerrainTexture, TerrainType,
};
use warpkit_dat::{Id, PixelFormat};

use super::canvas::{Dice, Grain, rgb};
use super::grounds::{Ground, TILING};
use super::kit::{Kit, filled};
use super::scenes::Growth;
use super::terrain::{CELL_METRES, HEIGHT_STEP};
use super::{Scale, masks, sky};
use crate::dat::ids;

/// A Region that still lacks its sky, its scene types, its land surface and its extras.
pub(super) fn outline() -> Region {
    filled(|region: &mut Region| {
        (region.id, region.number, region.version) = (Id(0x1300_0000), 1, 3);
        region.name = "Sample".into();
        region.grid = grid();
        region.heights = (0..256_u16).map(|step| f32::from(step) * HEIGHT_STEP).collect();
        region.calendar = calendar();
        region.parts = Region::SKY | Region::SOUND_SETS | Region::SCENE_TYPES | Region::EXTRAS;
        region.sound_sets = Some(vec![sound_set()].into());
        region.terrain_types = (0..Ground::Road as usize).map(terrain_type).collect();
    })
}

fn name(noun: &str, number: usize) -> PaddedText {
    format!("{noun} {number}").as_str().into()
}

fn grid() -> LandGrid {
    filled(|grid: &mut LandGrid| {
        (grid.blocks, grid.cell_size) = ([255; 2], CELL_METRES);
        (grid.cells_per_block, grid.vertices_per_cell) = (8, 1);
        (grid.tallest_object, grid.sky_height, grid.road_width) = (200.0, 1000.0, 5.0);
    })
}

fn calendar() -> Calendar {
    let time = |index: usize| {
        filled(|time: &mut CalendarTime| {
            (time.start, time.name) = (index as f32 / 16.0, name("Hour", index));
            time.night = u32::from(!(4..12).contains(&index));
        })
    };
    let season = |index: usize| {
        filled(|season: &mut CalendarSeason| {
            (season.first_day, season.name) = (30 * index as u32, name("Month", index));
        })
    };
    filled(|calendar: &mut Calendar| {
        (calendar.seconds_per_day, calendar.days_per_year) = (7200.0, 360);
        calendar.year_suffix = "S.Y.".into();
        calendar.times_of_day = (0..16).map(time).collect();
        calendar.week_days = (0..6).map(|index| name("Day", index)).collect();
        calendar.seasons = (0..12).map(season).collect();
    })
}

/// The sample has few sounds, so the quiet rush of an arrival stands in for a gust of wind.
fn sound_set() -> AmbientSoundSet {
    const EXIT_PORTAL: u32 = 0x6B;
    let gust = filled(|sound: &mut AmbientSound| {
        (sound.sound_type, sound.volume, sound.chance) = (EXIT_PORTAL, 0.1, 0.25);
        (sound.least_seconds, sound.most_seconds) = (10.0, 30.0);
    });
    filled(|set: &mut AmbientSoundSet| {
        (set.sound_table, set.sounds) = (ids::UI_SOUNDS, vec![gust].into())
    })
}

fn terrain_type(number: usize) -> TerrainType {
    let ground = Ground::OF_TYPE[number];
    let (family, map_color) = ground.legend();
    filled(|terrain: &mut TerrainType| {
        terrain.name = if ground as usize == number { family.into() } else { name(family, number) };
        terrain.map_color = sky::color(rgb(map_color));
        let scene_type = |bits| if bits < Growth::Bare as i32 { bits } else { -1 };
        terrain.scene_types = (0..32).map(scene_type).collect();
    })
}

pub(super) fn land_surface(kit: &mut Kit, grain: &Grain, scale: &Scale) -> LandSurface {
    let mut surface = LandSurface::default();
    surface.tile_size = scale.texture_side as u32 * TILING;
    masks::add(kit, &mut surface, grain, scale.texture_side);
    for (number, ground) in (0..).zip(Ground::OF_TYPE) {
        let is_plainest = ground as u32 == number;
        if !is_plainest && !scale.has_every_terrain_type {
            continue;
        }
        let tint = if is_plainest { Vec3::ONE } else { 1.0 + 0.08 * Dice::new(number).offset() };
        let canvas = ground.paint(grain, scale.texture_side, number).tinted(tint);
        let texture = kit.texture(&canvas, PixelFormat::R8G8B8);
        surface.textures.push(filled(|entry: &mut TerrainTexture| {
            (entry.terrain_type, entry.texture, entry.tiling) = (number, texture, TILING);
            (entry.detail_texture, entry.detail_tiling) = (texture, 4);
        }));
    }
    surface
}
