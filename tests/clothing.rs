//! Garments, dyes and characters.

mod reference;
mod wardrobe;

use serde_json::json;
use warpkit_dat::Id;
use warpkit_dat::records::{ClothingTable, Setup};
use warpkit_import::{Asset, Garment, Options, Outfit, Referrer, Source};
use warpkit_scene::{Material, Scene};

use self::wardrobe::{COAT, MANNEQUIN, sandbox};
use crate::harness::Sandbox;

fn open(sandbox: &Sandbox, folder: &str) -> Source {
    Source::open(sandbox.path(folder), Options::default()).unwrap()
}

/// Each garment is a table and its `TEMPLATE:SHADE`.
fn dress(source: &Source, setup: Id, garments: &[(Id, &str)], palette: Option<Id>) -> Scene {
    let garments = garments.iter().map(|&(table, colour)| Garment::parse(table, Some(colour)));
    let outfit = Outfit { garments: garments.map(Result::unwrap).collect(), palette };
    source.reader().dressed_model(setup.into(), Some(&[]), &outfit, Referrer::User).unwrap()
}

fn character(source: &Source, name: &str, clips: Option<&[Id]>) -> Scene {
    let Asset::Character(character) = source.asset(name).unwrap() else { panic!("{name}") };
    source.reader().character(&character, clips, &Outfit::default()).unwrap()
}

fn materials_of(scene: &Scene, part: usize) -> Vec<&Material> {
    let node = &scene.nodes[part + 1];
    assert_eq!((&node.name, node.parent), (&format!("part_{part}"), Some(0)));
    let primitives = &scene.meshes[node.mesh.unwrap()].primitives;
    primitives.iter().map(|primitive| &scene.materials[primitive.material]).collect()
}

/// The number of the wardrobe's palette that each pixel of a part's image took its colour from.
fn palettes_of(scene: &Scene, part: usize) -> Vec<u8> {
    let image = &scene.textures[materials_of(scene, part)[0].texture.unwrap()].image;
    image.pixels().iter().map(|pixel| pixel[0] / 50).collect()
}

#[test]
fn a_swap_touches_one_part_and_does_not_chain() {
    let sandbox = sandbox();
    let scene = dress(&open(&sandbox, "game"), MANNEQUIN, &[(COAT, "0")], None);
    let images = [0, 1].map(|part| materials_of(&scene, part)[0].extras["image"].clone());
    assert_eq!(images, [json!("0x0600D001"), json!("0x0600D000")]);
}

#[test]
fn only_parts_on_the_base_palette_are_dyed_and_without_one_all_are() {
    let sandbox = sandbox();
    let source = open(&sandbox, "game");
    let based = dress(&source, MANNEQUIN, &[(COAT, "1:1")], Some(wardrobe::palette(0)));
    assert_eq!([1, 2].map(|part| palettes_of(&based, part)), [[0, 0, 0, 4, 4], [1; 5]]);
    // Part 2 has a palette of 256 colours, and so has the second shade.
    let own = dress(&source, MANNEQUIN, &[(COAT, "1:0,0.5")], None);
    assert_eq!([1, 2].map(|part| palettes_of(&own, part)), [[0, 0, 0, 2, 3], [1, 1, 1, 2, 3]]);
    for part in [1, 2] {
        let image = &own.textures[materials_of(&own, part)[0].texture.unwrap()].image;
        assert_eq!(
            Vec::from_iter(image.pixels().iter().map(|pixel| pixel[1])),
            [0, 25, 32, 50, 60]
        );
    }
}

#[test]
fn dyes_leave_nothing_in_the_cache_and_a_name_stands_for_its_pixels() {
    let sandbox = sandbox();
    let source = open(&sandbox, "game");
    let scenes = ["0", "1:0", "1:1", "0"].map(|it| dress(&source, MANNEQUIN, &[(COAT, it)], None));
    let found = scenes.each_ref().map(|scene| palettes_of(scene, 1)[4]);
    assert_eq!(found, [0, 2, 4, 0]);
    let textures: Vec<_> = scenes.iter().flat_map(|scene| &scene.textures).collect();
    for (a, b) in textures.iter().flat_map(|a| textures.iter().map(move |b| (a, b))) {
        assert!(a.name != b.name || a.image == b.image, "{}", a.name);
    }
}

#[test]
fn a_setup_that_is_not_listed_wears_what_its_stand_in_does() {
    let sandbox = sandbox();
    let (wearer, stand_in) = (Id(0x0200_1A6E), 0x0200_1970);
    wardrobe::copy::<Setup>(&sandbox, MANNEQUIN, wearer, |setup| setup.id = wearer);
    sandbox.edit_record(COAT.0, |table: &mut ClothingTable| table.wearers.pairs[0].key = stand_in);
    let scene = dress(&open(&sandbox, "game"), wearer, &[(COAT, "1:0")], None);
    assert_eq!(palettes_of(&scene, 1), [0, 0, 0, 2, 2]);
    sandbox
        .ok("show game 0x1000D000")
        .says(&["\n\nSetups that can wear it:\n", "stands in for 0x02001A5E, 0x02001A6E"]);
}

#[test]
fn what_cannot_be_worn_gets_a_note_or_an_error() {
    let sandbox = sandbox();
    let run = |rest: &str| sandbox.run(&format!("render game --size 16x16 -o a.png {rest}"));
    let notes = [
        ("0x02000306 --wear 0x1000D000:1", "The Setups that it fits are: 0x0200F000"),
        ("0x0200F000 --wear 0x1000D000:9", "is worn undyed. Its templates are: 1, 2"),
        ("0x0200F000 --wear 0x1000D001", "changes part 99, which is skipped"),
        ("0x0200F000 --wear 0x1000D001", "the GfxObj 0x0100DEAD, which is absent"),
        ("0x0200F000 --palette 0x0400D000", "no garment dyes it"),
        ("0x0200F000 --wear 0x1000D000:1 --palette 0x0400D004", "none of its parts is on the base"),
    ];
    for (rest, note) in notes {
        run(rest).exits(0).says(&[note]);
    }
    let errors = [
        ("0x0100D000 --wear 0x1000D000", "only for a Setup"),
        ("0x0100D000 0x0100D001 --wear 0x1000D000", "only for a Setup"),
        ("0x0200F000 --wear 0x0400D000", "is not a ClothingTable"),
        ("0x0200F000 --wear 0x1000D000:1:2", "expected a number from 0 to 1"),
        ("0x0200F000 --wear 0x1000D000:1 --palette 0x1000D000", "is not a Palette"),
        ("0x0200F000 --wear 0x1000D000:2", "found a range of 4294967295 colours from 8"),
        ("character:dwarf/male", "from: gharundim (2)"),
        ("character:2", "from: female (1)"),
        ("character:2/1,shirt=1", "offers 0 or `none`"),
        ("character:2/1,hair_stile=1", "Did you mean `hair_style`?"),
        ("character:2/1,nose=0:1", "expected nose=N"),
        ("character:2/1,skin=0,skin=1", "given twice"),
    ];
    for (rest, error) in errors {
        run(rest).exits(2).says(&[error]);
    }
    sandbox.run("extract game 0x0100D000 --wear 0x1000D000 -o out").exits(2);
}

#[test]
fn a_character_takes_the_first_of_each_choice_and_keeps_its_scale_in_motion() {
    let sandbox = sandbox();
    let source = open(&sandbox, "game");
    let plain = character(&source, "Character:Gharu'ndim/FEMALE", None);
    assert_eq!(palettes_of(&plain, 1), [2; 5]);
    let name = "character:2/1,skin=1,hair_colour=0:0.5,eye_color=none,shirt=0:1:1";
    assert_eq!(palettes_of(&character(&source, name, None), 1), [4, 3, 0, 4, 4]);

    let unscaled = source.reader().model(MANNEQUIN.into(), None, Referrer::User).unwrap();
    assert!(plain.clips.iter().any(|clip| !clip.arrivals.is_empty()));
    for clip in &plain.clips {
        let same = unscaled.clips.iter().find(|other| other.name == clip.name).unwrap();
        let key = clip.times.len() - 1;
        let large = plain.world_matrices(Some((clip, key)))[2].w_axis.truncate();
        let small = unscaled.world_matrices(Some((same, key)))[2].w_axis.truncate();
        assert!(large.distance(small * 1.5) < 1e-5, "{}", clip.name);
    }
}

#[test]
fn a_slice_holds_all_that_a_wearer_needs_and_no_other_choice() {
    let sandbox = sandbox();
    let jobs = [
        ("0x0200F000 0x1000D000", "0x0200F000 --wear 0x1000D000:1:1"),
        ("character:2/1,skin=1", "character:2/1,skin=1"),
    ];
    for (index, (assets, worn)) in jobs.into_iter().enumerate() {
        sandbox.ok(&format!("slice game {assets} -o slice"));
        for source in ["game", "slice"] {
            sandbox.ok(&format!("extract {source} {worn} -o {source}{index}"));
        }
        let whole = sandbox.files(&format!("game{index}"));
        assert_eq!(whole.len(), 1);
        assert!(whole == sandbox.files(&format!("slice{index}")), "{worn}");
    }
    sandbox.run("show slice 0x1000D001").exits(2).says(&["absent"]);
}

#[test]
fn show_lists_what_is_on_offer() {
    let sandbox = sandbox();
    let offers = &sandbox.ok("show game 0x1000D000 --json").json()["offers"];
    assert_eq!(
        offers["setups"],
        json!([{ "setup": MANNEQUIN, "parts": [0], "stands_in_for": [] }])
    );
    assert_eq!(
        offers["templates"][0],
        json!({ "template": 1, "icon": "0x0600D000", "shades": [3, 3] })
    );
    sandbox.ok("show game character:2/1").says(&[
        "Setup 0x0200F000 at scale 1.5",
        "shades: 3",
        "0: Coat (0x1000D000), templates: 1, 2",
    ]);
}

#[test]
fn assets_and_cases_wear_what_the_flags_do() {
    let sandbox = sandbox();
    let configure = |shade: u32| {
        let keys = format!(
            "asset = '0x0200F000'\nwear = ['0x1000D000:1:{shade}']\npalette = '0x0400D000'\n"
        );
        let tables =
            format!("[[asset]]\nname = 'a'\n{keys}[[case]]\nname = 'c'\nsize = '64x64'\n{keys}");
        let top =
            "version = 1\noutput = 'out'\ngoldens = 'goldens'\n[sources.game]\npath = 'game'\n";
        sandbox.write("warpkit.toml", top.to_owned() + &tables);
    };
    let worn = "0x0200F000 --wear 0x1000D000:1:1 --palette 0x0400D000";
    configure(1);
    sandbox.ok("build");
    sandbox.ok(&format!("extract game {worn} -o extracted"));
    assert!(sandbox.read("out/a.glb") == sandbox.read("extracted/Setup/0200F000.glb"));

    sandbox.run("check").exits(1);
    sandbox.ok("accept");
    sandbox.ok("check");
    let drawn = sandbox.render(&format!("game {worn} --size 64x64"));
    assert!(drawn.pixels() != sandbox.render("game 0x0200F000 --size 64x64").pixels());
    sandbox.ok(&format!("render game {worn} --size 64x64 -o capture.png"));
    sandbox
        .ok(&format!("fit game {worn} capture.png --vary yaw=0..90 --budget 100 -o fit"))
        .says(&[r#"wear = ["0x1000D000:1:1"]"#, r#"palette = "0x0400D000""#]);
    configure(0);
    sandbox.run("check").exits(1).says(&["wear changed from 0x1000D000:1:1 to 0x1000D000:1:0"]);
    configure(7);
    sandbox.run("check").exits(2).says(&["found the shade"]);
    sandbox.run("build").exits(2).says(&["found the shade"]);
}
