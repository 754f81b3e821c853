//! The chunk tree of a binary file, with nothing interpreted and nothing lost.

use std::collections::BTreeMap;
use std::iter::Peekable;

use crate::error::Result;
use crate::form::{BINARY_MAGIC, Form, IMAGE_MAGIC};
use crate::framing::Framing;
use crate::outline::{self, Row};
use crate::scan::{Scan, Span};
use crate::tags::{ID_MASK, Tags};

/// A BGF, BMF or VTX file.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ChunkFile {
    /// Payloads stay as they are if this changes, so their byte order must be kept to.
    pub framing: Framing,
    pub chunks: Vec<Chunk>,
    /// Chooses the magic.
    pub is_image: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Chunk {
    pub id: u16,
    pub body: Body,
    /// Where it was read from.
    pub(crate) offset: usize,
    /// The rest of the tag word as read, since a length may be wider than it has to be.
    spare_bits: Option<u16>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    Payload(Vec<u8>),
    Children(Vec<Chunk>),
}

impl Default for Body {
    fn default() -> Self {
        Self::Payload(Vec::new())
    }
}

/// By content, wherever and however each was stored.
impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.body == other.body
    }
}

impl Chunk {
    pub fn leaf(id: u16, payload: Vec<u8>) -> Chunk {
        Self { id, body: Body::Payload(payload), ..Self::default() }
    }

    pub fn container(id: u16, children: Vec<Chunk>) -> Chunk {
        Self { id, body: Body::Children(children), ..Self::default() }
    }

    /// Empty for a container.
    pub fn payload(&self) -> &[u8] {
        match &self.body {
            Body::Payload(payload) => payload,
            Body::Children(_) => &[],
        }
    }

    /// Empty for a leaf.
    pub fn children(&self) -> &[Chunk] {
        match &self.body {
            Body::Payload(_) => &[],
            Body::Children(children) => children,
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Chunk>> {
        match &mut self.body {
            Body::Payload(_) => None,
            Body::Children(children) => Some(children),
        }
    }

    fn write(&self, framing: Framing, out: &mut Vec<u8>) {
        let mut inside = Vec::new();
        self.children().iter().for_each(|child| child.write(framing, &mut inside));
        let payload = if inside.is_empty() { self.payload() } else { &inside };
        let word = self.id & ID_MASK | self.spare_bits.unwrap_or(0);
        framing.put_head(word, self.spare_bits.is_some(), payload.len(), out);
        out.extend(payload);
    }
}

impl ChunkFile {
    /// Detects the framing: of those that tile the file, the one that recognises most chunks.
    pub fn read(bytes: &[u8], tags: &Tags) -> Result<ChunkFile> {
        let scan = Scan::best(bytes, tags)?.tiled()?;
        let chunks = tree(bytes, &mut scan.spans.into_iter().peekable(), 0);
        Ok(Self { framing: scan.framing, chunks, is_image: scan.form == Form::Image })
    }

    /// For a file that was read and not changed, the same bytes.
    pub fn write(&self) -> Vec<u8> {
        let mut out = if self.is_image { IMAGE_MAGIC } else { BINARY_MAGIC }.to_vec();
        self.chunks.iter().for_each(|chunk| chunk.write(self.framing, &mut out));
        out
    }

    /// How often each id that is not in the table occurs.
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

    /// A row for each chunk, in file order.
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
