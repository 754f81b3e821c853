//! How long each state lasts, measured from the trace's own events.
//!
//! The lengths are stated here again, apart from the machines, so that each is a check on the other.

use super::Breach;
use super::animation::{Playhead, drones};
use crate::portal::{Entry, Outcome, Profile};
use crate::scenario::Cue;
use crate::{Event, State};

const FADE_SECONDS: f64 = 1.0;
/// OpenAC ends a collapse once the easing has reached step 90 of 99.
const OPENAC_COLLAPSE_SECONDS: f64 = 90.0 / 99.0;
pub(super) const SHORTEST_HOLD: f64 = 2.0;
pub(super) const LONGEST_HOLD: f64 = 5.0;
const WARP_COLLAPSE_SECONDS: f64 = 1.3;
const WARP_EXPANSION_SECONDS: f64 = 1.0;
/// The client keeps a fade's progress in a 32-bit float.
const ROUNDING: f64 = 1e-6;

/// What is known of the client that wrote a trace.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Client {
    /// Whose behaviour it follows.
    pub profile: Profile,
    /// Whether it leaves the tunnel on frames 69 to 75 only.
    pub narrow_window: bool,
    /// Whether the tunnel's animation has retail's 120 frames, with the drone on frame 2.
    pub retail_animation: bool,
    /// Whether the mission may have ended during a warp, which cuts an expansion short.
    pub mission_may_end: bool,
    /// The length of its tick in seconds. A state ends on a tick, so it may run over by this much.
    pub tick: f64,
    /// How many more seconds a time may be off, in either direction.
    pub tolerance: f64,
}

impl Default for Client {
    /// A retail client that ticks at least ten times a second.
    fn default() -> Self {
        Self {
            profile: Profile::Retail,
            narrow_window: false,
            retail_animation: true,
            mission_may_end: true,
            tick: 0.1,
            tolerance: 0.1,
        }
    }
}

impl Client {
    pub(super) fn slack(&self) -> f64 {
        self.tolerance + ROUNDING
    }

    /// The shortest and the longest time in a state, unless it waits for something.
    fn length(&self, state: State) -> Option<(f64, f64)> {
        use State::*;
        let exactly = |seconds| Some((seconds, seconds));
        match (state, self.profile) {
            (WorldFadeOut | TunnelFadeOut, Profile::OpenAc) => exactly(OPENAC_COLLAPSE_SECONDS),
            (WorldFadeOut | TunnelFadeIn | TunnelFadeOut | WorldFadeIn, _) => exactly(FADE_SECONDS),
            (TunnelContinue, Profile::Overlay) => exactly(SHORTEST_HOLD),
            (TunnelContinue, _) => Some((SHORTEST_HOLD, LONGEST_HOLD)),
            (Collapse, _) => exactly(WARP_COLLAPSE_SECONDS),
            (Expand, _) => exactly(WARP_EXPANSION_SECONDS),
            (Off | Tunnel | Wait, _) => None,
        }
    }
}

/// The result of [`durations`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Durations {
    /// The broken rules, in the order of the cues.
    pub breaches: Vec<Breach>,
    /// What could not be timed, each with the reason.
    pub unchecked: Vec<String>,
}

impl Durations {
    pub(super) fn broken(&mut self, rule: &'static str, cue: usize, message: String) {
        self.breaches.push(Breach { rule, cue, message });
    }

    pub(super) fn pass_over(&mut self, what: &str) {
        if !self.unchecked.iter().any(|told| told == what) {
            self.unchecked.push(what.into());
        }
    }
}

/// One stay in a state.
pub(super) struct Stay {
    pub state: State,
    /// The cue that began it, and the one that ended it or else the trace's last.
    pub first: usize,
    pub last: usize,
    pub began: f64,
    pub ended: f64,
    pub logout: bool,
    /// Whether it gave way to the next state of its flow, and so was not cut off.
    pub ran_out: bool,
}

impl Stay {
    /// The character screen can end a logout without a word, and the trace may go on long after.
    pub(crate) fn has_known_end(&self) -> bool {
        self.ran_out || !self.logout
    }
}

fn stays(cues: &[Cue], client: &Client) -> Vec<Stay> {
    use State::*;
    let cancels = times_of(cues, |event| matches!(event, Event::Cancelled { .. }));
    let mut stays: Vec<Stay> = Vec::new();
    let mut logout = false;
    for (index, cue) in cues.iter().enumerate() {
        let before = stays.last().map_or(Off, |stay| stay.state);
        let state = match cue.event {
            Event::State { state } if state != before => state,
            _ => continue,
        };
        if let Some(stay) = stays.last_mut() {
            (stay.last, stay.ended) = (index, cue.time);
            stay.ran_out = match (before, state) {
                // The character screen may cut a logout's last fade short.
                (WorldFadeIn, Off) if logout => {
                    cue.time - stay.began >= FADE_SECONDS - client.slack()
                }
                (WorldFadeIn | Expand, Off) => !has_time_near(&cancels, cue.time, client.slack()),
                (WorldFadeOut, TunnelFadeIn)
                | (TunnelFadeIn, Tunnel)
                | (Tunnel, TunnelContinue)
                | (TunnelContinue, TunnelFadeOut)
                | (TunnelFadeOut, WorldFadeIn)
                | (Collapse, Wait | Expand) => true,
                _ => false,
            };
        }
        match state {
            WorldFadeOut => logout = true,
            Off | Collapse => logout = false,
            Tunnel if before != TunnelFadeIn => logout = false,
            _ => {}
        }
        let last = cues.len() - 1;
        let (began, ended) = (cue.time, cues[last].time);
        stays.push(Stay { state, first: index, last, began, ended, logout, ran_out: false });
    }
    stays
}

/// The times of such events, in rising order.
fn times_of(cues: &[Cue], wanted: impl Fn(&Event) -> bool) -> Vec<f64> {
    let mut times: Vec<f64> =
        cues.iter().filter(|cue| wanted(&cue.event)).map(|cue| cue.time).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn has_time_near(times: &[f64], time: f64, reach: f64) -> bool {
    let first = times.partition_point(|&other| other < time - reach);
    times.get(first).is_some_and(|&other| other <= time + reach)
}

fn name(state: State) -> String {
    Event::State { state }.label()
}

fn check_length(stay: &Stay, client: &Client, found: &mut Durations) {
    let Some((shortest, longest)) = client.length(stay.state) else { return };
    let lasted = stay.ended - stay.began;
    let too_short = stay.ran_out && lasted < shortest - client.slack();
    let too_long = stay.has_known_end() && lasted > longest + client.tick + client.slack();
    if too_short && stay.state == State::Expand && client.mission_may_end {
        found.pass_over(
            "a short expansion of the warp, since the end of the mission may have cut it off. \
             Name the effect `warp` if the mission did not end",
        );
    } else if too_short || too_long {
        let expected = if shortest == longest {
            format!("{} s", (shortest * 1000.0).round() / 1000.0)
        } else {
            format!("{shortest} to {longest} s")
        };
        let message = format!(
            "{} lasts {lasted:.3} s; expected {expected}, with a tolerance of {} s and a tick of {:.3} s",
            name(stay.state),
            client.tolerance,
            client.tick
        );
        found.broken("duration", stay.last, message);
    } else if !stay.ran_out {
        found.pass_over(&format!("the full length of {}, where it was cut off", name(stay.state)));
    }
}

/// Checks that the events which belong to a change of state happen together with it.
fn check_companions(cues: &[Cue], stays: &[Stay], client: &Client, found: &mut Durations) {
    let starts = |states: &[State]| -> Vec<f64> {
        let stays = stays.iter().filter(|stay| states.contains(&stay.state));
        let mut times: Vec<f64> = stays.map(|stay| stay.began).collect();
        times.sort_by(f64::total_cmp);
        times
    };
    let (reveals, ends) = (starts(&[State::WorldFadeIn]), starts(&[State::Off]));
    let hides = starts(&[State::WorldFadeIn, State::Off]);
    let shows = starts(&[State::TunnelFadeIn, State::Tunnel]);
    let reach = client.tick + client.slack();
    for (index, cue) in cues.iter().enumerate() {
        let current = stays.partition_point(|stay| stay.first <= index).checked_sub(1);
        let current = current.map(|current| &stays[current]);
        let (times, state) = match cue.event {
            Event::ExitSound => (&reveals, State::WorldFadeIn),
            Event::TunnelHidden if current.is_some_and(Stay::has_known_end) => {
                (&hides, State::WorldFadeIn)
            }
            Event::TunnelShown => (&shows, State::Tunnel),
            Event::LoginComplete => (&ends, State::Off),
            _ => continue,
        };
        if !has_time_near(times, cue.time, reach) {
            let message =
                format!("{} does not come together with {}", cue.event.label(), name(state));
            found.broken("cue_apart", index, message);
        }
    }
}

/// The hold begins as soon as the player has been placed.
fn check_wait(cues: &[Cue], stay: &Stay, client: &Client, found: &mut Durations) {
    let mut committed = None;
    for cue in &cues[stay.first..=stay.last] {
        match cue.event {
            Event::Placement { outcome: Outcome::Committed, .. } => committed = Some(cue.time),
            Event::Begin { entry } if entry != Entry::Logout => committed = None,
            _ => {}
        }
    }
    let waited = committed.map_or(0.0, |time| stay.ended - time);
    if waited > client.tick + client.slack() {
        let message = format!(
            "the state is still tunnel {waited:.3} s after the committed placement; expected tunnel_continue at once"
        );
        found.broken("cue_apart", stay.last, message);
    }
}

/// Checks the timing of the fades, the hold, the exit window, the drone and the warp's phases.
///
/// It needs no scenario, so a load may take any time and a trace may have any number of teleports.
/// A state that a cancel, another teleport or the character screen cuts off is not a fault.
pub fn durations(cues: &[Cue], client: &Client) -> Durations {
    let mut found = Durations::default();
    let stays = stays(cues, client);
    if stays.is_empty() {
        found.pass_over(
            "every duration, since the trace has no change of state and no scenario was named",
        );
        return found;
    }
    for stay in &stays {
        check_length(stay, client, &mut found);
        if stay.state == State::Tunnel && !stay.logout {
            check_wait(cues, stay, client, &mut found);
        }
    }
    check_companions(cues, &stays, client, &mut found);
    let playheads = Playhead::all(cues, &stays, client);
    if !playheads.is_empty() && !client.retail_animation {
        found.pass_over(
            "the exit window and the drone, since the tunnel's animation is not retail's",
        );
    } else if !playheads.is_empty() {
        for playhead in &playheads {
            playhead.check_exits(client, &mut found);
        }
        drones(cues, &playheads, client, &mut found);
    }
    found.breaches.sort_by_key(|breach| breach.cue);
    found
}
