//! The seven states of a teleport, and what each shows.

use super::easing::{self, smoothstep};
use super::roll::Roll;
use super::{Config, Entry, FRAMES_PER_SECOND, Profile};
use crate::{Event, State, reached, tick_at};

const FADE_SECONDS: f64 = 1.0;
const SHORTEST_HOLD: f64 = 2.0;
const LONGEST_HOLD: f64 = 5.0;
const GATE_SECONDS: f64 = 1.0 / 30.0;
/// With the gate on, a longer gap between ticks is thrown away.
const LONGEST_GAP: f64 = 2.0;
/// OpenAC cuts a collapse once the easing level has passed this.
const EARLY_CUT_LEVEL: u32 = 1001;
/// How long a posted wait text stays up.
const TEXT_SECONDS: f64 = 5.0;

/// What to draw after a tick.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The state that the teleport is in.
    pub state: State,
    /// The tunnel's animation frame, or `None` while the world is shown.
    pub frame: Option<u32>,
    /// The camera's roll, in degrees.
    pub roll: f64,
    /// How far the view has zoomed out. At 0 the projection is normal, and at 1 the view-plane
    /// distance is 0.001.
    pub collapse: f64,
    /// The opacity of a black overlay. Only [`Profile::Overlay`] has one.
    pub darkness: f64,
    /// Whether the message that asks the player to wait is shown.
    pub wait_text: bool,
}

#[derive(Debug, Clone, Copy)]
struct Playhead {
    /// The time at which frame 1 was first shown.
    began: f64,
    advanced: f64,
    steps: u64,
}

/// The portal sequencer. Call [`Sequencer::tick`] once a frame.
#[derive(Debug, Clone)]
pub struct Sequencer {
    config: Config,
    entry: Entry,
    beginning: bool,
    state: State,
    state_began: f64,
    /// The position in the tunnel's animation, while the tunnel is shown.
    playhead: Option<Playhead>,
    roll: Roll,
    fade: f64,
    text_until: f64,
    now: f64,
    events: Vec<Event>,
}

impl Sequencer {
    /// Creates a sequencer in the state [`State::Off`].
    pub fn new(config: Config) -> Self {
        Self {
            roll: Roll::new(config.seed),
            config,
            entry: Entry::Portal,
            beginning: false,
            state: State::Off,
            state_began: 0.0,
            playhead: None,
            fade: 0.0,
            text_until: f64::NEG_INFINITY,
            now: 0.0,
            events: Vec::new(),
        }
    }

    /// Starts a sequence on the next tick, also in the middle of another.
    pub fn begin(&mut self, entry: Entry) {
        (self.entry, self.beginning) = (entry, true);
    }

    /// Stops at once, without an exit sound or a report of completion.
    pub fn cancel(&mut self) -> Vec<Event> {
        if self.playhead.take().is_some() {
            self.events.push(Event::TunnelHidden);
        }
        self.enter(State::Off);
        (self.beginning, self.fade) = (false, 0.0);
        std::mem::take(&mut self.events)
    }

    /// Returns the state after the last tick.
    pub fn state(&self) -> State {
        self.state
    }

    /// Advances to `now`, in seconds. `ready` says that the player stands at the destination; it
    /// is not looked at on the tick of a begin, and a logout does not wait for it.
    pub fn tick(&mut self, now: f64, ready: bool) -> Vec<Event> {
        self.now = now;
        if std::mem::take(&mut self.beginning) {
            self.events.push(Event::EnterSound);
            self.roll.clear();
            self.enter(if self.entry == Entry::Logout {
                State::WorldFadeOut
            } else {
                State::Tunnel
            });
            self.state_began = now;
        } else if self.state == State::Tunnel && (ready || self.entry == Entry::Logout) {
            self.enter(State::TunnelContinue);
            if self.config.profile == Profile::Overlay {
                self.events.push(Event::WaitText);
            }
        }
        if !matches!(self.state, State::Off | State::WorldFadeOut | State::WorldFadeIn) {
            self.run_tunnel();
        }
        let progress = self.easing()((now - self.state_began) / FADE_SECONDS);
        self.fade = match self.state {
            State::WorldFadeOut | State::TunnelFadeOut => progress,
            State::TunnelFadeIn | State::WorldFadeIn => 1.0 - progress,
            _ => 0.0,
        };
        self.end_state_if_due();
        self.advance_animation();
        std::mem::take(&mut self.events)
    }

    /// Returns what to draw after the last tick.
    pub fn view(&self) -> View {
        let overlay = self.config.profile == Profile::Overlay;
        View {
            state: self.state,
            frame: self.playhead.map(|playhead| self.frame_after(playhead.steps)),
            roll: self.roll.degrees,
            collapse: if overlay { 0.0 } else { self.fade },
            darkness: if overlay { self.fade } else { 0.0 },
            wait_text: if overlay {
                self.state == State::TunnelContinue
            } else {
                !reached(self.now, self.text_until)
            },
        }
    }

    fn easing(&self) -> fn(f64) -> f64 {
        if self.config.profile == Profile::Overlay { smoothstep } else { easing::ease }
    }

    /// A state's clock starts at the tick that enters it. Overshoot is dropped.
    fn enter(&mut self, state: State) {
        if self.state != state {
            (self.state, self.state_began) = (state, self.now);
            self.events.push(Event::State { state });
        }
    }

    fn run_tunnel(&mut self) {
        if self.playhead.is_none() {
            self.playhead = Some(Playhead { began: self.now, advanced: self.now, steps: 0 });
            self.events.push(Event::TunnelShown);
        }
        if self.roll.update(self.now, self.easing()) && self.config.profile != Profile::Overlay {
            self.events.push(Event::WaitText);
            self.text_until = self.now + TEXT_SECONDS;
        }
    }

    fn end_state_if_due(&mut self) {
        let elapsed = self.now - self.state_began;
        let faded = reached(elapsed, FADE_SECONDS);
        let cut_early = self.config.profile == Profile::OpenAc
            && easing::level(elapsed / FADE_SECONDS) > EARLY_CUT_LEVEL;
        match self.state {
            State::WorldFadeOut if faded || cut_early => self.enter(State::TunnelFadeIn),
            State::TunnelFadeIn if faded => self.enter(State::Tunnel),
            State::TunnelContinue if self.may_leave(elapsed) => self.enter(State::TunnelFadeOut),
            State::TunnelFadeOut if faded || cut_early => {
                self.enter(State::WorldFadeIn);
                (self.playhead, self.fade) = (None, 1.0);
                self.events.extend([Event::TunnelHidden, Event::ExitSound]);
            }
            State::WorldFadeIn if faded => {
                self.enter(State::Off);
                self.events.push(if self.entry == Entry::Logout {
                    Event::LogOff
                } else {
                    Event::LoginComplete
                });
            }
            _ => {}
        }
    }

    /// The exit rule. It sees the frame that was drawn on the tick before.
    fn may_leave(&self, elapsed: f64) -> bool {
        let frame = self.view().frame.unwrap_or(0);
        let in_window = match self.config.profile {
            // What the client's mix of 32-bit and 64-bit arithmetic makes of 1.1 s to 1.3 s before
            // frame 120. Exact arithmetic gives OpenAC's window.
            Profile::Retail if !self.config.narrow_window => (68..=76).contains(&frame),
            Profile::Retail | Profile::OpenAc => (69..=75).contains(&frame),
            Profile::Overlay => true,
        };
        reached(elapsed, LONGEST_HOLD) || (reached(elapsed, SHORTEST_HOLD) && in_window)
    }

    fn advance_animation(&mut self) {
        let Some(mut playhead) = self.playhead else { return };
        let gap = self.now - playhead.advanced;
        if self.config.gate && !reached(gap, GATE_SECONDS) {
            return;
        }
        if self.config.gate && gap > LONGEST_GAP {
            playhead.began += gap;
        }
        let steps = tick_at(self.now - playhead.began, FRAMES_PER_SECOND);
        // However long the gap, each hook fires once at most.
        let first = playhead.steps.max(steps.saturating_sub(self.loop_length()));
        for frame in (first..steps).map(|step| self.frame_after(step)).collect::<Vec<_>>() {
            // The loop's last frame is never left, only wrapped from.
            if u64::from(frame) < self.loop_length() && self.config.sound_frames.contains(&frame) {
                self.events.push(Event::Drone { frame });
            }
        }
        self.playhead = Some(Playhead { advanced: self.now, steps, ..playhead });
    }

    fn loop_length(&self) -> u64 {
        self.config.frame_count.saturating_sub(1).into()
    }

    fn frame_after(&self, steps: u64) -> u32 {
        steps.checked_rem(self.loop_length()).map_or(0, |step| step as u32 + 1)
    }
}
