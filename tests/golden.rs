//! `check` and `accept`, and the faults that other image-diff tools are known for.

use warpkit_dat::records::Surface;

use crate::harness::{Sandbox, repository};
use crate::portal::WALL;

const HEAD: &str = "version = 1\n[sources.game]\npath = 'game'\n";
const TUNNEL: &str =
    "[[case]]\nname = 'tunnel'\nasset = 'portal'\nsize = '64x48'\nframes = '0..3'\n";
const WARP: &str = "[[case]]\nname = 'warp'\nasset = 'warp'\nsize = '64x48'\n";

fn project(cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    configure(&sandbox, cases);
    sandbox
}

fn configure(sandbox: &Sandbox, cases: &[&str]) {
    sandbox.write("warpkit.toml", HEAD.to_owned() + &cases.concat());
}

fn accepted(cases: &[&str]) -> Sandbox {
    let sandbox = project(cases);
    sandbox.ok("accept");
    sandbox.ok("check");
    sandbox
}

#[test]
fn the_projects_own_goldens_are_unchanged() {
    let sandbox = Sandbox::empty();
    sandbox.copy_in(&repository().join("golden"), "golden");
    sandbox.copy_in(&repository().join("examples"), "examples");
    sandbox.ok("check -c golden");
}

#[test]
fn a_missing_golden_is_never_written_so_the_retry_fails_too() {
    let sandbox = project(&[TUNNEL]);
    for _ in 0..2 {
        let ran = sandbox.run("check").exits(1);
        assert!(
            ran.stdout.ends_with("warpkit accept -c warpkit.toml --from warpkit-report\n"),
            "{ran:?}"
        );
        assert!(!sandbox.path("goldens").exists());
    }
    assert_eq!(
        sandbox.json("warpkit-report/report.json")["cases"][0]["frames"][0]["status"],
        "new"
    );
    sandbox.run("check --report goldens/tunnel").exits(2);
}

#[test]
fn accept_leaves_passing_goldens_alone_even_if_they_differ() {
    let sandbox = accepted(&[TUNNEL, WARP]);
    let before = sandbox.files("goldens");
    configure(
        &sandbox,
        &[
            TUNNEL,
            "set = { fov = 90.2 }\ntolerance = { min_psnr_db = 20 }\n",
            WARP,
            "set = { eye_up = 0 }\n",
        ],
    );
    sandbox
        .run("check")
        .exits(1)
        .says(&["the data did not change", "eye_up changed from unset to 0"]);
    sandbox.ok("accept").says(&["1 golden written"]);
    let changed: Vec<String> = sandbox
        .files("goldens")
        .into_iter()
        .filter(|(name, bytes)| before[name] != *bytes)
        .map(|(name, _)| name)
        .collect();
    assert_eq!(changed, ["warp/time_0.png"]);
}

#[test]
fn added_and_lost_frames_fail_and_pruning_is_explicit() {
    let sandbox = accepted(&[TUNNEL, WARP]);
    configure(&sandbox, &[&TUNNEL.replace("0..3", "0..4"), WARP]);
    sandbox.run("check").exits(1).says(&["frame_00003.png"]);
    configure(&sandbox, &[&TUNNEL.replace("0..3", "0..2")]);
    sandbox.run("check").exits(1).says(&["frame_00002.png", "belongs to no case", "--prune"]);
    sandbox.run("accept").exits(1);
    assert_eq!(sandbox.files("goldens").len(), 4);
    sandbox.ok("accept --prune");
    assert_eq!(sandbox.files("goldens").len(), 2);
    sandbox.ok("check");
}

#[test]
fn a_failure_says_when_the_data_changed() {
    let sandbox = accepted(&[TUNNEL]);
    sandbox.edit_record(WALL, |wall: &mut Surface| wall.luminosity = 1.0);
    sandbox.run("check").exits(1).says(&["the data changed"]);
}

#[test]
fn a_downloaded_report_is_accepted_by_name_without_the_game() {
    let sandbox = project(&[TUNNEL, WARP]);
    sandbox.run("check --report downloaded").exits(1);
    std::fs::rename(sandbox.path("game"), sandbox.path("elsewhere")).unwrap();
    sandbox.ok("accept --from downloaded tunnel/frame_00001");
    assert_eq!(
        sandbox.files("goldens").into_keys().collect::<Vec<_>>(),
        ["tunnel/frame_00001.png"]
    );
    sandbox.ok("accept --from downloaded").says(&["3 goldens written"]);
    sandbox.run("check").exits(2).says(&["WARPKIT_SOURCE_GAME"]);
    sandbox.ok("check --source elsewhere");
    crate::harness::Ran::of(sandbox.command("check").env("WARPKIT_SOURCE_GAME", "elsewhere"))
        .exits(0);
}

#[test]
fn a_report_cannot_lead_accept_outside_the_goldens() {
    let sandbox = project(&[WARP]);
    sandbox.run("check").exits(1);
    let report = String::from_utf8(sandbox.read("warpkit-report/report.json")).unwrap();
    sandbox.write("warpkit-report/report.json", report.replace("time_0.png", "../warp/time_0.png"));
    sandbox.run("accept --from warpkit-report").exits(2).says(&["cannot be a golden's name"]);
}

#[test]
fn captures_are_never_overwritten_or_pruned() {
    let sandbox = project(&[WARP, "captures = 'goldens\\warp\\Shot.png'\n"]);
    sandbox.ok("render game warp --size 64x48 --time 1 -o goldens/warp/shot.png");
    let before = sandbox.files("goldens");
    sandbox.run("accept --prune").exits(1).says(&["capture"]);
    assert!(sandbox.files("goldens") == before);
}

#[test]
fn a_clients_own_frames_can_be_a_case() {
    let sandbox = project(&["[[case]]\nname = 'client'\nactual = 'shots'\n"]);
    sandbox.run("check").exits(1).says(&["shots"]);
    sandbox.ok("render game portal --size 32x24 --frames 0..3 -o shots");
    sandbox.ok("accept");
    sandbox.ok("check");
    (0..3).for_each(|frame| sandbox.remove(&format!("shots/frame_0000{frame}.png")));
    sandbox.run("accept --prune").exits(1).says(&["no actual frames"]);
    assert_eq!(sandbox.files("goldens").len(), 3);
}

#[test]
fn shards_and_names_divide_the_cases() {
    let sandbox = accepted(&[TUNNEL, WARP]);
    for (arguments, name) in [("--shard 1/2", "tunnel"), ("--shard 2/2", "warp"), ("w*p", "warp")] {
        let report = sandbox.ok(&format!("check --json {arguments}")).json();
        assert_eq!(
            (report["cases"].as_array().unwrap().len(), report["cases"][0]["name"].as_str()),
            (1, Some(name))
        );
    }
    sandbox.run("check nothing").exits(2).says(&["no case"]);
}

#[test]
fn mistakes_in_the_config_are_named() {
    let sandbox = project(&[WARP, "tolerence = {}\n"]);
    sandbox.run("check").exits(2).says(&["line 8", "Did you mean `tolerance`?"]);
    for (text, phrase) in [
        ("version = 2\nnovelty = 1", "newer warpkit"),
        ("goldens = 'x'", "version = 1"),
        ("version = 1\ngoldens = \"C:\\Games\"", "single quotes"),
        ("version = 1\ngoldens = \"tests\\new\"", "single quotes"),
        ("version = 1", "no [[case]]"),
    ] {
        sandbox.write("warpkit.toml", text);
        sandbox.run("check").exits(2).says(&[phrase]);
    }
}

#[test]
fn the_demo_leaves_a_passing_project_and_a_labelled_difference() {
    let sandbox = Sandbox::empty();
    let results = sandbox.ok("demo -o here --json").json()["results"].as_array().unwrap().clone();
    assert!(
        results.len() >= 6
            && results.iter().all(|result| sandbox.path(result["path"].as_str().unwrap()).exists())
    );
    sandbox.ok("check -c here");
    let report = sandbox.json("here/report/report.json");
    let failing: Vec<_> = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["frames"][0]["status"] != "passed")
        .collect();
    assert!(
        matches!(failing[..], [only] if only["description"].as_str().unwrap().contains("deliberate"))
    );
    sandbox.write("here/warpkit.toml", "my own");
    sandbox.ok("demo -o here");
    assert_eq!(sandbox.read("here/warpkit.toml"), b"my own");
}

#[test]
fn a_failure_says_when_the_artwork_changed() {
    let sandbox = accepted(&[TUNNEL]);
    configure(&sandbox, &["images = 'standard'\n", TUNNEL]);
    let ran = sandbox.run("check").exits(1).says(&["from \"highres\" to \"standard\""]);
    assert!(!ran.stdout.contains("corrected"), "{ran:?}");
}

#[test]
fn an_old_golden_of_dat_records_is_told_of_the_corrected_rules() {
    let sandbox = accepted(&[TUNNEL, WARP]);
    for (name, bytes) in sandbox.files("goldens") {
        let mut origin: serde_json::Value =
            serde_json::from_str(&warpkit_export::png_note(&bytes).unwrap()).unwrap();
        let keys = origin.as_object_mut().unwrap();
        keys.retain(|key, _| ["version", "parameters", "data"].contains(&key.as_str()));
        let other = warpkit_scene::Image::filled(64, 48, [1, 2, 3, 255]);
        let old = warpkit_export::png_with_note(&other, &origin.to_string()).unwrap();
        sandbox.write(&format!("goldens/{name}"), old);
    }
    let ran = sandbox.run("check tunnel").exits(1).says(&[
        "warpkit's drawing was corrected since",
        "docs/formats.md#corrected-drawing-rules",
    ]);
    assert!(!ran.stdout.contains("changed from"), "{ran:?}");
    assert!(!sandbox.run("check warp").exits(1).stdout.contains("corrected"));
}

#[test]
fn a_passing_case_gives_its_effects_notes() {
    let sandbox = accepted(&[WARP, "set = { lifecycle = 'on' }\n"]);
    let rendered = sandbox.ok("render game warp --size 8x6 --set lifecycle=on -o a.png");
    let note = rendered.stderr.lines().last().unwrap();
    sandbox.ok("check").says(&[note]);
}
