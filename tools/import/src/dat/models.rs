//! From GfxObjs and Setups to nodes.

use std::collections::BTreeMap;

use serde_json::json;
use warpkit_dat::records::{Frame, GfxObj, GfxObjDegradeInfo, Setup, Vec3};
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::{Node, Scene, Transform};

use super::axes;
use super::clips::ClipCounts;
use super::materials::Usage;
use super::meshes::Shape;
use crate::{Error, Reader, Referrer};

/// Stands in for a part that a model does not use.
const PLACEHOLDER: Id = Id(0x0100_01EC);
const MAX_NODES: usize = 200_000;
const MAX_TRIANGLES: usize = 4_000_000;
const MAX_TEXTURE_PIXELS: usize = 1 << 26;

/// A scene in the making. Each mesh, material and texture is added once.
pub(super) struct Builder<'a, 'b> {
    pub reader: &'a mut Reader<'b>,
    pub scene: Scene,
    pub materials: BTreeMap<Usage, usize>,
    pub clip_counts: ClipCounts,
    meshes: BTreeMap<(Id, bool), Option<usize>>,
    triangles: usize,
    pixels: usize,
}

/// The lengths of a scene's lists at some moment.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    nodes: usize,
    pub meshes: usize,
    materials: usize,
    textures: usize,
}

/// The nodes of a Setup.
pub(super) struct Rig {
    pub root: usize,
    pub parts: Vec<usize>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(reader: &'a mut Reader<'b>, id: Id) -> Self {
        let scene = Scene::named(format!("{:08X}", id.0));
        Self {
            reader,
            scene,
            materials: BTreeMap::new(),
            clip_counts: ClipCounts::default(),
            meshes: BTreeMap::new(),
            triangles: 0,
            pixels: 0,
        }
    }

    pub fn check_limit(&self, what: &str, count: usize, limit: usize) -> Result<(), Error> {
        if count > limit {
            return Err(self.reader.unsupported(format!(
                "0x{} is past the limit of {limit} {what} in one model",
                self.scene.name
            )));
        }
        Ok(())
    }

    pub fn count_triangles(&mut self, more: usize) -> Result<(), Error> {
        self.triangles += more;
        self.check_limit("triangles", self.triangles, MAX_TRIANGLES)
    }

    /// Counts a mesh's triangles once more, for another node that shows it.
    pub fn use_again(&mut self, mesh: Option<usize>) -> Result<Option<usize>, Error> {
        let primitives = mesh.iter().flat_map(|&mesh| &self.scene.meshes[mesh].primitives);
        self.count_triangles(primitives.map(|primitive| primitive.triangles.len()).sum())?;
        Ok(mesh)
    }

    pub fn count_pixels(&mut self, more: usize) -> Result<(), Error> {
        self.pixels += more;
        self.check_limit("texture pixels", self.pixels, MAX_TEXTURE_PIXELS)
    }

    pub fn add_node(&mut self, node: Node) -> Result<usize, Error> {
        self.scene.nodes.push(node);
        self.check_limit("nodes", self.scene.nodes.len(), MAX_NODES)?;
        Ok(self.scene.nodes.len() - 1)
    }

    /// Notes how far the scene has come, for [`Builder::roll_back`].
    pub fn checkpoint(&self) -> Checkpoint {
        let Scene { nodes, meshes, materials, textures, .. } = &self.scene;
        Checkpoint {
            nodes: nodes.len(),
            meshes: meshes.len(),
            materials: materials.len(),
            textures: textures.len(),
        }
    }

    /// Takes out all that was added since. It still counts toward the limits, which bound the work.
    pub fn roll_back(&mut self, to: Checkpoint) {
        self.scene.nodes.truncate(to.nodes);
        self.scene.meshes.truncate(to.meshes);
        self.scene.materials.truncate(to.materials);
        self.scene.textures.truncate(to.textures);
        self.meshes.retain(|_, mesh| mesh.is_none_or(|mesh| mesh < to.meshes));
        self.materials.retain(|_, material| *material < to.materials);
    }

    pub fn transform(
        &self,
        frame: &Frame,
        scale: Vec3,
        holder: impl Into<Key>,
    ) -> Result<Transform, Error> {
        axes::transform(frame, scale).ok_or_else(|| {
            self.reader.inconsistent(
                holder,
                format!("found {frame:?} at scale {scale:?}, expected finite numbers"),
            )
        })
    }

    /// A root with one child a part. Parts are never nested: their frames are in model space.
    pub fn setup(&mut self, setup: &Setup, parent: Option<usize>) -> Result<Rig, Error> {
        let root = self.add_node(Node::new(format!("{:08X}", setup.id.0), parent, None))?;
        self.add_lights(setup, root);
        let pose = setup.resting_pose();
        let mut parts = Vec::new();
        for (index, &id) in setup.parts.iter().enumerate() {
            let drawn = id != PLACEHOLDER && id.some().is_some();
            let mesh = if drawn { self.gfx_obj(id, setup.id.into(), false)? } else { None };
            let mut node = Node::new(format!("part_{index}"), Some(root), mesh);
            let frame = pose.map_or(Frame::default(), |pose| pose.frames[index]);
            node.transform = self.transform(
                &frame,
                setup.scales.get(index).copied().unwrap_or([1.0; 3]),
                setup.id,
            )?;
            node.extras.insert("gfx_obj".into(), json!(id));
            if let Some(&parent) = setup.parents.get(index).filter(|&&parent| parent != u32::MAX) {
                node.extras.insert("parent_part".into(), json!(parent));
            }
            parts.push(self.add_node(node)?);
        }
        Ok(Rig { root, parts })
    }

    /// The mesh that the client shows from close by.
    pub fn gfx_obj(
        &mut self,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Option<usize>, Error> {
        if let Some(&mesh) = self.meshes.get(&(id, textured_only)) {
            return self.use_again(mesh);
        }
        let mesh = match self.closest_level(id, referrer)? {
            Some(object) => {
                let GfxObj { surfaces, vertices, polygons, .. } = &object;
                let shape =
                    Shape { holder: object.id.into(), surfaces, vertices, polygons, textured_only };
                self.mesh(format!("{:08X}", object.id.0), &shape)?
            }
            None => None,
        };
        self.meshes.insert((id, textured_only), mesh);
        Ok(mesh)
    }

    fn closest_level(&mut self, id: Id, referrer: Referrer) -> Result<Option<GfxObj>, Error> {
        let object: GfxObj = self.reader.get(id, referrer)?;
        let Some(info) = object.degrade_info.and_then(Id::some) else { return Ok(Some(object)) };
        let levels = self.reader.get::<GfxObjDegradeInfo>(info, id)?.levels;
        let Some(closest) = levels.first() else { return Ok(Some(object)) };
        // Markers for the game's own tools vanish at any distance. One that is asked for is shown.
        let vanishes = closest.max_distance == 0.0
            && levels.iter().any(|level| level.gfx_obj.some().is_none());
        match closest.gfx_obj.some() {
            _ if vanishes && referrer != Referrer::User => Ok(None),
            Some(other) if other != id => self.reader.get(other, info).map(Some),
            _ => Ok(Some(object)),
        }
    }
}

impl Reader<'_> {
    /// A GfxObj, a Setup, an EnvCell, or the dungeon of a LandBlockInfo. `clips` are Animations and
    /// MotionTables to play on it, in place of those that a Setup names.
    pub fn model(
        &mut self,
        key: Key,
        clips: Option<&[Id]>,
        referrer: Referrer,
    ) -> Result<Scene, Error> {
        let id = match key {
            Key::Cell(id) => return self.dungeon(id, referrer),
            Key::Portal(id) => id,
        };
        let mut builder = Builder::new(self, id);
        let (rig, own_clips) = if key.kind() == Kind::GfxObj {
            let mesh = builder.gfx_obj(id, referrer, false)?;
            let root = builder.add_node(Node::new(format!("{:08X}", id.0), None, None))?;
            let part = builder.add_node(Node::new("part_0", Some(root), mesh))?;
            (Rig { root, parts: vec![part] }, Vec::new())
        } else {
            let setup: Setup = builder.reader.get(id, referrer)?;
            let own = [setup.default_animation, setup.default_motion_table];
            let rig = builder.setup(&setup, None)?;
            builder.add_holding_locations(&setup, &rig)?;
            (rig, own.into_iter().filter_map(Id::some).collect())
        };
        let asker = if clips.is_some() { Referrer::User } else { key.into() };
        for &clip in clips.unwrap_or(&own_clips) {
            match builder.add_clips(&rig, clip, asker) {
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
