//! Finds the place that a point on a map stands for.

use warpkit_dat::{ArchiveKind, Key, Kind};
use warpkit_scene::land::BLOCK_SIZE;

use super::area::{Area, block_id, block_of, is_in_world};
use super::place::map_coordinates;
use crate::{Dats, Referrer};

/// Returns the first and the last column and row that some blocks lie in.
pub(super) fn box_around(blocks: impl Iterator<Item = [i32; 2]>) -> Option<[[i32; 2]; 2]> {
    blocks.map(|block| [block; 2]).reduce(|[first, last], [block, _]| {
        [
            [0, 1].map(|axis| first[axis].min(block[axis])),
            [0, 1].map(|axis| last[axis].max(block[axis])),
        ]
    })
}

impl Dats {
    /// Returns the map coordinates of a point on an area's map, if there is land. The point is
    /// given as fractions of the map's width and height, from its top left corner.
    #[doc(hidden)]
    pub fn place_on_map(&self, area: &Area, [right, down]: [f64; 2]) -> Option<String> {
        let [first, last] = if area.is_whole_world() {
            let stored = self.archive(ArchiveKind::Cell)?.list().entries.into_iter();
            let blocks = stored.filter(|entry| Key::Cell(entry.id).kind() == Kind::LandBlock);
            box_around(blocks.map(|entry| block_of(entry.id)).filter(|&block| is_in_world(block)))?
        } else {
            area.bounds()
        };
        let fractions = [right, 1.0 - down].map(|fraction| fraction.clamp(0.0, 1.0 - 1e-9));
        let blocks = [0, 1].map(|axis| {
            f64::from(first[axis]) + fractions[axis] * f64::from(last[axis] - first[axis] + 1)
        });
        let is_stored =
            self.contains(Key::Cell(block_id(blocks.map(|it| it as i32))), Referrer::User).ok()?;
        is_stored.then(|| map_coordinates(blocks.map(|it| it * f64::from(BLOCK_SIZE))))
    }
}
