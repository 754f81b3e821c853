//! Triangles.

use glam::DVec3;

/// A shape that nodes can show.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name that an editor shows for the mesh.
    pub name: String,
    /// The parts of the mesh, each with one material.
    pub primitives: Vec<Primitive>,
}

impl Mesh {
    /// Creates a mesh from its parts.
    pub fn new(name: impl Into<String>, primitives: Vec<Primitive>) -> Self {
        Self { name: name.into(), primitives }
    }
}

/// Triangles that share one material. Every number in it is finite.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// The index of the material in the scene.
    pub material: usize,
    /// The position of each vertex, in the coordinates of the node.
    pub positions: Vec<[f32; 3]>,
    /// The normal of each vertex, of unit length.
    pub normals: Vec<[f32; 3]>,
    /// The texture coordinates of each vertex.
    pub uvs: Vec<[f32; 2]>,
    /// The colour of each vertex, from 0 to 1. The list may be empty.
    pub colors: Vec<[f32; 4]>,
    /// Three vertex indices for each triangle. They run anticlockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl Primitive {
    /// Scales each normal to unit length. One that is absent, zero or not finite is taken from the
    /// faces around its vertex.
    pub fn complete_normals(&mut self) {
        let wide = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
        let mut from_faces = vec![DVec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| wide(self.positions[corner as usize]));
            for &corner in triangle {
                from_faces[corner as usize] += (b - a).cross(c - a);
            }
        }
        self.normals.resize(self.positions.len(), [0.0; 3]);
        for (normal, faces) in self.normals.iter_mut().zip(from_faces) {
            let unit =
                wide(*normal).try_normalize().unwrap_or_else(|| faces.normalize_or(DVec3::Y));
            *normal = unit.as_vec3().into();
        }
    }
}
