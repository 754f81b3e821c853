//! Effects that show the other ways in which particles move: an explosion, a swarm and a fountain.

use std::f32::consts::TAU;

use glam::Vec2;
use warpkit_dat::Id;
use warpkit_dat::records::{Fade, ParticleEmitter};

use super::particles::{ADDITIVE, Path, centred, create, emitter, peak, scaled, script, sprite};
use super::store::{Series, Store};
use crate::dat::land::canvas::mix;
use crate::noise::smoothstep;

const EXPLODE: u32 = 0x05;
const HEALTH_UP: u32 = 0x1F;
const LEVEL_UP: u32 = 0x8A;
/// The part number that stands for the object itself.
const WHOLE_OBJECT: u32 = u32::MAX;

/// Returns each type of effect with its script.
pub(super) fn add(store: &mut Store) -> Vec<(u32, Id)> {
    let [ember, rose, gold] = [0xFF_6A14, 0xFF_3458, 0xFF_BC30].map(|colour| spark(store, colour));
    let flash = ParticleEmitter {
        initial_count: 1,
        scale: Fade { start: 3.0, end: 10.0, spread: 0.0 },
        ..finite(store, Path::Still, ember, 1, 0.4)
    };
    let explosion = ParticleEmitter {
        initial_count: 120,
        life_spread: 0.3,
        a: scaled([1.5, 0.0, 0.5], 0.5, 1.1),
        b: scaled([0.0, 0.0, -0.9], 1.0, 1.0),
        c: scaled([1.0; 3], 1.0, 1.0),
        ..finite(store, Path::Explode, ember, 120, 1.0)
    };
    let swarm = ParticleEmitter {
        offset: scaled([0.0; 3], 0.0, 0.08),
        a: scaled([0.0, 0.0, 0.9], 0.8, 1.1),
        b: scaled([6.0, 6.0, 0.0], 0.7, 1.3),
        c: scaled([0.55, 0.55, 0.0], 0.85, 1.15),
        ..finite(store, Path::Swarm, rose, 60, 2.0)
    };
    let mut jets = Vec::new();
    // An emitter throws all its particles one way, so a fountain needs a ring of them.
    for jet in 0..7 {
        let outward = Vec2::from_angle(TAU * jet as f32 / 7.0) * 0.75;
        let fountain = ParticleEmitter {
            birth_rate: 0.08,
            offset: scaled([0.0, 0.0, 1.0], 0.0, 0.12),
            a: scaled([outward.x, outward.y, 2.4], 0.7, 1.15),
            b: scaled([0.0, 0.0, -4.5], 1.0, 1.0),
            ..finite(store, Path::Falling, gold, 20, 1.4)
        };
        jets.push(fountain);
    }
    vec![
        (EXPLODE, start(store, &[flash, explosion], 1.2)),
        (HEALTH_UP, start(store, &[swarm], 0.1)),
        (LEVEL_UP, start(store, &jets, 1.8)),
    ]
}

/// An emitter that stops when it has made `count` particles.
fn finite(store: &mut Store, path: Path, mesh: Id, count: i32, life: f64) -> ParticleEmitter {
    ParticleEmitter {
        birth_rate: 0.02,
        most_alive: count,
        total_count: count,
        life,
        scale: Fade { start: 0.7, end: 0.8, spread: 0.25 },
        translucency: Fade { start: 0.0, end: 1.0, spread: 0.0 },
        ..emitter(store.next_id(Series::Emitter), path, mesh)
    }
}

/// Adds the emitters, and a script that starts them all at some height above the feet.
fn start(store: &mut Store, emitters: &[ParticleEmitter], height: f32) -> Id {
    let mut steps = Vec::new();
    for emitter in emitters {
        steps.push((0.0, create(store.add(emitter.id, emitter), WHOLE_OBJECT, height, 0)));
    }
    let id = store.next_id(Series::Script);
    script(store, id, steps)
}

/// A four-pointed star with a white heart.
fn spark(store: &mut Store, colour: u32) -> Id {
    let picture = centred(64, |place| {
        let radius = place.length();
        let rays = peak(place.abs().min_element(), 0.05);
        let glow =
            (peak(radius, 0.26) + (0.3 + 0.6 * rays) * smoothstep(1.0, 0.0, radius)).min(1.0);
        mix(colour, 0xFF_FFF0, peak(radius, 0.18)).extend(glow)
    });
    let id = store.next_id(Series::GfxObj);
    sprite(store, id, 0.28, ADDITIVE, &picture)
}
