//! A timeline as a golden. It is JSON, so that a change can be read as a diff.

use std::path::Path;

use anyhow::{Context, Result};
use warpkit_compare::report::Frame;
use warpkit_compare::{Judgement, Status};

use crate::timeline::{Cue, Timeline};
use crate::{Output, pairs, text};

pub(super) const FILE_NAME: &str = "timeline.json";
const DIFFERENCES_TOLD: usize = 3;

pub(super) fn load(path: &Path) -> Result<Timeline> {
    text::versioned_json(path, Timeline::VERSION)
        .with_context(|| format!("{} is no timeline", path.display()))
}

/// A failing one is kept in `kept`, with plots for the report's page.
pub(super) fn judge(
    actual: &Timeline,
    golden: &Path,
    kept: &Path,
    output: &Output,
) -> Result<Frame> {
    let expected = golden.exists().then(|| load(golden));
    let mut frame = Frame::new(
        FILE_NAME,
        match &expected {
            None => pairs::unpaired(true),
            Some(Err(error)) => Judgement::failed(Status::Error, format!("{error:#}")),
            Some(Ok(expected)) => compare(expected, actual),
        },
    );
    if !frame.judgement.passed() {
        output.write(&kept.join(FILE_NAME), &text::json(actual)?)?;
        output.write_png(
            frame.actual.insert(kept.join("actual-plot.png")),
            &warpkit_effects::plot(actual),
        )?;
        if let Some(Ok(expected)) = expected {
            output.write_png(
                frame.expected.insert(kept.join("expected-plot.png")),
                &warpkit_effects::plot(&expected),
            )?;
        }
    }
    Ok(frame)
}

pub(super) fn compare(expected: &Timeline, actual: &Timeline) -> Judgement {
    let describe =
        |cue: Option<&Cue>| cue.map_or("nothing".into(), |cue| serde_json::json!(cue).to_string());
    let places = 0..expected.events.len().max(actual.events.len());
    let differing = places
        .map(|place| (place, actual.events.get(place), expected.events.get(place)))
        .filter(|(_, found, due)| found != due);
    let mut judgement = Judgement::default();
    judgement.problems.extend(differing.take(DIFFERENCES_TOLD).map(|(place, found, due)| {
        format!("cue {place} is {}, expected {}", describe(found), describe(due))
    }));
    judgement.status =
        if judgement.problems.is_empty() { Status::Passed } else { Status::Different };
    judgement
}
