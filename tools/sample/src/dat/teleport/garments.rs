//! The ClothingTables of a tunic, trousers, a hooded cloak and boots.

use std::f32::consts::TAU;

use glam::{Vec2, vec2, vec3};
use warpkit_dat::Id;
use warpkit_dat::records::{
    ClothingTable, Map16, Pair, PaletteTemplate, PartEffect, SubPalette, TextureSwap,
};

use super::body::{
    ABDOMEN, Build, CHEST, FEET, FEMALE, FOREARMS, HEAD, MALE, SHINS, THIGHS, TOES, UPPER_ARMS,
};
use super::colours::{Ink, PLAIN, Ramp};
use super::head::{CENTRE, Hair, Heads};
use super::icons::{self, Outline};
use super::patterns::{self, cloth};
use super::rounded::{Ring, ball, joined, laid_back, lined, on_rings, sheet, tube};
use super::store::{Material, Store};
use crate::dat::land::shape::Shape;

pub(super) const TUNIC: Id = Id(0x1000_F001);
pub(super) const TROUSERS: Id = Id(0x1000_F002);
pub(super) const CLOAK: Id = Id(0x1000_F003);
pub(super) const BOOTS: Id = Id(0x1000_F004);

/// The parts that take a mesh, the mesh, and the picture that takes the place of its linen.
type Piece = (&'static [u8], Shape, Material);

/// Every piece is cut from linen, and its table swaps the linen for the garment's own cloth.
pub(super) struct Tailor<'a> {
    pub store: &'a mut Store,
    pub linen: Material,
    /// The PalSet of each template.
    pub dyes: &'a [Id],
}

impl Tailor<'_> {
    pub(super) fn add_all(&mut self, heads: &Heads) {
        let gold = self.flat(Ramp::Gold.at(PLAIN));
        self.tunic(gold);
        self.trousers();
        self.cloak(heads, gold);
        self.boots();
    }

    fn tunic(&mut self, gold: Id) {
        let (linen, leather) = (self.linen.surface, self.flat(Ramp::Leather.at(PLAIN)));
        let lining = self.flat(Ramp::Tunic.at(0.35));
        let [skirt, front, sleeve, cuff] =
            [patterns::hem, patterns::neckline, |_| None, patterns::cuff]
                .map(|trim| cloth(self.store, Ramp::Tunic, trim));
        self.table(TUNIC, Ramp::Tunic, icons::TUNIC, |build| {
            let rings = [
                [-0.17, 0.208, 0.172, 0.005],
                [-0.07, 0.195, 0.145, 0.0],
                [0.04, 0.176, 0.12, -0.004],
                [0.15, build.waist + 0.006, 0.097, 0.0],
            ];
            let belt = [0.115, 0.17].map(|height| [height, build.waist + 0.02, 0.11, 0.0]);
            let belted = joined([
                lined(pleated(linen, &rings, 0.025), lining),
                build.abdomen(lining, -0.005),
                lined(tube(leather, 16, &belt), leather),
                ball(gold, [0.0, 0.11, 0.142], [0.028, 0.01, 0.028]),
            ]);
            vec![
                (&[ABDOMEN], belted, skirt),
                (&[CHEST], build.chest(linen, 0.006), front),
                (&UPPER_ARMS, build.upper_arm(linen, 0.006), sleeve),
                (&FOREARMS, build.forearm(linen, 0.006), cuff),
            ]
        });
    }

    fn trousers(&mut self) {
        let (linen, wool) =
            (self.linen.surface, cloth(self.store, Ramp::Trousers, patterns::seams));
        self.table(TROUSERS, Ramp::Trousers, icons::TROUSERS, |build| {
            vec![
                (&[ABDOMEN], build.abdomen(linen, 0.006), wool),
                (&THIGHS, build.thigh(linen, 0.006), wool),
                (&SHINS, build.shin(linen, 0.007), wool),
            ]
        });
    }

    /// The whole cloak is on the head's part, because a shirt is put on later and takes the chest.
    fn cloak(&mut self, heads: &Heads, gold: Id) {
        const HOOD: [Ring; 6] = [
            [-0.066, 0.106, 0.134, 0.0],
            [-0.025, 0.122, 0.15, 0.0],
            [0.04, 0.122, 0.15, 0.0],
            [0.105, 0.092, 0.118, 0.0],
            [0.155, 0.04, 0.056, -0.012],
            [0.2, 0.0, 0.0, -0.05],
        ];
        const MANTLE: [Ring; 4] = [
            [-0.175, 0.272, 0.168, 0.0],
            [-0.075, 0.25, 0.138, -0.003],
            [-0.012, 0.185, 0.102, -0.005],
            [0.04, 0.055, 0.055, -0.005],
        ];
        const CAPE: [Ring; 4] = [
            [-1.0, 0.31, 0.18, -0.115],
            [-0.68, 0.275, 0.155, -0.1],
            [-0.36, 0.24, 0.125, -0.065],
            [-0.06, 0.2, 0.1, -0.015],
        ];
        let (linen, lining) = (self.linen.surface, self.flat(Ramp::Cloak.at(0.42)));
        let [edged, badged] =
            [patterns::hem, patterns::cape].map(|trim| cloth(self.store, Ramp::Cloak, trim));
        let plain = self.flat(Ramp::Cloak.at(PLAIN - 0.06));
        let hood = laid_back(sheet(linen, [20, 10], |place| {
            let point = on_rings(&HOOD, place);
            // The top of the opening leans out over the brow.
            point + vec3(0.0, CENTRE.z, -CENTRE.y - 0.2 * point.y * (1.0 - place.y))
        }));
        let cape = sheet(badged.surface, [30, 8], |place| {
            let folds = 0.022 * (1.0 - place.y) * libm::cosf(5.0 * TAU * place.x);
            on_rings(&CAPE, vec2(0.42 * (place.x - 0.5), place.y)) + vec3(0.0, folds, 0.0)
        });
        // This drapes from the back of the hood to the shoulders, and leaves the chin free.
        let nape =
            [[-0.04, 0.15, 0.09, -0.025], [0.04, 0.1, 0.075, -0.035], [0.13, 0.105, 0.07, -0.05]];
        let nape =
            sheet(plain, [12, 4], |place| on_rings(&nape, vec2(0.56 * (place.x - 0.5), place.y)));
        let cloth = lined(joined([hood, nape, pleated(linen, &MANTLE, 0.02), cape]), lining);
        let clasp = ball(gold, [0.0, 0.112, -0.03], [0.022, 0.014, 0.022]);
        let hooded = joined([heads.with(Hair::Short), cloth, clasp]);
        self.table(CLOAK, Ramp::Cloak, icons::CLOAK, |_| vec![(&[HEAD], hooded.clone(), edged)]);
    }

    fn boots(&mut self) {
        let linen = self.linen.surface;
        let [shaft, foot, toe] = [patterns::boot_top, patterns::sole, |_| None]
            .map(|trim| cloth(self.store, Ramp::Boots, trim));
        self.table(BOOTS, Ramp::Boots, icons::BOOT, |build| {
            let profile = [
                [-0.45, 0.04],
                [-0.37, 0.046],
                [-0.26, 0.056],
                [-0.15, 0.064],
                [-0.115, 0.073],
                [-0.04, 0.075],
                [-0.01, 0.04],
            ];
            let rings = profile.map(|[height, radius]| {
                [height, radius * build.limbs + 0.003, radius * build.limbs + 0.005, 0.0]
            });
            vec![
                (&SHINS, tube(linen, 12, &rings), shaft),
                (&FEET, build.foot(linen, 0.008), foot),
                (&TOES, build.toes(linen, 0.008), toe),
            ]
        });
    }

    /// A Surface of one colour.
    fn flat(&mut self, ink: Ink) -> Id {
        self.store.material([8, 8], |_| ink).surface
    }

    fn table(&mut self, id: Id, ramp: Ramp, outline: Outline, cut: impl Fn(&Build) -> Vec<Piece>) {
        let (mut wearers, mut templates) = (Vec::new(), Vec::new());
        for build in [MALE, FEMALE] {
            let mut effects = Vec::new();
            for (parts, shape, cloth) in cut(&build) {
                let gfx_obj = self.store.mesh(&shape);
                let swap = TextureSwap { old: self.linen.texture, new: cloth.texture };
                for &part in parts {
                    effects.push(PartEffect {
                        part: part.into(),
                        gfx_obj,
                        textures: vec![swap].into(),
                    });
                }
            }
            wearers.push(Pair { key: build.setup.0, value: effects.into() });
        }
        for (outfit, &pal_set) in self.dyes.iter().enumerate() {
            let icon = self.store.image(&icons::icon(outline, ramp.dye(outfit)));
            let sub_palettes =
                vec![SubPalette { ranges: vec![ramp.range()].into(), pal_set }].into();
            templates.push(Pair {
                key: outfit as u32 + 1,
                value: PaletteTemplate { icon, sub_palettes },
            });
        }
        let table = ClothingTable {
            id,
            wearers: Map16 { buckets: 8, pairs: wearers },
            templates: Map16 { buckets: 8, pairs: templates },
        };
        self.store.add(id, &table);
    }
}

/// A tube with folds that deepen towards its hem, where they are `depth` of its radius.
fn pleated(surface: Id, rings: &[Ring], depth: f32) -> Shape {
    sheet(surface, [32, 6], |place| {
        let fold = depth * (1.0 - place.y) * libm::cosf(8.0 * TAU * place.x);
        on_rings(rings, place) * Vec2::splat(1.0 + fold).extend(1.0)
    })
}
