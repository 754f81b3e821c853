//! Turns a landblock's rooms, buildings and static objects into one scene.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use serde_json::json;
use warpkit_dat::records::{EnvCell, Environment, LandBlockInfo, Placed, Setup};
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::{Node, Scene};

use super::builder::Builder;
use super::meshes::{Shape, add_mesh};
use super::setups::{add_gfx_obj, add_setup};
use crate::{Error, Reader, Referrer};

const EYE_HEIGHT: f64 = 1.7;
const LEFT_OUT: &str = "what is left out of dungeons";

/// Imports one room if the id is an EnvCell's. Otherwise imports the whole landblock except its
/// terrain.
pub(super) fn dungeon(reader: &mut Reader, id: Id, referrer: Referrer) -> Result<Scene, Error> {
    let keys = if Key::Cell(id).kind() == Kind::EnvCell {
        vec![Key::Cell(id)]
    } else {
        reader.landblock(id, referrer)?
    };
    let dats = reader.source.dats();
    let mut dungeon = Dungeon {
        builder: Builder::new(reader, id),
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

/// Every room and object is a child of node 0, because every stored frame is relative to the landblock.
struct Dungeon<'a, 'b> {
    builder: Builder<'a, 'b>,
    environments: BTreeMap<Id, Arc<Environment>>,
    /// The rooms' meshes, by Environment, shape and surfaces.
    meshes: BTreeMap<(u16, u16, Vec<u16>), Option<usize>>,
    /// Models that failed to import. They are not tried again.
    bad_models: BTreeSet<Id>,
}

impl Dungeon<'_, '_> {
    /// Returns whether `add` succeeded. If a record is at fault, whatever `add` added is removed and
    /// a note is left. A missing archive or an exceeded limit is an error for the whole dungeon.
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
        for object in cell.objects.iter() {
            self.add_object(key, object, false)?;
        }
        Ok(())
    }

    fn room_mesh(&mut self, holder: Key, cell: &EnvCell) -> Result<Option<usize>, Error> {
        let mesh_key = (cell.environment, cell.shape, cell.surfaces.clone());
        if let Some(&mesh) = self.meshes.get(&mesh_key) {
            return self.builder.use_again(mesh);
        }
        let id = cell.environment_id();
        let environment = match self.environments.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.builder.reader.get_shared(id, holder)?),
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
        let mesh = add_mesh(&mut self.builder, format!("{:08X}_{}", id.0, cell.shape), &shape)?;
        self.meshes.insert(mesh_key, mesh);
        Ok(mesh)
    }

    fn add_outdoors(&mut self, key: Key, referrer: Referrer) -> Result<(), Error> {
        let info: LandBlockInfo = self.builder.reader.get(key, referrer)?;
        for building in info.buildings.iter() {
            self.add_object(key, &building.shell, true)?;
        }
        for object in info.objects.iter() {
            self.add_object(key, object, false)?;
        }
        Ok(())
    }

    /// A broken object costs only itself, as in the client: its room is still drawn.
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
                let setup: Arc<Setup> = builder.reader.get_shared(id, holder)?;
                add_setup(builder, &setup, Some(0))?.root
            } else {
                let mesh = add_gfx_obj(builder, id, holder.into(), is_shell)?;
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
