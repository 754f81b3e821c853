//! The checker, on our own traces with one fault put in, and on those of unlike clients.

use warpkit_flow::check::{self, Allowance};
use warpkit_flow::portal::{Control, Outcome};
use warpkit_flow::scenario::{Cue, WarpScenario};
use warpkit_flow::{Event, State};

use crate::{is, level, parse, portal, sparse};

const TELEPORT: &str = "0 teleport; 0.5 loaded";

#[derive(Clone)]
struct Trace(Vec<Cue>);

impl Trace {
    fn at(&self, words: &str) -> usize {
        self.0.iter().position(|cue| is(cue, words)).unwrap_or_else(|| panic!("no {words}"))
    }

    fn without(mut self, words: &str) -> Self {
        self.0.remove(self.at(words));
        self
    }

    /// Puts an event right after a cue, in its tick.
    fn with(mut self, event: Event, after: &str) -> Self {
        let at = self.at(after);
        self.0.insert(at + 1, Cue::new(self.0[at].tick, self.0[at].time, event));
        self
    }

    fn moving(self, words: &str, after: &str) -> Self {
        let event = self.0[self.at(words)].event.clone();
        self.without(words).with(event, after)
    }

    fn breaches(&self) -> Vec<(&'static str, usize)> {
        check::rules(&self.0, Allowance::default())
            .iter()
            .map(|breach| (breach.rule, breach.cue))
            .collect()
    }

    /// It breaks this rule at that cue, and nothing else.
    #[track_caller]
    fn breaks(self, rule: &str, words: &str) {
        assert_eq!(self.breaches(), [(rule, self.at(words))]);
    }

    #[track_caller]
    fn breaks_when_doubled(self, rule: &str, words: &str) {
        let (at, event) = (self.at(words), self.0[self.at(words)].event.clone());
        assert_eq!(self.with(event, words).breaches(), [(rule, at + 1)]);
    }
}

fn trace(inputs: &str) -> Trace {
    Trace(portal(inputs))
}

/// One teleport as we log it, in an order of another client's, and both with few kinds of event.
fn clients() -> [Trace; 4] {
    let ours = trace(TELEPORT);
    let reordered = ours
        .clone()
        .moving("begin", "tunnel_shown")
        .moving("enter_sound", "begin")
        .moving("ready", "placement")
        .moving("placement", "state tunnel_continue")
        .moving("state world_fade_in", "exit_sound")
        .moving("state off", "unlocked");
    let steps = [
        "acknowledged",
        "velocity_zeroed",
        "leash_armed",
        "movement_sent",
        "auto_run_cancelled",
        "pose_published",
    ];
    let reordered = steps.iter().fold(reordered, |trace, step| trace.moving(step, "placement"));
    [Trace(sparse(&ours.0)), Trace(sparse(&reordered.0)), ours, reordered]
}

const MOVE: Event = Event::InputApplied { control: Control::Move };

#[test]
fn unlike_clients_pass() {
    let expected = portal(TELEPORT);
    for client in clients() {
        assert_eq!(client.breaches(), []);
        assert_eq!(check::timing(&client.0, &expected, 0.0), []);
    }
}

#[test]
fn other_orders_within_a_tick_pass() {
    let [few, few_reordered, ..] = clients();
    for client in [
        few.with(MOVE, "state tunnel"),
        few_reordered.with(MOVE, "login_complete"),
        trace("0 teleport; 1 cancel").moving("cancelled", "unlocked"),
        trace("0 correction; 0 correction")
            .without("correction_replaced")
            .without("correction_placement"),
        Trace(level("", "", "", "1 shoot pad='d'").run().unwrap().events)
            .moving("shot", "pad_state d dark"),
    ] {
        assert_eq!(client.breaches(), []);
    }
    let mut late = trace("0 correction; 0 correction");
    late.0.swap(1, 2);
    assert_eq!(late.breaches(), []);
}

#[test]
fn a_logout_that_the_character_screen_cuts_off_passes() {
    let cut = ["state tunnel_fade_out", "state world_fade_in", "exit_sound"];
    assert_eq!(cut.into_iter().fold(trace("0 logout"), Trace::without).breaches(), []);
}

#[test]
fn a_reveal_before_the_commit() {
    for client in clients() {
        client.clone().without("placement").breaks("reveal_before_commit", "state tunnel_continue");
        client
            .moving("placement", "exit_sound")
            .breaks("reveal_before_commit", "state tunnel_continue");
    }
    trace("0 teleport; 1 cancel")
        .without("cancelled")
        .without("tunnel_hidden")
        .breaks("reveal_before_commit", "state off");
}

#[test]
fn a_double_acknowledgement() {
    for client in clients() {
        client.breaks_when_doubled("double_acknowledgement", "acknowledged");
    }
}

#[test]
fn input_while_locked() {
    for client in clients() {
        client.with(MOVE, "exit_sound").breaks("input_while_locked", "input_applied");
    }
}

#[test]
fn a_missing_exit_sound() {
    for client in clients() {
        let client = client.without("exit_sound");
        let reveal = client.0.iter().position(|cue| cue.tick == 227).unwrap();
        assert_eq!(client.breaches(), [("missing_exit_sound", reveal)]);
    }
}

#[test]
fn a_missing_enter_sound() {
    for client in clients() {
        client.without("enter_sound").breaks("missing_enter_sound", "state tunnel");
    }
    let twice = Trace(sparse(&portal("0 teleport; 0.5 loaded; 2 teleport; 3 loaded")));
    twice.without("enter_sound").breaks("missing_enter_sound", "state tunnel");
}

#[test]
fn faults_of_the_states_and_the_lock() {
    let own = || trace(TELEPORT);
    own().without("state tunnel_fade_out").breaks("state_order", "state world_fade_in");
    own().moving("unlocked", "exit_sound").breaks("unlocked_early", "unlocked");
    own().without("unlocked").breaks("left_locked", "state off");
    own().breaks_when_doubled("double_exit_sound", "exit_sound");
    let (mut slow, mut backward) = (own(), own());
    slow.0.iter_mut().filter(|cue| cue.tick >= 227).for_each(|cue| cue.time += 5.0);
    slow.breaks("stuck_in_tunnel", "state world_fade_in");
    let at = backward.at("drone");
    backward.0[at].time = -1.0;
    backward.breaks("time_order", "drone");
}

#[test]
fn faults_of_a_placement() {
    let (own, refused) = (
        || trace(TELEPORT),
        |destination| Event::Placement { destination, outcome: Outcome::Rejected },
    );
    own().with(refused(1), "drone").breaks("placement_before_ready", "placement rejected");
    own().with(refused(1), "acknowledged").breaks("placed_twice", "placement rejected");
    trace("0 teleport; 1 teleport; 2 loaded")
        .with(refused(1), "ready")
        .breaks("superseded_placed", "placement rejected");
    own().moving("velocity_zeroed", "placement").breaks("arrival_order", "pose_published");
    own().moving("leash_armed", "ready").breaks("arrival_order", "leash_armed");
    own().moving("acknowledged", "ready").breaks("acknowledgement_before_commit", "acknowledged");
    trace("0 teleport; 11 loaded").breaks_when_doubled("double_load_warning", "load_warning");
}

#[test]
fn faults_of_an_ending() {
    let own = || trace(TELEPORT);
    own().breaks_when_doubled("double_login_complete", "login_complete");
    own().moving("login_complete", "exit_sound").breaks("early_login_complete", "login_complete");
    own().without("acknowledged").breaks("login_complete_before_acknowledgement", "login_complete");
    own().without("login_complete").breaks("missing_login_complete", "state off");
    for inputs in ["0 logout", "0 teleport; 1 cancel"] {
        trace(inputs)
            .with(Event::LoginComplete, "unlocked")
            .breaks("stray_login_complete", "login_complete");
    }
    trace("0 logout").without("log_off").breaks("missing_log_off", "state off");
}

#[test]
fn faults_of_a_correction() {
    let own = || trace("0 correction");
    own().breaks_when_doubled("correction_retried", "correction_placement");
    own().breaks_when_doubled("stray_position", "position_sent");
    own().with(Event::LeashArmed, "pose_published").breaks("leash_after_correction", "leash_armed");
    own().moving("position_sent", "correction").breaks("early_answer", "position_sent");
    own().without("position_sent").breaks("unanswered_correction", "correction");
}

#[test]
fn faults_of_the_mask() {
    let own =
        || Trace(parse::<WarpScenario>("", "0 death; 3 respawn").unwrap().run().unwrap().events);
    own().without("world_unmasked").breaks("mask_stuck", "state expand");
    own().moving("world_unmasked", "state off").breaks("mask_stuck", "state expand");
    let mut long = own().without("world_masked").without("world_unmasked");
    long.0.iter_mut().filter(|cue| cue.tick >= 120).for_each(|cue| cue.time += 20.0);
    long.breaks("mask_stuck", "state expand");
}

#[test]
fn faults_of_pads() {
    let own = |inputs| Trace(level("", "", "", inputs).run().unwrap().events);
    own("1 p>a").moving("pad_state b dark", "moved").breaks("receiver_still_ready", "moved");
    own("1 p>a")
        .with(Event::Overlay { actor: "q".into(), seconds: 0.6 }, "whoosh")
        .breaks("stray_overlay", "overlay q");
    own("1 p>a; 2 step_off actor='p'; 3 p>b")
        .without("stepped_on b")
        .breaks("bounce_back", "moved p a");
    let look = |ready, actor: Option<&str>| Event::PadState {
        pad: "a".into(),
        ready,
        immediate: true,
        actor: actor.map(String::from),
    };
    let dark = |inputs| own(inputs).with(look(false, None), "pad_state d");
    dark("1 p>a").breaks("sent_while_dark", "moved");
    dark("1 shoot pad='a'").breaks("shot_while_dark", "shot");
    own("1 p>d").with(look(false, Some("q")), "stepped_on").breaks("late_joiner", "pad_state a q");
}

#[test]
fn timing_finds_late_missing_and_extra_cues_on_any_clock() {
    let strays = |mut trace: Trace| {
        trace.0.iter_mut().for_each(|cue| cue.time += 500.0);
        let breaches = check::timing(&trace.0, &portal(TELEPORT), 0.05);
        breaches.iter().map(|breach| (breach.rule, trace.0[breach.cue].tick)).collect::<Vec<_>>()
    };
    let own = || trace(TELEPORT);
    assert_eq!(strays(own()), []);
    assert_eq!(strays(own().moving("exit_sound", "unlocked")), [("timing", 267)]);
    assert_eq!(strays(own().without("state world_fade_in")), [("missing_cue", 227)]);
    assert_eq!(
        strays(own().with(Event::State { state: State::Tunnel }, "exit_sound")),
        [("extra_cue", 227)]
    );
}
