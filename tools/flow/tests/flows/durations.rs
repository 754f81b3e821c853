//! Durations, checked from a trace's own events.

use warpkit_flow::check::{self, Client};
use warpkit_flow::portal::{Config, Entry, Profile, Sequencer};
use warpkit_flow::scenario::{Cue, WarpScenario};
use warpkit_flow::{Event, State};

use crate::{is, parse, portal, portal_with, sparse};

const TELEPORT: &str = "0 teleport; 0.5 loaded";

fn client() -> Client {
    let mut client = Client::default();
    client.tick = 1.0 / 40.0;
    client
}

/// Each broken rule, with the label of its cue.
fn faults_of(cues: &[Cue], client: Client) -> Vec<String> {
    let breaches = check::durations(cues, &client).breaches;
    breaches
        .iter()
        .map(|breach| format!("{} at {}", breach.rule, cues[breach.cue].event.label()))
        .collect()
}

fn faults(cues: &[Cue]) -> Vec<String> {
    faults_of(cues, client())
}

fn first(cues: &[Cue], words: &str) -> usize {
    cues.iter().position(|cue| is(cue, words)).unwrap_or_else(|| panic!("no {words}"))
}

/// Moves the tick of that cue, and all that follows it.
fn shifted(mut cues: Vec<Cue>, words: &str, seconds: f64) -> Vec<Cue> {
    let tick = cues[first(&cues, words)].tick;
    for cue in cues.iter_mut().filter(|cue| cue.tick >= tick) {
        cue.time += seconds;
    }
    cues
}

fn warp(inputs: &str) -> Vec<Cue> {
    parse::<WarpScenario>("", inputs).unwrap().run().unwrap().events
}

#[test]
fn each_fade_lasts_a_second() {
    let logout = || sparse(&portal("0 logout"));
    for seconds in [-0.95, -0.15, 0.15, 1.0] {
        for end in ["state world_fade_in", "state off"] {
            let cues = shifted(sparse(&portal(TELEPORT)), end, seconds);
            assert_eq!(faults(&cues), [format!("duration at {end}")]);
        }
        for end in ["state tunnel_fade_in", "state tunnel"] {
            assert_eq!(faults(&shifted(logout(), end, seconds))[0], format!("duration at {end}"));
        }
    }
    for seconds in [-0.1, 0.125] {
        assert!(faults(&shifted(portal(TELEPORT), "state off", seconds)).is_empty());
    }
}

#[test]
fn the_hold_lasts_two_to_five_seconds_and_ends_in_the_window() {
    // It lasts 4.175 s.
    let held =
        |seconds| faults(&shifted(sparse(&portal(TELEPORT)), "state tunnel_fade_out", seconds));
    for seconds in [-4.175, -2.975, 2.975] {
        assert_eq!(held(seconds), ["duration at state tunnel_fade_out"]);
    }
    for seconds in [-2.175, -0.2, 0.3, 0.825] {
        assert_eq!(held(seconds), ["exit_window at state tunnel_fade_out"]);
    }
    assert!(held(0.1).is_empty());
}

#[test]
fn each_profile_has_its_own_lengths() {
    let mut exact = client();
    exact.tolerance = 0.0;
    let profiles =
        [("retail", Profile::Retail), ("openac", Profile::OpenAc), ("overlay", Profile::Overlay)];
    for (name, played) in profiles {
        let cues = portal_with(&format!("profile = '{name}'"), TELEPORT);
        for (_, claimed) in profiles {
            exact.profile = claimed;
            assert_eq!(
                faults_of(&cues, exact).is_empty(),
                claimed == played,
                "{name} as {claimed:?}"
            );
        }
    }
}

#[test]
fn the_drone_plays_once_a_loop() {
    let own = portal(TELEPORT);
    let at = first(&own, "drone");
    let (mut late, mut doubled, mut once) = (own.clone(), own.clone(), own.clone());
    late[at].time += 0.3;
    doubled.insert(at, own[at].clone());
    once.retain(|cue| !is(cue, "drone") || cue.time < 1.0);
    assert_eq!(faults(&late), ["drone_time at drone"]);
    assert_eq!(faults(&doubled), ["drone_time at drone"]);
    assert_eq!(faults(&once), ["drone_time at state world_fade_in"]);
    assert!(check::durations(&own, &client()).unchecked.is_empty());
    assert!(check::durations(&sparse(&own), &client()).unchecked[0].contains("drone"));
}

#[test]
fn a_cue_comes_with_its_change_of_state() {
    for words in ["exit_sound", "tunnel_hidden", "tunnel_shown", "login_complete"] {
        let mut cues = portal(TELEPORT);
        let at = first(&cues, words);
        cues[at].time += 0.4;
        assert_eq!(faults(&cues), [format!("cue_apart at {words}")]);
    }
    let mut slow = portal(TELEPORT);
    let at = first(&slow, "state tunnel_continue");
    slow[at].time += 0.4;
    assert_eq!(faults(&slow), ["cue_apart at state tunnel_continue"]);
}

#[test]
fn a_logout_may_stop_without_a_word_before_the_next_login() {
    let mut cues = portal("0 logout; 60 teleport entry='login'; 61 loaded");
    cues.retain(|cue| !(6.0..60.0).contains(&cue.time));
    assert!(faults(&cues).is_empty(), "{:?}", faults(&cues));
}

#[test]
fn the_warp_collapses_and_expands_in_its_time() {
    let own = || warp("0 death; 3 respawn");
    assert_eq!(faults(&shifted(own(), "state wait", -1.0)), ["duration at state wait"]);
    assert_eq!(faults(&shifted(own(), "state off", 0.5)), ["duration at state off"]);
    let short = warp("0 death; 3 respawn; 3.05 mission_end");
    let found = check::durations(&short, &client());
    assert!(found.breaches.is_empty() && found.unchecked[0].contains("mission"));
    let mut playing = client();
    playing.mission_may_end = false;
    assert_eq!(faults_of(&short, playing), ["duration at state off"]);
}

#[test]
fn a_client_with_uneven_ticks_passes_at_any_load() {
    let mut random = 1_u32;
    for rate in [15.0, 30.0, 60.0, 144.0] {
        for load in (0..240).map(|step| f64::from(step) * 0.0137) {
            let mut config = Config::default();
            config.gate = true;
            let mut sequencer = Sequencer::new(config);
            sequencer.begin(Entry::Portal);
            let (mut cues, mut now) = (Vec::new(), 100.0);
            while cues.is_empty() || sequencer.state() != State::Off {
                let events: Vec<Event> = sequencer.tick(now, now >= 100.0 + load);
                cues.extend(events.into_iter().map(|event| Cue::new(0, now, event)));
                random = random.wrapping_mul(214_013).wrapping_add(2_531_011);
                now += (0.5 + f64::from(random) / f64::from(u32::MAX)) / rate;
            }
            let mut uneven = Client::default();
            uneven.tick = 1.0 / rate;
            assert_eq!(check::durations(&cues, &uneven).breaches, [], "{load} s at {rate}");
        }
    }
}
