//! Checks the events that a client logged against the rules. docs/timelines.md lists them.

mod animation;
mod corrections;
mod durations;
mod log;
mod pads;
mod timing;
mod transits;
mod warp;

use serde::Serialize;

pub use durations::{Client, Durations, durations};
pub use timing::timing;

use self::log::Log;
use crate::portal::Profile;
use crate::scenario::Cue;

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breach {
    /// A name that does not change, like `reveal_before_commit`.
    pub rule: &'static str,
    /// The index of the cue at which the rule is seen to be broken.
    #[serde(skip)]
    pub cue: usize,
    /// A sentence that tells the user what went wrong.
    pub message: String,
}

/// The differences between clients that the rules allow.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Allowance {
    /// The client's profile, which decides the order of the steps after a committed placement.
    pub profile: Profile,
    /// How late a cue may be, in seconds. It should be a tick or more.
    pub seconds: f64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { profile: Profile::Retail, seconds: 0.1 }
    }
}

/// Watches one kind of flow.
trait Monitor {
    fn see(&mut self, cue: &Cue, log: &mut Log);

    fn finish(&mut self, _log: &mut Log) {}
}

/// Checks a trace, and returns every broken rule in the order of the cues.
pub fn rules(cues: &[Cue], allowance: Allowance) -> Vec<Breach> {
    let mut monitors: [&mut dyn Monitor; 4] = [
        &mut transits::Transits::new(allowance),
        &mut corrections::Corrections::default(),
        &mut warp::Mask::new(allowance),
        &mut pads::PadWatch::default(),
    ];
    let mut log = Log::new(cues);
    for (index, cue) in cues.iter().enumerate() {
        log.cue = index;
        log.broken_if(
            index > 0 && cue.time < cues[index - 1].time,
            "time_order",
            "the time runs backward",
        );
        for monitor in &mut monitors {
            monitor.see(cue, &mut log);
        }
    }
    for monitor in &mut monitors {
        monitor.finish(&mut log);
    }
    log.breaches.sort_by_key(|breach| breach.cue);
    log.breaches
}
