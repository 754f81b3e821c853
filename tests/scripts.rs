//! Scripts as they are drawn, listed, exported and heard, and the teleport that is made of them.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::{Action, ParticleEmitter, PhysicsScript};
use warpkit_scene::Image;

use crate::harness::{Sandbox, distance, folder_from};

const PORTAL: &str = "game 0x020001B3 --set script=default";
const TELEPORT: &str = "game portal --set player=character:aluvian/female";

fn purple_pixels(image: &Image) -> usize {
    let is_purple = |&&[red, green, blue, _]: &&[u8; 4]| red.min(blue) > green.saturating_add(40);
    image.pixels().iter().filter(is_purple).count()
}

#[test]
fn the_world_portal_shows_only_while_its_script_plays() {
    let sandbox = Sandbox::with_sample();
    sandbox
        .ok("render game 0x020001B3 --size 80x60 -o still.png")
        .says(&["0x3300067A", "`script`"]);
    assert_eq!(purple_pixels(&sandbox.image("still.png")), 0);
    let at =
        |rest: &str| sandbox.render(&format!("{PORTAL} --size 80x60 --set tick_rate=30 {rest}"));
    assert!(purple_pixels(&at("--time 2")) > 50);
    assert_ne!(at("--time 2"), at("--time 2 --set seed=2"));
    sandbox.ok(&format!(
        "render {PORTAL} --size 80x60 --set tick_rate=30 --fps 2 -o frames --audio hum.wav"
    ));
    assert_eq!(sandbox.files("frames").keys().filter(|name| name.ends_with(".png")).count(), 7);
    assert_eq!(sandbox.image("frames/frame_00004.png"), at("--time 2"));
    assert!(sandbox.read("hum.wav")[44..].iter().any(|&byte| byte != 0));
    assert!(purple_pixels(&sandbox.render("game 0x3300067A --size 80x60 --time 2")) > 50);
}

#[test]
fn a_timeline_lists_the_births_and_the_looping_sound() {
    let sandbox = Sandbox::with_sample();
    let sheet = sandbox.ok(&format!("timeline {PORTAL} --fps 30 --json")).json();
    let ticks = sheet["ticks"].as_array().unwrap();
    assert_eq!((ticks.len(), &sheet["settled"]), (91, &json!(false)));
    // A birth needs more than 1/6 s since the last, which at this rate is six ticks.
    let counts = [5, 6, 12, 60].map(|tick| ticks[tick]["particles"].as_array().unwrap().len());
    assert_eq!(counts, [0, 1, 2, 10]);
    assert_eq!(ticks[6]["particles"][0]["emitter"], "0x320002CD");
    let sounds =
        sheet["events"].as_array().unwrap().iter().filter(|cue| cue["event"] == "script_sound");
    assert_eq!(Vec::from_iter(sounds.map(|cue| cue["tick"].as_u64().unwrap())), [0, 81]);

    let unhide = sandbox.ok("timeline game 0x02000001 --set script=unhide --fps 4 --json");
    let fading = unhide.json()["ticks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tick| tick["parts"][16]["translucency"].as_f64().unwrap())
        .map(|it| (it * 3.0).round())
        .collect::<Vec<_>>();
    assert_eq!(fading, [3.0, 2.0, 1.0, 0.0]);
    unhide.says(&["0x34000004"]);
}

#[test]
fn a_wrong_choice_of_script_says_what_there_is() {
    let sandbox = Sandbox::with_sample();
    let render = |rest: &str| sandbox.run(&format!("render game {rest} --size 16x16 -o out.png"));
    render("0x02000001 --set script=sneeze").exits(2).says(&["sneeze", "UnHide"]);
    render("0x02000001 --set script=default").exits(2).says(&["no default script"]);
    render("0x02000001 --set script=0x02000001").exits(2).says(&["expected a PhysicsScript"]);
    render("0x02000001 --set script=hide --set intensity=9").exits(2).says(&["intensities up to"]);
    render("tsphere --set script=default").exits(2).says(&["plays scripts"]);
    render("0x02000001 --set seed=4").exits(0).says(&["`seed` has no effect without `script`"]);
    render("portal --wear 0x1000F001").exits(2).says(&["`player`"]);
}

#[test]
fn a_circle_of_scripts_and_a_million_particles_meet_their_limits() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x3300_06DA, |script: &mut PhysicsScript| {
        for step in script.steps.iter_mut() {
            (step.seconds, step.hook.action) =
                (0.0, Action::CallScript { script: Id(0x3300_06DA), pause: 0.0 });
        }
    });
    for job in ["render game 0x330006DA -o out.png", "timeline game 0x330006DA"] {
        sandbox.run(job).exits(2).says(&["0x330006DA", "limit of 10000"]);
    }
    sandbox.edit_record(0x3200_02CD, |emitter: &mut ParticleEmitter| {
        (emitter.most_alive, emitter.initial_count) = (1_000_000, 1_000_000);
    });
    sandbox
        .run(&format!("render {PORTAL} -o out.png"))
        .exits(2)
        .says(&["0x320002CD", "limit of 20000"]);
}

#[test]
fn a_script_is_exported_with_its_meshes_and_sounds_from_a_slice_too() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(&format!("extract {PORTAL} --format portable -o out"));
    let files = sandbox.files("out");
    let expected =
        ["GfxObj/010016C8.glb", "Setup/020001B3.glb", "Setup/020001B3.json", "Wave/0A00038E.wav"];
    assert_eq!(Vec::from_iter(files.keys()), expected);
    let script = sandbox.json("out/Setup/020001B3.json");
    assert_eq!(script["scripts"][0]["steps"][0]["action"], "start_emitter");
    assert_eq!(script["emitters"][0]["levels"][0]["mesh"], "010016C8");
    let (gltf, ..) = gltf::import_slice(&files["Setup/020001B3.glb"]).unwrap();
    assert_eq!(Vec::from_iter(gltf.animations().map(|it| it.name())), [Some("script_3300067A")]);

    sandbox.ok("slice game 0x020001B3 -o small");
    sandbox.ok("extract small 0x020001B3 --set script=default --format portable -o again");
    assert!(sandbox.files("again") == files);

    let config = r#"version = 1
        sources.game.path = "game"
        output = "built"
        asset = [
            { name = "swirl", asset = "0x020001B3", set = { script = "default" } },
            { name = "swirl_cues", asset = "0x020001B3", timeline = true, set = { script = "default" } },
        ]
        case = [
            { name = "frames", asset = "0x020001B3", size = "40x30", times = [1], set = { script = "default" } },
            { name = "ticks", asset = "0x020001B3", timeline = true, set = { script = "default" } },
        ]"#;
    sandbox.write("warpkit.toml", config);
    sandbox.ok("build");
    let cues = sandbox.json("built/swirl_cues.json");
    assert!(
        cues["events"].as_array().unwrap().iter().any(|cue| cue["file"] == "swirl_0A00038E.wav")
    );
    sandbox.ok("accept");
    sandbox.ok("check");
    sandbox.write("warpkit.toml", config.replace("script = ", "seed = 2, script = "));
    sandbox.run("check").exits(1).says(&["frames", "ticks"]);
}

#[test]
fn the_whole_teleport_has_its_beats_in_order() {
    let sandbox = Sandbox::with_sample();
    let sheet = sandbox.ok(&format!("timeline {TELEPORT} --json")).json();
    let events = sheet["events"].as_array().unwrap();
    let time = |key: &str, value: &str| {
        events.iter().find(|cue| cue[key] == value).unwrap()["time"].as_f64().unwrap()
    };
    assert_eq!(
        [time("script", "0x33000332"), time("script", "0x33000331"), time("event", "begin")],
        [2.5, 4.5, 4.5]
    );
    let arrival = time("event", "login_complete");
    assert_eq!(time("script", "0x3300032F"), arrival);

    sandbox.write("black.png", crate::harness::flat_png(0));
    let at = |rest: &str, time: f64| {
        sandbox
            .render(&format!("{TELEPORT} --backdrop black.png --size 160x120 --time {time} {rest}"))
    };
    let lit = |image: &Image| image.pixels().iter().filter(|pixel| pixel[..3] != [0; 3]).count();
    assert!(purple_pixels(&at("", 0.0)) > 300);
    let (bubbles, arrived) = (at("", arrival), at("", arrival + 2.4));
    assert!(purple_pixels(&bubbles) > 20 && lit(&arrived) > 100);
    assert_ne!(at("--wear 0x1000F003:2", arrival + 2.4), arrived);
    assert_eq!(at("--wear 0x1000F003:2", arrival), bubbles, "the player is hidden until then");
    assert_eq!(at("", 5.5), sandbox.render("game portal --size 160x120 --time 1"));

    let audio = |asset: &str| {
        sandbox.ok(&format!(
            "render {asset} --size 8x8 --fps 1 --frames 0..4 -o out.gif --audio out.wav"
        ));
        sandbox.read("out.wav")[44..].iter().any(|&byte| byte != 0)
    };
    assert!(audio(TELEPORT) && !audio("game portal --set lead=4.5"));
}

#[test]
#[ignore = "needs the reference data, Node.js and Chromium"]
fn three_js_plays_a_baked_script_as_we_draw_it() {
    let sandbox = Sandbox::with_sample();
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("tables"), "tables");
    let shots = [
        ("tables 0x02000202", "default", [1.0, 2.0, -9.0], [0.0, 0.5, 0.0], 0.76),
        ("tables 0x02000202", "0x33000202", [0.5, 1.0, -5.0], [0.0, 0.5, 0.0], 0.41),
        ("game 0x02000001", "hide", [0.8, 1.2, 3.0], [0.0, 0.9, 0.0], 0.11),
        ("game 0x02000001", "hide", [0.8, 1.2, 3.0], [0.0, 0.9, 0.0], 1.51),
    ];
    let (mut listed, mut commands) = (Vec::new(), Vec::new());
    for (number, (asset, script, eye, target, time)) in shots.into_iter().enumerate() {
        let [from, to] =
            [eye, target].map(|point| point.map(|part: f64| part.to_string()).join(","));
        let chosen = format!("{asset} --set script={script} --set eye={from} --set target={to}");
        sandbox.ok(&format!("extract {chosen} --format portable -o {number}"));
        let file = format!("{number}/Setup/{}.glb", &asset[asset.len() - 8..]);
        sandbox.node("validate_gltf.js", &[&file]).exits(0);
        let clip = sandbox.glb(&file)["animations"][0]["name"].clone();
        listed.push(json!({ "file": file, "picture": format!("{number}.png"), "eye": eye, "target": target, "clip": clip, "time": time }));
        commands.push((
            format!("{chosen} --size 400x300 --set light=off --set background=0,0,0"),
            time,
        ));
    }
    sandbox.write("shots.json", Value::from(listed).to_string());
    sandbox.node("draw_gltf.js", &["shots.json"]).exits(0);
    for (number, (command, time)) in commands.into_iter().enumerate() {
        let theirs = sandbox.image(&format!("{number}.png"));
        let [psnr, late] = [time, time + 0.2]
            .map(|time| distance(&sandbox.render(&format!("{command} --time {time}")), &theirs).0);
        println!("{command}: {psnr:.1} dB; 0.2 s late {late:.1} dB");
        assert!(psnr >= 35.0 && psnr > late + 5.0, "{command}");
    }
}
