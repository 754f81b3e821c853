//! Adds PhysicsScripts to a model, with every script and emitter that they start.

use std::collections::BTreeMap;
use std::sync::Arc;

use warpkit_dat::records::{Action as Hook, PhysicsScript, Setup, SoundTable};
use warpkit_dat::{Id, Kind};
use warpkit_scene::script::{
    Action, Property, Script, ScriptedModel, Scripts, SoundChoice, Step, Switch,
};
use warpkit_scene::{Node, Scene};

use super::axes;
use super::builder::Builder;
use super::emitters::add_emitter;
use super::script_choice::ScriptWish;
use crate::{Error, Reader, Referrer};

const MAX_STEPS: usize = 100_000;
/// A hook's part with this number is the object itself.
const WHOLE_OBJECT: u32 = u32::MAX;
const LEFT_OUT: &str = "steps of scripts that do nothing";

impl Reader<'_> {
    /// Adds scripts to the scene of `wish.owner`. A script that is played alone has no scene.
    #[doc(hidden)]
    pub fn scripted(
        &mut self,
        model: Option<Scene>,
        wish: &ScriptWish,
    ) -> Result<ScriptedModel, Error> {
        let setup: Option<Arc<Setup>> = match wish.owner.kind() {
            Kind::Setup => Some(self.get_shared(wish.owner, Referrer::User)?),
            _ => None,
        };
        let mut builder = Builder::new(self, wish.owner.id());
        let has_model = model.is_some();
        match model {
            Some(scene) => builder.scene = scene,
            None => builder.scene.nodes.push(Node::new(builder.scene.name.clone(), None, None)),
        }
        let nodes = builder.scene.nodes.iter().enumerate();
        let parts =
            nodes.filter(|(_, node)| node.parent == Some(0) && node.name.starts_with("part_"));
        let scripts =
            Scripts { parts: parts.map(|(index, _)| index).collect(), ..Scripts::default() };
        let (found, emitters) = (Vec::new(), BTreeMap::new());
        let mut gatherer = Gatherer { builder, scripts, setup, has_model, found, emitters };
        for name in wish.names {
            let (id, referrer) =
                gatherer.builder.reader.chosen_script(wish, gatherer.setup.as_deref(), name)?;
            let index = gatherer.index_of(id, referrer);
            gatherer.scripts.chosen.push(index);
        }
        gatherer.read_all()?;
        Ok(ScriptedModel { scene: gatherer.builder.scene, scripts: gatherer.scripts })
    }
}

struct Gatherer<'a, 'b> {
    builder: Builder<'a, 'b>,
    scripts: Scripts,
    setup: Option<Arc<Setup>>,
    has_model: bool,
    /// Every script that has been named so far, in the order of their indices.
    found: Vec<(Id, Referrer)>,
    emitters: BTreeMap<Id, Option<usize>>,
}

impl Gatherer<'_, '_> {
    fn index_of(&mut self, id: Id, referrer: Referrer) -> usize {
        self.found.iter().position(|&(known, _)| known == id).unwrap_or_else(|| {
            self.found.push((id, referrer));
            self.found.len() - 1
        })
    }

    fn read_all(&mut self) -> Result<(), Error> {
        let mut step_count = 0;
        while let Some(&(id, referrer)) = self.found.get(self.scripts.scripts.len()) {
            let stored: Arc<PhysicsScript> = self.builder.reader.get_shared(id, referrer)?;
            step_count += stored.steps.len();
            self.builder.check_limit("steps of scripts", step_count, MAX_STEPS)?;
            let mut steps = Vec::new();
            for (number, step) in stored.steps.iter().enumerate() {
                let action = self.action(id, &step.hook.action)?;
                if !step.seconds.is_finite() || !is_finite(&action) {
                    let problem = format!("found a number that is not finite in step {number}");
                    return Err(self.builder.reader.inconsistent(id, problem));
                }
                steps.push(Step { time: step.seconds.max(0.0), action });
            }
            steps.sort_by(|a, b| a.time.total_cmp(&b.time));
            self.scripts.scripts.push(Script { name: id.to_string(), steps });
        }
        Ok(())
    }

    fn action(&mut self, script: Id, hook: &Hook) -> Result<Action, Error> {
        use Property::{Diffuse, Luminosity, Translucency};
        let ramp = |property, part: Option<u32>, start, end, seconds| Action::Ramp {
            property,
            part: part.map(|part| part as usize),
            start,
            end,
            seconds,
        };
        let sound = |wave: Id, probability, volume| match wave.some() {
            Some(wave) => Action::Play {
                choices: vec![SoundChoice { wave: wave.to_string(), probability, volume }],
            },
            None => Action::Wait,
        };
        Ok(match *hook {
            Hook::CreateParticle { emitter, part, offset, handle }
            | Hook::CreateBlockingParticle { emitter, part, offset, handle } => {
                let yields = matches!(hook, Hook::CreateBlockingParticle { .. });
                // Without a model, every part is at the origin.
                let part = (self.has_model && part != WHOLE_OBJECT).then_some(part as usize);
                if let Some(part) = part.filter(|&part| part >= self.scripts.parts.len()) {
                    return Ok(self.left_out(
                        script,
                        &format!("the model has no part {part} for the emitter {emitter}"),
                    ));
                }
                match self.emitter(emitter, script)? {
                    Some(emitter) => Action::StartEmitter {
                        emitter,
                        part,
                        offset: offset.origin,
                        handle,
                        yields,
                    },
                    None if yields || handle == 0 => Action::Wait,
                    // The old emitter goes before the game finds that the new one has no mesh.
                    None => Action::RemoveEmitter { handle },
                }
            }
            Hook::StopParticle { handle } => Action::StopEmitter { handle },
            Hook::DestroyParticle { handle } => Action::RemoveEmitter { handle },
            Hook::CallScript { script: called, pause } if called.some().is_some() => {
                Action::Call { script: self.index_of(called, script.into()), pause }
            }
            Hook::Transparent { start, end, seconds } => {
                ramp(Translucency, None, start, end, seconds)
            }
            Hook::TransparentPart { part, start, end, seconds } => {
                ramp(Translucency, Some(part), start, end, seconds)
            }
            Hook::Luminous { start, end, seconds } => ramp(Luminosity, None, start, end, seconds),
            Hook::LuminousPart { part, start, end, seconds } => {
                ramp(Luminosity, Some(part), start, end, seconds)
            }
            Hook::Diffuse { start, end, seconds } => ramp(Diffuse, None, start, end, seconds),
            Hook::DiffusePart { part, start, end, seconds } => {
                ramp(Diffuse, Some(part), start, end, seconds)
            }
            Hook::Scale { end, seconds } => Action::Scale { end, seconds },
            Hook::TextureVelocity { speed } => Action::Scroll { part: None, speed },
            Hook::TextureVelocityPart { part, speed } => {
                Action::Scroll { part: Some(part as usize), speed }
            }
            Hook::SetOmega { omega } => Action::Spin { omega: axes::vector(omega) },
            Hook::Sound { wave } => sound(wave, 1.0, 1.0),
            Hook::SoundTweaked { wave, probability, volume, .. } => {
                sound(wave, probability, volume)
            }
            Hook::SoundTable { sound_type } => self.table_sound(script, sound_type)?,
            Hook::NoDraw { hidden } => Action::Switch { switch: Switch::Hidden, on: hidden != 0 },
            Hook::SetLight { on } => Action::Switch { switch: Switch::Lights, on: on != 0 },
            Hook::Ethereal { ethereal } => {
                Action::Switch { switch: Switch::Ethereal, on: ethereal != 0 }
            }
            Hook::DefaultScript {} | Hook::DefaultScriptPart { .. } => {
                self.left_out(script, "it plays an effect that only the server names")
            }
            Hook::ReplaceObject { .. } => {
                self.left_out(script, "warpkit does not replace a part's mesh during a script")
            }
            _ => Action::Wait,
        })
    }

    fn left_out(&self, script: Id, reason: &str) -> Action {
        let note = format!("a step of the script {script} does nothing, because {reason}");
        self.builder.reader.notes.add_about(LEFT_OUT, note);
        Action::Wait
    }

    fn emitter(&mut self, id: Id, script: Id) -> Result<Option<usize>, Error> {
        if id.some().is_none() {
            return Ok(None);
        }
        if let Some(&index) = self.emitters.get(&id) {
            return Ok(index);
        }
        let index = add_emitter(&mut self.builder, id, script.into())?.map(|emitter| {
            self.scripts.emitters.push(emitter);
            self.scripts.emitters.len() - 1
        });
        self.emitters.insert(id, index);
        Ok(index)
    }

    fn table_sound(&mut self, script: Id, sound_type: u32) -> Result<Action, Error> {
        let Some(setup) = self.setup.clone().filter(|it| it.default_sound_table.some().is_some())
        else {
            return Ok(self.left_out(
                script,
                "it plays a sound from the model's SoundTable, and the model names none",
            ));
        };
        let table: Arc<SoundTable> =
            self.builder.reader.get_shared(setup.default_sound_table, setup.id)?;
        let entries = table.entries(sound_type).iter().filter(|entry| entry.wave.some().is_some());
        let choices = entries.map(|entry| SoundChoice {
            wave: entry.wave.to_string(),
            probability: entry.probability,
            volume: entry.volume,
        });
        Ok(Action::Play { choices: choices.collect() })
    }
}

fn is_finite(action: &Action) -> bool {
    let all = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
    match *action {
        Action::StartEmitter { offset: vector, .. } | Action::Spin { omega: vector } => {
            all(&vector)
        }
        Action::Call { pause, .. } => all(&[pause]),
        Action::Ramp { start, end, seconds, .. } => all(&[start, end, seconds]),
        Action::Scale { end, seconds } => all(&[end, seconds]),
        Action::Scroll { speed, .. } => all(&speed),
        Action::Play { ref choices } => choices.iter().all(|it| all(&[it.probability, it.volume])),
        _ => true,
    }
}
