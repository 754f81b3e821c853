//! Animation.

use std::collections::BTreeMap;

use crate::Transform;

/// Poses over time.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    pub name: String,
    /// When each key begins, in seconds: rising, and starting at 0.
    pub times: Vec<f64>,
    /// The last key holds until then.
    pub duration: f64,
    /// Whether a player should blend between keys. Otherwise each holds until the next.
    pub smooth: bool,
    pub tracks: Vec<Track>,
    /// Where a node has got to at `duration`, if it moves on from its last key. Root motion does.
    pub arrivals: BTreeMap<usize, Transform>,
    pub markers: Vec<Marker>,
    /// Facts of the source that a runtime may want, passed on as they are.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Clip {
    /// The key that shows after `seconds` of looping.
    pub fn key_at(&self, seconds: f64) -> usize {
        // A time that is meant to be a key's own must not fall a rounding error short of it.
        let time = (seconds + 1e-9).rem_euclid(self.duration);
        self.times.partition_point(|&start| start <= time).saturating_sub(1)
    }
}

/// One node's transform at each of a clip's times.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub node: usize,
    pub keys: Vec<Transform>,
}

/// Something that happens as play passes a key.
#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub key: usize,
    /// In the source's own terms.
    pub detail: serde_json::Value,
}
