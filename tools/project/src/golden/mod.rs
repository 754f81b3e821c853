//! The golden suite. Checking and accepting are different acts: only [`accept`] writes a golden.

mod accept;
mod check;
mod cues;
mod frames;
mod judge;
mod origin;
mod selection;

pub use accept::{AcceptOptions, Accepted, accept};
pub use check::check;
pub use selection::{Selection, Shard};

/// The folder within a report that holds each failing frame, by case.
const ACTUAL_FRAMES: &str = "actual-frames";
