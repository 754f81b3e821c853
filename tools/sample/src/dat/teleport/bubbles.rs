//! The person's table of effects, and the bubbles in which the person vanishes and appears.

use std::f64::consts::TAU;

use glam::{Vec2, Vec4, vec2};
use warpkit_dat::Id;
use warpkit_dat::records::{Action, Fade, Pair, ParticleEmitter, PhysicsScriptTable, ScriptChoice};

use super::body::HEAD;
use super::particles::{
    BLENDED, Path, centred, create, emitter, peak, scaled, script, sound, sprite,
};
use super::spells;
use super::store::{Series, Store};
use crate::dat::land::canvas::{mix, rgb};
use crate::dat::sounds::wave;
use crate::noise::smoothstep;

pub(super) const SCRIPT_TABLE: Id = Id(0x3400_0004);
/// Each is a type of effect and its script.
const HIDE: (u32, Id) = (0x74, Id(0x3300_0332));
const UNHIDE: (u32, Id) = (0x75, Id(0x3300_032F));
const HIDDEN: (u32, Id) = (0x76, Id(0x3300_0331));
const RISING: Id = Id(0x3200_028B);
const SINKING: Id = Id(0x3200_028C);
const BUBBLE: Id = Id(0x0100_162D);

/// The parts that give off bubbles, in the order of their handles.
const PARTS: [u32; 14] = [0, 1, 2, 5, 6, 10, 11, 13, 14, 16, 15, 7, 3, 12];
const FIRST_HANDLE: u32 = 1000;
const FADE_SECONDS: f32 = 0.75;

pub(super) fn add(store: &mut Store) {
    add_emitters(store);
    let (mut starts, mut stops) = (Vec::new(), Vec::new());
    for (handle, part) in (FIRST_HANDLE..).zip(PARTS) {
        let emitter = if part == 0 { RISING } else { SINKING };
        starts.push(create(emitter, part, if part == HEAD.into() { 0.2 } else { 0.0 }, handle));
        stops.push(Action::StopParticle { handle });
    }
    let mut pitches = [587.33, 739.99, 659.26, 880.0, 739.99, 987.77, 880.0, 1174.66, 1479.98];
    let vanishing = bubbling(store, &pitches);
    pitches.reverse();
    let appearing = bubbling(store, &pitches);

    let mut effects = spells::add(store);
    for (effect, [start, end, seconds], bubbles, sound) in [
        (HIDE, [0.0, 1.0, FADE_SECONDS], &starts, Some(vanishing)),
        (UNHIDE, [1.0, 0.0, FADE_SECONDS], &stops, Some(appearing)),
        (HIDDEN, [1.0, 1.0, 0.0], &starts, None),
    ] {
        let fade = Action::Transparent { start, end, seconds };
        let actions = [fade].into_iter().chain(bubbles.iter().cloned()).chain(sound);
        script(store, effect.1, actions.map(|action| (0.0, action)));
        effects.push(effect);
    }
    effects.sort();
    let row =
        |(key, script)| Pair { key, value: vec![ScriptChoice { threshold: 1.0, script }].into() };
    let effects = effects.into_iter().map(row).collect();
    store.add(SCRIPT_TABLE, &PhysicsScriptTable { id: SCRIPT_TABLE, effects });
}

fn add_emitters(store: &mut Store) {
    sprite(store, BUBBLE, 0.24, BLENDED, &centred(64, bubble));
    let sinking = ParticleEmitter {
        birth_rate: 0.05,
        most_alive: 10,
        life: 0.5,
        offset: scaled([0.0, 0.0, 1.0], 0.05, 0.05),
        a: scaled([0.0, 0.0, -1.0], 0.6, 1.6),
        scale: Fade { start: 1.0, end: 0.1, spread: 0.1 },
        translucency: Fade { start: 0.0, end: 1.0, spread: 0.25 },
        ..emitter(SINKING, Path::Straight, BUBBLE)
    };
    store.add(SINKING, &sinking);
    let rising = ParticleEmitter {
        id: RISING,
        most_alive: 15,
        life: 0.75,
        offset: scaled([0.0; 3], 0.05, 0.05),
        a: scaled([0.0, 0.0, 1.0], 0.6, 1.6),
        ..sinking
    };
    store.add(RISING, &rising);
}

/// A clear purple ball with a pink rim, a highlight and a faint halo.
fn bubble(place: Vec2) -> Vec4 {
    const RIM: f32 = 0.76;
    let radius = place.length();
    let film = smoothstep(0.25, RIM, radius);
    let inside = smoothstep(RIM + 0.06, RIM, radius);
    let shine = (1.3 * peak(place.distance(vec2(-0.28, 0.32)), 0.17)).min(1.0)
        + 0.6 * peak(radius - 0.56, 0.07) * smoothstep(0.5, 0.78, place.x - place.y);
    let colour = mix(0xA0_38F0, 0xFF_BCF8, film * film).lerp(rgb(0xFF_F4FF), shine);
    let halo = 0.35 * smoothstep(1.0, RIM, radius);
    let ball = (0.42 + 0.55 * film * film + shine).min(1.0);
    colour.extend(halo + (ball - halo) * inside)
}

/// Adds a run of short notes that each slide upward, as a bubble's does, and returns its hook.
fn bubbling(store: &mut Store, pitches: &[f64]) -> Action {
    let id = store.next_id(Series::Wave);
    store.records.push(wave(id, 1.0, 0.2, |time| {
        let mut sum = 0.0;
        for (order, pitch) in pitches.iter().enumerate() {
            let age = (time - 0.075 * order as f64).max(0.0);
            let cycles = pitch * (age + 0.008 * libm::exp(-40.0 * age));
            sum += (age / 0.01).min(1.0) * libm::exp(-14.0 * age) * libm::sin(TAU * cycles);
        }
        sum
    }));
    sound(id, 0.3)
}
