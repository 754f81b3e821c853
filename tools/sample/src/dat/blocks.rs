//! Boxes of stone, from which the golem and the crypt are made.

use glam::Vec3;
use warpkit_dat::Id;
use warpkit_dat::records::{BspNode, BspTree, GfxObj, Polygon, Surface, Vertex, VertexArray};

use super::indexed::{Picture, Ramp, Shade, palette};
use super::surfaces::texture;
use super::{Records, encoded};
use crate::noise::{Noise, random, smoothstep};

pub(super) const SANDSTONE: Id = Id(0x0800_F000);
pub(super) const SLATE: Id = Id(0x0800_F001);
pub(super) const EMBER: Id = Id(0x0800_F002);

#[rustfmt::skip]
const RAMPS: [Ramp; 2] = [
    [[30, 20, 14, 255], [84, 60, 38, 255], [140, 106, 68, 255], [186, 148, 100, 255], [218, 186, 136, 255], [244, 222, 180, 255]],
    [[12, 16, 20, 255], [40, 50, 60, 255], [70, 86, 98, 255], [104, 122, 132, 255], [140, 158, 164, 255], [190, 204, 204, 255]],
];

pub(super) fn add(records: &mut Records) {
    let colors = Id(0x0400_F000);
    records.portal.push(encoded(colors, &palette(colors, &RAMPS)));
    for (surface, tint, courses) in [(SANDSTONE, 0.0, 4.0), (SLATE, 0.85, 2.0)] {
        let [map, image] = [0x0500_0000, 0x0600_0000].map(|kind| Id(kind | surface.0 & 0xFFFF));
        records.portal.extend([
            encoded(
                surface,
                &Surface {
                    flags: Surface::IMAGE,
                    texture: map,
                    diffuse: 1.0,
                    ..Surface::default()
                },
            ),
            texture(map, &[image]),
            encoded(image, &masonry(tint, courses).image(image, colors)),
        ]);
    }
    let color = warpkit_dat::records::Color(0xFFFF_9A2E);
    records.portal.push(encoded(
        EMBER,
        &Surface { flags: Surface::SOLID, color, luminosity: 1.0, ..Surface::default() },
    ));
}

fn masonry(tint: f32, courses: f32) -> Picture {
    let grain = Noise::new(11, 16, 16);
    Picture::new(128, 128, |u, v| {
        let row = v * courses;
        let column = (u * 2.0 + 0.5 * row.floor()) % 2.0;
        let stone = random(12, row as u32, column as u32);
        let inset = |place: f32, span: f32| (0.5 - (place.fract() - 0.5).abs()) / span;
        let face = smoothstep(0.004, 0.02, inset(row, courses).min(inset(column, 2.0)));
        Shade {
            tint: tint + 0.15 * stone,
            level: 0.2 + face * (0.33 + 0.2 * stone + 0.1 * grain.at(u, v)),
        }
    })
}

/// Polygons, with their vertices.
#[derive(Default)]
pub(super) struct Solid {
    pub vertices: VertexArray,
    pub polygons: Vec<Polygon>,
}

impl Solid {
    /// Faces come in the order -X, +X, -Y, +Y, -Z, +Z, each with its index in the surface list.
    pub(super) fn add_box(
        &mut self,
        low: [f32; 3],
        high: [f32; 3],
        surfaces: [i16; 6],
        inward: bool,
    ) {
        for (face, surface) in surfaces.into_iter().enumerate() {
            let (axis, far) = (face / 2, face % 2 == 1);
            let mut corners = [(false, false), (true, false), (true, true), (false, true)];
            if far == inward {
                corners.reverse();
            }
            let first = self.vertices.vertices.len() as u16;
            for (id, (second, third)) in (first..).zip(corners) {
                let mut position = low;
                for (step, is_high) in [far, second, third].into_iter().enumerate() {
                    let part = (axis + step) % 3;
                    position[part] = if is_high { high[part] } else { low[part] };
                }
                let [x, y, z] = position;
                let uv = [[y, -z], [x, -z], [x, y]][axis].map(|metres| metres / 2.0);
                let normal = Vec3::AXES[axis] * if far == inward { -1.0 } else { 1.0 };
                self.vertices.vertices.push(Vertex {
                    id,
                    position,
                    normal: normal.into(),
                    uvs: vec![uv],
                });
            }
            self.polygons.push(Polygon {
                id: self.polygons.len() as u16,
                stippling: Polygon::REPEAT_POSITIVE,
                positive_surface: surface,
                negative_surface: -1,
                vertices: (first..first + 4).collect(),
                positive_uvs: vec![0; 4],
                ..Polygon::default()
            });
        }
    }
}

pub(super) fn one_node(tag: &[u8; 4], polygons: Vec<u16>) -> BspTree {
    BspTree { nodes: vec![BspNode { tag: *tag, polygons, ..BspNode::default() }] }
}

/// Each box is its low corner, its high corner and its Surface.
pub(super) fn gfx_obj(id: Id, boxes: &[([f32; 3], [f32; 3], Id)]) -> (Id, Vec<u8>) {
    let mut solid = Solid::default();
    for (surface, &(low, high, _)) in (0..).zip(boxes) {
        solid.add_box(low, high, [surface; 6], false);
    }
    let object = GfxObj {
        id,
        flags: GfxObj::DRAWING,
        surfaces: boxes.iter().map(|part| part.2).collect(),
        vertices: solid.vertices,
        drawing_tree: Some(one_node(b"BPOL", (0..solid.polygons.len() as u16).collect())),
        polygons: solid.polygons.into(),
        ..GfxObj::default()
    };
    encoded(id, &object)
}
