//! From a landblock's rooms, buildings and static objects to one scene.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::DVec3;
use serde_json::json;
use warpkit_dat::records::{EnvCell, Environment, LandBlockInfo, Placed, Setup};
use warpkit_dat::{ArchiveKind, Id, Key, Kind};
use warpkit_scene::{Node, Scene};

use super::meshes::Shape;
use super::models::Builder;
use crate::{Error, Reader, Referrer};

const FIRST_ROOM: u16 = 0x0100;
const EYE_HEIGHT: f64 = 1.7;

impl Reader<'_> {
    /// The rooms and the LandBlockInfo of an id's landblock. They come from the directory, since
    /// the stored counts fall short in retail.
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
        Ok(listing.entries.iter().map(|entry| Key::Cell(entry.id)).collect())
    }

    /// An EnvCell alone, or for any other id all of its landblock but the terrain.
    pub(super) fn dungeon(&mut self, id: Id, referrer: Referrer) -> Result<Scene, Error> {
        let keys = if Key::Cell(id).kind() == Kind::EnvCell {
            vec![Key::Cell(id)]
        } else {
            self.landblock(id, referrer)?
        };
        let mut dungeon = Dungeon {
            builder: Builder::new(self, id),
            environments: BTreeMap::new(),
            meshes: BTreeMap::new(),
        };
        dungeon.builder.add_node(Node::new(format!("{:08X}", id.0), None, None))?;
        for key in keys {
            match key.kind() {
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
}

impl Dungeon<'_, '_> {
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

    fn add_object(&mut self, holder: Key, object: &Placed, is_shell: bool) -> Result<(), Error> {
        let (builder, id) = (&mut self.builder, object.model);
        let node = if Key::from(id).kind() == Kind::Setup {
            let setup: Setup = builder.reader.get(id, holder)?;
            builder.setup(&setup, Some(0))?.root
        } else {
            let mesh = builder.gfx_obj(id, holder.into(), is_shell)?;
            builder.add_node(Node::new(format!("{:08X}", id.0), Some(0), mesh))?
        };
        builder.scene.nodes[node].transform = builder.transform(&object.frame, [1.0; 3], holder)?;
        builder.scene.nodes[node].extras.insert("cell".into(), json!(holder.id()));
        Ok(())
    }
}
