//! VTX images. Their chunk ids are the least certain of all, so the reader does not rely on them.
//! It looks for a size, and for a chunk that has three or four bytes for each pixel of that size.

use std::ops::Range;

use crate::chunk::{Chunk, ChunkFile};
use crate::error::{Place, Result};
use crate::form::{IMAGE_MAGIC, wrong_magic};
use crate::framing::{Framing, Head};
use crate::scan::{START, Scan, guess_children};
use crate::tags::{Tag, Tags};

const MAX_SIDE: u64 = 16384;
const MAX_PIXELS: u64 = 4096 * 4096;
/// This bounds the search, which pairs every chunk with every other.
const MAX_CHUNKS: usize = 256;
/// A payload longer than this is too long to be a comment, so the reader must account for it.
const MAX_NOTE_BYTES: usize = 255;

/// The image in a VTX file.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Whether each texel has four bytes, and not three.
    pub has_alpha: bool,
    /// Rows of RGB or RGBA bytes, as stored. It is not known whether the first row is the top or
    /// the bottom.
    pub texels: Vec<u8>,
}

impl Picture {
    /// Reads a VTX file. It fails if no size matches the texels, or if the match is ambiguous.
    pub fn read(bytes: &[u8], tags: &Tags) -> Result<Picture> {
        if !bytes.starts_with(IMAGE_MAGIC) {
            return Err(wrong_magic(bytes, "DIV-VTX2"));
        }
        let framing = Scan::best(bytes, tags)?.tiled()?.framing;
        let Found { size: [width, height], offset, texels } =
            find(bytes, framing, tags, &mut [false; 4])?;
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            return Err(Place::Offset(offset).error(
                format!("an image of {width} x {height}"),
                format!("at most {MAX_SIDE} pixels on each side and 4096 x 4096 pixels in all"),
            ));
        }
        Ok(Self {
            width: width as u32,
            height: height as u32,
            has_alpha: texels.len() as u64 == width * height * 4,
            texels: bytes[texels].to_vec(),
        })
    }

    /// Lays the image out as the chunks of a VTX file.
    pub fn to_chunks(&self, framing: Framing, tags: &Tags) -> ChunkFile {
        let leaf = |tag, payload: &[u8]| Chunk::leaf(tags.id(tag), payload.to_vec());
        // This header is invented. Its size puts 64 x 64 RGB pixels at offset 57, where the one
        // reported file has them.
        let header = vec![
            leaf(Tag::Version, &[2, 8]),
            leaf(Tag::Date, &[0; 3]),
            leaf(Tag::Time, &[0; 2]),
            leaf(Tag::Precision, &[0]),
            leaf(Tag::Comment, b"warpkit\0"),
        ];
        let chunks = vec![
            Chunk::container(tags.id(Tag::Header), header),
            leaf(Tag::ImageSize, &framing.words([self.width, self.height])),
            leaf(Tag::Texels, &self.texels),
        ];
        ChunkFile { framing, chunks, is_image: true }
    }
}

pub(crate) struct Found {
    size: [u64; 2],
    /// The offset of the chunk that holds the size.
    offset: usize,
    pub texels: Range<usize>,
}

/// Two numbers that could be width and height.
struct Size<'a> {
    head: &'a Head,
    sides: [u64; 2],
    /// Whether the size has its usual form, two 32-bit integers in one chunk.
    usual: bool,
}

pub(crate) fn find(
    file: &[u8],
    framing: Framing,
    tags: &Tags,
    used: &mut [bool; 4],
) -> Result<Found> {
    let heads = all_chunks(file, framing, used)?;
    let sizes = sizes(file, framing, &heads);
    let is = |head: &Head, tag| head.id() == tags.id(tag);
    let mut matches = Vec::new();
    for size in &sizes {
        let pixels = size.sides[0] * size.sides[1];
        let fits = |head: &&Head| {
            [3, 4].iter().any(|depth| pixels.checked_mul(*depth) == Some(head.payload.len() as u64))
                && !overlap(head, size.head)
        };
        for head in heads.iter().filter(fits) {
            // If two nested payloads both fit, the outer one is only a wrapper.
            let wraps = |inner: &Head| {
                head.payload.contains(&inner.offset) && inner.payload.len() as u64 == pixels * 3
            };
            if heads.iter().any(wraps) {
                continue;
            }
            let rank = (
                pixels,
                (is(size.head, Tag::ImageSize), size.usual),
                (is(head, Tag::Texels), tags.tag(head.id()).is_none()),
            );
            matches.push((rank, size, head));
        }
    }
    let Some(&(best, size, texels)) = matches.iter().max_by_key(|found| found.0) else {
        return Err(no_texels(&heads, &sizes));
    };
    // Small chunks can match by chance while the real pixels are in a format that we do not know.
    let longest = texels.payload.len().max(MAX_NOTE_BYTES);
    let by_id = is(size.head, Tag::ImageSize) && is(texels, Tag::Texels);
    let unexplained = |head: &Head| head.payload.len() > longest && !overlap(head, texels);
    let is_other_field = |head: &Head| matches!(tags.tag(head.id()), Some(Tag::Date | Tag::Scale));
    if !by_id && (heads.iter().any(unexplained) || (best.0 == 1 && is_other_field(texels))) {
        return Err(no_texels(&heads, &sizes));
    }
    let rival = matches.iter().find(|(rank, other_size, other)| {
        *rank == best && (other_size.sides != size.sides || other.offset != texels.offset)
    });
    if let Some((_, _, other)) = rival {
        return Err(Place::Offset(other.offset).error(
            "more than one way to pair a size with texels",
            "one; set image_size and texels in the table of chunk ids",
        ));
    }
    Ok(Found { size: size.sides, offset: size.head.offset, texels: texels.payload.clone() })
}

fn overlap(a: &Head, b: &Head) -> bool {
    a.offset < b.payload.end && b.offset < a.payload.end
}

/// Lists the chunks breadth first. Any id may be a container, so it looks inside every payload that
/// divides exactly into chunks.
fn all_chunks(file: &[u8], framing: Framing, used: &mut [bool; 4]) -> Result<Vec<Head>> {
    let mut heads = Vec::new();
    let mut rest = START..file.len();
    while !rest.is_empty() {
        if heads.len() == MAX_CHUNKS {
            let expected = format!("at most {MAX_CHUNKS} in an image");
            return Err(Place::Offset(rest.start).error("too many chunks", expected));
        }
        let head = framing.head(file, rest.clone(), used)?;
        rest.start = head.payload.end;
        heads.push(head);
    }
    let mut next = 0;
    while let Some(head) = heads.get(next) {
        let children = guess_children(file, framing, head.payload.clone(), used);
        let room = MAX_CHUNKS - heads.len();
        heads.extend(children.filter(|children| children.len() <= room).unwrap_or_default());
        next += 1;
    }
    Ok(heads)
}

fn sizes<'a>(file: &[u8], framing: Framing, heads: &'a [Head]) -> Vec<Size<'a>> {
    let payload = |head: &Head| file.get(head.payload.clone()).unwrap_or_default();
    let mut sizes = Vec::new();
    for (index, head) in heads.iter().enumerate() {
        let bytes = payload(head);
        let mut add = |sides: [&[u8]; 2], usual| {
            let sides = sides.map(|side| framing.integer(side));
            if !sides.contains(&0) {
                sizes.push(Size { head, sides, usual });
            }
        };
        match bytes.len() {
            8 | 12 => add([&bytes[..4], &bytes[4..8]], bytes.len() == 8),
            4 => add([&bytes[..2], &bytes[2..]], false),
            _ => {}
        }
        // Width and height may each have a chunk.
        if let Some(next) = heads.get(index + 1).filter(|next| next.offset == head.payload.end)
            && matches!((bytes.len(), next.payload.len()), (2, 2) | (4, 4))
        {
            add([bytes, payload(next)], false);
        }
    }
    sizes
}

fn no_texels(heads: &[Head], sizes: &[Size]) -> crate::Error {
    let Some(longest) = heads.iter().max_by_key(|head| head.payload.len()) else {
        return Place::Offset(START).error("no chunks", "a size and texels");
    };
    let expected = match sizes.iter().find(|size| size.usual) {
        Some(Size { sides: [width, height], .. }) => {
            format!("texels of {width} x {height} x 3 or 4 bytes")
        }
        None => "texels of width x height x 3 or 4 bytes, and a chunk that gives that size".into(),
    };
    let found = format!("that the longest chunk has {} bytes", longest.payload.len());
    Place::Offset(longest.offset).error(found, expected)
}
