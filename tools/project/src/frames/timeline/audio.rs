//! The sound track of a sequence.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use warpkit_export::{Pcm, Voice};
use warpkit_import::{Asset, Source};

use super::Scenario;
use crate::assets::{Request, kind_of};
use crate::files::output::Output;
use crate::frames::render::Sequence;

/// Mixes each sound at its tick. The track starts with the first frame. It ends with the last, or
/// with `ring_out` when the last sound has played out.
pub fn write_audio(
    source: &Source,
    effect: &Asset,
    sequence: &Sequence,
    ring_out: bool,
    output: &Output,
    path: &Path,
) -> Result<()> {
    let mut request = Request::plain(source);
    let played = kind_of(effect).sounds(&mut request)?;
    let played = played
        .with_context(|| format!("{effect} plays no sounds, so there is no audio to write"))?;
    output.check_named(path, "wav")?;
    let set: Vec<_> = sequence
        .settings
        .given()
        .iter()
        .map(|(&name, value)| (name.into(), value.clone()))
        .collect();
    let timeline = Scenario::of_effect(effect, &set)?.run_with(Some(&played))?;
    let mut sounds = BTreeMap::new();
    for (wave, referrer) in played.waves {
        sounds.insert(wave.to_string(), Pcm::of(&request.reader.sound(wave, referrer)?)?);
    }
    let voices = timeline
        .events
        .iter()
        .filter_map(|cue| Some(Voice::new(sounds.get(cue.sound.as_ref()?)?, cue.time, cue.gain?)));
    let voices: Vec<Voice> = voices.collect();
    let [start, end] =
        [sequence.frames().start, sequence.frames().end].map(|frame| frame as f64 / sequence.fps);
    let end = voices.iter().filter(|_| ring_out).map(Voice::end).fold(end, f64::max);
    output.write(
        path,
        &warpkit_export::wav(&warpkit_export::mix(&voices, start..end)?.to_sound("mix"))?,
    )
}
