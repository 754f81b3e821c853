//! Pads, with actors that go where the scenario puts them.

use serde::Deserialize;

use super::{Clock, Driver, Preamble, Timed, Timeline, default_tick_rate, run};
use crate::pads::{Actor, Input, Pad, Pads, index_of};
use crate::{Error, Event};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum PadAction {
    /// To the pad's centre. One who is in its trigger already has not stepped on anew.
    StepOn {
        actor: String,
        pad: String,
        #[serde(default)]
        velocity: [f64; 3],
    },
    /// Away from every pad.
    StepOff {
        actor: String,
    },
    Move {
        actor: String,
        position: [f64; 3],
        #[serde(default)]
        velocity: [f64; 3],
    },
    Die {
        actor: String,
    },
    Join {
        actor: String,
    },
    Shoot {
        pad: String,
    },
    Enable {
        pad: String,
    },
    Disable {
        pad: String,
    },
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PadScenario {
    version: Preamble,
    flow: Preamble,
    pub tick_rate: f64,
    pub duration: Option<f64>,
    #[serde(rename = "pad")]
    pub pads: Vec<Pad>,
    #[serde(rename = "actor")]
    pub actors: Vec<Actor>,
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
    /// One player steps on one of two linked pads at `start`.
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
