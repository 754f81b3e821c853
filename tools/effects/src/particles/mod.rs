//! Scripts and particles.
//!
//! A `Run` plays an `Actor`'s scripts tick by tick, as a `Direction` says. `queue` decides which
//! step is due, `emitter` and `particle` give the particles, and `looks` holds what has changed
//! about the model itself. A run can be drawn, listed as a `track`, or baked into a clip.

pub(crate) mod actor;
pub(crate) mod bake;
pub(crate) mod direction;
mod emitter;
mod looks;
mod particle;
pub(crate) mod performer;
mod queue;
mod random;
pub(crate) mod run;
#[cfg(test)]
mod tests;
mod track;

pub use emitter::{Now, RunningEmitter};
pub use particle::{Anchor, Particle, ParticleView};
pub use random::Random;
pub use track::ScriptTrack;
