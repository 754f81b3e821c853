//! Whole archives to files and to slices.

use serde_json::json;
use warpkit_dat::Id;
use warpkit_import::{Options, Referrer, Source};

use crate::harness::Sandbox;

const WALL_IMAGE: Id = Id(0x0600_4D8C);

#[test]
fn a_bad_record_is_listed_and_the_rest_are_written() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| {
        records.get_mut(&Id(0x0A00_0245)).unwrap().pop();
        records.remove(&WALL_IMAGE);
        records.insert(Id(0x1200_0001), b"damaged".into());
    });
    let result =
        sandbox.run("extract game --all -o out --json").exits(1).says(&["0x0A000245"]).json();
    let failures = result["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|failure| json!([failure["asset"], failure["verdict"]]));
    let expected = [
        ("0x0100080B", "absent"),
        ("0x02000306", "absent"),
        ("0x050001B2", "absent"),
        ("0x0A000245", "corrupt"),
    ];
    assert_eq!(json!(failures.collect::<Vec<_>>()), json!(expected));
    let files = sandbox.files("out");
    assert_eq!(files["Scene/12000001.bin"], b"damaged");
    for file in [
        "Wave/0A000246.wav",
        "Setup/0200F000.glb",
        "RenderSurface/06003F29.png",
        "LandBlockInfo/A9B4FFFE.glb",
    ] {
        assert!(files.contains_key(file), "{file}");
    }
}

#[test]
fn the_files_do_not_depend_on_the_thread_count() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game --all --format gltf --threads 1 -o one");
    sandbox.ok("extract game --all --format gltf --threads 4 -o four");
    assert!(sandbox.files("one") == sandbox.files("four"));
    assert_eq!(
        sandbox.json("one/Setup/0200F000.gltf")["images"][0]["uri"],
        "../images/0600F001.png"
    );
}

#[test]
fn the_choice_of_image_is_recorded() {
    let sandbox = Sandbox::with_sample();
    for (choice, image, archive) in
        [("highres", "0x06003F29", "highres"), ("standard", "0x06003F2A", "portal")]
    {
        assert_eq!(
            sandbox.ok(&format!("extract game 0100080B --images {choice} -o out --json")).json()["images"],
            choice
        );
        let extras = &sandbox.glb("out/GfxObj/0100080B.glb")["materials"][1]["extras"];
        assert_eq!(json!([extras["image"], extras["image_archive"]]), json!([image, archive]));
    }
}

#[test]
fn a_motion_table_gives_held_forward_and_backward_clips() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game 0200F000 -o out");
    let gltf = sandbox.glb("out/Setup/0200F000.glb");
    let clips = gltf["animations"].as_array().unwrap().iter().map(|clip| {
        let times = &gltf["accessors"][clip["samplers"][0]["input"].as_u64().unwrap() as usize];
        json!([clip["name"], times["count"], format!("{:.3}", times["max"][0].as_f64().unwrap())])
    });
    let expected = [
        ("cycle_003D0003", 2, "0.033"),
        ("cycle_003D0005", 25, "1.000"),
        ("link_003D0005_41000003", 7, "0.300"),
    ];
    assert_eq!(json!(clips.collect::<Vec<_>>()), json!(expected));
    let source = Source::open(sandbox.path("game"), Options::default()).unwrap();
    let scene = source.reader().model(Id(0x0200_F000).into(), None, Referrer::User).unwrap();
    let (walk, link) = (&scene.clips[1].tracks, &scene.clips[2].tracks);
    assert!(link[1].keys.iter().rev().eq(&walk[1].keys[..6]));
    // Each frame steps 6 cm to the front, which is +Z.
    let travelled = [walk, link].map(|tracks| (tracks[5].keys[5].translation[2] * 100.0).round());
    assert_eq!(travelled, [30.0, -30.0]);
    sandbox.ok("extract game 0200F000 --clips none -o out");
    assert!(sandbox.glb("out/Setup/0200F000.glb")["animations"].is_null());
    sandbox
        .run("extract game 0200F000 --clips 0A000245 -o out")
        .exits(2)
        .says(&["expected an Animation"]);
}

#[test]
fn a_dungeon_has_its_rooms_and_objects_and_open_doorways() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game cell:0xA9B4FFFE cell:0xA9B40101 -o out");
    let count = |file: &str, name: &str| {
        sandbox.glb(file)["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|node| node["name"].as_str().unwrap().starts_with(name))
            .count()
    };
    assert_eq!(
        ["A9B401", "0100F003", "0200F000"]
            .map(|name| count("out/LandBlockInfo/A9B4FFFE.glb", name)),
        [3, 6, 1]
    );
    assert_eq!(count("out/EnvCell/A9B40101.glb", "0100F003"), 2);
    let through = sandbox.render("game cell:0xA9B40100 --size 80x60 --set eye=0,2,0 --set target=0,2,9 --set background=1,0,1");
    assert_eq!(through.pixel(40, 30), [255, 0, 255, 255]);
}

#[test]
fn a_record_keeps_its_name_beside_the_effect_that_uses_it() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game portal 02000306 A9B40100 -o out");
    assert_eq!(
        sandbox.files("out/Setup").into_keys().collect::<Vec<_>>(),
        ["02000306.glb", "02000306_portal.glb"]
    );
    sandbox.ok("slice game/VIDEO/GEO/TSPHERE.BGF warp -o slice");
    sandbox.ok("extract slice warp --raw -o raw");
    assert_eq!(sandbox.files("raw").len(), 3);
}

#[test]
fn a_model_is_drawn_despite_a_hole_among_its_clips_but_not_exported() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| drop(records.remove(&Id(0x0300_F000))));
    sandbox.ok("render game 0200F000 --size 32x24 -o golem.png").says(&["without clips"]);
    sandbox.run("extract game 0200F000 -o out").exits(1).says(&["0x0300F000"]);
}

#[test]
fn a_sound_table_is_by_name_and_brings_its_waves() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game 2000004B -o out");
    assert_eq!(
        sandbox.json("out/SoundTable/2000004B.json")["sounds"]["UI_ExitPortal"]["entries"][0]["wave"],
        "0x0A000245"
    );
    assert_eq!(sandbox.files("out/Wave").len(), 2);
}

#[test]
fn show_tells_what_uses_a_record() {
    let shown = Sandbox::with_sample().ok("show game 0200F000 --used-by --json").json();
    assert_eq!(shown["used_by"], json!(["cell:0xA9B40101"]));
}

#[test]
fn a_sheet_shows_every_asset_and_lists_the_bad_ones() {
    let sandbox = Sandbox::with_sample();
    let tunnel_and_golem = [Id(0x0200_0306), Id(0x0200_F000)];
    let is_other_setup = |id: &Id| id.0 >> 24 == 0x02 && !tunnel_and_golem.contains(id);
    sandbox.edit_archive(|records| {
        records.retain(|id, _| *id != WALL_IMAGE && !is_other_setup(id));
    });
    sandbox
        .run("render game tsphere --type Setup --size 100x80 -o sheet.png")
        .exits(1)
        .says(&["0x02000306"]);
    assert_eq!(sandbox.image("sheet.png").size(), (218, 218));
}

#[test]
fn a_slice_draws_and_exports_as_the_whole_does() {
    let sandbox = Sandbox::with_sample();
    for asset in ["portal", "cell:0xA9B4FFFE", "UIASSET/portalspace_background", "warp"] {
        let sliced = sandbox.ok(&format!("slice game {asset} -o slice --json")).json();
        assert!(sliced["bytes"].as_u64().unwrap() < 1_000_000);
        sandbox.ok("verify slice");
        let [whole, part] = ["game", "slice"].map(|source| {
            sandbox.ok(&format!("extract {source} {asset} -o {source}-out"));
            (
                sandbox.render(&format!("{source} {asset} --size 64x48")),
                sandbox.files(&format!("{source}-out")),
            )
        });
        assert!(whole == part, "{asset}");
    }
    let listed = sandbox.ok("ls slice").stdout;
    assert!(
        listed.contains("0x25000010") && !listed.contains("Wave") && !listed.contains("cell:"),
        "{listed}"
    );
    sandbox.run("slice game portal -o game").exits(2).says(&["is an input"]);
    sandbox.run("slice game 0x02001234 -o none").exits(2).says(&["absent"]);
}

#[test]
fn a_model_is_the_same_file_alone_and_among_those_that_share_its_textures() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game --type GfxObj,Setup,EnvCell -o together");
    let together = sandbox.files("together");
    assert!(together.keys().all(|path| path.ends_with(".glb")), "{:?}", together.keys());
    for (path, bytes) in together.iter().filter(|(path, _)| path.starts_with("Setup/")) {
        let id = path.trim_start_matches("Setup/").trim_end_matches(".glb");
        sandbox.ok(&format!("extract game {id} -o alone"));
        assert!(sandbox.read(&format!("alone/{path}")) == *bytes, "{path}");
    }
    assert!(sandbox.files("alone").len() > 5);
}
