//! The rules of a portal arrival, at 40 ticks a second.

use warpkit_flow::Event;

use crate::{expect, labels_at, portal, portal_with};

#[test]
fn portal_login_and_death_start_in_the_tunnel() {
    for entry in ["portal", "login", "death"] {
        let cues = portal(&format!("0 teleport entry='{entry}'; 1 loaded"));
        expect(&cues, &[("state tunnel", &[0]), ("state world_fade_out", &[])]);
    }
}

#[test]
fn a_logout_first_fades_the_world_out() {
    let cues = portal("0 logout");
    expect(&cues, &[("state world_fade_out", &[120]), ("tunnel_shown", &[161])]);
}

#[test]
fn a_large_jump_starts_the_flow_and_a_small_one_does_not() {
    let cues =
        portal("0 position; 1 position position=[50,0,0]; 2 position cell=0x20200001; 3 loaded");
    expect(&cues, &[("begin portal", &[80]), ("acknowledged", &[120])]);
}

#[test]
fn the_lock_ignores_movement_and_every_camera_turn_for_the_whole_flow() {
    for control in ["move", "turn", "mouse_look", "orbit"] {
        let tries =
            [0.0, 3.0, 5.0, 6.675, 6.7].map(|time| format!("{time} control control='{control}'"));
        let cues = portal(&format!("0 teleport; 0.5 loaded; {}", tries.join(";")));
        expect(&cues, &[("input_ignored", &[0, 120, 200, 267]), ("input_applied", &[268])]);
    }
}

#[test]
fn an_outdoor_destination_is_ready_with_its_landblocks_collision() {
    let cues = portal(
        "0 teleport cell=0x10100005; 1 loaded cell=0x10100100; 2 loaded cell=0x10110005; 3 loaded cell=0x10100001",
    );
    expect(&cues, &[("ready", &[120]), ("placement", &[120])]);
}

#[test]
fn an_indoor_destination_is_ready_with_its_cell() {
    let cues = portal(
        "0 teleport cell=0x10100105; 1 loaded cell=0x10100001; 2 loaded cell=0x10100106; 3 loaded",
    );
    expect(&cues, &[("ready", &[120]), ("placement", &[120])]);
}

#[test]
fn ten_seconds_without_readiness_warn_once_and_the_hold_goes_on() {
    let cues = portal("0 teleport; 25 loaded");
    expect(&cues, &[("load_warning", &[400]), ("state tunnel_continue", &[1000])]);
}

#[test]
fn an_impossible_destination_cancels_the_transit() {
    let cues = portal("0 teleport; 1 impossible");
    expect(
        &cues,
        &[("cancelled", &[40]), ("unlocked", &[40]), ("placement", &[]), ("login_complete", &[])],
    );
    assert!(cues.iter().any(|cue| cue.event == Event::Cancelled { impossible: true }));
    let cues = portal("0 teleport cell=0x10100000");
    expect(&cues, &[("cancelled", &[1])]);
}

#[test]
fn only_a_commit_leaves_the_tunnel_and_every_retry_is_reported() {
    for outcome in ["contention", "rejected", "not_applicable"] {
        let cues =
            portal(&format!("0 placement outcome='{outcome}', times=2; 0 teleport; 0.5 loaded"));
        expect(
            &cues,
            &[
                ("placement", &[20, 21, 22]),
                ("placement committed", &[22]),
                ("state tunnel_continue", &[22]),
                ("acknowledged", &[22]),
            ],
        );
    }
}

#[test]
fn a_deferred_placement_commits_when_its_cell_arrives() {
    let cues = portal("0 placement outcome='deferred'; 0 teleport; 0.5 loaded; 0.575 loaded");
    expect(
        &cues,
        &[
            ("placement deferred", &[20, 21, 22]),
            ("placement committed", &[23]),
            ("state tunnel_continue", &[23]),
        ],
    );
}

#[test]
fn a_refused_transit_holds_until_it_is_cancelled() {
    let cues =
        portal("0 placement outcome='rejected', times=9999; 0 teleport; 0.5 loaded; 20 cancel");
    expect(
        &cues,
        &[
            ("tunnel_hidden", &[800]),
            ("cancelled", &[800]),
            ("exit_sound", &[]),
            ("acknowledged", &[]),
            ("login_complete", &[]),
        ],
    );
}

#[test]
fn the_steps_after_the_commit_come_in_retails_order() {
    let expected = "ready, placement committed, pose_published, auto_run_cancelled, movement_sent, \
        leash_armed, velocity_zeroed, acknowledged, state tunnel_continue";
    assert_eq!(labels_at(&portal("0 teleport; 0.5 loaded"), 20), expected);
}

#[test]
fn openac_arms_the_leash_and_zeroes_velocity_before_it_cancels_auto_run() {
    let steps = labels_at(&portal_with("profile = 'openac'", "0 teleport; 0.5 loaded"), 20);
    assert!(steps.contains("pose_published, leash_armed, velocity_zeroed, auto_run_cancelled"));
}

#[test]
fn no_movement_event_is_sent_when_the_server_moves_the_player() {
    let cues = portal_with("server_moves = true", "0 teleport; 0.5 loaded");
    expect(&cues, &[("movement_sent", &[]), ("leash_armed", &[20])]);
}

#[test]
fn an_arrival_sends_no_position_event() {
    let cues = portal("0 teleport; 0.5 loaded");
    expect(&cues, &[("position_sent", &[])]);
}

#[test]
fn login_complete_goes_out_once_when_the_world_has_faded_in() {
    let cues = portal("0 teleport; 0.5 loaded; 20 control");
    expect(&cues, &[("acknowledged", &[20]), ("login_complete", &[267])]);
}

#[test]
fn a_logout_ends_with_its_message_and_a_disconnect() {
    assert_eq!(labels_at(&portal("0 logout"), 428), "state off, log_off, disconnected, unlocked");
}

#[test]
fn a_logout_asked_for_again_runs_once() {
    let cues = portal("0 logout; 1 logout; 5 logout");
    expect(&cues, &[("begin", &[120]), ("disconnected", &[428])]);
}

#[test]
fn a_logout_waits_for_the_transit_and_leaves_its_destination_alone() {
    let cues = portal("0 teleport; 0.1 teleport entry='logout'; 0.5 loaded");
    expect(&cues, &[("login_complete", &[267]), ("begin logout", &[268])]);
}

#[test]
fn a_second_destination_replaces_the_first_which_is_never_placed() {
    let cues = portal("0 teleport cell=0x10100001; 1 teleport; 2 loaded cell=0x10100001; 3 loaded");
    expect(&cues, &[("superseded", &[40]), ("placement", &[120]), ("enter_sound", &[0])]);
    assert!(cues.iter().any(|cue| matches!(cue.event, Event::Placement { destination: 2, .. })));
}

#[test]
fn a_destination_after_the_commit_goes_back_into_the_tunnel() {
    let cues = portal("0 teleport; 0.5 loaded; 6 teleport; 7 loaded");
    expect(
        &cues,
        &[
            ("state tunnel", &[0, 240]),
            ("acknowledged", &[20, 280]),
            ("locked", &[0]),
            ("login_complete", &[507]),
        ],
    );
}

#[test]
fn a_position_before_the_commit_is_no_destination() {
    let cues = portal("0 teleport; 0.2 position cell=0x20200001; 0.5 loaded");
    expect(&cues, &[("superseded", &[]), ("placement", &[20])]);
}
