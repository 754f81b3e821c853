//! Green means that everything asked for was compared.

use crate::harness::{Sandbox, flat_png};

const HEAD: &str = "version = 1\nsources.game.path = 'game'\n";
const PAD: &str = "[[case]]\nname = 'c'\nasset = 'pad'\nsize = '8x8'\n";
const CLIENT: &str = "version = 1\n[[case]]\nname = 'c'\nactual = 'frames'\n";

fn accepted(tables: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", format!("{HEAD}{tables}"));
    sandbox.ok("accept");
    sandbox
}

#[test]
fn no_case_is_compared_with_itself() {
    let sandbox = Sandbox::empty();
    sandbox.write("frames/c/a.png", flat_png(1));
    for keys in [
        "goldens = 'frames'\n[[case]]\nactual = 'frames/c'",
        "[[case]]\nactual = 'frames'\ncaptures = './frames/c'",
    ] {
        sandbox.write("warpkit.toml", format!("version = 1\n{keys}\nname = 'c'"));
        sandbox.run("check").exits(2).says(&["compared with itself"]);
    }
    sandbox.write("warpkit.toml", CLIENT.replace("frames", "frames/c"));
    std::fs::create_dir_all(sandbox.path("goldens/c")).unwrap();
    std::fs::hard_link(sandbox.path("frames/c/a.png"), sandbox.path("goldens/c/a.png")).unwrap();
    sandbox.run("check").exits(1).says(&["compared with itself"]);
    sandbox.ok("diff frames frames").says(&["compared with itself"]);
}

#[test]
fn no_name_that_selects_nothing_passes() {
    let sandbox = accepted(&format!(
        "{PAD}times = [0, 1]\n[[case]]\nname = 't'\nasset = 'pad'\ntimeline = true"
    ));
    sandbox.ok("check */time_0 t/timeline");
    for names in ["c/time_0 c/time_1.0", "t/nosuch", "*/nosuch"] {
        sandbox.run(&format!("check {names}")).exits(2).says(&["selects no frame"]);
        sandbox.run(&format!("accept {names}")).exits(2);
    }
    sandbox.run("check */nosuch --shard 1/2").exits(2);
    sandbox.ok("check */time_0 --shard 2/2");
    sandbox.ok("check c");
    sandbox.run("accept t --from warpkit-report").exits(2);
    sandbox.ok("check --shard 3/4").says(&["this shard has no case"]);
    sandbox.write("goldens/old/a.png", sandbox.read("goldens/c/time_0.png"));
    sandbox.run("check *").exits(1).says(&["belongs to no case"]);
}

#[test]
fn a_run_that_cannot_start_leaves_no_old_pass() {
    let sandbox = accepted(PAD);
    for line in
        ["check nosuch", "check --shard 5/4", "check --source nowhere", "check -c nosuch.toml"]
    {
        sandbox.ok("check");
        sandbox.run(line).exits(2);
        assert!(!sandbox.path("warpkit-report/summary.md").exists(), "{line}");
    }
    sandbox.ok("diff goldens goldens --report out");
    sandbox.run("diff goldens nowhere --report out").exits(2);
    assert!(!sandbox.path("out/report.json").exists());
}

#[test]
fn a_mistake_in_the_config_exits_2() {
    let sandbox = Sandbox::with_sample();
    for key in [
        "fps = 0",
        "fps = nan",
        "world = 'nosuch'",
        "backdrop = 'nosuch.png'",
        "mask_image = 'nosuch.png'",
        "captures = 'nosuch'",
        "times = []",
        "times = [1, 1]",
        "times = [-1]",
        "crop = [0, 0, 9, 9]",
        "clips = ['03000101']",
        "fps = 10\nset.time = 1",
    ] {
        sandbox.write("warpkit.toml", format!("{HEAD}{PAD}{key}"));
        sandbox.run("check").exits(2);
    }
    for keys in [
        "asset = 'nosuch'",
        "asset = 'pad'",
        "asset = '0x0A000245'\nset.a = 1",
        "scenario = 'nosuch.toml'",
    ] {
        sandbox.write("warpkit.toml", format!("{HEAD}[[asset]]\nname = 'a'\n{keys}"));
        sandbox.run("build").exits(2);
    }
}

#[test]
fn no_file_is_skipped_without_a_word() {
    let sandbox = Sandbox::empty();
    let deep = "1/2/3/4/5/6/7/8/9/10/deep.png";
    for name in ["a.png", "movie.gif", ".hidden.png", deep] {
        sandbox.write(&format!("frames/{name}"), flat_png(1));
    }
    sandbox.write("warpkit.toml", CLIENT);
    sandbox.ok("accept").says(&["2 goldens written"]);
    sandbox.ok("check").says(&["movie.gif", ".hidden.png"]);
    sandbox.ok("diff goldens/c frames").says(&["movie.gif"]);
    sandbox.remove(&format!("frames/{deep}"));
    sandbox.run("diff goldens/c frames").exits(1);
}

#[test]
fn a_mask_among_the_goldens_is_not_an_orphan() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("goldens/c/mask.png", flat_png(0));
    sandbox.write("warpkit.toml", format!("{HEAD}{PAD}mask_image = 'goldens/c/mask.png'"));
    sandbox.ok("accept --prune");
    sandbox.ok("check");
}

#[test]
#[cfg(unix)]
fn a_frame_that_windows_cannot_hold_is_one_failure() {
    let sandbox = Sandbox::empty();
    let long = format!("{}.png", "n".repeat(251));
    for name in ["ok.png", &long, "shot 12:30:01.png", "aux.png"] {
        sandbox.write(&format!("frames/{name}"), flat_png(1));
    }
    sandbox.write("warpkit.toml", CLIENT);
    sandbox.run("accept").exits(1).says(&["shot 12:30:01.png", "aux.png", "Rename the frame"]);
    assert_eq!(Vec::from_iter(sandbox.files("goldens/c").into_keys()), [&long, "ok.png"]);
}

#[test]
#[cfg(unix)]
fn the_temporary_folder_is_named_when_it_is_at_fault() {
    let sandbox = accepted(PAD);
    let ran =
        crate::harness::Ran::of(sandbox.command("accept").env("TMPDIR", sandbox.path("nowhere")));
    ran.exits(2).says(&["temporary folder", "TMPDIR"]);
}

#[test]
#[ignore = "needs GNU make"]
fn make_sees_each_input_of_the_depfile_and_comes_to_rest() {
    use std::time::{Duration, SystemTime};

    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", format!("{HEAD}[[asset]]\nname = 'a'\nasset = '0x0A000245'"));
    sandbox.write("Makefile", "assets/manifest.json:\n\t@echo rebuilt\n-include a.d\n");
    let is_due = || sandbox.paste("make").exits(0).stdout.contains("rebuilt");
    for folder in [
        "a b",
        "a#b",
        "a$b",
        "a:b",
        "100%",
        "a;b",
        "a=b",
        "G (x86)",
        "AC [2017]",
        "a|b",
        "a\\b",
        "a\\ b",
        "A's",
        "a*b",
        "a\tb",
    ] {
        let (archive, build) = (format!("{folder}/client_portal.dat"), || {
            let mut command = sandbox.command("build --depfile a.d --source");
            crate::harness::Ran::of(command.arg(format!("game={folder}"))).exits(0);
        });
        sandbox.write(&archive, sandbox.read("game/client_portal.dat"));
        build();
        assert!(!is_due(), "{folder}");
        let file = std::fs::File::options().write(true).open(sandbox.path(&archive)).unwrap();
        std::thread::sleep(Duration::from_millis(20));
        file.set_modified(SystemTime::now()).unwrap();
        assert!(is_due(), "{folder}");
        build();
        assert!(!is_due(), "{folder} makes the build run for ever");
        sandbox.remove(&archive);
        assert!(is_due(), "{folder}");
    }
}
