//! A cue sheet as a golden. It is JSON, so that a change can be read as a diff.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use warpkit_compare::report::Frame;
use warpkit_compare::{Judgement, Status};
use warpkit_effects::plot;

use super::store::fingerprint;
use crate::files::ownership::{Folder, Proof};
use crate::files::text;
use crate::frames::pairs;
use crate::frames::report_folder::{ACTUAL_FRAMES, keep_picture};
use crate::frames::timeline::{CueSheet, Timeline};

pub(super) const FILE_NAME: &str = "timeline.json";
const DIFFERENCES_TOLD: usize = 3;

/// A cue sheet as a file holds it.
pub(super) struct Stored {
    timeline: Timeline,
    json: Value,
}

pub(super) fn load(path: &Path) -> Result<Stored> {
    let read = || -> Result<Stored> {
        let json: Value = text::versioned_json(path, Timeline::VERSION)?;
        Ok(Stored { timeline: serde_json::from_value(json.clone())?, json })
    };
    read().with_context(|| format!("{} is not a cue sheet", path.display()))
}

/// Compares a cue sheet with its golden. A failing one is kept in the report's folder, with plots for the page. It records `maker`, the
/// config.
pub(super) fn judge(
    sheet: &CueSheet,
    golden: &Path,
    maker: &str,
    kept: &Folder,
    case: &str,
) -> Result<Frame> {
    let mut actual = Stored { timeline: sheet.timeline.clone(), json: json!(sheet) };
    actual.json["config"] = maker.into();
    let expected = golden.exists().then(|| load(golden));
    let mut frame = Frame::new(
        FILE_NAME,
        match &expected {
            None => pairs::unpaired(true),
            Some(Err(error)) => Judgement::failed(Status::Error, format!("{error:#}")),
            Some(Ok(expected)) => compare(expected, &actual),
        },
    );
    if !frame.judgement.passed() {
        let name = |file: &str| format!("{ACTUAL_FRAMES}/{case}/{file}");
        let path = kept.write(name(FILE_NAME), Proof::KeptFrame, &text::json(&actual.json)?)?;
        (frame.sha256, frame.golden_sha256) = (fingerprint(&path), fingerprint(golden));
        frame.actual = Some(keep_picture(kept, &name("actual-plot.png"), &plot(&actual.timeline))?);
        if let Some(Ok(expected)) = expected {
            frame.expected =
                Some(keep_picture(kept, &name("expected-plot.png"), &plot(&expected.timeline))?);
        }
    }
    Ok(frame)
}

/// Every key that the golden has must be the same. A key that it lacks was added to cue sheets
/// after it was accepted, and is passed over.
pub(super) fn compare(expected: &Stored, actual: &Stored) -> Judgement {
    let events = |sheet: &Stored| json!(sheet.timeline.events);
    let mut problems = differing_items("cue", &events(expected), &events(actual));
    for (key, due) in expected.json.as_object().into_iter().flatten() {
        let found = &actual.json[key];
        match key.as_str() {
            "events" | "version" | "config" => {}
            "ticks" => problems.extend(differing_items("tick", due, found)),
            _ if !holds(due, found) => problems.push(format!("`{key}` is {found}, expected {due}")),
            _ => {}
        }
    }
    let mut judgement = Judgement::default();
    judgement.status = if problems.is_empty() { Status::Passed } else { Status::Different };
    judgement.problems = problems;
    judgement
}

fn differing_items(noun: &str, expected: &Value, actual: &Value) -> Vec<String> {
    let length = |list: &Value| list.as_array().map_or(0, Vec::len);
    let describe = |item: &Value| if item.is_null() { "nothing".into() } else { item.to_string() };
    // A cue without a sound is not the same as one with a sound, so cues must be equal.
    let agree =
        |due: &Value, found: &Value| if noun == "cue" { due == found } else { holds(due, found) };
    (0..length(expected).max(length(actual)))
        .filter(|&place| !agree(&expected[place], &actual[place]))
        .take(DIFFERENCES_TOLD)
        .map(|place| {
            let (found, due) = (describe(&actual[place]), describe(&expected[place]));
            format!("{noun} {place} is {found}, expected {due}")
        })
        .collect()
}

/// Whether `found` has all that `due` has. A formatter may have written 40.0 as 40.
fn holds(due: &Value, found: &Value) -> bool {
    match (due, found) {
        (Value::Object(keys), Value::Object(_)) => {
            keys.iter().all(|(key, due)| holds(due, &found[key]))
        }
        (Value::Array(due), Value::Array(found)) => {
            due.len() == found.len() && due.iter().zip(found).all(|(due, found)| holds(due, found))
        }
        (Value::Number(due), Value::Number(found)) => due.as_f64() == found.as_f64(),
        _ => due == found,
    }
}
