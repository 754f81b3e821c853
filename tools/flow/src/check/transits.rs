//! The rules of a portal arrival.

use std::collections::BTreeSet;
use std::mem::{discriminant, replace};

use super::{Allowance, Log, Monitor};
use crate::portal::{Entry, Outcome, arrival_steps};
use crate::scenario::Cue;
use crate::{Event, State, reached};

/// From a commit: the longest hold and two fades. Each may end a tick late.
const LONGEST_ARRIVAL: f64 = 7.0;

/// What has been seen of one transit. It lasts until the next begins. Indices are of cues.
#[derive(Default)]
struct Seen {
    logout: bool,
    began: Option<usize>,
    /// Whether it has had its `begin`, and its first state. They come in either order.
    announced: bool,
    entered: bool,
    /// Its first state and the time of that, until the enter sound is heard.
    silent: Option<(usize, f64)>,
    ready: bool,
    warned: bool,
    superseded: BTreeSet<u32>,
    committed_at: Option<f64>,
    /// How many of the steps after the commit lie behind.
    steps: usize,
    out_of_turn: bool,
    /// What came before any commit. It is held back, since a reveal without one would explain it.
    early_step: Option<usize>,
    early_acknowledgement: Option<usize>,
    acknowledged: bool,
    left_early: bool,
    overdue: bool,
    revealed: Option<usize>,
    exit_sound: bool,
    ended: Option<usize>,
    /// Whether it went off from the middle, so that no proper ending can be expected.
    cut_off: bool,
    cancelled: bool,
    unlocked: bool,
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
    state: State,
    locked: bool,
    /// The time of one that no transit has claimed.
    enter_sound: Option<f64>,
    seen: Seen,
}

fn is_cancel(event: &Event) -> bool {
    matches!(event, Event::Cancelled { .. })
}

fn is_end(event: &Event) -> bool {
    is_cancel(event) || *event == Event::State { state: State::Off }
}

impl Transits {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self {
            allowance,
            state: State::Off,
            locked: false,
            enter_sound: None,
            seen: Seen::default(),
        }
    }

    fn begin(&mut self, logout: bool, log: &mut Log) {
        self.finish(log);
        self.seen = Seen { logout, began: Some(log.cue), ..Seen::default() };
    }

    fn began_this_tick(&self, log: &Log) -> bool {
        self.seen.began.is_some_and(|cue| log.is_this_tick(cue))
    }

    fn announce(&mut self, entry: Entry, log: &mut Log) {
        if self.seen.announced || !self.seen.is_under_way() || !self.began_this_tick(log) {
            self.begin(entry == Entry::Logout, log);
            self.seen.entered = self.state == State::Tunnel;
        }
        self.seen.announced = true;
    }

    /// Whether a change of state is the first of a transit, which it then begins if need be.
    fn opens(&mut self, time: f64, before: State, log: &mut Log) -> bool {
        let awaited = self.seen.is_under_way() && !self.seen.entered;
        // A new transit cuts into the tunnel from anywhere, but a client that logs begins says so.
        let cuts_in = self.state == State::Tunnel
            && before != State::TunnelFadeIn
            && (!log.has(&Event::Begin { entry: Entry::Portal })
                || log.soon(|event| matches!(event, Event::Begin { .. })));
        if self.state == State::Off || !(awaited || cuts_in || before == State::Off) {
            return false;
        }
        if !awaited {
            self.begin(self.state == State::WorldFadeOut, log);
        }
        let heard = self
            .enter_sound
            .take()
            .is_some_and(|heard| reached(heard + self.allowance.seconds, time));
        (self.seen.entered, self.seen.silent) = (true, (!heard).then_some((log.cue, time)));
        true
    }

    fn enter(&mut self, time: f64, state: State, log: &mut Log) {
        use State::*;
        let before = replace(&mut self.state, state);
        let in_order = if self.opens(time, before, log) {
            state == if self.seen.logout { WorldFadeOut } else { Tunnel }
        } else if state == Off {
            self.seen.cancelled |= log.soon(is_cancel);
            self.seen.cut_off = before != WorldFadeIn;
            // The character screen cuts a logout off wherever it has got to.
            !self.seen.cut_off || self.seen.cancelled || self.seen.logout
        } else {
            matches!(
                (before, state),
                (WorldFadeOut, TunnelFadeIn)
                    | (TunnelFadeIn, Tunnel)
                    | (Tunnel, TunnelContinue)
                    | (TunnelContinue, TunnelFadeOut)
                    | (TunnelFadeOut, WorldFadeIn)
            )
        };
        let left_early = self.seen.left_early;
        match state {
            TunnelContinue | TunnelFadeOut => self.leave(log),
            WorldFadeIn => self.reveal(log),
            Off if self.seen.is_under_way() => {
                self.leave(log);
                self.seen.ended = Some(log.cue);
            }
            _ => {}
        }
        log.broken_if(
            !in_order && left_early == self.seen.left_early,
            "state_order",
            &format!("the state cannot go from {before:?} to {state:?} here"),
        );
    }

    fn leave(&mut self, log: &mut Log) {
        let seen = &mut self.seen;
        let early = !seen.logout
            && !seen.cancelled
            && seen.committed_at.is_none()
            && !log.soon(|event| {
                matches!(event, Event::Placement { outcome: Outcome::Committed, .. })
            });
        log.broken_if(
            early && !replace(&mut seen.left_early, true),
            "reveal_before_commit",
            "the tunnel is left without a committed placement",
        );
    }

    fn reveal(&mut self, log: &mut Log) {
        if !self.seen.cancelled && !log.soon(is_cancel) {
            self.leave(log);
            self.seen.revealed.get_or_insert(log.cue);
        }
    }

    fn place(&mut self, time: f64, destination: u32, outcome: Outcome, log: &mut Log) {
        let seen = &mut self.seen;
        log.broken_if(
            !replace(&mut seen.ready, true)
                && log.has(&Event::Ready)
                && !log.soon(|event| *event == Event::Ready),
            "placement_before_ready",
            "a placement is tried before the destination is ready",
        );
        log.broken_if(
            destination != 0 && seen.superseded.remove(&destination),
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
        let seen = &mut self.seen;
        // A correction publishes a pose too.
        let is_correction = place == 0
            && (seen.acknowledged
                || log.just(|event| matches!(event, Event::CorrectionPlacement { .. })));
        if !seen.is_under_way() || seen.logout || is_correction {
            return;
        }
        if seen.committed_at.is_none() {
            seen.early_step.get_or_insert(log.cue);
        } else if place < replace(&mut seen.steps, place + 1)
            && !replace(&mut seen.out_of_turn, true)
        {
            let order = steps.map(|step| step.label()).join(", ");
            let message =
                format!("{} is out of order; expected each of these once: {order}", event.label());
            log.broken_if(true, "arrival_order", &message);
        }
    }

    /// A login-complete is reported under one rule at most, which is the first that applies.
    fn complete(&mut self, log: &mut Log) {
        let seen = &mut self.seen;
        let (rule, message) = if seen.logout || seen.cancelled || seen.began.is_none() {
            (
                "stray_login_complete",
                "login-complete is sent for a logout, for a cancelled transit, or without any transit",
            )
        } else if replace(&mut seen.reported, true) {
            ("double_login_complete", "login-complete is sent twice")
        } else if seen.is_under_way() && !log.soon(is_end) {
            ("early_login_complete", "login-complete is sent before the state is off")
        } else if !seen.acknowledged && !seen.left_early {
            (
                "login_complete_before_acknowledgement",
                "login-complete is sent before the arrival is acknowledged",
            )
        } else {
            return;
        };
        log.broken_if(true, rule, message);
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
            Event::Begin { entry } => self.announce(entry, log),
            Event::State { state: State::Collapse | State::Wait | State::Expand } => {}
            Event::State { state } if state != self.state => self.enter(cue.time, state, log),
            Event::EnterSound => {
                let claimed = seen
                    .silent
                    .take_if(|(_, time)| reached(*time + self.allowance.seconds, cue.time));
                self.enter_sound = claimed.is_none().then_some(cue.time);
            }
            Event::TunnelHidden if !seen.logout => self.reveal(log),
            Event::ExitSound => log.broken_if(
                replace(&mut seen.exit_sound, true),
                "double_exit_sound",
                "the exit sound is played twice",
            ),
            Event::Locked => self.locked = true,
            Event::Unlocked => {
                (self.locked, seen.unlocked) = (false, true);
                log.broken_if(
                    seen.is_under_way() && !log.soon(is_end),
                    "unlocked_early",
                    "the lock is lifted before the flow has ended",
                );
            }
            // On a flow's first and last tick, only a logged lock says which came first.
            Event::InputApplied { .. } => log.broken_if(
                seen.is_under_way()
                    && (self.locked || !(self.began_this_tick(log) || log.soon(is_end))),
                "input_while_locked",
                "movement or a camera turn is applied during the flow",
            ),
            Event::Superseded { destination } => {
                seen.superseded.insert(destination);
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
                if seen.committed_at.is_none() && !seen.acknowledged {
                    seen.early_acknowledgement = Some(log.cue);
                }
                log.broken_if(
                    replace(&mut seen.acknowledged, true),
                    "double_acknowledgement",
                    "the arrival is acknowledged twice",
                );
            }
            Event::Cancelled { .. } => seen.cancelled = true,
            Event::LoginComplete => self.complete(log),
            Event::LogOff => seen.reported |= seen.logout,
            Event::Disconnected => seen.disconnected = true,
            ref other => self.step(other, log),
        }
    }

    fn finish(&mut self, log: &mut Log) {
        let seen = &self.seen;
        log.broken_at(
            seen.silent.map(|(cue, _)| cue),
            "missing_enter_sound",
            "a transit begins, and no enter sound is played",
        );
        log.broken_at(
            seen.early_step.filter(|_| !seen.left_early && !seen.out_of_turn),
            "arrival_order",
            "a step of the arrival comes before the commit",
        );
        log.broken_at(
            seen.early_acknowledgement.filter(|_| !seen.left_early),
            "acknowledgement_before_commit",
            "the arrival is acknowledged without a committed placement",
        );
        log.broken_at(
            seen.revealed.filter(|_| !seen.exit_sound),
            "missing_exit_sound",
            "the world is revealed, and no exit sound is played",
        );
        log.broken_at(
            seen.ended.filter(|_| !seen.logout && !seen.cut_off && !seen.reported),
            "missing_login_complete",
            "the world has faded in, and login-complete is never sent",
        );
        let logs_log_off = log.has(&Event::LogOff) || log.has(&Event::Disconnected);
        log.broken_at(
            seen.ended
                .filter(|_| seen.logout && logs_log_off && !(seen.reported && seen.disconnected)),
            "missing_log_off",
            "a logout ends without its message and a disconnect",
        );
        log.broken_at(
            seen.ended.filter(|_| log.has(&Event::Locked) && !seen.unlocked),
            "left_locked",
            "the flow has ended, and the lock is never lifted",
        );
    }
}
