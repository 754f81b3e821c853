//! Holds a scene while it is assembled, and keeps it within the size limits.

use std::collections::BTreeMap;

use warpkit_dat::records::{Frame, Vec3};
use warpkit_dat::{Id, Key};
use warpkit_scene::{Node, Scene, Transform};

use super::axes;
use crate::{Error, Reader};

/// The most that one scene may hold.
struct Limits {
    nodes: usize,
    triangles: usize,
    texture_pixels: usize,
}

const MODEL_LIMITS: Limits =
    Limits { nodes: 200_000, triangles: 4_000_000, texture_pixels: 1 << 26 };
/// An area can hold dozens of towns, and a good share of the game's textures.
const LAND_LIMITS: Limits =
    Limits { nodes: 1_000_000, triangles: 40_000_000, texture_pixels: 1 << 29 };

/// A scene that is being assembled. Each mesh, material and texture is added once.
pub(super) struct Builder<'a, 'b> {
    pub reader: &'a mut Reader<'b>,
    pub scene: Scene,
    pub materials: BTreeMap<Usage, usize>,
    pub clip_counts: ClipCounts,
    /// The mesh of each GfxObj, by its id and by whether only its textured polygons are drawn.
    pub meshes: BTreeMap<(Id, bool), Option<usize>>,
    /// Like `meshes`, for the distant levels of detail, which never stand for another GfxObj.
    pub far_meshes: BTreeMap<(Id, bool), Option<usize>>,
    pub level_count: usize,
    is_land: bool,
    triangles: usize,
    pixels: usize,
}

/// A Surface and the way a polygon uses it. Each distinct usage becomes one material.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Usage {
    pub surface: Id,
    pub repeats: bool,
    pub double_sided: bool,
    /// The texture that a garment puts in place of the Surface's own.
    pub texture: Option<Id>,
    /// A scene has only one set of dyes, so this is enough to tell materials apart.
    pub is_dyed: bool,
}

/// Running totals over all of a model's clips.
#[derive(Default)]
pub(super) struct ClipCounts {
    pub keys: usize,
    pub tracks: usize,
    pub hooks: usize,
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
    pub(super) fn new(reader: &'a mut Reader<'b>, id: Id) -> Self {
        let scene = Scene::named(format!("{:08X}", id.0));
        Self {
            reader,
            scene,
            materials: BTreeMap::new(),
            clip_counts: ClipCounts::default(),
            meshes: BTreeMap::new(),
            far_meshes: BTreeMap::new(),
            level_count: 0,
            is_land: false,
            triangles: 0,
            pixels: 0,
        }
    }

    /// Starts the scene of an outdoor area, which has higher limits than a model.
    pub(super) fn for_land(reader: &'a mut Reader<'b>, name: String) -> Self {
        Self { scene: Scene::named(name), is_land: true, ..Self::new(reader, Id(0)) }
    }

    fn limits(&self) -> Limits {
        if self.is_land { LAND_LIMITS } else { MODEL_LIMITS }
    }

    pub(super) fn check_limit(&self, what: &str, count: usize, limit: usize) -> Result<(), Error> {
        if count > limit {
            let name = &self.scene.name;
            return Err(self.reader.unsupported(if self.is_land {
                format!("{name} is past the limit of {limit} {what}. Ask for fewer rings")
            } else {
                format!("0x{name} is past the limit of {limit} {what} in one model")
            }));
        }
        Ok(())
    }

    pub(super) fn count_triangles(&mut self, more: usize) -> Result<(), Error> {
        self.triangles += more;
        self.check_limit("triangles", self.triangles, self.limits().triangles)
    }

    /// Counts a mesh's triangles once more, for another node that shows it.
    pub(super) fn use_again(&mut self, mesh: Option<usize>) -> Result<Option<usize>, Error> {
        let primitives = mesh.iter().flat_map(|&mesh| &self.scene.meshes[mesh].primitives);
        self.count_triangles(primitives.map(|primitive| primitive.triangles.len()).sum())?;
        Ok(mesh)
    }

    pub(super) fn count_pixels(&mut self, more: usize) -> Result<(), Error> {
        self.pixels += more;
        self.check_limit("texture pixels", self.pixels, self.limits().texture_pixels)
    }

    pub(super) fn add_node(&mut self, node: Node) -> Result<usize, Error> {
        self.scene.nodes.push(node);
        self.check_limit("nodes", self.scene.nodes.len(), self.limits().nodes)?;
        Ok(self.scene.nodes.len() - 1)
    }

    /// Records the present size of the scene, for [`Builder::roll_back`].
    pub(super) fn checkpoint(&self) -> Checkpoint {
        let Scene { nodes, meshes, materials, textures, .. } = &self.scene;
        Checkpoint {
            nodes: nodes.len(),
            meshes: meshes.len(),
            materials: materials.len(),
            textures: textures.len(),
        }
    }

    /// Removes everything that was added after the checkpoint. What is removed still counts toward
    /// the limits, because they are there to bound the work.
    pub(super) fn roll_back(&mut self, to: Checkpoint) {
        self.scene.nodes.truncate(to.nodes);
        self.scene.meshes.truncate(to.meshes);
        self.scene.materials.truncate(to.materials);
        self.scene.textures.truncate(to.textures);
        self.meshes.retain(|_, mesh| mesh.is_none_or(|mesh| mesh < to.meshes));
        self.far_meshes.retain(|_, mesh| mesh.is_none_or(|mesh| mesh < to.meshes));
        self.materials.retain(|_, material| *material < to.materials);
    }

    /// Runs `add`, and removes what it added if it fails.
    pub(super) fn all_or_nothing<T>(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let before = self.checkpoint();
        add(self).inspect_err(|_| self.roll_back(before))
    }

    /// Converts a stored frame. The record `holder` is blamed if a number is not finite.
    pub(super) fn transform(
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
}
