//! Waves and sound tables.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{blob, keyed, list};

pub(super) fn wave(wave: &Wave) -> Value {
    json!({ "Id": wave.id.0, "Header": wave.header.0, "Data": blob(&wave.data) })
}

/// The reference reads the tree as flat: the root's entries are its "hashes", and a child's count
/// of children is "unknown".
pub(super) fn sound_table(sounds: &SoundTable) -> Value {
    let levels = |entry: &SoundEntry| json!({ "Priority": entry.priority, "Probability": entry.probability, "Volume": entry.volume });
    let entry = |entry: &SoundEntry| {
        let mut fields = levels(entry);
        fields["Id"] = entry.wave.0.into();
        fields
    };
    let child = |node: &SoundNode| {
        (node.key, json!({ "Entries": list(&node.entries, entry), "Unknown": node.children.len() }))
    };
    json!({
        "Id": sounds.id.0,
        "HashKey": sounds.root.key,
        "Hashes": keyed(&sounds.root.entries, |entry| (entry.wave.0, levels(entry))),
        "Sounds": keyed(&sounds.root.children, child),
    })
}
