//! Turns Animations into clips.

use glam::{DQuat, DVec3};
use serde_json::json;
use warpkit_dat::records::Animation;
use warpkit_scene::{Clip, Marker, Track, Transform};

use super::builder::{Builder, Rig};
use crate::Error;

/// The limit over all of a model's clips and parts. The human's MotionTable may need half of it.
const MAX_KEYS: usize = 8_000_000;
/// Small records can produce very many tracks and hooks, and each takes kilobytes to export.
const MAX_TRACKS: usize = 150_000;
const MAX_HOOKS: usize = 100_000;
/// How long a pose is held in a clip that has a rate of 0.
const HOLD_SECONDS: f64 = 1.0 / 30.0;

/// A range of an animation's frames, and the rate at which it is played.
pub(super) struct Segment<'a> {
    pub animation: &'a Animation,
    pub low: i32,
    /// The last frame to play. A negative number means the animation's last frame.
    pub high: i32,
    /// Frames per second. A negative rate plays from `high` to `low`, and 0 holds the frame `low`.
    pub rate: f64,
}

impl Segment<'_> {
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

/// Makes a clip that plays the segments one after another, without blending between frames.
pub(super) fn make_clip(
    builder: &mut Builder,
    name: String,
    rig: &Rig,
    segments: &[Segment],
) -> Result<Clip, Error> {
    // The root has a track too, and the clip itself costs as much as one.
    builder.clip_counts.tracks += rig.parts.len() + 2;
    builder.check_limit("animation tracks", builder.clip_counts.tracks, MAX_TRACKS)?;
    let mut clip = Clip::default();
    clip.name = name;
    clip.tracks = rig.parts.iter().map(|&node| Track { node, keys: Vec::new() }).collect();
    let mut root = Track { node: rig.root, keys: Vec::new() };
    let mut travelled = Transform::default();
    for segment in segments {
        let (Segment { animation, rate, .. }, frames) = (segment, segment.frames());
        builder.clip_counts.keys += frames.len() * (rig.parts.len() + 1);
        builder.check_limit("animation keys", builder.clip_counts.keys, MAX_KEYS)?;
        builder.clip_counts.hooks +=
            frames.iter().map(|&frame| animation.poses[frame].hooks.len()).sum::<usize>();
        builder.check_limit("animation hooks", builder.clip_counts.hooks, MAX_HOOKS)?;
        let time_of = |step: usize| {
            if *rate == 0.0 { step as f64 * HOLD_SECONDS } else { step as f64 / rate.abs() }
        };
        for (step, &frame) in frames.iter().enumerate() {
            add_markers(&mut clip, segment, frame);
            clip.times.push(clip.duration + time_of(step));
            for (part, track) in clip.tracks.iter_mut().enumerate() {
                // Parts that the animation lacks keep their pose.
                let rest = builder.scene.nodes[track.node].transform;
                let moved = animation.poses[frame].frames.get(part);
                let moved = moved
                    .map(|moved| builder.transform(moved, [1.0; 3], animation.id))
                    .transpose()?;
                track.keys.push(Transform { scale: rest.scale, ..moved.unwrap_or(rest) });
            }
            root.keys.push(travelled);
            if let Some(step) = animation.root_motion.get(frame).filter(|_| *rate != 0.0) {
                travelled = advance(
                    travelled,
                    builder.transform(step, [1.0; 3], animation.id)?,
                    *rate < 0.0,
                );
                if !travelled.translation.iter().all(|number| number.is_finite()) {
                    return Err(builder
                        .reader
                        .inconsistent(animation.id, "its root motion overflows".into()));
                }
            }
        }
        clip.duration += time_of(frames.len());
    }
    if segments.iter().any(|segment| !segment.animation.root_motion.is_empty()) {
        clip.tracks.push(root);
        clip.arrivals.insert(rig.root, travelled);
    }
    let described = segments.iter().map(|segment| {
        json!({ "animation": segment.animation.id, "low": segment.low, "high": segment.high, "rate": segment.rate })
    });
    clip.extras.insert("animations".into(), described.collect());
    Ok(clip)
}

/// Adds the hooks that fire in this direction of play to the key that comes next.
fn add_markers(clip: &mut Clip, segment: &Segment, frame: usize) {
    let direction = if segment.rate < 0.0 { -1 } else { 1 };
    let hooks = segment.animation.poses[frame].hooks.iter();
    for hook in hooks.filter(|hook| hook.direction == 0 || hook.direction == direction) {
        let mut detail = json!(hook);
        detail["frame"] = json!(frame);
        clip.markers.push(Marker { key: clip.times.len(), detail });
    }
}

/// Applies one frame's root motion to the object, or undoes it when playing backward.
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
