//! A mannequin and its clothes, whose pixels tell which palette they came from.

use warpkit_dat::records::*;
use warpkit_dat::{Id, PixelFormat};

use crate::harness::Sandbox;

/// The sample's golem. Parts 0 and 1 share a mesh on palette 0, and part 2 is on palette 1.
pub(super) const MANNEQUIN: Id = Id(0x0200_F000);
/// It swaps part 0's texture. Template 1 has two dyes, and template 2 has an impossible range.
pub(super) const COAT: Id = Id(0x1000_D000);
/// It names a part and a mesh that do not exist.
const RAGS: Id = Id(0x1000_D001);
/// Palettes 2, 3 and 4.
const SHADES: Id = Id(0x0F00_D000);
/// Each image has a pixel of the skin, the hair, the eyes, and each of the coat's dyes.
const INDICES: [u16; 5] = [0, 200, 256, 400, 480];

fn id(range: u32, number: u32) -> Id {
    Id(range << 24 | 0xD000 | number)
}

pub(super) fn palette(number: u32) -> Id {
    id(0x04, number)
}

fn add<T: RecordType>(sandbox: &Sandbox, id: Id, record: &T) {
    sandbox.edit_archive(|records| {
        records.insert(id, record.encode().unwrap());
    });
}

pub(super) fn copy<T: RecordType>(
    sandbox: &Sandbox,
    from: Id,
    to: Id,
    change: impl FnOnce(&mut T),
) {
    sandbox.edit_archive(|records| {
        let mut record = T::decode(from, &records[&from]).unwrap();
        change(&mut record);
        records.insert(to, record.encode().unwrap());
    });
}

/// Red tells the palette, and green the index. Palettes 1 and 3 have only 256 colours.
fn add_palettes(sandbox: &Sandbox) {
    for number in 0..5 {
        let step = if number % 2 == 1 { 8 } else { 1 };
        let colour = |index: u32| Color::from_rgba([number as u8 * 50, (index / 8) as u8, 0, 255]);
        let colors = (0..2048).step_by(step).map(colour).collect();
        add(sandbox, palette(number), &Palette { id: palette(number), colors });
    }
    add(sandbox, SHADES, &PalSet { id: SHADES, palettes: (2..5).map(palette).collect() });
}

/// Image 1 is image 0 on its side, and image 2 has indices of one byte.
fn add_textures(sandbox: &Sandbox) {
    for number in 0..3 {
        let (format, data, own): (_, Vec<u8>, _) = match number {
            2 => (PixelFormat(41), INDICES.map(|index| (index / 8) as u8).into(), palette(1)),
            _ => (PixelFormat(101), INDICES.map(u16::to_le_bytes).concat(), palette(0)),
        };
        let (width, height) = if number == 1 { (1, 5) } else { (5, 1) };
        let (image, texture) = (id(0x06, number), id(0x05, number));
        let data = Bytes(data);
        add(
            sandbox,
            image,
            &RenderSurface { id: image, category: 0, width, height, format, data, palette: own },
        );
        let images = vec![image].into();
        add(
            sandbox,
            texture,
            &SurfaceTexture { id: texture, category: 0, texture_type: 2, images },
        );
        let surface =
            Surface { flags: Surface::IMAGE, texture, diffuse: 1.0, ..Surface::default() };
        add(sandbox, id(0x08, number), &surface);
    }
}

fn add_garments(sandbox: &Sandbox) {
    let swap = |old, new| TextureSwap { old: id(0x05, old), new: id(0x05, new) };
    let effect =
        |part, gfx_obj, textures: Vec<_>| PartEffect { part, gfx_obj, textures: textures.into() };
    let template = |key, ranges: &[[u32; 2]]| {
        let dyes =
            ranges.iter().map(|&range| SubPalette { ranges: vec![range].into(), pal_set: SHADES });
        Pair { key, value: PaletteTemplate { icon: id(0x06, 0), sub_palettes: dyes.collect() } }
    };
    let table = |id, effects: Vec<PartEffect>, templates| ClothingTable {
        id,
        wearers: Map16 {
            buckets: 8,
            pairs: vec![Pair { key: MANNEQUIN.0, value: effects.into() }],
        },
        templates: Map16 { buckets: 8, pairs: templates },
    };
    let effects = vec![effect(0, id(0x01, 0), vec![swap(0, 1), swap(1, 2)])];
    let templates = vec![template(1, &[[400, 8], [480, 8]]), template(2, &[[8, u32::MAX]])];
    add(sandbox, COAT, &table(COAT, effects, templates));
    let effects = vec![effect(99, id(0x01, 0), Vec::new()), effect(0, Id(0x0100_DEAD), Vec::new())];
    add(sandbox, RAGS, &table(RAGS, effects, Vec::new()));
}

fn add_char_gen(sandbox: &Sandbox, motion_table: Id) {
    let garment = |name: &str, table| {
        let mut garment = StartingGarment::default();
        (garment.name, garment.clothing_table) = (name.into(), table);
        garment
    };
    let mut sex = HeritageSex::default();
    (sex.name, sex.setup, sex.scale) = ("Female".into(), MANNEQUIN, Some(150));
    (sex.base_palette, sex.skin_pal_set) = (palette(0), SHADES);
    (sex.motion_table, sex.script_table, sex.combat_table) =
        (Some(motion_table), Some(Id(0)), Some(Id(0)));
    sex.hair_colours.push(SHADES);
    sex.eye_colours.push(palette(2));
    sex.shirts.push(garment("Coat", COAT));
    sex.headgear.push(garment("Rags", RAGS));
    sex.clothing_colours = vec![9, 1].into();
    let mut heritage = Heritage::default();
    heritage.name = "Gharu'ndim".into();
    heritage.sexes.push(Pair { key: 1, value: sex });
    let mut table = CharGen::default();
    (table.id, table.repeated_id) = (Id(0x0E00_0002), Id(0x0E00_0002));
    table.heritages.push(Pair { key: 2, value: heritage });
    add(sandbox, table.id, &table);
}

/// The sample data in `game`, with the wardrobe added. It is built once, because that is slow.
pub(super) fn sandbox() -> Sandbox {
    static FILES: std::sync::LazyLock<Vec<(String, Vec<u8>)>> =
        std::sync::LazyLock::new(|| build().files("game").into_iter().collect());
    let sandbox = Sandbox::empty();
    for (name, bytes) in FILES.iter() {
        sandbox.write(&format!("game/{name}"), bytes);
    }
    sandbox
}

fn build() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    add_palettes(&sandbox);
    add_textures(&sandbox);
    for (mesh, surface) in [(id(0x01, 0), id(0x08, 0)), (id(0x01, 1), id(0x08, 2))] {
        copy(&sandbox, Id(0x0100_F001), mesh, |object: &mut GfxObj| {
            object.id = mesh;
            object.surfaces = vec![surface; object.surfaces.len()].into();
        });
    }
    let mut motion_table = Id(0);
    sandbox.edit_record(MANNEQUIN.0, |setup: &mut Setup| {
        setup.parts[..3].copy_from_slice(&[0, 0, 1].map(|number| id(0x01, number)));
        motion_table = setup.default_motion_table;
    });
    add_garments(&sandbox);
    add_char_gen(&sandbox, motion_table);
    sandbox
}
