//! From a landblock's rooms, buildings and static objects to one scene.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use serde_json::json;
use warpkit_dat::records::{EnvCell, Environment, LandBlockInfo, Placed, Setup};
use warpkit_dat::{ArchiveKind, Id, Key, Kind};
use warpkit_scene::{Node, Scene};

use super::meshes::Shape;
use super::models::Builder;
use super::retail::is_past_count;
use crate::{Error, Reader, Referrer};

pub(super) const FIRST_ROOM: u16 = 0x0100;
const EYE_HEIGHT: f64 = 1.7;
const LEFT_OUT: &str = "what is left out of dungeons";

impl Reader<'_> {
    /// The rooms that an id's landblock counts, then its LandBlockInfo. Other stored rooms are
    /// retired, and get a note. Without a LandBlockInfo there is no count, so all rooms are given.
    pub fn landblock(&self, id: Id, referrer: Referrer) -> Result<Vec<Key>, Error> {
        let (dats, info) = (self.source.dats(), id.landblock_info());
        let listing = dats
            .archive(ArchiveKind::Cell)
            .map(|archive| archive.list_between(id.in_same_landblock(FIRST_ROOM), info));
        let listing = listing.unwrap_or_default();
        if let Some(cause) = listing.damage.into_iter().next() {
            return Err(Error::Unreadable { key: Key::Cell(info), referrer, cause });
        }
        if listing.entries.is_empty() {
            dats.locate(Key::Cell(info), referrer)?;
        }
        let (info, mut keys) =
            (Key::Cell(info), Vec::from_iter(listing.entries.iter().map(|it| Key::Cell(it.id))));
        if keys.last() != Some(&info) {
            let note = format!("{info} is not stored, so its dungeon has every stored room");
            self.notes.add_about("dungeons without a count of rooms", note);
            return Ok(keys);
        }
        let count = self.side_reader().get::<LandBlockInfo>(info, referrer)?.cell_count;
        let stored = keys.len() - 1;
        keys.retain(|&key| !is_past_count(key, count));
        let kept = keys.len() - 1;
        if kept < stored {
            let note = format!(
                "{info} counts {kept} of the {stored} rooms that are stored. The rest are retired \
                 and are left out; each can still be named by its own id"
            );
            self.notes.add_about("retired rooms", note);
        }
        if kept < count as usize {
            let note =
                format!("{info} counts {count} rooms, but this copy has only {kept} of them");
            self.notes.add_about("absent rooms", note);
        }
        Ok(keys)
    }

    /// An EnvCell alone, or for any other id all of its landblock but the terrain.
    pub(super) fn dungeon(&mut self, id: Id, referrer: Referrer) -> Result<Scene, Error> {
        let keys = if Key::Cell(id).kind() == Kind::EnvCell {
            vec![Key::Cell(id)]
        } else {
            self.landblock(id, referrer)?
        };
        let dats = self.source.dats();
        let mut dungeon = Dungeon {
            builder: Builder::new(self, id),
            environments: BTreeMap::new(),
            meshes: BTreeMap::new(),
            bad_models: BTreeSet::new(),
        };
        dungeon.builder.add_node(Node::new(format!("{:08X}", id.0), None, None))?;
        for key in keys {
            match key.kind() {
                Kind::EnvCell if key.id() != id && dats.is_retired_room(key) => {
                    dungeon.add_or_leave_out(&format!("the retired room {key}"), |dungeon| {
                        dungeon.add_room(key, referrer)
                    })?;
                }
                Kind::EnvCell => dungeon.add_room(key, referrer)?,
                _ => dungeon.add_outdoors(key, referrer)?,
            }
        }
        Ok(dungeon.builder.scene)
    }
}

/// Everything hangs from node 0, since every stored frame is relative to the landblock.
struct Dungeon<'a, 'b> {
    builder: Builder<'a, 'b>,
    environments: BTreeMap<Id, Environment>,
    /// By Environment, shape and surfaces.
    meshes: BTreeMap<(u16, u16, Vec<u16>), Option<usize>>,
    /// Those that could not be made, and are not tried again.
    bad_models: BTreeSet<Id>,
}

impl Dungeon<'_, '_> {
    /// Says whether `add` worked. If a record is at fault, nothing of its work stays, and there is a
    /// note. A missing archive or a passed limit concerns the whole dungeon, and is an error.
    fn add_or_leave_out(
        &mut self,
        what: &str,
        add: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let before = self.builder.checkpoint();
        match add(self) {
            Ok(()) => Ok(true),
            Err(error @ (Error::MissingArchive { .. } | Error::Unsupported { .. })) => Err(error),
            Err(error) => {
                self.builder.roll_back(before);
                self.meshes.retain(|_, mesh| mesh.is_none_or(|mesh| mesh < before.meshes));
                let dungeon = &self.builder.scene.name;
                let note = format!("{what} is left out of cell:0x{dungeon}: {error}");
                self.builder.reader.notes.add_about(LEFT_OUT, note);
                Ok(false)
            }
        }
    }

    fn add_room(&mut self, key: Key, referrer: Referrer) -> Result<(), Error> {
        let cell: EnvCell = self.builder.reader.get(key, referrer)?;
        let mut node =
            Node::new(format!("{:08X}", cell.id.0), Some(0), self.room_mesh(key, &cell)?);
        node.transform = self.builder.transform(&cell.frame, [1.0; 3], key)?;
        let neighbours =
            cell.portals.iter().map(|portal| cell.id.in_same_landblock(portal.other_cell));
        node.extras.insert("environment".into(), json!(cell.environment_id()));
        node.extras.insert("portals".into(), json!(neighbours.collect::<Vec<_>>()));
        let eye = node.transform.matrix().transform_point3(DVec3::Y * EYE_HEIGHT);
        self.builder.scene.viewpoint.get_or_insert(eye.as_vec3().into());
        self.builder.add_node(node)?;
        cell.objects.iter().try_for_each(|object| self.add_object(key, object, false))
    }

    fn room_mesh(&mut self, holder: Key, cell: &EnvCell) -> Result<Option<usize>, Error> {
        let look = (cell.environment, cell.shape, cell.surfaces.clone());
        if let Some(&mesh) = self.meshes.get(&look) {
            return self.builder.use_again(mesh);
        }
        let id = cell.environment_id();
        let environment = match self.environments.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.builder.reader.get(id, holder)?),
        };
        let room = environment.shapes.lookup(cell.shape.into()).ok_or_else(|| {
            self.builder.reader.inconsistent(
                holder,
                format!("it uses shape {}, which Environment {id} lacks", cell.shape),
            )
        })?;
        let surfaces: Vec<Id> = cell.surface_ids().collect();
        let shape = Shape {
            holder,
            surfaces: &surfaces,
            vertices: &room.vertices,
            polygons: &room.polygons,
            textured_only: true,
        };
        let mesh = self.builder.mesh(format!("{:08X}_{}", id.0, cell.shape), &shape)?;
        self.meshes.insert(look, mesh);
        Ok(mesh)
    }

    fn add_outdoors(&mut self, key: Key, referrer: Referrer) -> Result<(), Error> {
        let info: LandBlockInfo = self.builder.reader.get(key, referrer)?;
        info.buildings
            .iter()
            .try_for_each(|building| self.add_object(key, &building.shell, true))?;
        info.objects.iter().try_for_each(|object| self.add_object(key, object, false))
    }

    /// The client skips an object that it cannot make, and draws the rest of the room.
    fn add_object(&mut self, holder: Key, object: &Placed, is_shell: bool) -> Result<(), Error> {
        let (id, what) = (object.model, format!("the object {}", object.model));
        if id.some().is_none() {
            let note = format!("an object of {holder} is left out, because it names no model");
            self.builder.reader.notes.add_about(LEFT_OUT, note);
            return Ok(());
        }
        if self.bad_models.contains(&id) {
            return Ok(());
        }
        let place = self.builder.transform(&object.frame, [1.0; 3], holder);
        let is_well_placed = place.is_ok();
        let is_added = self.add_or_leave_out(&what, |Dungeon { builder, .. }| {
            let place = place?;
            let node = if Key::from(id).kind() == Kind::Setup {
                let setup: Setup = builder.reader.get(id, holder)?;
                builder.setup(&setup, Some(0))?.root
            } else {
                let mesh = builder.gfx_obj(id, holder.into(), is_shell)?;
                builder.add_node(Node::new(format!("{:08X}", id.0), Some(0), mesh))?
            };
            builder.scene.nodes[node].transform = place;
            builder.scene.nodes[node].extras.insert("cell".into(), json!(holder.id()));
            Ok(())
        })?;
        if is_well_placed && !is_added {
            self.bad_models.insert(id);
        }
        Ok(())
    }
}
