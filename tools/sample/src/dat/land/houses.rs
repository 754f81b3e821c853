//! Timber-framed houses and the tower. A building's door faces +Y.

use glam::{Vec2, Vec3, vec2, vec3};
use warpkit_dat::Id;

use super::kit::turned;
use super::materials::Materials;
use super::shape::Shape;

/// The distance between two posts of a wall.
const BAY: f32 = 2.0;
pub(super) const STOREY: f32 = 3.0;
/// The width and height of a doorway.
pub(super) const DOOR: Vec2 = vec2(1.0, 2.0);
/// How far each storey reaches out over the one below.
const JETTY: f32 = 0.3;
const PLINTH: f32 = 0.7;
const EAVES: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct House {
    /// The number of bays along the front and along a side. The front's is odd, for a middle door.
    pub bays: [u32; 2],
    pub storeys: u32,
    pub plaster: Id,
    pub roof: Id,
    /// Whether a gable faces the street, and not the eaves.
    pub is_gabled: bool,
    /// Whether the doorway is left open, because there are rooms behind it.
    pub is_open: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Bay {
    Braced,
    Window,
    Door,
}

impl House {
    pub(super) fn shape(&self, materials: &Materials) -> Shape {
        let mut shape = Shape::default();
        let mut size = vec2(self.bays[0] as f32, self.bays[1] as f32) * BAY;
        for storey in 0..self.storeys {
            let floor = STOREY * storey as f32;
            if storey > 0 {
                size += 2.0 * JETTY;
                let joists = [size.x + 0.16, size.y + 0.16, 0.28];
                shape.block(materials.timber, [0.0, 0.0, floor - 0.08], joists);
            }
            for side in 0..4 {
                let heading = 90.0 * side as f32;
                let wall = self.wall(materials, size[side % 2], side, storey);
                let middle = turned(heading) * vec3(0.0, size[1 - side % 2] / 2.0, floor);
                shape.place(&wall, middle, heading);
            }
        }
        let (size, heading) =
            if self.is_gabled { (vec2(size.y, size.x), 90.0) } else { (size, 0.0) };
        shape.place(&self.top(materials, size), Vec3::Z * STOREY * self.storeys as f32, heading);
        shape
    }

    /// One storey of one side, centred on the origin and facing +Y.
    fn wall(&self, materials: &Materials, length: f32, side: usize, storey: u32) -> Shape {
        let (mut shape, bays) = (Shape::default(), self.bays[side % 2]);
        let width = length / bays as f32;
        let sill = if storey == 0 { PLINTH } else { 0.95 };
        for index in 0..bays {
            let middle = (index as f32 + 0.5) * width - length / 2.0;
            let from_middle = (2 * index + 1).abs_diff(bays) / 2;
            let bay = match (side, storey, from_middle) {
                (0, 0, 0) => Bay::Door,
                (0, 0, 1) => Bay::Window,
                (0, 0, _) => Bay::Braced,
                _ if from_middle % 2 == 0 => Bay::Window,
                _ => Bay::Braced,
            };
            let at = |x: f32, z: f32| vec3(middle + x, 0.0, z);
            let half = width / 2.0;
            shape.beam(materials.timber, at(half, 0.0), at(half, STOREY), 0.24);
            if bay == Bay::Door {
                self.add_door(&mut shape, materials, width);
                continue;
            }
            shape.panel(self.plaster, at(half, 0.0), -Vec3::X * width, Vec3::Z * STOREY);
            strip(&mut shape, materials, at(half, sill), at(-half, sill));
            if storey == 0 {
                shape.block(materials.stone, [middle, 0.04, -0.3], [width, 0.2, PLINTH + 0.25]);
            } else {
                strip(&mut shape, materials, at(half, 0.2), at(0.0, sill));
                strip(&mut shape, materials, at(0.0, sill), at(-half, 0.2));
            }
            if bay == Bay::Window {
                add_window(&mut shape, materials, at(0.0, 1.2));
            } else {
                let lean = half * middle.signum();
                strip(&mut shape, materials, at(lean, sill), at(-lean, STOREY));
            }
        }
        let plate = vec3(length / 2.0, 0.0, STOREY - 0.16);
        shape.beam(materials.timber, plate, plate - Vec3::X * length, 0.2);
        shape
    }

    fn add_door(&self, shape: &mut Shape, materials: &Materials, width: f32) {
        let (beside, up) = (Vec3::X * (DOOR.x - width) / 2.0, Vec3::Z * DOOR.y);
        shape.panel(self.plaster, Vec3::X * width / 2.0, beside, up);
        shape.panel(self.plaster, -Vec3::X * DOOR.x / 2.0, beside, up);
        shape.panel(
            self.plaster,
            up + Vec3::X * width / 2.0,
            -Vec3::X * width,
            Vec3::Z * STOREY - up,
        );
        shape.place(&door_frame(materials.timber, DOOR), Vec3::ZERO, 0.0);
        shape.block(materials.stone, [0.0, 0.3, -0.1], [1.6, 0.9, 0.18]);
        let porch = [Vec3::X * 1.9, vec3(0.0, 0.9, -0.45), vec3(0.0, 0.04, 0.08)];
        shape.slab(self.roof, vec3(-0.95, 0.0, 2.75), porch);
        if !self.is_open {
            shape.panel(materials.planks, Vec3::X * DOOR.x / 2.0, -Vec3::X * DOOR.x, up);
        }
    }

    /// The roof with its ridge along X, the gables and the chimney.
    fn top(&self, materials: &Materials, size: Vec2) -> Shape {
        let (half, mut side) = (size / 2.0, Shape::default());
        let (ridge, thickness) =
            (half.y * 1.1, if self.roof == materials.thatch { 0.4 } else { 0.16 });
        let eave = vec3(-half.x - EAVES, -half.y - EAVES, -1.1 * EAVES);
        let slope = vec3(0.0, -eave.y, ridge - eave.z);
        side.slab(self.roof, eave, [Vec3::X * -2.0 * eave.x, slope, Vec3::Z * thickness]);
        let at = |y: f32, z: f32| vec3(half.x, y, z);
        side.polygon(self.plaster, &[at(-half.y, 0.0), at(half.y, 0.0), at(0.0, ridge)]);
        let collar = ridge * 0.55;
        side.beam(materials.timber, at(-half.y * 0.45, collar), at(half.y * 0.45, collar), 0.16);
        side.beam(materials.timber, at(0.0, collar), at(0.0, ridge - 0.1), 0.15);
        for sign in [-1.0, 1.0] {
            let post = sign * half.y * 0.4;
            side.beam(materials.timber, at(post, 0.0), at(post, collar), 0.15);
            let barge = vec3(-eave.x, sign * eave.y, eave.z);
            side.beam(materials.timber, barge, vec3(-eave.x, 0.0, ridge), 0.21 + 0.01 * sign);
        }
        let mut attic = Shape::default();
        add_window(&mut attic, materials, Vec3::ZERO);
        side.place(&attic, at(0.0, collar * 0.5 - 0.55), 90.0);
        let mut shape = side.clone();
        shape.place(&side, Vec3::ZERO, 180.0);
        let crest = vec3(eave.x - 0.05, 0.0, ridge + thickness - 0.04);
        shape.beam(materials.timber, crest, crest.with_x(-crest.x), 0.24);
        shape.block(materials.stone, [half.x * 0.5, 0.8, 0.5], [0.9, 0.9, ridge + 0.7]);
        shape.block(materials.flagstones, [half.x * 0.5, 0.8, ridge + 1.2], [1.1, 1.1, 0.2]);
        shape
    }
}

/// A flat timber on a wall that faces +Y.
fn strip(shape: &mut Shape, materials: &Materials, from: Vec3, to: Vec3) {
    let across = Vec3::Y.cross(to - from).normalize() * 0.16;
    shape.panel(materials.timber, from - across / 2.0 + Vec3::Y * 0.04, to - from, across);
}

/// A window with shutters on a wall that faces +Y, from the middle of its sill.
fn add_window(shape: &mut Shape, materials: &Materials, sill: Vec3) {
    let up = Vec3::Z * 1.1;
    shape.card(materials.window, sill + vec3(0.4, 0.06, 0.0), -Vec3::X * 0.8, up);
    for edge in [0.74, -0.4] {
        shape.panel(materials.planks, sill + vec3(edge, 0.08, 0.0), -Vec3::X * 0.34, up);
    }
    shape.beam(
        materials.timber,
        sill + vec3(-0.55, 0.08, -0.04),
        sill + vec3(0.55, 0.08, -0.04),
        0.14,
    );
}

/// Two posts and a lintel round an opening. They are deep enough to hide that a wall is thin.
pub(super) fn door_frame(surface: Id, opening: Vec2) -> Shape {
    let (mut shape, post) = (Shape::default(), 0.2 * opening.x);
    for sign in [-1.0, 1.0] {
        let x = sign * (opening.x + post - 0.04) / 2.0;
        shape.block(surface, [x, 0.0, 0.0], [post, 0.5, opening.y - 0.02]);
    }
    shape.block(surface, [0.0, 0.0, opening.y - 0.02], [opening.x + 3.0 * post, 0.56, post * 1.2]);
    shape
}

pub(super) fn tower(materials: &Materials) -> Shape {
    let mut shape = Shape::default();
    let walls = [[4.1, -0.5], [3.5, 2.5], [3.3, 16.0], [4.0, 17.0]];
    shape.lathe(materials.stone, Vec3::ZERO, &walls, 16);
    shape.lathe(materials.plasters[0], Vec3::ZERO, &[[4.0, 17.0], [4.0, 20.0]], 16);
    shape.lathe(materials.timber, Vec3::ZERO, &[[4.0, 19.9], [4.9, 19.6]], 16);
    shape.lathe(materials.slates, Vec3::ZERO, &[[4.9, 19.6], [3.0, 22.0], [0.05, 29.0]], 16);
    shape.beam(materials.iron, Vec3::Z * 28.5, Vec3::Z * 31.5, 0.1);
    let pennant = [vec3(0.0, 0.0, 30.3), vec3(2.6, 0.4, 30.7), vec3(0.0, 0.0, 31.4)];
    shape.polygon(materials.canvas, &pennant).is_two_sided = true;
    for eighth in 0..8 {
        let mut side = Shape::default();
        add_window(&mut side, materials, vec3(0.0, 3.98, 18.0));
        side.beam(materials.timber, vec3(1.53, 3.7, 17.0), vec3(1.53, 3.7, 20.0), 0.26);
        if eighth % 2 == 0 {
            let foot = vec3(0.25, 3.48, 6.0 + 5.0 * (eighth / 2 % 2) as f32);
            side.card(materials.window, foot, -Vec3::X * 0.5, Vec3::Z * 1.3);
        }
        shape.place(&side, Vec3::ZERO, 45.0 * eighth as f32);
    }
    shape.block(materials.planks, [0.0, 3.6, 0.0], [1.3, 1.0, 2.2]);
    shape.place(&door_frame(materials.stone, vec2(1.3, 2.2)), Vec3::Y * 4.0, 0.0);
    shape
}
