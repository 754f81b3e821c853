//! Waves of noise, and sound tables that refer to them.

use warpkit_dat::Kind;
use warpkit_dat::records::{Bytes, SoundEntry, SoundNode, SoundTable, Wave};

use super::Slot;

const SAMPLE_RATE: u32 = 11_025;

/// 16-bit mono PCM.
pub(super) fn wave(slot: Slot) -> Wave {
    let noise = slot.noise(slot.uneven_share(52_397_474 / 2));
    let samples = noise.iter().flat_map(|&byte| (i16::from(byte as i8) * 16).to_le_bytes());
    let words = [1 | 1 << 16, SAMPLE_RATE, 2 * SAMPLE_RATE, 2 | 16 << 16].map(u32::to_le_bytes);
    let header = [words.as_flattened(), &[0, 0]].concat();
    Wave { id: slot.id, header: Bytes(header), data: Bytes(samples.collect()) }
}

pub(super) fn table(slot: Slot) -> SoundTable {
    let node = |key: usize| {
        let wave = slot.any(Kind::Wave, key);
        let entry = SoundEntry { wave, priority: 0.7, probability: 1.0, volume: 1.0 };
        SoundNode { key: key as u32, entries: vec![entry].into(), ..SoundNode::default() }
    };
    let children = (1..=slot.share(4184)).map(node).collect();
    SoundTable { id: slot.id, root: SoundNode { children, ..SoundNode::default() } }
}
