//! Land as it is drawn and exported. tests/land_rules.rs has the rules that place it.

use serde_json::{Value, json};
use warpkit_scene::Image;

use crate::harness::{Sandbox, distance, folder_from};

const VILLAGE: &str = "game land:42.1N,33.6E+1 --size 160x120";

fn brightness(image: &Image) -> f64 {
    let sum: f64 =
        image.pixels().iter().flat_map(|pixel| &pixel[..3]).map(|&it| f64::from(it)).sum();
    sum / (3 * image.pixels().len()) as f64
}

#[test]
#[ignore = "needs the reference data"]
fn the_unlit_map_matches_the_reference_pictures() {
    let sandbox = Sandbox::with_reference("world");
    let map = |area: &str| {
        sandbox.render(&format!("world {area} --set view=map --set light=off --set objects=off"))
    };
    let (ours, theirs) = (map("land:7C94+1"), sandbox.image("world/topdown.png"));
    let psnr = distance(&ours, &theirs).0;
    println!("topdown: {psnr:.1} dB");
    assert!(psnr >= 35.0, "{psnr}");
    assert_eq!(distance(&map("land:FEFE"), &sandbox.image("world/patchwork.png")).0, f64::INFINITY);
}

#[test]
#[ignore = "needs the reference data, Node.js and Chromium"]
fn three_js_draws_the_exported_land_as_we_do() {
    let sandbox = Sandbox::empty();
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("world"), "world");
    sandbox.ok("sample game");
    sandbox.ok("extract world land:7C94+1 --set room_light=on -o world-out");
    sandbox.ok("extract game land:A9B4+1 --format portable -o game-out");
    let [world, game] = ["world-out", "game-out"].map(|folder| {
        let name = sandbox.files(folder).into_keys().find(|name| name.ends_with(".glb")).unwrap();
        format!("{folder}/{name}")
    });
    sandbox.node("validate_gltf.js", &[&world, &game]).exits(0);
    let shots = [
        ("world land:7C94+1", &world, [-96.0, 420.0, -250.0], [-96.0, 40.0, 96.0]),
        ("world land:7C94+1", &world, [-20.0, 150.0, -40.0], [-110.0, 50.0, 110.0]),
        ("game land:A9B4+1", &game, [-96.0, 400.0, -200.0], [-96.0, 40.0, 96.0]),
    ];
    let listed = shots.iter().enumerate().map(|(number, (_, file, eye, target))| {
        json!({ "file": file, "picture": format!("{number}.png"), "eye": eye, "target": target })
    });
    sandbox.write("shots.json", Value::from_iter(listed).to_string());
    sandbox.node("draw_gltf.js", &["shots.json"]).exits(0);
    for (number, (asset, _, eye, target)) in shots.into_iter().enumerate() {
        let [eye, target] =
            [eye, target].map(|point| point.map(|part: f64| part.to_string()).join(","));
        let ours = sandbox.render(&format!(
            "{asset} --size 400x300 --set light=off --set background=0,0,0 --set fov=40 --set eye={eye} --set target={target}"
        ));
        let psnr = distance(&ours, &sandbox.image(&format!("{number}.png"))).0;
        println!("{asset} from {eye}: {psnr:.1} dB");
        assert!(psnr >= 35.0 && brightness(&ours) > 30.0, "{asset} from {eye}: {psnr}");
    }
}

#[test]
fn no_background_shows_between_the_blocks() {
    let sandbox = Sandbox::with_sample();
    for heading in [0, 37, 90, 211] {
        let picture = sandbox.render(&format!(
            "game land:A9B4+2 --size 640x480 --set light=off --set objects=off --set background=1,0,1 --set zoom=4 --set pitch=70 --set heading={heading}"
        ));
        assert!(!picture.pixels().contains(&[255, 0, 255, 255]), "heading {heading}");
    }
}

#[test]
fn a_frame_is_the_same_whatever_draws_it_and_whatever_came_before() {
    let sandbox = Sandbox::with_sample();
    let view = format!("{VILLAGE} --set aniso=4 --set hour=7 --set turntable=4");
    let alone = sandbox.render(&format!("{view} --time 3 --threads 1"));
    let mut scalar = sandbox.command(&format!("render {view} --time 3 --threads 3 -o scalar.png"));
    assert!(scalar.env("WARPKIT_SIMD", "scalar").output().unwrap().status.success());
    assert_eq!(sandbox.image("scalar.png"), alone);
    sandbox.ok(&format!("render {view} --fps 1 -o frames"));
    let names =
        Vec::from_iter(sandbox.files("frames").into_keys().filter(|it| it.ends_with(".png")));
    assert_eq!(names.len(), 4);
    assert_eq!(sandbox.image(&format!("frames/{}", names[3])), alone);
}

#[test]
fn each_choice_changes_the_picture_as_it_should() {
    let sandbox = Sandbox::with_sample();
    let with = |set: &str| sandbox.render(&format!("{VILLAGE} --set {set}"));
    let noon = with("hour=12");
    assert!(brightness(&with("hour=0")) < brightness(&noon) / 2.0);
    assert_eq!(with("day_group=rainy"), with("day_group=2"));
    for set in [
        "day_group=Rainy",
        "fog=off",
        "sky=off",
        "objects=off",
        "detail_levels=off",
        "aniso=16",
        "tile_size=8",
    ] {
        assert_ne!(with(set), noon, "{set}");
    }
    let render = |rest: &str| sandbox.run(&format!("render game {rest} --size 64x48 -o out.png"));
    render("land:A9B4 --set day_group=Snowy").exits(2).says(&["Snowy", "0 (Sunny)"]);
    render("land:all --set view=ground").exits(2).says(&["only be drawn as a map"]);
    render("land:A9B4 --set view=map --set fov=30")
        .exits(0)
        .says(&["`fov` has no effect on a map"]);
    render("pad --set world_hour=3").exits(0).says(&["without land as the world"]);
}

#[test]
fn a_smaller_tile_than_the_full_one_hardly_shows() {
    let sandbox = Sandbox::with_sample();
    // With 4 x 4 samples the ground is merged four times as finely.
    let view = "game land:A9B4+1 --size 200x150 --set light=off --set objects=off --set zoom=3";
    let (plain, fine) = (sandbox.render(view), sandbox.render(&format!("{view} --samples 4")));
    assert!(distance(&plain, &fine).0 > 30.0, "{:?}", distance(&plain, &fine));
}

#[test]
fn the_map_of_a_block_is_a_part_of_the_map_around_it() {
    let sandbox = Sandbox::with_sample();
    let map = |rest: &str| sandbox.render(&format!("game {rest} --set view=map --set objects=off"));
    let (around, north_east) = (map("land:A9B4+1 --size 192x192"), map("land:AAB5 --size 64x64"));
    assert_eq!(Image::from_fn(64, 64, |x, y| around.pixel(128 + x, y)), north_east);
    // The sample's world has three rings of blocks around the village.
    assert_eq!(map("land:all"), map("land:A9B4+3"));
}

#[test]
fn exported_land_has_a_node_for_each_block_and_shares_the_rest() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game land:A9B4+1 --set tile_size=16 --set hour=6 -o out");
    let name = sandbox.files("out").into_keys().find(|name| name.ends_with(".glb")).unwrap();
    let gltf = sandbox.glb(&format!("out/{name}"));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let (nodes, blocks) = (list(&gltf["nodes"]), list(&gltf["scenes"][0]["nodes"]));
    assert_eq!(blocks.len(), 9);
    let north_east = nodes.iter().find(|node| node["name"] == "AAB5FFFF").unwrap();
    assert_eq!(north_east["translation"], json!([-192.0, 0.0, 192.0]));
    let shown = nodes.iter().filter(|node| node["mesh"].is_number()).count();
    assert!(shown > 3 * list(&gltf["meshes"]).len());
    let mut codes = Vec::from_iter(
        list(&gltf["materials"]).iter().filter_map(|it| it["extras"]["pcode"].as_u64()),
    );
    let count = codes.len();
    codes.sort_unstable();
    codes.dedup();
    assert!(count > 10 && codes.len() == count);
    let extras = &gltf["scenes"][0]["extras"];
    assert_eq!(extras["daylight"]["time_of_day"], 0.25);
    assert!(extras["daylight"]["fog"]["far"].is_number());
    assert_eq!(extras["sky"]["days"][0]["name"], "Sunny");

    sandbox
        .run("extract game land:A9B4+3 --set tile_size=4096 -o large")
        .says(&["tile_size", "fewer blocks"]);
    sandbox.run("extract game land:all -o large").says(&["too large"]);
}

#[test]
fn land_is_built_checked_fitted_and_arrived_in() {
    let sandbox = Sandbox::with_sample();
    let config = r#"version = 1
        sources.game.path = "game"
        [[asset]]
        name = "village"
        asset = "land:A9B4"
        set = { tile_size = 8 }
        [[case]]
        name = "dawn"
        asset = "land:42.1N,33.6E+1"
        size = "80x60"
        set = { hour = 6 }
        [[case]]
        name = "arrival"
        asset = "pad"
        world = "land:42.1N,33.6E+1"
        size = "80x60"
        "#;
    sandbox.write("warpkit.toml", config);
    sandbox.ok("build").says(&["1"]);
    sandbox.ok("accept");
    sandbox.ok("check");
    sandbox.write("warpkit.toml", config.replace("hour = 6", "hour = 7"));
    sandbox.run("check").exits(1);

    sandbox.ok(&format!("render {VILLAGE} --set heading=123 -o capture.png"));
    let fit = sandbox
        .ok("fit game land:42.1N,33.6E+1 capture.png --vary heading=0..360 --budget 120 --json");
    assert!((fit.json()["set"]["heading"].as_f64().unwrap() - 123.0).abs() < 0.5, "{}", fit.stdout);

    // Once the flash has gone, the world around an effect is the same view as the land's own.
    let arrived = sandbox.render(
        "game pad --world land:42.1N,33.6E+1 --size 160x120 --time 0.7 --set world_hour=17",
    );
    let own = sandbox.render(&format!("{VILLAGE} --time 0.7 --set hour=17"));
    assert!(distance(&arrived, &own).0 > 45.0, "{:?}", distance(&arrived, &own));
}
