//! A kill, a full disk and a closed pipe.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use warpkit_dat::records::{Palette, Wave};

use crate::harness::{Ran, Sandbox};

const CONFIG: &str = r#"
version = 1
output = "out"
goldens = "out"
sources.game.path = "game"
asset = [
  { name = "fx/tunnel", asset = "portal" },
  { name = "golem", asset = "0x0200F000", format = "gltf" },
  { name = "wall", asset = "0x06004D8C" },
]
case = [
  { name = "tiny", asset = "portal", size = "8x8" },
  { name = "tunnel", asset = "portal", size = "160x120", times = [0, 1, 2] },
]
"#;

const JOBS: [&str; 4] =
    ["extract game --all -o out", "build", "slice game portal warp 0x0200F000 -o out", "accept"];

type Tree = BTreeMap<String, Vec<u8>>;

/// A job, with what it wrote before its source changed and what it writes now.
struct Job {
    line: &'static str,
    sandbox: Sandbox,
    old: Tree,
    new: Tree,
    duration: Duration,
}

impl Job {
    fn new(line: &'static str) -> Self {
        let sandbox = Sandbox::with_sample();
        sandbox.write("warpkit.toml", CONFIG);
        sandbox.ok(line);
        let old = sandbox.files("out");
        sandbox.edit_record(0x0400_0001, |palette: &mut Palette| palette.colors.reverse());
        sandbox.edit_record(0x0A00_0246, |wave: &mut Wave| wave.data.0.reverse());
        let start = Instant::now();
        sandbox.ok(line);
        let (duration, new) = (start.elapsed(), sandbox.files("out"));
        assert!(old != new && old.keys().eq(new.keys()), "{line}");
        Self { line, sandbox, old, new, duration }
    }

    fn restore(&self, tree: &Tree) {
        std::fs::remove_dir_all(self.sandbox.path("out")).unwrap();
        tree.iter().for_each(|(name, bytes)| self.sandbox.write(&format!("out/{name}"), bytes));
    }

    /// Checks what an interrupted run left of `before`, and that another run finishes.
    #[track_caller]
    fn recovers(&self, before: &Tree) {
        let left = self.sandbox.files("out");
        assert!(before.keys().all(|name| left.contains_key(name)), "{} lost a file", self.line);
        for (name, bytes) in left.iter().filter(|(name, _)| !is_partial(name)) {
            // While files are being replaced, a ledger lists both generations.
            let is_ledger = name.starts_with(".warpkit-")
                && serde_json::from_slice::<serde_json::Value>(bytes).is_ok();
            let whole =
                is_ledger || [before, &self.new].iter().any(|tree| tree.get(name) == Some(bytes));
            assert!(whole, "{} tore {name}", self.line);
        }
        self.sandbox.ok(self.line);
        assert!(self.sandbox.files("out") == self.new, "{} did not finish", self.line);
    }

    /// Says whether the kill landed, since the run may end first.
    fn kill_when(&self, is_due: impl Fn(Duration) -> bool) -> bool {
        let mut command = self.sandbox.command(self.line);
        // A killed run cannot clear away its scratch folder.
        command.env("TMPDIR", self.sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let (mut child, start) = (command.spawn().unwrap(), Instant::now());
        while child.try_wait().unwrap().is_none() && !is_due(start.elapsed()) {
            std::thread::sleep(Duration::from_micros(50));
        }
        let _ = child.kill();
        !child.wait().unwrap().success()
    }

    /// Tries until a kill lands while files are being written, which leaves a partial one.
    fn kill_while_writing(&self, before: &Tree) {
        for _ in 0..200 {
            self.restore(before);
            let landed = self.kill_when(|_| self.is_writing()) && self.is_writing();
            self.recovers(before);
            if landed {
                return;
            }
        }
        panic!("no kill landed while `{}` was writing, so nothing was tested", self.line);
    }

    fn is_writing(&self) -> bool {
        self.new.keys().any(|name| {
            let path = self.sandbox.path(&format!("out/{name}"));
            let name = path.file_name().unwrap().display();
            path.with_file_name(format!(".{name}.warpkit-partial")).exists()
        })
    }
}

fn is_partial(name: &str) -> bool {
    name.ends_with(".warpkit-partial")
}

#[test]
fn a_kill_leaves_whole_files_and_another_run_finishes() {
    for job in JOBS.map(Job::new) {
        for before in [&Tree::new(), &job.old] {
            job.kill_while_writing(before);
        }
        for share in [0.4, 0.7, 0.95] {
            job.restore(&job.old);
            job.kill_when(|elapsed| elapsed > job.duration.mul_f64(share));
            job.recovers(&job.old);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_whole_files_and_another_run_finishes() {
    for job in JOBS.map(Job::new) {
        let from_report = (job.line == "accept").then(|| {
            job.restore(&job.old);
            job.sandbox.run("check -o report").exits(1);
            "accept --from report"
        });
        for line in [job.line].into_iter().chain(from_report) {
            // In blocks: room for nothing, and for the small files.
            for room in ["-f 0", "-f 8"] {
                job.restore(&job.old);
                job.sandbox.run_limited(room, line).exits(2).says(&["cannot write"]);
                let left = job.sandbox.files("out");
                assert!(!left.keys().any(|name| is_partial(name)), "{line}");
                assert!(line.starts_with("extract") || left == job.old, "{line} changed a file");
                job.recovers(&job.old);
            }
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", CONFIG);
    sandbox.write("scene.json", r#"{"width": 8, "height": 8, "clear": [0, 0, 0], "draws": []}"#);
    let closed = || std::io::pipe().unwrap().1;
    for line in [
        "--help",
        "--version",
        "render --help",
        "completions bash",
        "man",
        "tags",
        "sample other",
        "info game",
        "ls game",
        "ls game --json",
        "show game portal",
        "show game portal --json",
        "resolve game",
        "verify game",
        "extract game 0x0A000246 -o extracted",
        "slice game portal -o sliced",
        "render game portal --size 32x24 -o a.png",
        "diff a.png a.png",
        "fit game portal a.png --vary roll=0..0",
        "timeline portal",
        "bench scene.json",
        "accept",
        "check",
        "build -o built",
    ] {
        let ran = Ran::of(sandbox.command(line).stdout(closed()));
        let is_quiet = ran.stderr.lines().all(|line| line.starts_with("note: "));
        assert!(ran.status == Some(0) && is_quiet, "{line}: {ran:?}");
    }
    for line in ["ls nothing", "nothing"] {
        Ran::of(sandbox.command(line).stdout(closed()).stderr(closed())).exits(2);
    }
}
