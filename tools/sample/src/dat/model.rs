//! The tunnel's Setup, and the Animation that turns it past the camera.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Quat;
use warpkit_dat::records::{Action, Animation, Frame, Hook, Pair, Pose, Setup, Sphere};

use super::mesh::{RING_RADIUS, TUBE_RADIUS};
use super::{Records, encoded, ids};

/// The animation makes half a turn in this many frames, which swaps the two halves.
const FRAMES: u8 = 120;
const DRONE_FRAME: usize = 2;
/// The distance from the origin to the ring's centre. It puts the origin inside the tube.
const HUB_DISTANCE: f32 = 51.0;

pub(super) fn add(records: &mut Records) {
    records.portal.push(encoded(ids::TUNNEL, &setup()));
    records.portal.push(encoded(ids::TUNNEL_ANIMATION, &animation()));
}

/// At rest the ring lies flat, as retail's does. Only the animation stands it up.
fn setup() -> Setup {
    let hub = [HUB_DISTANCE, 0.0, 0.0];
    let bounds = Sphere { centre: hub, radius: RING_RADIUS + TUBE_RADIUS };
    Setup {
        id: ids::TUNNEL,
        parts: vec![ids::HALF_RING; 2].into(),
        placements: vec![Pair { key: 0, value: ring(hub, Quat::IDENTITY) }].into(),
        height: 2.0 * TUBE_RADIUS,
        radius: HUB_DISTANCE + bounds.radius,
        sorting_sphere: bounds,
        selection_sphere: bounds,
        ..Setup::default()
    }
}

fn animation() -> Animation {
    let pose = |frame| {
        let turn = Quat::from_rotation_x(-PI * f32::from(frame) / f32::from(FRAMES));
        ring([0.0, 0.0, HUB_DISTANCE], turn * Quat::from_rotation_y(FRAC_PI_2))
    };
    let mut poses: Vec<Pose> = (0..FRAMES).map(pose).collect();
    let action = Action::SoundTweaked {
        wave: ids::DRONE_WAVE,
        probability: 1.0,
        priority: 1.0,
        volume: 0.3,
    };
    poses[DRONE_FRAME].hooks.push(Hook { direction: 0, action });
    Animation {
        id: ids::TUNNEL_ANIMATION,
        flags: Animation::HAS_HOOKS,
        part_count: 2,
        root_motion: Vec::new(),
        poses,
    }
}

/// Both halves, closed into a ring.
fn ring(origin: [f32; 3], rotation: Quat) -> Pose {
    let half_turn = Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    let frame = |q: Quat| Frame { origin, rotation: [q.w, q.x, q.y, q.z] };
    Pose { frames: vec![frame(rotation), frame(rotation * half_turn)], ..Pose::default() }
}
