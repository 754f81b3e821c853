//! Particle emitters, and the scripts that start them.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Hook, List, Pair, Vec3};
use crate::{Id, Kind};

/// A source of particles, and how they move and fade.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ParticleEmitter {
    /// The record's own id.
    pub id: Id,
    /// A field that the client ignores.
    pub unused: u32,
    /// 1 emits by time, and 2 by distance moved.
    pub emitter_type: u32,
    /// Chooses the formula by which the particles move.
    pub particle_type: u32,
    /// The mesh of one particle.
    pub gfx_obj: Id,
    /// The mesh of one particle when a graphics card draws it.
    pub hardware_gfx_obj: Id,
    /// The number of seconds, or of metres, between two particles.
    pub birth_rate: f64,
    /// The largest number of particles that exist at once.
    pub most_alive: i32,
    /// The number of particles that are emitted at the start.
    pub initial_count: i32,
    /// The number of particles to emit in all, or 0 for no limit.
    pub total_count: i32,
    /// How long the emitter runs, or 0 for no limit.
    pub seconds: f64,
    /// How long a particle lives, in seconds.
    pub life: f64,
    /// The random variation of `life`.
    pub life_spread: f64,
    /// Where a particle starts, relative to the emitter.
    pub offset: ScaledVector,
    /// The first vector of the formula, which is usually the velocity.
    pub a: ScaledVector,
    /// The second vector of the formula, which is usually the acceleration.
    pub b: ScaledVector,
    /// The third vector of the formula, which is usually the rotation.
    pub c: ScaledVector,
    /// A particle's size over its life.
    pub scale: Fade,
    /// A particle's translucency over its life, where 0 is opaque.
    pub translucency: Fade,
    /// Nonzero if the particles move with their parent.
    pub follows_parent: u32,
}

impl Rules for ParticleEmitter {
    fn list_references(&self, references: &mut References) {
        references.add_all([self.gfx_obj, self.hardware_gfx_obj], &[Kind::GfxObj]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A vector, and the range of its random multiplier.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct ScaledVector {
    /// The vector before it is multiplied.
    pub vector: Vec3,
    /// The smallest multiplier.
    pub min: f32,
    /// The largest multiplier.
    pub max: f32,
}

/// A value over a particle's life.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Fade {
    /// The value at the particle's birth.
    pub start: f32,
    /// The value at the particle's death.
    pub end: f32,
    /// The random variation of both values.
    pub spread: f32,
}

/// A list of timed hooks. A hook may call another script, or this one again.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PhysicsScript {
    /// The record's own id.
    pub id: Id,
    /// The hooks with their times.
    pub steps: List<ScriptStep>,
}

impl Rules for PhysicsScript {
    fn list_references(&self, references: &mut References) {
        for step in self.steps.iter() {
            step.hook.list_references(references);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One hook of a script, and when it fires.
#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScriptStep {
    /// The time since the start of the script.
    pub seconds: f64,
    /// The hook that fires.
    pub hook: Hook,
}

/// The scripts that an object plays for each type of effect.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PhysicsScriptTable {
    /// The record's own id.
    pub id: Id,
    /// The choices for each type of effect. The client plays the first choice whose threshold is
    /// not below the effect's intensity.
    pub effects: List<Pair<List<ScriptChoice>>>,
}

impl Rules for PhysicsScriptTable {
    fn list_references(&self, references: &mut References) {
        let choices = self.effects.iter().flat_map(|effect| effect.value.iter());
        references.add_all(choices.map(|choice| choice.script), &[Kind::PhysicsScript]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A script, and the intensities for which it is played.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct ScriptChoice {
    /// The highest intensity for which the script is played.
    pub threshold: f32,
    /// The PhysicsScript to play.
    pub script: Id,
}
