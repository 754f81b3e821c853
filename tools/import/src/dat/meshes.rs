//! Turns polygons into triangles.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use warpkit_dat::records::{Polygon, Vertex, VertexArray};
use warpkit_dat::{Id, Key};
use warpkit_scene::{Material, Mesh, Primitive};

use super::appearance::Look;
use super::axes;
use super::builder::{Builder, Usage};
use super::materials::add_material;
use crate::Error;
use crate::cache::CacheKey;
use crate::notes::count_bad_normals;

/// The polygons of a GfxObj or of a room.
pub(super) struct Shape<'a> {
    /// The record that lists the surfaces.
    pub holder: Key,
    pub surfaces: &'a [Id],
    pub vertices: &'a VertexArray,
    pub polygons: &'a [Polygon],
    /// In rooms and buildings an untextured polygon is a doorway, and is not drawn.
    pub textured_only: bool,
    /// How clothing changes the surfaces. It has no bearing on the triangles.
    pub look: &'a Look<'a>,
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
    [front].into_iter().chain(back).filter(|side| side.surface >= 0 && polygon.is_drawn())
}

/// A primitive that is being filled. `corners` maps a vertex, a UV pair and a side to an index in it.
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

/// The triangles of a shape, in a form that does not depend on any one scene.
#[derive(Clone)]
struct Geometry {
    /// Each primitive's `material` is the position of its first side in the drawing order.
    primitives: Vec<Primitive>,
    repaired_normals: usize,
}

impl Geometry {
    fn size_in_bytes(&self) -> usize {
        let size_of_one = |primitive: &Primitive| {
            size_of::<Primitive>()
                + primitive.positions.capacity() * size_of::<[f32; 3]>()
                + primitive.normals.capacity() * size_of::<[f32; 3]>()
                + primitive.uvs.capacity() * size_of::<[f32; 2]>()
                + primitive.triangles.capacity() * size_of::<[u32; 3]>()
        };
        self.primitives.iter().map(size_of_one).sum()
    }
}

/// Adds a mesh and its materials. Returns `None` if no part of the shape is drawn. The name must
/// identify the shape's polygons within the source, because the cache relies on it.
pub(super) fn add_mesh(
    builder: &mut Builder,
    name: String,
    shape: &Shape,
) -> Result<Option<usize>, Error> {
    let drawn = sides_in_drawing_order(builder, shape)?;
    builder.count_triangles(drawn.iter().map(|(side, _)| side.polygon.vertices.len() - 2).sum())?;
    let key = CacheKey::Mesh {
        name: name.clone(),
        surfaces: shape.surfaces.to_vec(),
        textured_only: shape.textured_only,
    };
    let geometry = builder.reader.source.cache.get_or_make(key, || {
        let geometry = triangulate(shape, &drawn, &builder.scene.materials)
            .map_err(|problem| builder.reader.inconsistent(shape.holder, problem))?;
        let size = geometry.size_in_bytes() + size_of_val(shape.surfaces);
        Ok::<_, Error>((geometry, size))
    })?;
    let Geometry { mut primitives, repaired_normals } = Arc::unwrap_or_clone(geometry);
    builder.reader.notes.add_repaired_normals(&format!("mesh {name}"), repaired_normals);
    if primitives.is_empty() {
        return Ok(None);
    }
    for primitive in &mut primitives {
        primitive.material = drawn[primitive.material].1;
    }
    builder.scene.meshes.push(Mesh::new(name, primitives));
    Ok(Some(builder.scene.meshes.len() - 1))
}

fn triangulate(
    shape: &Shape,
    drawn: &[(Side, usize)],
    materials: &[Material],
) -> Result<Geometry, String> {
    let vertices: HashMap<u16, &Vertex> =
        shape.vertices.vertices.iter().map(|vertex| (vertex.id, vertex)).collect();
    let mut batches: Vec<Batch> = Vec::new();
    for (position, (side, material)) in drawn.iter().enumerate() {
        side.polygon.check(|id| vertices.get(&id).copied())?;
        // Blended polygons must keep their order, so only neighbours can merge.
        let keeps_order = !materials[*material].writes_depth();
        let first_open = if keeps_order { batches.len().saturating_sub(1) } else { 0 };
        let open = (first_open..batches.len())
            .find(|&index| drawn[batches[index].primitive.material].1 == *material);
        let index = open.unwrap_or(batches.len());
        if open.is_none() {
            batches.push(Batch::default());
            batches[index].primitive.material = position;
        }
        add_side(&mut batches[index], &vertices, side);
    }
    let used: BTreeSet<&u16> = drawn.iter().flat_map(|(side, _)| &side.polygon.vertices).collect();
    let repaired_normals = count_bad_normals(used.into_iter().map(|id| vertices[id].normal));
    let mut primitives = Vec::new();
    for Batch { mut primitive, .. } in batches {
        primitive.complete_normals();
        primitives.push(primitive);
    }
    Ok(Geometry { primitives, repaired_normals })
}

/// Lists each side that is drawn, with its material. As in the client, the sides that write depth
/// come first, in their stored order, and the blended sides follow in the order of the surface list.
fn sides_in_drawing_order<'s>(
    builder: &mut Builder,
    shape: &Shape<'s>,
) -> Result<Vec<(Side<'s>, usize)>, Error> {
    let all = || shape.polygons.iter().flat_map(sides);
    // If any polygon is stippled, its surface's texture repeats on every polygon that uses it.
    let repeating: BTreeSet<i16> =
        all().filter(|side| side.polygon.stippling > 0).map(|side| side.surface).collect();
    let mut drawn = Vec::new();
    for side in all() {
        let repeats = repeating.contains(&side.surface);
        if let Some(material) = material_of(builder, shape, &side, repeats)? {
            drawn.push((side, material));
        }
    }
    drawn.sort_by_key(|(side, material)| {
        (!builder.scene.materials[*material].writes_depth()).then_some(side.surface)
    });
    Ok(drawn)
}

fn material_of(
    builder: &mut Builder,
    shape: &Shape,
    side: &Side,
    repeats: bool,
) -> Result<Option<usize>, Error> {
    let polygon = side.polygon;
    let surface = *(polygon.surface_in(shape.surfaces, side.surface))
        .map_err(|problem| builder.reader.inconsistent(shape.holder, problem))?;
    let double_sided = polygon.sides == Polygon::BOTH_SIDES_ALIKE;
    let texture = shape.look.textures.get(&surface).map(|&(texture, _)| texture);
    let usage =
        Usage { surface, repeats, double_sided, texture, is_dyed: shape.look.dye.is_some() };
    let material = add_material(builder, usage, shape.holder, shape.look)?;
    Ok((!shape.textured_only || builder.scene.materials[material].texture.is_some())
        .then_some(material))
}

/// The side's polygon must have passed `Polygon::check`.
fn add_side(batch: &mut Batch, vertices: &HashMap<u16, &Vertex>, side: &Side) {
    let mut corners = Vec::with_capacity(side.polygon.vertices.len());
    for (corner, id) in side.polygon.vertices.iter().enumerate() {
        let uv_index = side.uv_indices.get(corner).copied().unwrap_or(0);
        corners.push(batch.corner(vertices[id], uv_index, side.is_back));
    }
    let fan = corners[1..].windows(2).map(|pair| {
        if side.is_back { [corners[0], pair[1], pair[0]] } else { [corners[0], pair[0], pair[1]] }
    });
    batch.primitive.triangles.extend(fan);
}
