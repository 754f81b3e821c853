//! The sound track of a sequence.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail};
use warpkit_dat::Key;
use warpkit_export::{Pcm, Voice};
use warpkit_import::{Asset, Referrer, Source};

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
    let (kind, mut request) = (kind_of(effect), Request::plain(source));
    let given = sequence.settings.given().iter();
    let mut set = Vec::from_iter(given.map(|(&name, value)| (name.to_owned(), value.clone())));
    let mut referrers = Vec::new();
    if let Some(played) = kind.sounds(&mut request)? {
        referrers.extend(played.waves);
    } else if kind.takes(source).scripts {
        let last_frame = sequence.frames().end - 1;
        set.push(("seconds".into(), (last_frame as f64 / sequence.fps).to_string()));
    } else {
        bail!("{effect} plays no sounds, so there is no audio to write");
    }
    output.check_named(path, "wav")?;
    let timeline = Scenario::of_asset(source, effect, &set)?.run(Some(&mut request.reader))?;
    let mut sounds = BTreeMap::new();
    for name in BTreeSet::from_iter(timeline.events.iter().filter_map(|cue| cue.sound.as_ref())) {
        let wave = name.parse::<Key>().map_err(anyhow::Error::msg)?.id();
        let referrer =
            referrers.iter().find(|known| known.0 == wave).map_or(Referrer::User, |it| it.1);
        sounds.insert(name, Pcm::of(&request.reader.sound(wave, referrer)?)?);
    }
    if sounds.is_empty() && !effect.is_effect() {
        request.note("the script plays no sound in these frames, so the audio is silent");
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
