//! How the person stands and walks. The feet are placed first and the knees follow, so a foot that
//! is on the ground does not slide.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{Animation, Frame, Motion, MotionClip, MotionTable, Pair, Pose};

use super::body::{
    ABDOMEN, ANKLE_HEIGHT, CHEST, FEET, FOOT_LENGTH, FOREARM, FOREARMS, HANDS, HEAD, LEG_BONE,
    PART_COUNT, SHINS, THIGHS, TOES, UPPER_ARM, UPPER_ARMS,
};
use super::store::{Series, Store};
use crate::dat::golem::{NON_COMBAT, READY, WALK_FORWARD};
use crate::noise::smoothstep;

pub(super) const MOTION_TABLE: Id = Id(0x0900_0001);
const FRAMES_PER_SECOND: f32 = 30.0;
const IDLE_FRAMES: u8 = 96;
const WALK_FRAMES: u8 = 28;
/// The walking speed in metres per second.
const SPEED: f32 = 1.5;
/// The distance that two steps cover.
const STRIDE: f32 = SPEED * WALK_FRAMES as f32 / FRAMES_PER_SECOND;
/// The share of a stride for which a foot is on the ground.
const GROUNDED: f32 = 0.6;

pub(super) fn add(store: &mut Store) {
    let mut cycle = |motion, frames: u8, pose: fn(f32) -> Pose, speed: f32| {
        let id = store.next_id(Series::Animation);
        let poses = (0..frames).map(|frame| pose(f32::from(frame) / f32::from(frames))).collect();
        let mut animation =
            Animation { id, part_count: PART_COUNT as u32, poses, ..Animation::default() };
        if speed > 0.0 {
            let step = Frame { origin: [0.0, speed / FRAMES_PER_SECOND, 0.0], ..Frame::default() };
            animation.flags = Animation::ROOT_MOTION;
            animation.root_motion = vec![step; frames.into()];
        }
        let clip = MotionClip {
            animation: store.add(id, &animation),
            low_frame: 0,
            high_frame: -1,
            frames_per_second: FRAMES_PER_SECOND,
        };
        let value = Motion { clips: vec![clip], ..Motion::default() };
        Pair { key: MotionTable::key(NON_COMBAT, motion), value }
    };
    let cycles = vec![
        cycle(READY, IDLE_FRAMES, standing, 0.0),
        cycle(WALK_FORWARD, WALK_FRAMES, walking, SPEED),
    ];
    let table = MotionTable {
        id: MOTION_TABLE,
        default_style: NON_COMBAT,
        style_defaults: vec![Pair { key: NON_COMBAT, value: READY }].into(),
        cycles: cycles.into(),
        ..MotionTable::default()
    };
    store.add(MOTION_TABLE, &table);
}

/// Angles are in radians. Pairs are left and then right.
struct Posture {
    /// The point between the hip joints.
    pelvis: Vec3,
    /// How far the hips turn to the left. The shoulders turn the other way.
    twist: f32,
    lean: f32,
    /// How far the head bows. A cloak hangs from the head's part, so this also lifts its hem.
    nod: f32,
    feet: [Foot; 2],
    /// How far each arm swings forward, and how far its elbow bends.
    arms: [[f32; 2]; 2],
}

#[derive(Clone, Copy)]
struct Foot {
    ankle: Vec3,
    /// How far the foot points upward.
    pitch: f32,
    /// How far the toes point upward.
    toe_pitch: f32,
}

/// Breathes, and sways a little. `phase` runs from 0 to 1.
pub(super) fn standing(phase: f32) -> Pose {
    let (sway, breath) = libm::sincosf(TAU * phase);
    let foot = |x, y| Foot { ankle: vec3(x, y, ANKLE_HEIGHT), pitch: 0.0, toe_pitch: 0.0 };
    pose(&Posture {
        pelvis: vec3(0.01 * sway, 0.0, 0.916 + 0.002 * breath),
        twist: 0.025 * sway,
        lean: -0.012 * breath,
        nod: 0.012 * breath,
        feet: [foot(-0.11, 0.01), foot(0.11, -0.02)],
        arms: [
            [-0.04 + 0.02 * sway, 0.24 + 0.03 * breath],
            [-0.04 - 0.02 * sway, 0.24 + 0.03 * breath],
        ],
    })
}

/// The left heel lands at phase 0, and the right one at 0.5.
fn walking(phase: f32) -> Pose {
    let (sway, reach) = libm::sincosf(TAU * phase);
    let dip = libm::cosf(2.0 * TAU * (phase - 0.03));
    let arm = |forward: f32| [0.32 * forward - 0.03, 0.42 + 0.2 * forward];
    pose(&Posture {
        pelvis: vec3(-0.014 * sway, 0.0, 0.895 - 0.02 * dip),
        twist: -0.08 * reach,
        lean: 0.045,
        nod: 0.035 + 0.018 * libm::sinf(2.0 * TAU * phase),
        feet: [stepping(-0.08, phase), stepping(0.08, (phase + 0.5).fract())],
        arms: [arm(-reach), arm(reach)],
    })
}

/// A foot that lands at phase 0.
fn stepping(x: f32, phase: f32) -> Foot {
    if phase <= GROUNDED {
        // The foot rolls down from its heel, lies flat, and then rises on its toes.
        let rise = (2.0 * phase / GROUNDED - 1.0).max(0.0);
        let pitch = 0.3 * smoothstep(0.12, 0.0, phase) - 0.95 * rise * rise;
        let pivot = Vec3::Y * if pitch > 0.0 { -0.04 } else { FOOT_LENGTH };
        let lever = Quat::from_rotation_x(pitch) * (Vec3::Z * ANKLE_HEIGHT - pivot);
        let ankle = vec3(x, 0.33 - STRIDE * phase, 0.0) + pivot + lever;
        return Foot { ankle, pitch, toe_pitch: pitch.max(0.0) };
    }
    let (from, to) = (stepping(x, GROUNDED), stepping(x, 0.0));
    let flown = (phase - GROUNDED) / (1.0 - GROUNDED);
    let eased = smoothstep(0.0, 1.0, flown);
    let lift = Vec3::Z * 0.09 * libm::sinf(PI * flown) * (1.0 - 0.8 * flown);
    let pitch = from.pitch + (to.pitch - from.pitch) * eased;
    let toe_pitch = pitch - from.pitch * smoothstep(0.4, 0.0, flown);
    Foot { ankle: from.ankle.lerp(to.ankle, eased) + lift, pitch, toe_pitch }
}

fn pose(posture: &Posture) -> Pose {
    let mut frames = vec![Frame::default(); PART_COUNT];
    let mut place = |part: u8, origin: Vec3, turn: Quat| {
        let rotation = [turn.w, turn.x, turn.y, turn.z];
        frames[usize::from(part)] = Frame { origin: origin.into(), rotation };
    };
    let hips = Quat::from_rotation_z(posture.twist);
    let chest = Quat::from_rotation_z(-0.7 * posture.twist) * Quat::from_rotation_x(-posture.lean);
    let waist = posture.pelvis + Vec3::Z * 0.15;
    place(ABDOMEN, posture.pelvis, hips);
    place(CHEST, waist, chest);
    place(HEAD, waist + chest * Vec3::Z * 0.42, chest * Quat::from_rotation_x(-posture.nod));
    for (side, outward) in [-1.0, 1.0].into_iter().enumerate() {
        let Foot { ankle, pitch, toe_pitch } = posture.feet[side];
        let hip = posture.pelvis + hips * Vec3::X * 0.082 * outward;
        let (knee, foot) = (knee(hip, ankle), Quat::from_rotation_x(pitch));
        let hanging = |bone: Vec3| Quat::from_rotation_arc(Vec3::NEG_Z, bone.normalize());
        place(THIGHS[side], hip, hanging(knee - hip));
        place(SHINS[side], knee, hanging(ankle - knee));
        place(FEET[side], ankle, foot);
        let toes = ankle + foot * vec3(0.0, FOOT_LENGTH, -ANKLE_HEIGHT);
        place(TOES[side], toes, Quat::from_rotation_x(toe_pitch));

        let [swing, bend] = posture.arms[side];
        let shoulder = waist + chest * vec3(0.176 * outward, 0.0, 0.32);
        let upper = chest * Quat::from_rotation_y(-0.15 * outward) * Quat::from_rotation_x(swing);
        let lower = upper * Quat::from_rotation_x(bend);
        let elbow = shoulder - upper * Vec3::Z * UPPER_ARM;
        place(UPPER_ARMS[side], shoulder, upper);
        place(FOREARMS[side], elbow, lower);
        let hand = lower * Quat::from_rotation_y(0.15 * outward);
        place(HANDS[side], elbow - lower * Vec3::Z * FOREARM, hand);
    }
    Pose { frames, ..Pose::default() }
}

/// The thigh and the shin are equally long, so the knee is in front of the middle of the leg.
fn knee(hip: Vec3, ankle: Vec3) -> Vec3 {
    let half = (ankle - hip) / 2.0;
    let bulge = (LEG_BONE * LEG_BONE - half.length_squared()).max(0.0).sqrt();
    hip + half + Vec3::X.cross(half).normalize() * bulge
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_toes_stay_where_they_are_put_while_the_body_walks_on() {
        let toes = |phase: f32| {
            let origin = walking(phase).frames[usize::from(TOES[0])].origin;
            Vec3::from(origin) + Vec3::Y * STRIDE * phase
        };
        for phase in [0.2, 0.3, 0.45, 0.59] {
            assert!(toes(phase).distance(toes(0.15).with_z(0.0)) < 1e-4, "{phase}");
        }
    }
}
