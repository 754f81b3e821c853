//! Setup, a model made of parts, and Animation, which moves them.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite, finite_frames};
use super::collections::{counted, counted_with};
use super::references::References;
use super::rules::Rules;
use super::{Color, Frame, Hook, List, Pair, Sphere, Vec3};
use crate::{Id, Kind};

/// How many items a section holds that is stored only with `flag`.
fn stored(flags: u32, flag: u32, count: usize) -> usize {
    if flags & flag != 0 { count } else { 0 }
}

/// A model made of parts.
#[binrw]
#[bw(assert(
    parents.len() == stored(*flags, Self::PARENTS, parts.len())
        && scales.len() == stored(*flags, Self::SCALES, parts.len())
        && placements.iter().all(|placement| placement.value.frames.len() == parts.len()),
    "a Setup needs a frame a part in each placement, and a parent and scale a part as flagged"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Setup {
    pub id: Id,
    pub flags: u32,
    pub parts: List<Id>,
    /// Data only: every frame is already in model space.
    #[br(parse_with = counted, args(stored(flags, Self::PARENTS, parts.len())))]
    pub parents: Vec<u32>,
    #[br(parse_with = counted, args(stored(flags, Self::SCALES, parts.len())))]
    pub scales: Vec<Vec3>,
    pub holding_locations: List<Pair<Location>>,
    pub connection_points: List<Pair<Location>>,
    #[br(args(parts.len()))]
    pub placements: List<Pair<Pose>>,
    pub cylinders: List<Cylinder>,
    pub spheres: List<Sphere>,
    pub height: f32,
    pub radius: f32,
    pub step_up_height: f32,
    pub step_down_height: f32,
    pub sorting_sphere: Sphere,
    pub selection_sphere: Sphere,
    pub lights: List<Pair<Light>>,
    pub default_animation: Id,
    pub default_script: Id,
    pub default_motion_table: Id,
    pub default_sound_table: Id,
    pub default_script_table: Id,
}

impl Setup {
    pub const PARENTS: u32 = 1;
    pub const SCALES: u32 = 2;

    /// The placement that a model at rest is shown in.
    pub fn resting_pose(&self) -> Option<&Pose> {
        const RESTING: u32 = 101;
        const DEFAULT: u32 = 0;
        let named = self.placements.lookup(RESTING).or(self.placements.lookup(DEFAULT));
        named.or(self.placements.first().map(|first| &first.value))
    }
}

impl Rules for Setup {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.parts.iter().copied(), &[Kind::GfxObj]);
        for placement in self.placements.iter() {
            placement.value.list_references(references);
        }
        references.add(self.default_animation, &[Kind::Animation]);
        references.add(self.default_script, &[Kind::PhysicsScript]);
        references.add(self.default_motion_table, &[Kind::MotionTable]);
        references.add(self.default_sound_table, &[Kind::SoundTable]);
        references.add(self.default_script_table, &[Kind::PhysicsScriptTable]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        if let Some(pose) = self.resting_pose() {
            finite_frames(&pose.frames)?;
        }
        finite(self.scales.as_flattened())
    }
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Location {
    pub part: i32,
    pub frame: Frame,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cylinder {
    pub base: Vec3,
    pub radius: f32,
    pub height: f32,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Light {
    pub frame: Frame,
    pub color: Color,
    pub intensity: f32,
    pub falloff: f32,
    /// Filler in retail.
    pub cone_angle: f32,
}

/// A frame for each part, in model space, and the hooks that fire with them.
#[binrw]
#[br(import(parts: usize))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Pose {
    #[br(parse_with = counted, args(parts))]
    pub frames: Vec<Frame>,
    pub hooks: List<Hook>,
}

impl Pose {
    fn list_references(&self, references: &mut References) {
        for hook in self.hooks.iter() {
            hook.list_references(references);
        }
    }
}

/// A pose a frame. The rate is not stored.
#[binrw]
#[bw(assert(
    root_motion.len() == stored(*flags, Self::ROOT_MOTION, poses.len())
        && poses.iter().all(|pose| pose.frames.len() == *part_count as usize),
    "an Animation needs a frame a part in each pose, and root motion for each pose as flagged"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Animation {
    pub id: Id,
    pub flags: u32,
    pub part_count: u32,
    #[bw(try_calc = u32::try_from(poses.len()))]
    frame_count: u32,
    /// One increment a frame, composed onto the object's own frame.
    #[br(parse_with = counted, args(stored(flags, Self::ROOT_MOTION, frame_count as usize)))]
    pub root_motion: Vec<Frame>,
    #[br(parse_with = counted_with, args(frame_count as usize, (part_count as usize,)))]
    pub poses: Vec<Pose>,
}

impl Animation {
    pub const ROOT_MOTION: u32 = 1;
    pub const HAS_HOOKS: u32 = 2;
}

impl Rules for Animation {
    fn list_references(&self, references: &mut References) {
        for pose in &self.poses {
            pose.list_references(references);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite_frames(self.poses.iter().flat_map(|pose| &pose.frames))?;
        finite_frames(&self.root_motion)
    }
}
