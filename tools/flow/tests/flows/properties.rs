//! Random scenarios, held to the rules by logic that shares nothing with the checker.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use warpkit_flow::check::{self, Allowance, Client};
use warpkit_flow::portal::{Entry, Outcome, Profile};
use warpkit_flow::scenario::{Cue, PortalScenario, Timeline, WarpScenario};
use warpkit_flow::{Event, State};

use crate::{level, parse, sparse};

/// Inputs in time order. Many share a tick.
fn inputs(actions: &'static [&str]) -> impl Strategy<Value = String> {
    vec((select(&[0.0, 0.0, 0.02, 0.3, 0.7, 1.5, 4.0][..]), select(actions)), 1..20).prop_map(
        |inputs| {
            let mut time = 0.0;
            let timed = inputs.iter().map(|(gap, action)| {
                time += gap;
                action
                    .split(';')
                    .map(|action| format!("{time} {action}"))
                    .collect::<Vec<_>>()
                    .join(";")
            });
            timed.collect::<Vec<_>>().join(";")
        },
    )
}

/// Runs `test` with a tick rate and a time to cut at, and demands that each of the `reached`
/// labels came up at least ten times in the timelines that it returns.
fn for_all<S: Strategy>(
    strategy: S,
    reached: &[&str],
    test: impl Fn(S::Value, f64, f64) -> Vec<Cue>,
) {
    let config = Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1999),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let rates = prop_oneof![select(&[1.0, 30.0, 40.0, 60.0, 144.0][..]), 1.0..50.0];
    let counts = RefCell::new(BTreeMap::<String, usize>::new());
    let outcome =
        TestRunner::new(config).run(&(strategy, rates, 0.0..12.0), |(value, rate, cut)| {
            for cue in test(value, rate, cut) {
                *counts.borrow_mut().entry(cue.event.label()).or_default() += 1;
            }
            Ok(())
        });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    for words in reached {
        let count: usize = counts
            .borrow()
            .iter()
            .filter(|(label, _)| label.starts_with(words))
            .map(|(_, count)| count)
            .sum();
        assert!(count >= 10, "{words} came up {count} times");
    }
}

fn passes_the_checker(timeline: &Timeline, profile: Profile) {
    let mut allowance = Allowance::default();
    (allowance.profile, allowance.seconds) = (profile, 1.0 / timeline.tick_rate);
    let reread = |cue| serde_json::from_str(&serde_json::to_string(cue).unwrap()).unwrap();
    let cues: Vec<Cue> = timeline.events.iter().map(reread).collect();
    assert_eq!(cues, timeline.events);
    assert_eq!(check::rules(&cues, allowance), []);
    assert_eq!(check::rules(&sparse(&cues), allowance), []);
    let mut client = Client::default();
    (client.profile, client.tick, client.tolerance) = (profile, 1.0 / timeline.tick_rate, 0.0);
    assert_eq!(check::durations(&cues, &client).breaches, []);
    assert_eq!(check::durations(&sparse(&cues), &client).breaches, []);
    assert_eq!(check::timing(&cues, &timeline.events, 0.0), []);
}

fn reveals_follow_commits_and_complete_once(cues: &[Cue]) {
    for transit in cues.chunk_by(|_, next| !matches!(next.event, Event::Begin { .. })) {
        let find = |event: Event| transit.iter().position(|cue| cue.event == event);
        let logout = find(Event::Begin { entry: Entry::Logout }).is_some();
        let cancelled = transit.iter().any(|cue| matches!(cue.event, Event::Cancelled { .. }));
        let commit = transit.iter().position(|cue| {
            matches!(cue.event, Event::Placement { outcome: Outcome::Committed, .. })
        });
        let reveal = find(Event::State { state: State::WorldFadeIn })
            .or(find(Event::TunnelHidden).filter(|_| !cancelled));
        assert!(logout || reveal.is_none() || (commit.is_some() && commit < reveal));
        let completed = !logout && !cancelled && find(Event::State { state: State::Off }).is_some();
        let sent = transit.iter().filter(|cue| cue.event == Event::LoginComplete).count();
        assert_eq!(sent, usize::from(completed));
    }
}

fn corrections_end_once(cues: &[Cue]) {
    let mut open = BTreeSet::new();
    for cue in cues {
        match cue.event {
            Event::Correction { correction } => assert!(open.insert(correction)),
            Event::PositionSent { correction }
            | Event::CorrectionReplaced { correction }
            | Event::CorrectionDropped { correction } => assert!(open.remove(&correction)),
            _ => {}
        }
    }
    assert!(open.is_empty());
}

#[test]
fn random_transits_and_corrections_keep_the_rules() {
    let actions = &[
        "teleport",
        "teleport;loaded",
        "teleport entry='login';loaded",
        "teleport entry='death', cell=0x10100100",
        "loaded",
        "loaded",
        "impossible",
        "cancel",
        "logout",
        "control",
        "correction",
        "correction",
        "position",
        "position cell=0x30300001",
        "placement outcome='rejected', times=3",
        "placement outcome='contention'",
        "placement outcome='deferred';correction",
    ];
    let reached = [
        "login_complete",
        "begin login",
        "begin death",
        "log_off",
        "superseded",
        "cancelled",
        "placement rejected",
        "placement deferred",
        "input_ignored",
        "position_sent",
        "correction_replaced",
        "correction_dropped",
        "correction_placement rejected",
    ];
    let profiles = select(&[Profile::Retail, Profile::OpenAc, Profile::Overlay][..]);
    for_all(
        (inputs(actions), profiles, any::<[bool; 2]>()),
        &reached,
        |(inputs, profile, [gate, server_moves]), rate, cut| {
            // Loads at the end, one for each deferral that may be left, let everything finish.
            let last: f64 =
                inputs.rsplit(';').next().unwrap().split(' ').next().unwrap().parse().unwrap();
            let loads: String = (1..=inputs.matches("deferred").count() + 1)
                .map(|n| format!(";{} loaded", last + 4.0 * n as f64))
                .collect();
            let mut scenario: PortalScenario = parse("", &(inputs + &loads)).unwrap();
            (scenario.tick_rate, scenario.profile, scenario.gate, scenario.server_moves) =
                (rate, profile, gate, server_moves);
            let whole = scenario.run().unwrap();
            reveals_follow_commits_and_complete_once(&whole.events);
            corrections_end_once(&whole.events);
            passes_the_checker(&whole, profile);
            scenario.duration = Some(cut);
            passes_the_checker(&scenario.run().unwrap(), profile);
            whole.events
        },
    );
}

#[test]
fn random_pads_never_bounce_or_stick() {
    let actions = &[
        "p>a",
        "p>b",
        "q>a",
        "q>b",
        "q>c",
        "r>a",
        "r>c",
        "r>d",
        "step_off actor='p'",
        "step_off actor='q'",
        "die actor='p'",
        "join actor='r'",
        "shoot pad='a'",
        "shoot pad='b'",
        "disable pad='b'",
        "enable pad='b'",
    ];
    let settings = || {
        select(
            &[
                "",
                "occupancy = 'block'",
                "departure_cooldown = 0",
                "arrival_cooldown = 1e-12",
                "radius = 90",
                "shove_damage = 100",
            ][..],
        )
    };
    let reached = ["moved", "blocked", "shoved", "shot", "died", "pad_state a r"];
    for_all((inputs(actions), settings(), settings()), &reached, |(inputs, a, b), rate, cut| {
        let mut scenario = level(a, b, "", &format!("{inputs}; 80 enable pad='b'"));
        scenario.tick_rate = rate;
        let whole = scenario.run().unwrap();
        let (mut stepped_on, mut looks) = (BTreeSet::new(), BTreeMap::new());
        for cue in &whole.events {
            match &cue.event {
                Event::SteppedOn { pad, actor } => assert!(stepped_on.insert((actor, pad))),
                Event::SteppedOff { pad, actor } => drop(stepped_on.remove(&(actor, pad))),
                Event::Moved { actor, from, .. } => {
                    assert!(stepped_on.remove(&(actor, from)), "a bounce")
                }
                Event::PadState { pad, ready, .. } => drop(looks.insert(pad, *ready)),
                _ => {}
            }
        }
        assert!(whole.settled && looks.values().all(|ready| *ready));
        // Only an occupied exit keeps anyone waiting for good.
        assert!(
            a.contains("block")
                || b.contains("block")
                || stepped_on.iter().all(|(_, pad)| *pad == "d")
        );
        passes_the_checker(&whole, Profile::Retail);
        scenario.duration = Some(cut);
        passes_the_checker(&scenario.run().unwrap(), Profile::Retail);
        whole.events
    });
}

#[test]
fn random_warps_always_lift_the_mask() {
    let actions = &["death", "death", "death", "respawn", "mission_end", "no_drop_zone"];
    for_all(
        inputs(actions),
        &["world_masked", "wait_timed_out", "state expand"],
        |inputs, rate, cut| {
            let mut scenario: WarpScenario = parse("", &inputs).unwrap();
            scenario.tick_rate = rate;
            let whole = scenario.run().unwrap();
            let times = |event: Event| {
                whole
                    .events
                    .iter()
                    .filter(|cue| cue.event == event)
                    .map(|cue| cue.time)
                    .collect::<Vec<_>>()
            };
            let (on, off) = (times(Event::WorldMasked), times(Event::WorldUnmasked));
            assert!(whole.settled && on.len() == off.len());
            assert!(
                on.iter().zip(off).all(|(on, off)| (0.0..12.0 + 1.0 / rate).contains(&(off - on)))
            );
            passes_the_checker(&whole, Profile::Retail);
            scenario.duration = Some(cut);
            passes_the_checker(&scenario.run().unwrap(), Profile::Retail);
            whole.events
        },
    );
}
