//! What differs on Windows. The tests that hold everywhere run everywhere.

use crate::harness::Sandbox;

const PROJECT: &str = "version = 1
[sources.game]
path = 'game'
[[asset]]
name = 'fx/cues'
asset = 'portal'
timeline = true
[[case]]
name = 'tunnel'
asset = 'portal'
size = '32x24'
[[case]]
name = 'cues'
scenario = 'walk.toml'
";

fn project() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox.write("warpkit.toml", PROJECT);
    sandbox.write("walk.toml", "version = 1\nflow = 'warp'\n[[input]]\ntime = 0\ndo = 'death'\n");
    sandbox
}

#[test]
fn a_checkout_with_crlf_line_ends_still_checks_and_builds() {
    let sandbox = project();
    sandbox.ok("accept");
    sandbox.ok("build");
    let built = sandbox.files("assets");
    for (path, bytes) in sandbox.files("") {
        if path.ends_with(".toml") || path.ends_with(".json") {
            sandbox.write(&path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
        }
    }
    sandbox.ok("check");
    sandbox.ok("build");
    assert!(sandbox.files("assets") == built);
}

#[test]
fn paths_may_be_longer_than_260_letters() {
    let sandbox = project();
    let deep = ["a_folder_with_quite_a_long_name"; 10].join("/");
    sandbox.ok(&format!("slice game portal -o {deep}/data"));
    sandbox.ok(&format!("extract {deep}/data portal -o {deep}/out"));
    assert!(sandbox.files(&format!("{deep}/out")).keys().any(|path| path.ends_with(".glb")));
    sandbox.ok("accept");
    sandbox.ok(&format!("check --source {deep}/data --report {deep}/report"));
}

#[cfg(windows)]
mod only_there {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;

    use warpkit_dat::Archive;

    use super::project;
    use crate::harness::{Ran, Sandbox};

    const SHARE_READ: u32 = 1;

    #[test]
    fn a_drive_letter_is_not_taken_for_a_prefix_or_a_name() {
        let sandbox = project();
        sandbox.ok("accept");
        let game = sandbox.path("game").display().to_string();
        assert_eq!(&game[1..3], ":\\");
        for spelling in [game.clone(), game.replace('\\', "/"), game.to_lowercase()] {
            let named = format!("game={spelling}");
            for source in [&spelling, &named] {
                Ran::of(sandbox.command("check --source").arg(source)).exits(0);
            }
            sandbox.write("other.toml", super::PROJECT.replace("'game'", &format!("'{spelling}'")));
            sandbox.ok("build -c other.toml");
        }
    }

    #[test]
    fn an_input_is_spared_in_any_letter_case() {
        let sandbox = Sandbox::with_sample();
        let picture = sandbox.render("game warp --size 8x8");
        let ran = sandbox.run("render game portal --backdrop rendered.png -o RENDERED.PNG");
        ran.exits(2).says(&["is an input"]);
        assert!(sandbox.image("rendered.png") == picture);
    }

    #[test]
    fn a_file_that_another_program_holds_is_kept_and_named() {
        let sandbox = Sandbox::with_sample();
        sandbox.render("game warp --size 8x8");
        let before = sandbox.files("");
        let held =
            File::options().read(true).share_mode(SHARE_READ).open(sandbox.path("rendered.png"));
        let ran = sandbox.run("render game portal --size 8x8 -o rendered.png");
        ran.exits(2).says(&["rendered.png", "another program has it open"]);
        drop(held.unwrap());
        assert!(sandbox.files("") == before);
    }

    /// Whether a mapped file can be replaced depends on the version of Windows.
    #[test]
    fn a_mapped_archive_is_replaced_whole_or_kept_whole() {
        let sandbox = Sandbox::with_sample();
        sandbox.ok("slice game portal -o small");
        let before = sandbox.files("small");
        let mapped = Archive::open(sandbox.path("small/client_portal.dat")).unwrap();
        let ran = sandbox.run("slice game portal 0x0200F000 -o small");
        assert!(mapped.list().damage.is_empty());
        drop(mapped);
        if ran.status != Some(0) {
            ran.exits(2).says(&["another program has it open"]);
            assert!(sandbox.read("small/client_portal.dat") == before["client_portal.dat"]);
            sandbox.ok("slice game portal 0x0200F000 -o small");
        }
        sandbox.render("small 0x0200F000 --size 8x8");
    }
}
