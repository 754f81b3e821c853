//! Timed inputs for a machine, and the timeline that they give. docs/timelines.md has the format.

mod pads;
mod portal;
mod warp;

use std::collections::VecDeque;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub use pads::{PadAction, PadScenario};
pub use portal::{PortalAction, PortalPlayback, PortalScenario};
pub use warp::{WarpAction, WarpPlayback, WarpScenario};

use crate::{Audience, Error, Event, reached};

/// The latest time in a scenario.
const MAX_SECONDS: f64 = 10_000.0;
const MAX_CUES: usize = 1_000_000;
/// A scenario without a duration ends this long after its last input, if it has not settled.
const PATIENCE_SECONDS: f64 = 40.0;

/// An event, with the moment at which it happens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cue {
    /// The number of the tick, counted from 0.
    #[serde(default)]
    pub tick: u64,
    /// The time in seconds from the start.
    pub time: f64,
    /// What happens.
    #[serde(flatten)]
    pub event: Event,
    /// Who sees, hears or receives the event.
    #[serde(default)]
    pub audience: Audience,
    /// The id of the sound that the cue plays. It is known only if a game's data was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
    /// The amplitude at which the sound plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
    /// The file that a build wrote for that sound, named as its manifest names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Cue {
    /// Creates a cue without a sound, for the event's usual audience.
    pub fn new(tick: u64, time: f64, event: Event) -> Self {
        Self { tick, time, audience: event.audience(), event, sound: None, gain: None, file: None }
    }
}

/// A cue sheet: everything that happened while a scenario ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Timeline {
    /// The version of the format, which is [`Timeline::VERSION`] in a new timeline.
    pub version: u32,
    /// The number of ticks per second.
    pub tick_rate: f64,
    /// The time of the last tick that was run.
    pub duration: f64,
    /// Whether the machine had come to rest by then.
    pub settled: bool,
    /// The cues, in the order in which they happened.
    pub events: Vec<Cue>,
}

impl Timeline {
    /// The version of the format that this crate writes.
    pub const VERSION: u32 = 1;
}

/// An input, and when it comes. It is taken on the first tick at or after that time.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Timed{A}"))]
pub struct Timed<A> {
    /// The time in seconds from the start.
    pub time: f64,
    /// What happens at that time.
    #[serde(flatten)]
    pub action: A,
}

/// Keys of a scenario's file that were read before its flow was known.
type Preamble = Option<IgnoredAny>;

fn default_tick_rate() -> f64 {
    40.0
}

/// A state machine, together with the surroundings that a scenario simulates for it.
trait Driver {
    type Action;

    fn tick(&mut self, now: f64, due: &[&Self::Action]) -> Result<Vec<Event>, Error>;

    fn is_idle(&self) -> bool;
}

/// How long to run, and at what step.
#[derive(Debug, Clone, Copy)]
struct Clock {
    tick_rate: f64,
    duration: Option<f64>,
}

/// A scenario in the middle of being played. A clone continues independently, so a caller can keep
/// checkpoints and need not play from the start for each frame.
#[doc(hidden)]
pub trait Playback: Clone {
    /// Plays up to and including `tick`, or to the end of the scenario if that comes first.
    fn play_to(&mut self, tick: u64) -> Result<(), Error>;

    /// Returns whether the scenario's last tick has been played.
    fn has_ended(&self) -> bool;
}

/// How far a scenario has been played, and which inputs are still to come.
#[derive(Debug, Clone)]
struct Progress<A> {
    clock: Clock,
    /// The inputs that have not been taken yet, in order of time.
    inputs: VecDeque<Timed<A>>,
    /// The time at which the scenario ends at the latest.
    end: f64,
    next_tick: u64,
    has_ended: bool,
}

impl<A: Clone> Progress<A> {
    fn start(clock: Clock, inputs: &[Timed<A>]) -> Result<Self, Error> {
        let Clock { tick_rate, duration } = clock;
        if !(1.0..=1000.0).contains(&tick_rate) {
            return Err(Error(format!(
                "a tick_rate of {tick_rate} is outside the limit of 1 to 1000"
            )));
        }
        if let Some(time) = inputs
            .iter()
            .map(|input| input.time)
            .chain(duration)
            .find(|time| !(0.0..=MAX_SECONDS).contains(time))
        {
            return Err(Error(format!(
                "the time {time} is outside the scenario limit of 0 to {MAX_SECONDS} seconds"
            )));
        }
        let mut inputs = inputs.to_vec();
        inputs.sort_by(|a, b| a.time.total_cmp(&b.time));
        let end =
            duration.unwrap_or(inputs.last().map_or(0.0, |input| input.time) + PATIENCE_SECONDS);
        Ok(Self { clock, inputs: inputs.into(), end, next_tick: 0, has_ended: false })
    }

    /// Plays on to `last_tick` at the latest, and returns the timeline of the ticks that this call
    /// played. `watch` is shown the driver after each tick.
    fn play<D: Driver<Action = A>>(
        &mut self,
        driver: &mut D,
        last_tick: u64,
        mut watch: impl FnMut(&D),
    ) -> Result<Timeline, Error> {
        let Clock { tick_rate, duration } = self.clock;
        let mut timeline =
            Timeline { version: Timeline::VERSION, tick_rate, ..Timeline::default() };
        while !self.has_ended && self.next_tick <= last_tick {
            let tick = self.next_tick;
            let now = tick as f64 / tick_rate;
            let due = self.inputs.iter().take_while(|input| reached(now, input.time));
            let due: Vec<&A> = due.map(|input| &input.action).collect();
            for event in driver.tick(now, &due)? {
                timeline.events.push(Cue::new(tick, now, event));
            }
            self.inputs.drain(..due.len());
            watch(driver);
            if timeline.events.len() > MAX_CUES {
                return Err(Error(format!("the timeline is past the limit of {MAX_CUES} cues")));
            }
            timeline.duration = now;
            timeline.settled = self.inputs.is_empty() && driver.is_idle();
            self.next_tick += 1;
            self.has_ended = reached(now, self.end) || (timeline.settled && duration.is_none());
        }
        Ok(timeline)
    }
}

/// Plays a scenario from its start to `last_tick` at the latest.
fn run<D: Driver<Action: Clone>>(
    driver: &mut D,
    clock: Clock,
    inputs: &[Timed<D::Action>],
    last_tick: u64,
    watch: impl FnMut(&D),
) -> Result<Timeline, Error> {
    Progress::start(clock, inputs)?.play(driver, last_tick, watch)
}
