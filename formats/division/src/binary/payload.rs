//! Decodes the payload of one chunk, and refuses it if it has the wrong shape.

use crate::chunk::Chunk;
use crate::document::MaterialRef;
use crate::error::{Error, Place, Result, quote};
use crate::framing::Framing;
use crate::geometry::{Layout, Vertices};
use crate::reading::{self, Reading};
use crate::tags::{Tag, Tags};

/// The size of a real number in bytes, according to the precision chunk. That chunk's values are
/// not known, so both a flag and a size are accepted.
pub(crate) fn real_width(precision: &[u8]) -> Option<usize> {
    match precision {
        [0 | 4 | 32] => Some(4),
        [1 | 2 | 8 | 64] => Some(8),
        _ => None,
    }
}

pub(super) fn place(chunk: &Chunk) -> Place {
    Place::Offset(chunk.offset)
}

pub(super) struct Reader<'a> {
    pub tags: &'a Tags,
    pub framing: Framing,
    pub real_width: usize,
    pub reading: Reading,
}

impl Reader<'_> {
    pub(super) fn label(&self, chunk: &Chunk) -> String {
        format!("chunk {:#06x} ({})", chunk.id, self.tags.name(chunk.id))
    }

    fn wrong_length(&self, chunk: &Chunk, expected: String) -> Error {
        let found = format!("{} of {} bytes", self.label(chunk), chunk.payload().len());
        place(chunk).error(found, expected)
    }

    fn all_reals(&self, chunk: &Chunk, width: usize) -> Result<Vec<f32>> {
        let real =
            |bytes| match self.framing.real(bytes) {
                value if value.is_finite() => Ok(value),
                value => Err(place(chunk)
                    .error(format!("{value} in {}", self.label(chunk)), "a finite number")),
            };
        chunk.payload().chunks_exact(width).map(real).collect()
    }

    /// Reads `N` reals. The payload's length shows their precision, which is checked against the
    /// header.
    pub(super) fn reals<const N: usize>(&mut self, chunk: &Chunk) -> Result<[f32; N]> {
        let Some(width) = [4, 8].into_iter().find(|width| width * N == chunk.payload().len())
        else {
            let expected = format!("{N} real(s) in {} bytes", N * self.real_width);
            return Err(self.wrong_length(chunk, expected));
        };
        // The scale may come before the precision chunk, so it need not follow that precision.
        if width != self.real_width && chunk.id != self.tags.id(Tag::Scale) {
            let message = format!("found reals of {width} bytes, expected {}", self.real_width);
            self.reading.warn(place(chunk), message + " according to the header");
        }
        let reals = self.all_reals(chunk, width)?;
        Ok(std::array::from_fn(|index| reals[index]))
    }

    pub(super) fn vertices(&self, chunk: &Chunk) -> Result<Vertices> {
        let layout = Layout(chunk.id - self.tags.id(Tag::Vertices));
        let stride = layout.stride() * self.real_width;
        if !chunk.payload().len().is_multiple_of(stride) {
            return Err(
                self.wrong_length(chunk, format!("a multiple of {stride}, the size of one vertex"))
            );
        }
        Ok(Vertices::from_reals(layout, &self.all_reals(chunk, self.real_width)?))
    }

    /// Reads the faces of a CONN or a PCONN chunk.
    pub(super) fn faces(&self, chunk: &Chunk, pool: usize) -> Result<Vec<Vec<u32>>> {
        let (corners, indices) = match chunk.payload() {
            indices if chunk.id == self.tags.id(Tag::Conn) => (3, indices),
            [corners @ 3..=255, indices @ ..] => (usize::from(*corners), indices),
            other => {
                let found = format!("faces of {} corners", other.first().unwrap_or(&0));
                return Err(place(chunk).error(found, "at least 3"));
            }
        };
        if !indices.len().is_multiple_of(corners * 4) {
            return Err(
                self.wrong_length(chunk, format!("whole faces of {corners} 32-bit indices"))
            );
        }
        let index = |bytes| reading::index(place(chunk), self.framing.integer(bytes), pool);
        indices.chunks(corners * 4).map(|face| face.chunks(4).map(index).collect()).collect()
    }

    pub(super) fn text(&mut self, chunk: &Chunk) -> Result<String> {
        Ok(self.kind_and_text(chunk)?.1)
    }

    /// Reads the name of something that the chunk refers to. An empty name gives `None`.
    pub(super) fn reference(&mut self, chunk: &Chunk) -> Result<Option<String>> {
        Ok(Some(self.text(chunk)?).filter(|name| !name.is_empty()))
    }

    pub(super) fn side(&mut self, chunk: &Chunk) -> Result<MaterialRef> {
        let (kind, name) = self.kind_and_text(chunk)?;
        if !name.is_empty() {
            // A name is better evidence than our guess at the kinds.
            if let Some(kind) = kind.filter(|&kind| kind != 1) {
                let message = format!(
                    "a named material has the kind {kind}, expected 1; its name was used anyway"
                );
                self.reading.warn(place(chunk), message);
            }
            return Ok(MaterialRef::Named(name));
        }
        Ok(match kind {
            Some(0) => MaterialRef::None,
            Some(2) => MaterialRef::Default,
            Some(3) => MaterialRef::AsFront,
            _ => {
                let message = "a material has no name and no known kind, so the default was used";
                self.reading.warn(place(chunk), message);
                MaterialRef::Default
            }
        })
    }

    /// The first byte is taken as a kind, and not as a letter of the text, if it is not printable.
    fn kind_and_text(&mut self, chunk: &Chunk) -> Result<(Option<u8>, String)> {
        let (kind, bytes) = match chunk.payload() {
            [kind @ (0..32 | 0x7f | 0xff), rest @ ..] => (Some(*kind), rest),
            bytes => (None, bytes),
        };
        let (bytes, after) =
            bytes.split_at(bytes.iter().position(|&b| b == 0).unwrap_or(bytes.len()));
        let text = warpkit_text::decode_old(bytes);
        if text.contains(|letter: char| letter.is_control() && !letter.is_whitespace()) {
            return Err(
                place(chunk).error(format!("{} in {}", quote(&text), self.label(chunk)), "text")
            );
        }
        if after.iter().any(|&byte| byte != 0) {
            let message = format!("ignored bytes after the text of {}", self.label(chunk));
            self.reading.warn(place(chunk), message);
        }
        Ok((kind, text))
    }
}
