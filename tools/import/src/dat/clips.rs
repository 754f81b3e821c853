//! From Animations to clips.

use glam::{DQuat, DVec3};
use serde_json::json;
use warpkit_dat::records::Animation;
use warpkit_scene::{Clip, Marker, Track, Transform};

use super::models::{Builder, Rig};
use crate::Error;

/// Over all of a model's clips, counting each part. The human's MotionTable may need half of this.
const MAX_KEYS: usize = 8_000_000;
/// Small records can multiply these two, and each takes kilobytes on its way to glTF.
const MAX_TRACKS: usize = 150_000;
const MAX_HOOKS: usize = 100_000;
/// How long a pose is held in a clip that has a rate of 0.
const HOLD_SECONDS: f64 = 1.0 / 30.0;

/// What a model's clips have come to so far.
#[derive(Default)]
pub(super) struct ClipCounts {
    keys: usize,
    tracks: usize,
    hooks: usize,
}

/// A stretch of an animation, as a MotionTable names one.
pub(super) struct Stretch<'a> {
    pub animation: &'a Animation,
    pub low: i32,
    /// Included. Negative for the last frame.
    pub high: i32,
    /// Frames a second. Negative plays from high to low, and 0 holds low.
    pub rate: f64,
}

impl Stretch<'_> {
    fn frames(&self) -> Vec<usize> {
        let Some(last) = self.animation.poses.len().checked_sub(1) else { return Vec::new() };
        let low = usize::try_from(self.low).unwrap_or(0).min(last);
        let high = usize::try_from(self.high).unwrap_or(last).clamp(low, last);
        match self.rate {
            0.0 => vec![low],
            ..0.0 => (low..=high).rev().collect(),
            _ => (low..=high).collect(),
        }
    }
}

impl Builder<'_, '_> {
    /// The stretches one after another, stepped.
    pub(super) fn clip(
        &mut self,
        name: String,
        rig: &Rig,
        stretches: &[Stretch],
    ) -> Result<Clip, Error> {
        // The root has a track too, and the clip itself costs as much as one.
        self.clip_counts.tracks += rig.parts.len() + 2;
        self.check_limit("animation tracks", self.clip_counts.tracks, MAX_TRACKS)?;
        let mut clip = Clip::default();
        clip.name = name;
        clip.tracks = rig.parts.iter().map(|&node| Track { node, keys: Vec::new() }).collect();
        let mut root = Track { node: rig.root, keys: Vec::new() };
        let mut travelled = Transform::default();
        for stretch in stretches {
            let (Stretch { animation, rate, .. }, frames) = (stretch, stretch.frames());
            self.clip_counts.keys += frames.len() * (rig.parts.len() + 1);
            self.check_limit("animation keys", self.clip_counts.keys, MAX_KEYS)?;
            self.clip_counts.hooks +=
                frames.iter().map(|&frame| animation.poses[frame].hooks.len()).sum::<usize>();
            self.check_limit("animation hooks", self.clip_counts.hooks, MAX_HOOKS)?;
            let time_of = |step: usize| {
                if *rate == 0.0 { step as f64 * HOLD_SECONDS } else { step as f64 / rate.abs() }
            };
            for (step, &frame) in frames.iter().enumerate() {
                add_markers(&mut clip, stretch, frame);
                clip.times.push(clip.duration + time_of(step));
                for (part, track) in clip.tracks.iter_mut().enumerate() {
                    // Parts that the animation lacks keep their pose.
                    let rest = self.scene.nodes[track.node].transform;
                    let moved = animation.poses[frame].frames.get(part);
                    let moved = moved
                        .map(|moved| self.transform(moved, [1.0; 3], animation.id))
                        .transpose()?;
                    track.keys.push(Transform { scale: rest.scale, ..moved.unwrap_or(rest) });
                }
                root.keys.push(travelled);
                if let Some(step) = animation.root_motion.get(frame).filter(|_| *rate != 0.0) {
                    travelled = advance(
                        travelled,
                        self.transform(step, [1.0; 3], animation.id)?,
                        *rate < 0.0,
                    );
                    if !travelled.translation.iter().all(|number| number.is_finite()) {
                        return Err(self
                            .reader
                            .inconsistent(animation.id, "its root motion overflows".into()));
                    }
                }
            }
            clip.duration += time_of(frames.len());
        }
        if stretches.iter().any(|stretch| !stretch.animation.root_motion.is_empty()) {
            clip.tracks.push(root);
            clip.arrivals.insert(rig.root, travelled);
        }
        let described = stretches.iter().map(|stretch| {
            json!({ "animation": stretch.animation.id, "low": stretch.low, "high": stretch.high, "rate": stretch.rate })
        });
        clip.extras.insert("animations".into(), described.collect());
        Ok(clip)
    }
}

/// Adds the hooks that fire in this direction of play to the key that comes next.
fn add_markers(clip: &mut Clip, stretch: &Stretch, frame: usize) {
    let direction = if stretch.rate < 0.0 { -1 } else { 1 };
    let hooks = stretch.animation.poses[frame].hooks.iter();
    for hook in hooks.filter(|hook| hook.direction == 0 || hook.direction == direction) {
        let mut detail = json!(hook);
        detail["frame"] = json!(frame);
        clip.markers.push(Marker { key: clip.times.len(), detail });
    }
}

/// Composes one frame's root motion onto the object, or takes it back.
fn advance(object: Transform, step: Transform, backward: bool) -> Transform {
    let parts = |of: Transform| {
        (DVec3::from(of.translation.map(f64::from)), DQuat::from_array(of.rotation.map(f64::from)))
    };
    let ((place, facing), (mut shift, mut turn)) = (parts(object), parts(step));
    if backward {
        turn = turn.conjugate();
        shift = -(turn * shift);
    }
    Transform {
        translation: (place + facing * shift).as_vec3().into(),
        rotation: (facing * turn).normalize().as_quat().to_array(),
        ..object
    }
}
