//! The person's base Palette, which is a row of ramps, and the Palettes that recolour parts of it.

use glam::Vec3;
use warpkit_dat::Id;
use warpkit_dat::records::{Color, PalSet, Palette};

use super::store::{Series, Store};
use crate::dat::land::canvas::rgb;

pub(super) const BASE_PALETTE: Id = Id(0x0400_007E);
const COLOURS: usize = 2048;
const RAMP_LENGTH: u32 = 64;
/// The level at which a ramp has its own colour. It is black at 0, and pale at 1.
pub(super) const PLAIN: f32 = 0.7;

/// The ramps, in the Palette's order. The client fixes the places of skin, hair and eyes.
#[derive(Clone, Copy)]
pub(super) enum Ramp {
    Skin,
    /// Runs from the plain skin to the colour of the lips.
    Blush,
    Lips,
    Hair,
    Iris,
    White,
    Linen,
    Leather,
    Gold,
    Tunic,
    Trousers,
    Cloak,
    Boots,
}

/// An index into the Palette.
#[derive(Clone, Copy)]
pub(super) struct Ink(pub u16);

impl Ramp {
    pub(super) fn at(self, level: f32) -> Ink {
        let step = (level.clamp(0.0, 1.0) * (RAMP_LENGTH - 1) as f32).round();
        Ink(self.range()[0] as u16 + step as u16)
    }

    /// The first colour, and the number of colours.
    pub(super) fn range(self) -> [u32; 2] {
        [self as u32 * RAMP_LENGTH, RAMP_LENGTH]
    }

    /// A garment's colour in one of the [`OUTFITS`].
    pub(super) fn dye(self, outfit: usize) -> Vec3 {
        rgb(OUTFITS[outfit][self as usize - Ramp::Tunic as usize])
    }
}

const GARMENTS: [Ramp; 4] = [Ramp::Tunic, Ramp::Trousers, Ramp::Cloak, Ramp::Boots];
/// The colours of the [`GARMENTS`] in each template.
const OUTFITS: [[u32; 4]; 4] = [
    [0x2C_8C9C, 0xC8_B48C, 0xB4_2C34, 0x7C_4E2C],
    [0xB8_4030, 0x54_4C58, 0x30_509C, 0x40_3838],
    [0xE4_D8B8, 0x74_5638, 0x3C_7C48, 0xA8_7440],
    [0x74_48A4, 0x38_486C, 0xE0_DCD4, 0x70_3030],
];
const SKINS: [u32; 5] = [0xF4_C8A4, 0xE8_B48C, 0xD4_9C70, 0xAC_744C, 0x7C_5034];
const HAIRS: [u32; 4] = [0x8C_4C24, 0xD8_AC58, 0x38_2C2C, 0xB8_B8BC];
const IRISES: [u32; 3] = [0x3C_84C0, 0x48_9458, 0x80_5028];
/// The brightness of each shade of a dye or of a colour of hair.
const SHADES: [f32; 4] = [1.08, 1.0, 0.86, 0.7];

/// The colours that are on offer.
pub(super) struct Colours {
    /// A PalSet.
    pub skin: Id,
    /// A PalSet for each colour.
    pub hair: Vec<Id>,
    /// A Palette for each colour.
    pub eyes: Vec<Id>,
    /// A PalSet for each template. Its Palettes have the ramps of all the garments.
    pub dyes: Vec<Id>,
}

impl Colours {
    pub(super) fn new(store: &mut Store) -> Self {
        let base = base();
        store.add(BASE_PALETTE, &base);
        let variant = |store: &mut Store, repaint: &dyn Fn(&mut Palette)| {
            let mut palette = Palette { id: store.next_id(Series::Palette), ..base.clone() };
            repaint(&mut palette);
            store.add(palette.id, &palette)
        };
        let skins = SKINS.map(|skin| variant(store, &|palette| paint_skin(palette, skin)));
        let hair = HAIRS.map(|hair| {
            let shades =
                SHADES.map(|shade| variant(store, &|it| paint(it, Ramp::Hair, rgb(hair) * shade)));
            pal_set(store, &shades)
        });
        let eyes = IRISES.map(|iris| variant(store, &|it| paint(it, Ramp::Iris, rgb(iris))));
        let mut dyes = Vec::new();
        for outfit in 0..OUTFITS.len() {
            let shades = SHADES.map(|shade| variant(store, &|it| paint_outfit(it, outfit, shade)));
            dyes.push(pal_set(store, &shades));
        }
        Self { skin: pal_set(store, &skins), hair: hair.into(), eyes: eyes.into(), dyes }
    }
}

fn pal_set(store: &mut Store, palettes: &[Id]) -> Id {
    let id = store.next_id(Series::PalSet);
    store.add(id, &PalSet { id, palettes: palettes.to_vec().into() })
}

fn base() -> Palette {
    let mut palette =
        Palette { id: BASE_PALETTE, colors: vec![Color(0xFF00_0000); COLOURS].into() };
    paint_skin(&mut palette, SKINS[1]);
    for (ramp, colour) in [
        (Ramp::Hair, HAIRS[0]),
        (Ramp::Iris, IRISES[0]),
        (Ramp::White, 0xF4_F0EC),
        (Ramp::Linen, 0xD8_CCB0),
        (Ramp::Leather, 0x60_3C24),
        (Ramp::Gold, 0xE8_B850),
    ] {
        paint(&mut palette, ramp, rgb(colour));
    }
    // A garment that is worn without a dye has the colour of raw wool.
    for garment in GARMENTS {
        paint(&mut palette, garment, rgb(0xA0_9888));
    }
    palette
}

fn paint_outfit(palette: &mut Palette, outfit: usize, shade: f32) {
    for garment in GARMENTS {
        paint(palette, garment, garment.dye(outfit) * shade);
    }
}

fn paint_skin(palette: &mut Palette, skin: u32) {
    let (skin, lips) = (rgb(skin), rgb(skin) * Vec3::new(0.88, 0.52, 0.6));
    paint(palette, Ramp::Skin, skin);
    fill(palette, Ramp::Blush, |level| skin.lerp(lips, level));
    paint(palette, Ramp::Lips, lips);
}

fn paint(palette: &mut Palette, ramp: Ramp, colour: Vec3) {
    fill(palette, ramp, |level| {
        (colour * (level / PLAIN).min(1.0)).lerp(Vec3::splat(255.0), (level - PLAIN).max(0.0))
    });
}

fn fill(palette: &mut Palette, ramp: Ramp, colour: impl Fn(f32) -> Vec3) {
    let [first, count] = ramp.range();
    for step in 0..count {
        let rgba = colour(step as f32 / (count - 1) as f32).extend(255.0).to_array();
        palette.colors[(first + step) as usize] = Color::from_rgba(rgba.map(|value| value as u8));
    }
}
