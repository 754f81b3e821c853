//! Finds an image's size and a sound's length without decoding either.

use serde::Serialize;
use warpkit_dat::records::WaveFormat;
use warpkit_dat::{Archive, Entry, Kind, PixelFormat};
use warpkit_division::Picture;
use warpkit_jpeg::Jpeg;

use crate::names::{PIXEL_FORMAT, Vocabulary, WAVE_FORMAT};
use crate::{PodFile, PodKind, Source};

/// Where a RenderSurface's pixels begin.
const PIXELS_OFFSET: usize = 24;
/// Where a Wave's header begins.
const WAVE_HEADER_OFFSET: usize = 12;
/// Enough of a record for a RenderSurface's size, and for the fixed part of a Wave's header.
const HEAD_BYTES: u32 = 28;
const PCM: u16 = 1;

/// What an image or a sound says of itself.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Media {
    /// An image.
    Image {
        /// The width in pixels.
        width: u32,
        /// The height in pixels.
        height: u32,
        /// The name of the pixel format, or its number if it has no name.
        format: String,
    },
    /// A sound.
    Sound {
        /// How long it plays.
        seconds: f64,
        /// The name of the encoding, or its number if it has no name.
        format: String,
    },
}

/// Describes the images and sounds of one source. Its methods return `None` for anything else, and
/// for an image or a sound that cannot be understood.
pub struct MediaReader<'a> {
    source: &'a Source,
    pixel_formats: Vocabulary,
    wave_formats: Vocabulary,
}

/// The first bytes of a record, and the length of all of it.
struct Head {
    bytes: Vec<u8>,
    record_length: u64,
}

impl Head {
    fn read(archive: &Archive, entry: &Entry) -> Option<Self> {
        // The archive inflates only whole records.
        if entry.is_compressed() {
            let bytes = archive.read(entry).ok()?;
            return Some(Self { record_length: bytes.len() as u64, bytes });
        }
        let mut start = *entry;
        start.size = entry.size.min(HEAD_BYTES);
        Some(Self { bytes: archive.read(&start).ok()?, record_length: entry.size.into() })
    }

    /// The first 32-bit fields.
    fn words<const N: usize>(&self) -> Option<[u32; N]> {
        Some(self.bytes.as_chunks().0.first_chunk()?.map(u32::from_le_bytes))
    }
}

fn name_or_number(vocabulary: &Vocabulary, number: u32) -> String {
    vocabulary.name(number).unwrap_or_else(|| number.to_string())
}

impl<'a> MediaReader<'a> {
    /// Looks up the names of the formats, once for all records.
    pub fn new(source: &'a Source) -> Self {
        let [pixel_formats, wave_formats] =
            [PIXEL_FORMAT, WAVE_FORMAT].map(|meaning| source.reader().vocabulary(&meaning));
        Self { source, pixel_formats, wave_formats }
    }

    /// Describes a record. Only a JPEG or a compressed record is read beyond its first bytes.
    pub fn record(&self, archive: &Archive, entry: &Entry) -> Option<Media> {
        match archive.kind().key(entry.id).kind() {
            Kind::RenderSurface => self.image(archive, entry),
            Kind::Wave => self.sound(archive, entry),
            _ => None,
        }
    }

    fn image(&self, archive: &Archive, entry: &Entry) -> Option<Media> {
        let head = Head::read(archive, entry)?;
        let [id, _category, mut width, mut height, format, length] = head.words()?;
        if id != entry.id.0 || PIXELS_OFFSET as u64 + u64::from(length) > head.record_length {
            return None;
        }
        if PixelFormat(format) == PixelFormat::JPEG {
            let record = archive.read(entry).ok()?;
            (width, height) = Jpeg::open(record.get(PIXELS_OFFSET..)?).ok()?.size();
        }
        Some(Media::Image { width, height, format: name_or_number(&self.pixel_formats, format) })
    }

    fn sound(&self, archive: &Archive, entry: &Entry) -> Option<Media> {
        let head = Head::read(archive, entry)?;
        let [id, header_length, length] = head.words()?;
        let stated = WAVE_HEADER_OFFSET as u64 + u64::from(header_length) + u64::from(length);
        if id != entry.id.0 || stated != head.record_length {
            return None;
        }
        let header = &head.bytes[WAVE_HEADER_OFFSET..];
        let wave = WaveFormat::of(&header[..header.len().min(header_length as usize)])?;
        // A player takes the rate of PCM from the samples' own size, whatever average is stated.
        let bytes_per_second = if wave.tag == PCM {
            let frame_bytes =
                u32::from(wave.channels) * u32::from(wave.bits_per_sample.div_ceil(8));
            f64::from(wave.sample_rate) * f64::from(frame_bytes)
        } else {
            wave.bytes_per_second.into()
        };
        (bytes_per_second > 0.0).then(|| Media::Sound {
            seconds: f64::from(length) / bytes_per_second,
            format: name_or_number(&self.wave_formats, wave.tag.into()),
        })
    }

    /// Describes a Division file. It is read whole, because its size is found by a search.
    pub fn file(&self, file: &PodFile) -> Option<Media> {
        if file.kind != PodKind::Image {
            return None;
        }
        let bytes = self.source.reader().without_hashes().pod_bytes(file).ok()?;
        let picture = Picture::read(&bytes, &self.source.options.tags).ok()?;
        let format = if picture.has_alpha { "RGBA" } else { "RGB" };
        Some(Media::Image { width: picture.width, height: picture.height, format: format.into() })
    }
}
