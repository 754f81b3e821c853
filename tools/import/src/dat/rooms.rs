//! Decides which stored rooms belong to a dungeon. The game stores some that it no longer uses.

use warpkit_dat::records::{LandBlock, LandBlockInfo, RecordType};
use warpkit_dat::{ArchiveKind, Id, Key, Kind};

use crate::{Dats, Error, Reader, Referrer};

/// The low half of the id of a landblock's first room.
const FIRST_ROOM: u16 = 0x0100;
/// The low half of a LandBlock's id.
const TERRAIN: u16 = 0xFFFF;

/// Whether the id is that of a room beyond the first `count` of its landblock.
pub(super) fn is_past_count(key: Key, count: u32) -> bool {
    key.kind() == Kind::EnvCell && u32::from(key.id().0 as u16 - FIRST_ROOM) >= count
}

impl Dats {
    /// Whether the id is that of a room which its landblock does not count. The game no longer
    /// uses such a room, and what it refers to may be gone. Returns `false` if the count is unknown.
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

impl Reader<'_> {
    /// Lists the rooms of the landblock that `id` is in, followed by its LandBlockInfo. Stored rooms
    /// beyond the LandBlockInfo's count are retired, and are left out with a note. If there is no
    /// LandBlockInfo, every stored room is listed.
    pub fn landblock(&self, id: Id, referrer: Referrer) -> Result<Vec<Key>, Error> {
        let (dats, info) = (self.source.dats(), id.landblock_info());
        let listing = dats
            .archive(ArchiveKind::Cell)
            .map(|archive| archive.list_between(id.in_same_landblock(FIRST_ROOM), info));
        let listing = listing.unwrap_or_default();
        if let Some(cause) = listing.damage.into_iter().next() {
            return Err(Error::Unreadable { key: Key::Cell(info), referrer, cause });
        }
        if listing.entries.is_empty() {
            dats.locate(Key::Cell(info), referrer)?;
        }
        let (info, mut keys) =
            (Key::Cell(info), Vec::from_iter(listing.entries.iter().map(|it| Key::Cell(it.id))));
        if keys.last() != Some(&info) {
            let note = format!("{info} is not stored, so its dungeon has every stored room");
            self.notes.add_about("dungeons without a count of rooms", note);
            return Ok(keys);
        }
        let count = self.side_reader().get::<LandBlockInfo>(info, referrer)?.cell_count;
        let stored = keys.len() - 1;
        keys.retain(|&key| !is_past_count(key, count));
        let kept = keys.len() - 1;
        if kept < stored {
            let note = format!(
                "{info} counts {kept} of the {stored} rooms that are stored. The rest are retired \
                 and are left out; each can still be named by its own id"
            );
            self.notes.add_about("retired rooms", note);
        }
        if kept < count as usize {
            let note =
                format!("{info} counts {count} rooms, but this copy has only {kept} of them");
            self.notes.add_about("absent rooms", note);
        }
        Ok(keys)
    }
}
