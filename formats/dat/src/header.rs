//! The header at offset 0x140, and telling the archives apart by it.

use binrw::binrw;
use serde::Serialize;

use crate::{Id, Key};

pub(crate) const HEADER_OFFSET: usize = 0x140;
pub(crate) const HEADER_END: usize = 0x190;
const OLD_HEADER_OFFSET: usize = 0x12C;
const MAGIC: &[u8] = b"BT\0\0";
const HIGHRES_SUBSET: u32 = u32::from_le_bytes(*b"HiFi");
const RETAIL_GUID: [u8; 16] = [
    0xD2, 0xD7, 0xA7, 0x34, 0x2F, 0x72, 0x46, 0x4C, 0x8A, 0xB4, 0xEF, 0x51, 0x4F, 0x85, 0x6F, 0xFD,
];

/// The generation of the format that a file's first bytes announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signature {
    /// The format that was introduced in June 2005.
    Current,
    /// The older format, which is not supported.
    Before2005,
}

impl Signature {
    /// How many bytes [`Signature::of`] needs.
    pub const LENGTH: usize = HEADER_OFFSET + MAGIC.len();

    /// Recognises a file by its first bytes. The result is `None` if it is not an archive.
    pub fn of(start: &[u8]) -> Option<Signature> {
        let magic_at = |offset: usize| start.get(offset..offset + MAGIC.len()) == Some(MAGIC);
        // The old place lies inside the current format's journal, so it is tested second.
        if magic_at(HEADER_OFFSET) {
            Some(Signature::Current)
        } else {
            magic_at(OLD_HEADER_OFFSET).then_some(Signature::Before2005)
        }
    }
}

/// Which of the game's four archives a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArchiveKind {
    /// Models, textures, sounds and the game's tables.
    Portal,
    /// More detailed versions of the portal archive's images.
    Highres,
    /// Texts and interface layouts in one language.
    Local,
    /// Terrain, buildings and dungeons.
    Cell,
}

impl ArchiveKind {
    /// The name that the game gives the file.
    pub fn file_name(self) -> &'static str {
        match self {
            ArchiveKind::Portal => "client_portal.dat",
            ArchiveKind::Highres => "client_highres.dat",
            ArchiveKind::Local => "client_local_English.dat",
            ArchiveKind::Cell => "client_cell_1.dat",
        }
    }

    /// The key that an id has in an archive of this kind.
    pub fn key(self, id: Id) -> Key {
        if self == ArchiveKind::Cell { Key::Cell(id) } else { Key::Portal(id) }
    }
}

/// An archive's header.
#[binrw]
#[brw(little, magic = b"BT\0\0")]
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Header {
    /// The size of a block in bytes, including its four-byte link.
    pub block_size: u32,
    /// The length in bytes that the file should have.
    pub file_size: u32,
    /// 1 for the portal and high-resolution archives, 2 for cells and 3 for a language.
    pub data_set: u32,
    /// Tells apart the archives of one data set, such as portal and high-resolution.
    pub subset: u32,
    /// The file offset of the first block in the free list.
    pub first_free_block: u32,
    /// The file offset of the last block in the free list.
    pub last_free_block: u32,
    /// The number of blocks in the free list.
    pub free_block_count: u32,
    /// The file offset of the directory's root node.
    pub root_node: u32,
    /// Fields of a cache that the client does not use.
    pub lru: [u32; 3],
    /// The EnumIDMap that leads to all the others, or 0.
    pub master_map: Id,
    /// The version of the engine's data layouts.
    pub engine_version: u32,
    /// The version of the game's data layouts.
    pub game_version: u32,
    /// A GUID that identifies the version of the format.
    pub major_version: [u8; 16],
    /// The minor version of the format.
    pub minor_version: u32,
}

impl Header {
    /// The values that retail gives an archive of this kind, with no blocks yet.
    pub fn new(kind: ArchiveKind) -> Self {
        let (block_size, data_set, subset, engine_version) = match kind {
            ArchiveKind::Portal => (1024, 1, 0, 110),
            ArchiveKind::Highres => (1024, 1, HIGHRES_SUBSET, 110),
            ArchiveKind::Local => (1024, 3, 1, 110),
            ArchiveKind::Cell => (256, 2, 1, 22),
        };
        Self {
            block_size,
            file_size: 0,
            data_set,
            subset,
            first_free_block: 0,
            last_free_block: 0,
            free_block_count: 0,
            root_node: 0,
            lru: [0, 0, 0xCDCD_CD00],
            master_map: Id(if kind == ArchiveKind::Portal { 0x2500_0000 } else { 0 }),
            engine_version,
            game_version: 0,
            major_version: RETAIL_GUID,
            minor_version: 6657,
        }
    }

    pub(crate) fn kind(&self) -> Option<ArchiveKind> {
        match (self.data_set, self.subset) {
            (1, HIGHRES_SUBSET) => Some(ArchiveKind::Highres),
            (1, _) => Some(ArchiveKind::Portal),
            (2, _) => Some(ArchiveKind::Cell),
            (3, _) => Some(ArchiveKind::Local),
            _ => None,
        }
    }
}
