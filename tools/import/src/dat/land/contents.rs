//! Lists what stands on each block, without reading any textures.

use warpkit_dat::Key;
use warpkit_dat::records::{LandBlockInfo, Region};

use super::or_leave_out;
use super::scenery::{Scattered, Scatterer};
use super::terrain::{Terrain, cell_at};
use crate::{Error, Reader};

/// This is ten times what the largest area holds in the game.
const MOST_PLACEMENTS: usize = 2_000_000;

/// What stands on one block.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// The static objects and the buildings. It is empty if the block has no LandBlockInfo.
    pub info: LandBlockInfo,
    /// The cells that hold the origin of a building, in order. No scenery stands in them.
    pub building_cells: Vec<usize>,
    pub scenery: Scattered,
}

pub(super) struct ContentsReader<'r> {
    scatterer: Scatterer<'r>,
    placements: usize,
}

impl<'r> ContentsReader<'r> {
    pub(super) fn new(region: &'r Region) -> Self {
        Self { scatterer: Scatterer::new(region), placements: 0 }
    }

    pub(super) fn read(
        &mut self,
        reader: &mut Reader,
        terrain: &Terrain,
    ) -> Result<Contents, Error> {
        let mut info = LandBlockInfo::default();
        if terrain.has_info {
            let block = Key::Cell(terrain.id());
            let stored = reader.get(Key::Cell(terrain.id().landblock_info()), block);
            let what = format_args!("everything that is built on {block}");
            info = or_leave_out(reader, what, stored)?.unwrap_or_default();
        }
        let origins = info.buildings.iter().map(|building| building.shell.frame.origin);
        let mut building_cells: Vec<usize> =
            origins.filter_map(|[x, y, _]| cell_at([x.into(), y.into()])).collect();
        building_cells.sort_unstable();
        building_cells.dedup();
        let scenery = self.scatterer.scatter(reader, terrain, &building_cells)?;
        self.placements += info.objects.len() + info.buildings.len();
        self.placements += scenery.placed.len() + scenery.over_edge.len();
        if self.placements > MOST_PLACEMENTS {
            return Err(reader.unsupported(format!(
                "the area is past the limit of {MOST_PLACEMENTS} objects. Ask for fewer rings"
            )));
        }
        Ok(Contents { info, building_cells, scenery })
    }
}
