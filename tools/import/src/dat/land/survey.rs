//! Describes an area in the game's own terms and axes, for people who check their client against it.

use std::collections::BTreeMap;

use serde::Serialize;
use warpkit_dat::Id;
use warpkit_dat::records::Placed;
use warpkit_scene::land::CELLS;

use super::area::Area;
use super::contents::{Contents, ContentsReader};
use super::place::map_coordinates;
use super::scenery::SceneryItem;
use super::terrain::{Terrain, read_terrain};
use super::{middle_on_map, position_of, read_region};
use crate::{Error, Reader};

/// The facts about an area. Its +X is east, its +Y is north and its +Z is up.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LandSurvey {
    /// The area's name.
    pub area: String,
    /// The place that was asked for, if the name was that of a place.
    pub place: Option<PlaceSurvey>,
    /// The blocks that are stored, by column and then by row.
    pub blocks: Vec<BlockSurvey>,
}

/// A place that was given by map coordinates or by a `/loc` line.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PlaceSurvey {
    /// The LandBlock that it belongs to.
    pub block: Id,
    /// Its position relative to that block.
    pub origin: [f32; 3],
    /// The direction in which the player faces, in degrees clockwise from north.
    pub heading: Option<f32>,
    /// Its map coordinates.
    pub coordinates: String,
}

/// The facts about one block. Vertex 9i + j and cell 8i + j lie i steps east and j steps north.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BlockSurvey {
    /// The LandBlock.
    pub id: Id,
    /// The map coordinates of its middle.
    pub coordinates: String,
    /// The height of each vertex.
    pub heights: Vec<f32>,
    /// For each cell, 1 if its diagonal runs from south-west to north-east, and otherwise 0.
    pub split: Vec<u8>,
    /// For each cell, 0 if it is dry, 1 if it is partly water, and 2 if it is all water.
    pub water: Vec<u8>,
    /// For each cell, the number that decides its texture. It is spelled like an id.
    pub pcodes: Vec<Id>,
    /// The trees and rocks.
    pub scenery: Vec<SceneryItem>,
    /// How many objects of the Scenes were dropped, by the first test that they failed.
    pub scenery_dropped: BTreeMap<&'static str, u32>,
    /// The objects that are stored with the block.
    pub objects: Vec<StoredItem>,
    /// The outsides of the buildings.
    pub buildings: Vec<StoredItem>,
    /// The cells that hold the origin of a building.
    pub building_cells: Vec<usize>,
    #[serde(skip)]
    pub(crate) over_edge: Vec<SceneryItem>,
    #[serde(skip)]
    terrain: Terrain,
}

/// A static object or a building, relative to its block.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct StoredItem {
    /// The GfxObj or Setup.
    pub object: Id,
    /// Where it stands.
    pub origin: [f32; 3],
    /// A quaternion: w, x, y, z.
    pub orientation: [f32; 4],
}

impl StoredItem {
    fn new(Placed { model, frame }: &Placed) -> Self {
        Self { object: *model, origin: frame.origin, orientation: frame.rotation }
    }
}

impl BlockSurvey {
    fn new(terrain: Terrain, Contents { info, building_cells, scenery }: Contents) -> Self {
        let cells = || 0..CELLS * CELLS;
        Self {
            id: terrain.id(),
            coordinates: middle_on_map(&terrain),
            heights: terrain.ground.heights.into(),
            split: cells().map(|cell| terrain.ground.splits_north_east(cell).into()).collect(),
            water: cells().map(|cell| terrain.water(cell)).collect(),
            pcodes: cells().map(|cell| Id(terrain.tile_code(cell))).collect(),
            scenery: scenery.placed,
            scenery_dropped: scenery.dropped,
            objects: info.objects.iter().map(StoredItem::new).collect(),
            buildings: info.buildings.iter().map(|it| StoredItem::new(&it.shell)).collect(),
            building_cells,
            over_edge: scenery.over_edge,
            terrain,
        }
    }

    /// Whether a road covers the point that lies this many metres east and north in the block.
    pub fn is_on_road(&self, position: [f64; 2]) -> bool {
        self.terrain.is_on_road(position)
    }
}

impl Reader<'_> {
    /// Describes an area without reading its textures. The whole world has only its ground.
    #[doc(hidden)]
    pub fn survey_land(&mut self, area: &Area) -> Result<LandSurvey, Error> {
        let region = read_region(self)?;
        let terrains = read_terrain(self, area, &region)?;
        let place = position_of(area, &terrains).map(|(terrain, position @ [x, y, _])| {
            let [east, north] = terrain.origin();
            PlaceSurvey {
                block: terrain.id(),
                origin: position.map(|metres| metres as f32),
                heading: area.place().and_then(|place| place.heading()).map(|it| it as f32),
                coordinates: map_coordinates([east + x, north + y]),
            }
        });
        let (mut lister, mut blocks) = (ContentsReader::new(&region), Vec::new());
        for terrain in terrains {
            let contents = if area.is_whole_world() {
                Contents::default()
            } else {
                lister.read(self, &terrain)?
            };
            blocks.push(BlockSurvey::new(terrain, contents));
        }
        Ok(LandSurvey { area: area.to_string(), place, blocks })
    }
}
