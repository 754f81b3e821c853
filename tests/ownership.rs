//! We change or delete only what we can prove is ours and stale.

use crate::harness::{Sandbox, flat_png, repository};

const HEAD: &str = "version = 1\nsources.game.path = 'game'\n";
const CLIENT: &str = "[[case]]\nname = 'client'\nactual = 'frames'\n";

fn pad(name: &str) -> String {
    format!("[[case]]\nname = '{name}'\nasset = 'pad'\nsize = '8x8'\n")
}

fn wave(name: &str, id: &str) -> String {
    format!("[[asset]]\nname = '{name}'\nasset = '{id}'\n")
}

fn project(tables: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", format!("{HEAD}{tables}"));
    sandbox
}

fn write_frames(sandbox: &Sandbox, count: u8, shade: u8) {
    let _ = std::fs::remove_dir_all(sandbox.path("frames"));
    for frame in 0..count {
        sandbox.write(&format!("frames/f{frame}.png"), flat_png(shade + frame));
    }
}

#[test]
fn pruning_spares_pictures_that_are_not_goldens() {
    let sandbox = project(&format!("goldens = '.'\n{}{}", pad("kept"), pad("gone")));
    sandbox.ok("accept");
    sandbox.ok("render game pad --size 8x8 -o docs/logo.png");
    sandbox.ok("extract game 0x05000E0F -o art");
    sandbox.write("gone/photo.jpg", "a photo");
    sandbox.write("warpkit.toml", format!("{HEAD}goldens = '.'\n{}", pad("kept")));
    let mut expected = sandbox.files("");
    expected.remove("gone/time_0.png").unwrap();
    sandbox.ok("accept --prune").says(&["docs/logo.png", "are not goldens"]);
    assert!(sandbox.files("") == expected);
}

#[test]
fn two_configs_spare_each_others_goldens_and_assets() {
    let sandbox = Sandbox::with_sample();
    let head = "version = 1\ngoldens = '../goldens'\noutput = '../assets'\nsources.game.path = '../game'\n";
    for (name, id) in [("a", "0x0A000245"), ("b", "0x0A000246")] {
        let cues = format!("[[case]]\nname = '{name}-cues'\nasset = 'pad'\ntimeline = true\n");
        sandbox.write(
            &format!("{name}/warpkit.toml"),
            [head, &pad(name), &cues, &wave(name, id)].concat(),
        );
        sandbox.ok(&format!("accept -c {name} --prune"));
        sandbox.ok(&format!("build -c {name}"));
    }
    let before = (sandbox.files("goldens"), sandbox.files("assets"));
    assert_eq!((before.0.len(), before.1.len()), (4, 3));
    for command in ["check", "accept --prune", "build"] {
        sandbox.ok(&format!("{command} -c a"));
    }
    sandbox.write(
        "b/warpkit.toml",
        [head, &pad("a"), "times = [0]\nset.color = '1,0,0'\n", &wave("a", "0x0A000246")].concat(),
    );
    sandbox.run("accept -c b").exits(1).says(&["another case of this name"]);
    sandbox.run("build -c b").exits(2).says(&["another config"]);
    assert!(before == (sandbox.files("goldens"), sandbox.files("assets")));
}

#[test]
fn a_sibling_config_keeps_goldens_that_the_release_wrote() {
    let sandbox = project(&pad("mine"));
    sandbox.copy_in(&repository().join("tests/release/v1/frames/warp"), "goldens/warp");
    sandbox.write("other.toml", format!("{HEAD}{}", pad("warp")));
    assert_eq!(sandbox.ok("accept --prune --json").json()["pruned"], serde_json::json!([]));
    sandbox.remove("other.toml");
    sandbox.ok("accept --prune");
    assert!(!sandbox.path("goldens/warp").exists());
}

#[test]
fn nothing_is_pruned_after_a_run_that_failed() {
    let sandbox = project(&pad("old"));
    sandbox.ok("accept");
    sandbox.write("warpkit.toml", format!("{HEAD}{CLIENT}"));
    sandbox.run("accept --prune").exits(1).says(&["nothing is pruned"]);
    assert!(sandbox.path("goldens/old/time_0.png").exists());
}

#[test]
fn an_old_report_neither_reverts_nor_deletes_newer_goldens() {
    let sandbox = project(CLIENT);
    write_frames(&sandbox, 3, 10);
    sandbox.ok("accept");
    write_frames(&sandbox, 2, 20);
    sandbox.run("check -o old").exits(1);
    write_frames(&sandbox, 3, 30);
    sandbox.ok("accept");
    sandbox.write("goldens/later/a.png", sandbox.read("goldens/client/f0.png"));
    let before = sandbox.files("goldens");
    sandbox.run("accept --from old --prune").exits(1).says(&["newer than the report"]);
    assert!(sandbox.files("goldens") == before);
}

#[test]
fn a_picture_in_a_goldens_place_is_never_replaced() {
    for name in ["goldens/client/f0.png", "goldens/client/f0.bmp"] {
        let sandbox = project(CLIENT);
        write_frames(&sandbox, 1, 10);
        sandbox.write(name, flat_png(99));
        let before = sandbox.files("goldens");
        sandbox.run("accept --prune").exits(1).says(&[&name[15..], "captures"]);
        assert!(sandbox.files("goldens") == before);
        assert!(!sandbox.run("check").exits(1).stdout.contains("warpkit accept"));
    }
}

#[test]
#[cfg(unix)]
fn nothing_is_written_or_removed_through_a_link() {
    let sandbox = project(&[pad("c"), wave("fx/a", "0x0A000245")].concat());
    sandbox.ok("accept");
    std::fs::rename(sandbox.path("goldens/c"), sandbox.path("outside")).unwrap();
    let before = sandbox.files("outside");
    for link in ["goldens/old", "assets/fx", "warpkit-report/actual-frames"] {
        std::fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("../outside", sandbox.path(link)).unwrap();
    }
    sandbox.run("check").exits(2).says(&["as a link"]);
    sandbox.run("build").exits(2).says(&["as a link"]);
    std::os::unix::fs::symlink(".", sandbox.path("goldens/latest")).unwrap();
    sandbox.ok("accept --prune");
    sandbox.ok("accept --prune");
    assert!(sandbox.files("outside") == before && sandbox.path("goldens/c/time_0.png").exists());
}

#[test]
fn a_report_leaves_other_tools_files_alone() {
    let sandbox = project(&pad("c"));
    sandbox.write("reports/actual-frames/notes.png", flat_png(1));
    sandbox.run("check -o reports").exits(1);
    sandbox.ok("accept --from reports");
    sandbox.ok("check -o reports");
    assert_eq!(Vec::from_iter(sandbox.files("reports/actual-frames").into_keys()), ["notes.png"]);
    for form in ["report.json", "junit.xml", "summary.md", "report.html"] {
        sandbox.write(&format!("{form}.d/{form}"), "{\"mine\": 1}");
        sandbox.run(&format!("check -o {form}.d")).exits(2).says(&["not part of a warpkit report"]);
        sandbox.run(&format!("diff goldens goldens --report {form}.d")).exits(2);
        assert_eq!(
            Vec::from_iter(sandbox.files(&format!("{form}.d")).into_values()),
            [b"{\"mine\": 1}"]
        );
    }
}

#[test]
fn a_report_of_the_release_is_cleared_and_replaced() {
    let sandbox = project(&pad("c"));
    sandbox.copy_in(&repository().join("tests/release/v1/report"), "report");
    sandbox.ok("accept");
    sandbox.ok("check -o report");
    assert!(sandbox.files("report/actual-frames").is_empty());
}

#[test]
fn build_keeps_a_file_that_was_edited_or_was_there_first() {
    let sandbox = project(&wave("a", "0x0A000245"));
    sandbox.ok("build");
    let built = sandbox.read("assets/a.wav");
    sandbox.write("assets/a.wav", "the artist's own");
    sandbox.run("build").exits(2).says(&["a.wav", "interrupted build"]);
    assert_eq!(sandbox.read("assets/a.wav"), b"the artist's own");

    sandbox.write("other/a.wav", &built);
    sandbox.ok("build -o other");
    sandbox.ok("build -o other");
    sandbox.write("warpkit.toml", format!("{HEAD}{}", wave("b", "0x0A000245")));
    sandbox.ok("build -o other").says(&["was there before any build"]);
    assert_eq!(sandbox.read("other/a.wav"), built);

    sandbox.write(
        "warpkit.toml",
        [HEAD, &wave("t", "portal"), &wave("T_enter", "0x0A000246")].concat(),
    );
    sandbox.run("build -o twins").exits(2).says(&["one file on Windows"]);
}

#[test]
fn a_depfile_replaces_only_a_depfile() {
    let sandbox = project(&[pad("c"), wave("a", "0x0A000245")].concat());
    sandbox.ok("accept");
    sandbox.write("Makefile", "all: assets/manifest.json\n");
    let before = sandbox.files("");
    for file in ["goldens/c/time_0.png", "Makefile", "game/client_cell_1.dat"] {
        sandbox.run(&format!("build --source game/client_portal.dat --depfile {file}")).exits(2);
        assert!(sandbox.files("") == before);
    }
    sandbox.ok("build --depfile a.d");
    sandbox.ok("build --depfile a.d --source game/client_portal.dat");
}

#[test]
fn the_sample_a_slice_and_the_demo_spare_each_other_and_the_users_files() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("slice game portal -o ci");
    sandbox.ok("sample second");
    sandbox.write("project/portal.png", "mine");
    let before = sandbox.files("");
    for line in ["sample ci", "slice game portal -o second", "demo -o project"] {
        sandbox.run(line).exits(2).says(&["is already there"]);
        assert!(sandbox.files("") == before, "{line}");
    }
}

#[test]
fn a_slice_follows_its_source_and_clears_what_it_no_longer_needs() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("slice game warp cell:0xA9B4FFFE -o ci");
    let mut image = sandbox.read("game/VIDEO/TEX/BINTA.VTX");
    image[5000] ^= 0xFF;
    sandbox.write("game/VIDEO/TEX/BINTA.VTX", &image);
    sandbox.ok("slice game warp 0x0A000245 --time-of-day night -o ci");
    assert_eq!(sandbox.read("ci/VIDEO/TEX/BINTA.VTX"), image);
    assert!(
        !sandbox.path("ci/VIDEO/MAT/DAY").exists()
            && !sandbox.path("ci/client_cell_1.dat").exists()
    );
    sandbox.write("ci/VIDEO/TEX/BINTA.VTX", "edited");
    sandbox.run("slice game warp -o ci").exits(2).says(&["BINTA.VTX"]);
}

#[test]
fn a_crashed_clients_goldens_survive_the_suggested_command() {
    let sandbox = project(&[CLIENT, &pad("drawn")].concat());
    write_frames(&sandbox, 10, 10);
    sandbox.ok("accept client");
    write_frames(&sandbox, 4, 10);
    let next =
        sandbox.run("check --json").exits(1).json()["next_command"].as_str().unwrap().to_owned();
    sandbox.ok(next.strip_prefix("warpkit ").unwrap());
    assert_eq!(sandbox.files("goldens").len(), 11);
    let ran = sandbox.run("check").exits(1).says(&["may have stopped early"]);
    assert!(!ran.stdout.contains("--prune"));
}

#[test]
#[cfg(unix)]
fn the_suggested_command_can_be_pasted_and_keeps_the_selection_and_the_source() {
    let sandbox = project(&[pad("-a b"), "times = [0, 1]\n".into(), pad("other")].concat());
    std::fs::rename(sandbox.path("game"), sandbox.path("Asheron's=Call")).unwrap();
    for folder in ["my $HOME", "a`date`", "a\"b\\", "-x", "tab\there"] {
        let mut check = sandbox.command("check --json");
        check.args([
            "--source",
            "./Asheron's=Call",
            &format!("--report={folder}"),
            "--",
            "-a*/time_1",
        ]);
        let report = crate::harness::Ran::of(&mut check).exits(1).json();
        sandbox.paste(report["next_command"].as_str().unwrap()).exits(0);
        assert_eq!(Vec::from_iter(sandbox.files("goldens").into_keys()), ["-a b/time_1.png"]);

        sandbox.write("goldens/-a b/time_1.png", "not a picture");
        let report = crate::harness::Ran::of(&mut check).exits(1).json();
        let again = sandbox.paste(report["next_command"].as_str().unwrap());
        again.exits(1).says(&["1 case, 1 failed", "time_1.png"]);
        sandbox.remove("goldens/-a b/time_1.png");
    }
}

#[test]
fn a_report_clears_no_golden_from_a_folder_of_pictures() {
    let sandbox = project(&format!("goldens = 'pictures'\n{}", pad("c")));
    sandbox.ok("accept");
    sandbox.run("check -o .").exits(2);
    sandbox.write("a.png", flat_png(1));
    sandbox.ok("diff a.png a.png --report .");
    sandbox.ok("check");
}

#[test]
fn no_suggestion_prunes_a_renamed_clients_frames_or_a_users_cue_sheet() {
    let sandbox = project(CLIENT);
    write_frames(&sandbox, 5, 10);
    sandbox.ok("accept");
    sandbox.ok("timeline portal -o goldens/notes/timeline.json");
    sandbox.write("warpkit.toml", format!("{HEAD}{}", CLIENT.replace("'client'", "'renamed'")));
    write_frames(&sandbox, 2, 10);
    for _ in 0..2 {
        let report = sandbox.run("check --json").exits(1).json();
        sandbox.run(&report["next_command"].as_str().unwrap()["warpkit".len()..]);
    }
    assert_eq!(sandbox.files("goldens/client").len(), 5);
    sandbox.ok("accept --prune");
    assert!(sandbox.path("goldens/notes/timeline.json").exists());
}

#[test]
fn build_knows_its_text_files_after_a_checkout_with_crlf() {
    let sandbox = project("[[asset]]\nname = 'cues'\nasset = 'warp'\ntimeline = true\n");
    sandbox.ok("build");
    let built = sandbox.files("assets");
    for (name, bytes) in &built {
        sandbox
            .write(&format!("assets/{name}"), String::from_utf8_lossy(bytes).replace('\n', "\r\n"));
    }
    sandbox.ok("build");
    assert!(sandbox.files("assets") == built);
}
