//! Inputs are only read, and no output lands on one.

use std::fs;

use crate::harness::Sandbox;

const CONFIG: &str = r#"
version = 1
sources.game.path = "game"
asset = [{ name = "chime", asset = "0x0A000246" }]
case = [{ name = "tunnel", asset = "portal", size = "16x12" }]
"#;

/// Tries `line` with each spelling of the folder `in` in place of `@`.
#[track_caller]
fn is_refused(sandbox: &Sandbox, line: &str) {
    #[cfg(unix)]
    let _ = std::os::unix::fs::symlink("in", sandbox.path("link"));
    let links = ["link", "missing/../link"].into_iter().filter(|_| cfg!(unix));
    let before = sandbox.files("in");
    for spelling in ["in", "./in/../in/.", "missing/../in"].into_iter().chain(links) {
        let _ = fs::remove_dir(sandbox.path("missing"));
        let line = line.replace('@', spelling);
        let ran = sandbox.run(&line);
        let reasons = ["is an input", "is already there", "inside the"];
        let explains = reasons.iter().any(|reason| ran.stderr.contains(reason));
        assert!(ran.status == Some(2) && explains, "{line}: {ran:?}");
        let after = sandbox.files("in");
        assert!(before.iter().all(|(name, bytes)| after.get(name) == Some(bytes)), "{line}");
    }
}

#[test]
fn no_output_lands_on_a_source() {
    let sandbox = Sandbox::empty();
    sandbox.ok("sample in");
    sandbox.write("in/warpkit.toml", CONFIG.replace("\"game\"", "\".\""));
    sandbox.write("in/tags.toml", sandbox.ok("tags").stdout);
    // Sources are recognised by content, so they can have any name.
    for name in ["in/sheet.png", "in/cues.json"] {
        sandbox.write(name, sandbox.read("in/VIDEO/TEX/BINTA.VTX"));
    }
    let wave = sandbox.ok("extract in 0x0A000246 -o elsewhere").stdout;
    sandbox.write(&wave.trim().replace("elsewhere", "in"), sandbox.read("in/sheet.png"));
    for line in [
        "render in portal --size 8x8 -o @/sheet.png",
        "render in portal pad --size 8x8 -o @/sheet.png",
        "render in portal --frames 0..1 -o out.png --audio @/client_portal.dat",
        "render in portal --frames 0..1 -o out.png --tags in/tags.toml --audio @/tags.toml",
        "timeline in portal -o @/cues.json",
        "extract in 0x0A000246 -o @",
        "slice in portal -o @",
        "slice in warp -o @",
        "build -c in --depfile @/client_portal.dat",
        "build -c in --depfile @/warpkit.toml",
    ] {
        is_refused(&sandbox, line);
    }
    sandbox.run("build -c in -o out --depfile out/manifest.json").exits(2).says(&["depfile"]);
}

#[test]
fn no_made_up_archive_lands_on_a_games_own() {
    let sandbox = Sandbox::with_sample();
    let mut real = sandbox.read("game/client_portal.dat");
    real[..256].fill(0);
    sandbox.write("in/client_portal.dat", &real);
    sandbox.write("in/sample/client_portal.dat", &real);
    for line in ["sample @", "sample @ --scale retail", "demo -o @", "slice game portal -o @"] {
        is_refused(&sandbox, line);
    }
}

#[test]
fn no_output_lands_on_a_picture_or_a_trace() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game portal --size 16x12 -o one/a.png");
    sandbox.ok("render game pad --size 16x12 -o two/a.png");
    sandbox.ok("timeline portal -o in/trace.jsonl");
    for name in ["a.png", "side-by-side.png", "report.json"] {
        sandbox.write(&format!("in/{name}"), sandbox.read("one/a.png"));
    }
    let black = warpkit_scene::Image::filled(16, 12, [0, 0, 0, 255]);
    for name in ["in/mask/runners-up.png", "in/mask/a.png"] {
        sandbox.write(name, warpkit_export::png(&black).unwrap());
    }
    for line in [
        "render game portal --size 8x8 --backdrop in/a.png -o @/a.png",
        "timeline portal --check in/trace.jsonl -o @/trace.jsonl",
        "diff in/a.png two/a.png -o @/a.png",
        "diff two in -o @",
        "diff one two --mask-image in/mask/a.png -o @/mask",
        "diff one/a.png two/a.png --mask-image in/mask/a.png -o @/mask/a.png",
        "diff one/a.png in/report.json --report @",
        "fit game pad in/side-by-side.png --vary time=0..0 -o @",
        "fit game pad one/a.png --vary time=0..0 --mask-image in/mask/runners-up.png -o @/mask",
    ] {
        is_refused(&sandbox, line);
    }
}

#[test]
fn a_report_spares_goldens_and_a_clients_frames() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("render game portal --size 16x12 -o in/actual-frames/client/a.png");
    let case = "case = [{ name = 'client', actual = 'in/actual-frames/client' }]";
    sandbox.write("warpkit.toml", format!("version = 1\ngoldens = 'in/goldens'\n{case}"));
    is_refused(&sandbox, "check -o @");
    // An earlier report's frames are cleared away first.
    sandbox.write("in/report.json", "{}");
    is_refused(&sandbox, "check -o @");
    is_refused(&sandbox, "check -o @/goldens/report");
    sandbox.write("warpkit.toml", format!("goldens = 'in/actual-frames'\n{CONFIG}"));
    is_refused(&sandbox, "check -o @");
}

#[test]
fn a_read_only_source_works_and_stays_as_it_is() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", CONFIG);
    let before = sandbox.files("game");
    let paths = || before.keys().map(|name| sandbox.path(&format!("game/{name}")));
    for path in paths() {
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    let dates = || paths().map(|path| path.metadata().unwrap().modified().unwrap()).collect();
    let then: Vec<_> = dates();
    for line in [
        "verify game",
        "extract game portal warp -o out",
        "slice game portal warp -o slice",
        "build",
        "accept",
        "check",
    ] {
        sandbox.ok(line);
    }
    assert!(sandbox.files("game") == before && dates() == then);
}
