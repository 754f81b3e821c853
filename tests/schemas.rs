//! `schema`, and the watch that holds every other test's files to the schemas.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::SystemTime;

use jsonschema::Validator;
use serde_json::{Value, json};
use warpkit_project::timeline::{Scenario, TraceOptions, check_trace};
use warpkit_project::{Config, schema};

use crate::harness::{Sandbox, repository};

/// Only the tests of the limits make larger files.
const LARGEST_FILE: u64 = 8 << 20;

static VALIDATORS: LazyLock<BTreeMap<&str, Validator>> = LazyLock::new(|| {
    let validator = |name| jsonschema::validator_for(&schema::of(name).unwrap()).unwrap();
    schema::NAMES.map(|name| (name, validator(name))).into()
});

fn assert_valid(name: &str, value: &Value, origin: &Path) {
    if let Err(error) = VALIDATORS[name].validate(value) {
        let (place, error) = (error.instance_path().to_string(), error.to_string());
        panic!("{} is not a valid {name} at {place:?}: {error:.3000}", origin.display());
    }
}

/// Checks a file that warpkit reads, if warpkit accepts it. Returns the name of its schema.
fn check_input(path: &Path) -> Option<&'static str> {
    let text = || warpkit_text::decode(&fs::read(path).unwrap()).unwrap();
    let name = match path.extension()?.to_str()? {
        "toml" if Config::load(path).is_ok() => "config",
        "toml" if Scenario::load(path).is_ok() => "scenario",
        "jsonl" if check_trace(path, None, &TraceOptions::default()).is_ok() => "trace",
        _ => return None,
    };
    if name == "trace" {
        for line in text().lines().filter(|line| !line.trim().is_empty()) {
            assert_valid(name, &serde_json::from_str(line).unwrap(), path);
        }
    } else {
        assert_valid(name, &json!(toml::from_str::<toml::Table>(&text()).unwrap()), path);
    }
    Some(name)
}

/// Checks JSON that warpkit wrote, if it is in a format that has a schema, and returns its name.
fn check_output(json: &[u8], origin: &Path) -> Option<&'static str> {
    let value: Value = serde_json::from_slice(json).ok()?;
    let marks = [("events", "cues"), ("cases", "report"), ("assets", "manifest")];
    let (_, name) = marks.into_iter().find(|(key, _)| value[key].is_array())?;
    value.get("version")?;
    assert_valid(name, &value, origin);
    Some(name)
}

fn check_file(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "json" => check_output(&fs::read(path).ok()?, path),
        _ => check_input(path),
    }
}

/// Lists the files that may have a schema, without following links.
fn candidates(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
        let is_text =
            path.extension().is_some_and(|it| it == "json" || it == "jsonl" || it == "toml");
        if kind.is_dir() {
            found.extend(candidates(&path));
        } else if kind.is_file()
            && is_text
            && entry.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE)
        {
            found.push(path);
        }
    }
    found
}

/// Checks each version of each file in a sandbox once.
#[derive(Default)]
pub(crate) struct Watch {
    seen: Mutex<HashSet<(PathBuf, u64, SystemTime)>>,
}

impl Watch {
    fn is_new(&self, path: &Path) -> bool {
        let Ok(file) = path.metadata() else { return false };
        self.seen.lock().unwrap().insert((path.into(), file.len(), file.modified().unwrap()))
    }

    /// A test may damage a manifest, a cue sheet or a report on purpose, so JSON that it wrote is
    /// not held against warpkit.
    pub(crate) fn test_wrote(&self, path: &Path) {
        if path.extension().is_some_and(|extension| extension == "json") {
            self.is_new(path);
        }
    }

    pub(crate) fn after_run(&self, folder: &Path, stdout: &str) {
        check_output(stdout.as_bytes(), Path::new("the standard output"));
        for path in candidates(folder).iter().filter(|path| self.is_new(path)) {
            check_file(path);
        }
    }
}

#[test]
fn the_frozen_files_of_the_release_are_valid() {
    let files = candidates(&repository().join("tests/release/v1"));
    let mut counts = BTreeMap::new();
    for name in files.iter().filter_map(|path| check_file(path)) {
        *counts.entry(name).or_insert(0) += 1;
    }
    let expected =
        [("config", 1), ("cues", 5), ("manifest", 1), ("report", 1), ("scenario", 3), ("trace", 4)];
    assert_eq!(counts, expected.into());
}

#[test]
fn the_repositorys_own_configs_are_valid() {
    for config in ["golden/warpkit.toml", "examples/client/warpkit.toml"] {
        assert_eq!(check_input(&repository().join(config)), Some("config"));
    }
}

#[test]
fn each_schema_is_printed_and_is_itself_valid() {
    let sandbox = Sandbox::empty();
    for name in schema::NAMES {
        let printed = sandbox.ok(&format!("schema {name}")).json();
        assert!(jsonschema::meta::is_valid(&printed), "{name}");
        assert_eq!(printed, sandbox.ok(&format!("schema {name} --json")).json());
    }
    sandbox.run("schema cue").exits(2).says(&["cues"]);
}

#[test]
fn a_schema_refuses_what_is_wrong() {
    let sandbox = Sandbox::with_sample();
    let sheet = sandbox.ok("timeline game portal --json").json();
    let case =
        json!({ "version": 1, "case": [{ "name": "a", "asset": "warp", "crop": [0, 0, 1, 1] }] });
    let input = json!({ "time": 0, "do": "teleport", "heading": 3 });
    let scenario = json!({ "version": 1, "flow": "portal", "input": [input] });
    let line = json!({ "time": 1, "event": "state", "state": "tunnel" });
    let frozen = |path| {
        serde_json::from_slice(&fs::read(repository().join("tests/release/v1").join(path)).unwrap())
    };
    let (manifest, report): (Value, Value) =
        (frozen("built/manifest.json").unwrap(), frozen("report/report.json").unwrap());
    let faults = [
        ("config", &case, "", "version", json!(2)),
        ("config", &case, "/case/0", "tolerence", json!({})),
        ("config", &case, "/case/0", "crop", json!([0, 0, 1])),
        ("cues", &sheet, "/ticks/0", "zoom", json!("near")),
        ("cues", &sheet, "/events/0", "event", json!("unheard_of")),
        ("cues", &sheet, "/camera", "eye", json!(null)),
        ("scenario", &scenario, "", "flow", json!("warp")),
        ("scenario", &scenario, "/input/0", "headding", json!(3)),
        ("trace", &line, "", "state", json!("tunel")),
        ("trace", &line, "", "time", json!("now")),
        ("manifest", &manifest, "/assets/0", "images", json!("blurred")),
        ("report", &report, "/cases/0/frames/0", "status", json!("fine")),
    ];
    for (name, valid, place, key, wrong) in faults {
        assert_valid(name, valid, Path::new(key));
        let mut changed = valid.clone();
        changed.pointer_mut(place).unwrap()[key] = wrong;
        assert!(!VALIDATORS[name].is_valid(&changed), "{name} takes a wrong {key}");
    }
}

#[test]
#[should_panic(expected = "is not a valid manifest")]
fn the_watch_notices_an_invalid_file() {
    let sandbox = Sandbox::empty();
    fs::write(sandbox.path("manifest.json"), r#"{ "version": 1, "assets": [{}] }"#).unwrap();
    sandbox.ok("tags");
}
