//! What a new user gets wrong is refused or pointed out, and never passed over.

use crate::harness::Sandbox;

fn with_case(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    set_case(&sandbox, keys);
    sandbox
}

fn set_case(sandbox: &Sandbox, keys: &str) {
    sandbox.write(
        "warpkit.toml",
        format!(
            "version = 1\nsources.game.path = 'game'\n[[case]]\nname = 'c'\nsize = '32x24'\n{keys}"
        ),
    );
}

#[test]
fn a_report_of_a_case_that_has_changed_since_is_not_accepted() {
    let sandbox = with_case("asset = 'portal'");
    sandbox.ok("accept");
    set_case(&sandbox, "asset = 'portal'\nset = { roll = 50 }");
    sandbox.run("check").exits(1);
    set_case(&sandbox, "asset = 'portal'");
    sandbox.run("accept --from warpkit-report").exits(1).says(&["has changed since the report"]);
    sandbox.ok("check");
}

#[test]
fn a_check_that_cannot_run_leaves_no_old_report() {
    let sandbox = with_case("asset = 'portal'");
    ["accept", "check"].into_iter().for_each(|command| drop(sandbox.ok(command)));
    sandbox.run("check --source nowhere").exits(2);
    assert!(sandbox.files("warpkit-report").is_empty());
}

#[test]
fn a_clients_frames_are_held_to_the_stated_count_and_size() {
    let sandbox = with_case("actual = 'frames'\nframes = '0..3'");
    sandbox.ok("render game warp --size 32x24 --frames 0..2 -o frames");
    sandbox.run("accept").exits(1).says(&["found 2 frames", "expected 3"]);
    sandbox.ok("render game warp --size 32x20 --frames 0..3 -o frames");
    sandbox.run("accept").exits(1).says(&["32x20", "32x24"]);
    sandbox.ok("render game warp --size 32x24 --frames 0..3 -o frames");
    sandbox.ok("accept");
    std::fs::rename(sandbox.path("frames/frame_00000.png"), sandbox.path("frames/FRAME_00000.png"))
        .unwrap();
    sandbox.ok("check");
    sandbox.ok("render game warp --size 32x24 --frames 0..1 -o frames").says(&["other frames"]);
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game portal --size 32x24 -o shot.png");
    let lines = [
        ("extract game portal --clips none -o out", "--clips"),
        ("extract game pad -o out", "no game data"),
        ("extract game/VIDEO portal -o out", "client_portal.dat"),
        ("render game portal --clips none -o out.png", "--clips"),
        ("render game portal --set time=1 --time 2 -o out.png", "twice"),
        ("render game portal --fps 2 -o out.mp4", ".gif"),
        ("render game portal --fps 2 -o out --audio out.mp3", ".wav"),
        ("render game protal -o out.png", "Did you mean `portal`?"),
        ("resolve game portalspace_background", "Did you mean `UIASSET/portalspace_background`?"),
        ("diff shot.png shot.png -o out.jpg", ".png"),
        ("fit game portal shot.png --vary frame=1..3 --set frame=3", "both"),
    ];
    lines.into_iter().for_each(|(line, words)| drop(sandbox.run(line).exits(2).says(&[words])));
}

#[test]
fn an_archive_that_does_not_open_is_no_silent_fallback() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/client_highres.dat", "");
    sandbox.run("info game").exits(1).says(&["client_highres.dat"]);
    sandbox.run("extract game portal -o out").exits(1);
    sandbox.ok("extract game portal --images standard -o out");
}

#[test]
fn a_trace_that_stops_in_the_tunnel_is_pointed_out() {
    let sandbox = Sandbox::empty();
    sandbox.write("t.jsonl", "{\"time\":0,\"event\":\"enter_sound\"}\n{\"time\":0,\"event\":\"state\",\"state\":\"tunnel\"}");
    assert_eq!(
        sandbox.ok("timeline --check t.jsonl --json").says(&["ends in the middle"]).json()["unfinished"],
        true
    );
}
