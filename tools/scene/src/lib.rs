//! The neutral model between the games' formats and everything that draws or exports.
//!
//! It is plain data, with every quirk of a game already settled. Axes are glTF's: right-handed,
//! +Y up, front faces anticlockwise. UV (0, 0) is an image's top left corner. Colours are the
//! stored, gamma-encoded values. Items refer to each other by index.
//!
//! ```
//! use warpkit_scene::{Material, Mesh, Node, Primitive, Scene};
//!
//! let mut scene = Scene::named("triangle");
//! scene.materials.push(Material::named("white"));
//! let mut face = Primitive::default();
//! face.positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
//! face.uvs = vec![[0.0; 2]; 3];
//! face.triangles = vec![[0, 1, 2]];
//! face.complete_normals();
//! assert_eq!(face.normals[0], [0.0, 0.0, 1.0]);
//! scene.meshes.push(Mesh::new("face", vec![face]));
//! scene.nodes.push(Node::new("root", None, Some(0)));
//! assert_eq!(scene.world_matrices(None).len(), 1);
//! ```

mod clip;
mod font;
mod image;
#[doc(hidden)]
pub mod land;
mod material;
mod mesh;
mod room;
#[doc(hidden)]
pub mod script;
mod sky;
mod sound;
mod unused;
mod viewing;

use glam::{DMat4, DQuat, DVec3};

pub use clip::{Clip, Marker, Track};
#[doc(hidden)]
pub use font::{Font, Glyph, GlyphSheet};
pub use image::{Image, luminance};
#[doc(hidden)]
pub use material::DeferredImage;
pub use material::{Blend, Material, Scroll, Texture, Wrap};
pub use mesh::{Mesh, Primitive};
#[doc(hidden)]
pub use room::{Lamp, Room, ShiningLamp};
#[doc(hidden)]
pub use sky::{
    Calendar, Date, Day, Daylight, Fog, Sky, SkyChange, SkyKey, SkyModel, SkyObject, SkyObjectView,
    SkyPlacement, TimeName,
};
pub use sound::{Sound, SoundCue};
pub use viewing::{Camera, Light};

/// A model, or a whole dungeon.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// A name for the whole scene, usually that of the asset it came from.
    pub name: String,
    /// The images that the materials use.
    pub textures: Vec<Texture>,
    /// The materials that the primitives use.
    pub materials: Vec<Material>,
    /// The meshes that the nodes show. Several nodes may share a mesh.
    pub meshes: Vec<Mesh>,
    /// The tree of nodes, in which a parent comes before its children. This is also the order of
    /// drawing.
    pub nodes: Vec<Node>,
    /// The animations that can be played on the nodes.
    pub clips: Vec<Clip>,
    /// Where a person would stand, in a scene that is meant to be seen from inside.
    pub viewpoint: Option<[f32; 3]>,
    /// The light that falls on every surface from all sides, from 0 to 1. It is added to the lights
    /// of the nodes.
    pub ambient: f32,
    /// The parts of the scene that are indoors.
    #[doc(hidden)]
    pub rooms: Vec<Room>,
    /// Facts from the source file that a runtime may want. They are exported unchanged.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Scene {
    /// Creates an empty scene.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Returns each node's matrix in the scene's coordinates, either at rest or at the given key of
    /// a clip.
    pub fn world_matrices(&self, pose: Option<(&Clip, usize)>) -> Vec<DMat4> {
        let mut local: Vec<Transform> = self.nodes.iter().map(|node| node.transform).collect();
        if let Some((clip, key)) = pose {
            for track in &clip.tracks {
                local[track.node] = track.keys[key];
            }
        }
        let mut world: Vec<DMat4> = Vec::with_capacity(local.len());
        for (node, transform) in self.nodes.iter().zip(local) {
            let matrix = transform.matrix();
            world.push(node.parent.map_or(matrix, |parent| world[parent] * matrix));
        }
        world
    }

    /// Returns every primitive in drawing order, with the index of the node that shows it.
    pub fn placed_primitives(&self) -> impl Iterator<Item = (usize, &Primitive)> {
        let meshes =
            self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.mesh?)));
        meshes.flat_map(|(node, mesh)| {
            self.meshes[mesh].primitives.iter().map(move |part| (node, part))
        })
    }

    /// Counts the triangles that are drawn. A shared mesh counts once for each node that shows it.
    pub fn triangle_count(&self) -> usize {
        self.placed_primitives().map(|(_, primitive)| primitive.triangles.len()).sum()
    }
}

/// A point in the scene's tree, which can hold a mesh, a camera or a light.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The name that an editor shows for the node.
    pub name: String,
    /// The index of the parent node, or `None` for a root.
    pub parent: Option<usize>,
    /// The index of the mesh that the node shows, if any.
    pub mesh: Option<usize>,
    /// A camera that looks along the node's -Z, with its +Y up.
    pub camera: Option<Camera>,
    /// A light at the node.
    pub light: Option<Light>,
    /// The node's placement at rest, relative to its parent.
    pub transform: Transform,
    /// Facts from the source file that a runtime may want. They are exported unchanged.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Node {
    /// Creates a node at its parent's origin.
    pub fn new(name: impl Into<String>, parent: Option<usize>, mesh: Option<usize>) -> Self {
        Self { name: name.into(), parent, mesh, ..Self::default() }
    }
}

/// A placement, which first scales, then rotates, and then translates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// The offset along X, Y and Z.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The factors along X, Y and Z.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Transform {
    /// Returns the same placement as a matrix.
    pub fn matrix(&self) -> DMat4 {
        DMat4::from_scale_rotation_translation(
            DVec3::from(self.scale.map(f64::from)),
            DQuat::from_array(self.rotation.map(f64::from)),
            DVec3::from(self.translation.map(f64::from)),
        )
    }
}
