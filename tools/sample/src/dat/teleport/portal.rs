//! The purple portal that stands in the world. All that shows of it is particles.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{
    Action, Color, Fade, Frame, Light, Pair, ParticleEmitter, Pose, Setup, Sphere, Surface,
};

use super::particles::{
    ADDITIVE, BLENDED, Path, centred, create, emitter, peak, quad, scaled, script, sound,
};
use super::rounded::joined;
use super::store::Store;
use crate::dat::land::canvas::{mix, rgb};
use crate::dat::land::kit::gfx_obj;
use crate::dat::sounds::wave;
use crate::noise::{Noise, smoothstep};

const PORTAL: Id = Id(0x0200_01B3);
const INVISIBLE_PART: Id = Id(0x0100_168B);
const DEFAULT_SCRIPT: Id = Id(0x3300_067A);
const HUM_SCRIPT: Id = Id(0x3300_06DA);
const HUM: Id = Id(0x0A00_038E);
const SWIRL_EMITTER: Id = Id(0x3200_02CD);
const SOFTWARE_EMITTER: Id = Id(0x3200_02D6);
const SWIRL_MESH: Id = Id(0x0100_16C8);
const SWIRL_SURFACE: Id = Id(0x0800_0498);
const SWIRL_TEXTURE: Id = Id(0x0500_16E7);

const SIDE: f32 = 2.82;
const CENTRE_HEIGHT: f32 = 1.4;
/// How far the emitters are above the part's origin.
const EMITTER_HEIGHT: f32 = 0.15;
/// The swirl's radius as a share of its mesh's, which a new particle enlarges five times.
const REACH: f32 = 0.66;
const HUM_SECONDS: f64 = 2.7;
/// Each hum fades out while the next one fades in.
const HUM_OVERLAP: f64 = 0.2;

pub(super) fn add(store: &mut Store) {
    add_setup(store);
    add_emitters(store);
    store.records.push(wave(HUM, HUM_SECONDS + HUM_OVERLAP, HUM_OVERLAP, hum));
    let humming = [
        (0.0, sound(HUM, 0.05)),
        (HUM_SECONDS, Action::CallScript { script: HUM_SCRIPT, pause: 0.0 }),
    ];
    let starts =
        [SWIRL_EMITTER, SOFTWARE_EMITTER].map(|id| (0.0, create(id, 0, EMITTER_HEIGHT, 0)));
    script(store, DEFAULT_SCRIPT, starts.into_iter().chain(humming.clone()));
    script(store, HUM_SCRIPT, humming);
}

fn add_setup(store: &mut Store) {
    let (ids, part_height) = (store.surface_ids(), CENTRE_HEIGHT - EMITTER_HEIGHT);
    let clear = store.luminous(ids, Surface::CLIP_MAP, &centred(8, |_| Vec4::ZERO));
    let square = quad(clear, Vec3::Z * (SIDE / 2.0 - part_height), SIDE, SIDE);
    store.add(INVISIBLE_PART, &gfx_obj(INVISIBLE_PART, &square, None));

    let at_height = |height| Frame { origin: [0.0, 0.0, height], ..Frame::default() };
    let light = Light {
        frame: at_height(CENTRE_HEIGHT),
        color: Color::from_rgba([200, 0, 200, 255]),
        intensity: 100.0,
        falloff: 6.0,
        cone_angle: 0.0,
    };
    let pose = Pose { frames: vec![at_height(part_height)], ..Pose::default() };
    let bounds = Sphere { centre: [0.0, 0.0, CENTRE_HEIGHT], radius: SIDE / 2.0 };
    let setup = Setup {
        id: PORTAL,
        parts: vec![INVISIBLE_PART].into(),
        placements: vec![Pair { key: 0, value: pose }].into(),
        height: SIDE,
        radius: bounds.radius,
        sorting_sphere: bounds,
        selection_sphere: bounds,
        lights: vec![Pair { key: 0, value: light }].into(),
        default_script: DEFAULT_SCRIPT,
        ..Setup::default()
    };
    store.add(PORTAL, &setup);
}

fn add_emitters(store: &mut Store) {
    let threads = Noise::new(31, 30, 3);
    let picture = centred(256, |place| spiral(place, &threads));
    let surface = store.luminous([SWIRL_SURFACE, SWIRL_TEXTURE], ADDITIVE, &picture);
    // Added light hardly shows by day, so a dark veil is drawn first, in the same place.
    let ids = store.surface_ids();
    let veil = store.luminous(ids, BLENDED, &centred(64, veil));
    let layers = [veil, surface].map(|surface| quad(surface, Vec3::ZERO, 1.45, 1.4));
    store.add(SWIRL_MESH, &gfx_obj(SWIRL_MESH, &joined(layers), None));
    let swirl = ParticleEmitter {
        birth_rate: 1.0 / 6.0,
        most_alive: 12,
        life: 2.0,
        offset: scaled([0.0, -0.99875, 0.04994], 0.1, 0.1),
        a: scaled([0.0, 0.2, 0.0], 0.7, 1.5),
        c: scaled([0.0, -0.5, 0.0], 0.5, 1.5),
        scale: Fade { start: 5.0, end: 0.1, spread: 0.2 },
        translucency: Fade { start: 1.0, end: 0.4, spread: 0.0 },
        ..emitter(SWIRL_EMITTER, Path::Spinning, SWIRL_MESH)
    };
    store.add(SWIRL_EMITTER, &swirl);
    let unseen = ParticleEmitter { id: SOFTWARE_EMITTER, hardware_gfx_obj: Id(0), ..swirl };
    store.add(SOFTWARE_EMITTER, &unseen);
}

fn veil(place: Vec2) -> Vec4 {
    let radius = place.length() / REACH;
    rgb(0x24_0458)
        .extend(smoothstep(1.0, 0.7, radius) * (0.15 + 0.85 * smoothstep(0.1, 0.6, radius)))
}

/// Five arms that wind inward the way the particles spin. A dozen copies are added together at
/// different sizes, so the arms are thin and the middle is dim, or the sum would be a plain disc.
fn spiral(place: Vec2, threads: &Noise) -> Vec4 {
    const ARMS: f32 = 5.0;
    let radius = place.length() / REACH;
    let turns = (libm::atan2f(place.y, place.x) + 2.3 * libm::logf(radius + 0.05)) / TAU;
    let across = (turns * ARMS).rem_euclid(1.0) - 0.5;
    let thread = threads.at(turns, radius);
    let ring = smoothstep(0.05, 0.45, radius) * smoothstep(1.0, 0.62, radius);
    let arm = ring * peak(across, 0.2) * (0.75 + 0.6 * thread);
    let crest = ring * peak(across + 0.04 * thread, 0.06);
    let haze = 0.22 * smoothstep(1.0, 0.4, radius);
    let colour = mix(0xD0_18E8, 0x68_10FF, radius * 1.3 - 0.2) * (1.1 * arm + haze)
        + vec3(200.0, 160.0, 180.0) * crest
        + vec3(150.0, 150.0, 150.0) * peak(radius, 0.16);
    colour.extend(1.0)
}

/// A low chord in D. Each voice has a whole number of cycles in one loop, so repeats join up.
fn hum(time: f64) -> f64 {
    let voices = [(396.0, 1.0), (397.0, 0.4), (594.0, 0.5), (793.0, 0.3), (1189.0, 0.1)];
    let phase = std::f64::consts::TAU * time / HUM_SECONDS;
    let chord: f64 = voices.iter().map(|(cycles, gain)| gain * libm::sin(phase * cycles)).sum();
    chord * (time / HUM_OVERLAP).min(1.0)
}
