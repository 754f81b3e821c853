//! A timeline with all else that a client needs to play it.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use warpkit_effects::particles::ScriptTrack;
use warpkit_effects::{Job, Pad, Portal, Settings, Staging, Warp};
use warpkit_import::Reader;

use super::{Flow, Scenario, Timeline, shaped_by};
use crate::files::output::Output;
use crate::files::text;
use crate::frames::render::Size;

const SIZE_NOTE: &str =
    "the size has no effect: only the portal's projection depends on the picture's shape";

/// The events of a flow, with its camera, its light and a track for each tick.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CueSheet {
    /// The events.
    #[serde(flatten)]
    pub timeline: Timeline,
    /// `None` for pads, which have no camera of their own.
    #[serde(flatten)]
    pub staging: Option<Staging>,
    /// What a model's script does on each tick, if this is the timeline of a script.
    #[doc(hidden)]
    #[serde(flatten)]
    pub script: Option<ScriptTrack>,
    /// Remarks for the user, such as parameters that had no effect.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Scenario {
    /// As [`Scenario::run`], with the camera, the light and the track for a picture of `size`,
    /// which is 800x600 by default.
    pub fn cue_sheet(&self, data: Option<&mut Reader>, size: Option<Size>) -> Result<CueSheet> {
        self.stage(data, size).with_context(|| self.name.clone())
    }

    fn stage(&self, mut data: Option<&mut Reader>, size: Option<Size>) -> Result<CueSheet> {
        let settings = Settings::new(match &self.flow {
            Flow::Portal(_) => Portal::PARAMETERS,
            Flow::Warp(_) => Warp::PARAMETERS,
            Flow::Pads(_) => Pad::PARAMETERS,
            Flow::Script { model, tick_rate } => {
                let mut sheet = self.script_sheet(model, *tick_rate, data)?;
                sheet.notes.extend(size.map(|_| SIZE_NOTE.into()));
                return Ok(sheet);
            }
        });
        let settings = settings.with(self.given.as_deref().unwrap_or_default())?;
        let sides = size.unwrap_or_default().sides();
        let sounds = self.sounds(data.as_deref_mut())?;
        let timeline = self.run_with(sounds.as_ref(), data)?;
        let staging = match (&self.flow, &sounds) {
            (Flow::Portal(scenario), Some(sounds)) => {
                Some(Portal::staging(&shaped_by(scenario, sounds), &settings, sides)?)
            }
            (Flow::Portal(scenario), None) => Some(Portal::staging(scenario, &settings, sides)?),
            (Flow::Warp(scenario), _) => Some(Warp::staging(scenario, &settings, sides)?),
            (Flow::Pads(_) | Flow::Script { .. }, _) => None,
        };
        let mut notes = settings.notes_on_unused(Job::Timeline);
        notes.extend(Portal::notes_on_cast(&settings.for_job(Job::Timeline)));
        notes.extend(staging.as_ref().and_then(Staging::note));
        if size.is_some() && !matches!(self.flow, Flow::Portal(_)) {
            notes.push(SIZE_NOTE.into());
        }
        Ok(CueSheet { timeline, staging, script: None, notes })
    }

    /// As [`Scenario::write`], but a `.json` file gets the whole cue sheet.
    pub fn write_sheet(&self, sheet: &CueSheet, output: &Output, path: &Path) -> Result<()> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return output.write(path, &text::json(sheet)?);
        }
        self.write(&sheet.timeline, output, path)
    }
}
