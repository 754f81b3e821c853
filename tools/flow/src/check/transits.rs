//! The rules of a portal arrival.

use std::mem::{discriminant, replace};

use super::{Allowance, Log, Monitor};
use crate::portal::{Entry, Outcome, arrival_steps};
use crate::scenario::Cue;
use crate::{Event, State};

/// From a commit: the longest hold and two fades. Each may end a tick late.
const LONGEST_ARRIVAL: f64 = 7.0;

/// What has been seen of one transit. It lasts until the next begins. Indices are of cues.
#[derive(Default)]
struct Seen {
    logout: bool,
    began: Option<usize>,
    ready: bool,
    warned: bool,
    superseded: Vec<u32>,
    committed_at: Option<f64>,
    /// How many of the steps after the commit lie behind.
    steps: usize,
    acknowledged: bool,
    left_early: bool,
    overdue: bool,
    revealed: Option<usize>,
    exit_sound: bool,
    ended: Option<usize>,
    cancelled: bool,
    /// By login-complete, or by the log-off.
    reported: bool,
    disconnected: bool,
}

impl Seen {
    fn is_under_way(&self) -> bool {
        self.began.is_some() && self.ended.is_none() && !self.cancelled
    }
}

pub(super) struct Transits {
    allowance: Allowance,
    logs_readiness: bool,
    state: State,
    locked: bool,
    enter_sound: bool,
    seen: Seen,
}

impl Transits {
    pub fn new(cues: &[Cue], allowance: Allowance) -> Self {
        let logs_readiness = cues.iter().any(|cue| cue.event == Event::Ready);
        Self {
            allowance,
            logs_readiness,
            state: State::Off,
            locked: false,
            enter_sound: false,
            seen: Seen::default(),
        }
    }

    fn begin(&mut self, logout: bool, log: &mut Log) {
        self.finish(log);
        self.seen = Seen { logout, began: Some(log.cue), ..Seen::default() };
    }

    fn enter(&mut self, state: State, log: &mut Log) {
        use State::*;
        let before = replace(&mut self.state, state);
        if before == Off && state != Off && !self.seen.is_under_way() {
            self.begin(state == WorldFadeOut, log);
        }
        let in_order = match (before, state) {
            (Off, WorldFadeOut) => self.seen.logout,
            (TunnelFadeIn, Tunnel) => true,
            // A new transit cuts into the tunnel from anywhere.
            (_, Tunnel) => !self.seen.logout && self.seen.committed_at.is_none(),
            (_, Off) => before == WorldFadeIn || self.seen.cancelled,
            pair => matches!(
                pair,
                (WorldFadeOut, TunnelFadeIn)
                    | (Tunnel, TunnelContinue)
                    | (TunnelContinue, TunnelFadeOut)
                    | (TunnelFadeOut, WorldFadeIn)
            ),
        };
        log.broken_if(
            !in_order,
            "state_order",
            &format!("the state cannot go from {before:?} to {state:?} here"),
        );
        match state {
            TunnelContinue | TunnelFadeOut => self.leave(log),
            WorldFadeIn => self.reveal(log),
            Off if self.seen.is_under_way() => self.seen.ended = Some(log.cue),
            _ => {}
        }
    }

    fn leave(&mut self, log: &mut Log) {
        let seen = &mut self.seen;
        let early = !seen.logout && !seen.cancelled && seen.committed_at.is_none();
        log.broken_if(
            early && !replace(&mut seen.left_early, true),
            "reveal_before_commit",
            "the tunnel is left without a committed placement",
        );
    }

    fn reveal(&mut self, log: &mut Log) {
        self.leave(log);
        if !self.seen.cancelled {
            self.seen.revealed.get_or_insert(log.cue);
        }
    }

    fn place(&mut self, time: f64, destination: u32, outcome: Outcome, log: &mut Log) {
        let seen = &mut self.seen;
        log.broken_if(
            self.logs_readiness && !seen.ready,
            "placement_before_ready",
            "a placement is tried before the destination is ready",
        );
        log.broken_if(
            destination != 0 && seen.superseded.contains(&destination),
            "superseded_placed",
            "a destination that was replaced is placed",
        );
        log.broken_if(
            seen.committed_at.is_some(),
            "placed_twice",
            "a placement is tried after one has committed",
        );
        if outcome == Outcome::Committed {
            seen.committed_at = Some(time);
        }
    }

    fn step(&mut self, event: &Event, log: &mut Log) {
        let steps = arrival_steps(self.allowance.profile, 0.0);
        let Some(place) = steps.iter().position(|step| discriminant(step) == discriminant(event))
        else {
            return;
        };
        if self.seen.is_under_way() && !self.seen.logout {
            let in_order = self.seen.committed_at.is_some() && place >= self.seen.steps;
            let order = || steps.iter().map(Event::label).collect::<Vec<_>>().join(", ");
            // A correction publishes a pose too, once the arrival is done.
            let is_correction = place == 0 && self.seen.acknowledged;
            log.broken_if(
                !in_order && !is_correction,
                "arrival_order",
                &format!(
                    "{} is out of turn; expected a commit, then once each {}",
                    event.label(),
                    order()
                ),
            );
            self.seen.steps = self.seen.steps.max(place + 1);
        }
    }

    fn complete(&mut self, log: &mut Log) {
        let seen = &mut self.seen;
        log.broken_if(
            seen.logout || seen.cancelled,
            "stray_login_complete",
            "login-complete is sent for a logout or a cancelled transit",
        );
        log.broken_if(
            replace(&mut seen.reported, true),
            "double_login_complete",
            "login-complete is sent twice",
        );
        log.broken_if(
            !seen.acknowledged && !seen.logout,
            "login_complete_before_acknowledgement",
            "login-complete is sent before the arrival is acknowledged",
        );
    }
}

impl Monitor for Transits {
    fn see(&mut self, cue: &Cue, log: &mut Log) {
        let seen = &mut self.seen;
        let due = seen
            .committed_at
            .map_or(f64::INFINITY, |time| time + LONGEST_ARRIVAL + 4.0 * self.allowance.seconds);
        let late = seen.is_under_way() && cue.time > due;
        log.broken_if(
            late && !replace(&mut seen.overdue, true),
            "stuck_in_tunnel",
            "the world is not back 7 s after the commit",
        );
        match cue.event {
            Event::Begin { entry } => self.begin(entry == Entry::Logout, log),
            Event::State { state: State::Collapse | State::Wait | State::Expand } => {}
            Event::State { state } if state != self.state => self.enter(state, log),
            Event::EnterSound => self.enter_sound = true,
            Event::TunnelShown => log.broken_if(
                !replace(&mut self.enter_sound, false),
                "missing_enter_sound",
                "the tunnel is shown, and no enter sound was played",
            ),
            Event::TunnelHidden => self.reveal(log),
            Event::ExitSound => log.broken_if(
                replace(&mut seen.exit_sound, true),
                "double_exit_sound",
                "the exit sound is played twice",
            ),
            Event::Locked => self.locked = true,
            Event::Unlocked => {
                self.locked = false;
                log.broken_if(
                    seen.is_under_way(),
                    "unlocked_early",
                    "the lock is lifted before the flow has ended",
                );
            }
            Event::InputApplied { .. } => log.broken_if(
                self.locked || seen.is_under_way(),
                "input_while_locked",
                "movement or a camera turn is applied during the flow",
            ),
            Event::Superseded { destination } => {
                seen.superseded.push(destination);
                (seen.ready, seen.warned) = (false, false);
            }
            Event::Ready => seen.ready = true,
            Event::LoadWarning => log.broken_if(
                replace(&mut seen.warned, true),
                "double_load_warning",
                "one destination raises two warnings",
            ),
            Event::Placement { destination, outcome } => {
                self.place(cue.time, destination, outcome, log)
            }
            Event::Acknowledged => {
                log.broken_if(
                    seen.committed_at.is_none(),
                    "acknowledgement_before_commit",
                    "the arrival is acknowledged without a committed placement",
                );
                log.broken_if(
                    replace(&mut seen.acknowledged, true),
                    "double_acknowledgement",
                    "the arrival is acknowledged twice",
                );
            }
            Event::Cancelled { .. } => seen.cancelled = true,
            Event::LoginComplete => {
                log.broken_if(
                    seen.is_under_way(),
                    "early_login_complete",
                    "login-complete is sent before the state is off",
                );
                self.complete(log);
            }
            Event::LogOff => seen.reported |= seen.logout,
            Event::Disconnected => seen.disconnected = true,
            ref other => self.step(other, log),
        }
    }

    fn finish(&mut self, log: &mut Log) {
        let seen = &self.seen;
        log.broken_at(
            seen.revealed.filter(|_| !seen.exit_sound),
            "missing_exit_sound",
            "the world is revealed, and no exit sound is played",
        );
        log.broken_at(
            seen.ended.filter(|_| !seen.logout && !seen.reported),
            "missing_login_complete",
            "the world has faded in, and login-complete is never sent",
        );
        log.broken_at(
            seen.ended.filter(|_| seen.logout && !(seen.reported && seen.disconnected)),
            "missing_log_off",
            "a logout ends without its message and a disconnect",
        );
        log.broken_at(
            seen.ended.filter(|_| self.locked),
            "left_locked",
            "the flow has ended, and the lock is never lifted",
        );
    }
}
