//! Animation.

use std::collections::BTreeMap;

use crate::Transform;

/// An animation: a series of poses, called keys, for some of a scene's nodes.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The name by which a user or a runtime selects the clip.
    pub name: String,
    /// A name for people, such as `NonCombat_WalkForward`, where `name` is made of numbers.
    pub readable_name: Option<String>,
    /// A shorter name, such as `WalkForward`, by which a user can also select the clip.
    pub short_name: Option<String>,
    /// The time at which each key begins, in seconds. The times rise, starting from 0.
    pub times: Vec<f64>,
    /// The length of the clip in seconds. The last key holds until this time.
    pub duration: f64,
    /// Whether a player should blend between keys. Otherwise each holds until the next.
    pub smooth: bool,
    /// The movement of each node that the clip animates.
    pub tracks: Vec<Track>,
    /// The transform at `duration` of each node that keeps moving after its last key, as a node
    /// with root motion does. The map's key is the node's index.
    pub arrivals: BTreeMap<usize, Transform>,
    /// The events, such as sounds, that happen during the clip.
    pub markers: Vec<Marker>,
    /// Facts from the source file that a runtime may want. They are exported unchanged.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Clip {
    /// Returns the index of the key that is shown after the clip has looped for `seconds`.
    pub fn key_at(&self, seconds: f64) -> usize {
        // A time that is meant to be a key's own must not fall a rounding error short of it.
        let time = (seconds + 1e-9).rem_euclid(self.duration);
        self.times.partition_point(|&start| start <= time).saturating_sub(1)
    }
}

/// One node's transform at each of a clip's times.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The index of the node in the scene.
    pub node: usize,
    /// One transform for each of the clip's times.
    pub keys: Vec<Transform>,
}

/// An event that happens when playback passes a key.
#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    /// The index of the key.
    pub key: usize,
    /// A description of the event, in the terms of the source format.
    pub detail: serde_json::Value,
}
