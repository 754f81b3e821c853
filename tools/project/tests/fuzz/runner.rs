//! Runs targets in a child process, since a stack overflow or a failed allocation cannot be caught.
//! The child puts each input in a journal before it tries it.

use std::alloc::System;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use cap::Cap;
use fastrand::Rng;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, 1 << 30);

/// Far above any input's time, even on a busy machine.
const HANG: Duration = Duration::from_secs(120);
/// Only the child has this variable.
const JOURNAL: &str = "WARPKIT_FUZZ_JOURNAL";

#[derive(Clone)]
pub(crate) struct Input {
    /// A record's id, or a file's path.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub(crate) fn new(name: impl ToString, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_string(), bytes: bytes.into() }
    }
}

/// Changes an input, perhaps with pieces of the seeds.
pub(crate) type Mutator = fn(&mut Rng, &mut Input, &[Input]);
/// Tries an input, and tells whether it was accepted. It may use the folder.
type Trial = Box<dyn Fn(&Input, &Path) -> bool>;

pub(crate) struct Target {
    name: String,
    pub seeds: Vec<Input>,
    mutate: Mutator,
    trial: Trial,
    quick_runs: u64,
    /// Divides the number of runs that is asked for.
    slowness: u64,
}

impl Target {
    pub(crate) fn new(
        name: impl ToString,
        mut seeds: Vec<Input>,
        mutate: Mutator,
        trial: impl Fn(&Input, &Path) -> bool + 'static,
    ) -> Self {
        let (name, trial) = (name.to_string(), Box::new(trial));
        assert!(!seeds.is_empty(), "{name} has no seed");
        seeds.sort_by_key(|seed| seed.bytes.len());
        Self { name, seeds, mutate, trial, quick_runs: 200, slowness: 1 }
    }

    pub(crate) fn slow(self) -> Self {
        Self { quick_runs: 40, slowness: 10, ..self }
    }

    fn input(&self, seed: u64, run: u64) -> Input {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!run).u64(..));
        // Small seeds are quicker, and a change is likelier to meet their structure.
        let size = self.seeds.len();
        let mut input = self.seeds[rng.usize(..size).min(rng.usize(..size))].clone();
        let original = input.bytes.clone();
        while input.bytes == original || rng.u8(..3) == 0 {
            (self.mutate)(&mut rng, &mut input, &self.seeds);
        }
        input
    }

    fn run(&self, journal: &mut File) {
        let seed = number("WARPKIT_FUZZ_SEED").unwrap_or(1);
        let asked = number("WARPKIT_FUZZ_RUNS");
        let runs = asked.map_or(self.quick_runs, |runs| runs.div_ceil(self.slowness));
        let (name, folder) = (&self.name, tempfile::tempdir().unwrap());
        let mut attempt = |label: String, input: &Input| {
            let head = format!("{name}, {label}, from {}\n{}\n", input.name, input.bytes.len());
            journal.rewind().unwrap();
            journal.write_all(&[head.as_bytes(), &input.bytes].concat()).unwrap();
            (self.trial)(input, folder.path())
        };
        for input in &self.seeds {
            assert!(attempt("unchanged".into(), input), "a seed must be accepted");
        }
        let (mut accepted, mut slowest, start) = (0, (Duration::ZERO, 0), Instant::now());
        for run in 0..runs {
            let (input, start) = (self.input(seed, run), Instant::now());
            accepted += u64::from(attempt(format!("seed {seed}, run {run}"), &input));
            slowest = slowest.max((start.elapsed(), run));
        }
        let (seeds, time, (longest, run)) = (self.seeds.len(), start.elapsed(), slowest);
        println!(
            "{name:<20} {seeds:>3} seeds {runs:>7} runs {accepted:>7} accepted in {time:.1?}; \
             run {run} took {longest:.0?}"
        );
        assert!(accepted > 0 || runs < self.quick_runs, "no input got past the first checks");
    }
}

fn number(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} is {text:?}, expected a number")))
}

/// The reference data, for a long run alone: the quick one is the same everywhere.
pub(crate) fn reference_folder() -> Option<PathBuf> {
    number("WARPKIT_FUZZ_RUNS").and(std::env::var_os("WARPKIT_CONFORMANCE")).map(PathBuf::from)
}

/// `test` is the name of the test that calls this.
pub(crate) fn supervise(test: &str, targets: fn() -> Vec<Target>) {
    if let Some(path) = std::env::var_os(JOURNAL) {
        let (mut journal, only) =
            (File::create(path).unwrap(), std::env::var("WARPKIT_FUZZ_TARGET"));
        let is_wanted = |target: &Target| only.iter().all(|only| *only == target.name);
        // On a pool's own thread, small jobs are not slowed by waking others.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        return pool.install(|| {
            targets().into_iter().filter(is_wanted).for_each(|target| target.run(&mut journal));
        });
    }
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture", "--quiet"]).env(JOURNAL, &journal);
    // Otherwise every refusal would take a backtrace, where those are asked for.
    command.env("RUST_LIB_BACKTRACE", "0");
    // A child that dies cannot clear up.
    command.envs(["TMPDIR", "TMP"].map(|name| (name, folder.path())));
    let Err(failure) = watch(command.spawn().unwrap(), &journal) else { return };

    let Some(input) = last_input(&journal) else { panic!("{failure} before the first input") };
    let saved = Path::new(option_env!("CARGO_TARGET_TMPDIR").unwrap_or("."))
        .join(format!("fuzz-{test}.bin"));
    fs::write(&saved, input.bytes).unwrap();
    panic!("{failure} in the target {}. The input is in {}", input.name, saved.display());
}

fn watch(mut child: Child, journal: &Path) -> Result<(), String> {
    let (mut label, mut since) = (None, Instant::now());
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            return if status.success() { Ok(()) } else { Err(format!("a crash ({status})")) };
        }
        let now = last_input(journal).map(|input| input.name);
        if now != label {
            (label, since) = (now, Instant::now());
        } else if since.elapsed() > HANG {
            child.kill().and_then(|()| child.wait()).unwrap();
            return Err("a hang".into());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn last_input(journal: &Path) -> Option<Input> {
    let bytes = fs::read(journal).ok()?;
    let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
    let (label, length) =
        (str::from_utf8(parts.next()?).ok()?, str::from_utf8(parts.next()?).ok()?);
    Some(Input::new(label, parts.next()?.get(..length.parse().ok()?)?))
}

/// Far quicker than `fs::write` on file systems that flush a file that was emptied.
pub(crate) fn overwrite(path: &Path, bytes: &[u8]) {
    let mut file = File::options().write(true).create(true).truncate(false).open(path).unwrap();
    file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)).unwrap();
}
