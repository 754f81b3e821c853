//! What a client's author gets from us: the cue sheet, and models that every loader takes.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Ran, Sandbox, distance, folder_from, repository};

const CONFIG: &str = "
version = 1
sources.game.path = 'game'
asset = [
  { name = 'cues', asset = 'portal', timeline = true, size = '1920x1080' },
  { name = 'fx/tunnel', asset = 'portal', format = 'portable' },
]
case = [{ name = 'cues', asset = 'portal', timeline = true }]
";

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= within, "{found} is not {expected}");
}

#[test]
fn the_portals_cue_sheet_has_the_known_camera_light_and_track() {
    let sandbox = Sandbox::with_sample();
    let sheet = sandbox.ok("timeline game portal --json").json();
    assert_eq!(sheet["camera"]["eye"], json!([-0.24, 0.88, -2.7]));
    assert_eq!(sheet["camera"]["forward"], json!([0.0, 0.0, 1.0]));
    for (axis, expected) in [0.14775, -0.32013, 0.93578].into_iter().enumerate() {
        assert_near(&sheet["light"]["toward"][axis], expected, 1e-5);
    }
    let ticks = sheet["ticks"].as_array().unwrap();
    assert_eq!(ticks.len(), 268);
    assert_eq!(ticks.iter().filter(|tick| tick.get("frame").is_some()).count(), 227);
    assert_eq!(
        (&ticks[186]["frame"], &ticks[187]["state"]),
        (&json!(68), &json!("tunnel_fade_out"))
    );
    assert_near(&ticks[25]["roll"], 202.89, 0.005);
    assert_near(&ticks[0]["view_distance"], 1.3521, 1e-4);
    // Three quarters of the way through the collapse.
    assert_near(&ticks[217]["zoom"], 877.0 / 1024.0, 0.0);
    assert_near(&ticks[217]["view_distance"], 0.1950, 1e-4);
    assert_near(&ticks[217]["near"], 0.04874, 1e-5);

    let wide = sandbox.ok("timeline game portal --size 1920x1080 --json").json();
    assert_eq!(wide["ticks"][217]["zoom"], ticks[217]["zoom"]);
    assert_near(&wide["ticks"][0]["view_distance"], 1.0 / libm::tan(26.82f64.to_radians()), 1e-3);
}

#[test]
fn a_tick_of_the_track_draws_the_frame_of_its_time() {
    let sandbox = Sandbox::with_sample();
    let sheet = sandbox.ok("timeline game portal --size 64x36 --set seed=9 --json").json();
    for tick in [50, 220].map(|number| &sheet["ticks"][number]) {
        let pins =
            ["frame", "roll", "view_distance"].map(|key| format!("--set {key}={}", tick[key]));
        let pinned = sandbox.render(&format!("game portal --size 64x36 {}", pins.join(" ")));
        let timed = format!("game portal --size 64x36 --set seed=9 --time {}", tick["time"]);
        assert!(pinned == sandbox.render(&timed));
    }
}

#[test]
fn the_warps_cue_sheet_has_its_scale_spin_and_mask() {
    let sheet = Sandbox::empty().ok("timeline warp --json").json();
    let ticks = &sheet["ticks"];
    assert_near(&ticks[0]["scale"], 100.0, 0.0);
    assert_near(&ticks[26]["scale"], 50.5, 1e-9);
    assert_near(&ticks[80]["spin"], 8.0 - std::f64::consts::TAU, 1e-9);
    assert_eq!(
        [51, 52, 119, 120].map(|tick| ticks[tick]["mask"] == true),
        [false, true, true, false]
    );
}

#[test]
fn a_track_past_its_limit_is_left_out_with_a_note() {
    let ran = Sandbox::empty().ok("timeline portal --set load=300 --fps 1000 --json");
    assert!(ran.json().get("ticks").is_none() && ran.json().get("camera").is_some());
    ran.says(&["250000 ticks"]);
}

#[test]
fn a_build_names_its_waves_and_gives_the_model_the_same_numbers() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", CONFIG);
    sandbox.ok("build");
    let sheet = sandbox.json("assets/cues.json");
    assert_eq!(sheet["size"], json!([1920, 1080]));
    let events = sheet["events"].as_array().unwrap();
    let files: Vec<&str> = events.iter().filter_map(|cue| cue["file"].as_str()).collect();
    let expected = ["enter", "drone", "drone", "exit"].map(|role| format!("fx/tunnel_{role}.wav"));
    assert_eq!(files, expected);
    assert!(files.iter().all(|file| sandbox.read(&format!("assets/{file}")).starts_with(b"RIFF")));

    let usual = sandbox.ok("timeline game portal --json").json();
    let extras = &sandbox.glb("assets/fx/tunnel.glb")["scenes"][0]["extras"];
    ["camera", "light", "ticks"].iter().for_each(|key| assert_eq!(extras[key], usual[key]));

    sandbox.write("warpkit.toml", CONFIG.replace("  { name = 'fx", "# "));
    sandbox.ok("build").says(&["their cues name no file"]);
}

#[test]
fn a_golden_cue_sheet_holds_every_key_that_it_has() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", CONFIG);
    sandbox.ok("accept");
    let golden = sandbox.json("goldens/cues/timeline.json");
    for pointer in ["/tick_rate", "/duration", "/settled", "/camera/far", "/ticks/9/roll"] {
        let mut edited = golden.clone();
        let value = edited.pointer_mut(pointer).unwrap();
        *value = if value.is_boolean() { json!(false) } else { json!(7) };
        sandbox.write("goldens/cues/timeline.json", edited.to_string());
        sandbox.run("check").exits(1);
    }
}

/// Opens every portable GLB of a source with the `gltf` crate, and counts them.
fn open_all_portable(sandbox: &Sandbox, assets: &str) -> usize {
    sandbox.ok(&format!("extract {assets} --all --format portable -o portable"));
    let mut files = sandbox.files("portable");
    files.retain(|name, _| name.ends_with(".glb"));
    for (name, bytes) in &files {
        gltf::import_slice(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    files.len()
}

#[test]
fn every_portable_model_of_the_sample_opens_in_the_gltf_crate() {
    let sandbox = Sandbox::with_sample();
    assert!(open_all_portable(&sandbox, "game portal warp") >= 8);
    let tunnel =
        gltf::Gltf::from_slice(&sandbox.read("portable/Setup/02000306_portal.glb")).unwrap();
    assert_eq!((tunnel.cameras().count(), tunnel.lights().unwrap().count()), (1, 1));

    sandbox.ok("extract game warp portal -o usual").says(&["some glTF loaders refuse", "portable"]);
    assert!(gltf::Gltf::from_slice(&sandbox.read("usual/Effect/warp.glb")).is_err());
    assert!(sandbox.glb("usual/Setup/02000306.glb").get("cameras").is_none());
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_portable_model_of_the_reference_opens_in_the_gltf_crate() {
    assert!(open_all_portable(&Sandbox::with_reference("dat"), "dat portal") >= 10);
}

#[test]
#[ignore = "needs a Python with Blender's bpy, which WARPKIT_PYTHON names"]
fn blender_shows_the_tunnel_through_its_camera() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game portal --format portable -o out");
    let mut python = Command::new(folder_from("WARPKIT_PYTHON"));
    python.arg(repository().join("tests/outside/blender_view.py"));
    Ran::of(python.args(["out/Setup/02000306.glb", "blender.png"].map(|name| sandbox.path(name))))
        .exits(0);
    let theirs = sandbox.image("blender.png");
    let [same, rolled] = [0, 180].map(|roll| {
        distance(&sandbox.render(&format!("game portal --size 200x150 --set roll={roll}")), &theirs)
            .0
    });
    println!("Blender is at {same:.1} dB, and at {rolled:.1} dB of the tunnel upside down");
    // Blender shades in linear light, and the tube's own wall shadows the directional light.
    assert!(same > rolled + 3.0);
}
