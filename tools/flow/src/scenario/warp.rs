//! The warp's lifecycle.

use serde::Deserialize;

use super::{Clock, Driver, Preamble, Timed, Timeline, default_tick_rate, run};
use crate::warp::{Input, Warp};
use crate::{Error, Event, State};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "Written")]
pub struct WarpAction {
    pub input: Input,
}

/// A flattened struct would never see an unknown key, and so could not refuse it.
#[derive(Deserialize)]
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

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WarpScenario {
    version: Preamble,
    flow: Preamble,
    pub tick_rate: f64,
    pub duration: Option<f64>,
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
    pub fn of(inputs: impl IntoIterator<Item = (f64, Input)>) -> Self {
        let inputs =
            inputs.into_iter().map(|(time, input)| Timed { time, action: WarpAction { input } });
        Self { inputs: inputs.collect(), ..Self::default() }
    }

    pub fn run(&self) -> Result<Timeline, Error> {
        Ok(self.run_to(u64::MAX)?.0)
    }

    /// Stops after that tick, or at the end. Also gives the machine as it then stands.
    pub fn run_to(&self, tick: u64) -> Result<(Timeline, Warp), Error> {
        let mut warp = Warp::default();
        Ok((run(&mut warp, self.clock(), &self.inputs, tick, |_| ())?, warp))
    }

    /// Runs to the end, and shows `watch` the machine after each tick, from tick 0.
    pub fn run_watched(&self, watch: impl FnMut(&Warp)) -> Result<Timeline, Error> {
        run(&mut Warp::default(), self.clock(), &self.inputs, u64::MAX, watch)
    }

    fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, duration: self.duration }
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
