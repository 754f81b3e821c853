//! The clips that an Animation or a MotionTable gives a Setup.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use serde_json::json;
use warpkit_dat::records::{Animation, Motion, MotionTable};
use warpkit_dat::{Id, Key, Kind};

use super::builder::{Builder, Rig};
use super::clips::{Segment, make_clip};
use crate::{Error, Referrer};

/// An Animation stores no rate. The client uses this one unless a MotionTable gives another.
const DEFAULT_RATE: f64 = 30.0;

pub(super) fn add_clips(
    builder: &mut Builder,
    rig: &Rig,
    id: Id,
    referrer: Referrer,
) -> Result<(), Error> {
    if Key::from(id).kind() == Kind::MotionTable {
        let table: Arc<MotionTable> = builder.reader.get_shared(id, referrer)?;
        return add_motions(builder, rig, &table);
    }
    let animation: &Arc<Animation> = &builder.reader.get_shared(id, referrer)?;
    let clip = make_clip(
        builder,
        format!("{:08X}", id.0),
        rig,
        &[Segment { animation, low: 0, high: -1, rate: DEFAULT_RATE }],
    )?;
    if !clip.times.is_empty() {
        builder.scene.clips.push(clip);
    }
    Ok(())
}

/// The idle cycle comes first, since viewers play the first clip.
fn add_motions(builder: &mut Builder, rig: &Rig, table: &MotionTable) -> Result<(), Error> {
    let idle = table
        .style_defaults
        .lookup(table.default_style)
        .map(|&motion| MotionTable::key(table.default_style, motion));
    let mut cycles: Vec<_> = table.cycles.iter().collect();
    cycles.sort_by_key(|cycle| Some(cycle.key) != idle);
    let cycles = cycles.into_iter().map(|pair| (format!("cycle_{:08X}", pair.key), &pair.value));
    let modifiers =
        table.modifiers.iter().map(|pair| (format!("modifier_{:08X}", pair.key), &pair.value));
    let links = table.links.iter().flat_map(|from| {
        from.value.iter().map(|to| (format!("link_{:08X}_{:08X}", from.key, to.key), &to.value))
    });
    let mut animations = BTreeMap::new();
    for (name, motion) in cycles.chain(modifiers).chain(links) {
        for clip in motion.clips.iter().filter(|clip| clip.animation.some().is_some()) {
            if let Entry::Vacant(place) = animations.entry(clip.animation) {
                place.insert(builder.reader.get_shared(clip.animation, table.id)?);
            }
        }
        add_motion(builder, rig, table.id, name, motion, &animations)?;
    }
    Ok(())
}

fn add_motion(
    builder: &mut Builder,
    rig: &Rig,
    table: Id,
    name: String,
    motion: &Motion,
    animations: &BTreeMap<Id, Arc<Animation>>,
) -> Result<(), Error> {
    if !motion.clips.iter().all(|clip| clip.frames_per_second.is_finite()) {
        return Err(builder
            .reader
            .inconsistent(table, format!("{name} has a rate that is not a finite number")));
    }
    let known =
        motion.clips.iter().filter_map(|clip| Some((clip, animations.get(&clip.animation)?)));
    let segments = known.map(|(clip, animation)| Segment {
        animation,
        low: clip.low_frame,
        high: clip.high_frame,
        rate: clip.frames_per_second.into(),
    });
    let mut clip = make_clip(builder, name, rig, &segments.collect::<Vec<_>>())?;
    clip.extras.insert("motion_table".into(), json!(table));
    for (name, vector) in [("velocity", motion.velocity), ("omega", motion.omega)] {
        if let Some(vector) = vector {
            clip.extras.insert(name.into(), json!(super::axes::vector(vector)));
        }
    }
    if !clip.times.is_empty() {
        builder.scene.clips.push(clip);
    }
    Ok(())
}
