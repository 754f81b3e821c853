//! A pod's folder tree. Its warp matches the figures that are known of the real one, but is not a
//! replica.

use std::f64::consts::TAU;

use warpkit_division::{
    Document, Framing, Lod, Material, MaterialRef, Object, Patch, Picture, Primitive, Ramp, Shape,
    Special, Tags, Texture, Vertices,
};

use crate::File;

const AXIS_HEIGHT: f64 = 8.25;
const RADIUS: f64 = 10.5;
const HALF_LENGTH: f64 = 21.0;
const U_RANGE: [f64; 2] = [0.131, 0.656];
const CLOUD_SIDE: u32 = 64;

pub(crate) fn files() -> Vec<File> {
    let (framing, tags) = (Framing::default(), Tags::default());
    let write = |document: Document| document.to_chunks(framing, &tags).write();
    vec![
        File { path: "VIDEO/GEO/TSPHERE.BGF", bytes: write(sphere()) },
        File {
            path: "VIDEO/MAT/DAY/BTFX.BMF",
            bytes: write(library([0.2, 0.35, 0.7], [0.9, 0.95, 1.0])),
        },
        File {
            path: "VIDEO/MAT/NIGHT/BTFX.BMF",
            bytes: write(library([0.02, 0.02, 0.12], [0.35, 0.3, 0.6])),
        },
        File { path: "VIDEO/TEX/BINTA.VTX", bytes: cloud().to_chunks(framing, &tags).write() },
    ]
}

/// Each cone has twelve facets at its base and four round its tip: 20 triangles on 22 vertices.
fn sphere() -> Document {
    let (mut vertices, mut faces) = (Vertices::default(), Vec::new());
    for end in [-1.0, 1.0] {
        let mut ring = |count: u32, steps: f64, first: f64, width: f64| {
            let start = vertices.positions.len() as u32;
            for step in 0..count {
                add_vertex(&mut vertices, (first + f64::from(step)) / steps, width, end);
            }
            start
        };
        let (base, collar, tips) =
            (ring(13, 12.0, 0.0, 1.0), ring(5, 4.0, 0.0, 0.06), ring(4, 4.0, 0.5, 0.0));
        for quarter in 0..4 {
            let (base, collar) = (base + 3 * quarter, collar + quarter);
            let triangles = [
                [base, base + 1, collar],
                [base + 1, base + 2, collar],
                [base + 2, collar + 1, collar],
                [base + 2, base + 3, collar + 1],
                [collar, collar + 1, tips + quarter],
            ];
            faces.extend(
                triangles.map(|[a, b, c]| if end > 0.0 { vec![a, b, c] } else { vec![a, c, b] }),
            );
        }
    }
    // The real mesh has 45 vertices, so one corner gets a copy of its own.
    add_vertex(&mut vertices, 1.0 / 12.0, 1.0, -1.0);
    faces[0][2] = 44;
    let (mut patch, mut lod, mut object, mut document): (Patch, Lod, Object, Document) =
        Default::default();
    (patch.front, patch.back) = (MaterialRef::Named("btfx:tsphere_mtl".into()), MaterialRef::None);
    patch.primitives.push(Primitive { vertices, shape: Shape::Faces(faces) });
    (lod.distances, lod.patches) = (Some([0.0, 10_000.0]), vec![patch]);
    (object.name, object.lods) = ("tsphere".into(), vec![lod]);
    document.objects.push(object);
    document
}

/// `turn` runs from 0 to 1 round the axis, and `width` from 0 at a tip to 1 at the waist.
fn add_vertex(vertices: &mut Vertices, turn: f64, width: f64, end: f64) {
    let (sine, cosine) = libm::sincos(turn.fract() * TAU);
    let position = [
        RADIUS * width * cosine,
        AXIS_HEIGHT + RADIUS * width * sine,
        end * HALF_LENGTH * (1.0 - width) + 0.0,
    ];
    vertices.positions.push(position.map(|part| part as f32));
    vertices.normals.push([2.0 * cosine, 2.0 * sine, end].map(|part| (part / 5f64.sqrt()) as f32));
    vertices.uvs.push(
        [U_RANGE[0] + (U_RANGE[1] - U_RANGE[0]) * turn, 1.0 + end * (1.0 - width)]
            .map(|part| part as f32),
    );
}

fn library(low: [f32; 3], high: [f32; 3]) -> Document {
    let (mut material, mut texture, mut document): (Material, Texture, Document) =
        Default::default();
    (material.name, material.texture) = ("tsphere_mtl".into(), Some("tsphere_scr_tex".into()));
    (material.ramp, material.diffuse) = (Some("sky".into()), Some([0.7, 0.7, 1.0]));
    material.special = Special(vec!["IMMUNE 1".into()]);
    (texture.name, texture.image) = ("tsphere_scr_tex".into(), Some("bintA".into()));
    texture.special = Special(vec!["SCROLL 0.0 0.0 0.1 0.5".into()]);
    (document.materials, document.textures) = (vec![material], vec![texture]);
    document.ramps.push(Ramp { name: "sky".into(), low, high });
    document
}

/// Bands of cloud. They repeat twice across, so that the mesh's U, which spans about half the
/// image, nearly meets itself at the seam. The top row is bright: it lies on the tip at time 0.
fn cloud() -> Picture {
    let wave = |turns: f64| libm::cos(turns * TAU);
    let texel = |index: u32| {
        let [u, v] = [index % CLOUD_SIDE, index / CLOUD_SIDE]
            .map(|place| (f64::from(place) + 0.5) / f64::from(CLOUD_SIDE));
        let drift =
            v - 0.035 + 0.011 * wave(2.0 * u + 3.0 * v) + 0.005 * wave(4.0 * u - 5.0 * v + 0.3);
        let bands = 0.16 * wave(drift)
            + 0.07 * wave(2.0 * drift)
            + 0.18 * wave(6.0 * drift)
            + 0.06 * wave(13.0 * drift + 0.4);
        let puffs = 0.05 * wave(2.0 * u - 2.0 * v + 0.6) * wave(3.0 * v + 0.25)
            + 0.025 * wave(6.0 * u + 9.0 * v) * wave(v + 0.25);
        [(255.0 * (0.56 + bands + puffs)) as u8; 3]
    };
    Picture {
        width: CLOUD_SIDE,
        height: CLOUD_SIDE,
        has_alpha: false,
        texels: (0..CLOUD_SIDE * CLOUD_SIDE).flat_map(texel).collect(),
    }
}
