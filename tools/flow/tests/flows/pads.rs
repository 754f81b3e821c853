//! The rules of teleporter pads, at 40 ticks a second.

use warpkit_flow::scenario::Cue;
use warpkit_flow::{Audience, Event};

use crate::{expect, is, labels_at, level};

fn run(a: &str, b: &str, q: &str, inputs: &str) -> Vec<Cue> {
    level(a, b, q, inputs).run().unwrap().events
}

fn first(cues: &[Cue], words: &str) -> Event {
    cues.iter().find(|cue| is(cue, words)).unwrap().event.clone()
}

fn exit_velocity(b: &str) -> [f64; 3] {
    match first(&run("", b, "", "1 p>a, velocity=[300,-400,1200]"), "momentum") {
        Event::Momentum { velocity, .. } => velocity.map(f64::round),
        other => panic!("{other:?}"),
    }
}

/// Where `q` lands and how fast, the damage, and whether a shield took it.
fn shove(b: &str, q: &str) -> ([f64; 3], [f64; 3], f64, bool) {
    // The filter keeps `q` from being sent.
    match first(&run("", b, &format!("class = 'crate'\n{q}"), "1 p>a"), "shoved q") {
        Event::Shoved { by, position, velocity, damage, shielded, .. } if by == "p" => {
            (position.map(f64::round), velocity.map(f64::round), damage, shielded)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_actor_arrives_at_the_exit() {
    let moved = first(&run("", "exit = [1, 900, 3]", "", "1 p>a"), "moved");
    assert!(matches!(moved, Event::Moved { position: [1.0, 900.0, 3.0], .. }));
}

#[test]
fn a_pad_without_a_target_only_receives_and_stays_silent() {
    let mut scenario = level("", "", "", "1 p>d; 2 p>a");
    scenario.pads[0].target = Some("d".into());
    let cues = scenario.run().unwrap().events;
    assert_eq!(labels_at(&cues, 40), "stepped_on d p");
    expect(&cues, &[("moved p d", &[80])]);
}

#[test]
fn the_arrival_cooldown_stops_sending_and_receiving() {
    let cues = run("", "", "", "1 p>a; 1.1 q>b");
    expect(&cues, &[("blocked b q", &[44]), ("moved q a", &[80])]);
    let cues = run("", "", "", "1 p>a; 1.1 q>c");
    expect(&cues, &[("blocked c q", &[44]), ("moved q b", &[80])]);
    let cues = run("", "arrival_cooldown = 2", "", "1 p>a");
    expect(&cues, &[("pad_state b ready", &[0, 120])]);
}

#[test]
fn the_arrival_cooldown_must_be_above_zero() {
    assert!(level("arrival_cooldown = 0", "", "", "1 p>a").run().is_err());
}

#[test]
fn the_departure_cooldown_stops_sending() {
    let cues = run("", "arrival_cooldown = 0.01", "", "1 p>a; 1.1 q>a");
    expect(&cues, &[("moved", &[40, 50])]);
}

#[test]
fn the_departure_cooldown_still_receives() {
    let cues = run("", "arrival_cooldown = 0.01", "", "1 p>a; 1.1 q>b");
    expect(&cues, &[("moved q a", &[44])]);
}

#[test]
fn the_departure_cooldown_may_be_zero() {
    let cues = run("departure_cooldown = 0", "", "", "1 p>a");
    expect(&cues, &[("moved", &[40]), ("pad_state a dark", &[])]);
}

#[test]
fn redirect_turns_horizontal_speed_forward_and_keeps_vertical() {
    assert_eq!(exit_velocity(""), [500.0, 0.0, 1200.0]);
    assert_eq!(exit_velocity("yaw = 90"), [0.0, 500.0, 1200.0]);
}

#[test]
fn momentum_can_be_preserved_or_zeroed() {
    assert_eq!(exit_velocity("momentum = 'preserve'"), [300.0, -400.0, 1200.0]);
    assert_eq!(exit_velocity("momentum = 'zero'"), [0.0, 0.0, 0.0]);
}

#[test]
fn max_exit_speed_caps_and_never_raises() {
    assert_eq!(exit_velocity("max_exit_speed = 130"), [50.0, 0.0, 120.0]);
    assert_eq!(exit_velocity("max_exit_speed = 5000"), [500.0, 0.0, 1200.0]);
}

#[test]
fn an_arrival_faces_the_exit_unless_told_not_to() {
    assert!(matches!(
        first(&run("", "yaw = 45", "", "1 p>a"), "faced"),
        Event::Faced { yaw: 45.0, .. }
    ));
    let cues = run("", "face_exit = false", "", "1 p>a");
    expect(&cues, &[("moved", &[40]), ("faced", &[])]);
}

#[test]
fn an_exit_is_occupied_within_sixty_centimetres() {
    let cues = run("", "", "position = [1059, 0, 0]", "1 p>a");
    expect(&cues, &[("shoved", &[40])]);
    let cues = run("", "", "position = [1061, 0, 0]", "1 p>a");
    expect(&cues, &[("shoved", &[])]);
}

#[test]
fn block_refuses_until_the_exit_is_free() {
    let cues =
        run("", "occupancy = 'block'", "position = [1059, 0, 0]", "1 p>a; 2 step_off actor='q'");
    expect(&cues, &[("blocked a p", &[40]), ("moved", &[80]), ("shoved", &[])]);
}

#[test]
fn a_shove_is_horizontal_away_from_the_centre_and_credited_to_the_arrival() {
    assert_eq!(
        shove("", "position = [997, 4, 20]"),
        ([964.0, 48.0, 20.0], [-360.0, 480.0, 0.0], 25.0, false)
    );
}

#[test]
fn a_shove_from_dead_centre_goes_to_the_exits_right() {
    let shoved = shove("yaw = 90\nshove_speed = 10\nshove_damage = 5", "position = [1000, 0, 0]");
    assert_eq!(shoved, ([940.0, 0.0, 0.0], [-10.0, 0.0, 0.0], 5.0, false));
}

#[test]
fn an_overshield_takes_all_of_a_shove() {
    assert!(shove("", "position = [1000, 0, 0]\novershield = 1").3);
    let cues = run("", "", "position = [1055, 0, 0]\nhealth = 10\novershield = 1", "1 p>a");
    expect(&cues, &[("died", &[])]);
    let cues = run("", "", "position = [1055, 0, 0]\nhealth = 25", "1 p>a");
    expect(&cues, &[("died q", &[40])]);
}

#[test]
fn a_shot_pad_is_down_for_eight_seconds_and_its_partner_goes_dark() {
    let cues = run("", "", "", "1 shoot pad='b'");
    expect(
        &cues,
        &[
            ("pad_state b dark", &[40]),
            ("pad_state a dark", &[40]),
            ("pad_state b ready", &[0, 360]),
            ("pad_state a ready", &[0, 360]),
            ("pad_state d dark", &[]),
        ],
    );
    let cues = run("", "down_seconds = 2", "", "1 shoot pad='b'");
    expect(&cues, &[("pad_state b ready", &[0, 120])]);
}

#[test]
fn a_pad_that_is_not_ready_cannot_be_shot() {
    for cause in ["1 p>a", "1 p>b", "1 disable pad='a'", "1 disable pad='b'", "1 shoot pad='a'"] {
        let cues = run("", "", "", &format!("{cause}; 1.1 shoot pad='a'"));
        assert_eq!(labels_at(&cues, 44), "", "{cause}");
    }
}

#[test]
fn the_filter_takes_a_class_and_tags() {
    let cues = run("", "", "class = 'crate'", "1 q>a");
    expect(&cues, &[("moved", &[]), ("blocked", &[])]);
    let cues = run("class = 'crate'", "", "class = 'crate'", "1 p>a; 2 q>a");
    expect(&cues, &[("moved", &[80])]);
    let cues = run("tags = ['red']", "", "tags = ['big', 'red']", "1 p>a; 2 q>a");
    expect(&cues, &[("moved", &[80])]);
}

#[test]
fn a_pad_can_start_disabled() {
    let cues = run("disabled = true", "", "", "1 p>a; 2 enable pad='a'");
    expect(&cues, &[("pad_state a dark", &[0, 80]), ("blocked", &[40]), ("moved", &[80])]);
}

#[test]
fn the_overlay_is_for_the_teleported_player_alone() {
    let cues = run("", "", "player = false", "1 p>a; 3 q>a");
    expect(&cues, &[("moved", &[40, 120]), ("overlay", &[40]), ("whoosh", &[40])]);
    assert_eq!(first(&cues, "overlay"), Event::Overlay { actor: "p".into(), seconds: 0.6 });
    assert!(matches!(
        first(&run("", "overlay_seconds = 2", "", "1 p>a"), "overlay"),
        Event::Overlay { seconds: 2.0, .. }
    ));
}

#[test]
fn a_dark_partner_still_receives_from_a_third_pad() {
    let cues = run("", "", "", "1 shoot pad='a'; 2 p>c");
    expect(&cues, &[("pad_state b dark", &[40]), ("moved p b", &[80])]);
}

#[test]
fn whoever_arrived_must_step_off_and_on_again() {
    let cues = run("", "", "", "1 p>a; 3 p>b; 4 step_off actor='p'; 5 p>b");
    expect(&cues, &[("moved", &[40, 200])]);
}

#[test]
fn the_refused_are_tried_again_when_either_pad_reopens() {
    let cues = run("", "", "", "0 shoot pad='a'; 1 p>a");
    expect(&cues, &[("moved", &[320])]);
    let cues = run("", "", "", "0 shoot pad='b'; 1 p>a");
    expect(&cues, &[("moved", &[320])]);
    let cues = run("", "", "", "0 disable pad='b'; 1 p>a; 2 enable pad='b'");
    expect(&cues, &[("moved", &[80])]);
    let cues = run("", "", "", "1 p>a; 1 q>a; 1 r>c");
    expect(&cues, &[("moved", &[40, 80, 120])]);
}

#[test]
fn one_who_was_refused_and_left_is_not_sent() {
    let cues = run("", "", "", "0 shoot pad='a'; 1 p>a; 2 step_off actor='p'");
    expect(&cues, &[("moved", &[])]);
}

#[test]
fn an_actor_who_dies_on_a_pad_leaves_it_working() {
    let cues =
        run("", "occupancy = 'block'", "", "1 p>a; 1.1 die actor='p'; 1.2 die actor='p'; 3 q>a");
    expect(&cues, &[("died", &[44]), ("moved", &[40, 120])]);
}

#[test]
fn an_arrival_keeps_its_order() {
    let expected = "stepped_on a p, pad_state b dark, moved p b, faced p, momentum p, overlay p, \
        whoosh p, arrival b, departure a, pad_state a dark";
    assert_eq!(labels_at(&run("", "", "", "1 p>a"), 40), expected);
}

#[test]
fn a_late_joiner_gets_each_current_look_at_once_and_no_past_event() {
    let cues = run("", "", "", "1 p>a; 1.5 join actor='q'");
    assert_eq!(
        labels_at(&cues, 60),
        "pad_state a q ready, pad_state b q dark, pad_state c q ready, pad_state d q ready"
    );
    for cue in cues.iter().filter(|cue| cue.tick == 60) {
        assert!(matches!(cue.event, Event::PadState { immediate: true, .. }));
        assert_eq!(cue.audience, Audience::Player);
    }
}

#[test]
fn each_cue_reaches_its_audience() {
    let cues = run("", "", "", "1 p>a; 1.1 q>a; 5 shoot pad='d'");
    for (audience, kinds) in [
        (Audience::Everyone, &["pad_state", "arrival", "departure"][..]),
        (Audience::Player, &["overlay", "whoosh"]),
        (Audience::Server, &["blocked", "shot"]),
    ] {
        for kind in kinds {
            let mut reached: Vec<_> =
                cues.iter().filter(|cue| is(cue, kind)).map(|cue| cue.audience).collect();
            reached.dedup();
            assert_eq!(reached, [audience], "{kind}");
        }
    }
}

#[test]
fn blocked_says_which_end_refused() {
    use warpkit_flow::pads::Refusal::{PadDown, TargetRefuses};
    for (pad, expected) in [("a", PadDown), ("b", TargetRefuses)] {
        let cues = run("", "", "", &format!("0 shoot pad='{pad}'; 1 p>a"));
        assert!(
            matches!(first(&cues, "blocked"), Event::Blocked { reason, .. } if reason == expected)
        );
    }
}
