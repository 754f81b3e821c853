//! Turns a ParticleEmitter into an emitter of a scene.

use std::sync::Arc;

use warpkit_dat::Id;
use warpkit_dat::records::{Fade, ParticleEmitter, ScaledVector};
use warpkit_scene::script::{Births, Emitter, RandomFade, RandomVector};

use super::builder::Builder;
use super::levels::detail_levels;
use crate::{Error, Referrer};

const MAX_PARTICLES: u32 = 20_000;
const BY_TIME: u32 = 1;
const BY_DISTANCE: u32 = 2;
/// With no larger numbers, every particle stays at a finite place.
const LARGEST: f64 = 1e12;

/// Returns `None` for an emitter without a hardware mesh, which the game does not start.
pub(super) fn add_emitter(
    builder: &mut Builder,
    id: Id,
    referrer: Referrer,
) -> Result<Option<Emitter>, Error> {
    let stored: Arc<ParticleEmitter> = builder.reader.get_shared(id, referrer)?;
    let Some(mesh) = stored.hardware_gfx_obj.some() else { return Ok(None) };
    if let Some(number) = numbers(&stored).find(|number| !(-LARGEST..=LARGEST).contains(number)) {
        let problem =
            format!("found the number {number:?}, expected a finite one of at most {LARGEST:e}");
        return Err(builder.reader.inconsistent(id, problem));
    }
    let [most_alive, initial_count, total_count] =
        [stored.most_alive, stored.initial_count, stored.total_count].map(|it| it.max(0) as u32);
    let wanted =
        if total_count > 0 { most_alive.min(total_count.max(initial_count)) } else { most_alive };
    if wanted > MAX_PARTICLES {
        return Err(builder.reader.unsupported(format!(
            "ParticleEmitter {id} ({referrer}) asks for {wanted} particles at once, which is past the limit of {MAX_PARTICLES}"
        )));
    }
    if !(1..=12).contains(&stored.particle_type) {
        builder.reader.note(format!(
            "the particles of {id} are not shown, because their type is {} and not one of 1 to 12",
            stored.particle_type
        ));
    }
    let births = match stored.emitter_type {
        flags if flags & BY_TIME != 0 => Some(Births::ByTime),
        flags if flags & BY_DISTANCE != 0 => Some(Births::ByDistance),
        _ => None,
    };
    let vector = |ScaledVector { vector, min, max }| RandomVector { vector, min, max };
    let fade = |Fade { start, end, spread }| RandomFade { start, end, spread };
    Ok(Some(Emitter {
        name: id.to_string(),
        levels: detail_levels(builder, mesh, id.into(), false)?,
        particle_type: stored.particle_type,
        births,
        birth_rate: stored.birth_rate,
        most_alive,
        initial_count,
        total_count,
        seconds: stored.seconds,
        life: stored.life,
        life_spread: stored.life_spread,
        scatter: vector(stored.offset),
        a: vector(stored.a),
        b: vector(stored.b),
        c: vector(stored.c),
        scale: fade(stored.scale),
        translucency: fade(stored.translucency),
        follows_parent: stored.follows_parent != 0,
    }))
}

fn numbers(stored: &ParticleEmitter) -> impl Iterator<Item = f64> {
    let vectors = [stored.offset, stored.a, stored.b, stored.c].into_iter();
    let vectors = vectors.flat_map(|it| it.vector.into_iter().chain([it.min, it.max]));
    let fades = [stored.scale, stored.translucency].into_iter();
    let fades = fades.flat_map(|it| [it.start, it.end, it.spread]);
    let times = [stored.birth_rate, stored.seconds, stored.life, stored.life_spread];
    vectors.chain(fades).map(f64::from).chain(times)
}
