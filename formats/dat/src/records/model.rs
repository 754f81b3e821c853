//! Setup, a model made of parts, and Animation, which moves them.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite, finite_frames};
use super::collections::{counted, counted_with};
use super::references::References;
use super::rules::Rules;
use super::{Color, Frame, Hook, List, Pair, Sphere, Vec3};
use crate::{Id, Kind};

/// The number of items in a section that is stored only if `flag` is set.
fn stored(flags: u32, flag: u32, count: usize) -> usize {
    if flags & flag != 0 { count } else { 0 }
}

/// A model made of parts.
#[binrw]
#[bw(assert(
    parents.len() == stored(*flags, Self::PARENTS, parts.len())
        && scales.len() == stored(*flags, Self::SCALES, parts.len())
        && placements.iter().all(|placement| placement.value.frames.len() == parts.len()),
    "a Setup needs one frame for each part in every placement, and one parent and one scale for \
     each part if its flags say so"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Setup {
    /// The record's own id.
    pub id: Id,
    /// Bits that say, among other things, which of the optional parts are stored.
    pub flags: u32,
    /// The GfxObj of each part.
    pub parts: List<Id>,
    /// The index of each part's parent. Drawing does not need it, because every frame is already in
    /// model space.
    #[br(parse_with = counted, args(stored(flags, Self::PARENTS, parts.len())))]
    pub parents: Vec<u32>,
    /// The scale of each part.
    #[br(parse_with = counted, args(stored(flags, Self::SCALES, parts.len())))]
    pub scales: Vec<Vec3>,
    /// The places where the model holds other objects.
    pub holding_locations: List<Pair<Location>>,
    /// The places where the model connects to other objects.
    pub connection_points: List<Pair<Location>>,
    /// The model's fixed poses, by placement number.
    #[br(args(parts.len()))]
    pub placements: List<Pair<Pose>>,
    /// The cylinders that are used for collisions.
    pub cylinders: List<Cylinder>,
    /// The spheres that are used for collisions.
    pub spheres: List<Sphere>,
    /// The model's height in metres.
    pub height: f32,
    /// The model's radius in metres.
    pub radius: f32,
    /// The highest step that the model can walk up.
    pub step_up_height: f32,
    /// The highest step that the model can walk down.
    pub step_down_height: f32,
    /// The sphere by which the model is sorted by distance.
    pub sorting_sphere: Sphere,
    /// The sphere within which a click selects the model.
    pub selection_sphere: Sphere,
    /// The lights that the model carries.
    pub lights: List<Pair<Light>>,
    /// The Animation that the model plays by default, or 0.
    pub default_animation: Id,
    /// The PhysicsScript that the model plays by default, or 0.
    pub default_script: Id,
    /// The model's MotionTable, or 0.
    pub default_motion_table: Id,
    /// The model's SoundTable, or 0.
    pub default_sound_table: Id,
    /// The model's PhysicsScriptTable, or 0.
    pub default_script_table: Id,
}

impl Setup {
    /// The flag which says that `parents` is stored.
    pub const PARENTS: u32 = 1;
    /// The flag which says that `scales` is stored.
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

/// A place on one part of a model.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Location {
    /// The index of the part.
    pub part: i32,
    /// The position and rotation, relative to the part.
    pub frame: Frame,
}

/// An upright cylinder that is used for collisions.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cylinder {
    /// The centre of the cylinder's bottom.
    pub base: Vec3,
    /// The radius in metres.
    pub radius: f32,
    /// The height in metres.
    pub height: f32,
}

/// A light that a model carries.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Light {
    /// The light's position and rotation.
    pub frame: Frame,
    /// The light's colour.
    pub color: Color,
    /// The light's brightness.
    pub intensity: f32,
    /// The distance that the light reaches.
    pub falloff: f32,
    /// The angle of a spotlight. Retail has only filler here.
    pub cone_angle: f32,
}

/// A frame for each part, in model space, and the hooks that fire with them.
#[binrw]
#[br(import(parts: usize))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Pose {
    /// The position and rotation of each part.
    #[br(parse_with = counted, args(parts))]
    pub frames: Vec<Frame>,
    /// The hooks that fire when the pose is reached.
    pub hooks: List<Hook>,
}

impl Pose {
    fn list_references(&self, references: &mut References) {
        for hook in self.hooks.iter() {
            hook.list_references(references);
        }
    }
}

/// A pose for each frame of an animation. The frame rate is not stored.
#[binrw]
#[bw(assert(
    root_motion.len() == stored(*flags, Self::ROOT_MOTION, poses.len())
        && poses.iter().all(|pose| pose.frames.len() == *part_count as usize),
    "an Animation needs one frame for each part in every pose, and root motion for each pose if \
     its flags say so"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Animation {
    /// The record's own id.
    pub id: Id,
    /// Bits that say, among other things, which of the optional parts are stored.
    pub flags: u32,
    /// The number of parts that each pose moves.
    pub part_count: u32,
    #[bw(try_calc = u32::try_from(poses.len()))]
    frame_count: u32,
    /// The movement of the whole object in each frame, which is applied on top of its own position.
    #[br(parse_with = counted, args(stored(flags, Self::ROOT_MOTION, frame_count as usize)))]
    pub root_motion: Vec<Frame>,
    /// The pose of each frame.
    #[br(parse_with = counted_with, args(frame_count as usize, (part_count as usize,)))]
    pub poses: Vec<Pose>,
}

impl Animation {
    /// The flag which says that `root_motion` is stored.
    pub const ROOT_MOTION: u32 = 1;
    /// The flag which says that some poses have hooks.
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
