//! The small things that stand in the village and in rooms. Each one faces +Y.

use glam::{Vec3, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{Color, Light, Pair};

use super::kit::{Kit, frame};
use super::materials::Materials;
use super::shape::Shape;

/// The length of one piece of fence, which runs along X.
pub(super) const FENCE_LENGTH: f32 = 3.0;
const FIRELIGHT: Color = Color(0xFFE0_7428);

/// The models.
pub(super) struct Props {
    pub well: Id,
    pub fence: Id,
    pub lamp_post: Id,
    pub stall: Id,
    pub barrel: Id,
    pub table: Id,
    pub bed: Id,
    pub pillar: Id,
    /// A torch on a wall. This and the next two carry lights.
    pub torch: Id,
    pub hearth: Id,
    pub brazier: Id,
}

impl Props {
    pub(super) fn new(kit: &mut Kit, materials: &Materials) -> Self {
        let mut mesh = |build: fn(&mut Shape, &Materials)| {
            let mut shape = Shape::default();
            build(&mut shape, materials);
            kit.mesh(&shape)
        };
        Self {
            well: mesh(well),
            fence: mesh(fence),
            lamp_post: mesh(lamp_post),
            stall: mesh(stall),
            barrel: mesh(barrel),
            table: mesh(table),
            bed: mesh(bed),
            pillar: mesh(pillar),
            torch: burning(kit, materials, torch, vec3(0.0, 0.36, 2.0), 0.45, (20.0, 3.5)),
            hearth: burning(kit, materials, hearth, vec3(0.0, 0.45, 0.1), 0.9, (30.0, 3.5)),
            brazier: burning(kit, materials, brazier, vec3(0.0, 0.0, 1.0), 1.0, (40.0, 5.0)),
        }
    }
}

/// A holder with a flame of some height at `fire`, and a light with an intensity and a falloff.
fn burning(
    kit: &mut Kit,
    materials: &Materials,
    build: fn(&mut Shape, &Materials),
    fire: Vec3,
    height: f32,
    (intensity, falloff): (f32, f32),
) -> Id {
    let (mut holder, mut flame) = (Shape::default(), Shape::default());
    build(&mut holder, materials);
    for across in [Vec3::X, Vec3::Y] {
        flame.standing_card(materials.flame, fire, across * height * 0.35, height);
    }
    let frame = frame(fire + Vec3::Z * height / 2.0, 0.0);
    let value = Light { frame, color: FIRELIGHT, intensity, falloff, cone_angle: 0.0 };
    let parts = [kit.mesh(&holder), kit.mesh(&flame)];
    kit.setup(&parts, &holder, |setup| setup.lights.push(Pair { key: 0, value: value.clone() }))
}

fn well(shape: &mut Shape, materials: &Materials) {
    let wall = [[1.2, -0.1], [1.2, 0.9], [0.9, 0.9], [0.9, 0.3]];
    shape.lathe(materials.stone, Vec3::ZERO, &wall, 12);
    shape.lathe(materials.iron, Vec3::ZERO, &[[0.9, 0.3], [0.01, 0.3]], 12);
    let mut half = Shape::default();
    half.block(materials.timber, [1.05, 0.0, 0.9], [0.16, 0.16, 2.1]);
    let roof = [Vec3::X * 2.9, vec3(0.0, 1.2, 0.85), Vec3::Z * 0.1];
    half.slab(materials.red_tiles, vec3(-1.45, -1.2, 2.2), roof);
    shape.place(&half, Vec3::ZERO, 0.0);
    shape.place(&half, Vec3::ZERO, 180.0);
    shape.beam(materials.planks, vec3(-1.3, 0.0, 1.9), vec3(1.3, 0.0, 1.9), 0.14);
    shape.beam(materials.iron, Vec3::Z * 1.4, Vec3::Z * 1.9, 0.03);
    shape.lathe(materials.planks, Vec3::Z * 1.1, &[[0.14, 0.0], [0.19, 0.32]], 8);
}

fn fence(shape: &mut Shape, materials: &Materials) {
    for x in [-FENCE_LENGTH / 4.0, FENCE_LENGTH / 4.0] {
        shape.block(materials.timber, [x, 0.0, -0.2], [0.14, 0.14, 1.35]);
    }
    for z in [0.45, 0.9] {
        shape.block(materials.planks, [0.0, 0.08, z], [FENCE_LENGTH, 0.05, 0.12]);
    }
}

fn lamp_post(shape: &mut Shape, materials: &Materials) {
    let post = [[0.2, 0.0], [0.16, 0.5], [0.07, 0.7], [0.05, 2.9], [0.2, 3.0]];
    shape.lathe(materials.iron, Vec3::ZERO, &post, 6);
    let mut pane = Shape::default();
    pane.card(materials.window, vec3(0.19, 0.19, 3.0), -Vec3::X * 0.38, Vec3::Z * 0.5);
    for quarter in 0..4 {
        shape.place(&pane, Vec3::ZERO, 90.0 * quarter as f32);
    }
    shape.lathe(materials.iron, Vec3::ZERO, &[[0.01, 3.5], [0.36, 3.5], [0.01, 3.85]], 8);
}

fn stall(shape: &mut Shape, materials: &Materials) {
    shape.block(materials.planks, [0.0, 0.5, 0.0], [2.8, 0.9, 0.95]);
    for x in [-1.45, 1.45] {
        shape.block(materials.timber, [x, 1.0, 0.0], [0.1, 0.1, 2.2]);
        shape.block(materials.timber, [x, -1.0, 0.0], [0.1, 0.1, 2.9]);
    }
    let (hem, across) = (vec3(1.65, 1.3, 2.12), -Vec3::X * 3.3);
    shape.panel(materials.canvas, hem, across, vec3(0.0, -2.5, 0.88)).is_two_sided = true;
    shape.panel(materials.canvas, hem - Vec3::Z * 0.25, across, Vec3::Z * 0.25).is_two_sided = true;
    for (x, wares) in
        [(-0.9, materials.thatch), (0.0, materials.red_tiles), (0.9, materials.thatch)]
    {
        shape.lathe(wares, vec3(x, 0.55, 0.95), &[[0.25, 0.0], [0.34, 0.2], [0.01, 0.34]], 8);
    }
}

fn barrel(shape: &mut Shape, materials: &Materials) {
    let staves = [[0.33, 0.0], [0.42, 0.3], [0.42, 0.7], [0.33, 1.0], [0.01, 1.0]];
    shape.lathe(materials.planks, Vec3::ZERO, &staves, 10);
    for z in [0.27, 0.67] {
        shape.lathe(materials.iron, Vec3::Z * z, &[[0.43, 0.0], [0.43, 0.06]], 10);
    }
}

/// A table between two benches.
fn table(shape: &mut Shape, materials: &Materials) {
    for (y, width, height) in [(0.0, 0.9, 0.72), (-0.8, 0.3, 0.42), (0.8, 0.3, 0.42)] {
        shape.block(materials.planks, [0.0, y, height], [1.9, width, 0.07]);
        for x in [-0.7, 0.7] {
            shape.block(materials.timber, [x, y, 0.0], [0.09, width * 0.7, height]);
        }
    }
    for (x, y) in [(-0.4, 0.2), (0.5, -0.15)] {
        shape.lathe(
            materials.flagstones,
            vec3(x, y, 0.79),
            &[[0.06, 0.0], [0.05, 0.16], [0.01, 0.16]],
            6,
        );
    }
}

fn bed(shape: &mut Shape, materials: &Materials) {
    shape.block(materials.timber, [0.0, 0.0, 0.0], [1.1, 2.1, 0.35]);
    shape.block(materials.planks, [0.0, -1.06, 0.0], [1.14, 0.08, 1.0]);
    shape.block(materials.canvas, [0.0, 0.25, 0.35], [1.0, 1.5, 0.2]);
    shape.block(materials.plasters[0], [0.0, -0.75, 0.35], [0.9, 0.5, 0.26]);
}

fn pillar(shape: &mut Shape, materials: &Materials) {
    shape.block(materials.sandstone, [0.0; 3], [1.2, 1.2, 0.4]);
    let shaft = [[0.55, 0.4], [0.4, 0.7], [0.4, 1.8], [0.39, 3.0], [0.38, 4.1], [0.6, 4.6]];
    shape.lathe(materials.sandstone, Vec3::ZERO, &shaft, 12);
    shape.block(materials.sandstone, [0.0, 0.0, 4.6], [1.3, 1.3, 0.4]);
}

fn torch(shape: &mut Shape, materials: &Materials) {
    shape.block(materials.iron, [0.0, 0.02, 1.45], [0.14, 0.04, 0.36]);
    shape.beam(materials.timber, vec3(0.0, 0.03, 1.55), vec3(0.0, 0.36, 1.95), 0.06);
    shape.lathe(materials.iron, vec3(0.0, 0.36, 1.9), &[[0.03, 0.0], [0.1, 0.16]], 6);
}

fn hearth(shape: &mut Shape, materials: &Materials) {
    for x in [-0.8, 0.8] {
        shape.block(materials.stone, [x, 0.35, 0.0], [0.4, 0.7, 1.2]);
    }
    shape.block(materials.iron, [0.0, 0.03, 0.0], [1.2, 0.06, 1.2]);
    shape.block(materials.timber, [0.0, 0.4, 1.2], [2.2, 0.8, 0.16]);
    shape.block(materials.stone, [0.0, 0.28, 1.36], [1.6, 0.56, 1.14]);
    shape.beam(materials.timber, vec3(-0.45, 0.4, 0.08), vec3(0.45, 0.55, 0.1), 0.16);
}

fn brazier(shape: &mut Shape, materials: &Materials) {
    let stand = [[0.45, 0.0], [0.18, 0.25], [0.18, 0.7], [0.55, 1.1], [0.01, 1.0]];
    shape.lathe(materials.flagstones, Vec3::ZERO, &stand, 10);
}
