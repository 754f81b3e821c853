//! The Region, which holds the settings of the outdoor world. Its sky and its terrain have files of
//! their own.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{LandSurface, List, PaddedText, SceneType, Sky, TerrainType};
use crate::{Id, Kind};

/// The settings of the outdoor world.
#[binrw]
#[bw(assert(
    sky.is_some() == (parts & Self::SKY != 0)
        && sound_sets.is_some() == (parts & Self::SOUND_SETS != 0)
        && scene_types.is_some() == (parts & Self::SCENE_TYPES != 0)
        && extras.is_some() == (parts & Self::EXTRAS != 0),
    "a Region's `parts` must name exactly the parts that it has"
))]
#[bw(assert(heights.len() == Self::HEIGHT_COUNT, "a Region must have 256 heights"))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Region {
    /// The record's own id.
    pub id: Id,
    /// The region's number. The game has only region 1.
    pub number: u32,
    /// The version of the layout. The client accepts only 3.
    pub version: u32,
    /// The name of the world.
    pub name: PaddedText,
    /// The dimensions of the world.
    pub grid: LandGrid,
    /// The 256 heights, in metres, that a LandBlock's height indices stand for.
    #[br(parse_with = counted, args(Self::HEIGHT_COUNT))]
    pub heights: Vec<f32>,
    /// How the game's clock is divided into days and years.
    pub calendar: Calendar,
    /// Bits that say which of the optional parts are stored, such as [`Region::SKY`].
    pub parts: u32,
    /// The sky, the sunlight and the fog.
    #[br(if(parts & Self::SKY != 0))]
    pub sky: Option<Sky>,
    /// The sets of background sounds, which scene types refer to by index.
    #[br(if(parts & Self::SOUND_SETS != 0))]
    pub sound_sets: Option<List<AmbientSoundSet>>,
    /// The choices of scenery, which terrain types refer to by index.
    #[br(if(parts & Self::SCENE_TYPES != 0))]
    pub scene_types: Option<List<SceneType>>,
    /// The types of ground, which a LandBlock's vertices refer to by index.
    pub terrain_types: List<TerrainType>,
    /// The textures that are merged to cover the ground.
    pub land_surface: LandSurface,
    /// The maps of the world and the placeholder meshes.
    #[br(if(parts & Self::EXTRAS != 0))]
    pub extras: Option<RegionExtras>,
}

impl Region {
    /// The bit of `parts` which says that the sound sets are stored.
    pub const SOUND_SETS: u32 = 0x1;
    /// The bit of `parts` which says that the scene types are stored.
    pub const SCENE_TYPES: u32 = 0x2;
    /// The bit of `parts` which says that the sky is stored.
    pub const SKY: u32 = 0x10;
    /// The bit of `parts` which says that the extras are stored.
    pub const EXTRAS: u32 = 0x200;

    const HEIGHT_COUNT: usize = 256;
}

impl Rules for Region {
    fn list_references(&self, references: &mut References) {
        if let Some(sky) = &self.sky {
            sky.list_references(references);
        }
        if let Some(sets) = &self.sound_sets {
            references.add_all(sets.iter().map(|set| set.sound_table), &[Kind::SoundTable]);
        }
        if let Some(scene_types) = &self.scene_types {
            for scene_type in scene_types.iter() {
                references.add_all(scene_type.scenes.iter().copied(), &[Kind::Scene]);
            }
        }
        self.land_surface.list_references(references);
        if let Some(extras) = &self.extras {
            references.add_all([extras.world_map, extras.test_map], &[Kind::RenderSurface]);
            let placeholders = [extras.cell_placeholder, extras.creature_placeholder];
            references.add_all(placeholders, &[Kind::GfxObj]);
        }
    }

    // An index that is out of range is not a flaw, because the client takes it to mean "none".
    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite(&self.heights)
    }
}

/// The dimensions of the world. The client ignores them, and uses those of the retail game.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LandGrid {
    /// The number of landblocks along each axis.
    pub blocks: [i32; 2],
    /// The length of a cell's side, in metres.
    pub cell_size: f32,
    /// The number of cells along a landblock's side.
    pub cells_per_block: i32,
    /// The number of vertices that each cell adds along a side.
    pub vertices_per_cell: i32,
    /// The height of the tallest object, in metres.
    pub tallest_object: f32,
    /// The height of the sky, in metres.
    pub sky_height: f32,
    /// How far a road reaches from its centre line, in metres.
    pub road_width: f32,
}

/// How the game's clock is divided into days and years.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calendar {
    /// The seconds that are added to the clock before it is turned into a date.
    pub clock_offset: f64,
    /// The number of the year in which the clock starts.
    pub first_year: u32,
    /// The length of a day, in real seconds.
    pub seconds_per_day: f32,
    /// The number of days in a year.
    pub days_per_year: u32,
    /// The text that is written after a year's number.
    pub year_suffix: PaddedText,
    /// The named parts of a day, in order.
    pub times_of_day: List<CalendarTime>,
    /// The names of the days of the week.
    pub week_days: List<PaddedText>,
    /// The named parts of a year, in order.
    pub seasons: List<CalendarSeason>,
}

/// A named part of the day.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalendarTime {
    /// When it begins, as a fraction of the day.
    pub start: f32,
    /// Any value but 0 means that it is a part of the night.
    pub night: u32,
    /// The name that the game shows for it.
    pub name: PaddedText,
}

/// A named part of the year.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalendarSeason {
    /// The day of the year on which it begins, counted from 0.
    pub first_day: u32,
    /// The name that the game shows for it.
    pub name: PaddedText,
}

/// The background sounds of one sort of place.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AmbientSoundSet {
    /// The SoundTable that holds the sounds.
    pub sound_table: Id,
    /// Which of that table's sounds are played, and how often.
    pub sounds: List<AmbientSound>,
}

/// One background sound.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AmbientSound {
    /// The sound's key in the set's SoundTable.
    pub sound_type: u32,
    /// The volume, where 1 is full.
    pub volume: f32,
    /// The probability that an attempt plays the sound. With 0, the sound loops instead.
    pub chance: f32,
    /// The shortest wait between two attempts.
    pub least_seconds: f32,
    /// The longest wait between two attempts.
    pub most_seconds: f32,
}

/// The maps of the world, and the meshes that stand in for missing ones.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RegionExtras {
    /// The version of this part.
    pub version: u32,
    /// The RenderSurface that shows the world.
    pub world_map: Id,
    /// The RenderSurface of a map for automatic tests.
    pub test_map: Id,
    /// The size that is stated for the test map.
    pub test_map_size: u32,
    /// The GfxObj that stands in for a cell.
    pub cell_placeholder: Id,
    /// The GfxObj that stands in for a creature.
    pub creature_placeholder: Id,
}
