//! Trees, bushes, flowers and rocks, each with its levels of detail.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::Cylinder;

use super::canvas::{Canvas, Dice, Grain, rgb};
use super::kit::{Kit, Level};
use super::shape::{Corner, Shape};
use super::{billboard, foliage, grounds};

/// The darkest and the lightest colour of each sort of foliage.
const NEEDLES: [[u32; 2]; 2] = [[0x16_3424, 0x4E_8444], [0x18_3A30, 0x52_8858]];
const LEAVES: [[u32; 2]; 3] =
    [[0x26_4E1C, 0x88_B844], [0x3C_6420, 0xB0_C850], [0x86_4418, 0xF0_B040]];
const PETALS: [u32; 4] = [0xE8_4034, 0xFA_F6EC, 0x8C_78E8, 0xF8_D43C];
/// The distances at which a tree's full mesh, its simple mesh and its billboard end.
const TREE_DISTANCES: [f32; 3] = [110.0, 260.0, 2400.0];

/// The models of each sort.
#[derive(Default)]
pub(super) struct Plants {
    pub pines: Vec<Id>,
    pub broadleaves: Vec<Id>,
    pub bushes: Vec<Id>,
    pub flowers: Vec<Id>,
    pub rocks: Vec<Id>,
}

impl Plants {
    /// Adds a set of textures, and a few models of each sort that use them.
    pub(super) fn add_set(&mut self, kit: &mut Kit, grain: &Grain, set: u32) {
        let mut dice = Dice::new(200 + set);
        let side = [128, 256, 128, 64][set as usize % 4];
        let tint = if set == 0 { Vec3::ONE } else { 1.0 + 0.1 * dice.offset() };
        let bark = kit.opaque(foliage::bark(grain, set));
        for colors in NEEDLES {
            let boughs = kit.clip_map(foliage::boughs(&mut dice, side, colors).tinted(tint));
            let height = dice.between(14.0, 18.0);
            let crowns = [(9, 10), (5, 6)]
                .map(|(tiers, sides)| pine(&mut dice, boughs, height, tiers, sides));
            self.pines.push(tree(kit, &trunk(bark, 0.36, height * 0.6), &crowns));
        }
        for (sort, colors) in LEAVES.into_iter().enumerate() {
            let leaves = kit.clip_map(foliage::leaves(&mut dice, side, colors).tinted(tint));
            self.broadleaves.push(broadleaf(kit, &mut dice, bark, leaves));
            if sort < 2 {
                let [near, far] = [(22, 0.7), (9, 0.95)].map(|(cards, size)| {
                    crown(&mut dice, leaves, Vec3::Z * 0.55, vec3(0.9, 0.9, 0.6), cards, size)
                });
                self.bushes.push(
                    kit.degrading_mesh(&[Level::Mesh(&near, 70.0), Level::Mesh(&far, 320.0)]),
                );
            }
        }
        // The green trees are listed twice, so that the autumn one stays an accent.
        let first = self.broadleaves.len() - LEAVES.len();
        self.broadleaves.extend_from_within(first..first + 2);
        for petal in PETALS {
            let blossoms = kit.clip_map(foliage::flowers(&mut dice, 64, rgb(petal)));
            self.flowers
                .push(kit.degrading_mesh(&[Level::Mesh(&flower_bed(&mut dice, blossoms), 110.0)]));
        }
        let stone =
            kit.opaque(Canvas::opaque(side, |place| grounds::rock(grain, set, place) * 1.1));
        let boulders =
            [(Vec3::ZERO, 1.5), (vec3(1.9, 0.6, 0.0), 0.8), (vec3(-0.9, -1.5, 0.0), 0.55)];
        let mut whole = Shape::default();
        let parts = boulders.map(|(foot, size)| {
            let seed = (dice.unit() * 100.0) as u32;
            let [near, far] = [8, 4].map(|sides| boulder(grain, seed, stone, foot, size, sides));
            whole.place(&near, Vec3::ZERO, 0.0);
            kit.degrading_mesh(&[Level::Mesh(&near, 100.0), Level::Mesh(&far, 450.0 * size)])
        });
        self.rocks.extend([parts[0], kit.setup(&parts, &whole, |_| {})]);
    }
}

/// The trunk ends where the billboard begins, because the billboard shows the whole tree.
fn tree(kit: &mut Kit, trunk: &Shape, [near, far]: &[Shape; 2]) -> Id {
    let mut whole = trunk.clone();
    whole.place(near, Vec3::ZERO, 0.0);
    let (card, [first, second, third]) = (billboard::of(kit, &whole), TREE_DISTANCES);
    let levels =
        [Level::Mesh(near, first), Level::Mesh(far, second), Level::Billboard(&card, third)];
    let parts = [kit.degrading_mesh(&[Level::Mesh(trunk, second)]), kit.degrading_mesh(&levels)];
    kit.setup(&parts, &whole, |setup| {
        setup.cylinders.push(Cylinder { base: [0.0; 3], radius: 0.5, height: setup.height });
    })
}

/// It starts below the ground, so that it meets a slope on every side.
fn trunk(bark: Id, radius: f32, height: f32) -> Shape {
    let mut shape = Shape::default();
    let profile = [[radius * 1.8, -0.8], [radius, 0.7], [radius * 0.55, height]];
    shape.lathe(bark, Vec3::ZERO, &profile, 6);
    shape
}

/// Skirts of boughs, one above another.
fn pine(dice: &mut Dice, boughs: Id, height: f32, tiers: u32, sides: u32) -> Shape {
    let mut shape = Shape::default();
    for tier in 0..tiers {
        let rise = tier as f32 / tiers as f32;
        let (radius, hem) = (height * (0.235 - 0.215 * rise), height * (0.1 + 0.84 * rise));
        let top = (hem + height * (0.14 + 0.8 / tiers as f32)).min(height * 1.04);
        let (twist, laps) = (dice.unit(), (radius * 1.3).ceil());
        let ragged: Vec<_> = (0..sides).map(|_| dice.between(0.82, 1.12)).collect();
        let corner = |side: f32, reach: f32, z: f32, v: f32| {
            let spoke = Vec2::from_angle(TAU * (side / sides as f32 + twist));
            Corner {
                position: (spoke * reach).extend(z),
                normal: spoke.extend(0.9).normalize(),
                uv: vec2(laps * side / sides as f32, v),
            }
        };
        let at_hem = |side: u32| {
            let reach = ragged[(side % sides) as usize];
            corner(side as f32, radius * reach, hem - (reach - 1.0) * radius * 0.6, 0.98)
        };
        for side in 0..sides {
            let apex = corner(side as f32 + 0.5, 0.0, top, 0.06);
            shape.face(boughs, vec![at_hem(side), at_hem(side + 1), apex]).is_two_sided = true;
        }
    }
    shape
}

fn broadleaf(kit: &mut Kit, dice: &mut Dice, bark: Id, leaves: Id) -> Id {
    let radii = vec3(3.7, 3.7, dice.between(2.8, 3.8));
    let centre = Vec3::Z * (3.4 + radii.z);
    let mut wood = trunk(bark, 0.42, centre.z);
    for limb in 0..4 {
        let tip = centre + (Vec2::from_angle(1.7 * limb as f32) * 2.6).extend(0.0);
        wood.beam(bark, Vec3::Z * dice.between(2.2, 3.4), tip, 0.22);
    }
    let crowns = [(84, 1.75), (28, 2.6)]
        .map(|(cards, size)| crown(dice, leaves, centre, radii, cards, size));
    tree(kit, &wood, &crowns)
}

/// Cards of leaves spread over an ellipsoid. They take its normals, so it is lit as one mass.
fn crown(dice: &mut Dice, leaves: Id, centre: Vec3, radii: Vec3, cards: u32, size: f32) -> Shape {
    let mut shape = Shape::default();
    for card in 0..cards {
        let z = 1.0 - 1.75 * (card as f32 + 0.5) / cards as f32;
        let outward = (Vec2::from_angle(2.4 * card as f32) * (1.0 - z * z).sqrt()).extend(z);
        let middle = centre + outward * radii * dice.between(0.55, 1.0);
        let facing = (outward + 0.7 * dice.offset()).normalize_or(outward);
        let right = Vec3::Z.cross(facing).normalize_or(Vec3::X) * size;
        let up = facing.cross(right);
        let face = shape.card(leaves, middle - right - up, right * 2.0, up * 2.0);
        face.is_two_sided = true;
        for corner in &mut face.corners {
            corner.normal = ((corner.position - centre) / radii + Vec3::Z * 0.45).normalize();
        }
    }
    shape
}

fn flower_bed(dice: &mut Dice, blossoms: Id) -> Shape {
    let mut shape = Shape::default();
    for _ in 0..9 {
        let foot = (dice.direction() * dice.between(0.1, 1.1)).extend(-0.08);
        let half = (dice.direction() * 0.4).extend(0.0);
        shape.standing_card(blossoms, foot, half, dice.between(0.55, 0.8));
    }
    shape
}

fn boulder(grain: &Grain, seed: u32, stone: Id, foot: Vec3, size: f32, sides: u32) -> Shape {
    let rings = sides / 2;
    let point = |side: u32, ring: u32| {
        let place = vec2((side % sides) as f32 / sides as f32, ring as f32 / rings as f32);
        let tilt = Vec2::from_angle(0.7 * PI * place.y);
        let lump = if ring == 0 { 0.9 } else { 1.0 + 0.35 * grain.at(seed, place * 0.93) };
        let outward = (Vec2::from_angle(TAU * place.x) * tilt.y).extend(tilt.x);
        foot + outward * vec3(1.0, 0.8, 0.75) * size * lump
    };
    let mut shape = Shape::default();
    for ring in 0..rings {
        for side in 0..sides {
            let (top, low) = (point(side, ring), point(side + 1, ring + 1));
            shape.polygon(stone, &[point(side, ring + 1), low, top]);
            if ring > 0 {
                shape.polygon(stone, &[top, low, point(side + 1, ring)]);
            }
        }
    }
    shape
}
