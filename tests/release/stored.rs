//! Each kind of file that the release stored opens whole, and is used.

use std::collections::BTreeSet;

use serde_json::Value;

use super::stored_project;

const FLOWS: [&str; 3] = ["portal", "warp", "pads"];

/// The text under `key` in each item of a list.
fn column(list: &Value, key: &str) -> BTreeSet<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_case_of_the_config_passes_against_its_goldens() {
    let sandbox = stored_project();
    let goldens = sandbox.files("frames");
    let report = sandbox.ok("check --json").json();
    let mut compared = BTreeSet::new();
    for case in report["cases"].as_array().unwrap() {
        for frame in column(&case["frames"], "name") {
            compared.insert(format!("{}/{frame}", case["name"].as_str().unwrap()));
        }
    }
    for name in goldens.keys() {
        assert!(compared.contains(name), "{name} was not compared");
    }
    sandbox.ok("accept --prune");
    assert!(sandbox.files("frames") == goldens, "a passing golden was written again");
}

#[test]
fn a_golden_still_tells_what_it_was_drawn_with() {
    let sandbox = stored_project();
    let config = String::from_utf8(sandbox.read("warpkit.toml")).unwrap();
    sandbox.write("warpkit.toml", config.replace("seed = 48271", "seed = 5"));
    // The old value is now nowhere but inside the golden.
    sandbox.run("check tunnel").exits(1).says(&["48271"]);
}

#[test]
fn build_runs_again_in_its_folder_and_knows_its_own_files() {
    let sandbox = stored_project();
    let stored = sandbox.json("built/manifest.json");
    sandbox.write("built/mine.txt", "not from build");
    sandbox.ok("build");
    let rebuilt = sandbox.json("built/manifest.json");
    for key in ["name", "file"] {
        assert!(column(&rebuilt["assets"], key).is_superset(&column(&stored["assets"], key)));
    }
    assert_eq!(sandbox.read("built/mine.txt"), b"not from build");

    // Only the stored manifest can prove that a file which is no longer wanted is ours.
    let sandbox = stored_project();
    let config = String::from_utf8(sandbox.read("warpkit.toml")).unwrap();
    sandbox.write("warpkit.toml", config.replace("models/golem", "models/renamed"));
    assert!(sandbox.path("built/models/golem.glb").exists());
    sandbox.ok("build");
    assert!(!sandbox.path("built/models/golem.glb").exists());
    assert!(sandbox.path("built/models/renamed.glb").exists());
}

#[test]
fn the_slice_is_sound_and_draws_what_its_source_draws() {
    let sandbox = stored_project();
    sandbox.ok("verify slice");
    sandbox.ok("extract slice --all -o everything");
    let golem = |source| sandbox.render(&format!("{source} 0x0200F000 --size 64x64"));
    assert!(golem("slice") == golem("game"));
}

#[test]
fn each_scenario_still_gives_its_trace() {
    let sandbox = stored_project();
    for flow in FLOWS {
        let trace = format!("traces/{flow}.jsonl");
        let alone = sandbox.ok(&format!("timeline --check {trace} --json")).json();
        let lines = String::from_utf8(sandbox.read(&trace)).unwrap().lines().count();
        assert_eq!(alone["events"], lines - 1, "every line after the header is an event");
        sandbox.ok(&format!("timeline game scenarios/{flow}.toml --check {trace} --tolerance 0"));
    }
}

#[test]
fn the_frames_of_a_failed_report_can_be_accepted_without_game_data() {
    let sandbox = stored_project();
    let goldens = sandbox.files("frames");
    // The report was made while one of these was wrong and the others were missing.
    sandbox.write("frames/warp/time_0.png", &goldens["warp/time_1.png"]);
    sandbox.remove("frames/warp/time_1.png");
    sandbox.remove("frames/cues/timeline.json");
    sandbox.ok("accept --from report --source game=nowhere");
    assert!(sandbox.files("frames") == goldens);
}

#[test]
fn the_scene_file_draws_its_picture() {
    let sandbox = stored_project();
    assert!(sandbox.render("scene.json") == sandbox.image("pictures/scene.png"));
}

#[test]
fn the_tags_file_gives_the_same_model() {
    let sandbox = stored_project();
    let drawn = sandbox.render("game tsphere --tags tags.toml --size 64x48");
    assert!(drawn == sandbox.image("frames/division/time_0.png"));
}
