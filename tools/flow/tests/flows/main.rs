//! The state machines and the checker, through their public interface.

mod arrival;
mod corrections;
mod durations;
mod faults;
mod pads;
mod properties;
mod scenarios;
mod worked;

use serde::de::DeserializeOwned;
use warpkit_flow::scenario::{Cue, PadScenario, PortalScenario};

/// `inputs` is a list like `0 teleport; 0.5 placement outcome='rejected', times=2`.
fn parse<T: DeserializeOwned>(settings: &str, inputs: &str) -> Result<T, toml::de::Error> {
    let tables = inputs.split(';').map(|input| {
        let mut words = input.trim().splitn(3, ' ');
        let (time, action) = (words.next().unwrap(), words.next().unwrap());
        let fields = words.next().map_or(String::new(), |fields| format!(", {fields}"));
        format!("{{ time = {time}, do = '{action}'{fields} }}")
    });
    toml::from_str(&format!("input = [{}]\n{settings}", tables.collect::<Vec<_>>().join(", ")))
}

fn portal_with(settings: &str, inputs: &str) -> Vec<Cue> {
    parse::<PortalScenario>(settings, inputs).unwrap().run().unwrap().events
}

fn portal(inputs: &str) -> Vec<Cue> {
    portal_with("", inputs)
}

/// Pads `a` and `b` lead to each other and `c` to `b`, while `d` only receives. The arguments are
/// further settings of `a`, of `b`, and of the second of the actors `p`, `q` and `r`.
fn level(a: &str, b: &str, q: &str, inputs: &str) -> PadScenario {
    let settings = format!(
        "[[pad]]\nname = 'a'\ntarget = 'b'\n{a}
        [[pad]]\nname = 'b'\ntarget = 'a'\nposition = [1000, 0, 0]\n{b}
        [[pad]]\nname = 'c'\ntarget = 'b'\nposition = [2000, 0, 0]
        [[pad]]\nname = 'd'\nposition = [3000, 0, 0]
        [[actor]]\nname = 'p'\n[[actor]]\nname = 'q'\n{q}\n[[actor]]\nname = 'r'"
    );
    // `p>a` is short for a step onto a pad.
    let inputs: Vec<String> = inputs
        .split(';')
        .map(|input| match input.split_once('>') {
            Some((before, after)) => {
                let (time, actor) = before.trim().split_once(' ').unwrap();
                format!("{time} step_on actor='{actor}', pad='{}'{}", &after[..1], &after[1..])
            }
            None => input.into(),
        })
        .collect();
    parse(&settings, &inputs.join(";")).unwrap()
}

/// Whether the cue's label starts with these whole words.
fn is(cue: &Cue, words: &str) -> bool {
    format!("{} ", cue.event.label()).starts_with(&format!("{words} "))
}

fn ticks(cues: &[Cue], words: &str) -> Vec<u64> {
    cues.iter().filter(|cue| is(cue, words)).map(|cue| cue.tick).collect()
}

fn labels_at(cues: &[Cue], tick: u64) -> String {
    let labels = cues.iter().filter(|cue| cue.tick == tick).map(|cue| cue.event.label());
    labels.collect::<Vec<_>>().join(", ")
}

/// Each pair is the start of a label, and every tick that has one.
#[track_caller]
fn expect(cues: &[Cue], expected: &[(&str, &[u64])]) {
    for (words, at) in expected {
        assert_eq!(ticks(cues, words), *at, "{words}");
    }
}

/// The trace of a client that logs little.
fn sparse(cues: &[Cue]) -> Vec<Cue> {
    let kinds = [
        "state",
        "enter_sound",
        "exit_sound",
        "placement",
        "acknowledged",
        "login_complete",
        "input_applied",
        "cancelled",
    ];
    let logged = |cue: &&Cue| {
        let label = cue.event.label();
        label.split(' ').next().is_some_and(|kind| kinds.contains(&kind))
    };
    cues.iter().filter(logged).cloned().collect()
}
