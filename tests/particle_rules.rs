//! The generator, the twelve kinds of motion and whole runs of emitters, against the reference data.

use glam::{DQuat, DVec3};
use serde_json::Value;
use warpkit_dat::Key;
use warpkit_effects::particles::{Anchor, Now, Particle, ParticleView, Random, RunningEmitter};
use warpkit_import::{Options, Referrer, ScriptWish, Source};
use warpkit_scene::script::Emitter;

use crate::harness::{Sandbox, folder_from};

const TOLERANCE: f64 = 0.0001;

fn reference() -> Value {
    let path = folder_from("WARPKIT_CONFORMANCE").join("tables/particles.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn numbers<const N: usize>(value: &Value) -> [f64; N] {
    std::array::from_fn(|index| value[index].as_f64().unwrap())
}

/// The reference has the game's axes.
fn vector(value: &Value) -> DVec3 {
    let [x, y, z] = numbers(value);
    DVec3::new(-x, z, y)
}

fn rotation(value: &Value) -> DQuat {
    let [w, x, y, z] = numbers(value);
    DQuat::from_xyzw(-x, z, y, w)
}

fn anchor(value: &Value) -> Anchor {
    Anchor {
        origin: vector(&value["origin"]),
        rotation: rotation(&value["orientation"]).normalize(),
    }
}

fn emitter(script: &Value, id: &Value) -> Emitter {
    let source =
        Source::open(folder_from("WARPKIT_CONFORMANCE").join("tables"), Options::default())
            .unwrap();
    let (mut reader, owner) = (source.reader(), "0x02000202".parse::<Key>().unwrap());
    let model = reader.model(owner, None, Referrer::User).unwrap();
    let wish =
        ScriptWish { owner, names: &[script.as_str().unwrap()], table: None, intensity: 1.0 };
    let emitters = reader.scripted(Some(model), &wish).unwrap().scripts.emitters;
    emitters.into_iter().find(|emitter| *id == emitter.name).unwrap()
}

#[track_caller]
fn assert_matches(found: &ParticleView, expected: &Value, what: &Value) {
    let (turn, expected_turn) =
        (DQuat::from_array(found.orientation), rotation(&expected["orientation"]));
    let is_near =
        |found: f64, key: &str| (found - expected[key].as_f64().unwrap()).abs() <= TOLERANCE;
    assert!(
        DVec3::from(found.position).abs_diff_eq(vector(&expected["position"]), TOLERANCE)
            && [turn, -turn].iter().any(|turn| turn.abs_diff_eq(expected_turn, TOLERANCE))
            && is_near(found.age, "age")
            && is_near(found.scale, "scale")
            && is_near(found.translucency, "translucency")
            && (expected["life"].is_null() || is_near(found.life, "life")),
        "{what}: found {found:?}, expected {expected}"
    );
}

#[test]
#[ignore = "needs the reference data"]
fn the_generator_gives_the_clients_numbers() {
    let reference = reference();
    assert!(list(&reference["generator"]).len() >= 2);
    for case in list(&reference["generator"]) {
        let new = || Random::new(case["seed"].as_u64().unwrap() as u32);
        let (mut whole, mut fractional) = (new(), new());
        let draws = Vec::from_iter((0..10_000).map(|_| whole.whole()));
        assert_eq!(Value::from(&draws[..6]), case["first_k"]);
        assert_eq!(draws[9999], case["k_of_draw_10000"]);
        for expected in numbers::<6>(&case["first_u"]) {
            assert!((fractional.between(0.0, 1.0) - expected).abs() < 1e-7);
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_type_of_particle_moves_as_in_the_client() {
    let (reference, mut compared) = (reference(), 0);
    for case in list(&reference["motion"]) {
        let anchor_of = |sample: &Value| anchor(sample.get("anchor").unwrap_or(&case["anchor"]));
        let (emitter, offset) = (
            emitter(&reference["gallery_script"], &case["emitter"]),
            numbers(&case["hook_offset"]),
        );
        let birthplace = anchor_of(&case["samples"][0]);
        let particle =
            Particle::born(&emitter, birthplace, offset.map(|it| it as f32), &mut Random::new(1));
        for sample in list(&case["samples"]) {
            let found = particle.at(sample["age"].as_f64().unwrap(), anchor_of(sample)).unwrap();
            assert_matches(&found, sample, &case["note"]);
            compared += 1;
        }
    }
    assert_eq!(compared, 90);
}

#[test]
#[ignore = "needs the reference data"]
fn emitters_run_as_in_the_client() {
    let (reference, mut compared) = (reference(), 0);
    assert_eq!(list(&reference["runs"]).len(), 6);
    for case in list(&reference["runs"]) {
        let (emitter, what) = (emitter(&case["script"], &case["emitter"]), &case["note"]);
        let (start, rate) = (anchor(&case["anchor"]), 1.0 / case["tick"].as_f64().unwrap());
        let mut random = Random::new(case["seed"].as_u64().unwrap() as u32);
        let offset = numbers(&case["hook_offset"]).map(|it| it as f32);
        let mut running =
            RunningEmitter::start(&emitter, offset, start, Now { tick: 0, rate }, &mut random);
        let (mut stopped, mut removed) = (None, None);
        for tick in 0..=48 {
            let origin = start.origin + vector(&case["velocity"]) * tick as f64 / rate;
            let (anchor, now) = (Anchor { origin, ..start }, Now { tick, rate });
            if tick > 0 {
                running.update(&emitter, anchor, now, &mut random);
            }
            stopped = stopped.or(running.is_stopped.then_some(tick));
            removed = removed.or(running.has_ended().then_some(tick));
            assert_eq!(case["live"][tick as usize], running.alive(), "{what}, tick {tick}");
            assert_eq!(case["born"][tick as usize], running.born, "{what}, tick {tick}");
            let Some(snapshot) = case["snapshots"].get(tick.to_string()) else { continue };
            assert_eq!(list(snapshot).len(), running.alive());
            for ((slot, found), expected) in running.particles(anchor, now).zip(list(snapshot)) {
                assert_eq!(expected["slot"], slot, "{what}");
                assert_matches(&found, expected, what);
                compared += 1;
            }
        }
        assert_eq!(
            [stopped, removed],
            ["stopped_at_tick", "removed_at_tick"].map(|key| case[key].as_u64())
        );
    }
    assert!(compared > 50, "{compared}");
}

#[test]
#[ignore = "needs the reference data"]
fn the_timeline_of_a_setup_has_the_clients_particles() {
    let (reference, sandbox) = (reference(), Sandbox::with_reference("tables"));
    let sheet =
        sandbox.ok("timeline tables 0x02000202 --set script=default --fps 16 --json").json();
    let mut compared = 0;
    for case in list(&reference["motion"]).iter().filter(|case| case["anchor"].is_object()) {
        for sample in list(&case["samples"]) {
            let tick = &sheet["ticks"][(sample["age"].as_f64().unwrap() * 16.0) as usize];
            let listed = list(&tick["particles"])
                .iter()
                .find(|it| it["emitter"] == case["emitter"])
                .unwrap();
            let number = |key: &str| listed[key].as_f64().unwrap();
            let found = ParticleView {
                age: number("age"),
                life: number("life"),
                position: numbers(&listed["position"]),
                orientation: numbers(&listed["orientation"]),
                scale: number("scale"),
                translucency: number("translucency"),
            };
            assert_matches(&found, sample, &case["note"]);
            compared += 1;
        }
    }
    assert_eq!(compared, 75);
}
