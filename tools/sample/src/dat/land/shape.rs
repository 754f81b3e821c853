//! Builds meshes from polygons, beams and turned profiles. Lengths are in metres.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{Polygon, Sphere, Vertex};

use super::kit::turned;
use crate::dat::blocks::Solid;

/// The side of the square that a repeating texture covers.
const TEXTURE_METRES: f32 = 2.0;
/// The UVs of a whole picture, anticlockwise from its bottom left.
pub(super) const PICTURE: [Vec2; 4] = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// A convex polygon, whose corners run anticlockwise.
#[derive(Clone)]
pub(crate) struct Face {
    pub surface: Id,
    pub corners: Vec<Corner>,
    pub is_two_sided: bool,
    pub repeats: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub faces: Vec<Face>,
}

impl Shape {
    pub(crate) fn face(&mut self, surface: Id, corners: Vec<Corner>) -> &mut Face {
        let last = self.faces.len();
        self.faces.push(Face { surface, corners, is_two_sided: false, repeats: true });
        &mut self.faces[last]
    }

    /// A flat polygon. Its texture repeats, with its rows along the first edge.
    pub(super) fn polygon(&mut self, surface: Id, points: &[Vec3]) -> &mut Face {
        let right = (points[1] - points[0]).normalize();
        let normal = right.cross(points[2] - points[0]).normalize();
        let down = right.cross(normal);
        let corner = |&position: &Vec3| {
            let uv = vec2(position.dot(right), position.dot(down)) / TEXTURE_METRES;
            Corner { position, normal, uv }
        };
        self.face(surface, points.iter().map(corner).collect())
    }

    /// A parallelogram with a repeating texture. `origin` is its bottom left.
    pub(super) fn panel(&mut self, surface: Id, origin: Vec3, right: Vec3, up: Vec3) -> &mut Face {
        self.polygon(surface, &[origin, origin + right, origin + right + up, origin + up])
    }

    /// As [`Shape::panel`], but showing its texture exactly once.
    pub(crate) fn card(&mut self, surface: Id, origin: Vec3, right: Vec3, up: Vec3) -> &mut Face {
        let face = self.panel(surface, origin, right, up);
        for (corner, uv) in face.corners.iter_mut().zip(PICTURE) {
            corner.uv = uv;
        }
        face.repeats = false;
        face
    }

    /// A card whose two sides are both lit as level ground is.
    pub(super) fn standing_card(&mut self, surface: Id, foot: Vec3, half: Vec3, height: f32) {
        let front = self.card(surface, foot - half, half * 2.0, Vec3::Z * height);
        for corner in &mut front.corners {
            corner.normal = Vec3::Z;
        }
        let mut back = front.clone();
        back.corners.reverse();
        self.faces.push(back);
    }

    /// A box from one corner and three edges, which must be right-handed.
    pub(super) fn slab(&mut self, surface: Id, origin: Vec3, [x, y, z]: [Vec3; 3]) {
        self.panel(surface, origin, x, z);
        self.panel(surface, origin + x, y, z);
        self.panel(surface, origin + x + y, -x, z);
        self.panel(surface, origin + y, -y, z);
        self.panel(surface, origin + z, x, y);
        self.panel(surface, origin + y, x, -y);
    }

    /// An upright box, from the middle of its bottom.
    pub(super) fn block(&mut self, surface: Id, foot: [f32; 3], [x, y, z]: [f32; 3]) {
        let origin = Vec3::from(foot) - vec3(x, y, 0.0) / 2.0;
        self.slab(surface, origin, [Vec3::X * x, Vec3::Y * y, Vec3::Z * z]);
    }

    /// A square timber between two points.
    pub(super) fn beam(&mut self, surface: Id, from: Vec3, to: Vec3, width: f32) {
        let along = to - from;
        let across = Vec3::Z.cross(along).normalize_or(Vec3::X) * width;
        let up = along.cross(across).normalize() * width;
        self.slab(surface, from - (across + up) / 2.0, [along, across, up]);
    }

    /// Turns a profile of radii and heights, from the bottom up, about an upright axis.
    pub(super) fn lathe(&mut self, surface: Id, foot: Vec3, profile: &[[f32; 2]], sides: u32) {
        let widest = profile.iter().map(|point| point[0]).fold(0.0, f32::max);
        let laps = (TAU * widest / TEXTURE_METRES).ceil();
        let mut v = 0.0;
        for pair in profile.windows(2) {
            let (low, high) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let (slope, next_v) =
                ((high - low).normalize(), v - low.distance(high) / TEXTURE_METRES);
            let corner = |side: u32, point: Vec2, v: f32| {
                let spoke = Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32);
                Corner {
                    position: foot + (spoke * point.x).extend(point.y),
                    normal: (spoke * slope.y).extend(-slope.x),
                    uv: vec2(laps * side as f32 / sides as f32, v),
                }
            };
            for side in 0..sides {
                let corners = [
                    (side, low, v),
                    (side + 1, low, v),
                    (side + 1, high, next_v),
                    (side, high, next_v),
                ];
                self.face(surface, corners.map(|(side, point, v)| corner(side, point, v)).into());
            }
            v = next_v;
        }
    }

    /// Adds a copy of another shape, turned to a heading and then moved.
    pub(super) fn place(&mut self, other: &Shape, origin: Vec3, heading: f32) {
        let turn = turned(heading);
        for face in &other.faces {
            let mut face = face.clone();
            for corner in &mut face.corners {
                corner.position = origin + turn * corner.position;
                corner.normal = turn * corner.normal;
            }
            self.faces.push(face);
        }
    }

    /// The lowest and the highest corner of the box around the shape.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for corner in self.faces.iter().flat_map(|face| &face.corners) {
            (low, high) = (low.min(corner.position), high.max(corner.position));
        }
        (low, high)
    }

    pub(crate) fn sphere(&self) -> Sphere {
        let (low, high) = self.bounds();
        Sphere { centre: low.midpoint(high).into(), radius: low.distance(high) / 2.0 }
    }

    /// The list of Surfaces, and the polygons that index it. A polygon's id is its face's index.
    pub(super) fn indexed(&self) -> (Vec<Id>, Solid) {
        let (mut surfaces, mut solid, mut known) = (Vec::new(), Solid::default(), BTreeMap::new());
        for (id, face) in (0..).zip(&self.faces) {
            let surface = surfaces.iter().position(|&it| it == face.surface).unwrap_or_else(|| {
                surfaces.push(face.surface);
                surfaces.len() - 1
            });
            let vertex_id = |&Corner { position: p, normal: n, uv }: &Corner| {
                let key = [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y].map(f32::to_bits);
                *known.entry(key).or_insert_with(|| {
                    let (id, uvs) = (solid.vertices.vertices.len() as u16, vec![uv.into()]);
                    let vertex = Vertex { id, position: p.into(), normal: n.into(), uvs };
                    solid.vertices.vertices.push(vertex);
                    id
                })
            };
            let vertices = face.corners.iter().map(vertex_id).collect();
            solid.polygons.push(Polygon {
                id,
                stippling: if face.repeats { Polygon::REPEAT_POSITIVE } else { 0 },
                sides: if face.is_two_sided { Polygon::BOTH_SIDES_ALIKE } else { 0 },
                positive_surface: surface as i16,
                negative_surface: -1,
                vertices,
                positive_uvs: vec![0; face.corners.len()],
                ..Polygon::default()
            });
        }
        (surfaces, solid)
    }
}
