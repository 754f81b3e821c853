//! Portal space, with a world that loads and refuses as the scenario says.

use std::collections::{BTreeSet, VecDeque};

use serde::Deserialize;

use super::{Clock, Driver, Preamble, Timed, Timeline, default_tick_rate, run};
use crate::portal::{Config, Control, Entry, Input, Outcome, Pose, Profile, Transit, View, World};
use crate::{Error, Event};

/// Where a `cell` is left out, a teleport goes outdoors to a landblock of its own, and the others
/// mean the newest destination.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PortalAction {
    Teleport {
        #[serde(default)]
        entry: Entry,
        cell: Option<u32>,
        #[serde(default)]
        heading: f64,
    },
    Logout {
        #[serde(default)]
        slow: bool,
    },
    /// An indoor cell becomes resident, or the collision data of an outdoor one's landblock. It
    /// also ends a deferral.
    Loaded {
        cell: Option<u32>,
    },
    /// The cell turns out not to exist.
    Impossible {
        cell: Option<u32>,
    },
    /// The next attempts to place the player end like this. Otherwise they commit.
    Placement {
        outcome: Outcome,
        times: Option<u32>,
    },
    Position {
        cell: Option<u32>,
        #[serde(default)]
        position: [f64; 3],
        #[serde(default)]
        heading: f64,
    },
    Correction {
        cell: Option<u32>,
        #[serde(default)]
        position: [f64; 3],
        #[serde(default)]
        heading: f64,
    },
    Control {
        #[serde(default)]
        control: Control,
    },
    Cancel {},
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PortalScenario {
    version: Preamble,
    flow: Preamble,
    pub tick_rate: f64,
    pub duration: Option<f64>,
    pub profile: Profile,
    pub gate: bool,
    pub narrow_window: bool,
    pub seed: u32,
    pub server_moves: bool,
    pub jump_metres: f64,
    #[serde(rename = "input")]
    pub inputs: Vec<Timed<PortalAction>>,
    /// The animation's shape, which comes from the game's data. By default it is retail's.
    #[serde(skip)]
    pub frame_count: u32,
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
    /// One teleport at `start`, whose destination loads `load` seconds later.
    pub fn plain(entry: Entry, start: f64, load: f64) -> Self {
        let teleport = Timed {
            time: start,
            action: PortalAction::Teleport { entry, cell: None, heading: 0.0 },
        };
        let loaded = (entry != Entry::Logout)
            .then_some(Timed { time: start + load, action: PortalAction::Loaded { cell: None } });
        Self { inputs: [teleport].into_iter().chain(loaded).collect(), ..Self::default() }
    }

    pub fn run(&self) -> Result<Timeline, Error> {
        Ok(self.run_to(u64::MAX)?.0)
    }

    /// Stops after that tick, or at the end. Also gives what is then to be drawn.
    pub fn run_to(&self, tick: u64) -> Result<(Timeline, View), Error> {
        self.play(tick, |_| ())
    }

    /// Runs to the end, and shows `watch` what is to be drawn after each tick, from tick 0.
    pub fn run_watched(&self, mut watch: impl FnMut(View)) -> Result<Timeline, Error> {
        Ok(self.play(u64::MAX, |player| watch(player.transit.view()))?.0)
    }

    fn play(&self, tick: u64, watch: impl FnMut(&Player)) -> Result<(Timeline, View), Error> {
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
        let mut player = Player {
            transit: Transit::new(config),
            world: Scripted::default(),
            cell: outdoors(0),
            teleports: 0,
            placing: false,
        };
        Ok((
            run(&mut player, Clock { tick_rate, duration }, &self.inputs, tick, watch)?,
            player.transit.view(),
        ))
    }
}

/// The first cell of one of 254 x 254 landblocks.
fn outdoors(number: u32) -> u32 {
    (number / 254 % 254) << 24 | (number % 254) << 16 | 1
}

#[derive(Default)]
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

struct Player {
    transit: Transit,
    world: Scripted,
    /// The newest destination's.
    cell: u32,
    teleports: u32,
    /// Meanwhile a position is ignored, so it names no destination.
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
                self.world.cells.extend(place.is_indoors().then_some(place.cell));
                self.world.collision.extend((!place.is_indoors()).then_some(place.landblock()));
            }
            PortalAction::Impossible { cell } => {
                self.world.impossible.extend([cell.unwrap_or(self.cell)])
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
