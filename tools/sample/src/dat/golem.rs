//! A creature with a MotionTable. It holds a torch in its right hand, so that mirroring is easy to
//! see.

use std::f32::consts::TAU;

use glam::Quat;
use warpkit_dat::Id;
use warpkit_dat::records::{Animation, Frame, Motion, MotionClip, MotionTable, Pair, Pose, Setup};

use super::blocks::{EMBER, SANDSTONE, SLATE, gfx_obj};
use super::{Records, encoded};

pub(super) const GOLEM: Id = Id(0x0200_F000);
const BODY: Id = Id(0x0100_F000);
const LIMB: Id = Id(0x0100_F001);
const TORCH_ARM: Id = Id(0x0100_F002);
const WALK: Id = Id(0x0300_F000);
const MOTIONS: Id = Id(0x0900_F000);
const FRAMES: u8 = 24;
pub(super) const NON_COMBAT: u32 = 0x8000_003D;
pub(super) const READY: u32 = 0x4100_0003;
pub(super) const WALK_FORWARD: u32 = 0x4500_0005;

pub(super) fn add(records: &mut Records) {
    let limb = ([-0.13, -0.14, -0.85], [0.13, 0.14, 0.05], SANDSTONE);
    let setup = Setup {
        id: GOLEM,
        parts: vec![BODY, LIMB, LIMB, LIMB, TORCH_ARM].into(),
        placements: vec![Pair { key: 0, value: pose(0) }].into(),
        height: 2.1,
        radius: 0.6,
        default_motion_table: MOTIONS,
        ..Setup::default()
    };
    let walk = Animation {
        id: WALK,
        flags: Animation::ROOT_MOTION,
        part_count: 5,
        root_motion: vec![Frame { origin: [0.0, 0.06, 0.0], ..Frame::default() }; FRAMES.into()],
        poses: (0..FRAMES).map(pose).collect(),
    };
    records.portal.extend([
        gfx_obj(
            BODY,
            &[
                ([-0.38, -0.22, 0.0], [0.38, 0.22, 0.85], SLATE),
                ([-0.18, -0.15, 0.85], [0.18, 0.2, 1.22], SANDSTONE),
                ([-0.13, 0.2, 1.03], [0.13, 0.22, 1.09], EMBER),
            ],
        ),
        gfx_obj(LIMB, &[limb]),
        gfx_obj(
            TORCH_ARM,
            &[
                limb,
                ([-0.04, 0.14, -0.8], [0.04, 0.6, -0.72], SLATE),
                ([-0.09, 0.6, -0.85], [0.09, 0.8, -0.67], EMBER),
            ],
        ),
        encoded(GOLEM, &setup),
        encoded(WALK, &walk),
        encoded(MOTIONS, &motions()),
    ]);
}

fn pose(frame: u8) -> Pose {
    let swing = 0.5 * libm::sinf(TAU * f32::from(frame) / f32::from(FRAMES));
    let part = |(x, z, angle): (f32, f32, f32)| {
        let turn = Quat::from_rotation_x(angle);
        Frame { origin: [x, 0.0, z], rotation: [turn.w, turn.x, turn.y, turn.z] }
    };
    let parts = [
        (0.0, 0.85, 0.0),
        (-0.2, 0.85, swing),
        (0.2, 0.85, -swing),
        (-0.52, 1.6, -swing),
        (0.52, 1.6, 0.9 + swing / 2.0),
    ];
    Pose { frames: parts.map(part).into(), ..Pose::default() }
}

fn motions() -> MotionTable {
    let motion = |key, low_frame, high_frame, frames_per_second| Pair {
        key,
        value: Motion {
            clips: vec![MotionClip { animation: WALK, low_frame, high_frame, frames_per_second }],
            ..Motion::default()
        },
    };
    let [ready, walking] = [READY, WALK_FORWARD].map(|motion| MotionTable::key(NON_COMBAT, motion));
    MotionTable {
        id: MOTIONS,
        default_style: NON_COMBAT,
        style_defaults: vec![Pair { key: NON_COMBAT, value: READY }].into(),
        cycles: vec![motion(walking, 0, -1, 24.0), motion(ready, 0, -1, 0.0)].into(),
        links: vec![Pair { key: walking, value: vec![motion(READY, 0, 5, -20.0)].into() }].into(),
        ..MotionTable::default()
    }
}
