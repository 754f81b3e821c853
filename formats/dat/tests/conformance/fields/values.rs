//! The values that records of every subject hold.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::*;

use crate::reference::sha256;

pub(super) fn list<T>(items: &[T], item: impl Fn(&T) -> Value) -> Value {
    items.iter().map(item).collect()
}

pub(super) fn keyed<T, K: ToString>(items: &[T], row: impl Fn(&T) -> (K, Value)) -> Value {
    items.iter().map(row).map(|(key, value)| (key.to_string(), value)).collect()
}

pub(super) fn table<V>(pairs: &[Pair<V>], value: impl Fn(&V) -> Value) -> Value {
    keyed(pairs, |pair| (pair.key, value(&pair.value)))
}

pub(super) fn ids(ids: &[Id]) -> Value {
    list(ids, |id| id.0.into())
}

pub(super) fn blob(bytes: &[u8]) -> Value {
    json!({ "len": bytes.len(), "sha256": sha256(bytes) })
}

pub(super) fn frame(frame: &Frame) -> Value {
    json!({ "Origin": frame.origin, "Orientation": frame.rotation })
}

pub(super) fn sphere(sphere: &Sphere) -> Value {
    json!({ "Origin": sphere.centre, "Radius": sphere.radius })
}
