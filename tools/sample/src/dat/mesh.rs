//! Half of the tunnel: two tubes, one inside the other, bent round +Z on the side of +Y.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use warpkit_dat::records::{GfxObj, Polygon, Vertex};

use super::{Records, encoded, ids, tree};

pub(super) const RING_RADIUS: f32 = 50.9;
pub(super) const TUBE_RADIUS: f32 = 5.6;
/// The number of slices in the half ring, and of faces around one slice. They are enough for
/// outlines to look smooth.
const SLICES: u16 = 60;
const SIDES: u16 = 40;
/// Normals lean along the tube by this many radians. The client's one light then falls off with
/// distance, which stands in for fog.
const LEAN: f32 = 0.75;
/// How far behind the other half's wall the overlap ends, in metres.
const OVERLAP_DEPTH: f32 = 0.02;

/// `repeats` and `twists` are whole numbers, so that the texture joins up where the halves meet.
struct Tube {
    surface: i16,
    radius: f32,
    slices: u16,
    repeats: u8,
    twists: i8,
}

/// The wall overlaps the other half by one slice. The halves have different rounding errors, which
/// would otherwise leave pinholes.
const WALL: Tube =
    Tube { surface: 1, radius: TUBE_RADIUS, slices: SLICES + 1, repeats: 2, twists: 2 };
const WISPS: Tube = Tube { surface: 0, radius: 5.0, slices: SLICES, repeats: 3, twists: 3 };

pub(super) fn add(records: &mut Records) {
    records.portal.push(encoded(ids::HALF_RING, &half_ring()));
}

fn half_ring() -> GfxObj {
    let mut mesh = GfxObj {
        id: ids::HALF_RING,
        flags: GfxObj::DRAWING,
        surfaces: vec![ids::WISP_SURFACE, ids::WALL_SURFACE].into(),
        ..GfxObj::default()
    };
    let mut slices = vec![Vec::new(); WALL.slices.into()];
    WALL.add_to(&mut mesh, &mut slices);
    WISPS.add_to(&mut mesh, &mut slices);
    mesh.drawing_tree = Some(tree::of_ring(&mesh, &slices, PI / f32::from(SLICES)));
    mesh
}

impl Tube {
    /// Adds the tube to the mesh, and lists each new polygon under its slice.
    fn add_to(&self, mesh: &mut GfxObj, slices: &mut [Vec<u16>]) {
        let vertices = &mut mesh.vertices.vertices;
        let first = vertices.len() as u16;
        let id = |ring, side| first + ring * (SIDES + 1) + side;
        for ring in 0..=self.slices {
            vertices.extend((0..=SIDES).map(|side| self.vertex(id(ring, side), ring, side)));
        }
        for ring in 0..self.slices {
            for side in 0..SIDES {
                let corners = [(0, 0), (0, 1), (1, 1), (1, 0)];
                let polygon = Polygon {
                    id: mesh.polygons.len() as u16,
                    stippling: Polygon::REPEAT_POSITIVE,
                    sides: 0,
                    positive_surface: self.surface,
                    negative_surface: -1,
                    vertices: corners.map(|(on, round)| id(ring + on, side + round)).into(),
                    positive_uvs: vec![0; corners.len()],
                    negative_uvs: Vec::new(),
                };
                slices[usize::from(ring)].push(polygon.id);
                mesh.polygons.push(polygon);
            }
        }
    }

    fn vertex(&self, id: u16, ring: u16, side: u16) -> Vertex {
        let along = f32::from(ring) / f32::from(SLICES);
        let round = f32::from(side) / f32::from(SIDES);
        let (sin, cos) = libm::sincosf(PI * along);
        let (spoke, ahead) = (Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0));
        // The last side reuses the exact position of the first, so that the tube is closed.
        let (sin, cos) = libm::sincosf(TAU * round.fract());
        let outward = spoke * cos + Vec3::Z * sin;
        let radius = self.radius + if ring > SLICES { OVERLAP_DEPTH } else { 0.0 };
        Vertex {
            id,
            position: (spoke * RING_RADIUS + outward * radius).into(),
            normal: (ahead * libm::sinf(LEAN) - outward * libm::cosf(LEAN)).into(),
            uvs: vec![[along * f32::from(self.repeats), round + along * f32::from(self.twists)]],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faces_and_normals_point_into_the_tube() {
        let mesh = half_ring();
        for polygon in mesh.polygons.iter() {
            let vertex = |corner: usize| &mesh.vertices.vertices[polygon.vertices[corner] as usize];
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(vertex(corner).position));
            let inward = a.with_z(0.0).normalize() * RING_RADIUS - a;
            assert!((b - a).cross(c - a).dot(inward) > 0.0);
            assert!(Vec3::from(vertex(0).normal).dot(inward) > 0.0);
        }
    }
}
