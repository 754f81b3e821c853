//! What a perfect copy of the game lacks, and what it stores but no longer uses.

use warpkit_dat::records::{LandBlock, LandBlockInfo, RecordType};
use warpkit_dat::{Id, Key, Kind};

use super::dungeons::FIRST_ROOM;
use crate::{Dats, Error, Referrer};

/// Retail's records refer to these, but the game never shipped them: the mesh of Setups 0x02001C4F
/// and 0x02001C50, and a MotionTable.
const NEVER_SHIPPED: [Id; 2] = [Id(0x0100_4E29), Id(0x0900_0085)];
/// The low half of a LandBlock's id.
const TERRAIN: u16 = 0xFFFF;

pub(super) fn was_never_shipped(key: Key) -> bool {
    matches!(key, Key::Portal(id) if NEVER_SHIPPED.contains(&id))
}

/// Whether the id is that of a room beyond the first `count` of its landblock.
pub(super) fn is_past_count(key: Key, count: u32) -> bool {
    key.kind() == Kind::EnvCell && u32::from(key.id().0 as u16 - FIRST_ROOM) >= count
}

impl Error {
    /// Whether the fault is a record that the retail archives lack too. The copy is then not to
    /// blame, and no other copy would help.
    pub fn is_absent_in_retail(&self) -> bool {
        matches!(self, Error::Absent { key, .. } if was_never_shipped(*key))
    }
}

impl Dats {
    /// Whether the id is that of a room which its landblock does not count. The game no longer
    /// uses such a room, and what it refers to may be gone. The answer is no if the count is unknown.
    pub fn is_retired_room(&self, key: Key) -> bool {
        key.kind() == Kind::EnvCell
            && self.room_count(key.id()).is_some_and(|count| is_past_count(key, count))
    }

    fn room_count(&self, room: Id) -> Option<u32> {
        if let Some(info) = self.cell_record::<LandBlockInfo>(room.landblock_info()) {
            return Some(info.cell_count);
        }
        // A slice or a partial copy may lack the LandBlockInfo. The terrain says if there is one.
        let terrain: LandBlock = self.cell_record(room.in_same_landblock(TERRAIN))?;
        (terrain.has_info == 0).then_some(0)
    }

    fn cell_record<T: RecordType>(&self, id: Id) -> Option<T> {
        T::decode(id, &self.bytes(Key::Cell(id), Referrer::User).ok()?).ok()
    }
}
