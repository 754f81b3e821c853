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
mod image;
mod material;
mod mesh;
mod sound;
mod viewing;

use glam::{DMat4, DQuat, DVec3};

pub use clip::{Clip, Marker, Track};
pub use image::{Image, luminance};
pub use material::{Blend, Material, Scroll, Texture, Wrap};
pub use mesh::{Mesh, Primitive};
pub use sound::{Sound, SoundCue};
pub use viewing::{Camera, Light};

/// A model, or a whole dungeon.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    pub name: String,
    pub textures: Vec<Texture>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    /// A parent comes before its children. This is also the order of drawing.
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    /// Where a person would stand, in a scene that is meant to be seen from inside.
    pub viewpoint: Option<[f32; 3]>,
    /// Light that falls on every surface from all sides, from 0 to 1. It goes with the nodes' lights.
    pub ambient: f32,
    /// Facts of the whole scene that a runtime may want, passed on as they are.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Scene {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Each node's place in the scene: at rest, or at a key of a clip.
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

    /// Every primitive in drawing order, with the index of the node that shows it.
    pub fn placed_primitives(&self) -> impl Iterator<Item = (usize, &Primitive)> {
        let meshes =
            self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.mesh?)));
        meshes.flat_map(|(node, mesh)| {
            self.meshes[mesh].primitives.iter().map(move |part| (node, part))
        })
    }

    pub fn triangle_count(&self) -> usize {
        self.placed_primitives().map(|(_, primitive)| primitive.triangles.len()).sum()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub mesh: Option<usize>,
    /// A camera that looks along the node's -Z, with its +Y up.
    pub camera: Option<Camera>,
    /// A light at the node.
    pub light: Option<Light>,
    pub transform: Transform,
    /// Facts of the source that a runtime may want, passed on as they are.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Node {
    pub fn new(name: impl Into<String>, parent: Option<usize>, mesh: Option<usize>) -> Self {
        Self { name: name.into(), parent, mesh, ..Self::default() }
    }
}

/// Scales, then rotates, then translates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Transform {
    pub fn matrix(&self) -> DMat4 {
        DMat4::from_scale_rotation_translation(
            DVec3::from(self.scale.map(f64::from)),
            DQuat::from_array(self.rotation.map(f64::from)),
            DVec3::from(self.translation.map(f64::from)),
        )
    }
}
