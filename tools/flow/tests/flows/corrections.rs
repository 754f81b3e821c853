//! The rules of a forced position, at 40 ticks a second.

use warpkit_flow::Event;
use warpkit_flow::portal::{Config, Input, Outcome, Pose, Transit, World};

use crate::{expect, labels_at, portal};

struct Open;

impl World for Open {
    fn has_collision(&self, _: u16) -> bool {
        true
    }

    fn has_cell(&self, _: u32) -> bool {
        true
    }

    fn place(&mut self, _: &Pose) -> Outcome {
        Outcome::Committed
    }
}

#[test]
fn a_correction_has_no_tunnel_sound_or_lock_however_far() {
    let cues = portal("0 position; 1 correction cell=0x50500001; 1 control");
    expect(
        &cues,
        &[("state", &[]), ("enter_sound", &[]), ("locked", &[]), ("input_applied", &[40])],
    );
}

#[test]
fn the_player_keeps_their_heading() {
    let cues = portal("0 position heading=30; 1 correction heading=200");
    assert!(cues.iter().any(|cue| cue.event == Event::PosePublished { heading: 30.0 }));
}

#[test]
fn a_heading_is_kept_from_before_any_position() {
    let mut transit = Transit::new(Config::default());
    transit.set_heading(75.0);
    let events = transit.tick(0.0, &[Input::Correction(Pose::default())], &mut Open);
    assert!(events.contains(&Event::PosePublished { heading: 75.0 }));
}

#[test]
fn one_position_event_answers_after_the_placement_has_ended() {
    let cues = portal("0 placement outcome='deferred'; 0 correction; 1 loaded; 2 control");
    expect(&cues, &[("position_sent", &[40])]);
    assert_eq!(
        labels_at(&cues, 40),
        "correction_placement committed, pose_published, position_sent"
    );
}

#[test]
fn a_refused_correction_is_answered_and_not_tried_again() {
    for outcome in ["contention", "rejected", "not_applicable"] {
        let cues = portal(&format!("0 placement outcome='{outcome}'; 0 correction; 1 control"));
        expect(
            &cues,
            &[("correction_placement", &[0]), ("position_sent", &[0]), ("pose_published", &[])],
        );
    }
}

#[test]
fn the_leash_is_not_armed_again() {
    let cues = portal("0 teleport; 0.5 loaded; 8 correction");
    expect(&cues, &[("leash_armed", &[20]), ("position_sent", &[320])]);
}

#[test]
fn a_newer_correction_is_placed_instead_and_alone_answered() {
    let cues = portal("0 placement outcome='deferred'; 0 correction; 1 correction; 2 loaded");
    expect(&cues, &[("correction_replaced", &[40]), ("position_sent", &[80])]);
    assert!(cues.iter().any(|cue| cue.event == Event::PositionSent { correction: 2 }));
}

#[test]
fn a_newer_ordinary_position_drops_it_unanswered() {
    let cues = portal("0 placement outcome='deferred'; 0 correction; 1 position; 2 loaded");
    expect(
        &cues,
        &[("correction_dropped", &[40]), ("position_sent", &[]), ("pose_published", &[])],
    );
}
