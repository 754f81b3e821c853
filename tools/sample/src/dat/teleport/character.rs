//! Puts the two people together, with the CharGen that offers their looks and clothes.

use warpkit_dat::Id;
use warpkit_dat::records::{
    Bool8, CharGen, EyeStrip, FaceStrip, HairStyle, Heritage, HeritageSex, ObjDesc, ObjDescPart,
    ObjDescTexture, Pair, StartingGarment,
};

use super::body::{Build, FEMALE, HEAD, MALE};
use super::bubbles::SCRIPT_TABLE;
use super::colours::{BASE_PALETTE, Colours, PLAIN, Ramp};
use super::face::Face;
use super::gait::MOTION_TABLE;
use super::garments::{BOOTS, CLOAK, TROUSERS, TUNIC, Tailor};
use super::head::{Hair, Heads};
use super::patterns;
use super::store::{Material, Store};
use crate::dat::land::filled;

const CHAR_GEN: Id = Id(0x0E00_0002);

pub(super) fn add(store: &mut Store) {
    let colours = Colours::new(store);
    let skin = store.material([8, 8], |_| Ramp::Skin.at(PLAIN)).surface;
    let linen = patterns::cloth(store, Ramp::Linen, |_| None);
    let heads = Heads { face: Face::new(store), skin, hair: patterns::hair(store).surface };
    Tailor { store, linen, dyes: &colours.dyes }.add_all(&heads);

    let [short, long, ponytail, bald] = [Hair::Short, Hair::Long, Hair::Ponytail, Hair::Bald]
        .map(|hair| hair_style(store.mesh(&heads.with(hair)), matches!(hair, Hair::Bald)));
    let mut sexes = Vec::new();
    for (key, name, build, styles) in [
        (1, "Male", MALE, vec![short.clone(), long.clone(), bald]),
        (2, "Female", FEMALE, vec![long, ponytail, short]),
    ] {
        build.add_setup(store, skin, linen.surface, styles[0].appearance.parts[0].gfx_obj);
        sexes.push(Pair { key, value: sex(name, &build, styles, &heads.face, &colours) });
    }
    let aluvian = filled(|heritage: &mut Heritage| {
        (heritage.name, heritage.setup) = ("Aluvian".into(), MALE.setup);
        (heritage.attribute_credits, heritage.skill_credits) = (330, 52);
        (heritage.bucket_size_index, heritage.sexes) = (1, sexes.into());
    });
    let char_gen = filled(|table: &mut CharGen| {
        (table.id, table.repeated_id, table.bucket_size_index) = (CHAR_GEN, CHAR_GEN, 1);
        table.heritages = vec![Pair { key: 1, value: aluvian }].into();
    });
    store.add(CHAR_GEN, &char_gen);
}

fn sex(
    name: &str,
    build: &Build,
    styles: Vec<HairStyle>,
    face: &Face,
    colours: &Colours,
) -> HeritageSex {
    let garment = |name: &str, table| {
        vec![filled(|it: &mut StartingGarment| (it.name, it.clothing_table) = (name.into(), table))]
    };
    let eyes = |strip: FaceStrip| {
        filled(|eyes: &mut EyeStrip| {
            (eyes.icon, eyes.bald_icon) = (strip.icon, strip.icon);
            (eyes.appearance, eyes.bald_appearance) = (strip.appearance.clone(), strip.appearance);
        })
    };
    filled(|sex: &mut HeritageSex| {
        (sex.name, sex.setup, sex.scale) = (name.into(), build.setup, Some(100));
        (sex.base_palette, sex.skin_pal_set) = (BASE_PALETTE, colours.skin);
        sex.script_table = Some(SCRIPT_TABLE);
        sex.motion_table = Some(MOTION_TABLE);
        sex.combat_table = Some(Id(0));
        sex.hair_styles = styles.into();
        sex.hair_colours = colours.hair.clone().into();
        sex.eye_colours = colours.eyes.clone().into();
        sex.eyes = strips(&face.eyes).map(eyes).collect();
        sex.noses = strips(&face.noses).collect();
        sex.mouths = strips(&face.mouths).collect();
        sex.headgear = garment("Hooded Cloak", CLOAK).into();
        sex.shirts = garment("Tunic", TUNIC).into();
        sex.trousers = garment("Trousers", TROUSERS).into();
        sex.footwear = garment("Boots", BOOTS).into();
        sex.clothing_colours = (1..=colours.dyes.len() as u32).collect();
    })
}

fn hair_style(head: Id, is_bald: bool) -> HairStyle {
    let swap = filled(|swap: &mut ObjDescPart| (swap.part, swap.gfx_obj) = (HEAD, head));
    filled(|style: &mut HairStyle| {
        (style.bald, style.setup) = (Bool8(is_bald), Some(Id(0)));
        style.appearance.parts.push(swap);
    })
}

/// Each choice takes the place of the first one, which the heads are built with.
fn strips(choices: &[Material]) -> impl Iterator<Item = FaceStrip> {
    choices.iter().map(|choice| {
        let swap = filled(|swap: &mut ObjDescTexture| {
            (swap.part, swap.old, swap.new) = (HEAD, choices[0].texture, choice.texture);
        });
        let appearance = filled(|changes: &mut ObjDesc| changes.textures.push(swap));
        filled(|strip: &mut FaceStrip| (strip.icon, strip.appearance) = (choice.image, appearance))
    })
}
