//! MotionTable: which stretches of which Animations a creature plays.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{List, Pair, Vec3};
use crate::{Id, Kind};

/// The animations that a creature plays for each motion in each style, such as a combat stance.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct MotionTable {
    /// The record's own id.
    pub id: Id,
    /// The style that the creature starts in.
    pub default_style: u32,
    /// Each style's default motion. Both are full values.
    pub style_defaults: List<Pair<u32>>,
    /// Looping states, by [`MotionTable::key`].
    pub cycles: List<Pair<Motion>>,
    /// Motions that are added on top of a cycle, by [`MotionTable::key`].
    pub modifiers: List<Pair<Motion>>,
    /// Transitions out of the keyed state, by the full value of the target motion.
    pub links: List<Pair<List<Pair<Motion>>>>,
}

impl MotionTable {
    /// The key under which the tables hold a motion in a style.
    pub fn key(style: u32, motion: u32) -> u32 {
        style << 16 | motion & 0xFF_FFFF
    }

    /// Every cycle, modifier and link.
    pub fn motions(&self) -> impl Iterator<Item = &Motion> {
        let links = self.links.iter().flat_map(|group| group.value.iter());
        self.cycles.iter().chain(self.modifiers.iter()).chain(links).map(|pair| &pair.value)
    }
}

impl Rules for MotionTable {
    fn list_references(&self, references: &mut References) {
        let clips = self.motions().flat_map(|motion| &motion.clips);
        references.add_all(clips.map(|clip| clip.animation), &[Kind::Animation]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite(self.motions().flat_map(|motion| &motion.clips).map(|clip| &clip.frames_per_second))
    }
}

/// The clips that make up one motion, and how it moves the creature.
#[binrw]
#[bw(assert(
    velocity.is_some() == (flags & Self::VELOCITY != 0) && omega.is_some() == (flags & Self::OMEGA != 0),
    "a motion's flags must name exactly the velocities that it has"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Motion {
    #[bw(try_calc = u8::try_from(clips.len()))]
    clip_count: u8,
    /// Bit 1 clears the modifiers. Bit 2 allows the motion only from the style's default motion.
    pub behaviour: u8,
    /// Bits that say, among other things, which of the optional parts are stored.
    #[brw(align_after = 4)]
    pub flags: u8,
    /// The clips, which are played in order.
    #[br(parse_with = counted, args(clip_count.into()))]
    pub clips: Vec<MotionClip>,
    /// The speed of movement, in metres per second.
    #[br(if(flags & Self::VELOCITY != 0))]
    pub velocity: Option<Vec3>,
    /// The speed of rotation, in radians per second.
    #[br(if(flags & Self::OMEGA != 0))]
    pub omega: Option<Vec3>,
}

impl Motion {
    /// The flag which says that `velocity` is stored.
    pub const VELOCITY: u8 = 1;
    /// The flag which says that `omega` is stored.
    pub const OMEGA: u8 = 2;
}

/// A range of an Animation's frames, and the rate at which they are played.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct MotionClip {
    /// The Animation that holds the frames.
    pub animation: Id,
    /// The first frame of the range.
    pub low_frame: i32,
    /// The last frame of the range. A negative value means the Animation's last frame.
    pub high_frame: i32,
    /// The frame rate. A negative rate plays backward, and 0 holds the low frame.
    pub frames_per_second: f32,
}
