//! Removes what no node of a scene shows.

use crate::Scene;

impl Scene {
    /// Removes the meshes, materials and textures that no node shows.
    #[doc(hidden)]
    pub fn remove_unused(&mut self) {
        keep_used(&mut self.meshes, self.nodes.iter_mut().filter_map(|node| node.mesh.as_mut()));
        let primitives = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
        keep_used(&mut self.materials, primitives.map(|primitive| &mut primitive.material));
        keep_used(
            &mut self.textures,
            self.materials.iter_mut().filter_map(|it| it.texture.as_mut()),
        );
    }
}

/// Keeps the items that `indices` refer to, in the order of their first use, and mends the indices.
fn keep_used<'a, T>(items: &mut Vec<T>, indices: impl Iterator<Item = &'a mut usize>) {
    let mut old = Vec::from_iter(items.drain(..).map(Some));
    let mut new_places = vec![0; old.len()];
    for index in indices {
        if let Some(item) = old[*index].take() {
            new_places[*index] = items.len();
            items.push(item);
        }
        *index = new_places[*index];
    }
}
