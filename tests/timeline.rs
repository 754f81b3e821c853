//! Cue sheets, and the check of a client's trace.

use serde_json::{Value, json};
use warpkit_dat::records::Animation;

use crate::harness::{Sandbox, repository};

fn with_examples() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.copy_in(&repository().join("examples"), "examples");
    sandbox
}

#[test]
fn each_cue_has_its_tick_audience_and_sound() {
    let timeline = Sandbox::with_sample()
        .ok("timeline game portal --fps 60 --set entry=login --set load=0 --json")
        .json();
    let told = |event: &str, key: &str| -> Value {
        let cues =
            timeline["events"].as_array().unwrap().iter().filter(|cue| cue["event"] == event);
        cues.map(|cue| json!([cue["tick"], cue[key]])).collect()
    };
    let states = json!([
        [0, "tunnel"],
        [1, "tunnel_continue"],
        [280, "tunnel_fade_out"],
        [340, "world_fade_in"],
        [400, "off"]
    ]);
    assert_eq!(told("state", "state"), states);
    assert_eq!(told("drone", "sound"), json!([[3, "0x0A000316"], [182, "0x0A000316"]]));
    assert_eq!(told("exit_sound", "sound"), json!([[340, "0x0A000245"]]));
    assert_eq!(told("login_complete", "audience"), json!([[400, "server"]]));
}

#[test]
fn every_example_settles_and_its_trace_passes() {
    let sandbox = with_examples();
    let mut examples = sandbox.files("examples");
    examples.retain(|name, _| name.ends_with(".toml") && !name.contains('/'));
    assert!(examples.len() >= 6);
    for name in examples.keys() {
        assert_eq!(
            sandbox
                .ok(&format!("timeline examples/{name} -o trace.jsonl -o plot.png --json"))
                .json()["settled"],
            true
        );
        sandbox.ok(&format!("timeline examples/{name} --check trace.jsonl --tolerance 0"));
        assert_eq!(sandbox.image("plot.png").width(), 1100);
    }
}

#[test]
fn a_fault_is_reported_with_its_rule_line_and_time() {
    let sandbox = with_examples();
    sandbox.ok("timeline examples/portal-refused.toml -o trace.jsonl");
    let trace = String::from_utf8(sandbox.read("trace.jsonl")).unwrap();
    let faults = [
        ("\"committed\"", "\"rejected\"", "reveal_before_commit", "tunnel_continue"),
        ("velocity_zeroed", "acknowledged", "double_acknowledgement", "acknowledged"),
        ("input_ignored", "input_applied", "input_while_locked", "input_ignored"),
        ("exit_sound", "my_own_event", "missing_exit_sound", "world_fade_in"),
    ];
    for (sound, faulty, rule, place) in faults {
        sandbox.write("faulty.jsonl", trace.replace(sound, faulty));
        let (line, cue) = (1..).zip(trace.lines()).find(|(_, line)| line.contains(place)).unwrap();
        let time = serde_json::from_str::<Value>(cue).unwrap()["time"].as_f64().unwrap();
        let ran = sandbox.run("timeline --check faulty.jsonl").exits(1);
        let told = ran.stdout.lines().find(|told| told.contains(rule)).unwrap_or_default();
        assert!(
            told.starts_with(&format!("faulty.jsonl:{line}: at {time:.3} s")),
            "{rule}: {ran:?}"
        );
    }
}

#[test]
fn a_load_is_held_to_a_time_only_if_one_is_given() {
    let sandbox = Sandbox::empty();
    sandbox.ok("timeline portal --set load=1 -o trace.jsonl");
    sandbox.ok("timeline --check trace.jsonl");
    sandbox.ok("timeline portal --check trace.jsonl");
    sandbox
        .run("timeline portal --set load=0.5 --check trace.jsonl")
        .exits(1)
        .says(&["tunnel_continue is 0.500 s late"]);
    sandbox.ok("timeline portal --set load=0.5 --check trace.jsonl --tolerance 0.5");
}

/// One teleport as a client might log it, with no header and few kinds of event.
fn teleport(start: f64, load: f64, hold: f64, fade: f64) -> String {
    let placed = start + load;
    let (revealed, over) = (placed + hold + fade, placed + hold + 2.0 * fade);
    let events = [
        json!({"time": start, "event": "enter_sound"}),
        json!({"time": start, "event": "state", "state": "tunnel"}),
        json!({"time": placed, "event": "placement", "outcome": "committed"}),
        json!({"time": placed, "event": "acknowledged"}),
        json!({"time": placed, "event": "state", "state": "tunnel_continue"}),
        json!({"time": placed + hold, "event": "state", "state": "tunnel_fade_out"}),
        json!({"time": revealed, "event": "state", "state": "world_fade_in"}),
        json!({"time": revealed, "event": "exit_sound"}),
        json!({"time": over, "event": "state", "state": "off"}),
        json!({"time": over, "event": "login_complete"}),
    ];
    events.map(|event| format!("{event}\n")).concat()
}

#[test]
fn real_play_is_timed_from_its_own_events() {
    let sandbox = Sandbox::empty();
    let slow = teleport(12.0, 2.3, 2.38, 1.01);
    let twice = slow.clone() + &teleport(40.0, 3.0, 4.66, 1.02);
    for command in ["timeline --check trace.jsonl", "timeline --check trace.jsonl portal"] {
        for correct in [&slow, &twice] {
            sandbox.write("trace.jsonl", correct);
            let ran = sandbox.ok(&format!("{command} --json"));
            assert!(ran.json()["unchecked"][0].as_str().unwrap().contains("drone"));
            sandbox.ok(command).says(&["note: not checked: the drone"]);
        }
        for (faulty, told) in [
            (teleport(0.0, 0.5, 0.0, 1.0), "tunnel_continue lasts 0.000 s"),
            (teleport(0.0, 2.3, 2.38, 0.05), "world_fade_in lasts 0.050 s"),
            (teleport(0.0, 0.5, 3.0, 1.0), "[exit_window]"),
        ] {
            sandbox.write("trace.jsonl", faulty);
            sandbox.run(command).exits(1).says(&[told]);
        }
    }
    sandbox.write("trace.jsonl", teleport(0.0, 2.3, 2.38, 1.4));
    sandbox.run("timeline --check trace.jsonl").exits(1);
    sandbox.ok("timeline --check trace.jsonl --tolerance 0.4");
    sandbox.ok("timeline --check trace.jsonl portal --fps 2");
}

#[test]
fn the_profile_comes_from_the_trace_unless_it_is_set() {
    let sandbox = Sandbox::empty();
    sandbox.ok("timeline portal --set profile=overlay --set load=1 -o trace.jsonl");
    assert_eq!(
        sandbox.ok("timeline portal --check trace.jsonl --json").json()["unchecked"],
        json!([])
    );
    sandbox.run("timeline portal --set profile=retail --check trace.jsonl").exits(1);
}

#[test]
fn a_trace_without_its_scenarios_events_fails() {
    let sandbox = with_examples();
    let only_input = json!({"time": 0.5, "event": "stepped_on", "pad": "red", "actor": "ann"});
    for line in [only_input, json!({"time": 0, "event": "wait_text"})] {
        sandbox.write("trace.jsonl", line.to_string());
        for subject in ["examples/pads.toml", "examples/corrections.toml", "portal", "warp", "pad"]
        {
            let command = format!("timeline --check trace.jsonl {subject}");
            sandbox.run(&command).exits(1).says(&["missing_cue"]);
        }
    }
    sandbox.ok("timeline warp --set respawn=5 -o trace.jsonl");
    sandbox.ok("timeline --check trace.jsonl warp");
    sandbox.run("timeline --check trace.jsonl portal").exits(1).says(&["missing_cue"]);
}

#[test]
fn another_animation_is_not_held_to_retails_window() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x0300_05AC, |animation: &mut Animation| animation.poses.truncate(50));
    sandbox.ok("timeline game portal -o trace.jsonl");
    for command in ["timeline --check trace.jsonl", "timeline game portal --check trace.jsonl"] {
        let checked = sandbox.ok(&format!("{command} --json")).json();
        assert!(checked["unchecked"][0].as_str().unwrap().contains("exit window"));
    }
}

#[test]
fn a_bad_trace_or_scenario_is_named_by_its_line() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "trace.jsonl",
        "\n{\"time\": 0, \"event\": \"enter_sound\"}\n{\"event\": \"ready\"}\n",
    );
    sandbox.run("timeline --check trace.jsonl").exits(2).says(&["line 3", "time"]);
    sandbox.write("trace.jsonl", "{\"version\": 1}\n");
    sandbox.run("timeline --check trace.jsonl").exits(2).says(&["nothing was checked"]);
    sandbox.write(
        "s.toml",
        "version = 1\nflow = 'portal'\n[[input]]\ntime = 0\ndo = 'teleport'\nentyr = 'login'\n",
    );
    sandbox.run("timeline s.toml").exits(2).says(&["line 3", "Did you mean `entry`?"]);
}

#[test]
fn a_timeline_can_be_built_and_held_as_a_golden() {
    let sandbox = with_examples();
    let entry = "name = 'refused'\nscenario = 'examples/portal-refused.toml'\n";
    sandbox.write(
        "warpkit.toml",
        format!("version = 1\nsources.game.path = 'game'\n[[asset]]\n{entry}[[case]]\n{entry}"),
    );
    sandbox.ok("build");
    assert_eq!(
        sandbox.json("assets/refused.json"),
        sandbox.ok("timeline game examples/portal-refused.toml --json").json()
    );
    sandbox.run("check").exits(1);
    sandbox.ok("accept");
    sandbox.ok("check");
    let scenario = String::from_utf8(sandbox.read("examples/portal-refused.toml")).unwrap();
    sandbox.write("examples/portal-refused.toml", scenario.replace("times = 2", "times = 3"));
    sandbox.run("check").exits(1).says(&["contention", "committed"]);
    sandbox.ok("accept --from warpkit-report");
    sandbox.ok("check");
    sandbox.write(
        "warpkit.toml",
        "version = 1\n[[case]]\nname = 'pad'\nasset = 'pad'\ntimeline = true\n",
    );
    sandbox.run("check").exits(1).says(&["orphaned"]);
}
