//! The warp's lifecycle.

use serde::Deserialize;

use super::{Clock, Driver, Playback, Preamble, Progress, Timed, Timeline, default_tick_rate, run};
use crate::warp::{Input, Warp};
use crate::{Error, Event, State};

/// Something that happens in a [`WarpScenario`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "Written")]
#[cfg_attr(feature = "schema", schemars(with = "Written"))]
pub struct WarpAction {
    /// What happens to the pilot.
    pub input: Input,
}

/// A flattened struct would never see an unknown key, and so could not refuse it.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Written {
    Death {},
    Respawn {},
    MissionEnd {},
    NoDropZone {},
}

impl From<Written> for WarpAction {
    fn from(written: Written) -> Self {
        let input = match written {
            Written::Death {} => Input::Death,
            Written::Respawn {} => Input::Respawn,
            Written::MissionEnd {} => Input::MissionEnd,
            Written::NoDropZone {} => Input::NoDropZone,
        };
        Self { input }
    }
}

/// A script of what happens to one pilot around a warp.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WarpScenario {
    #[cfg_attr(feature = "schema", schemars(skip))]
    version: Preamble,
    #[cfg_attr(feature = "schema", schemars(skip))]
    flow: Preamble,
    /// The number of ticks per second, from 1 to 1000.
    pub tick_rate: f64,
    /// How many seconds to run. By default the run ends when the machine has come to rest, or 40 s
    /// after the last input.
    pub duration: Option<f64>,
    /// What happens, and when. The order of inputs matters only if they have the same time.
    #[serde(rename = "input")]
    pub inputs: Vec<Timed<WarpAction>>,
}

impl Default for WarpScenario {
    fn default() -> Self {
        Self {
            version: None,
            flow: None,
            tick_rate: default_tick_rate(),
            duration: None,
            inputs: Vec::new(),
        }
    }
}

impl WarpScenario {
    /// Creates a scenario from inputs, each with its time in seconds.
    pub fn of(inputs: impl IntoIterator<Item = (f64, Input)>) -> Self {
        let inputs =
            inputs.into_iter().map(|(time, input)| Timed { time, action: WarpAction { input } });
        Self { inputs: inputs.collect(), ..Self::default() }
    }

    /// Runs the scenario to its end, and returns everything that happened.
    pub fn run(&self) -> Result<Timeline, Error> {
        Ok(self.run_to(u64::MAX)?.0)
    }

    /// Runs up to and including `tick`, or to the end if that comes first. Returns the timeline so
    /// far, and the machine as it stands at that point.
    pub fn run_to(&self, tick: u64) -> Result<(Timeline, Warp), Error> {
        let mut warp = Warp::default();
        Ok((run(&mut warp, self.clock(), &self.inputs, tick, |_| ())?, warp))
    }

    /// Runs to the end, and shows `watch` the machine after each tick, from tick 0.
    pub fn run_watched(&self, watch: impl FnMut(&Warp)) -> Result<Timeline, Error> {
        run(&mut Warp::default(), self.clock(), &self.inputs, u64::MAX, watch)
    }

    /// Returns the scenario as it stands before its first tick.
    #[doc(hidden)]
    pub fn playback(&self) -> Result<WarpPlayback, Error> {
        Ok(WarpPlayback {
            machine: Warp::default(),
            progress: Progress::start(self.clock(), &self.inputs)?,
        })
    }

    fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, duration: self.duration }
    }
}

/// A [`WarpScenario`] in the middle of being played.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct WarpPlayback {
    machine: Warp,
    progress: Progress<WarpAction>,
}

impl WarpPlayback {
    /// Returns the machine as it stands after the last tick that was played.
    pub fn machine(&self) -> &Warp {
        &self.machine
    }
}

impl Playback for WarpPlayback {
    fn play_to(&mut self, tick: u64) -> Result<(), Error> {
        self.progress.play(&mut self.machine, tick, |_| ())?;
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.progress.has_ended
    }
}

impl Driver for Warp {
    type Action = WarpAction;

    fn tick(&mut self, now: f64, due: &[&WarpAction]) -> Result<Vec<Event>, Error> {
        Ok(Warp::tick(self, now, &due.iter().map(|action| action.input).collect::<Vec<_>>()))
    }

    fn is_idle(&self) -> bool {
        self.state() == State::Off
    }
}
