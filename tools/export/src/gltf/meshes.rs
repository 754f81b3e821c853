//! Writes meshes and their primitives.

use std::collections::BTreeMap;

use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;
use warpkit_scene::Primitive;

use super::{Document, index, linear};

impl Document<'_> {
    pub(super) fn add_meshes(&mut self) {
        for mesh in &self.scene.meshes {
            let primitives =
                mesh.primitives.iter().map(|primitive| self.primitive(primitive)).collect();
            let name = Some(mesh.name.clone());
            self.root.push(gltf_json::Mesh {
                name,
                primitives,
                weights: None,
                extensions: None,
                extras: None,
            });
        }
    }

    fn primitive(&mut self, primitive: &Primitive) -> gltf_json::mesh::Primitive {
        let vertices = Some(Target::ArrayBuffer);
        let mut attributes = BTreeMap::from([
            (Valid(Semantic::Positions), self.bounded_floats(&primitive.positions, vertices)),
            (Valid(Semantic::Normals), self.floats(&primitive.normals, vertices)),
        ]);
        if self.scene.materials[primitive.material].texture.is_some() {
            attributes.insert(Valid(Semantic::TexCoords(0)), self.floats(&primitive.uvs, vertices));
        }
        if !primitive.colors.is_empty() {
            let colors: Vec<[f32; 4]> = primitive.colors.iter().copied().map(linear).collect();
            attributes.insert(Valid(Semantic::Colors(0)), self.floats(&colors, vertices));
        }
        gltf_json::mesh::Primitive {
            attributes,
            indices: Some(
                self.indices(primitive.triangles.as_flattened(), primitive.positions.len()),
            ),
            material: Some(index(primitive.material)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }
}
