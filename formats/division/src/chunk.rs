//! The chunk tree of a binary file, with nothing interpreted and nothing lost.

use std::collections::BTreeMap;
use std::iter::Peekable;

use crate::error::Result;
use crate::form::{BINARY_MAGIC, Form, IMAGE_MAGIC};
use crate::framing::Framing;
use crate::outline::{self, Row};
use crate::scan::{Scan, Span};
use crate::tags::{ID_MASK, Tags};

/// A BGF, BMF or VTX file, as a tree of chunks.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ChunkFile {
    /// How tags and lengths are stored. Changing it does not convert the payloads, so keep the byte
    /// order that they were written in.
    pub framing: Framing,
    /// The chunks at the top level, in file order.
    pub chunks: Vec<Chunk>,
    /// Whether the file starts with the signature of a VTX image, and not that of a BGF or BMF.
    pub is_image: bool,
}

/// One chunk of a binary file.
#[derive(Debug, Clone, Default)]
pub struct Chunk {
    /// The id, which [`Tags`] gives a meaning to.
    pub id: u16,
    /// What the chunk contains.
    pub body: Body,
    /// The offset in the file that the chunk was read from.
    pub(crate) offset: usize,
    /// The other bits of the tag word. They are kept because a file may store a length in more
    /// bytes than it needs.
    spare_bits: Option<u16>,
}

/// The contents of a chunk.
#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    /// Bytes that are not divided any further.
    Payload(Vec<u8>),
    /// The chunks inside a container.
    Children(Vec<Chunk>),
}

impl Default for Body {
    fn default() -> Self {
        Self::Payload(Vec::new())
    }
}

/// Chunks are equal if their contents are, wherever and however each was stored.
impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.body == other.body
    }
}

impl Chunk {
    /// Makes a chunk that holds bytes.
    pub fn leaf(id: u16, payload: Vec<u8>) -> Chunk {
        Self { id, body: Body::Payload(payload), ..Self::default() }
    }

    /// Makes a chunk that holds other chunks.
    pub fn container(id: u16, children: Vec<Chunk>) -> Chunk {
        Self { id, body: Body::Children(children), ..Self::default() }
    }

    /// The chunk's bytes. A container has none.
    pub fn payload(&self) -> &[u8] {
        match &self.body {
            Body::Payload(payload) => payload,
            Body::Children(_) => &[],
        }
    }

    /// The chunks inside this one. A leaf has none.
    pub fn children(&self) -> &[Chunk] {
        match &self.body {
            Body::Payload(_) => &[],
            Body::Children(children) => children,
        }
    }

    /// The chunks inside this one, for editing, or `None` for a leaf.
    pub fn children_mut(&mut self) -> Option<&mut Vec<Chunk>> {
        match &mut self.body {
            Body::Payload(_) => None,
            Body::Children(children) => Some(children),
        }
    }

    fn write(&self, framing: Framing, out: &mut Vec<u8>) {
        let mut inside = Vec::new();
        for child in self.children() {
            child.write(framing, &mut inside);
        }
        let payload = if inside.is_empty() { self.payload() } else { &inside };
        let word = self.id & ID_MASK | self.spare_bits.unwrap_or(0);
        framing.put_head(word, self.spare_bits.is_some(), payload.len(), out);
        out.extend(payload);
    }
}

impl ChunkFile {
    /// Reads a file and detects its framing. Of the framings whose chunks fill the file exactly, it
    /// takes the one that recognises the most chunks.
    pub fn read(bytes: &[u8], tags: &Tags) -> Result<ChunkFile> {
        let scan = Scan::best(bytes, tags)?.tiled()?;
        let chunks = tree(bytes, &mut scan.spans.into_iter().peekable(), 0);
        Ok(Self { framing: scan.framing, chunks, is_image: scan.form == Form::Image })
    }

    /// Encodes the file. A file that was read and not changed gives its original bytes.
    pub fn write(&self) -> Vec<u8> {
        let mut out = if self.is_image { IMAGE_MAGIC } else { BINARY_MAGIC }.to_vec();
        for chunk in &self.chunks {
            chunk.write(self.framing, &mut out);
        }
        out
    }

    /// Counts how often each id that is not in the table occurs.
    pub fn unknown(&self, tags: &Tags) -> BTreeMap<u16, usize> {
        let mut counts = BTreeMap::new();
        let mut pending: Vec<_> = self.chunks.iter().collect();
        while let Some(chunk) = pending.pop() {
            if tags.tag(chunk.id).is_none() {
                *counts.entry(chunk.id).or_default() += 1;
            }
            pending.extend(chunk.children());
        }
        counts
    }

    /// Lists the chunks in file order, with one row for each.
    pub fn outline(&self, tags: &Tags) -> Vec<Row> {
        let bytes = self.write();
        let form = if self.is_image { Form::Image } else { Form::Binary };
        outline::rows(&bytes, &Scan::new(&bytes, form, self.framing, tags), tags)
    }
}

fn tree(file: &[u8], spans: &mut Peekable<impl Iterator<Item = Span>>, depth: usize) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    while let Some(Span { head, is_container, .. }) = spans.next_if(|span| span.depth == depth) {
        let body = if is_container {
            Body::Children(tree(file, spans, depth + 1))
        } else {
            Body::Payload(file[head.payload.clone()].to_vec())
        };
        let spare_bits = Some(head.word & !ID_MASK);
        chunks.push(Chunk { id: head.id(), body, offset: head.offset, spare_bits });
    }
    chunks
}
