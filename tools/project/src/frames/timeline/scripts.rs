//! The part of a timeline that comes from scripts, which are read from a game's data.

use anyhow::{Context, Result};
use warpkit_effects::{Portal, Preview, Settings};
use warpkit_import::{Asset, Reader};

use super::{CueSheet, Flow, Scenario, Timeline};
use crate::assets::{ModelOptions, Request, script, script_cues};

impl Scenario {
    /// Returns the options to read the models with, and their settings at this tick rate.
    fn options_and_settings(
        &self,
        defaults: Settings,
        tick_rate: Option<f64>,
    ) -> Result<(ModelOptions, Settings)> {
        let options =
            ModelOptions { set: self.given.clone().unwrap_or_default(), ..ModelOptions::default() };
        let mut settings = defaults.with(&options.set)?;
        if let Some(rate) = tick_rate {
            settings.set("tick_rate", &rate.to_string())?;
        }
        Ok((options, settings))
    }

    /// Plays a model's script.
    pub(super) fn script_sheet(
        &self,
        model: &Asset,
        tick_rate: Option<f64>,
        data: Option<&mut Reader>,
    ) -> Result<CueSheet> {
        let reader = data.context("a script is read from a game's data, so name a source")?;
        let (options, settings) =
            self.options_and_settings(Settings::new(Preview::PARAMETERS), tick_rate)?;
        let played = Request::through(reader, options, |request| script::preview(model, request))?;
        let played = played.context(
            "it plays no script. Set the parameter `script` to `default`, an effect or an id",
        )?;
        let (timeline, track, notes) = played.timeline(&settings)?;
        Ok(CueSheet { timeline, staging: None, script: Some(track), notes })
    }

    /// Adds the cues of the player and of the world portal, if the parameters name a player.
    pub(super) fn add_script_cues(
        &self,
        timeline: &mut Timeline,
        data: Option<&mut Reader>,
    ) -> Result<()> {
        let Flow::Portal(scenario) = &self.flow else { return Ok(()) };
        let (options, settings) =
            self.options_and_settings(Settings::new(Portal::PARAMETERS), Some(scenario.tick_rate))?;
        if options.has_player() {
            let reader =
                data.context("the `player` is read from a game's data, so name a source")?;
            timeline.events.extend(Request::through(reader, options, |request| {
                script_cues(request, &settings)
            })?);
            timeline.events.sort_by_key(|cue| cue.tick);
        }
        Ok(())
    }
}
