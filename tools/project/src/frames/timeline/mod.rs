//! Cue sheets of effects and of scenario files, and the check of a client's trace.

mod audio;
mod cue_sheet;
mod scripts;
mod trace;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use warpkit_effects::Settings;
use warpkit_flow::Event;
use warpkit_flow::portal::{self, Profile};
use warpkit_flow::scenario::PortalScenario;
use warpkit_import::{Asset, PortalSounds, Reader, Source};

pub use audio::write_audio;
pub use cue_sheet::CueSheet;
pub(crate) use trace::Header as TraceHeader;
pub use trace::{Checked, Finding, TraceOptions, check_trace};
pub use warpkit_flow::scenario::{Cue, Timeline};

use crate::assets::{Flow, kind_of};
use crate::files::output::Output;
use crate::files::text;

pub(crate) const SCENARIO_VERSION: u32 = 1;

/// Timed inputs for one of the state machines.
#[derive(Debug, Clone)]
pub struct Scenario {
    /// What messages call it.
    name: String,
    flow: Flow,
    /// The values that were set for an effect's parameters. `None` for a scenario's file.
    given: Option<Vec<(String, String)>>,
}

impl Scenario {
    /// Reads a scenario from a TOML file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &text::read_toml(path)?)
    }

    /// `name` stands for the text in messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(tag = "flow", rename_all = "snake_case")]
        enum Kind {
            Portal,
            Warp,
            Pads,
        }

        let parse = || -> Result<Flow> {
            Ok(match text::versioned_toml(text, SCENARIO_VERSION)? {
                Kind::Portal => Flow::Portal(text::versioned_toml(text, SCENARIO_VERSION)?),
                Kind::Warp => Flow::Warp(text::versioned_toml(text, SCENARIO_VERSION)?),
                Kind::Pads => Flow::Pads(text::versioned_toml(text, SCENARIO_VERSION)?),
            })
        };
        Ok(Self { name: name.into(), flow: parse().with_context(|| name.to_owned())?, given: None })
    }

    /// What `render` plays with these values for the effect's parameters.
    pub fn of_effect(effect: &Asset, set: &[(String, String)]) -> Result<Self> {
        let kind = kind_of(effect);
        ensure!(
            effect.is_effect(),
            "{effect} has no timeline: expected an effect ({}), a model with a script, or a scenario's .toml",
            Asset::effect_names()
        );
        let settings = Settings::new(kind.parameters()).with(set)?;
        let flow = kind.flow(&settings).with_context(|| format!("{effect} has no timeline"))?;
        Ok(Self { name: effect.to_string(), flow, given: Some(set.to_vec()) })
    }

    /// Like [`Scenario::of_effect`], but the asset can also be a model that plays a script.
    pub fn of_asset(source: &Source, asset: &Asset, set: &[(String, String)]) -> Result<Self> {
        if !kind_of(asset).takes(source).scripts {
            return Self::of_effect(asset, set);
        }
        let flow = Flow::Script { model: asset.clone(), tick_rate: None };
        Ok(Self { name: asset.to_string(), flow, given: Some(set.to_vec()) })
    }

    /// Sets how many ticks are run in a second.
    pub fn set_tick_rate(&mut self, rate: f64) {
        match &mut self.flow {
            Flow::Portal(scenario) => scenario.tick_rate = rate,
            Flow::Warp(scenario) => scenario.tick_rate = rate,
            Flow::Pads(scenario) => scenario.tick_rate = rate,
            Flow::Script { tick_rate, .. } => *tick_rate = Some(rate),
        }
    }

    fn profile(&self) -> Option<Profile> {
        if let Flow::Portal(scenario) = &self.flow { Some(scenario.profile) } else { None }
    }

    /// Runs the flow to its end. With a game's data, portal space takes its animation's shape and its sounds from there.
    pub fn run(&self, mut data: Option<&mut Reader>) -> Result<Timeline> {
        let sounds = self.sounds(data.as_deref_mut()).with_context(|| self.name.clone())?;
        self.run_with(sounds.as_ref(), data).with_context(|| self.name.clone())
    }

    fn sounds(&self, data: Option<&mut Reader>) -> Result<Option<PortalSounds>> {
        Ok(data
            .filter(|_| matches!(self.flow, Flow::Portal(_)))
            .map(Reader::portal_sounds)
            .transpose()?)
    }

    fn run_with(
        &self,
        sounds: Option<&PortalSounds>,
        data: Option<&mut Reader>,
    ) -> Result<Timeline> {
        let mut timeline = match (&self.flow, sounds) {
            (Flow::Portal(scenario), Some(sounds)) => {
                with_sounds(shaped_by(scenario, sounds).run()?, sounds)
            }
            (Flow::Portal(scenario), None) => scenario.run()?,
            (Flow::Warp(scenario), _) => scenario.run()?,
            (Flow::Pads(scenario), _) => scenario.run()?,
            (Flow::Script { model, tick_rate }, _) => {
                return Ok(self.script_sheet(model, *tick_rate, data)?.timeline);
            }
        };
        self.add_script_cues(&mut timeline, data)?;
        Ok(timeline)
    }

    /// Writes its timeline in the form that the extension names: `.json`, a `.jsonl` trace or a `.png` plot.
    pub fn write(&self, timeline: &Timeline, output: &Output, path: &Path) -> Result<()> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => output.write(path, &text::json(timeline)?),
            Some("jsonl") => {
                output.write(path, trace::text_of(timeline, self.profile())?.as_bytes())
            }
            Some("png") => output.write_png(path, &warpkit_effects::plot(timeline)),
            _ => bail!(
                "{} should end in .json, .jsonl for a trace, or .png for a plot",
                path.display()
            ),
        }
    }
}

/// The scenario with the length and the sound hooks of a game's own animation.
fn shaped_by(scenario: &PortalScenario, sounds: &PortalSounds) -> PortalScenario {
    let mut scenario = scenario.clone();
    scenario.frame_count = sounds.frame_count;
    scenario.sound_frames = sounds.drones.iter().map(|(frame, _)| *frame).collect();
    scenario
}

fn with_sounds(mut timeline: Timeline, sounds: &PortalSounds) -> Timeline {
    let voiced = timeline.events.into_iter().flat_map(|cue| {
        let played = match cue.event {
            Event::EnterSound => vec![&sounds.enter],
            Event::ExitSound => vec![&sounds.exit],
            // A frame may have several hooks.
            Event::Drone { frame } => sounds
                .drones
                .iter()
                .filter(|drone| drone.0 == frame)
                .map(|drone| &drone.1)
                .collect(),
            _ => return vec![cue],
        };
        let voice = |played: &warpkit_scene::SoundCue| {
            let mut cue = cue.clone();
            (cue.sound, cue.gain) = (Some(played.sound.clone()), Some(portal::gain(played.volume)));
            cue
        };
        played.into_iter().map(voice).collect()
    });
    timeline.events = voiced.collect();
    timeline
}
