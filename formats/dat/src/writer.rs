//! Writes a new archive in one pass: the records, then the directory, then the header.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, SeekFrom, Write};

use binrw::BinWrite;

use crate::header::HEADER_OFFSET;
use crate::layout::{
    BLOCK_SIZES, FREE_BIT, LINK_BYTES, MAX_ENTRIES, NODE_BYTES, Node, WRITER_MARK,
};
use crate::{ArchiveKind, Entry, Header, Id};

const FIRST_BLOCK: u32 = 0x400;
const JOURNAL_OFFSET: usize = 0x100;
const JOURNAL_AT_REST: &[u8] = b"\0PL\0";

/// Makes an archive as retail lays one out. Only the directory is held in memory.
#[derive(Debug)]
pub struct ArchiveWriter<W> {
    out: W,
    header: Header,
    entries: BTreeMap<Id, Entry>,
}

impl<W: Write + Seek> ArchiveWriter<W> {
    /// Starts an archive with the header that retail gives this kind.
    pub fn new(out: W, kind: ArchiveKind) -> io::Result<Self> {
        Self::with_header(out, Header::new(kind))
    }

    /// Starts an archive with the block size, versions and master map of another archive's header.
    pub fn with_header(mut out: W, mut header: Header) -> io::Result<Self> {
        if !BLOCK_SIZES.contains(&header.block_size) {
            let problem =
                format!("found block size {}, expected {BLOCK_SIZES:?}", header.block_size);
            return Err(io::Error::other(problem));
        }
        // Links count from the start of the file.
        out.rewind()?;
        out.write_all(&[0; FIRST_BLOCK as usize])?;
        header.file_size = FIRST_BLOCK;
        Ok(Self { out, header, entries: BTreeMap::new() })
    }

    /// Adds a record without compressing it. Adding an id twice is an error.
    pub fn add(&mut self, id: Id, bytes: &[u8]) -> io::Result<()> {
        let version = if id == Id::ITERATION { 1 } else { 2 };
        self.add_as(Entry { id, version, iteration: 1, ..Entry::default() }, bytes)
    }

    /// Adds a record with the flags, version, time and iteration of `entry`, compressing `bytes`
    /// if the flags say so.
    pub fn add_as(&mut self, mut entry: Entry, bytes: &[u8]) -> io::Result<()> {
        if self.entries.contains_key(&entry.id) {
            return Err(io::Error::other(format!("record {} was added twice", entry.id)));
        }
        let compressed = entry.is_compressed().then(|| deflate(bytes)).transpose()?;
        let stored = compressed.as_deref().unwrap_or(bytes);
        entry.offset = self.write_chain(stored)?;
        entry.size = stored.len() as u32;
        self.entries.insert(entry.id, entry);
        Ok(())
    }

    /// Writes the directory and the header, and returns the output. The archive cannot be read
    /// before this is called.
    pub fn finish(mut self) -> io::Result<W> {
        self.header.root_node = self.write_directory()?;
        // One free block, so that the free list is a chain, as the client expects.
        let free = self.header.file_size;
        self.write_block(FREE_BIT, &[])?;
        self.header.first_free_block = free;
        self.header.last_free_block = free;
        self.header.free_block_count = 1;
        self.out.rewind()?;
        self.out.write_all(WRITER_MARK)?;
        self.out.seek(SeekFrom::Start(JOURNAL_OFFSET as u64))?;
        self.out.write_all(JOURNAL_AT_REST)?;
        self.out.seek(SeekFrom::Start(HEADER_OFFSET as u64))?;
        self.header.write(&mut self.out).map_err(io::Error::other)?;
        self.out.flush()?;
        Ok(self.out)
    }

    /// Builds the tree from the leaves up. Entries are spread evenly, so that no node but the root
    /// is under half full.
    fn write_directory(&mut self) -> io::Result<u32> {
        let mut entries: Vec<Entry> = std::mem::take(&mut self.entries).into_values().collect();
        let mut children: Vec<u32> = Vec::new();
        loop {
            let gaps = entries.len() + 1;
            let nodes = gaps.div_ceil(MAX_ENTRIES + 1);
            let (mut separators, mut offsets) = (Vec::new(), Vec::new());
            for index in 0..nodes {
                let (start, end) = (index * gaps / nodes, (index + 1) * gaps / nodes);
                let mut node = Node { children: [0; _], entries: entries[start..end - 1].to_vec() };
                if let Some(below) = children.get(start..end) {
                    node.children[..below.len()].copy_from_slice(below);
                }
                let mut bytes = Cursor::new(vec![0; NODE_BYTES]);
                node.write(&mut bytes).map_err(io::Error::other)?;
                offsets.push(self.write_chain(bytes.get_ref())?);
                if let Some(&separator) = entries.get(end - 1) {
                    separators.push(separator);
                }
            }
            if let [root] = offsets[..] {
                return Ok(root);
            }
            (entries, children) = (separators, offsets);
        }
    }

    fn write_chain(&mut self, mut bytes: &[u8]) -> io::Result<u32> {
        let first = self.header.file_size;
        let payload_size = self.header.block_size as usize - LINK_BYTES;
        while bytes.len() > payload_size {
            let (payload, rest) = bytes.split_at(payload_size);
            self.write_block(
                self.header.file_size.saturating_add(self.header.block_size),
                payload,
            )?;
            bytes = rest;
        }
        self.write_block(0, bytes)?;
        Ok(first)
    }

    fn write_block(&mut self, link: u32, payload: &[u8]) -> io::Result<()> {
        self.header.file_size = (self.header.file_size.checked_add(self.header.block_size))
            .filter(|&size| size < FREE_BIT)
            .ok_or_else(|| io::Error::other("an archive cannot grow past 2 GiB"))?;
        self.out.write_all(&link.to_le_bytes())?;
        self.out.write_all(payload)?;
        self.out.write_all(&vec![0; self.header.block_size as usize - LINK_BYTES - payload.len()])
    }
}

fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let size = u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes().to_vec();
    let mut encoder = flate2::write::ZlibEncoder::new(size, flate2::Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}
