//! Portal space, with a world that loads and refuses as the scenario says.

use std::collections::{BTreeSet, VecDeque};

use serde::Deserialize;

use super::{Clock, Driver, Playback, Preamble, Progress, Timed, Timeline, default_tick_rate};
use crate::portal::{Config, Control, Entry, Input, Outcome, Pose, Profile, Transit, View, World};
use crate::{Error, Event};

/// Something that happens in a [`PortalScenario`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PortalAction {
    /// The server teleports the player.
    Teleport {
        /// Why the player enters portal space.
        #[serde(default)]
        entry: Entry,
        /// The destination. By default it is outdoors, in a new landblock.
        cell: Option<u32>,
        /// The direction that the player faces, in degrees.
        #[serde(default)]
        heading: f64,
    },
    /// The player asks to log out.
    Logout {
        /// Whether the logout begins after 23 s instead of 3 s.
        #[serde(default)]
        slow: bool,
    },
    /// An indoor cell has loaded, or the collision data of an outdoor cell's landblock has. This
    /// also lets a deferred placement go ahead.
    Loaded {
        /// The id of the cell. By default it is the newest destination.
        cell: Option<u32>,
    },
    /// The cell turns out not to exist.
    Impossible {
        /// The id of the cell. By default it is the newest destination.
        cell: Option<u32>,
    },
    /// Decides the result of the next attempts to place the player. Other attempts are committed.
    Placement {
        /// The result that those attempts have.
        outcome: Outcome,
        /// How many attempts have this result. The default is 1.
        times: Option<u32>,
    },
    /// The server sends an ordinary position. A large jump starts a transit.
    Position {
        /// The id of the cell. By default it is the newest destination.
        cell: Option<u32>,
        /// The position in metres from the landblock's south-west corner.
        #[serde(default)]
        position: [f64; 3],
        /// The direction that the player faces, in degrees.
        #[serde(default)]
        heading: f64,
    },
    /// The server forces a position on the player, without a teleport.
    Correction {
        /// The id of the cell. By default it is the newest destination.
        cell: Option<u32>,
        /// The position in metres from the landblock's south-west corner.
        #[serde(default)]
        position: [f64; 3],
        /// The direction that the player faces, in degrees.
        #[serde(default)]
        heading: f64,
    },
    /// The player uses a control.
    Control {
        /// The control that is used.
        #[serde(default)]
        control: Control,
    },
    /// The present transit is abandoned.
    Cancel {},
}

/// A script of what happens to one player in portal space.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PortalScenario {
    #[cfg_attr(feature = "schema", schemars(skip))]
    version: Preamble,
    #[cfg_attr(feature = "schema", schemars(skip))]
    flow: Preamble,
    /// The number of ticks per second, from 1 to 1000.
    pub tick_rate: f64,
    /// How many seconds to run. By default the run ends when the machine has come to rest, or 40 s
    /// after the last input.
    pub duration: Option<f64>,
    /// The client whose behaviour is followed.
    pub profile: Profile,
    /// Whether the animation waits for 1/30 s to pass before each advance.
    pub gate: bool,
    /// Whether the retail profile leaves the tunnel on frames 69 to 75 instead of 68 to 76.
    pub narrow_window: bool,
    /// The seed for the random numbers that roll the camera.
    pub seed: u32,
    /// Whether the server controls movement, so that an arrival sends no movement event.
    pub server_moves: bool,
    /// An ordinary position that is further away than this starts a transit.
    pub jump_metres: f64,
    /// What happens, and when. The order of inputs matters only if they have the same time.
    #[serde(rename = "input")]
    pub inputs: Vec<Timed<PortalAction>>,
    /// The number of frames in the tunnel's animation, which comes from the game's data. The
    /// default is the retail game's.
    #[serde(skip)]
    pub frame_count: u32,
    /// The frames of the animation that play a sound.
    #[serde(skip)]
    pub sound_frames: Vec<u32>,
}

impl Default for PortalScenario {
    fn default() -> Self {
        let Config {
            profile,
            gate,
            narrow_window,
            seed,
            frame_count,
            sound_frames,
            server_moves,
            jump_metres,
        } = Config::default();
        Self {
            version: None,
            flow: None,
            tick_rate: default_tick_rate(),
            duration: None,
            inputs: Vec::new(),
            profile,
            gate,
            narrow_window,
            seed,
            server_moves,
            jump_metres,
            frame_count,
            sound_frames,
        }
    }
}

impl PortalScenario {
    /// Creates a scenario with one teleport at `start`, whose destination loads `load` seconds
    /// later.
    pub fn plain(entry: Entry, start: f64, load: f64) -> Self {
        let teleport = Timed {
            time: start,
            action: PortalAction::Teleport { entry, cell: None, heading: 0.0 },
        };
        let loaded = (entry != Entry::Logout)
            .then_some(Timed { time: start + load, action: PortalAction::Loaded { cell: None } });
        Self { inputs: [teleport].into_iter().chain(loaded).collect(), ..Self::default() }
    }

    /// Runs the scenario to its end, and returns everything that happened.
    pub fn run(&self) -> Result<Timeline, Error> {
        Ok(self.run_to(u64::MAX)?.0)
    }

    /// Runs up to and including `tick`, or to the end if that comes first. Returns the timeline so
    /// far, and what to draw at that point.
    pub fn run_to(&self, tick: u64) -> Result<(Timeline, View), Error> {
        self.play(tick, |_| ())
    }

    /// Runs to the end, and shows `watch` what is to be drawn after each tick, from tick 0.
    pub fn run_watched(&self, mut watch: impl FnMut(View)) -> Result<Timeline, Error> {
        Ok(self.play(u64::MAX, |player| watch(player.transit.view()))?.0)
    }

    fn play(&self, tick: u64, watch: impl FnMut(&Player)) -> Result<(Timeline, View), Error> {
        let mut playback = self.playback()?;
        let timeline = playback.progress.play(&mut playback.player, tick, watch)?;
        Ok((timeline, playback.view()))
    }

    /// Returns the scenario as it stands before its first tick.
    #[doc(hidden)]
    pub fn playback(&self) -> Result<PortalPlayback, Error> {
        let Self {
            profile,
            gate,
            narrow_window,
            seed,
            frame_count,
            server_moves,
            jump_metres,
            tick_rate,
            duration,
            ..
        } = *self;
        if !(0.0..).contains(&jump_metres) {
            return Err(Error(format!("jump_metres is {jump_metres}, expected 0 or more")));
        }
        let config = Config {
            profile,
            gate,
            narrow_window,
            seed,
            frame_count,
            sound_frames: self.sound_frames.clone(),
            server_moves,
            jump_metres,
        };
        let player = Player {
            transit: Transit::new(config),
            world: Scripted::default(),
            cell: outdoors(0),
            teleports: 0,
            placing: false,
        };
        let progress = Progress::start(Clock { tick_rate, duration }, &self.inputs)?;
        Ok(PortalPlayback { player, progress })
    }
}

/// A [`PortalScenario`] in the middle of being played.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct PortalPlayback {
    player: Player,
    progress: Progress<PortalAction>,
}

impl PortalPlayback {
    /// Returns what is to be drawn after the last tick that was played.
    pub fn view(&self) -> View {
        self.player.transit.view()
    }
}

impl Playback for PortalPlayback {
    fn play_to(&mut self, tick: u64) -> Result<(), Error> {
        self.progress.play(&mut self.player, tick, |_| ())?;
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.progress.has_ended
    }
}

/// The first cell of one of 254 x 254 landblocks.
fn outdoors(number: u32) -> u32 {
    (number / 254 % 254) << 24 | (number % 254) << 16 | 1
}

/// A world that loads and places the player as the scenario says.
#[derive(Debug, Clone, Default)]
struct Scripted {
    collision: BTreeSet<u16>,
    cells: BTreeSet<u32>,
    impossible: BTreeSet<u32>,
    /// Each with the attempts that it has left.
    outcomes: VecDeque<(Outcome, u32)>,
    deferring: bool,
}

impl World for Scripted {
    fn has_collision(&self, landblock: u16) -> bool {
        self.collision.contains(&landblock)
    }

    fn has_cell(&self, cell: u32) -> bool {
        self.cells.contains(&cell)
    }

    fn can_exist(&self, cell: u32) -> bool {
        !self.impossible.contains(&cell)
    }

    fn place(&mut self, _: &Pose) -> Outcome {
        if self.deferring {
            return Outcome::Deferred;
        }
        let (outcome, left) = self.outcomes.pop_front().unwrap_or((Outcome::Committed, 1));
        if left > 1 {
            self.outcomes.push_front((outcome, left - 1));
        }
        self.deferring = outcome == Outcome::Deferred;
        outcome
    }
}

/// Turns the actions of a scenario into inputs for the transit and changes to its world.
#[derive(Debug, Clone)]
struct Player {
    transit: Transit,
    world: Scripted,
    /// The cell of the newest destination.
    cell: u32,
    teleports: u32,
    /// Whether a destination is still to be placed. Positions are ignored until it is, so they do
    /// not change `cell`.
    placing: bool,
}

impl Player {
    fn input(&mut self, action: &PortalAction) -> Option<Input> {
        match *action {
            PortalAction::Teleport { entry: Entry::Logout, .. } => {
                return Some(Input::Teleport(Entry::Logout, Pose::default()));
            }
            PortalAction::Teleport { entry, cell, heading } => {
                self.placing = true;
                self.teleports += 1;
                self.cell = cell.unwrap_or(outdoors(self.teleports));
                return Some(Input::Teleport(
                    entry,
                    Pose { cell: self.cell, position: [0.0; 3], heading },
                ));
            }
            PortalAction::Position { cell, position, heading } => {
                let cell = cell.unwrap_or(self.cell);
                if !self.placing {
                    self.cell = cell;
                }
                return Some(Input::Position(Pose { cell, position, heading }));
            }
            PortalAction::Correction { cell, position, heading } => {
                return Some(Input::Correction(Pose {
                    cell: cell.unwrap_or(self.cell),
                    position,
                    heading,
                }));
            }
            PortalAction::Logout { slow } => return Some(Input::Logout { slow }),
            PortalAction::Control { control } => return Some(Input::Control(control)),
            PortalAction::Cancel {} => {
                self.placing = false;
                return Some(Input::Cancel);
            }
            PortalAction::Loaded { cell } => {
                let place = Pose { cell: cell.unwrap_or(self.cell), ..Pose::default() };
                self.world.deferring = false;
                if place.is_indoors() {
                    self.world.cells.insert(place.cell);
                } else {
                    self.world.collision.insert(place.landblock());
                }
            }
            PortalAction::Impossible { cell } => {
                self.world.impossible.insert(cell.unwrap_or(self.cell));
            }
            PortalAction::Placement { times: Some(0), .. } => {}
            PortalAction::Placement { outcome, times } => {
                self.world.outcomes.push_back((outcome, times.unwrap_or(1)))
            }
        }
        None
    }
}

impl Driver for Player {
    type Action = PortalAction;

    fn tick(&mut self, now: f64, due: &[&PortalAction]) -> Result<Vec<Event>, Error> {
        let inputs: Vec<Input> = due.iter().filter_map(|action| self.input(action)).collect();
        for input in &inputs {
            if let Input::Teleport(_, pose) | Input::Position(pose) | Input::Correction(pose) =
                input
            {
                crate::check_numbers("an input", pose.position.iter().chain([&pose.heading]))?;
            }
        }
        let events = self.transit.tick(now, &inputs, &mut self.world);
        self.placing = self.transit.is_placing();
        Ok(events)
    }

    fn is_idle(&self) -> bool {
        self.transit.is_idle()
    }
}
