//! Random sequences of edits, renames, crashes and commands, in a folder strewn with a user's own
//! files and links. `WARPKIT_WORK_SEED` chooses other sequences.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::harness::{Sandbox, flat_png};

const SEQUENCES: u64 = 6;
const STEPS: usize = 70;
const OWN_FILES: [&str; 10] = [
    "goldens/photo.png",
    "goldens/captures/retail.jpg",
    "goldens/client0/notes.txt",
    "goldens/flash0/readme.md",
    "assets/mine.wav",
    "assets/sound1.txt",
    "warpkit-report/notes.md",
    "warpkit-report/actual-frames/client0/mine.png",
    "warpkit-report/pictures/mine.png",
    "old/actual-frames/mine.png",
];
const OWN_LINKS: [(&str, &str); 4] = [
    ("goldens/linked", "../outside"),
    ("goldens/latest", "."),
    ("assets/sound2.wav", "../outside/time_0.png"),
    ("warpkit-report/pictures/linked", "../../outside"),
];

/// The shade of each frame, by its name.
type Frames = BTreeMap<String, u8>;

struct Project {
    sandbox: Sandbox,
    random: fastrand::Rng,
    /// The numbers at the ends of the two cases' names and of the asset's.
    names: [u8; 3],
    flash: u8,
    wave: u32,
    /// What the client writes when it does not crash.
    intended: Vec<u8>,
    written: Frames,
    own_files: BTreeMap<String, Vec<u8>>,
    /// The client's goldens, as the last command that was allowed to change them left them.
    accepted: Frames,
    greens: usize,
    log: Vec<String>,
}

impl Project {
    fn new(seed: u64, sample: &[u8]) -> Self {
        let mut project = Self {
            sandbox: Sandbox::empty(),
            random: fastrand::Rng::with_seed(seed),
            names: [0; 3],
            flash: 0,
            wave: 0x245,
            intended: vec![10, 20, 30, 40],
            written: Frames::new(),
            own_files: BTreeMap::new(),
            accepted: Frames::new(),
            greens: 0,
            log: vec![format!("seed {seed}")],
        };
        project.sandbox.write("game/client_portal.dat", sample);
        project.write_config();
        project.write_frames(4);
        project.sandbox.ok("accept");
        project.accepted = project.goldens();
        // Even a true golden is the user's own, if it lies outside the folder.
        project.keep("outside/time_0.png", project.sandbox.read("goldens/flash0/time_0.png"));
        OWN_FILES.iter().for_each(|name| project.keep(name, flat_png(7)));
        for (link, target) in OWN_LINKS {
            std::os::unix::fs::symlink(target, project.sandbox.path(link)).unwrap();
        }
        project
    }

    fn keep(&mut self, name: &str, bytes: Vec<u8>) {
        self.sandbox.write(name, &bytes);
        self.own_files.insert(name.into(), bytes);
    }

    fn write_config(&self) {
        let ([client, flash, sound], color, wave) =
            (self.names, f64::from(self.flash) / 4.0, self.wave);
        let text = format!(
            "version = 1\nsources.game.path = 'game'\nasset = [{{ name = 'sound{sound}', asset = '0x0A000{wave:X}' }}]
            case = [{{ name = 'client{client}', actual = 'frames' }},
                    {{ name = 'flash{flash}', asset = 'pad', size = '8x8', set.color = [{color}, 1, 1] }}]"
        );
        self.sandbox.write("warpkit.toml", text);
    }

    fn write_frames(&mut self, count: usize) {
        let _ = std::fs::remove_dir_all(self.sandbox.path("frames"));
        let shades = self.intended.iter().take(count).enumerate();
        self.written = shades.map(|(number, &shade)| (format!("f{number}.png"), shade)).collect();
        for (name, &shade) in &self.written {
            self.sandbox.write(&format!("frames/{name}"), flat_png(shade));
        }
    }

    fn goldens(&self) -> Frames {
        let folder = format!("goldens/client{}", self.names[0]);
        let names = self.sandbox.files(&folder).into_keys().filter(|name| name.ends_with(".png"));
        names
            .map(|name| {
                (name.clone(), self.sandbox.image(&format!("{folder}/{name}")).pixel(0, 0)[0])
            })
            .collect()
    }

    /// Runs `check`, holds its verdict to the truth, and gives the command that it suggests.
    fn check(&mut self) -> Option<String> {
        let ran = self.sandbox.run("check --json");
        if ran.status == Some(0) {
            self.greens += 1;
            assert_eq!(self.written, self.accepted, "a wrong green: {:#?}", self.log);
            let drawn =
                format!("game pad --size 8x8 --set color={},1,1", f64::from(self.flash) / 4.0);
            assert!(
                self.sandbox.render(&drawn)
                    == self.sandbox.image(&format!("goldens/flash{}/time_0.png", self.names[1]))
            );
        }
        ran.json()["next_command"].as_str().map(String::from)
    }

    fn follow_the_suggestion(&mut self) {
        let Some(command) = self.check() else { return };
        self.log.push(command.clone());
        self.sandbox.paste(&command).exits(command.starts_with("warpkit check").into());
        let now = self.goldens();
        assert!(
            self.accepted.keys().all(|name| now.contains_key(name)),
            "a golden was lost: {:#?}",
            self.log
        );
        self.take_accepted();
    }

    /// Each golden is as it was, or is the frame that the client has now.
    fn take_accepted(&mut self) {
        let now = self.goldens();
        for (name, shade) in &now {
            assert!(
                [&self.accepted, &self.written]
                    .iter()
                    .any(|frames| frames.get(name) == Some(shade)),
                "{:#?}",
                self.log
            );
        }
        self.accepted = now;
    }

    /// A report is made, newer goldens are accepted, and then the report is accepted after all.
    fn accept_an_old_report(&mut self) {
        self.sandbox.run("check -o old");
        self.intended.iter_mut().for_each(|shade| *shade = shade.wrapping_add(101));
        self.write_frames(usize::MAX);
        self.sandbox.run("accept --prune");
        self.take_accepted();
        self.sandbox.run("accept --from old --prune");
    }

    fn kill(&mut self, line: &str) {
        let mut command = self.sandbox.command(line);
        command.env("TMPDIR", self.sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        std::thread::sleep(Duration::from_micros(self.random.u64(0..25_000)));
        let _ = child.kill();
        child.wait().unwrap();
    }

    fn step(&mut self) {
        let action = self.random.u8(0..16);
        self.log.push(format!("action {action}"));
        match action {
            0 => {
                let frame = self.random.usize(..self.intended.len());
                self.intended[frame] = self.random.u8(..);
                self.write_frames(usize::MAX);
            }
            1 => {
                self.intended.resize(self.random.usize(1..7), 50);
                self.write_frames(usize::MAX);
            }
            2 => {
                let count = self.random.usize(..self.intended.len());
                self.write_frames(count);
            }
            3 => self.write_frames(usize::MAX),
            4 => (self.flash, self.wave) = (self.random.u8(0..5), self.random.u32(0x245..=0x246)),
            5 => {
                self.names[self.random.usize(..3)] = self.random.u8(0..3);
                self.accepted = self.goldens();
            }
            6 => {
                let name = format!("assets/sound{}.wav", self.names[2]);
                if self.sandbox.path(&name).exists() && !self.sandbox.path(&name).is_symlink() {
                    self.keep(&name, b"the artist's own".to_vec());
                }
            }
            7 => drop(self.sandbox.run("build --depfile assets/rule.d")),
            8 => {
                self.sandbox.run(["accept", "accept --prune"][self.random.usize(..2)]);
                self.take_accepted();
            }
            9 => self.accept_an_old_report(),
            10 => {
                let line = ["check", "build", "accept"][self.random.usize(..3)];
                self.kill(line);
                self.take_accepted();
            }
            11 | 12 => self.follow_the_suggestion(),
            _ => drop(self.check()),
        }
        self.write_config();
        assert_eq!(self.goldens(), self.accepted, "{:#?}", self.log);
        for (name, bytes) in &self.own_files {
            assert!(
                std::fs::read(self.sandbox.path(name)).is_ok_and(|now| now == *bytes),
                "{name}: {:#?}",
                self.log
            );
        }
        for (link, target) in OWN_LINKS {
            assert_eq!(self.sandbox.path(link).read_link().ok(), Some(PathBuf::from(target)));
        }
    }
}

#[test]
fn a_users_files_never_change_and_green_is_never_wrong() {
    let first = std::env::var("WARPKIT_WORK_SEED").map_or(0, |seed| seed.parse().unwrap());
    let sample = Sandbox::with_sample().read("game/client_portal.dat");
    let mut greens = 0;
    for seed in first..first + SEQUENCES {
        let mut project = Project::new(seed, &sample);
        (0..STEPS).for_each(|_| project.step());
        greens += project.greens;
    }
    assert!(greens >= 10, "only {greens} checks were green, which tests too little");
}
