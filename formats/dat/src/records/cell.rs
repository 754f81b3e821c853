//! The cell archive's records. Every frame is relative to its landblock's south-west corner, and a
//! record names its landblock's other cells by the last four hex digits of their ids.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite_frames};
use super::collections::counted;
use super::mesh::check_surface_count;
use super::references::References;
use super::rules::Rules;
use super::{Frame, List, Map16};
use crate::id::{LANDBLOCK_INFO, ROOMS};
use crate::{Id, Kind};

const GRID_POINTS: usize = 81;
/// The types of record that can be placed in the world.
const MODEL_TYPES: &[Kind] = &[Kind::GfxObj, Kind::Setup];
/// The number of ids that a landblock has for rooms.
const MOST_ROOMS: u32 = (ROOMS.end - ROOMS.start) as u32;

/// The terrain of one landblock, as a grid of 9 by 9 points. Point 9x + y lies at (24x, 24y).
#[binrw]
#[bw(assert(terrain.len() == GRID_POINTS && heights.len() == GRID_POINTS, "a LandBlock has 81 points"))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LandBlock {
    /// The record's own id.
    pub id: Id,
    /// Nonzero if the landblock has a LandBlockInfo.
    pub has_info: u32,
    /// Bits 0 and 1 are road, 2 to 6 the terrain type, and 11 to 15 scenery.
    #[br(parse_with = counted, args(GRID_POINTS))]
    pub terrain: Vec<u16>,
    /// For each point, an index into the Region's table of heights.
    #[br(parse_with = counted, args(GRID_POINTS))]
    #[brw(align_after = 4)]
    pub heights: Vec<u8>,
}

impl Rules for LandBlock {
    fn list_references(&self, references: &mut References) {
        if self.has_info != 0 {
            references.add_cell(LANDBLOCK_INFO);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A GfxObj or a Setup, and where it stands.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Placed {
    /// The id of the GfxObj or Setup.
    pub model: Id,
    /// The model's position and rotation.
    pub frame: Frame,
}

/// The objects, buildings and number of rooms of one landblock.
#[binrw]
#[bw(assert(
    restrictions.is_some() == (flags & Self::RESTRICTIONS != 0),
    "a LandBlockInfo's flags must say whether it has restrictions"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LandBlockInfo {
    /// The record's own id.
    pub id: Id,
    /// The number of rooms in use. In retail, some landblocks also store retired rooms after them.
    #[br(assert(cell_count <= MOST_ROOMS, "found {cell_count} rooms, expected {MOST_ROOMS} at most"))]
    pub cell_count: u32,
    /// The objects that stand outdoors.
    pub objects: List<Placed>,
    #[bw(try_calc = u16::try_from(buildings.len()))]
    building_count: u16,
    /// Bits that say, among other things, which of the optional parts are stored.
    pub flags: u16,
    /// The buildings on the landblock.
    #[br(parse_with = counted, args(building_count.into()))]
    pub buildings: Vec<Building>,
    /// A map from an outdoor cell to the GUID of the object that restricts entry to it.
    #[br(if(flags & Self::RESTRICTIONS != 0))]
    pub restrictions: Option<Map16<u32>>,
}

impl LandBlockInfo {
    /// The flag which says that `restrictions` is stored.
    pub const RESTRICTIONS: u16 = 1;

    /// The objects, and then the shells of the buildings.
    fn placed(&self) -> impl Iterator<Item = &Placed> {
        self.objects.iter().chain(self.buildings.iter().map(|building| &building.shell))
    }
}

impl Rules for LandBlockInfo {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.placed().map(|placed| placed.model), MODEL_TYPES);
        references.add_rooms(ROOMS.take(self.cell_count as usize));
        for portal in self.buildings.iter().flat_map(|building| building.portals.iter()) {
            references.add_rooms([portal.other_cell]);
            references.add_rooms(portal.visible_cells.iter().copied());
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite_frames(self.placed().map(|placed| &placed.frame))
    }
}

/// The outside of a building, and the openings that lead into its rooms.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Building {
    /// The model of the building's outside.
    pub shell: Placed,
    /// The number of BSP leaves that the file states for the building.
    pub leaf_count: u32,
    /// The building's doors and windows.
    pub portals: List<BuildingPortal>,
}

/// An opening that leads from outdoors into a room.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct BuildingPortal {
    /// The opening's flags, as stored.
    pub flags: u16,
    /// The room behind the opening.
    pub other_cell: u16,
    /// The index of the matching portal in that room.
    pub other_portal: u16,
    /// The rooms that can be seen through the opening.
    #[brw(align_after = 4)]
    pub visible_cells: List<u16, u16>,
}

/// One room of a building or a dungeon.
#[binrw]
#[bw(assert(
    (objects.is_empty() || flags & Self::OBJECTS != 0) && restriction.is_some() == (flags & Self::RESTRICTION != 0),
    "an EnvCell's flags must name the parts that it has"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct EnvCell {
    /// The record's own id.
    pub id: Id,
    /// Bits that say, among other things, which of the optional parts are stored.
    pub flags: u32,
    /// A second copy of the id.
    pub id_again: Id,
    #[bw(try_calc = u8::try_from(surfaces.len()))]
    surface_count: u8,
    #[bw(try_calc = u8::try_from(portals.len()))]
    portal_count: u8,
    #[bw(try_calc = u16::try_from(visible_cells.len()))]
    visible_count: u16,
    /// The low halves of the ids of the room's Surfaces.
    #[br(parse_with = counted, args(surface_count.into()))]
    pub surfaces: Vec<u16>,
    /// The low half of the id of the Environment that holds the room's shape.
    pub environment: u16,
    /// The key of a shape in the Environment.
    pub shape: u16,
    /// The room's position and rotation.
    pub frame: Frame,
    /// The openings that lead out of the room.
    #[br(parse_with = counted, args(portal_count.into()))]
    pub portals: Vec<CellPortal>,
    /// The rooms that can be seen from this one.
    #[br(parse_with = counted, args(visible_count.into()))]
    pub visible_cells: Vec<u16>,
    /// The objects that stand in the room.
    #[br(if(flags & Self::OBJECTS != 0))]
    #[bw(if(flags & Self::OBJECTS != 0))]
    pub objects: List<Placed>,
    /// The guid of the object that restricts entry.
    #[br(if(flags & Self::RESTRICTION != 0))]
    pub restriction: Option<u32>,
}

impl EnvCell {
    /// The flag which says that `objects` is stored.
    pub const OBJECTS: u32 = 2;
    /// The flag which says that `restriction` is stored.
    pub const RESTRICTION: u32 = 8;

    /// The full ids of the room's Surfaces.
    pub fn surface_ids(&self) -> impl Iterator<Item = Id> {
        self.surfaces.iter().map(|&low| Id(0x0800_0000 | u32::from(low)))
    }

    /// The full id of the room's Environment.
    pub fn environment_id(&self) -> Id {
        Id(0x0D00_0000 | u32::from(self.environment))
    }
}

impl Rules for EnvCell {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.surface_ids(), &[Kind::Surface]);
        references.add(self.environment_id(), &[Kind::Environment]);
        references.add_all(self.objects.iter().map(|placed| placed.model), MODEL_TYPES);
        references.add_rooms(self.portals.iter().map(|portal| portal.other_cell));
        references.add_rooms(self.visible_cells.iter().copied());
    }

    fn check(&self, context: &CheckContext) -> Result<(), Flaw> {
        finite_frames([&self.frame])?;
        finite_frames(self.objects.iter().map(|placed| &placed.frame))?;
        let (environment, shape) = (self.environment_id(), u32::from(self.shape));
        let Some(shapes) = context.room_shapes.get(&environment) else { return Ok(()) };
        let Some(&(_, needed)) = shapes.iter().find(|(key, _)| *key == shape) else {
            let problem =
                format!("found shape {shape}, which Environment {environment} does not have");
            return Err(problem.into());
        };
        Ok(check_surface_count(needed, self.surfaces.len())?)
    }
}

/// An opening that leads out of a room.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct CellPortal {
    /// The opening's flags, as stored.
    pub flags: u16,
    /// The id of the polygon that fills the opening.
    pub polygon: u16,
    /// The room behind the opening, or 0xFFFF for outdoors.
    pub other_cell: u16,
    /// The index of the matching portal in that room.
    pub other_portal: u16,
}
