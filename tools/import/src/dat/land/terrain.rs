//! Reads LandBlocks, and works out the shape and the kind of their ground.

use std::num::Wrapping;

use warpkit_dat::records::{LandBlock, RecordType, Region};
use warpkit_dat::{ArchiveKind, Id, Key};
use warpkit_scene::land::{BLOCK_SIZE, CELL_SIZE, CELLS, Ground, VERTICES};

use super::area::{Area, WORLD_BLOCKS, block_id, block_of, is_in_world};
use super::chance;
use crate::{Error, Reader, Referrer};

/// How far a road reaches from the line between its vertices, in metres.
const ROAD_REACH: f64 = 5.0;
const WATER_TYPES: std::ops::RangeInclusive<u32> = 16..=20;

/// What a LandBlock says about one vertex.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cover(pub u16);

impl Cover {
    fn road(self) -> u32 {
        u32::from(self.0 & 3)
    }

    pub(super) fn terrain_type(self) -> u32 {
        u32::from(self.0 >> 2 & 31)
    }

    pub(super) fn scenery(self) -> usize {
        usize::from(self.0 >> 11)
    }
}

/// The ground of one block. Its tiles are not chosen yet.
#[derive(Debug, Clone)]
pub(super) struct Terrain {
    /// The column and the row.
    pub place: [i32; 2],
    pub ground: Ground,
    pub covers: [Cover; VERTICES * VERTICES],
    pub has_info: bool,
}

/// Whether the diagonal of the cell at this point of the world runs from south-west to north-east.
fn splits_north_east(point: [u32; 2]) -> bool {
    (chance::of_point(point, Wrapping(0x0CCA_C033)) - Wrapping(0x519B_8F25)).0 >> 31 == 1
}

/// Returns the cell at this position in a block, or `None` if the position is outside the block.
pub(super) fn cell_at(position: [f64; 2]) -> Option<usize> {
    let is_inside = position.iter().all(|metres| (0.0..f64::from(BLOCK_SIZE)).contains(metres));
    let [column, row] = position.map(|metres| (metres / f64::from(CELL_SIZE)) as usize);
    is_inside.then(|| column * CELLS + row)
}

impl Terrain {
    pub(super) fn new(place: [i32; 2], block: &LandBlock, region: &Region) -> Self {
        let heights =
            std::array::from_fn(|index| region.heights[usize::from(block.heights[index])]);
        let mut terrain = Self {
            place,
            ground: Ground { heights, splits: 0, tiles: [0; CELLS * CELLS] },
            covers: std::array::from_fn(|index| Cover(block.terrain[index])),
            has_info: block.has_info != 0,
        };
        for cell in 0..CELLS * CELLS {
            let point = terrain.point_in_world([cell / CELLS, cell % CELLS]);
            terrain.ground.splits |= u64::from(splits_north_east(point)) << cell;
        }
        terrain
    }

    pub(super) fn id(&self) -> Id {
        block_id(self.place)
    }

    /// The block's south-west corner, in metres from that of the world.
    pub(super) fn origin(&self) -> [f64; 2] {
        self.place.map(|index| f64::from(index) * f64::from(BLOCK_SIZE))
    }

    /// Counts a vertex's or a cell's steps from the world's corner instead of from the block's.
    pub(super) fn point_in_world(&self, steps: [usize; 2]) -> [u32; 2] {
        [0, 1].map(|axis| (self.place[axis] as usize * CELLS + steps[axis]) as u32)
    }

    fn corners(&self, cell: usize) -> [Cover; 4] {
        Ground::corners(cell).map(|vertex| self.covers[vertex])
    }

    /// The number that decides a cell's texture. Other tools call it the pcode.
    pub(super) fn tile_code(&self, cell: usize) -> u32 {
        let mut code = 1 << 28;
        for (corner, cover) in self.corners(cell).into_iter().enumerate() {
            code |= cover.road() << (26 - 2 * corner) | cover.terrain_type() << (15 - 5 * corner);
        }
        code
    }

    /// Returns 0 for a dry cell, 1 for one that is partly water, and 2 for one that is all water.
    pub(super) fn water(&self, cell: usize) -> u8 {
        let is_wet = self.corners(cell).map(|cover| WATER_TYPES.contains(&cover.terrain_type()));
        u8::from(is_wet.contains(&true)) + u8::from(!is_wet.contains(&false))
    }

    pub(super) fn is_on_road(&self, position: [f64; 2]) -> bool {
        let Some(cell) = cell_at(position) else { return false };
        let size = f64::from(CELL_SIZE);
        let [west, south] = position.map(|metres| metres % size);
        // The distance to the edge that leads anticlockwise from each corner.
        let to_edge = [south, size - west, size - south, west];
        let roads = self.corners(cell).map(|cover| cover.road() != 0);
        match roads {
            [true, true, true, true] => true,
            [true, false, true, false] => (west - south).abs() < ROAD_REACH,
            [false, true, false, true] => (west + south - size).abs() < ROAD_REACH,
            _ => (0..4).filter(|&corner| roads[corner]).any(|corner| {
                let (next, previous) = ((corner + 1) % 4, (corner + 3) % 4);
                let along = if roads[next] { 0.0 } else { to_edge[previous] };
                to_edge[corner] + along < ROAD_REACH
            }),
        }
    }
}

/// Reads the blocks of an area that are stored, by column and then by row.
pub(super) fn read_terrain(
    reader: &mut Reader,
    area: &Area,
    region: &Region,
) -> Result<Vec<Terrain>, Error> {
    if area.is_whole_world() {
        return read_whole_world(reader, region);
    }
    let ([first, last], mut blocks) = (area.bounds(), Vec::new());
    for column in first[0]..=last[0] {
        for row in first[1]..=last[1] {
            let place = [column, row];
            match reader.get(Key::Cell(block_id(place)), Referrer::User) {
                Ok(block) => blocks.push(Terrain::new(place, &block, region)),
                Err(Error::Absent { .. }) if area.centre() != Some(place) => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(blocks)
}

/// Walking the directory is much quicker than looking up each of 65,025 blocks in it.
fn read_whole_world(reader: &mut Reader, region: &Region) -> Result<Vec<Terrain>, Error> {
    let (dats, referrer, mut blocks) = (reader.source.dats(), Referrer::User, Vec::new());
    for column in 0..WORLD_BLOCKS {
        let [first, last] = [0, WORLD_BLOCKS - 1].map(|row| block_id([column, row]));
        let Some(archive) = dats.archive(ArchiveKind::Cell) else {
            return Err(dats.missing(ArchiveKind::Cell, Key::Cell(first), referrer));
        };
        let listing = archive.list_between(first, last);
        if let Some(cause) = listing.damage.into_iter().next() {
            return Err(Error::Unreadable { key: Key::Cell(first), referrer, cause });
        }
        for entry in listing.entries {
            let (key, place) = (Key::Cell(entry.id), block_of(entry.id));
            if is_in_world(place) && entry.id == block_id(place) {
                let bytes = archive.read(&entry);
                let bytes = bytes.map_err(|cause| Error::Unreadable { key, referrer, cause })?;
                reader.remember(key.to_string(), &bytes);
                let block = LandBlock::decode(entry.id, &bytes);
                let block = block.map_err(|fault| reader.faulty(key, referrer, fault))?;
                blocks.push(Terrain::new(place, &block, region));
            }
        }
    }
    if blocks.is_empty() {
        let problem = "the cell archive does not hold any LandBlock, so there is no land";
        return Err(reader.not_found(problem.into()));
    }
    Ok(blocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagonals_are_those_of_the_game() {
        let bits = Vec::from_iter((1440..1448).map(|y| u8::from(splits_north_east([1353, y]))));
        assert_eq!(bits, [0, 0, 1, 1, 1, 1, 1, 1]);
        let cells = (0..2040).flat_map(|x| (0..2040).map(move |y| [x, y]));
        assert_eq!(cells.filter(|&point| splits_north_east(point)).count(), 2_081_396);
    }
}
