//! Inflates the rows of a plain PNG a few at a time, so that they stay in the cache.

use fdeflate::Decompressor;
use png::{BitDepth, ColorType};

use super::filter::Filter;
use crate::load::pixel_count;

/// How far back a deflate stream may refer.
const HISTORY: usize = 32 << 10;
/// How much is inflated before the history is moved back to the start of the buffer.
const BATCH: usize = 224 << 10;
const SIGNATURE_LENGTH: usize = 8;

/// A row as the file stores it.
#[derive(PartialEq)]
pub(super) struct Scanline<'a> {
    pub filter: Filter,
    pub residuals: &'a [u8],
}

/// The rows of a still PNG with 8-bit RGB or RGBA pixels that are stored in order.
pub(super) struct Scanlines<'a> {
    pub size: (u32, u32),
    pub channels: usize,
    /// The compressed data that is left, with the last chunk first.
    chunks: Vec<&'a [u8]>,
    inflater: Box<Decompressor>,
    buffer: Vec<u8>,
    /// How many bytes of the buffer have been handed out, and how many have been inflated.
    taken: usize,
    filled: usize,
}

impl<'a> Scanlines<'a> {
    /// Returns `None` if the file is any other kind of picture, or if its chunks are damaged.
    pub(super) fn open(file: &'a [u8]) -> Option<Self> {
        let mut decoder = super::decoder(file);
        pixel_count(decoder.read_header_info().ok()?.size()).ok()?;
        let reader = decoder.read_info().ok()?;
        let info = reader.info();
        let channels = match (info.color_type, info.bit_depth) {
            (ColorType::Rgb, BitDepth::Eight) => 3,
            (ColorType::Rgba, BitDepth::Eight) => 4,
            _ => return None,
        };
        if info.interlaced {
            return None;
        }
        let mut chunks = data_chunks(file)?;
        chunks.reverse();
        let buffer = vec![0; HISTORY + BATCH + info.width as usize * channels];
        let inflater = Box::new(Decompressor::new());
        Some(Self { size: info.size(), channels, chunks, inflater, buffer, taken: 0, filled: 0 })
    }

    /// The number of bytes in a row of pixels.
    pub(super) fn row_length(&self) -> usize {
        self.size.0 as usize * self.channels
    }

    /// Returns `None` if the data is damaged or ends early.
    pub(super) fn next_row(&mut self) -> Option<Scanline<'_>> {
        let length = 1 + self.row_length();
        while self.filled - self.taken < length {
            self.inflate()?;
        }
        let row = &self.buffer[self.taken..][..length];
        self.taken += length;
        Some(Scanline { filter: Filter::from_code(row[0])?, residuals: &row[1..] })
    }

    /// Returns `None` unless the data ends after the last row, with the right checksum.
    pub(super) fn finish(mut self) -> Option<()> {
        while self.taken == self.filled && !self.inflater.is_done() {
            self.inflate()?;
        }
        (self.taken == self.filled).then_some(())
    }

    /// Returns `None` if no progress can be made.
    fn inflate(&mut self) -> Option<()> {
        if self.inflater.is_done() {
            return None;
        }
        if self.filled == self.buffer.len() {
            let unneeded = self.taken.min(self.filled - HISTORY);
            self.buffer.copy_within(unneeded.., 0);
            self.taken -= unneeded;
            self.filled -= unneeded;
        }
        let input = self.chunks.pop().unwrap_or_default();
        let (read, written) =
            self.inflater.read(input, &mut self.buffer, self.filled, false).ok()?;
        if read < input.len() {
            self.chunks.push(&input[read..]);
        }
        self.filled += written;
        (read > 0 || written > 0 || self.inflater.is_done()).then_some(())
    }
}

/// The contents of the IDAT chunks. Returns `None` if a checksum is wrong, if the end is missing, or
/// if another chunk could change what the picture looks like.
fn data_chunks(file: &[u8]) -> Option<Vec<&[u8]>> {
    let mut rest = file.get(SIGNATURE_LENGTH..)?;
    let mut chunks = Vec::new();
    let (mut data_began, mut data_ended) = (false, false);
    loop {
        let (length, after) = rest.split_first_chunk()?;
        let length = usize::try_from(u32::from_be_bytes(*length)).ok()?.checked_add(4)?;
        let (chunk, after) = after.split_at_checked(length)?;
        let (checksum, after) = after.split_first_chunk()?;
        if crc32fast::hash(chunk) != u32::from_be_bytes(*checksum) {
            return None;
        }
        rest = after;
        match chunk.split_at(4) {
            (b"IDAT", data) if !data_ended => {
                data_began = true;
                if !data.is_empty() {
                    chunks.push(data);
                }
            }
            (b"IEND", []) => return Some(chunks),
            (b"tEXt" | b"zTXt" | b"iTXt", _) => data_ended = data_began,
            (b"tRNS" | b"eXIf" | b"acTL" | b"fcTL", _) => return None,
            // The `png` crate has already checked the chunks that come before the data.
            _ if !data_began => {}
            _ => return None,
        }
    }
}
