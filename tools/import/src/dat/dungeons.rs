//! Turns a landblock's rooms, buildings and static objects into one scene.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use serde_json::json;
use warpkit_dat::records::{EnvCell, Environment, LandBlockInfo, Placed, Setup};
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::{Lamp, Node, Room, Scene};

use super::appearance::Look;
use super::axes;
use super::builder::Builder;
use super::meshes::{Shape, add_mesh};
use super::rooms::is_past_count;
use super::setups::{add_gfx_obj, add_setup};
use crate::{Error, Reader, Referrer};

const EYE_HEIGHT: f64 = 1.7;
/// The flag of an EnvCell from which the outdoors can be seen.
const SEEN_FROM_OUTSIDE: u32 = 1;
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
    let mut builder = Builder::new(reader, id);
    builder.add_node(Node::new(format!("{:08X}", id.0), None, None))?;
    let mut dungeon = Dungeon::new(&mut builder, Key::Cell(id).to_string());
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
    dungeon.link_rooms();
    let mut scene = builder.scene;
    scene.viewpoint = scene.rooms.first().map(|room| {
        let place = scene.nodes[room.node].transform.matrix();
        place.transform_point3(DVec3::Y * EYE_HEIGHT).as_vec3().into()
    });
    Ok(scene)
}

/// Adds the rooms of the buildings of some landblocks, each of which is given with its node. A room
/// that is missing or broken is left out with a note.
pub(super) fn add_building_rooms(
    builder: &mut Builder,
    blocks: &[(usize, LandBlockInfo)],
) -> Result<(), Error> {
    let name = builder.scene.name.clone();
    let mut dungeon = Dungeon::new(builder, name);
    for (node, info) in blocks {
        dungeon.parent = *node;
        dungeon.add_rooms_behind_doors(info)?;
    }
    dungeon.link_rooms();
    Ok(())
}

/// Adds rooms and their objects to a scene.
struct Dungeon<'a, 'b, 'c> {
    builder: &'a mut Builder<'b, 'c>,
    /// What the notes call the scene.
    name: String,
    /// The landblock's node. Every room and object is its child, because every stored frame is
    /// relative to the landblock.
    parent: usize,
    /// For each room of the scene, its id and the ids of the rooms that can be seen from it.
    views: Vec<(Id, Vec<Id>)>,
    environments: BTreeMap<Id, Arc<Environment>>,
    /// The rooms' meshes, by Environment, shape and surfaces.
    meshes: BTreeMap<(u16, u16, Vec<u16>), Option<usize>>,
    /// Models that failed to import. They are not tried again.
    bad_models: BTreeSet<Id>,
}

impl<'a, 'b, 'c> Dungeon<'a, 'b, 'c> {
    fn new(builder: &'a mut Builder<'b, 'c>, name: String) -> Self {
        Self {
            builder,
            name,
            parent: 0,
            views: Vec::new(),
            environments: BTreeMap::new(),
            meshes: BTreeMap::new(),
            bad_models: BTreeSet::new(),
        }
    }

    /// Returns `None` if `add` failed because a record is at fault. Whatever it added is then removed,
    /// and a note is left. A missing archive or an exceeded limit is an error for the whole scene.
    fn add_or_leave_out<T>(
        &mut self,
        what: &str,
        add: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let before = self.builder.checkpoint();
        match add(self) {
            Ok(added) => Ok(Some(added)),
            Err(error @ (Error::MissingArchive { .. } | Error::Unsupported { .. })) => Err(error),
            Err(error) => {
                self.builder.roll_back(before);
                self.meshes.retain(|_, mesh| mesh.is_none_or(|mesh| mesh < before.meshes));
                let note = format!("{what} is left out of {}: {error}", self.name);
                self.builder.reader.notes.add_about(LEFT_OUT, note);
                Ok(None)
            }
        }
    }

    fn add_room(&mut self, key: Key, referrer: Referrer) -> Result<(), Error> {
        let cell: EnvCell = self.builder.reader.get(key, referrer)?;
        let mut node =
            Node::new(format!("{:08X}", cell.id.0), Some(self.parent), self.room_mesh(key, &cell)?);
        node.transform = self.builder.transform(&cell.frame, [1.0; 3], key)?;
        let neighbours =
            cell.portals.iter().map(|portal| cell.id.in_same_landblock(portal.other_cell));
        node.extras.insert("environment".into(), json!(cell.environment_id()));
        node.extras.insert("portals".into(), json!(neighbours.collect::<Vec<_>>()));
        let mut room = Room {
            node: self.builder.add_node(node)?,
            is_open_to_outside: cell.flags & SEEN_FROM_OUTSIDE != 0,
            ..Room::default()
        };
        for object in cell.objects.iter() {
            if let Some((root, lamps)) = self.add_object(key, object, false)? {
                room.objects.push(root);
                room.lamps.extend(lamps);
            }
        }
        self.builder.scene.rooms.push(room);
        let visible = cell.visible_cells.iter().map(|&low| key.id().in_same_landblock(low));
        self.views.push((key.id(), visible.collect()));
        Ok(())
    }

    /// Adds the rooms that the buildings' doors and windows show, and then every room that can be
    /// seen from one that was added. The block's other rooms belong to a dungeon.
    fn add_rooms_behind_doors(&mut self, info: &LandBlockInfo) -> Result<(), Error> {
        let mut waiting = BTreeMap::new();
        for door in info.buildings.iter().flat_map(|building| building.portals.iter()) {
            for &low in door.visible_cells.iter().chain([&door.other_cell]) {
                waiting.insert(info.id.in_same_landblock(low), info.id);
            }
        }
        let mut tried = BTreeSet::new();
        while let Some((id, seen_from)) = waiting.pop_first() {
            let key = Key::Cell(id);
            if key.kind() != Kind::EnvCell
                || is_past_count(key, info.cell_count)
                || !tried.insert(id)
            {
                continue;
            }
            let added = self.add_or_leave_out(&format!("the room {key}"), |dungeon| {
                dungeon.add_room(key, Key::Cell(seen_from).into())
            })?;
            if let Some((_, visible)) = added.and(self.views.last()) {
                waiting.extend(visible.iter().map(|&other| (other, id)));
            }
        }
        Ok(())
    }

    /// Tells each room which of the scene's other rooms it can see.
    fn link_rooms(self) {
        let indices: BTreeMap<Id, usize> =
            self.views.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect();
        for (room, (_, visible)) in self.builder.scene.rooms.iter_mut().zip(&self.views) {
            room.visible = visible.iter().filter_map(|id| indices.get(id).copied()).collect();
        }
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
            look: &Look::default(),
            holder,
            surfaces: &surfaces,
            vertices: &room.vertices,
            polygons: &room.polygons,
            textured_only: true,
        };
        let mesh = add_mesh(self.builder, format!("{:08X}_{}", id.0, cell.shape), &shape)?;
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

    /// Returns the object's root node and its lamps, unless it is left out. A broken object costs
    /// only itself, as in the client: its room is still drawn.
    fn add_object(
        &mut self,
        holder: Key,
        object: &Placed,
        is_shell: bool,
    ) -> Result<Option<(usize, Vec<Lamp>)>, Error> {
        let (id, what) = (object.model, format!("the object {}", object.model));
        if id.some().is_none() {
            let note = format!("an object of {holder} is left out, because it names no model");
            self.builder.reader.notes.add_about(LEFT_OUT, note);
            return Ok(None);
        }
        if self.bad_models.contains(&id) {
            return Ok(None);
        }
        let place = self.builder.transform(&object.frame, [1.0; 3], holder);
        let (is_well_placed, parent) = (place.is_ok(), Some(self.parent));
        let added = self.add_or_leave_out(&what, |Dungeon { builder, .. }| {
            let place = place?;
            let (node, lamps) = if Key::from(id).kind() == Kind::Setup {
                let setup: Arc<Setup> = builder.reader.get_shared(id, holder)?;
                let root = add_setup(builder, &setup, parent)?.root;
                (root, lamps_of(&setup, root))
            } else {
                let mesh = add_gfx_obj(builder, id, holder.into(), is_shell)?;
                (builder.add_node(Node::new(format!("{:08X}", id.0), parent, mesh))?, Vec::new())
            };
            builder.scene.nodes[node].transform = place;
            builder.scene.nodes[node].extras.insert("cell".into(), json!(holder.id()));
            Ok((node, lamps))
        })?;
        if is_well_placed && added.is_none() {
            self.bad_models.insert(id);
        }
        Ok(added)
    }
}

/// Skips a light that has a number which is not finite. `add_setup` leaves a note about it.
fn lamps_of(setup: &Setup, node: usize) -> Vec<Lamp> {
    let mut lamps = Vec::new();
    for light in setup.lights.iter().map(|pair| &pair.value) {
        let (intensity, falloff) = (light.intensity, light.falloff);
        if let Some(place) = axes::transform(&light.frame, [1.0; 3])
            && intensity.is_finite()
            && falloff.is_finite()
        {
            let [color @ .., _] = light.color.rgba().map(|channel| f32::from(channel) / 255.0);
            lamps.push(Lamp { node, position: place.translation, color, intensity, falloff });
        }
    }
    lamps
}
