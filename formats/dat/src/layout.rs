//! How blocks and directory nodes are laid out in a file. The reader and the writer share this.

use std::ops::RangeInclusive;

use binrw::binrw;
use serde::Serialize;

use crate::Id;

/// Retail uses only 256 and 1024, but other writers let their user choose.
pub(crate) const BLOCK_SIZES: RangeInclusive<u32> = 16..=1 << 20;
/// Every block starts with a link, which is the file offset of the next block.
pub(crate) const LINK_BYTES: usize = 4;
/// This bit is set in the link of a block that is not in use.
pub(crate) const FREE_BIT: u32 = 1 << 31;
/// Our writer puts this in the free text at the start of a file.
pub(crate) const WRITER_MARK: &[u8] = b"Written by warpkit.\n";
pub(crate) const NODE_BYTES: usize = 1716;
pub(crate) const MAX_ENTRIES: usize = 61;
/// Retail marks a leaf with a first child of 0, and DatReaderWriter marks it with filler.
const LEAF_MARKS: [u32; 2] = [0, 0xCDCD_CDCD];

/// Where a record is stored.
#[binrw]
#[brw(little)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Entry {
    /// See [`Entry::COMPRESSED`].
    pub flags: u16,
    /// The version of the record's layout.
    pub version: u16,
    /// The record's id.
    pub id: Id,
    /// The file offset of the first block.
    pub offset: u32,
    /// The stored length, which is the compressed one if the record is compressed.
    pub size: u32,
    /// When the record was written, in seconds since 1970.
    pub time: u32,
    /// The number of the patch that last changed the record.
    pub iteration: u32,
}

impl Entry {
    /// The bit of `flags` that marks a record as stored with zlib.
    pub const COMPRESSED: u16 = 1;

    /// Whether the record is stored with zlib.
    pub fn is_compressed(&self) -> bool {
        self.flags & Self::COMPRESSED != 0
    }
}

/// A node as stored. Slots past `count` hold junk.
#[binrw]
#[brw(little)]
pub(crate) struct Node {
    pub(crate) children: [u32; MAX_ENTRIES + 1],
    #[br(assert(count as usize <= MAX_ENTRIES, "found {count} entries in a node, expected 61 at most"))]
    #[bw(calc = entries.len() as u32)]
    count: u32,
    #[br(count = count)]
    pub(crate) entries: Vec<Entry>,
}

impl Node {
    pub(crate) fn child(&self, index: usize) -> Option<u32> {
        (!LEAF_MARKS.contains(&self.children[0])).then(|| self.children[index])
    }
}
