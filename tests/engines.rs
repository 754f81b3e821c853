//! What we export, as other programs read it.

use std::process::Command;

use serde_json::json;
use warpkit_import::sha256;
use warpkit_scene::Image;

use crate::harness::{Ran, Sandbox, distance};

fn with_extension(sandbox: &Sandbox, folder: &str, extension: &str) -> Vec<String> {
    let files = sandbox.files(folder).into_keys().filter(|file| file.ends_with(extension));
    files.map(|file| format!("{folder}/{file}")).collect()
}

#[test]
#[ignore = "needs the reference data, and the Khronos validator in WARPKIT_NODE_MODULES"]
fn every_model_passes_the_khronos_validator() {
    let sandbox = Sandbox::with_reference("dat");
    sandbox.ok("sample game");
    sandbox.ok("extract dat --all -o out/all");
    sandbox
        .ok("extract dat --type EnvCell,Setup,GfxObj,LandBlockInfo --format gltf -o out/separate");
    sandbox.ok("extract dat --type Setup,GfxObj --clips 09000100,03000102,03000104 -o out/clips");
    sandbox.ok("extract dat portal -o out/portal");
    sandbox.ok("extract game portal --all -o out/sample");
    let files =
        [".glb", ".gltf"].map(|extension| with_extension(&sandbox, "out", extension)).concat();
    assert!(files.len() > 55, "{files:?}");
    let ran =
        sandbox.node("validate_gltf.js", &files.iter().map(String::as_str).collect::<Vec<_>>());
    println!("{}", ran.exits(0).says(&[&format!("validated {}", files.len())]).stdout);
}

#[test]
#[ignore = "needs the reference data, chromium, and three and playwright-core in WARPKIT_NODE_MODULES"]
fn three_js_shows_models_and_poses_as_we_do() {
    let sandbox = Sandbox::with_reference("dat");
    sandbox.ok("sample game");
    let shots = [
        ("dat 0x01000102", "GfxObj/01000102.glb", [1.0, 2.0, -9.0], [0.0, 0.5, 0.0], None),
        ("dat 0x02000100", "Setup/02000100.glb", [4.0, 4.0, 6.0], [0.0, 1.0, 0.0], None),
        (
            "dat 0x02000100 --clips 03000101",
            "Setup/02000100.glb",
            [4.0, 4.0, 6.0],
            [0.0, 1.0, 0.0],
            Some(("03000101", 0.21)),
        ),
        (
            "game 0x0200F000",
            "Setup/0200F000.gltf",
            [2.0, 2.0, 4.0],
            [0.0, 1.0, 0.0],
            Some(("cycle_003D0005", 0.3)),
        ),
        (
            "game cell:0xA9B4FFFE",
            "LandBlockInfo/A9B4FFFE.glb",
            [1.0, 1.7, -2.0],
            [0.0, 1.5, 7.0],
            None,
        ),
    ];
    let mut listed = Vec::new();
    for (number, (asset, file, eye, target, pose)) in shots.iter().enumerate() {
        sandbox.ok(&format!(
            "extract {asset} -o {number} {}",
            if file.ends_with(".gltf") { "--format gltf" } else { "" }
        ));
        let (clip, time) = pose.unzip();
        listed.push(json!({ "file": format!("{number}/{file}"), "picture": format!("{number}.png"), "eye": eye, "target": target, "clip": clip, "time": time }));
    }
    sandbox.write("shots.json", json!(listed).to_string());
    sandbox.node("draw_gltf.js", &["shots.json"]).exits(0);
    for (number, (asset, _, eye, target, pose)) in shots.into_iter().enumerate() {
        let [eye, target] =
            [eye, target].map(|point| point.map(|part: f64| part.to_string()).join(","));
        let still = format!(
            "{asset} --size 400x300 --set light=off --set background=0,0,0 --set eye={eye} --set target={target}"
        );
        let posed = pose.map(|(clip, time)| format!("{still} --set clip={clip} --time {time}"));
        let (ours, theirs) = (
            sandbox.render(posed.as_ref().unwrap_or(&still)),
            sandbox.image(&format!("{number}.png")),
        );
        let psnr = distance(&ours, &theirs).0;
        let mirrored =
            distance(&Image::from_fn(400, 300, |x, y| ours.pixel(399 - x, y)), &theirs).0;
        let at_rest = posed.map(|_| distance(&sandbox.render(&still), &theirs).0);
        println!("{asset}: {psnr:.1} dB; mirrored {mirrored:.1}; at rest {at_rest:.1?}");
        // three.js filters and blends in linear light, and the games do not.
        assert!(psnr > 30.0 && psnr > mirrored.max(at_rest.unwrap_or(0.0)) + 8.0, "{asset}");
    }
}

#[test]
#[ignore = "needs the reference data and ffmpeg"]
fn ffmpeg_reads_every_wave_and_decodes_the_mp3_as_we_do() {
    let sandbox = Sandbox::with_reference("dat");
    let outside = |line: String| {
        let mut words = line.split(' ');
        Ran::of(Command::new(words.next().unwrap()).args(words).current_dir(sandbox.path("")))
            .exits(0)
    };
    sandbox.ok("extract dat --type Wave -o out");
    let (expected, waves) =
        (sandbox.json("dat/expected.json"), with_extension(&sandbox, "out", ".wav"));
    assert_eq!(waves.len(), 7);
    for file in waves {
        let entry =
            &expected["dats"]["client_portal.dat"]["entries"][format!("0x{}", &file[9..17])];
        let probed = outside(format!("ffprobe -v warning -show_streams -of json {file}"));
        assert_eq!(
            probed.json()["streams"][0]["sample_rate"],
            entry["wave"]["sample_rate"].to_string()
        );
        assert_eq!(probed.json()["streams"][0]["channels"], entry["wave"]["channels"]);
        outside(format!("ffmpeg -v error -y -i {file} -map 0:a -c copy -f data stored"));
        assert_eq!(sha256(&sandbox.read("stored")), entry["fields"]["Data"]["sha256"], "{file}");
    }
    sandbox.ok("extract dat 0A000103 --format mp3 -o mp3");
    sandbox.ok("extract dat 0A000103 --format pcm -o pcm");
    let samples = |file: &str| -> Vec<i16> {
        outside(format!("ffmpeg -v error -y -i {file} -f s16le samples"));
        sandbox.read("samples").as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
    };
    let (theirs, ours) = (samples("mp3/Wave/0A000103.mp3"), samples("pcm/Wave/0A000103.wav"));
    assert_eq!(ours.len(), theirs.len());
    assert!(
        ours.iter().any(|&sample| sample > 1000)
            && ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= 2)
    );
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn raw_extraction_gives_every_reference_record() {
    let sandbox = Sandbox::with_reference("dat");
    for (archive, expected) in sandbox.json("dat/expected.json")["dats"].as_object().unwrap() {
        sandbox.ok(&format!("extract dat/{archive} --all --raw -o {archive}"));
        let files = sandbox.files(archive);
        assert_eq!(expected["entry_count"], files.len());
        for (id, entry) in expected["entries"].as_object().unwrap() {
            let (_, bytes) = files
                .iter()
                .find(|(name, _)| name.ends_with(&format!("/{}.bin", &id[2..])))
                .unwrap();
            assert_eq!(entry["sha256"], sha256(bytes), "{id}");
        }
    }
}
