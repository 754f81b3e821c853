//! Pads, with actors that go where the scenario puts them.

use serde::Deserialize;

use super::{Clock, Driver, Preamble, Timed, Timeline, default_tick_rate, run};
use crate::pads::{Actor, Input, Pad, Pads, index_of};
use crate::{Error, Event};

/// Something that happens in a [`PadScenario`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PadAction {
    /// An actor moves to a pad's centre. For an actor who is already in the pad's trigger, this
    /// does not count as stepping on again.
    StepOn {
        /// The name of the actor.
        actor: String,
        /// The name of the pad.
        pad: String,
        /// The actor's velocity, in centimetres per second.
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// An actor moves away from every pad.
    StepOff {
        /// The name of the actor.
        actor: String,
    },
    /// An actor moves to a position.
    Move {
        /// The name of the actor.
        actor: String,
        /// The actor's new position, in centimetres.
        position: [f64; 3],
        /// The actor's velocity, in centimetres per second.
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// An actor dies.
    Die {
        /// The name of the actor.
        actor: String,
    },
    /// An actor's player connects, and is told the state of each pad.
    Join {
        /// The name of the actor.
        actor: String,
    },
    /// A pad is shot.
    Shoot {
        /// The name of the pad.
        pad: String,
    },
    /// A pad is switched on.
    Enable {
        /// The name of the pad.
        pad: String,
    },
    /// A pad is switched off.
    Disable {
        /// The name of the pad.
        pad: String,
    },
}

/// A level with pads and actors, and a script of what happens in it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PadScenario {
    #[cfg_attr(feature = "schema", schemars(skip))]
    version: Preamble,
    #[cfg_attr(feature = "schema", schemars(skip))]
    flow: Preamble,
    /// The number of ticks per second, from 1 to 1000.
    pub tick_rate: f64,
    /// How many seconds to run. By default the run ends when the machine has come to rest, or 40 s
    /// after the last input.
    pub duration: Option<f64>,
    /// The level's pads.
    #[serde(rename = "pad")]
    pub pads: Vec<Pad>,
    /// The level's actors, as they are at the start.
    #[serde(rename = "actor")]
    pub actors: Vec<Actor>,
    /// What happens, and when. The order of inputs matters only if they have the same time.
    #[serde(rename = "input")]
    pub inputs: Vec<Timed<PadAction>>,
}

impl Default for PadScenario {
    fn default() -> Self {
        Self {
            version: None,
            flow: None,
            tick_rate: default_tick_rate(),
            duration: None,
            pads: Vec::new(),
            actors: Vec::new(),
            inputs: Vec::new(),
        }
    }
}

impl PadScenario {
    /// Creates a scenario in which one player steps on one of two linked pads at `start`.
    pub fn plain(start: f64) -> Self {
        let action =
            PadAction::StepOn { actor: "player".into(), pad: "entry".into(), velocity: [0.0; 3] };
        Self {
            pads: vec![
                Pad::new("entry", [0.0; 3], Some("exit")),
                Pad::new("exit", [1000.0, 0.0, 0.0], Some("entry")),
            ],
            actors: vec![Actor::named("player")],
            inputs: vec![Timed { time: start, action }],
            ..Self::default()
        }
    }

    /// Runs the scenario to its end, and returns everything that happened.
    pub fn run(&self) -> Result<Timeline, Error> {
        let mut pads = Pads::new(&self.pads, &self.actors)?;
        let inputs = self.inputs.iter().map(|Timed { time, action }| {
            let action = self
                .input(action)
                .map_err(|Error(problem)| Error(format!("the input at {time} s: {problem}")))?;
            Ok(Timed { time: *time, action })
        });
        let inputs = inputs.collect::<Result<Vec<_>, Error>>()?;
        run(
            &mut pads,
            Clock { tick_rate: self.tick_rate, duration: self.duration },
            &inputs,
            u64::MAX,
            |_| (),
        )
    }

    fn input(&self, action: &PadAction) -> Result<Input, Error> {
        let pad_of = |name: &String| index_of("pad", name, self.pads.iter().map(|pad| &pad.name));
        let actor_of =
            |name: &String| index_of("actor", name, self.actors.iter().map(|actor| &actor.name));
        let moved = |actor: &String, position: Option<[f64; 3]>, velocity: &[f64; 3]| {
            crate::check_numbers(actor, position.iter().flatten().chain(velocity))?;
            Ok(Input::Move { actor: actor_of(actor)?, position, velocity: *velocity })
        };
        match action {
            PadAction::StepOn { actor, pad, velocity } => {
                moved(actor, Some(self.pads[pad_of(pad)?].position), velocity)
            }
            PadAction::StepOff { actor } => moved(actor, None, &[0.0; 3]),
            PadAction::Move { actor, position, velocity } => {
                moved(actor, Some(*position), velocity)
            }
            PadAction::Die { actor } => Ok(Input::Die { actor: actor_of(actor)? }),
            PadAction::Join { actor } => Ok(Input::Join { actor: actor_of(actor)? }),
            PadAction::Shoot { pad } => Ok(Input::Shoot { pad: pad_of(pad)? }),
            PadAction::Enable { pad } => Ok(Input::Switch { pad: pad_of(pad)?, enabled: true }),
            PadAction::Disable { pad } => Ok(Input::Switch { pad: pad_of(pad)?, enabled: false }),
        }
    }
}

impl Driver for Pads {
    type Action = Input;

    fn tick(&mut self, now: f64, due: &[&Input]) -> Result<Vec<Event>, Error> {
        Ok(Pads::tick(self, now, &due.iter().map(|&&input| input).collect::<Vec<_>>()))
    }

    fn is_idle(&self) -> bool {
        Pads::is_idle(self)
    }
}
