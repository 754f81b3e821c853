//! A missing archive, an absent record, a corrupt one and an old archive are four messages.

use warpkit_dat::Id;

use crate::harness::Sandbox;
use crate::portal::TUNNEL_MESH;

const RENDER: &str = "render game portal -o out.png";

#[test]
fn a_missing_archive_is_named() {
    let sandbox = Sandbox::with_sample();
    sandbox.remove("game/client_portal.dat");
    sandbox.run(RENDER).exits(2).says(&["client_portal.dat is missing", "0x25000000", "header"]);
}

#[test]
fn an_absent_record_names_who_wanted_it() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| drop(records.remove(&Id(TUNNEL_MESH))));
    sandbox.run(RENDER).exits(2).says(&[
        "client_portal.dat",
        "0x0100080B",
        "Setup 0x02000306",
        "is absent",
    ]);
    assert!(!sandbox.path("out.png").exists());
}

#[test]
fn a_corrupt_record_names_the_byte() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| records.get_mut(&Id(TUNNEL_MESH)).unwrap()[17] = 9);
    let phrases = [
        "client_portal.dat",
        "0x0100080B",
        "Setup 0x02000306",
        "corrupt at byte 17",
        "found vertex type 9, expected 1",
    ];
    sandbox.run(RENDER).exits(2).says(&phrases);
}

#[test]
fn an_archive_from_before_2005_is_recognised() {
    let sandbox = Sandbox::empty();
    let mut old = vec![0; 2048];
    old[0x12C..0x12E].copy_from_slice(b"BT");
    sandbox.write("game/portal.dat", old);
    sandbox.run(RENDER).exits(2).says(&["portal.dat", "2005", "0x12C"]);
}

#[test]
fn a_download_that_was_cut_short_is_called_so() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/client_portal.dat", &sandbox.read("game/client_portal.dat")[..40_000]);
    sandbox.run(RENDER).exits(2).says(&["client_portal.dat", "cut short"]);
}

#[test]
fn the_sample_never_replaces_a_games_own_archive() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("sample game");
    let mut real = sandbox.read("game/client_portal.dat");
    real[..256].fill(0);
    sandbox.write("game/client_portal.dat", &real);
    sandbox.run("sample game").exits(2).says(&["client_portal.dat"]);
    assert_eq!(sandbox.read("game/client_portal.dat"), real);
}
