//! What happens around the sequencer: the lock, readiness, placement and forced positions.

use serde::{Deserialize, Serialize};

use super::{Config, Entry, Outcome, Pose, Profile, Sequencer, View, World};
use crate::{Event, State, reached};

const WARNING_SECONDS: f64 = 10.0;
const LOGOUT_SECONDS: f64 = 3.0;
const SLOW_LOGOUT_SECONDS: f64 = 23.0;

/// Something that the player does, which is ignored while the player is locked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// The player walks or runs.
    #[default]
    Move,
    /// The player turns the character.
    Turn,
    /// The player looks around with the mouse.
    MouseLook,
    /// The player moves the camera around the character.
    Orbit,
}

/// Something that the server or the player does between two ticks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The server teleports the player. [`Entry::Logout`] has no destination, and begins as soon as
    /// it can.
    Teleport(Entry, Pose),
    /// The player asks to log out. The logout begins 3 s later.
    Logout {
        /// Whether the logout begins after 23 s instead.
        slow: bool,
    },
    /// An ordinary position from the server. A large jump starts a transit.
    Position(Pose),
    /// The server forces a position on the player, without a teleport.
    Correction(Pose),
    /// The player uses a control.
    Control(Control),
    /// Abandons the present transit, and any logout that is waiting.
    Cancel,
}

/// A destination that is not yet placed.
#[derive(Debug, Clone)]
struct Pending {
    pose: Pose,
    accepted: f64,
    was_ready: bool,
    warned: bool,
}

/// A player's way through portal space. Call [`Transit::tick`] once a frame.
#[derive(Debug, Clone)]
pub struct Transit {
    config: Config,
    sequencer: Sequencer,
    /// Why the player is in portal space. The player is locked for as long as this is set.
    entry: Option<Entry>,
    pending: Option<Pending>,
    correction: Option<Pose>,
    /// How many destinations and corrections have arrived. Each count is also the number of the
    /// newest.
    destinations: u32,
    corrections: u32,
    pose: Option<Pose>,
    /// Kept apart from the pose, since the player can turn before any is known.
    heading: f64,
    logout_at: Option<f64>,
    beginning: bool,
    events: Vec<Event>,
}

impl Transit {
    /// Creates a transit for a player who is not teleporting.
    pub fn new(config: Config) -> Self {
        Self {
            sequencer: Sequencer::new(config.clone()),
            config,
            entry: None,
            pending: None,
            correction: None,
            destinations: 0,
            corrections: 0,
            pose: None,
            heading: 0.0,
            logout_at: None,
            beginning: false,
            events: Vec::new(),
        }
    }

    /// Advances to `now`, in seconds, with what has happened since the last tick.
    pub fn tick(&mut self, now: f64, inputs: &[Input], world: &mut impl World) -> Vec<Event> {
        for input in inputs {
            self.take(now, *input);
        }
        // A logout shows the world first, so it waits for a transit to end.
        if self.entry.is_none() && self.logout_at.take_if(|due| reached(now, *due)).is_some() {
            self.begin(Entry::Logout);
        }
        if !std::mem::take(&mut self.beginning) {
            self.try_destination(now, world);
        }
        self.try_correction(world);
        self.events.extend(self.sequencer.tick(now, self.pending.is_none()));
        if self.sequencer.state() == State::Off
            && let Some(entry) = self.entry.take()
        {
            if entry == Entry::Logout {
                self.events.push(Event::Disconnected);
            }
            self.events.push(Event::Unlocked);
        }
        std::mem::take(&mut self.events)
    }

    /// Returns what to draw after the last tick.
    pub fn view(&self) -> View {
        self.sequencer.view()
    }

    /// Whether movement and every camera turn are to be ignored.
    pub fn is_locked(&self) -> bool {
        self.entry.is_some()
    }

    /// Whether nothing more will happen without an input.
    pub fn is_idle(&self) -> bool {
        self.entry.is_none() && self.correction.is_none() && self.logout_at.is_none()
    }

    /// Records which way the player has turned, in degrees. A correction keeps that heading.
    pub fn set_heading(&mut self, heading: f64) {
        self.heading = heading;
    }

    /// Whether a destination is still to be placed.
    pub(crate) fn is_placing(&self) -> bool {
        self.pending.is_some()
    }

    fn take(&mut self, now: f64, input: Input) {
        match input {
            // A second logout would run again after the disconnect.
            Input::Teleport(Entry::Logout, _) | Input::Logout { .. }
                if self.entry == Some(Entry::Logout) => {}
            Input::Teleport(Entry::Logout, _) => self.logout_at = Some(now),
            Input::Teleport(entry, pose) => self.accept(now, entry, pose),
            Input::Logout { slow } => {
                self.logout_at
                    .get_or_insert(now + if slow { SLOW_LOGOUT_SECONDS } else { LOGOUT_SECONDS });
            }
            // Until the player is placed, a position refers to the place that they have left.
            Input::Position(_) if self.pending.is_some() => {}
            Input::Position(pose)
                if self.pose.is_some_and(|own| own.distance(&pose) > self.config.jump_metres) =>
            {
                self.accept(now, Entry::Portal, pose);
            }
            Input::Position(pose) => {
                self.drop_correction();
                (self.pose, self.heading) = (Some(pose), pose.heading);
            }
            Input::Correction(pose) => {
                if self.correction.replace(pose).is_some() {
                    self.events.push(Event::CorrectionReplaced { correction: self.corrections });
                }
                self.corrections += 1;
                self.events.push(Event::Correction { correction: self.corrections });
                if self.pending.is_some() {
                    self.drop_correction();
                }
            }
            Input::Control(control) if self.is_locked() => {
                self.events.push(Event::InputIgnored { control })
            }
            Input::Control(control) => self.events.push(Event::InputApplied { control }),
            Input::Cancel => {
                self.logout_at = None;
                self.cancel(false);
            }
        }
    }

    fn accept(&mut self, now: f64, entry: Entry, pose: Pose) {
        self.drop_correction();
        if self.entry == Some(Entry::Logout) {
            return;
        }
        match self.pending.replace(Pending { pose, accepted: now, was_ready: false, warned: false })
        {
            Some(_) => self.events.push(Event::Superseded { destination: self.destinations }),
            None => self.begin(entry),
        }
        self.destinations += 1;
    }

    fn begin(&mut self, entry: Entry) {
        self.events.push(Event::Begin { entry });
        if self.entry.replace(entry).is_none() {
            self.events.push(Event::Locked);
        }
        self.sequencer.begin(entry);
        self.beginning = true;
    }

    fn cancel(&mut self, impossible: bool) {
        if self.entry.take().is_some() {
            self.pending = None;
            self.events.push(Event::Cancelled { impossible });
            self.events.extend(self.sequencer.cancel());
            self.events.push(Event::Unlocked);
        }
    }

    fn try_destination(&mut self, now: f64, world: &mut impl World) {
        let Some(pending) = &mut self.pending else { return };
        let pose = pending.pose;
        if !pose.is_well_formed() || !world.can_exist(pose.cell) {
            return self.cancel(true);
        }
        if !(if pose.is_indoors() {
            world.has_cell(pose.cell)
        } else {
            world.has_collision(pose.landblock())
        }) {
            if reached(now - pending.accepted, WARNING_SECONDS)
                && !std::mem::replace(&mut pending.warned, true)
            {
                self.events.push(Event::LoadWarning);
            }
            return;
        }
        if !pending.was_ready {
            pending.was_ready = true;
            self.events.push(Event::Ready);
        }
        let outcome = world.place(&pose);
        self.events.push(Event::Placement { destination: self.destinations, outcome });
        if outcome == Outcome::Committed {
            (self.pending, self.pose, self.heading) = (None, Some(pose), pose.heading);
            let steps = arrival_steps(self.config.profile, pose.heading).into_iter();
            self.events.extend(
                steps.filter(|step| *step != Event::MovementSent || !self.config.server_moves),
            );
            self.events.push(Event::Acknowledged);
        }
    }

    fn try_correction(&mut self, world: &mut impl World) {
        let Some(mut pose) = self.correction else { return };
        pose.heading = self.heading;
        let (correction, outcome) = (self.corrections, world.place(&pose));
        self.events.push(Event::CorrectionPlacement { correction, outcome });
        if outcome == Outcome::Committed {
            self.pose = Some(pose);
            self.events.push(Event::PosePublished { heading: pose.heading });
        }
        if outcome != Outcome::Deferred {
            self.correction = None;
            self.events.push(Event::PositionSent { correction });
        }
    }

    fn drop_correction(&mut self) {
        if self.correction.take().is_some() {
            self.events.push(Event::CorrectionDropped { correction: self.corrections });
        }
    }
}

/// Returns the steps that follow a committed placement, in order.
pub(crate) fn arrival_steps(profile: Profile, heading: f64) -> [Event; 5] {
    use Event::*;
    match profile {
        Profile::OpenAc => {
            [PosePublished { heading }, LeashArmed, VelocityZeroed, AutoRunCancelled, MovementSent]
        }
        _ => {
            [PosePublished { heading }, AutoRunCancelled, MovementSent, LeashArmed, VelocityZeroed]
        }
    }
}
