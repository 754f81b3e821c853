//! The file that the user means is read. A copy never wins in silence, or stands in for a broken file.

use crate::harness::Sandbox;

const WARP: &str = "render game warp --size 32x24 -o out.png";
const PORTAL: &str = "render game portal --size 32x24 -o out.png";
const MESH: &str = "game/VIDEO/GEO/TSPHERE.BGF";
const LIBRARY: &str = "game/VIDEO/MAT/DAY/BTFX.BMF";
const IMAGE: &str = "game/VIDEO/TEX/BINTA.VTX";
const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

/// The sample's image with some of its rows black.
pub(crate) fn other_image(sandbox: &Sandbox) -> Vec<u8> {
    let mut bytes = sandbox.read(IMAGE);
    bytes[1000..11_000].fill(0);
    bytes
}

/// A triangle that shows the image of this name.
pub(crate) fn model_showing(image: &str) -> String {
    format!(
        r#"DIV-VIZ2 TEXTURE (NAME="t") {{ MAP {{"{image}"}} }} MATERIAL (NAME="m") {{ TEXTURE {{"t"}} }} {}"#,
        object_of("m")
    )
}

fn object_of(material: &str) -> String {
    format!(
        r#"OBJECT {{ GEOGROUP (F_MATERIAL="{material}" VERTEX=2D_TEXTURE) {{
            POLYGON {{ {{0,0,0,0,0}} {{2,0,0,1,0}} {{0,2,0,0,1}} }} }} }}"#
    )
}

fn files_used(sandbox: &Sandbox, model: &str) -> serde_json::Value {
    sandbox.ok(&format!("show game {model} --json")).json()["uses"].clone()
}

#[test]
fn a_backup_does_not_stand_in_for_a_broken_archive() {
    for backup in ["client_portal.dat.bak", "Copy of client_portal.dat", "a.dat"] {
        let sandbox = Sandbox::with_sample();
        sandbox.write(&format!("game/{backup}"), sandbox.read("game/client_portal.dat"));
        sandbox.ok(PORTAL).says(&["using game", "client_portal.dat, not", backup]);
        sandbox.write("game/client_portal.dat", "");
        sandbox.run(PORTAL).exits(2).says(&["only 0 bytes", backup, "is not used"]);
        sandbox.run("verify game").exits(1);
    }
}

#[test]
fn an_archive_under_another_name_is_known_by_its_backup() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/mine.dat.bak", sandbox.read("game/client_portal.dat"));
    sandbox.remove("game/client_portal.dat");
    sandbox.ok(PORTAL).says(&["mine.dat.bak, which may be a copy"]);
    sandbox.write("game/mine.dat", "");
    sandbox.run(PORTAL).exits(2).says(&["mine.dat is not a dat archive"]);
}

#[test]
fn the_live_file_of_a_pod_wins_over_any_copy() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(WARP);
    let (picture, image, other) =
        (sandbox.read("out.png"), sandbox.read(IMAGE), other_image(&sandbox));
    let copies = [
        "VIDEO/TEX/BINTA.BAK",
        "VIDEO/TEX/1996/BINTA.VTX",
        "VIDEO/MAT/DAY/spare/BINTA.VTX",
        "VIDEO/A/TEX/BINTA.VTX",
        "VIDEO/BINTA.VTX",
        "A/VIDEO/TEX/BINTA.VTX",
        "A/TEX/BINTA.VTX",
        "BINTA.VTX",
    ];
    for copy in copies {
        sandbox.write(&format!("game/{copy}"), &other);
        sandbox.ok(WARP).says(&[&format!("using VIDEO/TEX/BINTA.VTX, not {copy}")]);
        assert!(sandbox.read("out.png") == picture, "{copy}");
        sandbox.write(IMAGE, "");
        sandbox.run(WARP).exits(2).says(&["BINTA.VTX", "an empty file"]);
        sandbox.write(IMAGE, &image);
        sandbox.remove(&format!("game/{copy}"));
    }
}

#[test]
fn a_copy_of_a_whole_pod_is_read_only_when_it_is_named() {
    let sandbox = Sandbox::with_sample();
    sandbox.copy_in(&sandbox.path("game/VIDEO"), "game/1996/VIDEO");
    sandbox.copy_in(&sandbox.path("game/VIDEO/MAT/NIGHT"), "game/VIDEO/MAT/Backup");
    sandbox.write("game/1996/VIDEO/TEX/BINTA.VTX", other_image(&sandbox));
    let live = ["video/mat/day/btfx.bmf", "video/tex/binta.vtx"];
    assert_eq!(files_used(&sandbox, "tsphere"), serde_json::json!(live));
    let copied = live.map(|path| format!("1996/{path}"));
    assert_eq!(files_used(&sandbox, "1996/VIDEO/GEO/TSPHERE.BGF"), serde_json::json!(copied));

    sandbox.ok("extract game --type Image -o all").says(&["share a name"]);
    sandbox.ok("extract game VIDEO/TEX/BINTA.VTX -o live");
    assert!(sandbox.read("all/Image/binta.png") == sandbox.read("live/Image/binta.png"));

    sandbox.remove(IMAGE);
    sandbox.ok(WARP).says(&["1996/VIDEO/TEX/BINTA.VTX, which may be a copy"]);
    sandbox.ok("verify game").says(&["may be a copy"]);
}

#[test]
fn a_backup_does_not_supply_what_a_live_library_has_lost() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/VIDEO/GEO/A.VGF", format!("DIV-VIZ2 {}", object_of("tsphere_mtl")));
    sandbox.write("game/VIDEO/MAT/DAY/BTFX.BAK", sandbox.read(LIBRARY));
    assert_eq!(files_used(&sandbox, "a")[0], "video/mat/day/btfx.bmf");
    for live in ["", r#"DIV-VIZ2 MATERIAL (NAME="another") { }"#] {
        sandbox.write(LIBRARY, live);
        sandbox.run("extract game a -o out").exits(1).says(&["BTFX.BMF"]);
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_or_a_device_keeps_the_live_files_place() {
    for (live, command) in [(IMAGE, WARP), ("game/client_portal.dat", PORTAL)] {
        for target in ["nowhere", "/dev/null"] {
            let sandbox = Sandbox::with_sample();
            let backup = sandbox.path(live).with_extension("bak");
            std::fs::rename(sandbox.path(live), backup).unwrap();
            std::os::unix::fs::symlink(target, sandbox.path(live)).unwrap();
            sandbox.run(command).exits(2).says(&[&format!("cannot read {live}")]);
            sandbox.run("verify game").exits(1);
        }
    }
}

/// A broken link is the one folder that an administrator cannot read either.
#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_reported_and_not_replaced() {
    for folder in ["VIDEO", "VIDEO/TEX", "VIDEO/MAT", "VIDEO/MAT/DAY"] {
        let (sandbox, path) = (Sandbox::with_sample(), format!("game/{folder}"));
        sandbox.copy_in(&sandbox.path("game/VIDEO"), "game/1996/VIDEO");
        std::fs::remove_dir_all(sandbox.path(&path)).unwrap();
        std::os::unix::fs::symlink("nowhere", sandbox.path(&path)).unwrap();
        sandbox.run(WARP).exits(2).says(&[&format!("error: cannot read {path}:")]);
        sandbox.run("verify game").exits(1).says(&[&format!("corrupt: {path}")]);
        sandbox.run("ls game").exits(1);
        sandbox.ok(PORTAL).says(&[&format!("{path} was left out")]);
    }
}

#[test]
fn an_image_is_found_with_a_folder_or_an_extension() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/VIDEO/TEX/RED/BINTA.VTX", other_image(&sandbox));
    let names = [
        (r"TEX\BINTA.VTX", "binta"),
        ("../tex/binta", "binta"),
        (r"C:\ART\Binta.tga", "binta"),
        (r"RED\BINTA", "red/binta"),
    ];
    for (name, found) in names {
        sandbox.write("game/VIDEO/GEO/A.VGF", model_showing(name));
        assert_eq!(files_used(&sandbox, "a")[0], format!("video/tex/{found}.vtx"), "{name}");
    }
}

#[test]
fn the_geometry_folder_finds_its_siblings() {
    let sandbox = Sandbox::with_sample();
    let expected = sandbox.render("game tsphere --size 32x24");
    assert!(sandbox.render("game/VIDEO/GEO tsphere --size 32x24") == expected);
    let listed = sandbox.ok("ls game/VIDEO/GEO --json").json();
    assert_eq!(listed["entries"].as_array().unwrap().len(), sandbox.files("game/VIDEO/GEO").len());
    sandbox.ok("slice game/VIDEO/GEO tsphere -o small");
    assert!(sandbox.render("small tsphere --size 32x24") == expected);
}

#[test]
fn taking_the_plainer_images_is_said() {
    let sandbox = Sandbox::with_sample();
    let extract = || sandbox.ok("extract game portal -o out --json");
    assert_eq!(extract().json()["images"], "highres");
    sandbox.remove("game/client_highres.dat");
    assert_eq!(extract().says(&["plainer images"]).json()["images"], "standard");
    assert!(!sandbox.ok(&format!("{PORTAL} --images standard")).stderr.contains("plainer"));
}

#[test]
fn a_file_whose_end_is_zeros_is_corrupt() {
    let sandbox = Sandbox::with_sample();
    let tags = warpkit_division::Tags::default();
    for bytes in [LIBRARY, MESH].map(|file| sandbox.read(file)) {
        // The last three bytes are the trailer, whose own zeros would change nothing.
        for kept in (8..bytes.len() - 2).rev().take(400) {
            let mut half = bytes.clone();
            half[kept..].fill(0);
            assert!(warpkit_division::Document::read(&half, &tags).is_err(), "{kept} bytes kept");
        }
    }
    let mut library = sandbox.read(LIBRARY);
    sandbox.write(LIBRARY, [&library[..], &[0; 6]].concat());
    sandbox.ok("verify game");
    let trailer = library.len() - 3;
    library[trailer..].fill(0);
    sandbox.write(LIBRARY, library);
    sandbox.run("verify game").exits(1).says(&["BTFX.BMF", "only zeros"]);
}

#[test]
fn a_git_lfs_pointer_is_named() {
    for (file, command) in [("game/client_portal.dat", PORTAL), (MESH, WARP), (IMAGE, WARP)] {
        let sandbox = Sandbox::with_sample();
        sandbox.write(file, LFS_POINTER);
        sandbox.run(command).exits(2).says(&["Git LFS pointer", "git lfs pull"]);
        sandbox.run("verify game").exits(1).says(&["Git LFS pointer"]);
        sandbox.run("info game").exits(1).says(&["Git LFS pointer"]);
    }
}

#[test]
fn info_gives_the_iteration() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0xFFFF_0001, |it| *it = warpkit_dat::records::Iteration::through(2072));
    sandbox.ok("info game").says(&["iteration 2072"]);
    assert_eq!(sandbox.ok("info game --json").json()["archives"][0]["iteration"], 2072);
}

#[test]
fn a_model_reads_only_the_library_that_has_its_material() {
    let sandbox = Sandbox::empty();
    for number in 0..50 {
        let library = format!(r#"DIV-VIZ2 MATERIAL (NAME="m{number}") {{ }}"#);
        sandbox.write(&format!("game/MAT/DAY/L{number}.VMF"), library);
    }
    sandbox.write("game/GEO/A.VGF", format!("DIV-VIZ2 {}", object_of("m49")));
    assert_eq!(files_used(&sandbox, "a"), serde_json::json!(["mat/day/l49.vmf"]));
}
