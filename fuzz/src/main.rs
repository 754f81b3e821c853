//! The targets for `cargo fuzz`. `.ci/fuzz` runs them, and `WARPKIT_FUZZ_TARGET` chooses one.
//!
//! They start from the seeds of the seeded loop in `tools/project/tests/fuzz`, and make the same
//! checks. They share one binary, because an instrumented build takes minutes.

#![no_main]
#![allow(dead_code, reason = "the seeded loop's own mutators and runner are not needed here")]

#[path = "../../tools/project/tests/fuzz/container.rs"]
mod container;
#[path = "../../tools/project/tests/fuzz/corpus.rs"]
mod corpus;
#[path = "../../tools/project/tests/fuzz/division.rs"]
mod division;
#[path = "../../tools/project/tests/fuzz/interface.rs"]
mod interface;
#[path = "../../tools/project/tests/fuzz/mutate.rs"]
mod mutate;
#[path = "../../tools/project/tests/fuzz/records.rs"]
mod records;
#[path = "../../tools/project/tests/fuzz/runner.rs"]
mod runner;
mod viewer;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use warpkit_dat::{Id, Key};

use crate::runner::Input;

type Trial = Box<dyn Fn(&[u8])>;

thread_local! {
    static TRIAL: LazyCell<Trial> = LazyCell::new(start);
}

libfuzzer_sys::fuzz_target!(init: TRIAL.with(|trial| trial(b"")), |bytes: &[u8]| TRIAL.with(|trial| trial(bytes)));

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}, as .ci/fuzz does"))
}

/// Writes the chosen target's seeds into its corpus, and returns its trial.
fn start() -> Trial {
    // Work on other threads would make the coverage differ from run to run.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().unwrap();
    let folder = PathBuf::from(variable("WARPKIT_FUZZ_FOLDER"));
    let corpus = folder.join("corpus");
    let (seeds, trial) = target(&variable("WARPKIT_FUZZ_TARGET"), folder);
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
    trial
}

fn target(name: &str, scratch: PathBuf) -> (Vec<Vec<u8>>, Trial) {
    match name {
        "container" => {
            let seeds = container::targets().swap_remove(0).seeds;
            (bytes_of(seeds), Box::new(move |bytes| archive(bytes, &scratch)))
        }
        "records" => {
            let seeds = records::targets().into_iter().flat_map(|target| target.seeds);
            (seeds.map(with_key).collect(), Box::new(record))
        }
        "division" => (bytes_of(division::seeds()), Box::new(division_file)),
        "viewer" => (viewer::seeds(), Box::new(viewer::trial(&scratch))),
        _ => panic!("there is no target {name:?}. Expected container, records, division or viewer"),
    }
}

fn bytes_of(seeds: Vec<Input>) -> Vec<Vec<u8>> {
    seeds.into_iter().map(|seed| seed.bytes).collect()
}

fn archive(bytes: &[u8], scratch: &Path) {
    container::read(&Input::new("archive", bytes), scratch);
}

fn division_file(bytes: &[u8]) {
    division::document(bytes);
    division::picture(bytes);
}

/// A record's input starts with a byte that is odd for a cell, and then has the id.
fn with_key(seed: Input) -> Vec<u8> {
    let key: Key = seed.name.parse().unwrap();
    [&[u8::from(matches!(key, Key::Cell(_)))][..], &key.id().0.to_le_bytes(), &seed.bytes].concat()
}

fn record(input: &[u8]) {
    let Some((&[archive, id @ ..], bytes)) = input.split_first_chunk::<5>() else { return };
    let id = Id(u32::from_le_bytes(id));
    let key = if archive % 2 == 1 { Key::Cell(id) } else { Key::Portal(id) };
    records::decode(&Input::new(key, bytes));
}
