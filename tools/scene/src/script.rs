//! Scripts, which change a model over time and make it give off particles.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::Scene;
use crate::land::DetailLevel;

/// A model together with scripts that it can play.
#[derive(Debug, Clone, Default)]
pub struct ScriptedModel {
    /// The model, whose root is node 0. It also holds the meshes of the particles.
    pub scene: Scene,
    /// The scripts.
    pub scripts: Scripts,
}

impl ScriptedModel {
    /// Describes the scripts and their emitters for a runtime. Steps refer to both by index.
    pub fn description(&self) -> Value {
        let Scripts { chosen, scripts, emitters, .. } = &self.scripts;
        let scripts = scripts.iter().map(|it| json!({ "id": it.name, "steps": it.steps }));
        let emitters = emitters.iter().map(|emitter| {
            let mut described = json!(emitter);
            let levels = emitter.levels.iter().map(|level| level.description(&self.scene.meshes));
            described["levels"] = levels.collect();
            described
        });
        json!({
            "version": 1,
            "start": chosen.first(),
            "scripts": Value::from_iter(scripts),
            "emitters": Value::from_iter(emitters),
        })
    }

    /// Returns the names of the particles' meshes and of the waves, each once.
    pub fn meshes_and_waves(&self) -> BTreeSet<&str> {
        let levels = self.scripts.emitters.iter().flat_map(|emitter| &emitter.levels);
        let meshes = levels.filter_map(|level| Some(self.scene.meshes[level.mesh?].name.as_str()));
        let mut names = BTreeSet::from_iter(meshes);
        for step in self.scripts.scripts.iter().flat_map(|script| &script.steps) {
            if let Action::Play { choices } = &step.action {
                names.extend(choices.iter().map(|choice| choice.wave.as_str()));
            }
        }
        names
    }
}

/// Some scripts, and every script and emitter that they start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scripts {
    /// The index of each script that was asked for, in the order of asking.
    pub chosen: Vec<usize>,
    /// The scripts.
    pub scripts: Vec<Script>,
    /// The emitters.
    pub emitters: Vec<Emitter>,
    /// The node of each of the model's parts.
    pub parts: Vec<usize>,
}

/// A list of timed actions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// The script's id.
    pub name: String,
    /// The steps, in order of time.
    pub steps: Vec<Step>,
}

impl Script {
    /// Returns the time of the last step. A script that is queued next begins then.
    pub fn length(&self) -> f64 {
        self.steps.last().map_or(0.0, |step| step.time)
    }
}

/// An action, and when it happens.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    /// The seconds since the start of the script.
    pub time: f64,
    /// What happens.
    #[serde(flatten)]
    pub action: Action,
}

/// What a step does. A `part` of `None` stands for the whole model.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Action {
    /// Starts the emitter with this index, at an `offset` in the game's axes. A `handle` other than
    /// 0 names it, and replaces the emitter of that name unless the action `yields` to that one.
    StartEmitter {
        emitter: usize,
        part: Option<usize>,
        offset: [f32; 3],
        handle: u32,
        yields: bool,
    },
    /// Lets the named emitter's particles finish, without further births.
    StopEmitter { handle: u32 },
    /// Removes the named emitter together with its particles.
    RemoveEmitter { handle: u32 },
    /// Queues the script with this index, after a random delay of at most `pause` seconds.
    Call { script: usize, pause: f32 },
    /// Changes a property of the surfaces evenly from `start` to `end`.
    Ramp { property: Property, part: Option<usize>, start: f32, end: f32, seconds: f32 },
    /// Changes the model's size evenly from what it is to `end`.
    Scale { end: f32, seconds: f32 },
    /// Scrolls the textures of a part's mesh, in UV units a second.
    Scroll { part: Option<usize>, speed: [f32; 2] },
    /// Turns the model steadily, in radians a second about a scene's axes.
    Spin { omega: [f32; 3] },
    /// Plays one of these sounds, if chance allows.
    Play { choices: Vec<SoundChoice> },
    /// Turns a switch on or off.
    Switch { switch: Switch, on: bool },
    /// Does nothing. It still counts toward the length of its script.
    Wait,
}

/// A sound that a step may play.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SoundChoice {
    /// The id of the wave.
    pub wave: String,
    /// The chance that it is played once it has been chosen, from 0 to 1.
    pub probability: f32,
    /// The factor on the amplitude.
    pub volume: f32,
}

/// A property of a surface that a script can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// At 0 the surface is as it is stored, and at 1 it is not drawn.
    Translucency,
    /// The light that the surface gives off.
    Luminosity,
    /// The share of the direct light that the surface reflects.
    Diffuse,
}

/// A state of a model that is on or off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    /// The model's parts are not drawn.
    Hidden,
    /// The model's lamps shine.
    Lights,
    /// Other things pass through the model.
    Ethereal,
}

/// A source of particles. Its vectors are in the game's axes, because the formulas of motion treat
/// each axis differently. Every number in it is finite.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Emitter {
    /// The emitter's id.
    #[serde(rename = "id")]
    pub name: String,
    /// The levels of detail of a particle's mesh. There may be none.
    #[serde(skip)]
    pub levels: Vec<DetailLevel>,
    /// The number of the formula by which the particles move, from 1 to 12.
    pub particle_type: u32,
    /// What `birth_rate` measures, or `None` if there are no births after the first ones.
    pub births: Option<Births>,
    /// The seconds or the metres between two births.
    pub birth_rate: f64,
    /// The most particles that exist at once.
    pub most_alive: u32,
    /// The number of particles that are born at the start.
    pub initial_count: u32,
    /// The number of births after which the emitter stops, or 0 for no limit.
    pub total_count: u32,
    /// The time after which the emitter stops, or 0 for no limit.
    pub seconds: f64,
    /// How long a particle lives.
    pub life: f64,
    /// The most that a life differs from `life`.
    pub life_spread: f64,
    /// The normal of the disc on which particles are born, and the range of its radius.
    pub scatter: RandomVector,
    /// The first vector of the formula.
    pub a: RandomVector,
    /// The second vector of the formula.
    pub b: RandomVector,
    /// The third vector of the formula.
    pub c: RandomVector,
    /// A particle's size over its life.
    pub scale: RandomFade,
    /// A particle's translucency over its life.
    pub translucency: RandomFade,
    /// Whether the particles move with the part that gave them off.
    pub follows_parent: bool,
}

/// What makes an emitter give off its next particle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Births {
    /// Time has passed.
    ByTime,
    /// The emitter has moved.
    ByDistance,
}

/// A vector, and the range of a random factor for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct RandomVector {
    /// The vector.
    pub vector: [f32; 3],
    /// The smallest factor.
    pub min: f32,
    /// The largest factor.
    pub max: f32,
}

/// A value that changes evenly over a particle's life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct RandomFade {
    /// The value at birth.
    pub start: f32,
    /// The value at death.
    pub end: f32,
    /// The most that each of the two differs from that.
    pub spread: f32,
}
