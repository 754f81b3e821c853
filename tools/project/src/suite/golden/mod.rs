//! The golden suite. Checking and accepting are different acts: only [`accept`] writes a golden.

mod accept;
mod check;
mod cues;
mod frames;
mod judge;
mod next;
mod origin;
mod plan;
mod selection;
mod store;

pub use accept::{AcceptOptions, Accepted, accept};
pub use check::check;
pub use next::next_command;
pub use selection::{Selection, Shard};
