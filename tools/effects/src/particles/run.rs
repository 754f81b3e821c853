//! A model in the middle of playing its scripts.

use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3};
use warpkit_flow::Event;
use warpkit_flow::portal::gain;
use warpkit_flow::scenario::Cue;
use warpkit_scene::Transform;
use warpkit_scene::script::{Action, Emitter, SoundChoice};

use super::actor::Actor;
use super::direction::Direction;
use super::emitter::{Now, RunningEmitter};
use super::looks::{Looks, Target};
use super::particle::{Anchor, NEGLIGIBLE, ParticleView};
use super::queue::{Due, Queue, SLACK};
use super::random::Random;
use crate::error::Error;
use crate::replay::Replayable;

const MAX_STEPS_PER_TICK: usize = 10_000;
const MAX_PARTICLES: usize = 20_000;
/// The most emitters, ramps and waiting scripts that a model has at once, taken together.
const MAX_PENDING: usize = 10_000;
/// The most work in one run. Each tick counts its particles, emitters, ramps, steps and nodes.
const MAX_WORK: usize = 100_000_000;
const WORK_OF_A_TICK: usize = 32;

/// An emitter on a part of the model.
#[derive(Debug, Clone)]
struct Attached {
    emitter: usize,
    part: Option<usize>,
    handle: u32,
    running: RunningEmitter,
}

/// The state of a model after some tick. A clone continues independently.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    actor: Arc<Actor>,
    direction: Arc<Direction>,
    /// The number of ticks that have been played.
    played: u64,
    work: usize,
    random: Random,
    /// Sounds have a generator of their own, so that adding one to a script moves no particle.
    sound_random: Random,
    /// The number of the direction's starts that have been queued.
    started: usize,
    /// Scripts that wait for a time before they are queued.
    delayed: Vec<(f64, usize)>,
    queue: Queue,
    emitters: Vec<Attached>,
    pub(super) looks: Looks,
    /// Each node's placement relative to its parent, before `looks` turns and scales the root.
    pose: Vec<Transform>,
    /// What happened on the last tick.
    pub(super) cues: Vec<Cue>,
}

impl Run {
    pub(crate) fn new(actor: Arc<Actor>, direction: Direction) -> Self {
        Self {
            played: 0,
            work: 0,
            random: Random::new(direction.seed),
            sound_random: Random::new(direction.seed),
            started: 0,
            delayed: Vec::new(),
            queue: Queue::default(),
            emitters: Vec::new(),
            looks: Looks::new(actor.scripts.parts.len()),
            pose: Vec::new(),
            cues: Vec::new(),
            actor,
            direction: Arc::new(direction),
        }
    }

    /// Returns the tick that was played last.
    pub(super) fn now(&self) -> Now {
        Now { tick: self.played.saturating_sub(1), rate: self.direction.tick_rate }
    }

    /// Returns whether the scripts have nothing more to do.
    pub(super) fn is_idle(&self) -> bool {
        self.started == self.direction.starts.len() && self.pending() == 0 && self.looks.is_steady()
    }

    fn pending(&self) -> usize {
        self.delayed.len() + self.queue.len() + self.emitters.len() + self.looks.ramp_count()
    }

    /// Plays the next tick, in the order that the game has for an object from the server.
    pub(super) fn step(&mut self) -> Result<(), Error> {
        let (actor, direction) = (self.actor.clone(), self.direction.clone());
        self.played += 1;
        let (now, scripts) = (self.now(), &actor.scripts);
        self.cues.clear();
        self.pose = direction.pose(actor.stage.scene(), now.seconds());
        self.looks.update(now);

        let mut emitters = std::mem::take(&mut self.emitters);
        for Attached { emitter, part, running, .. } in &mut emitters {
            running.update(&scripts.emitters[*emitter], self.anchor(*part), now, &mut self.random);
            self.work += running.slot_count();
        }
        emitters.retain(|attached| !attached.running.has_ended());
        self.emitters = emitters;
        self.check_particles(0)?;

        let is_due = |&(time, _): &(f64, usize)| time <= now.seconds() + SLACK;
        let starts = direction.starts[self.started..].iter().copied().take_while(is_due);
        let mut due = Vec::from_iter(starts);
        self.started += due.len();
        due.extend(self.delayed.extract_if(.., |call| is_due(call)));
        for (_, script) in due {
            self.queue.add(script, now.seconds(), &scripts.scripts);
        }
        let mut steps = 0;
        while let Some(due) = self.queue.next_due(now.seconds(), &scripts.scripts) {
            match due {
                Due::Beginning(script) => {
                    self.cue(Event::ScriptStarted {
                        actor: actor.name.clone(),
                        script: script.name.clone(),
                    });
                }
                Due::Step(action) => self.perform(action, &actor)?,
            }
            steps += 1;
            self.check(
                steps,
                MAX_STEPS_PER_TICK,
                "steps in one tick. They may call each other in a circle without a pause",
            )?;
            self.check(self.pending(), MAX_PENDING, "emitters, ramps and waiting scripts at once")?;
        }
        self.work += WORK_OF_A_TICK + self.pose.len() + (steps + 1) * self.pending() + steps;
        self.check(
            self.work,
            MAX_WORK,
            "updates in one run. Ask for an earlier time, or a lower tick rate",
        )
    }

    fn check(&self, count: usize, limit: usize, what: &str) -> Result<(), Error> {
        if count <= limit {
            return Ok(());
        }
        let scripts = &self.actor.scripts;
        let names =
            Vec::from_iter(scripts.chosen.iter().map(|&it| scripts.scripts[it].name.as_str()));
        Err(Error::Limit(format!(
            "at {} s, the scripts that begin with {} are past the limit of {limit} {what}",
            self.now().seconds(),
            names.join(", ")
        )))
    }

    fn check_particles(&self, more: usize) -> Result<(), Error> {
        let alive: usize = self.emitters.iter().map(|attached| attached.running.alive()).sum();
        self.check(alive + more, MAX_PARTICLES, "particles at once")
    }

    fn cue(&mut self, event: Event) -> &mut Cue {
        let now = self.now();
        self.cues.push(Cue::new(now.tick, now.seconds(), event));
        self.cues.last_mut().expect("one was just added")
    }

    fn perform(&mut self, action: &Action, actor: &Actor) -> Result<(), Error> {
        let (now, scripts) = (self.now(), &actor.scripts);
        match *action {
            Action::StartEmitter { emitter, part, offset, handle, yields } => {
                if yields && self.emitters.iter().any(|it| it.has_handle(handle)) {
                    return Ok(());
                }
                self.emitters.retain(|it| !it.has_handle(handle));
                let stored = &scripts.emitters[emitter];
                let first = stored.initial_count.min(stored.most_alive) as usize;
                self.check_particles(first)?;
                self.work += first;
                self.check(self.work, MAX_WORK, "updates in one run")?;
                let running =
                    RunningEmitter::start(stored, offset, self.anchor(part), now, &mut self.random);
                self.emitters.push(Attached { emitter, part, handle, running });
            }
            Action::StopEmitter { handle } => {
                for attached in self.emitters.iter_mut().filter(|it| it.has_handle(handle)) {
                    attached.running.is_stopped = true;
                }
            }
            Action::RemoveEmitter { handle } => self.emitters.retain(|it| !it.has_handle(handle)),
            Action::Call { script, pause } if f64::from(pause) < NEGLIGIBLE => {
                self.queue.add(script, now.seconds(), &scripts.scripts);
            }
            Action::Call { script, pause } => {
                self.delayed.push((now.seconds() + self.random.between(0.0, pause.into()), script));
            }
            Action::Ramp { property, part, start, end, seconds } => {
                let target = Target::Surfaces(property, part);
                self.looks.start_ramp(target, [start.into(), end.into()], seconds.into(), now);
            }
            Action::Scale { end, seconds } => {
                self.looks.start_ramp(
                    Target::Scale,
                    [self.looks.scale, end.into()],
                    seconds.into(),
                    now,
                );
            }
            Action::Scroll { part, speed } => {
                for (index, &node) in scripts.parts.iter().enumerate() {
                    if part.is_none_or(|part| part == index)
                        && let Some(mesh) = actor.stage.scene().nodes[node].mesh
                    {
                        self.looks.set_scroll(mesh, speed.map(f64::from), now);
                    }
                }
            }
            Action::Spin { omega } => self.looks.omega = omega.map(f64::from).into(),
            Action::Play { ref choices } => self.play(choices),
            Action::Switch { switch, on } => self.looks.set_switch(switch, on),
            Action::Wait => {}
        }
        Ok(())
    }

    /// As in the game, the last of several choices is never taken.
    fn play(&mut self, choices: &[SoundChoice]) {
        let index = self.sound_random.between(0.0, choices.len().saturating_sub(1) as f64);
        if let Some(SoundChoice { wave, probability, volume }) = choices.get(index as usize)
            && self.sound_random.between(0.0, 1.0) < f64::from(*probability)
        {
            let cue = self.cue(Event::ScriptSound { actor: self.actor.name.clone() });
            (cue.sound, cue.gain) = (Some(wave.clone()), Some(gain(*volume)));
        }
    }

    /// Returns where the model's root is.
    pub(crate) fn position(&self) -> DVec3 {
        self.root_anchor().origin
    }

    fn root_anchor(&self) -> Anchor {
        let Transform { translation, rotation, .. } = self.pose[0];
        let own = DQuat::from_array(rotation.map(f64::from)).normalize();
        Anchor { origin: translation.map(f64::from).into(), rotation: self.looks.rotation * own }
    }

    fn root_matrix(&self) -> DMat4 {
        let Anchor { origin, rotation } = self.root_anchor();
        let scale = DVec3::from(self.pose[0].scale.map(f64::from)) * self.looks.scale;
        DMat4::from_scale_rotation_translation(scale, rotation, origin)
    }

    /// Returns the world matrix of a part.
    pub(super) fn part_matrix(&self, part: usize) -> DMat4 {
        self.root_matrix() * self.pose[self.actor.scripts.parts[part]].matrix()
    }

    fn anchor(&self, part: Option<usize>) -> Anchor {
        let root = self.root_anchor();
        let Some(part) = part else { return root };
        let Transform { translation, rotation, .. } = self.pose[self.actor.scripts.parts[part]];
        Anchor {
            origin: self.root_matrix().transform_point3(translation.map(f64::from).into()),
            rotation: root.rotation * DQuat::from_array(rotation.map(f64::from)).normalize(),
        }
    }

    /// Returns every particle with its emitter and its slot, in the order of the emitters' starts.
    pub(super) fn particles(&self) -> impl Iterator<Item = (&Emitter, usize, ParticleView)> {
        self.emitters.iter().flat_map(|attached| {
            let emitter = &self.actor.scripts.emitters[attached.emitter];
            let particles = attached.running.particles(self.anchor(attached.part), self.now());
            particles.map(move |(slot, particle)| (emitter, slot, particle))
        })
    }

    pub(super) fn actor(&self) -> &Actor {
        &self.actor
    }
}

impl Attached {
    /// The handle 0 names no emitter.
    fn has_handle(&self, handle: u32) -> bool {
        handle != 0 && self.handle == handle
    }
}

impl Replayable for Run {
    fn play_to(&mut self, tick: u64) -> Result<(), Error> {
        while self.played <= tick {
            if self.has_ended() {
                // Only the pose still changes, and that does not depend on the ticks between.
                self.played = tick;
            }
            self.step()?;
        }
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.played > 0 && self.is_idle()
    }
}
