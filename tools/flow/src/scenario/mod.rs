//! Timed inputs for a machine, and the timeline that they give. docs/timelines.md has the format.

mod pads;
mod portal;
mod warp;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub use pads::{PadAction, PadScenario};
pub use portal::{PortalAction, PortalScenario};
pub use warp::{WarpAction, WarpScenario};

use crate::{Audience, Error, Event, reached};

/// The latest time in a scenario.
const MAX_SECONDS: f64 = 10_000.0;
const MAX_CUES: usize = 1_000_000;
/// A scenario without a duration ends this long after its last input, if it has not settled.
const PATIENCE_SECONDS: f64 = 40.0;

/// An event at its tick.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    #[serde(default)]
    pub tick: u64,
    /// Seconds.
    pub time: f64,
    #[serde(flatten)]
    pub event: Event,
    #[serde(default)]
    pub audience: Audience,
    /// The id of the sound that it plays, once a game's data has said which.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
    /// The amplitude that it plays at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
    /// The file that a build wrote for that sound, named as its manifest names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Cue {
    pub fn new(tick: u64, time: f64, event: Event) -> Self {
        Self { tick, time, audience: event.audience(), event, sound: None, gain: None, file: None }
    }
}

/// A cue sheet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timeline {
    pub version: u32,
    pub tick_rate: f64,
    /// The time of the last tick that was run.
    pub duration: f64,
    /// Whether the machine had come to rest by then.
    pub settled: bool,
    pub events: Vec<Cue>,
}

impl Timeline {
    pub const VERSION: u32 = 1;
}

/// An input, and when it comes. It is taken on the first tick at or after that time.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Timed<A> {
    pub time: f64,
    #[serde(flatten)]
    pub action: A,
}

/// Keys of a scenario's file that were read before its flow was known.
type Preamble = Option<IgnoredAny>;

fn default_tick_rate() -> f64 {
    40.0
}

/// A machine, with whatever a scenario puts round it.
trait Driver {
    type Action;

    fn tick(&mut self, now: f64, due: &[&Self::Action]) -> Result<Vec<Event>, Error>;

    fn is_idle(&self) -> bool;
}

/// How long to run, and at what step.
#[derive(Clone, Copy)]
struct Clock {
    tick_rate: f64,
    duration: Option<f64>,
}

/// Runs to `last_tick` at the latest. After each tick, `watch` sees the driver.
fn run<D: Driver>(
    driver: &mut D,
    clock: Clock,
    inputs: &[Timed<D::Action>],
    last_tick: u64,
    mut watch: impl FnMut(&D),
) -> Result<Timeline, Error> {
    let Clock { tick_rate, duration } = clock;
    if !(1.0..=1000.0).contains(&tick_rate) {
        return Err(Error(format!("a tick_rate of {tick_rate} is outside the limit of 1 to 1000")));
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
    let mut inputs: Vec<_> = inputs.iter().collect();
    inputs.sort_by(|a, b| a.time.total_cmp(&b.time));
    let end = duration.unwrap_or(inputs.last().map_or(0.0, |input| input.time) + PATIENCE_SECONDS);
    let mut inputs = inputs.into_iter().peekable();
    let mut timeline = Timeline { version: Timeline::VERSION, tick_rate, ..Timeline::default() };
    for tick in 0..=last_tick {
        let now = tick as f64 / tick_rate;
        let due: Vec<_> = std::iter::from_fn(|| inputs.next_if(|input| reached(now, input.time)))
            .map(|input| &input.action)
            .collect();
        timeline
            .events
            .extend(driver.tick(now, &due)?.into_iter().map(|event| Cue::new(tick, now, event)));
        watch(driver);
        if timeline.events.len() > MAX_CUES {
            return Err(Error(format!("the timeline is past the limit of {MAX_CUES} cues")));
        }
        (timeline.duration, timeline.settled) = (now, inputs.peek().is_none() && driver.is_idle());
        if reached(now, end) || (timeline.settled && duration.is_none()) {
            break;
        }
    }
    Ok(timeline)
}
