//! The clips that an Animation or a MotionTable gives a Setup.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde_json::json;
use warpkit_dat::records::{Animation, Motion, MotionTable};
use warpkit_dat::{Id, Key, Kind};

use super::clips::Stretch;
use super::models::{Builder, Rig};
use crate::{Error, Referrer};

/// An Animation stores no rate. The client plays a bare one at this.
const BARE_RATE: f64 = 30.0;

impl Builder<'_, '_> {
    pub(super) fn add_clips(&mut self, rig: &Rig, id: Id, referrer: Referrer) -> Result<(), Error> {
        if Key::from(id).kind() == Kind::MotionTable {
            let table = self.reader.get(id, referrer)?;
            return self.add_motions(rig, &table);
        }
        let animation = &self.reader.get(id, referrer)?;
        let clip = self.clip(
            format!("{:08X}", id.0),
            rig,
            &[Stretch { animation, low: 0, high: -1, rate: BARE_RATE }],
        )?;
        self.scene.clips.extend((!clip.times.is_empty()).then_some(clip));
        Ok(())
    }

    /// The idle cycle comes first, since viewers play the first clip.
    fn add_motions(&mut self, rig: &Rig, table: &MotionTable) -> Result<(), Error> {
        let idle = table
            .style_defaults
            .lookup(table.default_style)
            .map(|&motion| MotionTable::key(table.default_style, motion));
        let mut cycles: Vec<_> = table.cycles.iter().collect();
        cycles.sort_by_key(|cycle| Some(cycle.key) != idle);
        let cycles =
            cycles.into_iter().map(|pair| (format!("cycle_{:08X}", pair.key), &pair.value));
        let modifiers =
            table.modifiers.iter().map(|pair| (format!("modifier_{:08X}", pair.key), &pair.value));
        let links = table.links.iter().flat_map(|from| {
            from.value.iter().map(|to| (format!("link_{:08X}_{:08X}", from.key, to.key), &to.value))
        });
        let mut animations = BTreeMap::new();
        for (name, motion) in cycles.chain(modifiers).chain(links) {
            for clip in motion.clips.iter().filter(|clip| clip.animation.some().is_some()) {
                if let Entry::Vacant(place) = animations.entry(clip.animation) {
                    place.insert(self.reader.get(clip.animation, table.id)?);
                }
            }
            self.add_motion(rig, table.id, name, motion, &animations)?;
        }
        Ok(())
    }

    fn add_motion(
        &mut self,
        rig: &Rig,
        table: Id,
        name: String,
        motion: &Motion,
        animations: &BTreeMap<Id, Animation>,
    ) -> Result<(), Error> {
        if !motion.clips.iter().all(|clip| clip.frames_per_second.is_finite()) {
            return Err(self
                .reader
                .inconsistent(table, format!("{name} has a rate that is not a finite number")));
        }
        let known =
            motion.clips.iter().filter_map(|clip| Some((clip, animations.get(&clip.animation)?)));
        let stretches = known.map(|(clip, animation)| Stretch {
            animation,
            low: clip.low_frame,
            high: clip.high_frame,
            rate: clip.frames_per_second.into(),
        });
        let mut clip = self.clip(name, rig, &stretches.collect::<Vec<_>>())?;
        clip.extras.insert("motion_table".into(), json!(table));
        for (name, vector) in [("velocity", motion.velocity), ("omega", motion.omega)] {
            clip.extras
                .extend(vector.map(|vector| (name.into(), json!(super::axes::vector(vector)))));
        }
        self.scene.clips.extend((!clip.times.is_empty()).then_some(clip));
        Ok(())
    }
}
