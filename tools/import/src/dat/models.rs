//! Turns a GfxObj, a Setup or a dungeon into a whole scene.

use std::sync::Arc;

use warpkit_dat::records::Setup;
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::{Node, Scene};

use super::attachments::add_holding_locations;
use super::builder::{Builder, Rig};
use super::dungeons::dungeon;
use super::motions::add_clips;
use super::setups::{add_gfx_obj, add_setup};
use crate::{Error, Reader, Referrer};

impl Reader<'_> {
    /// Imports a GfxObj, a Setup, an EnvCell, or the dungeon of a LandBlockInfo. `clips` lists
    /// Animations and MotionTables to play on the model in place of those that its Setup names.
    pub fn model(
        &mut self,
        key: Key,
        clips: Option<&[Id]>,
        referrer: Referrer,
    ) -> Result<Scene, Error> {
        let id = match key {
            Key::Cell(id) => return dungeon(self, id, referrer),
            Key::Portal(id) => id,
        };
        let mut builder = Builder::new(self, id);
        let (rig, own_clips) = if key.kind() == Kind::GfxObj {
            let mesh = add_gfx_obj(&mut builder, id, referrer, false)?;
            let root = builder.add_node(Node::new(format!("{:08X}", id.0), None, None))?;
            let part = builder.add_node(Node::new("part_0", Some(root), mesh))?;
            (Rig { root, parts: vec![part] }, Vec::new())
        } else {
            let setup: Arc<Setup> = builder.reader.get_shared(id, referrer)?;
            let own = [setup.default_animation, setup.default_motion_table];
            let rig = add_setup(&mut builder, &setup, None)?;
            add_holding_locations(&mut builder, &setup, &rig)?;
            (rig, own.into_iter().filter_map(Id::some).collect())
        };
        let clip_referrer = if clips.is_some() { Referrer::User } else { key.into() };
        for &clip in clips.unwrap_or(&own_clips) {
            match add_clips(&mut builder, &rig, clip, clip_referrer) {
                Err(error) if clips.is_none() && error.is_absent_in_retail() => {
                    let note =
                        format!("{key} lacks the clips of {clip}, which is absent in retail too");
                    builder.reader.note(note);
                }
                outcome => outcome?,
            }
        }
        Ok(builder.scene)
    }
}
