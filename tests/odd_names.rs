//! File names that Unix allows, but that Windows, JSON or a terminal cannot take as they are.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::harness::{Ran, Sandbox};
use crate::live_files::{model_showing, other_image};

/// Writes an image that differs from that of any other `mark`.
fn write_image(sandbox: &Sandbox, name: &[u8], mark: usize) {
    let mut bytes = other_image(sandbox);
    bytes[2000] = mark as u8 + 1;
    let file = [name, b".VTX"].concat();
    std::fs::create_dir_all(sandbox.path("pod")).unwrap();
    std::fs::write(sandbox.path("pod").join(OsStr::from_bytes(&file)), bytes).unwrap();
}

#[track_caller]
fn assert_portable_and_distinct(sandbox: &Sandbox, folder: &str, count: usize) {
    let files = sandbox.files(folder);
    for name in files.keys() {
        let is_barred = |letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter);
        assert!(!name.contains(is_barred) && !name.to_lowercase().starts_with("aux."), "{name}");
    }
    assert_eq!(BTreeSet::from_iter(files.values()).len(), count, "{:?}", files.keys());
}

#[test]
fn every_file_is_extracted_under_a_portable_name_of_its_own() {
    let (sandbox, long) = (Sandbox::with_sample(), "n".repeat(250));
    let mut names = vec!["a_b", "my wall ", "a:b", "a?b", "AUX", "_aux", "line\nbreak"];
    let long_names = [format!("{long}1"), format!("{long}2")];
    names.extend(long_names.iter().map(String::as_str));
    for (mark, name) in names.iter().enumerate() {
        write_image(&sandbox, name.as_bytes(), mark);
    }
    sandbox.ok("extract pod --all -o out");
    assert_portable_and_distinct(&sandbox, "out/Image", names.len());
    for name in ["a_b", "_aux"] {
        sandbox.ok(&format!("extract pod {name} -o alone"));
        let [among, alone] =
            ["out", "alone"].map(|it| sandbox.read(&format!("{it}/Image/{name}.png")));
        assert!(among == alone, "{name} lost its name");
    }
    assert!(sandbox.path("out/Image/my wall .png").exists());
}

#[test]
fn the_images_that_gltf_files_share_are_portable_and_distinct() {
    let (sandbox, long) = (Sandbox::with_sample(), "n".repeat(245));
    let names = ["a_b", "a b", "a+b", "my wall", "aux", &format!("{long}1"), &format!("{long}2")];
    for (mark, name) in names.iter().enumerate() {
        write_image(&sandbox, name.as_bytes(), mark);
        sandbox.write(&format!("pod/model{mark}.vgf"), model_showing(name));
    }
    sandbox.ok("extract pod --type Geometry --format gltf -o out");
    assert_portable_and_distinct(&sandbox, "out/images", names.len());
    for (model, image) in [(0, "a_b"), (3, "my_wall")] {
        let gltf = sandbox.json(&format!("out/Geometry/model{model}.gltf"));
        assert_eq!(gltf["images"][0]["uri"], format!("../images/{image}.png"));
    }
}

#[test]
fn an_output_that_looks_like_a_file_gets_a_note() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game binta -o wall.PNG").says(&["wall.PNG is a folder"]);
    assert!(!sandbox.ok("extract game binta -o v1.2").stderr.contains("folder"));
}

#[test]
fn control_characters_are_spelt_out_on_both_streams() {
    let (sandbox, name) = (Sandbox::with_sample(), "a\u{1b}[2J\u{9b}\u{202e}\r\nforged");
    sandbox.write(&format!("game/VIDEO/GEO/{name}.BGF"), "");
    let runs = ["ls game", "ls game --json", "verify game", "extract game --type Geometry -o out"];
    let with_name =
        ["", "info", "show game", "render -o a.png game", "check -c", "extract game binta -o"];
    let runs = runs.map(|line| sandbox.run(line)).into_iter();
    for ran in runs.chain(with_name.map(|line| Ran::of(sandbox.command(line).arg(name)))) {
        let all = format!("{}{}", ran.stdout, ran.stderr);
        assert!(all.contains("forged") && !all.contains("\nforged"), "{all}");
        assert!(!all.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{all:?}");
    }
    let listed = sandbox.ok("ls game --type Geometry --json").json();
    assert_eq!(listed["entries"][0]["id"], format!("VIDEO/GEO/{name}.BGF"));
}

/// macOS refuses such names.
#[cfg(target_os = "linux")]
#[test]
fn paths_that_are_not_unicode_work_as_others_do() {
    let sandbox = Sandbox::with_sample();
    write_image(&sandbox, b"\xE4", 0);
    write_image(&sandbox, b"\xF6", 1);
    sandbox.ok("extract pod --all -o out");
    assert_portable_and_distinct(&sandbox, "out/Image", 2);
    sandbox.ok("show pod %F6.VTX");

    let lines = [
        "sample @/game",
        "info @/game",
        "ls @/game",
        "show @/game tsphere",
        "show @/game portal",
        "resolve @/game",
        "verify @/game",
        "extract @/game portal warp -o @/out",
        "slice @/game portal warp -o @/small",
        "render @/game warp --size 8x8 -o @/frames/@.png",
        "render @/game --type Image --size 8x8 -o @/sheet.png",
        "diff @/frames/@.png @/frames/@.png",
        "timeline @/game portal -o @/trace.jsonl",
        "timeline --check @/trace.jsonl",
        "fit @/game warp @/frames/@.png --vary tilt=0..1 --budget 100 -o @/fit",
        "man -o @/man",
    ];
    for line in lines {
        let [plain, odd] = [&b"plain"[..], b"\xFCber"].map(|name| {
            let mut command = sandbox.command("--json");
            for word in line.split(' ') {
                let parts = Vec::from_iter(word.split('@').map(str::as_bytes));
                command.arg(OsStr::from_bytes(&parts.join(name)));
            }
            Ran::of(&mut command)
        });
        assert_eq!(odd.status, plain.status, "{line}: {}", odd.stderr);
        assert!(odd.json().is_object(), "{line}");
    }
}
