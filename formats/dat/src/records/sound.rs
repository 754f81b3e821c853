//! Waves, and the tables that choose among them.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Bytes, List};
use crate::{Id, Kind};

/// Retail tables are two deep.
const MAX_NESTING: u32 = 32;

/// One sound, as a format header and its audio data.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Wave {
    /// The record's own id.
    pub id: Id,
    #[bw(try_calc = u32::try_from(header.len()))]
    header_length: u32,
    #[bw(try_calc = u32::try_from(data.len()))]
    data_length: u32,
    /// A WAVEFORMATEX structure, without a RIFF container around it.
    #[br(args(header_length))]
    #[serde(serialize_with = "header_fields")]
    pub header: Bytes,
    /// The audio, in the format that the header describes.
    #[br(args(data_length))]
    pub data: Bytes,
}

impl Wave {
    /// Checks that the header describes audio that can be played.
    #[doc(hidden)]
    pub fn check_header(&self) -> Result<(), String> {
        match WaveFormat::of(&self.header) {
            Some(format) if format.channels > 0 && format.sample_rate > 0 => Ok(()),
            _ => {
                Err("its header is under 16 bytes long, or has no channels or no sample rate"
                    .into())
            }
        }
    }
}

impl Rules for Wave {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(self.check_header()?)
    }
}

/// The fixed start of a WAVEFORMATEX.
#[binrw]
#[brw(little)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct WaveFormat {
    /// The encoding: 1 is PCM, and 0x55 is MP3.
    pub tag: u16,
    /// The number of channels.
    pub channels: u16,
    /// The number of samples per second in each channel.
    pub sample_rate: u32,
    /// The average data rate.
    pub bytes_per_second: u32,
    /// The size in bytes of one sample of all the channels.
    pub block_align: u16,
    /// The size in bits of one sample of one channel.
    pub bits_per_sample: u16,
}

impl WaveFormat {
    /// Reads the start of a header. The result is `None` if the header is too short.
    pub fn of(header: &[u8]) -> Option<Self> {
        binrw::BinRead::read(&mut std::io::Cursor::new(header)).ok()
    }
}

fn header_fields<S: serde::Serializer>(header: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    WaveFormat::of(header).serialize(serializer)
}

/// The waves that an object plays for each type of sound.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SoundTable {
    /// The record's own id.
    pub id: Id,
    /// The root node, whose children are the sound types. The client looks no deeper.
    #[br(args(0))]
    pub root: SoundNode,
}

impl SoundTable {
    /// The sound type that plays on entering portal space.
    pub const ENTER_PORTAL: u32 = 0x6A;
    /// The sound type that plays on leaving portal space.
    pub const EXIT_PORTAL: u32 = 0x6B;

    /// The entries for a sound type.
    pub fn entries(&self, sound_type: u32) -> &[SoundEntry] {
        let node = self.root.children.iter().find(|node| node.key == sound_type);
        node.map_or(&[], |node| &node.entries)
    }
}

impl Rules for SoundTable {
    fn list_references(&self, references: &mut References) {
        self.root.list_references(references);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One node of a SoundTable's tree.
#[binrw]
#[br(import(depth: u32), pre_assert(depth < MAX_NESTING, "sounds nest past the limit of {}", MAX_NESTING))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SoundNode {
    /// The sound type.
    pub key: u32,
    /// The waves that can be played for this type.
    pub entries: List<SoundEntry>,
    /// The nodes below this one.
    #[br(args(depth + 1))]
    pub children: List<SoundNode>,
}

impl SoundNode {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.entries.iter().map(|entry| entry.wave), &[Kind::Wave]);
        for child in self.children.iter() {
            child.list_references(references);
        }
    }
}

/// A wave, and how it is played.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SoundEntry {
    /// The Wave to play.
    pub wave: Id,
    /// Decides which sounds are kept when too many play at once.
    pub priority: f32,
    /// The chance, from 0 to 1, that the wave is played.
    pub probability: f32,
    /// The volume, as a linear gain.
    pub volume: f32,
}
