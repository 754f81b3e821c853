//! Turns a landscape into a plain scene, with a node for every object.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{CELLS, DetailLevel, Ground, Land, Model, Placement, Role};
use crate::{Material, Mesh, Node, Primitive, Scene, Texture, Transform, Wrap};

impl Land {
    /// Leaves only the ground.
    pub fn remove_objects(&mut self) {
        self.scene.nodes.truncate(self.blocks.len());
        self.scene.rooms.clear();
        for block in &mut self.blocks {
            block.placements.clear();
        }
    }

    /// Returns a scene in which each block's node holds its ground and what stands on it. Models
    /// show their nearest level of detail, and each tile has `tile_side` texels along a side.
    pub fn into_scene(mut self, tile_side: u32) -> Scene {
        let mut scene = std::mem::take(&mut self.scene);
        let first_material = scene.materials.len();
        for (index, recipe) in self.tiles.recipes.iter().enumerate() {
            let mut material = Material::named(format!("ground_{:08X}", recipe.code));
            (material.texture, material.wrap) = (Some(scene.textures.len()), Wrap::Clamp);
            material.extras.insert("pcode".into(), json!(recipe.code));
            let name = format!("{}_{tile_side}", material.name);
            scene.textures.push(Texture::new(name, self.tiles.merge(index, tile_side)));
            scene.materials.push(material);
        }
        let mut detail_levels = Map::new();
        for (node, block) in self.blocks.iter().enumerate() {
            let name = format!("ground_{}", scene.nodes[node].name);
            scene.nodes.push(Node::new(&name, Some(node), Some(scene.meshes.len())));
            scene.meshes.push(Mesh::new(name, ground_primitives(&block.ground, first_material)));
            for placement in &block.placements {
                let model = &self.models[placement.model];
                add_placement(&mut scene, node, placement, model);
                if !detail_levels.contains_key(&model.name) {
                    detail_levels.insert(model.name.clone(), levels_of(model, &scene.meshes));
                }
            }
        }
        scene.extras.insert("detail_levels".into(), detail_levels.into());
        scene.viewpoint = None;
        scene.remove_unused();
        scene
    }
}

/// Returns one primitive for each tile that a block uses.
fn ground_primitives(ground: &Ground, first_material: usize) -> Vec<Primitive> {
    let normals = ground.normals();
    let mut by_tile: BTreeMap<u32, Primitive> = BTreeMap::new();
    for cell in 0..CELLS * CELLS {
        let primitive = by_tile.entry(ground.tiles[cell]).or_default();
        let (first, corners) = (primitive.positions.len() as u32, Ground::corners(cell));
        primitive.material = first_material + ground.tiles[cell] as usize;
        primitive.positions.extend(corners.map(|vertex| ground.position(vertex)));
        primitive.normals.extend(corners.map(|vertex| normals[vertex]));
        primitive.uvs.extend(Ground::CORNER_UVS);
        primitive
            .triangles
            .extend(ground.triangles(cell).map(|it| it.map(|corner| first + corner)));
    }
    by_tile.into_values().collect()
}

fn add_placement(scene: &mut Scene, block: usize, placement: &Placement, model: &Model) {
    let mut root = Node::new(&model.name, Some(block), None);
    root.transform = placement.transform;
    let role = match placement.role {
        Role::Scenery => "scenery",
        Role::Object => "object",
        Role::Building => "building",
    };
    root.extras.insert("role".into(), role.into());
    if let [only] = &model.parts[..]
        && only.transform == Transform::default()
    {
        root.mesh = only.levels[0].mesh;
        scene.nodes.push(root);
        return;
    }
    let parent = scene.nodes.len();
    scene.nodes.push(root);
    for (index, part) in model.parts.iter().enumerate() {
        let mut node = Node::new(format!("part_{index}"), Some(parent), part.levels[0].mesh);
        node.transform = part.transform;
        scene.nodes.push(node);
    }
}

/// Lists each part's levels of detail.
fn levels_of(model: &Model, meshes: &[Mesh]) -> Value {
    let describe = |level: &DetailLevel| level.description(meshes);
    model.parts.iter().map(|part| Value::from_iter(part.levels.iter().map(describe))).collect()
}
