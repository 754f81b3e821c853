//! The viewer's page in a browser. Each test starts a server, and the journey of the given name in
//! `outside/viewer.js` goes through it as a user would.

use crate::harness::Sandbox;
use crate::viewer::Server;

#[track_caller]
fn visit(sandbox: &Sandbox, source: &str, journey: &str) {
    let server = Server::start(sandbox, source);
    sandbox.node("viewer.js", &[journey, &server.address]).exits(0);
}

/// Checks that the command and the case which a journey copied both give the picture that it saw.
#[track_caller]
fn check_copies(sandbox: &Sandbox, source: &str, name: &str) {
    let text = |ending| String::from_utf8(sandbox.read(&format!("seen/{name}.{ending}"))).unwrap();
    let picture = format!("seen/{name}.png");

    let command = text("sh");
    sandbox.paste(&command).exits(0);
    let (_, output) = command.rsplit_once(" -o ").expect("the command names its output");
    let written = sandbox.read(output.trim().trim_matches('\''));
    assert!(written == sandbox.read(&picture), "{command} gives another picture");

    let case = text("toml");
    let before = sandbox.files("");
    let config = format!(
        "version = 1\ngoldens = 'goldens-{name}'\n[sources.game]\npath = '{source}'\n{case}"
    );
    sandbox.write("warpkit.toml", config);
    sandbox.ok("accept");
    sandbox.ok("check");
    let mut added = sandbox.files("").into_keys().filter(|path| !before.contains_key(path));
    let golden = added.find(|path| path.ends_with(".png")).expect("a golden was written");
    assert!(sandbox.image(&golden) == sandbox.image(&picture), "{case} gives another picture");
}

#[track_caller]
fn visit_sample(journey: &str, pictures: &[&str]) {
    let sandbox = Sandbox::with_sample();
    visit(&sandbox, "game", journey);
    for name in pictures {
        check_copies(&sandbox, "game", name);
    }
}

#[track_caller]
fn visit_reference(folder: &str, pictures: &[&str]) {
    let sandbox = Sandbox::with_reference(folder);
    visit(&sandbox, folder, "everyType");
    for name in pictures {
        check_copies(&sandbox, folder, name);
    }
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn searching_and_links_lead_from_asset_to_asset() {
    visit_sample("browsing", &[]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_gallery_of_800_000_scrolls_truly_and_keeps_its_place() {
    visit_sample("longList", &[]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_dragged_model_skips_stale_pictures_and_can_be_copied() {
    visit_sample("model", &["model"]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_dressed_character_plays_a_script_and_can_be_copied() {
    visit_sample("character", &["character"]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn a_channel_of_an_image_can_be_enlarged_and_copied() {
    visit_sample("image", &["image"]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn the_map_opens_a_place_that_can_be_copied() {
    visit_sample("map", &["place"]);
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn effects_can_be_tuned_compared_with_a_capture_and_copied() {
    visit_sample("effects", &["warp", "portal"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Node.js and Chromium"]
fn markup_in_a_name_is_text_and_a_damaged_record_spoils_only_its_own_page() {
    let sandbox = Sandbox::with_sample();
    let geometry = sandbox.read("game/VIDEO/GEO/TSPHERE.BGF");
    sandbox.write("game/VIDEO/GEO/<img src=x onerror=alert(1)>.BGF", geometry);
    sandbox.edit_archive(|records| {
        records.get_mut(&warpkit_dat::Id(0x0200_F000)).unwrap().truncate(30);
    });
    visit(&sandbox, "game", "oddAndDamaged");
    check_copies(&sandbox, "game", "odd");
}

#[test]
#[ignore = "needs Node.js and Chromium, and the reference data"]
fn every_type_of_the_reference_archives_has_a_page() {
    visit_reference("dat", &["Setup", "RenderSurface"]);
}

#[test]
#[ignore = "needs Node.js and Chromium, and the reference data"]
fn every_type_of_the_reference_tables_has_a_page() {
    visit_reference("tables", &["Setup", "Font"]);
}

#[test]
#[ignore = "needs Node.js and Chromium, and the reference data"]
fn every_type_of_the_reference_world_has_a_page() {
    visit_reference("world", &["Setup"]);
}
