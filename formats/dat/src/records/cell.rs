//! The cell archive's records. Every frame is relative to its landblock's south-west corner, and a
//! 16-bit cell is the low half of an id in the same landblock.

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
/// A landblock has no ids for more.
const MOST_ROOMS: u32 = (ROOMS.end - ROOMS.start) as u32;

/// Terrain. Point 9x + y lies at (24x, 24y).
#[binrw]
#[bw(assert(terrain.len() == GRID_POINTS && heights.len() == GRID_POINTS, "a LandBlock has 81 points"))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LandBlock {
    pub id: Id,
    /// Not 0 if there is a LandBlockInfo.
    pub has_info: u32,
    /// Bits 0 and 1 are road, 2 to 6 the terrain type, and 11 to 15 scenery.
    #[br(parse_with = counted, args(GRID_POINTS))]
    pub terrain: Vec<u16>,
    /// Indices into the Region's table.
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
    pub model: Id,
    pub frame: Frame,
}

#[binrw]
#[bw(assert(
    restrictions.is_some() == (flags & Self::RESTRICTIONS != 0),
    "a LandBlockInfo's flags must say whether it has restrictions"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LandBlockInfo {
    pub id: Id,
    /// The rooms in use. In retail, some landblocks also store retired ones after them.
    #[br(assert(cell_count <= MOST_ROOMS, "found {cell_count} rooms, expected {MOST_ROOMS} at most"))]
    pub cell_count: u32,
    pub objects: List<Placed>,
    #[bw(try_calc = u16::try_from(buildings.len()))]
    building_count: u16,
    pub flags: u16,
    #[br(parse_with = counted, args(building_count.into()))]
    pub buildings: Vec<Building>,
    /// From an outdoor cell to the guid of the object that restricts it.
    #[br(if(flags & Self::RESTRICTIONS != 0))]
    pub restrictions: Option<Map16<u32>>,
}

impl LandBlockInfo {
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

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Building {
    pub shell: Placed,
    pub leaf_count: u32,
    pub portals: List<BuildingPortal>,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct BuildingPortal {
    pub flags: u16,
    pub other_cell: u16,
    pub other_portal: u16,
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
    pub id: Id,
    pub flags: u32,
    pub id_again: Id,
    #[bw(try_calc = u8::try_from(surfaces.len()))]
    surface_count: u8,
    #[bw(try_calc = u8::try_from(portals.len()))]
    portal_count: u8,
    #[bw(try_calc = u16::try_from(visible_cells.len()))]
    visible_count: u16,
    /// Low halves of ids, as is `environment`.
    #[br(parse_with = counted, args(surface_count.into()))]
    pub surfaces: Vec<u16>,
    pub environment: u16,
    /// The key of a shape in the Environment.
    pub shape: u16,
    pub frame: Frame,
    #[br(parse_with = counted, args(portal_count.into()))]
    pub portals: Vec<CellPortal>,
    #[br(parse_with = counted, args(visible_count.into()))]
    pub visible_cells: Vec<u16>,
    #[br(if(flags & Self::OBJECTS != 0))]
    #[bw(if(flags & Self::OBJECTS != 0))]
    pub objects: List<Placed>,
    /// The guid of the object that restricts entry.
    #[br(if(flags & Self::RESTRICTION != 0))]
    pub restriction: Option<u32>,
}

impl EnvCell {
    pub const OBJECTS: u32 = 2;
    pub const RESTRICTION: u32 = 8;

    pub fn surface_ids(&self) -> impl Iterator<Item = Id> {
        self.surfaces.iter().map(|&low| Id(0x0800_0000 | u32::from(low)))
    }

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

#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct CellPortal {
    pub flags: u16,
    pub polygon: u16,
    /// 0xFFFF is outdoors.
    pub other_cell: u16,
    pub other_portal: u16,
}
