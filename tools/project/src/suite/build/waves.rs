//! Which file a build wrote for each wave, so that a cue sheet can name it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use warpkit_import::Source;

use super::Product;
use crate::frames::timeline::CueSheet;

/// By the source's path and the wave's id.
#[derive(Default)]
pub(super) struct WaveFiles(BTreeMap<(PathBuf, String), String>);

impl WaveFiles {
    /// Remembers the product if it is a sound. Of two files for one wave, the first is kept.
    pub(super) fn add(&mut self, source: Option<&Source>, product: &Product) {
        let is_sound = [".wav", ".mp3"].iter().any(|ending| product.file.ends_with(ending));
        if let (Some(source), [wave], true) = (source, &product.sources[..], is_sound) {
            self.0.entry((source.path().into(), wave.clone())).or_insert(product.file.clone());
        }
    }

    /// Gives each sound cue its file, and leaves a note for the waves that have none.
    pub(super) fn name_in(&self, source: Option<&Source>, sheet: &mut CueSheet) {
        let mut missing = BTreeSet::new();
        for cue in &mut sheet.timeline.events {
            if let Some((source, wave)) = source.zip(cue.sound.clone()) {
                cue.file = self.0.get(&(source.path().into(), wave.clone())).cloned();
                if cue.file.is_none() {
                    missing.insert(wave);
                }
            }
        }
        if !missing.is_empty() {
            sheet.notes.push(format!(
                "no asset of this build gives the waves {}, so their cues name no file. An asset with `asset = \"portal\"`, or one with the same `script`, brings them along",
                Vec::from_iter(missing).join(", ")
            ));
        }
    }
}
