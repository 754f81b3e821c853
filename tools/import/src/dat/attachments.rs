//! A Setup's lights, and the places where it holds things.

use serde_json::json;
use warpkit_dat::records::{Pair, Setup};
use warpkit_scene::Node;

use super::axes;
use super::builder::{Builder, Rig};
use crate::Error;

/// The names of the holding locations, indexed by their keys.
const HOLDING_NAMES: [&str; 10] = [
    "none",
    "right_hand",
    "left_hand",
    "shield",
    "belt",
    "quiver",
    "heraldry",
    "mouth",
    "left_weapon",
    "left_unarmed",
];

/// Lists the lights in the root's `extras`. The stored cone angle is filler, and is left out.
pub(super) fn add_lights(builder: &mut Builder, setup: &Setup, root: usize) {
    let mut lights = Vec::new();
    for Pair { key, value: light } in setup.lights.iter() {
        let is_finite = light.intensity.is_finite() && light.falloff.is_finite();
        let Some(place) = axes::transform(&light.frame, [1.0; 3]).filter(|_| is_finite) else {
            note_not_finite(builder, setup, "light", *key);
            continue;
        };
        let [color @ .., _] = light.color.rgba();
        lights.push(json!({
            "key": key,
            "position": place.translation,
            "rotation": place.rotation,
            "color": color.map(|channel| f64::from(channel) / 255.0),
            "intensity": light.intensity,
            "falloff": light.falloff,
        }));
    }
    if !lights.is_empty() {
        builder.scene.nodes[root].extras.insert("lights".into(), lights.into());
    }
}

/// Adds an empty node for each holding location, as a child of its part. A location that names no
/// part becomes a child of the root.
pub(super) fn add_holding_locations(
    builder: &mut Builder,
    setup: &Setup,
    rig: &Rig,
) -> Result<(), Error> {
    for Pair { key, value: location } in setup.holding_locations.iter() {
        let Some(transform) = axes::transform(&location.frame, [1.0; 3]) else {
            note_not_finite(builder, setup, "holding location", *key);
            continue;
        };
        let name = match HOLDING_NAMES.get(*key as usize) {
            Some(name) => format!("hold_{name}"),
            None => format!("hold_{key}"),
        };
        let part = usize::try_from(location.part).ok().and_then(|part| rig.parts.get(part));
        let parent = without_scale(builder, part.copied().unwrap_or(rig.root), &name)?;
        let mut node = Node::new(name, Some(parent), None);
        node.transform = transform;
        node.extras.insert("holding_location".into(), json!(key));
        builder.add_node(node)?;
    }
    Ok(())
}

/// A part's scale applies to its own mesh, but not to what it holds. Returns the part itself if it
/// is not scaled, and otherwise a new child that undoes the scale.
fn without_scale(builder: &mut Builder, part: usize, holder: &str) -> Result<usize, Error> {
    let inverse = builder.scene.nodes[part].transform.scale.map(f32::recip);
    if inverse == [1.0; 3] || !inverse.iter().all(|number| number.is_finite()) {
        return Ok(part);
    }
    let mut node = Node::new(format!("unscaled_for_{holder}"), Some(part), None);
    node.transform.scale = inverse;
    builder.add_node(node)
}

fn note_not_finite(builder: &mut Builder, setup: &Setup, what: &str, key: u32) {
    builder.reader.note(format!(
        "{what} {key} of Setup {} is left out, because it has a number that is not finite",
        setup.id
    ));
}
