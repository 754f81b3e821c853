//! Mutated inputs must end in a result or an error: never a panic, a hang or runaway allocation.
//!
//! `cargo test` runs a few of each. The same seed always gives the same inputs. For a long run:
//!
//! ```sh
//! WARPKIT_FUZZ_RUNS=100000 cargo test --workspace --test fuzz \
//!     --config profile.dev.opt-level=2 -- --nocapture
//! ```
//!
//! That profile keeps the overflow checks. `WARPKIT_FUZZ_SEED` gives other inputs, and
//! `WARPKIT_FUZZ_TARGET` picks one target. A long run also mutates the reference data, if
//! `WARPKIT_CONFORMANCE` is set.

mod container;
mod corpus;
mod division;
mod interface;
mod land;
mod mutate;
mod records;
mod runner;
mod stages;
mod texts;

#[test]
fn archives() {
    runner::supervise("archives", container::targets);
}

#[test]
fn records() {
    runner::supervise("records", records::targets);
}

#[test]
fn division_files() {
    runner::supervise("division_files", division::targets);
}

#[test]
fn text_files() {
    runner::supervise("text_files", texts::targets);
}

#[test]
fn stages_behind_the_parsers() {
    runner::supervise("stages_behind_the_parsers", stages::targets);
}
