//! The rules that follow from the tunnel's animation: when the hold ends, and when the drone plays.

use super::durations::{Client, Durations, LONGEST_HOLD, SHORTEST_HOLD, Stay};
use crate::portal::{FRAMES_PER_SECOND, Profile};
use crate::scenario::Cue;
use crate::{Event, State};

/// Frames 1 to 119 loop.
const LOOP_FRAMES: f64 = 119.0;
const LOOP_SECONDS: f64 = LOOP_FRAMES / FRAMES_PER_SECOND;
/// The drone plays as the animation leaves frame 2.
const DRONE_SECONDS: f64 = 2.0 / FRAMES_PER_SECOND;
/// Retail advances the animation only once this much time has built up.
const GATE_SECONDS: f64 = 1.0 / 30.0;
const WIDE_WINDOW: Window = Window { first: 68, last: 76 };
const NARROW_WINDOW: Window = Window { first: 69, last: 75 };

/// The frames on which the hold may end.
#[derive(Clone, Copy)]
struct Window {
    first: u32,
    last: u32,
}

impl Window {
    /// The seconds into a loop at which its first frame shows.
    fn opens(self) -> f64 {
        f64::from(self.first - 1) / FRAMES_PER_SECOND
    }

    fn length(self) -> f64 {
        f64::from(self.last + 1 - self.first) / FRAMES_PER_SECOND
    }
}

/// The longest time between two steps of the animation.
fn step(client: &Client) -> f64 {
    client.tick + GATE_SECONDS
}

/// One showing of the tunnel. Its animation runs on through a second teleport.
pub(super) struct Playhead<'a> {
    stays: &'a [Stay],
    /// When frame 1 showed, and by how much it may have been later than that.
    began: f64,
    doubt: f64,
}

impl<'a> Playhead<'a> {
    pub(crate) fn all(cues: &[Cue], stays: &'a [Stay], client: &Client) -> Vec<Self> {
        use State::*;
        let shows = |stay: &Stay| {
            matches!(stay.state, TunnelFadeIn | Tunnel | TunnelContinue | TunnelFadeOut)
        };
        let runs = stays.chunk_by(|a, b| shows(a) && shows(b) && a.logout == b.logout);
        let mut playheads = Vec::new();
        // A trace that starts in the middle of the tunnel does not tell when the animation began.
        for stays in runs.filter(|run| matches!(run[0].state, TunnelFadeIn | Tunnel)) {
            let first = &stays[0];
            let shown =
                cues[first.first..=first.last].iter().find(|cue| cue.event == Event::TunnelShown);
            // A logout shows the tunnel on the tick after its change of state.
            let (began, doubt) = match (first.state, shown) {
                (TunnelFadeIn, Some(shown)) => (shown.time, 0.0),
                (TunnelFadeIn, None) => (first.began, client.tick),
                _ => (first.began, 0.0),
            };
            playheads.push(Self { stays, began, doubt });
        }
        playheads
    }

    /// The time up to which the tunnel is known to have shown, and the cue that tells it.
    fn end(&self) -> (f64, usize) {
        let stay = &self.stays[self.stays.len() - 1];
        if stay.has_known_end() { (stay.ended, stay.last) } else { (stay.began, stay.first) }
    }

    pub(crate) fn check_exits(&self, client: &Client, found: &mut Durations) {
        if client.profile == Profile::Overlay {
            return;
        }
        for hold in self.stays.iter().filter(|stay| stay.state == State::TunnelContinue) {
            let lasted = hold.ended - hold.began;
            // Any other length has been reported as such.
            let lengths =
                SHORTEST_HOLD - client.slack()..=LONGEST_HOLD + client.tick + client.slack();
            if hold.ran_out && lengths.contains(&lasted) {
                self.check_exit(hold, client, found);
            }
        }
    }

    fn check_exit(&self, hold: &Stay, client: &Client, found: &mut Durations) {
        let is_narrow = client.narrow_window || client.profile == Profile::OpenAc;
        let window = if is_narrow { NARROW_WINDOW } else { WIDE_WINDOW };
        let Window { first, last } = window;
        let (slack, step) = (client.slack(), step(client));
        let left = hold.ended - self.began;

        // The client tests the frame that it drew on the tick before, which may be a step old.
        let into_window = (left - window.opens() + slack).rem_euclid(LOOP_SECONDS);
        let in_window = into_window <= window.length() + step + self.doubt + 2.0 * slack;
        if !in_window && hold.ended - hold.began < LONGEST_HOLD - slack {
            let frame = 1.0 + (left * FRAMES_PER_SECOND).floor().rem_euclid(LOOP_FRAMES);
            let message = format!(
                "the hold ends on about frame {frame} of the animation; expected frames {first} to {last}"
            );
            return found.broken("exit_window", hold.last, message);
        }

        // Only a window that is sure to have been seen counts as missed, whichever the client uses.
        let sure = NARROW_WINDOW.length() - step;
        if sure < 0.0 {
            return found.pass_over(
                "whether the hold ends at its first chance, since a tick this long can miss the exit window",
            );
        }
        let free = hold.began + SHORTEST_HOLD + slack - self.began;
        let loops = ((free - NARROW_WINDOW.opens() - sure) / LOOP_SECONDS).ceil();
        let chance = free.max(NARROW_WINDOW.opens() + loops * LOOP_SECONDS);
        if left > chance + step + client.tick + self.doubt + slack {
            let message = format!(
                "the hold goes on {:.3} s past its first chance to end, on frames {first} to {last}",
                left - chance
            );
            found.broken("exit_window", hold.last, message);
        }
    }

    /// One showing breaks the rule once at most, since all its later drones would be out of step too.
    fn check_drones(&self, heard: &[(usize, f64)], client: &Client, found: &mut Durations) {
        let lateness = step(client) + self.doubt + client.slack();
        let (end, last_cue) = self.end();
        let last_stay = &self.stays[self.stays.len() - 1];
        let mut due = self.began + DRONE_SECONDS;
        for &(cue, time) in heard {
            let message = if time > last_stay.ended + client.slack() {
                "the drone starts after the tunnel has gone".into()
            } else if time < due - client.slack() || time > due + lateness {
                format!("the drone is due at {due:.3} s, as the animation leaves frame 2")
            } else {
                due += LOOP_SECONDS;
                continue;
            };
            return found.broken("drone_time", cue, message);
        }
        if due + lateness < end {
            let message = format!("the drone is due at {due:.3} s, and never comes");
            found.broken("drone_time", last_cue, message);
        }
    }
}

pub(super) fn drones(cues: &[Cue], playheads: &[Playhead], client: &Client, found: &mut Durations) {
    let mut heard = vec![Vec::new(); playheads.len()];
    for (index, cue) in cues.iter().enumerate() {
        if matches!(cue.event, Event::Drone { .. }) {
            let begun = playheads.partition_point(|playhead| playhead.stays[0].first < index);
            heard[begun.saturating_sub(1)].push((index, cue.time));
        }
    }
    if heard.iter().all(Vec::is_empty) {
        return found.pass_over("the drone, since the trace has no `drone`");
    }
    for (playhead, heard) in playheads.iter().zip(heard) {
        playhead.check_drones(&heard, client, found);
    }
}
