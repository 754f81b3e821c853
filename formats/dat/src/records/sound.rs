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

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Wave {
    pub id: Id,
    #[bw(try_calc = u32::try_from(header.len()))]
    header_length: u32,
    #[bw(try_calc = u32::try_from(data.len()))]
    data_length: u32,
    /// A bare WAVEFORMATEX.
    #[br(args(header_length))]
    #[serde(serialize_with = "header_fields")]
    pub header: Bytes,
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
    /// 1 is PCM, and 0x55 MPEG layer 3.
    pub tag: u16,
    pub channels: u16,
    pub sample_rate: u32,
    pub bytes_per_second: u32,
    pub block_align: u16,
    pub bits_per_sample: u16,
}

impl WaveFormat {
    /// `None` if the header is too short.
    pub fn of(header: &[u8]) -> Option<Self> {
        binrw::BinRead::read(&mut std::io::Cursor::new(header)).ok()
    }
}

fn header_fields<S: serde::Serializer>(header: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    WaveFormat::of(header).serialize(serializer)
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SoundTable {
    pub id: Id,
    /// Its children are the sound types. The client looks no deeper.
    #[br(args(0))]
    pub root: SoundNode,
}

impl SoundTable {
    pub const ENTER_PORTAL: u32 = 0x6A;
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

#[binrw]
#[br(import(depth: u32), pre_assert(depth < MAX_NESTING, "sounds nest past the limit of {}", MAX_NESTING))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SoundNode {
    pub key: u32,
    pub entries: List<SoundEntry>,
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

#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SoundEntry {
    pub wave: Id,
    pub priority: f32,
    pub probability: f32,
    /// A linear gain.
    pub volume: f32,
}
