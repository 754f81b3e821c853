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

mod event;
pub mod portal;

pub mod warp;

pub use event::{Event, State};

/// Times closer than this are the same time. It keeps a sum of float steps from missing a boundary
/// by a tick.
const SAME_TIME: f64 = 1e-9;

fn reached(time: f64, deadline: f64) -> bool {
    time + SAME_TIME >= deadline
}

/// The last tick at or before `seconds`.
pub fn tick_at(seconds: f64, tick_rate: f64) -> u64 {
    ((seconds + SAME_TIME) * tick_rate) as u64
}
