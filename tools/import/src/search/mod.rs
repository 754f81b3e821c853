//! What `find` needs to know about the games' data: what an asset is called, and what it uses.
//!
//! The project crate schedules the work and keeps the results. Functions that return an `Option`
//! give `None` for a record or a file that is damaged. This module is not part of the stable
//! interface.

mod names;

pub use names::{RecordNamer, names_in_file};
use warpkit_dat::records::Record;
use warpkit_dat::{Archive, Entry, Key, Kind, PixelFormat};

pub use crate::pod::uses::files_used_by;
use crate::{Dats, Source};

/// Where a RenderSurface states its pixel format.
const FORMAT_OFFSET: usize = 16;

fn decode(dats: &Dats, archive: &Archive, entry: &Entry) -> Option<Record> {
    dats.decode(archive.kind().key(entry.id), &archive.read(entry).ok()?).ok()
}

/// The records that a record uses. An image's palette is left to [`palette_of`], because it is
/// stored after the pixels. A room does not count as using its neighbours, or else everything in
/// one room would be used by every room of the dungeon.
pub fn records_used_by(source: &Source, archive: &Archive, entry: &Entry) -> Option<Vec<Key>> {
    let key = archive.kind().key(entry.id);
    let kind = key.kind();
    if kind == Kind::RenderSurface || !Kind::ALL.iter().any(|&other| kind.may_refer_to(other)) {
        return Some(Vec::new());
    }
    let mut used = decode(source.dats(), archive, entry)?.references(key);
    if kind == Kind::EnvCell {
        used.retain(|other| other.kind() != Kind::EnvCell);
    }
    Some(used)
}

/// The palette of an image, as a list of one key or none. An image is read whole only if its
/// format has a palette. Any other type of record gives an empty list.
pub fn palette_of(source: &Source, archive: &Archive, entry: &Entry) -> Option<Vec<Key>> {
    let key = archive.kind().key(entry.id);
    if key.kind() != Kind::RenderSurface {
        return Some(Vec::new());
    }
    if !entry.is_compressed() {
        let mut start = *entry;
        start.size = entry.size.min(FORMAT_OFFSET as u32 + 4);
        let format = *archive.read(&start).ok()?.get(FORMAT_OFFSET..)?.first_chunk()?;
        if !PixelFormat(u32::from_le_bytes(format)).is_indexed() {
            return Some(Vec::new());
        }
    }
    Some(decode(source.dats(), archive, entry)?.references(key))
}
