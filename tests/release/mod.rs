//! What version 0.1.0 promised. README.md in this folder says where the stored files came from.

mod commands;
mod libraries;
mod stored;

use crate::harness::{Sandbox, repository};

/// A copy of the project that the release stored, with today's sample data in `game`.
fn stored_project() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.copy_in(&repository().join("tests/release/v1"), ".");
    sandbox
}
