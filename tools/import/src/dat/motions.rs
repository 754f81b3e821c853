//! The clips that an Animation or a MotionTable gives a Setup.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use serde_json::json;
use warpkit_dat::records::{Animation, Motion, MotionTable};
use warpkit_dat::{Id, Key, Kind};

use super::builder::{Builder, Rig};
use super::clips::{Segment, make_clip};
use crate::names::{MOTION, Vocabulary};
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

/// The names of one clip. The fields of a `Clip` explain them.
struct ClipNames {
    name: String,
    readable: Option<String>,
    short: Option<String>,
}

/// Names the clips of one MotionTable.
struct Namer {
    motions: Vocabulary,
    /// The table's default style, which the short names leave out.
    style: u32,
}

impl Namer {
    fn cycle(&self, key: u32) -> ClipNames {
        self.names(format!("cycle_{key:08X}"), key, "")
    }

    fn modifier(&self, key: u32) -> ClipNames {
        self.names(format!("modifier_{key:08X}"), key, "_modifier")
    }

    fn link(&self, key: u32, target: u32) -> ClipNames {
        let to = self.motions.name(target).unwrap_or_else(|| format!("{target:#X}"));
        self.names(format!("link_{key:08X}_{target:08X}"), key, &format!("_to_{to}"))
    }

    fn names(&self, name: String, key: u32, ending: &str) -> ClipNames {
        let readable = self.motions.motion_key(key).map(|state| state + ending);
        let motion = key & 0xFFFF;
        let has_short_name = readable.is_some() && key == MotionTable::key(self.style, motion);
        let short = has_short_name.then(|| self.motions.half_of_key(motion) + ending);
        ClipNames { name, readable, short }
    }
}

/// The idle cycle comes first, since viewers play the first clip.
fn add_motions(builder: &mut Builder, rig: &Rig, table: &MotionTable) -> Result<(), Error> {
    let idle = table
        .style_defaults
        .lookup(table.default_style)
        .map(|&motion| MotionTable::key(table.default_style, motion));
    let mut cycles: Vec<_> = table.cycles.iter().collect();
    cycles.sort_by_key(|cycle| Some(cycle.key) != idle);
    let namer = Namer { motions: builder.reader.vocabulary(&MOTION), style: table.default_style };
    let cycles = cycles.into_iter().map(|pair| (namer.cycle(pair.key), &pair.value));
    let modifiers = table.modifiers.iter().map(|pair| (namer.modifier(pair.key), &pair.value));
    let links = table
        .links
        .iter()
        .flat_map(|from| from.value.iter().map(|to| (namer.link(from.key, to.key), &to.value)));
    let mut animations = BTreeMap::new();
    for (names, motion) in cycles.chain(modifiers).chain(links) {
        for clip in motion.clips.iter().filter(|clip| clip.animation.some().is_some()) {
            if let Entry::Vacant(place) = animations.entry(clip.animation) {
                place.insert(builder.reader.get_shared(clip.animation, table.id)?);
            }
        }
        add_motion(builder, rig, table.id, names, motion, &animations)?;
    }
    Ok(())
}

fn add_motion(
    builder: &mut Builder,
    rig: &Rig,
    table: Id,
    ClipNames { name, readable, short }: ClipNames,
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
    (clip.readable_name, clip.short_name) = (readable, short);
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
