//! The person's body in its underclothes. Each part has its origin at the joint that it turns on.

use warpkit_dat::Id;
use warpkit_dat::records::{Cylinder, Pair, Setup, Sphere};

use super::gait;
use super::rounded::{ball, joined, laid_back, limb, tube};
use super::store::Store;
use crate::dat::land::shape::Shape;

// The numbers of the parts. Pairs are left and then right.
pub(super) const ABDOMEN: u8 = 0;
pub(super) const THIGHS: [u8; 2] = [1, 5];
pub(super) const SHINS: [u8; 2] = [2, 6];
pub(super) const FEET: [u8; 2] = [3, 7];
pub(super) const TOES: [u8; 2] = [4, 8];
pub(super) const CHEST: u8 = 9;
pub(super) const UPPER_ARMS: [u8; 2] = [10, 13];
pub(super) const FOREARMS: [u8; 2] = [11, 14];
pub(super) const HANDS: [u8; 2] = [12, 15];
pub(super) const HEAD: u8 = 16;
pub(super) const PART_COUNT: usize = 17;

// Lengths in metres. Both sexes have the same skeleton, because they share their animations.
pub(super) const LEG_BONE: f32 = 0.42;
pub(super) const UPPER_ARM: f32 = 0.27;
pub(super) const FOREARM: f32 = 0.24;
pub(super) const ANKLE_HEIGHT: f32 = 0.08;
/// How far the joint of the toes is in front of the ankle.
pub(super) const FOOT_LENGTH: f32 = 0.12;
const HEIGHT: f32 = 1.75;

/// What differs between the bodies. Widths are measured from the middle.
pub(super) struct Build {
    pub setup: Id,
    /// The factor on the thickness of the limbs.
    pub limbs: f32,
    pub waist: f32,
    hips: f32,
    ribs: f32,
    bust: f32,
}

pub(super) const MALE: Build =
    Build { setup: Id(0x0200_0001), limbs: 1.0, waist: 0.138, hips: 0.16, ribs: 0.165, bust: 0.0 };
pub(super) const FEMALE: Build = Build {
    setup: Id(0x0200_004E),
    limbs: 0.88,
    waist: 0.112,
    hips: 0.165,
    ribs: 0.142,
    bust: 0.018,
};

/// In each shape, `ease` is the room in metres that a garment adds.
impl Build {
    pub(super) fn abdomen(&self, surface: Id, ease: f32) -> Shape {
        let rings = [
            [-0.11, 0.0, 0.0, 0.0],
            [-0.075, 0.11, 0.075, -0.005],
            [0.0, self.hips + ease, 0.105 + ease, -0.008],
            [0.08, self.waist.midpoint(self.hips) + ease, 0.098 + ease, -0.003],
            [0.15, self.waist, 0.09, 0.0],
            [0.2, 0.0, 0.0, 0.0],
        ];
        tube(surface, 16, &rings)
    }

    pub(super) fn chest(&self, surface: Id, ease: f32) -> Shape {
        let rings = [
            [-0.04, self.waist - 0.01, 0.082, 0.0],
            [0.04, self.waist + ease, 0.092 + ease, 0.0],
            [0.14, self.ribs - 0.01 + ease, 0.1 + ease, 0.004],
            [0.23, self.ribs + ease, 0.108 + self.bust + ease, 0.006 + self.bust],
            [0.32, 0.165 + ease, 0.092 + ease, 0.0],
            [0.37, 0.168 + ease, 0.068 + ease, -0.006],
            [0.415, 0.04, 0.04, -0.004],
        ];
        tube(surface, 16, &rings)
    }

    pub(super) fn thigh(&self, surface: Id, ease: f32) -> Shape {
        self.limb(surface, LEG_BONE, [0.056, 0.076, 0.082], ease)
    }

    pub(super) fn shin(&self, surface: Id, ease: f32) -> Shape {
        self.limb(surface, LEG_BONE, [0.035, 0.054, 0.053], ease)
    }

    pub(super) fn upper_arm(&self, surface: Id, ease: f32) -> Shape {
        self.limb(surface, UPPER_ARM, [0.039, 0.048, 0.056], ease)
    }

    pub(super) fn forearm(&self, surface: Id, ease: f32) -> Shape {
        self.limb(surface, FOREARM - 0.02, [0.027, 0.037, 0.038], ease)
    }

    pub(super) fn foot(&self, surface: Id, ease: f32) -> Shape {
        let width = 0.045 * self.limbs + ease;
        let slice = |back: f32, share: f32, half_height: f32| {
            [back, width * share, half_height, half_height - ANKLE_HEIGHT]
        };
        let rings = [
            [-FOOT_LENGTH - 0.03, 0.0, 0.0, -0.058],
            slice(-FOOT_LENGTH, 1.0, 0.024 + ease / 2.0),
            slice(-0.05, 0.98, 0.038 + ease / 2.0),
            slice(0.0, 0.88, 0.052 + ease / 2.0),
            slice(0.045 + ease, 0.7, 0.04),
            [0.06 + ease, 0.0, 0.0, -0.05],
        ];
        laid_back(tube(surface, 10, &rings))
    }

    /// The joint of the toes is on the ground.
    pub(super) fn toes(&self, surface: Id, ease: f32) -> Shape {
        let half_height = 0.023 + ease / 2.0;
        ball(
            surface,
            [0.0, 0.005, half_height],
            [0.045 * self.limbs + ease, 0.066 + ease, half_height],
        )
    }

    /// The palm faces the thigh and the thumb is in front, so one mesh serves both hands.
    fn hand(&self, skin: Id) -> Shape {
        let palm = ball(skin, [0.0, 0.0, -0.062], [0.023, 0.043 * self.limbs, 0.078]);
        joined([palm, ball(skin, [0.0, 0.037 * self.limbs, -0.052], [0.014, 0.016, 0.036])])
    }

    fn limb(&self, surface: Id, length: f32, radii: [f32; 3], ease: f32) -> Shape {
        limb(surface, length, radii.map(|radius| radius * self.limbs + ease))
    }

    pub(super) fn add_setup(&self, store: &mut Store, skin: Id, linen: Id, head: Id) {
        let mut parts = vec![head; PART_COUNT];
        for (numbers, shape) in [
            (&[ABDOMEN][..], self.abdomen(linen, 0.0)),
            (&THIGHS, self.thigh(linen, 0.0)),
            (&SHINS, self.shin(skin, 0.0)),
            (&FEET, self.foot(skin, 0.0)),
            (&TOES, self.toes(skin, 0.0)),
            (&[CHEST], self.chest(linen, 0.0)),
            (&UPPER_ARMS, self.upper_arm(linen, 0.0)),
            (&FOREARMS, self.forearm(skin, 0.0)),
            (&HANDS, self.hand(skin)),
        ] {
            let mesh = store.mesh(&shape);
            for &number in numbers {
                parts[usize::from(number)] = mesh;
            }
        }
        let bounds = Sphere { centre: [0.0, 0.0, HEIGHT / 2.0], radius: 0.95 };
        let setup = Setup {
            id: self.setup,
            parts: parts.into(),
            placements: vec![Pair { key: 0, value: gait::standing(0.0) }].into(),
            cylinders: vec![Cylinder { base: [0.0; 3], radius: 0.35, height: HEIGHT }].into(),
            height: HEIGHT,
            radius: 0.35,
            step_up_height: 0.6,
            step_down_height: 1.5,
            sorting_sphere: bounds,
            selection_sphere: bounds,
            ..Setup::default()
        };
        store.add(self.setup, &setup);
    }
}
