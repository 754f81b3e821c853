//! Imports an area of the outdoor world.
//!
//! `terrain` reads the ground and `contents` lists what stands on it. This file turns both into a
//! [`Land`], with the help of `tiles` and `models`, and `survey` describes them instead.

mod area;
mod chance;
mod contents;
mod footprint;
mod headings;
mod map;
mod models;
mod place;
mod scenery;
mod sky;
mod survey;
mod terrain;
#[cfg(test)]
mod tests;
mod tiles;

use std::fmt::Display;
use std::sync::Arc;

use serde_json::json;
use warpkit_dat::records::{Frame, Region};
use warpkit_dat::{Id, Key};
use warpkit_scene::Node;
use warpkit_scene::land::{BLOCK_SIZE, Block, CELLS, Land, Placement, Role, Spot};

pub use area::Area;
pub use scenery::SceneryItem;
pub use survey::{BlockSurvey, LandSurvey, PlaceSurvey, StoredItem};

use super::builder::Builder;
use super::dungeons::add_building_rooms;
use crate::{Error, Reader, Referrer};
use contents::{Contents, ContentsReader};
use models::Models;
use terrain::{Terrain, read_terrain};
use tiles::Recipes;

/// The game has only this Region.
const REGION: Id = Id(0x1300_0000);
/// The game's own heights stay below 800 m.
const GREATEST_HEIGHT: f32 = 100_000.0;
const LEFT_OUT: &str = "what is left out of the land";

impl Reader<'_> {
    /// Imports an area of the outdoor world. The whole world has only its ground.
    #[doc(hidden)]
    pub fn land(&mut self, area: &Area) -> Result<Land, Error> {
        let region = read_region(self)?;
        let terrains = read_terrain(self, area, &region)?;
        let mut land = empty_land(area, &terrains);
        let mut builder = Builder::for_land(self, area.to_string());
        let mut recipes = Recipes::new(&builder, &region.land_surface)?;
        for terrain in &terrains {
            let mut ground = terrain.ground.clone();
            for cell in 0..CELLS * CELLS {
                ground.tiles[cell] = recipes.add(&mut builder, terrain.tile_code(cell))?;
            }
            builder.add_node(block_node(&land, terrain))?;
            land.blocks.push(Block { place: terrain.place, ground, placements: Vec::new() });
        }
        let mut models = Models::default();
        if !land.is_whole_world {
            let (mut lister, mut built) = (ContentsReader::new(&region), Vec::new());
            for (index, terrain) in terrains.iter().enumerate() {
                let contents = lister.read(builder.reader, terrain)?;
                land.blocks[index].placements = placements(&mut builder, &mut models, &contents)?;
                built.push((index, contents.info));
            }
            add_building_rooms(&mut builder, &built)?;
        }
        land.sky = sky::sky_of(&region, |id| {
            if area.is_whole_world() {
                Ok(None)
            } else {
                models.add_model(&mut builder, id, REGION.into())
            }
        })?;
        Ok(Land { scene: builder.scene, models: models.list, tiles: recipes.tiles, ..land })
    }
}

fn read_region(reader: &mut Reader) -> Result<Arc<Region>, Error> {
    let region: Arc<Region> =
        reader.get_shared(REGION, Referrer::User).map_err(|error| match error {
            Error::Absent { path, key, referrer, .. } => {
                let advice = "All land takes its heights and its textures from that record. Use a \
                    full copy of the game, or a slice that was made of the land";
                Error::Absent { path, key, referrer, advice }
            }
            other => other,
        })?;
    let allowed = -GREATEST_HEIGHT..=GREATEST_HEIGHT;
    if let Some(height) = region.heights.iter().find(|&height| !allowed.contains(height)) {
        let problem = format!("found the height {height:?}, expected {GREATEST_HEIGHT} m at most");
        return Err(reader.inconsistent(REGION, problem));
    }
    Ok(region)
}

/// Turns the fault of a record into a note, since the game goes on without such a record too. A
/// missing archive or an exceeded limit remains an error.
fn or_leave_out<T>(
    reader: &Reader,
    what: impl Display,
    result: Result<T, Error>,
) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error @ (Error::MissingArchive { .. } | Error::Unsupported { .. })) => Err(error),
        Err(error) => {
            reader.notes.add_about(LEFT_OUT, format!("{what} is left out of the land: {error}"));
            Ok(None)
        }
    }
}

/// Returns the block of the place that was asked for, and the position in it in the game's axes.
fn position_of<'t>(area: &Area, terrains: &'t [Terrain]) -> Option<(&'t Terrain, [f64; 3])> {
    let place = area.place()?;
    let terrain = terrains.iter().find(|terrain| terrain.place == place.block())?;
    Some((terrain, place.position(|x, y| terrain.ground.height_at(x, y))))
}

fn middle_on_map(terrain: &Terrain) -> String {
    place::map_coordinates(terrain.origin().map(|metres| metres + f64::from(BLOCK_SIZE) / 2.0))
}

/// Returns a land that knows where it lies, and has nothing in it yet.
fn empty_land(area: &Area, terrains: &[Terrain]) -> Land {
    // A partial copy's world is only as large as the blocks that it has.
    let stored = map::box_around(terrains.iter().map(|terrain| terrain.place));
    let [first, last] = stored.filter(|_| area.is_whole_world()).unwrap_or(area.bounds());
    let spot = position_of(area, terrains).map(|(_, [east, north, up])| Spot {
        position: [0.0 - east, up, north],
        heading: area.place().and_then(|place| place.heading()),
    });
    Land {
        anchor: area.centre().unwrap_or(first),
        first_block: first,
        extent: [0, 1].map(|axis| (last[axis] - first[axis] + 1) as u32),
        blocks: Vec::with_capacity(terrains.len()),
        spot,
        is_whole_world: area.is_whole_world(),
        ..Land::default()
    }
}

fn block_node(land: &Land, terrain: &Terrain) -> Node {
    let mut node = Node::new(format!("{:08X}", terrain.id().0), None, None);
    node.transform.translation = land.corner(terrain.place);
    // For the whole world, these would take more memory than the ground does.
    if !land.is_whole_world {
        let [east, north] = terrain.origin();
        node.extras.insert("id".into(), json!(terrain.id()));
        node.extras.insert("origin".into(), json!([east, north, 0.0]));
        node.extras.insert("coordinates".into(), json!(middle_on_map(terrain)));
    }
    node
}

fn placements(
    builder: &mut Builder,
    models: &mut Models,
    Contents { info, scenery, .. }: &Contents,
) -> Result<Vec<Placement>, Error> {
    let mut placements = Vec::with_capacity(scenery.placed.len());
    let holder = Key::Cell(info.id);
    let shells = info.buildings.iter().map(|building| (&building.shell, Role::Building));
    for (placed, role) in shells.chain(info.objects.iter().map(|object| (object, Role::Object))) {
        let transform = builder.transform(&placed.frame, [1.0; 3], holder);
        let what = format_args!("the object {}", placed.model);
        let Some(transform) = or_leave_out(builder.reader, what, transform)? else { continue };
        let model = match role {
            Role::Building => models.add_shell(builder, placed.model, holder.into())?,
            _ => models.add_model(builder, placed.model, holder.into())?,
        };
        placements.extend(model.map(|model| Placement { model, transform, role }));
    }
    for item in &scenery.placed {
        let frame = Frame { origin: item.origin, rotation: item.orientation };
        let transform = builder.transform(&frame, [item.scale; 3], item.scene)?;
        let model = models.add_model(builder, item.object, item.scene.into())?;
        placements.extend(model.map(|model| Placement { model, transform, role: Role::Scenery }));
    }
    Ok(placements)
}
