//! From polygons to triangles.

use std::collections::{BTreeSet, HashMap};

use warpkit_dat::records::{Polygon, Vertex, VertexArray};
use warpkit_dat::{Id, Key};
use warpkit_scene::{Mesh, Primitive};

use super::axes;
use super::materials::Usage;
use super::models::Builder;
use crate::Error;

/// The polygons of a GfxObj or of a room.
pub(super) struct Shape<'a> {
    /// The record that lists the surfaces.
    pub holder: Key,
    pub surfaces: &'a [Id],
    pub vertices: &'a VertexArray,
    pub polygons: &'a [Polygon],
    /// In rooms and buildings an untextured polygon is a doorway, and is not drawn.
    pub textured_only: bool,
}

/// One side of a polygon.
struct Side<'a> {
    polygon: &'a Polygon,
    surface: i16,
    uv_indices: &'a [u8],
    is_back: bool,
}

fn sides(polygon: &Polygon) -> impl Iterator<Item = Side<'_>> {
    let front = Side {
        polygon,
        surface: polygon.positive_surface,
        uv_indices: &polygon.positive_uvs,
        is_back: false,
    };
    let back = (polygon.sides == Polygon::BOTH_SIDES_DISTINCT).then(|| Side {
        polygon,
        surface: polygon.negative_surface,
        uv_indices: &polygon.negative_uvs,
        is_back: true,
    });
    [front].into_iter().chain(back).filter(|side| side.surface >= 0 && polygon.vertices.len() >= 3)
}

/// A primitive, with the index that each vertex, UV pair and side has in it.
#[derive(Default)]
struct Batch {
    primitive: Primitive,
    corners: HashMap<(u16, u8, bool), u32>,
}

impl Batch {
    fn corner(&mut self, vertex: &Vertex, uv_index: u8, is_back: bool) -> u32 {
        let Batch { primitive, corners } = self;
        *corners.entry((vertex.id, uv_index, is_back)).or_insert_with(|| {
            primitive.positions.push(axes::vector(vertex.position));
            primitive
                .normals
                .push(axes::vector(vertex.normal).map(|part| if is_back { -part } else { part }));
            primitive.uvs.push(vertex.uvs.get(usize::from(uv_index)).copied().unwrap_or_default());
            primitive.positions.len() as u32 - 1
        })
    }
}

impl Builder<'_, '_> {
    /// `None` if nothing of the shape is drawn.
    pub(super) fn mesh(&mut self, name: String, shape: &Shape) -> Result<Option<usize>, Error> {
        let vertices: HashMap<u16, &Vertex> =
            shape.vertices.vertices.iter().map(|vertex| (vertex.id, vertex)).collect();
        let drawn = self.sides_in_drawing_order(shape)?;
        let mut batches: Vec<Batch> = Vec::new();
        for &(ref side, material) in &drawn {
            // Blended polygons must keep their order, so only neighbours can merge.
            let keeps_order = !self.scene.materials[material].writes_depth();
            let first_open = if keeps_order { batches.len().saturating_sub(1) } else { 0 };
            let open = (first_open..batches.len())
                .find(|&index| batches[index].primitive.material == material);
            let index = open.unwrap_or(batches.len());
            batches.resize_with(batches.len().max(index + 1), Batch::default);
            batches[index].primitive.material = material;
            add_side(&mut batches[index], &vertices, side)
                .map_err(|problem| self.reader.inconsistent(shape.holder, problem))?;
            self.count_triangles(side.polygon.vertices.len() - 2)?;
        }
        let used: BTreeSet<&u16> =
            drawn.iter().flat_map(|(side, _)| &side.polygon.vertices).collect();
        let normals = used.into_iter().map(|id| vertices[id].normal);
        self.reader.notes.add_repaired_normals(&format!("mesh {name}"), normals);
        let mut primitives: Vec<Primitive> =
            batches.into_iter().map(|batch| batch.primitive).collect();
        primitives.iter_mut().for_each(Primitive::complete_normals);
        if primitives.is_empty() {
            return Ok(None);
        }
        self.scene.meshes.push(Mesh::new(name, primitives));
        Ok(Some(self.scene.meshes.len() - 1))
    }

    /// Each side that is drawn, with its material. Those that write depth come first, as stored.
    /// The blended ones follow in the order of the surface list, as in the client.
    fn sides_in_drawing_order<'s>(
        &mut self,
        shape: &Shape<'s>,
    ) -> Result<Vec<(Side<'s>, usize)>, Error> {
        let all = || shape.polygons.iter().flat_map(sides);
        // One stippled polygon makes its entry of the surface list repeat, for all that use it.
        let repeating: BTreeSet<i16> =
            all().filter(|side| side.polygon.stippling > 0).map(|side| side.surface).collect();
        let mut drawn = Vec::new();
        for side in all() {
            let repeats = repeating.contains(&side.surface);
            if let Some(material) = self.material_of(shape, &side, repeats)? {
                drawn.push((side, material));
            }
        }
        drawn.sort_by_key(|(side, material)| {
            (!self.scene.materials[*material].writes_depth()).then_some(side.surface)
        });
        Ok(drawn)
    }

    fn material_of(
        &mut self,
        shape: &Shape,
        side: &Side,
        repeats: bool,
    ) -> Result<Option<usize>, Error> {
        let polygon = side.polygon;
        let Some(&surface) = shape.surfaces.get(side.surface as usize) else {
            let (id, found, count) = (polygon.id, side.surface, shape.surfaces.len());
            let problem =
                format!("polygon {id} has surface index {found}, expected one below {count}");
            return Err(self.reader.inconsistent(shape.holder, problem));
        };
        let double_sided = polygon.sides == Polygon::BOTH_SIDES_ALIKE;
        let material = self.material(Usage { surface, repeats, double_sided }, shape.holder)?;
        Ok((!shape.textured_only || self.scene.materials[material].texture.is_some())
            .then_some(material))
    }
}

fn add_side(
    batch: &mut Batch,
    vertices: &HashMap<u16, &Vertex>,
    side: &Side,
) -> Result<(), String> {
    let polygon = side.polygon;
    let mut corners = Vec::with_capacity(polygon.vertices.len());
    for (corner, id) in polygon.vertices.iter().enumerate() {
        let vertex = vertices.get(id).ok_or_else(|| {
            format!("polygon {} uses vertex {id}, which is not stored", polygon.id)
        })?;
        let uv_index = side.uv_indices.get(corner).copied().unwrap_or(0);
        let uv = vertex.uvs.get(usize::from(uv_index));
        if !vertex.position.iter().chain(uv.into_iter().flatten()).all(|number| number.is_finite())
        {
            return Err(format!("vertex {id} has a position or UV that is not a finite number"));
        }
        corners.push(batch.corner(vertex, uv_index, side.is_back));
    }
    let fan = corners[1..].windows(2).map(|pair| {
        if side.is_back { [corners[0], pair[1], pair[0]] } else { [corners[0], pair[0], pair[1]] }
    });
    batch.primitive.triangles.extend(fan);
    Ok(())
}
