//! The queue, the ramps and the other hooks, against values that were worked out by hand.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use warpkit_flow::Event;
use warpkit_scene::Node;
use warpkit_scene::script::{
    Action, Births, Emitter, Property, Script, ScriptedModel, Scripts, SoundChoice, Step, Switch,
};

use super::direction::{Direction, Leg};
use super::performer::Performer;
use crate::error::Error;
use crate::test_scenes::triangle;

/// A model of two parts, the second of them 2 m up. Its emitter gives a particle on every other
/// tick of a tenth of a second, and each lives for 0.45 s.
fn performer(scripts: &[&[(f64, Action)]]) -> Performer {
    let mut scene = triangle();
    scene.nodes = vec![Node::new("root", None, None), Node::new("part_0", Some(0), Some(0))];
    scene.nodes.push(Node::new("part_1", Some(0), None));
    scene.nodes[2].transform.translation = [1.0, 2.0, 0.0];
    let scripts = scripts.iter().enumerate().map(|(index, steps)| Script {
        name: index.to_string(),
        steps: steps.iter().cloned().map(|(time, action)| Step { time, action }).collect(),
    });
    let emitter = Emitter {
        particle_type: 1,
        births: Some(Births::ByTime),
        birth_rate: 0.15,
        most_alive: 9,
        life: 0.45,
        ..Emitter::default()
    };
    let scripts = Scripts {
        chosen: vec![0],
        scripts: scripts.collect(),
        emitters: vec![emitter],
        parts: vec![1, 2],
    };
    Performer::new("model", ScriptedModel { scene, scripts }).unwrap()
}

fn direction(starts: &[(f64, usize)]) -> Direction {
    Direction { seed: 1, tick_rate: 10.0, starts: starts.into(), legs: vec![Leg::default()] }
}

/// Returns a value of each of the first ticks, which is found by a JSON pointer.
fn values(steps: &[(f64, Action)], count: u64, pointer: &str) -> Vec<Value> {
    let (_, track) = performer(&[steps]).start(&direction(&[(0.0, 0)])).track(count - 1).unwrap();
    let ticks = json!(track)["ticks"].as_array().unwrap().clone();
    ticks.iter().map(|tick| tick.pointer(pointer).cloned().unwrap_or_default()).collect()
}

fn hundredths(steps: &[(f64, Action)], count: u64, pointer: &str) -> Vec<i64> {
    values(steps, count, pointer)
        .iter()
        .map(|it| (it.as_f64().unwrap() * 100.0).round() as i64)
        .collect()
}

fn particle_counts(steps: &[(f64, Action)]) -> Vec<usize> {
    values(steps, 12, "/particles").iter().map(|it| it.as_array().unwrap().len()).collect()
}

/// Returns the tick on which each script began, with its index.
fn beginnings(
    scripts: &[&[(f64, Action)]],
    starts: &[(f64, usize)],
) -> Result<Vec<(u64, String)>, Error> {
    let timeline = performer(scripts).start(&direction(starts)).play_watched(12, |_| Ok(()))?;
    let started = timeline.events.into_iter().filter_map(|cue| match cue.event {
        Event::ScriptStarted { script, .. } => Some((cue.tick, script)),
        _ => None,
    });
    Ok(started.collect())
}

fn start(handle: u32, yields: bool) -> Action {
    Action::StartEmitter { emitter: 0, part: Some(1), offset: [0.0; 3], handle, yields }
}

fn fade(part: Option<usize>, start: f32, end: f32, seconds: f32) -> Action {
    Action::Ramp { property: Property::Translucency, part, start, end, seconds }
}

#[test]
fn a_script_waits_for_the_one_before_it() {
    let long: &[_] = &[(0.45, Action::Wait)];
    let found = beginnings(&[long, &[]], &[(0.0, 0), (0.1, 0), (0.2, 1), (1.1, 1)]).unwrap();
    assert_eq!(found, [(0, "0".into()), (5, "0".into()), (9, "1".into()), (11, "1".into())]);
}

#[test]
fn a_loop_is_timed_from_the_end_of_the_script_and_not_from_the_tick() {
    let found = beginnings(&[&[(0.25, Action::Call { script: 0, pause: 0.0 })]], &[(0.0, 0)]);
    assert_eq!(Vec::from_iter(found.unwrap().iter().map(|it| it.0)), [0, 3, 5, 8, 10]);
}

#[test]
fn a_pause_is_the_most_that_a_call_waits() {
    // The first draw with the seed 1 is 0.285, so the call waits for 0.57 s.
    let found = beginnings(&[&[(0.0, Action::Call { script: 1, pause: 2.0 })], &[]], &[(0.0, 0)]);
    assert_eq!(found.unwrap(), [(0, "0".into()), (6, "1".into())]);
}

#[test]
fn a_circle_without_a_pause_meets_the_limit() {
    let call = |script| [(0.0, Action::Call { script, pause: 0.0 })];
    let error = beginnings(&[&call(1), &call(0)], &[(0.0, 0)]).unwrap_err().to_string();
    assert!(error.contains("at 0 s") && error.contains("limit of 10000 steps"), "{error}");
}

#[test]
fn a_ramp_is_linear_and_a_newer_one_does_not_cancel_it() {
    let steps = [(0.0, fade(None, 0.0, 1.0, 1.0)), (0.15, fade(Some(1), 0.9, 0.4, 0.25))];
    assert_eq!(hundredths(&steps, 8, "/parts/0/translucency"), [0, 10, 20, 30, 40, 50, 60, 70]);
    assert_eq!(hundredths(&steps, 8, "/parts/1/translucency"), [0, 10, 90, 70, 50, 40, 60, 70]);
    let at_once = [(0.1, fade(None, 0.2, 0.7, 0.0001)), (0.1, fade(Some(9), 1.0, 1.0, 0.0))];
    assert_eq!(hundredths(&at_once, 3, "/parts/1/translucency"), [0, 70, 70]);
    let glow = Action::Ramp {
        property: Property::Luminosity,
        part: Some(0),
        start: 1.0,
        end: 0.0,
        seconds: 0.5,
    };
    assert_eq!(hundredths(&[(0.0, glow)], 3, "/parts/0/luminosity"), [100, 80, 60]);
}

#[test]
fn a_scale_ramp_starts_from_the_present_size_and_moves_the_parts() {
    let steps = [
        (0.0, Action::Scale { end: 3.0, seconds: 0.0 }),
        (0.0, start(0, false)),
        (0.1, Action::Scale { end: 1.0, seconds: 0.5 }),
    ];
    assert_eq!(hundredths(&steps, 8, "/scale"), [300, 300, 260, 220, 180, 140, 100, 100]);
    let height = values(&steps, 3, "/particles/0/position/1")[2].as_f64().unwrap();
    assert!((height - 5.2).abs() < 1e-6, "{height}");
}

#[test]
fn textures_scroll_on_from_where_they_were() {
    let scroll = |u| Action::Scroll { part: Some(0), speed: [u, 0.0] };
    let steps = [(0.0, scroll(4.0)), (0.3, scroll(-1.0)), (0.4, scroll(0.0))];
    assert_eq!(hundredths(&steps, 6, "/parts/0/uv_offset/0"), [0, 40, 80, 20, 10, 10]);
}

#[test]
fn a_spin_turns_the_model_about_the_worlds_axes() {
    let spin = [(0.0, Action::Spin { omega: [0.0, std::f32::consts::PI, 0.0] })];
    let run = performer(&[&spin]).at(&direction(&[(0.0, 0)]), 0.5).unwrap();
    assert!(
        run.looks.rotation.abs_diff_eq(DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2), 1e-6)
    );
    assert!(run.part_matrix(1).w_axis.truncate().abs_diff_eq(DVec3::new(0.0, 2.0, -1.0), 1e-6));
}

#[test]
fn handles_replace_block_stop_and_remove_emitters() {
    let with = |first, then| particle_counts(&[(0.0, start(first, false)), (0.5, then)]);
    let undisturbed = [0, 0, 1, 1, 2, 2, 3, 2, 3, 2, 3, 2];
    assert_eq!(with(7, start(7, true)), undisturbed);
    assert_eq!(with(0, Action::StopEmitter { handle: 0 }), undisturbed);
    assert_eq!(with(7, start(7, false)), [0, 0, 1, 1, 2, 0, 0, 1, 1, 2, 2, 3]);
    assert_eq!(with(0, start(0, true)), [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]);
    assert_eq!(with(7, Action::StopEmitter { handle: 7 }), [0, 0, 1, 1, 2, 2, 2, 1, 1, 0, 0, 0]);
    assert_eq!(with(7, Action::RemoveEmitter { handle: 7 }), [0, 0, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn a_hidden_or_wholly_translucent_part_is_not_drawn() {
    let hide = Action::Switch { switch: Switch::Hidden, on: true };
    for (action, count) in
        [(hide, 0), (fade(None, 1.0, 1.0, 0.0), 0), (fade(None, 0.9, 0.9, 0.0), 1)]
    {
        let run = performer(&[&[(0.0, action)]]).at(&direction(&[(0.0, 0)]), 1e9).unwrap();
        assert_eq!(run.pieces(DVec3::Z).len(), count);
    }
}

#[test]
fn a_sound_needs_its_chance_and_the_last_of_several_is_never_played() {
    let choice =
        |wave: &str, probability| SoundChoice { wave: wave.into(), probability, volume: 1.0 };
    let heard = |choices: Vec<SoundChoice>| {
        let steps = vec![(0.0, Action::Play { choices }); 200];
        let run = performer(&[&steps]).start(&direction(&[(0.0, 0)]));
        Vec::from_iter(
            run.play_watched(0, |_| Ok(())).unwrap().events.into_iter().filter_map(|it| it.sound),
        )
    };
    assert_eq!(heard(vec![choice("a", 1.0), choice("b", 1.0)]), ["a"; 200]);
    assert!((30..70).contains(&heard(vec![choice("a", 0.25)]).len()));
}

#[test]
fn any_time_gives_the_same_state_as_playing_from_the_start() {
    let steps = [(0.0, start(1, false)), (0.7, Action::Call { script: 0, pause: 1.0 })];
    let (used, direction) = (performer(&[&steps]), direction(&[(0.0, 0)]));
    for seconds in [90.0, 3.0, 55.5, 12.8, 12.7] {
        let mut expected = Vec::new();
        let watch = |run: &super::run::Run| {
            expected = Vec::from_iter(run.particles().map(|it| it.2));
            Ok(())
        };
        used.start(&direction).play_watched((seconds * 10.0f64).round() as u64, watch).unwrap();
        let run = used.at(&direction, seconds).unwrap();
        assert_eq!(Vec::from_iter(run.particles().map(|it| it.2)), expected, "{seconds}");
    }
}
