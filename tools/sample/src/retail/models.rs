//! Setups, and what moves them.

use warpkit_dat::Kind;
use warpkit_dat::records::{
    Action, Animation, Color, Frame, Hook, Light, Location, Motion, MotionClip, MotionTable,
    PackedGfxObj, Pair, Pose, Setup,
};

use super::Slot;

const STYLE: u32 = 0x8000_003D;
const FIRST_MOTION: u32 = 0x4100_0003;

/// Parts stand one on another, each turned a little further.
fn pose(parts: usize, time: usize) -> Pose {
    let frame = |part: usize| {
        let (sin, cos) = libm::sincosf(0.05 * (part + time) as f32);
        Frame { origin: [0.0, 0.0, 0.5 * part as f32], rotation: [cos, 0.0, 0.0, sin] }
    };
    Pose { frames: (0..parts).map(frame).collect(), ..Pose::default() }
}

fn numbered<V, L: FromIterator<Pair<V>>>(count: usize, value: impl Fn(usize) -> V) -> L {
    (0..count).map(|key| Pair { key: key as u32, value: value(key) }).collect()
}

pub(super) fn setup(slot: Slot) -> Setup {
    let parts = slot.uneven_share(22_960).max(1);
    let light = Light { color: Color(!0), intensity: 100.0, falloff: 5.0, ..Light::default() };
    let mut setup = Setup {
        id: slot.id,
        parts: (0..parts).map(|part| slot.any(Kind::GfxObj, part)).collect(),
        placements: numbered(slot.share(19_466).max(1), |key| pose(parts, key)),
        lights: numbered(slot.share(608), |_| light.clone()),
        height: 0.5 * parts as f32,
        radius: 1.0,
        ..Setup::default()
    };
    if slot.index.is_multiple_of(8) {
        setup.flags = Setup::PARENTS | Setup::SCALES;
        setup.parents = (0..parts as u32).map(|part| part.wrapping_sub(1)).collect();
        setup.scales = vec![[0.8; 3]; parts];
        setup.holding_locations = numbered(2, |_| Location::default());
        setup.default_sound_table = slot.any(Kind::SoundTable, 0);
        setup.default_script_table = slot.any(Kind::PhysicsScriptTable, 0);
    }
    if slot.index.is_multiple_of(32) {
        setup.default_motion_table = slot.any(Kind::MotionTable, 0);
    }
    setup
}

pub(super) fn animation(slot: Slot) -> Animation {
    let (parts, frames) = ([34, 17, 8, 21][slot.index % 4], slot.uneven_share(95_006).max(1));
    let mut poses: Vec<Pose> = (0..frames).map(|time| pose(parts, time)).collect();
    for number in 0..slot.share(6419) {
        poses[number % frames].hooks.push(hook(slot, slot.index + number));
    }
    let mut animation = Animation {
        id: slot.id,
        flags: Animation::HAS_HOOKS,
        part_count: parts as u32,
        root_motion: Vec::new(),
        poses,
    };
    if slot.share(357) > 0 {
        animation.flags |= Animation::ROOT_MOTION;
        animation.root_motion = vec![Frame { origin: [0.0, 0.1, 0.0], ..Frame::default() }; frames];
    }
    animation
}

fn hook(slot: Slot, number: usize) -> Hook {
    let (wave, gfx_obj) = (slot.any(Kind::Wave, number), slot.any(Kind::GfxObj, number));
    let action = match number % 8 {
        0 => particles(slot, number),
        1 => Action::SoundTweaked { wave, probability: 1.0, priority: 0.5, volume: 0.5 },
        2 => Action::ReplaceObject { part: 0, gfx_obj: PackedGfxObj(gfx_obj) },
        3 => Action::TransparentPart { part: 0, start: 0.0, end: 1.0, seconds: 0.5 },
        _ => Action::SoundTable { sound_type: 1 },
    };
    Hook { direction: 0, action }
}

pub(super) fn particles(slot: Slot, number: usize) -> Action {
    let emitter = slot.any(Kind::ParticleEmitter, number);
    Action::CreateParticle { emitter, part: 0, offset: Frame::default(), handle: number as u32 }
}

pub(super) fn motion_table(slot: Slot) -> MotionTable {
    // A creature has a few animations, which its motions cut up differently.
    let motion = |number: usize, clips: usize| {
        let clip = |step: usize| MotionClip {
            animation: slot.any(Kind::Animation, (number + step) % 12),
            low_frame: 0,
            high_frame: if number.is_multiple_of(4) { -1 } else { 7 },
            frames_per_second: if step == 1 { -30.0 } else { 30.0 },
        };
        Motion { clips: (0..clips).map(clip).collect(), ..Motion::default() }
    };
    let key = |number: usize| MotionTable::key(STYLE, FIRST_MOTION + number as u32);
    let states =
        |total| (0..slot.share(total)).map(|n| Pair { key: key(n), value: motion(n, 1) }).collect();
    let group = |from: usize| {
        let link = |to: usize| Pair { key: FIRST_MOTION + to as u32, value: motion(from + to, 2) };
        Pair { key: key(from), value: (from + 1..from + 3).map(link).collect() }
    };
    MotionTable {
        id: slot.id,
        default_style: STYLE,
        style_defaults: vec![Pair { key: STYLE, value: FIRST_MOTION }].into(),
        cycles: states(18_451),
        modifiers: states(1222),
        links: (0..slot.share(14_481)).map(group).collect(),
    }
}
