//! Teleport state machines: time and inputs go in, states and events come out.
//!
//! They do no I/O, read no clock and give the same answers on every machine, so a client can run
//! them as they are.
//!
//! ```
//! use warpkit_flow::Event;
//! use warpkit_flow::portal::{Config, Entry, Sequencer};
//!
//! let mut sequencer = Sequencer::new(Config::default());
//! sequencer.begin(Entry::Portal);
//! let done = (0..1000).find(|&tick| {
//!     let now = f64::from(tick) / 40.0;
//!     sequencer.tick(now, now >= 0.5).contains(&Event::LoginComplete)
//! });
//! assert_eq!(done, Some(267));
//! ```

pub mod check;
mod event;
pub mod pads;
pub mod portal;
pub mod scenario;

pub mod warp;

pub use event::{Audience, Event, State};

/// Times closer than this are the same time. It keeps a sum of float steps from missing a boundary
/// by a tick.
const SAME_TIME: f64 = 1e-9;

fn reached(time: f64, deadline: f64) -> bool {
    time + SAME_TIME >= deadline
}

/// Returns the number of the last tick at or before `seconds`, at `tick_rate` ticks per second.
pub fn tick_at(seconds: f64, tick_rate: f64) -> u64 {
    ((seconds + SAME_TIME) * tick_rate) as u64
}

/// The largest length, speed or amount. Sums of such numbers stay finite.
const LARGEST: f64 = 1e9;

/// Why a level or a scenario cannot be run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn check_numbers<'a>(owner: &str, mut numbers: impl Iterator<Item = &'a f64>) -> Result<(), Error> {
    let bad = numbers.find(|number| !(-LARGEST..=LARGEST).contains(*number));
    bad.map_or(Ok(()), |found| {
        Err(Error(format!("{owner} has the number {found}, expected one within {LARGEST} of 0")))
    })
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(libm::hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2])
}
