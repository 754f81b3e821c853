//! Decides what a trace's times are held to: a scenario's cues, or the lengths of its own states.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;

use warpkit_flow::check::{self, Client, Durations};
use warpkit_flow::portal::Profile;
use warpkit_flow::scenario::PortalScenario;
use warpkit_flow::{Event, State};

use super::Header;
use crate::frames::timeline::{Cue, Flow, Scenario, Timeline};

fn is_given(scenario: &Scenario, names: &[&str]) -> bool {
    scenario.given.iter().flatten().any(|(name, _)| names.contains(&name.as_str()))
}

/// Whether it says when things happen. An effect says so only through these parameters.
fn fixes_times(scenario: &Scenario) -> bool {
    match (&scenario.given, &scenario.flow) {
        (None, _) | (_, Flow::Pads(_) | Flow::Script { .. }) => true,
        (_, Flow::Portal(_)) => is_given(scenario, &["load", "entry", "lead", "player"]),
        (_, Flow::Warp(_)) => is_given(scenario, &["respawn", "mission_end", "drop_zone"]),
    }
}

/// Whether one of our own timelines keeps the times that retail's animation gives. The animation
/// of other data may have another length, or its sound on another frame.
pub(super) fn fits_retail_animation(timeline: &Timeline, profile: Option<Profile>) -> bool {
    let mut client = Client::default();
    client.profile = profile.unwrap_or_default();
    (client.tick, client.tolerance) = (1.0 / timeline.tick_rate, 0.0);
    check::durations(&timeline.events, &client).breaches.is_empty()
}

/// The ticks a second, from the header or else from the cues' tick numbers.
fn tick_rate(header: &Header, cues: &[Cue]) -> Option<f64> {
    let (first, last) = (cues.first()?, cues.last()?);
    let counted = last.tick.saturating_sub(first.tick) as f64 / (last.time - first.time);
    header.tick_rate.or(Some(counted).filter(|rate| rate.is_finite() && *rate > 0.0))
}

fn client(header: &Header, cues: &[Cue], effect: Option<(&Scenario, &Timeline)>) -> Client {
    let mut client = Client::default();
    client.profile = header.profile.unwrap_or_default();
    client.retail_animation = header.retail_animation.unwrap_or(true);
    let mut rate = tick_rate(header, cues);
    if let Some((scenario, timeline)) = effect {
        client.mission_may_end = false;
        client.retail_animation &= fits_retail_animation(timeline, scenario.profile());
        if let Flow::Portal(portal) = &scenario.flow {
            client.narrow_window = portal.narrow_window;
            if is_given(scenario, &["profile"]) {
                client.profile = portal.profile;
            }
        }
        // The effect's default rate says nothing of this client, but one that the user chose does.
        if timeline.tick_rate != PortalScenario::default().tick_rate {
            rate = Some(timeline.tick_rate);
        }
    }
    if let Some(rate) = rate {
        client.tick = 1.0 / rate.max(1.0);
    }
    client
}

/// Whether the trace follows that flow to its end at least once. A logout need not reach the end.
fn plays_through(flow: &Flow, cues: &[Cue]) -> bool {
    let opening = if matches!(flow, Flow::Warp(_)) { State::Collapse } else { State::Tunnel };
    let mut opened = false;
    for cue in cues {
        match cue.event {
            Event::State { state: State::WorldFadeOut } if opening == State::Tunnel => return true,
            Event::State { state: State::Off } if opened => return true,
            Event::State { state } => opened |= state == opening,
            _ => {}
        }
    }
    false
}

fn against_timeline(cues: &[Cue], timeline: &Timeline, tolerance: f64) -> Durations {
    let mut found = Durations::default();
    found.breaches = check::timing(cues, &timeline.events, tolerance);
    let logged: HashSet<_> = cues.iter().map(|cue| discriminant(&cue.event)).collect();
    let mut absent = BTreeSet::new();
    for cue in timeline.events.iter().filter(|cue| !logged.contains(&discriminant(&cue.event))) {
        absent.extend(cue.event.label().split(' ').next().map(|name| format!("`{name}`")));
    }
    if !absent.is_empty() {
        let names = Vec::from_iter(absent).join(", ");
        found.unchecked.push(format!("the times of {names}, which the trace never logs"));
    }
    found
}

pub(super) fn check(
    header: &Header,
    cues: &[Cue],
    expected: Option<(&Scenario, &Timeline)>,
    tolerance: f64,
) -> Durations {
    if let Some((scenario, timeline)) = expected {
        // The timeline names the cues that a trace lacks if it stops short or is of another flow.
        if fixes_times(scenario) || !plays_through(&scenario.flow, cues) {
            return against_timeline(cues, timeline, tolerance);
        }
    }
    let mut client = client(header, cues, expected);
    client.tolerance = tolerance;
    check::durations(cues, &client)
}
