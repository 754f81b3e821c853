//! The translocation warp of the BattleTech pods, between death and respawn.

use crate::{Event, State, reached};

const COLLAPSE_SECONDS: f64 = 1.3;
/// The world never stays masked for longer, whether or not a respawn comes.
pub(crate) const LONGEST_WAIT: f64 = 12.0;
const EXPAND_SECONDS: f64 = 1.0;
/// The expansion ends at this many times the scale that the collapse began at.
const OVERSHOOT: f64 = 1.5;

/// Something that happens to the pilot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// The pilot dies, which starts the warp.
    Death,
    /// The pilot respawns. During the collapse, this takes effect when the collapse ends.
    Respawn,
    /// The mission ends, which stops the warp at once.
    MissionEnd,
    /// There is nowhere to respawn, which stops the warp at once.
    NoDropZone,
}

/// What to draw after a tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The warp's state. While it is [`State::Off`], there is no vortex.
    pub state: State,
    /// The factor on the size of the vortex, which is 1 during the wait.
    pub scale: f64,
    /// How far the vortex is shifted to the right and upward.
    pub wobble: [f64; 2],
    /// Whether the world's render passes are hidden.
    pub masked: bool,
}

/// The warp's lifecycle. Call [`Warp::tick`] once a frame.
#[derive(Debug, Clone, Default)]
pub struct Warp {
    state: State,
    state_began: f64,
    respawned: bool,
    now: f64,
}

impl Warp {
    /// Advances to `now`, in seconds, with what has happened since the last tick.
    pub fn tick(&mut self, now: f64, inputs: &[Input]) -> Vec<Event> {
        self.now = now;
        let mut events = Vec::new();
        for input in inputs {
            match (input, self.state) {
                (Input::Death, State::Off | State::Expand) => {
                    self.respawned = false;
                    self.enter(State::Collapse, &mut events);
                }
                (Input::Death | Input::Respawn, _) => self.respawned = *input == Input::Respawn,
                (Input::MissionEnd | Input::NoDropZone, State::Off) => {}
                (Input::MissionEnd | Input::NoDropZone, _) => self.enter(State::Off, &mut events),
            }
        }
        let elapsed = now - self.state_began;
        match self.state {
            State::Collapse if reached(elapsed, COLLAPSE_SECONDS) => {
                self.enter(if self.respawned { State::Expand } else { State::Wait }, &mut events);
            }
            State::Wait if self.respawned => self.enter(State::Expand, &mut events),
            State::Wait if reached(elapsed, LONGEST_WAIT) => {
                events.push(Event::WaitTimedOut);
                self.enter(State::Expand, &mut events);
            }
            State::Expand if reached(elapsed, EXPAND_SECONDS) => {
                self.enter(State::Off, &mut events)
            }
            _ => {}
        }
        events
    }

    /// Returns the state after the last tick.
    pub fn state(&self) -> State {
        self.state
    }

    /// Returns what to draw after the last tick. `start_scale` is the scale at which the collapse
    /// begins, which is 100 in the pods.
    pub fn view(&self, start_scale: f64) -> View {
        let elapsed = self.now - self.state_began;
        let scale = match self.state {
            State::Collapse => start_scale + (1.0 - start_scale) * elapsed / COLLAPSE_SECONDS,
            State::Expand => 1.0 + (OVERSHOOT * start_scale - 1.0) * elapsed / EXPAND_SECONDS,
            _ => 1.0,
        };
        let masked = self.state == State::Wait;
        let wobble = [2.0 * libm::cos(3.33 * self.now), 2.0 * libm::sin(2.5 * self.now)];
        View { state: self.state, scale, wobble: if masked { wobble } else { [0.0; 2] }, masked }
    }

    fn enter(&mut self, state: State, events: &mut Vec<Event>) {
        if self.state == State::Wait {
            events.push(Event::WorldUnmasked);
        }
        events.push(Event::State { state });
        if state == State::Wait {
            events.push(Event::WorldMasked);
        }
        (self.state, self.state_began) = (state, self.now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks at which the state changes, at 40 a second, after a death at tick 0.
    fn changes(later: Option<(u32, Input)>) -> Vec<(u32, State)> {
        let mut warp = Warp::default();
        let changed = (0..1000).filter_map(|tick| {
            let inputs = [(0, Input::Death)].into_iter().chain(later).filter(|(at, _)| *at == tick);
            let events = warp
                .tick(f64::from(tick) / 40.0, &inputs.map(|(_, input)| input).collect::<Vec<_>>());
            assert_eq!(warp.view(100.0).masked, warp.state() == State::Wait);
            (!events.is_empty()).then(|| (tick, warp.state()))
        });
        changed.collect()
    }

    #[test]
    fn a_respawn_ends_the_wait() {
        let expected =
            [(0, State::Collapse), (52, State::Wait), (120, State::Expand), (160, State::Off)];
        assert_eq!(changes(Some((120, Input::Respawn))), expected);
    }

    #[test]
    fn an_early_respawn_skips_the_wait() {
        assert_eq!(
            changes(Some((10, Input::Respawn))),
            [(0, State::Collapse), (52, State::Expand), (92, State::Off)]
        );
    }

    #[test]
    fn the_wait_lasts_twelve_seconds_at_most() {
        assert_eq!(changes(None)[2..], [(532, State::Expand), (572, State::Off)]);
    }

    #[test]
    fn the_failsafes_lift_the_mask_at_once() {
        for input in [Input::MissionEnd, Input::NoDropZone] {
            assert_eq!(changes(Some((60, input)))[2..], [(60, State::Off)]);
        }
    }
}
