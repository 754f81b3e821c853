//! Particle emitters, and the scripts that start them.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Hook, List, Pair, Vec3};
use crate::{Id, Kind};

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ParticleEmitter {
    pub id: Id,
    pub unused: u32,
    /// 1 emits by time, and 2 by distance moved.
    pub emitter_type: u32,
    pub particle_type: u32,
    pub gfx_obj: Id,
    pub hardware_gfx_obj: Id,
    /// Seconds, or metres, between particles.
    pub birth_rate: f64,
    pub most_alive: i32,
    pub initial_count: i32,
    /// 0 is unlimited, here and for `seconds`.
    pub total_count: i32,
    pub seconds: f64,
    pub life: f64,
    pub life_spread: f64,
    pub offset: ScaledVector,
    /// Velocity, acceleration and rotation, for the particle types that have them.
    pub a: ScaledVector,
    pub b: ScaledVector,
    pub c: ScaledVector,
    pub scale: Fade,
    /// 0 is opaque.
    pub translucency: Fade,
    /// Not 0 if the particles move with their parent.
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
    pub vector: Vec3,
    pub min: f32,
    pub max: f32,
}

/// A value over a particle's life.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Fade {
    pub start: f32,
    pub end: f32,
    pub spread: f32,
}

/// Timed hooks. One may call another script, or this one.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PhysicsScript {
    pub id: Id,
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

#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScriptStep {
    pub seconds: f64,
    pub hook: Hook,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PhysicsScriptTable {
    pub id: Id,
    /// By effect type. The client plays the first choice whose threshold the intensity does not pass.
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

#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct ScriptChoice {
    pub threshold: f32,
    pub script: Id,
}
