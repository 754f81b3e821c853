//! Turns a GfxObj, a Setup, a character or a dungeon into a whole scene.

use std::sync::Arc;

use warpkit_dat::records::Setup;
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::{Node, Scene, Transform};

use super::appearance::{Appearance, Changes};
use super::attachments::add_holding_locations;
use super::builder::{Builder, Rig};
use super::dungeons::dungeon;
use super::materials::is_dyed;
use super::motions::add_clips;
use super::setups::{add_dressed_setup, add_gfx_obj};
use crate::{Character, Error, Outfit, Reader, Referrer};

impl Reader<'_> {
    /// Imports a GfxObj, a Setup, an EnvCell, or the dungeon of a LandBlockInfo. `clips` lists
    /// Animations and MotionTables to play on the model in place of those that its Setup names.
    pub fn model(
        &mut self,
        key: Key,
        clips: Option<&[Id]>,
        referrer: Referrer,
    ) -> Result<Scene, Error> {
        self.dressed_model(key, clips, &Outfit::default(), referrer)
    }

    /// Like [`Reader::model`], but a Setup wears the outfit. Other models ignore it.
    #[doc(hidden)]
    pub fn dressed_model(
        &mut self,
        key: Key,
        clips: Option<&[Id]>,
        outfit: &Outfit,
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
            add_wearer(&mut builder, id, referrer, Changes::default(), outfit)?
        };
        add_chosen_clips(&mut builder, &rig, clips, &own_clips, key)?;
        Ok(builder.scene)
    }

    /// Imports a character, who wears the outfit over the clothes that were chosen.
    #[doc(hidden)]
    pub fn character(
        &mut self,
        character: &Character,
        clips: Option<&[Id]>,
        outfit: &Outfit,
    ) -> Result<Scene, Error> {
        let (body, changes) = (self.character_body(character)?, self.character_changes(character)?);
        let mut builder = Builder::new(self, body.setup);
        let char_gen = Character::CHAR_GEN;
        let (rig, of_setup) =
            add_wearer(&mut builder, body.setup, char_gen.into(), changes, outfit)?;
        let (own_clips, named_by) = match body.motion_table {
            Some(table) => (vec![table], char_gen),
            None => (of_setup, body.setup),
        };
        add_chosen_clips(&mut builder, &rig, clips, &own_clips, named_by.into())?;
        let mut scene = builder.scene;
        scene.nodes[rig.root].extras.insert("character".into(), character.to_string().into());
        scale_root(&mut scene, rig.root, body.scale);
        Ok(scene)
    }
}

/// Adds a Setup with the changes, and the outfit on top of them. Also returns the clips that the
/// Setup names.
fn add_wearer(
    builder: &mut Builder,
    id: Id,
    referrer: Referrer,
    mut changes: Changes,
    outfit: &Outfit,
) -> Result<(Rig, Vec<Id>), Error> {
    let setup: Arc<Setup> = builder.reader.get_shared(id, referrer)?;
    builder.reader.add_outfit(&mut changes, id, outfit)?;
    let appearance = Appearance::new(builder.reader, &setup, changes)?;
    let rig = add_dressed_setup(builder, &setup, None, &appearance)?;
    if !builder.scene.materials.iter().any(is_dyed) {
        appearance.note_unused_dye(builder.reader, id);
    }
    add_holding_locations(builder, &setup, &rig)?;
    let own_clips = [setup.default_animation, setup.default_motion_table];
    Ok((rig, own_clips.into_iter().filter_map(Id::some).collect()))
}

/// Adds the clips that the user chose, or else those that the record `owner` names.
fn add_chosen_clips(
    builder: &mut Builder,
    rig: &Rig,
    chosen: Option<&[Id]>,
    own: &[Id],
    owner: Key,
) -> Result<(), Error> {
    let referrer = if chosen.is_some() { Referrer::User } else { owner.into() };
    for &clip in chosen.unwrap_or(own) {
        match add_clips(builder, rig, clip, referrer) {
            Err(error) if chosen.is_none() && error.is_absent_in_retail() => {
                let note =
                    format!("{owner} lacks the clips of {clip}, which is absent in retail too");
                builder.reader.note(note);
            }
            outcome => outcome?,
        }
    }
    Ok(())
}

/// Scales a whole model. A clip that moves the root has to keep the scale, and takes longer strides.
fn scale_root(scene: &mut Scene, root: usize, factor: f32) {
    let scale = |transform: &mut Transform| {
        transform.translation = transform.translation.map(|part| part * factor);
        transform.scale = transform.scale.map(|part| part * factor);
    };
    scale(&mut scene.nodes[root].transform);
    for clip in &mut scene.clips {
        let tracks = clip.tracks.iter_mut().filter(|track| track.node == root);
        for key in tracks.flat_map(|track| &mut track.keys).chain(clip.arrivals.get_mut(&root)) {
            scale(key);
        }
    }
}
