//! MotionTable: which stretches of which Animations a creature plays.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{List, Pair, Vec3};
use crate::{Id, Kind};

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct MotionTable {
    pub id: Id,
    pub default_style: u32,
    /// Each style's default motion. Both are full values.
    pub style_defaults: List<Pair<u32>>,
    /// Looping states, by [`MotionTable::key`].
    pub cycles: List<Pair<Motion>>,
    pub modifiers: List<Pair<Motion>>,
    /// Transitions out of the keyed state, by the full value of the target motion.
    pub links: List<Pair<List<Pair<Motion>>>>,
}

impl MotionTable {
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

#[binrw]
#[bw(assert(
    velocity.is_some() == (flags & Self::VELOCITY != 0) && omega.is_some() == (flags & Self::OMEGA != 0),
    "a motion's flags must name exactly the velocities that it has"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Motion {
    #[bw(try_calc = u8::try_from(clips.len()))]
    clip_count: u8,
    /// 1 clears modifiers; 2 is allowed only from the style's default motion.
    pub behaviour: u8,
    #[brw(align_after = 4)]
    pub flags: u8,
    /// Played in order.
    #[br(parse_with = counted, args(clip_count.into()))]
    pub clips: Vec<MotionClip>,
    #[br(if(flags & Self::VELOCITY != 0))]
    pub velocity: Option<Vec3>,
    #[br(if(flags & Self::OMEGA != 0))]
    pub omega: Option<Vec3>,
}

impl Motion {
    pub const VELOCITY: u8 = 1;
    pub const OMEGA: u8 = 2;
}

#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct MotionClip {
    pub animation: Id,
    pub low_frame: i32,
    /// Included. Negative for the last frame.
    pub high_frame: i32,
    /// Negative plays backward, and 0 holds the low frame.
    pub frames_per_second: f32,
}
