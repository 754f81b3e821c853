//! A throwaway folder to run the binary in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use warpkit_dat::records::RecordType;
use warpkit_dat::{Archive, ArchiveWriter, Id};
use warpkit_scene::Image;

use crate::schemas::Watch;

pub(crate) struct Sandbox(tempfile::TempDir, Watch);

#[derive(Debug)]
pub(crate) struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream. A `/` in a phrase also stands for the `\` of a path on Windows.
    #[track_caller]
    pub(crate) fn says(self, phrases: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        for phrase in phrases {
            assert!(
                all.contains(phrase) || portable(&all).contains(phrase),
                "no {phrase:?} in:\n{all}"
            );
        }
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

/// Spells the paths in a text as other systems than Windows do.
pub(crate) fn portable(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// On Windows, no printed path may mix its slashes, or have the prefix that the system adds.
fn assert_paths_are_plain(ran: &Ran) {
    let mut words =
        [&ran.stdout, &ran.stderr].into_iter().flat_map(|it| it.split([' ', '\n', '"']));
    // A backslash before a sign is an escape, or a part of a list of signs.
    let has_separator =
        |word: &str| word.split('\\').skip(1).any(|name| name.starts_with(char::is_alphanumeric));
    let odd =
        words.find(|word| has_separator(word) && (word.contains('/') || word.contains("?\\")));
    assert!(!cfg!(windows) || odd.is_none(), "{odd:?} in {ran:?}");
}

/// Splits a command as PowerShell does, as far as single quotes go.
fn powershell_words(line: &str) -> Vec<String> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\'' if !is_quoted || letters.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    words
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder that an environment variable names. Without it the test fails.
pub(crate) fn folder_from(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}, as .ci/run does")).into()
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap(), Watch::default())
    }

    /// With the sample data in `game`.
    pub(crate) fn with_sample() -> Self {
        let sandbox = Self::empty();
        sandbox.ok("sample game");
        sandbox
    }

    /// With a copy of one folder of the reference data, under its own name.
    pub(crate) fn with_reference(name: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join(name), name);
        sandbox
    }

    pub(crate) fn copy_in(&self, folder: &Path, name: &str) {
        let files = files_under(folder);
        assert!(!files.is_empty(), "{} is empty", folder.display());
        files.iter().for_each(|(path, bytes)| self.write(&format!("{name}/{path}"), bytes));
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is split at white space.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warpkit"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// As [`Sandbox::run`], after `ulimit OPTION` where there is such a thing.
    pub(crate) fn run_limited(&self, option: &str, line: &str) -> Ran {
        if !cfg!(unix) {
            return self.run(line);
        }
        // With its signal ignored, a write past the file size limit fails as on a full disk.
        let script = format!("trap '' XFSZ; ulimit {option}; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_warpkit")]);
        Ran::of(shell.current_dir(self.0.path()))
    }

    /// Runs a line in a POSIX shell that finds the binary as `warpkit`. Wine has no PowerShell, so
    /// on Windows the line is only split by its rules.
    pub(crate) fn paste(&self, line: &str) -> Ran {
        if cfg!(windows) {
            return Ran::of(self.command("").args(&powershell_words(line)[1..]));
        }
        let mut shell = Command::new("sh");
        let script = format!("warpkit() {{ \"$0\" \"$@\"; }}; {line}");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_warpkit")]);
        Ran::of(shell.current_dir(self.0.path()))
    }

    /// Afterwards, each file that has a schema must be valid under it.
    pub(crate) fn run(&self, line: &str) -> Ran {
        let ran = Ran::of(&mut self.command(line));
        self.1.after_run(self.0.path(), &ran.stdout);
        assert_paths_are_plain(&ran);
        ran
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    /// Runs one of the scripts in `tests/outside`, with the packages that `.ci/run` installed.
    #[track_caller]
    pub(crate) fn node(&self, script: &str, arguments: &[&str]) -> Ran {
        let mut command = Command::new("node");
        command.arg(repository().join("tests/outside").join(script)).args(arguments);
        Ran::of(
            command
                .env("NODE_PATH", folder_from("WARPKIT_NODE_MODULES"))
                .current_dir(self.0.path()),
        )
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|cause| panic!("cannot read {name}: {cause}"))
    }

    #[track_caller]
    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self.1.test_wrote(&self.path(name));
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.path(folder))
    }

    #[track_caller]
    pub(crate) fn image(&self, name: &str) -> Image {
        warpkit_compare::load(&self.path(name)).unwrap()
    }

    /// Runs `render ARGUMENTS` for one picture.
    #[track_caller]
    pub(crate) fn render(&self, arguments: &str) -> Image {
        self.ok(&format!("render {arguments} -o rendered.png"));
        self.image("rendered.png")
    }

    /// The JSON chunk of a GLB.
    pub(crate) fn glb(&self, name: &str) -> Value {
        let bytes = self.read(name);
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(&bytes[20..20 + length]).unwrap()
    }

    /// Writes `game/client_portal.dat` again, with its records changed.
    pub(crate) fn edit_archive(&self, change: impl FnOnce(&mut BTreeMap<Id, Vec<u8>>)) {
        let archive = Archive::open(self.path("game/client_portal.dat")).unwrap();
        let entries = archive.list().entries;
        let mut records =
            entries.iter().map(|entry| (entry.id, archive.read(entry).unwrap())).collect();
        change(&mut records);
        let mut writer =
            ArchiveWriter::with_header(std::io::Cursor::new(Vec::new()), archive.header().clone())
                .unwrap();
        drop(archive);
        records.iter().for_each(|(&id, bytes)| writer.add(id, bytes).unwrap());
        self.write("game/client_portal.dat", writer.finish().unwrap().into_inner());
    }

    pub(crate) fn edit_record<T: RecordType>(&self, id: u32, change: impl FnOnce(&mut T)) {
        self.edit_archive(|records| {
            let mut record = T::decode(Id(id), &records[&Id(id)]).unwrap();
            change(&mut record);
            records.insert(Id(id), record.encode().unwrap());
        });
    }
}

/// A grey PNG of 8x8 pixels, without a note of warpkit's.
pub(crate) fn flat_png(shade: u8) -> Vec<u8> {
    warpkit_export::png(&Image::filled(8, 8, [shade, shade, shade, 255])).unwrap()
}

pub(crate) fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                files_under(&entry.path())
                    .into_iter()
                    .map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// PSNR in dB, and the percentage of pixels that are off by more than 8. Worked out here, apart
/// from the product's own metrics.
pub(crate) fn distance(a: &Image, b: &Image) -> (f64, f64) {
    assert_eq!(a.size(), b.size());
    let errors: Vec<[u8; 3]> = (a.pixels().iter().zip(b.pixels()))
        .map(|(a, b)| [0, 1, 2].map(|i| a[i].abs_diff(b[i])))
        .collect();
    let squares: f64 =
        errors.as_flattened().iter().map(|&error| f64::from(error) * f64::from(error)).sum();
    let far = errors.iter().filter(|pixel| pixel.iter().any(|&error| error > 8)).count();
    let count = errors.len() as f64;
    (10.0 * libm::log10(255.0 * 255.0 * 3.0 * count / squares), 100.0 * far as f64 / count)
}
