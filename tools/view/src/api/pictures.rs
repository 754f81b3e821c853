//! A view's picture, its controls and cues, and the ways to take it away.

use std::sync::{Arc, PoisonError};

use serde_json::{Value, json};
use warpkit_effects::{Job, Kind, Parameter};
use warpkit_project::browse::{self, View};
use warpkit_project::render::{self, Canvas, Size};
use warpkit_project::{Asset, Settings, Subject};

use super::Api;
use crate::query::{Query, check_size};
use crate::reply::{Refusal, Reply};

/// Browsers refuse an answer whose headers are very long.
const LONGEST_NOTES: usize = 16_000;
/// A sequence's length is found from its number of frames at this rate.
const MEASURING_RATE: f64 = 100.0;

/// A view that is ready to be drawn.
struct Opened {
    view: View,
    asset: Asset,
    subject: Arc<Subject>,
    settings: Settings,
}

impl Opened {
    /// As in `render`, something that has a size of its own is not smoothed.
    fn canvas(&mut self) -> Result<Canvas, Refusal> {
        let own = self.subject.effect().own_size(&self.settings);
        let own = own.map(|[width, height]| Size::new(width, height)).transpose()?;
        self.view.samples = self.view.samples.filter(|_| own.is_none());
        let (size, samples) =
            (self.view.size.or(own).unwrap_or_default(), self.view.samples.unwrap_or(1));
        check_size(size, samples)?;
        Ok(Canvas::new(size, samples)?)
    }

    fn notes(&self) -> Vec<String> {
        let of_frame = self.subject.effect().notes(&self.settings);
        [self.subject.notes(), &of_frame, &self.settings.notes_on_unused(Job::Still)].concat()
    }
}

fn describe(parameter: &Parameter, automatic: &[(&str, String)]) -> Value {
    let (kind, range, words) = match parameter.kind {
        Kind::Number(low, high) => ("number", Some([low, high]), &[][..]),
        Kind::Whole(low, high) => ("whole", Some([low, high]), &[][..]),
        Kind::Triple(low, high) => ("triple", Some([low, high]), &[][..]),
        Kind::Switch => ("switch", None, &[][..]),
        Kind::Choice(words) => ("choice", None, words),
        _ => ("text", None, &[][..]),
    };
    let [low, high] = [0, 1].map(|end| range.map(|range| range[end]));
    let Parameter { name, help, .. } = parameter;
    let default = automatic.iter().find(|it| it.0 == *name).map_or(parameter.default, |it| &it.1);
    json!({ "name": name, "kind": kind, "low": low, "high": high, "words": words, "default": default, "help": help })
}

impl Api<'_> {
    fn open(&self, query: &Query) -> Result<Opened, Refusal> {
        let view = query.view()?;
        let asset = self.asset_named(&view.asset)?;
        let reading =
            Vec::from_iter(view.set.iter().filter(|it| Subject::reads_data_for(&it.0)).cloned());
        let key = format!("{:?}", (&asset, &view.surroundings, &reading));
        let subjects = || self.subjects.lock().unwrap_or_else(PoisonError::into_inner);
        let known = subjects().get(&key).cloned();
        let subject = match known {
            Some(subject) => subject,
            None => Arc::new(Subject::open_for(self.source, &asset, &view.surroundings, &reading)?),
        };
        subjects().put(key, subject.clone());
        let settings = subject.effect().settings().with(&view.set)?;
        Ok(Opened { view, asset, subject, settings })
    }

    pub(super) fn picture(&self, query: &Query) -> Result<Reply, Refusal> {
        let mut opened = self.open(query)?;
        let canvas = opened.canvas()?;
        let image = render::still(opened.subject.effect(), &opened.settings, canvas)?;
        let mut notes = String::new();
        for note in opened.notes() {
            let pair =
                form_urlencoded::Serializer::new(String::new()).append_pair("note", &note).finish();
            if notes.len() + pair.len() < LONGEST_NOTES {
                notes += &(pair + "&");
            }
        }
        Ok(Reply::of("image/png", warpkit_export::png(&image)?)
            .with_header("x-warpkit-notes", notes))
    }

    pub(super) fn controls(&self, query: &Query) -> Result<Reply, Refusal> {
        let opened = self.open(query)?;
        let Opened { view, asset, subject, settings } = &opened;
        let (effect, automatic) = (subject.effect(), subject.effect().automatic_values());
        let frames = if effect.is_still(settings) {
            0
        } else {
            effect.frame_count(settings, MEASURING_RATE)
        };
        Reply::json(&json!({
            "parameters": Value::from_iter(settings.parameters().iter().map(|it| describe(it, &automatic))),
            "own_size": effect.own_size(settings),
            "seconds": frames as f64 / MEASURING_RATE,
            "clips": browse::clips(self.source, asset, view),
            "scripts": browse::script_names(self.source, asset),
            "notes": opened.notes(),
        }))
    }

    pub(super) fn recipe(&self, query: &Query) -> Result<Reply, Refusal> {
        let mut opened = self.open(query)?;
        let (size, view) = (opened.canvas()?.size(), &opened.view);
        Reply::json(
            &json!({ "command": view.command(self.source), "case": view.case(self.source, size) }),
        )
    }

    pub(super) fn cues(&self, query: &Query) -> Result<Reply, Refusal> {
        let Opened { view, asset, settings, .. } = self.open(query)?;
        // Without its lifecycle, the warp shows only the wait, in which nothing happens.
        let has_cues = settings.text("lifecycle") != Some("off");
        let timeline =
            browse::timeline(self.source, &asset, &view)?.filter(|_| has_cues).unwrap_or_default();
        let events = timeline
            .events
            .iter()
            .map(|cue| json!({ "time": cue.time, "label": cue.event.label() }));
        Reply::json(&json!({ "duration": timeline.duration, "events": Value::from_iter(events) }))
    }

    pub(super) fn download(&self, query: &Query) -> Result<Reply, Refusal> {
        let view = query.view()?;
        let (name, bytes) = browse::download(self.source, &self.asset_named(&view.asset)?, &view)?;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "+-_.".contains(letter);
        let disposition =
            format!("attachment; filename=\"{}\"", name.replace(|letter| !is_plain(letter), "_"));
        Ok(Reply::of("application/octet-stream", bytes)
            .with_header("content-disposition", disposition))
    }
}
