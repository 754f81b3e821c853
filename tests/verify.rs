//! `verify` tells absent from corrupt from unsupported, and says where.

use std::io::Cursor;

use serde_json::{Value, json};
use warpkit_dat::records::{GfxObj, Palette, RenderSurface, Setup};
use warpkit_dat::{Archive, ArchiveKind, ArchiveWriter, Entry, Id, PixelFormat};

use crate::harness::Sandbox;
use crate::portal::{TUNNEL_MESH, WALL};

const PORTAL: &str = "game/client_portal.dat";
const WALL_IMAGE: u32 = 0x0600_4D8C;

#[track_caller]
fn only_finding(sandbox: &Sandbox, status: i32) -> Value {
    let findings = sandbox.run("verify game --json").exits(status).json()["findings"].take();
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings:#}");
    findings[0].clone()
}

fn entry(sandbox: &Sandbox, id: u32) -> Entry {
    Archive::open(sandbox.path(PORTAL)).unwrap().find(Id(id)).unwrap().unwrap()
}

fn patch(sandbox: &Sandbox, offset: u32, word: u32) {
    let mut bytes = sandbox.read(PORTAL);
    bytes[offset as usize..][..4].copy_from_slice(&word.to_le_bytes());
    sandbox.write(PORTAL, bytes);
}

fn retail_row(report: &Value, subject: &str, field: &str) -> Value {
    let mut rows = report["retail"].as_array().unwrap().iter();
    rows.find(|row| row["subject"] == subject && row["field"] == field).unwrap().clone()
}

#[test]
fn the_sample_is_whole_even_without_its_high_resolution_archive() {
    let sandbox = Sandbox::with_sample();
    let report = sandbox.ok("verify game --strict --json").json();
    assert_eq!((&report["findings"], &report["warnings"]), (&json!([]), &json!([])));
    assert_eq!(report["pod_tree"]["times_of_day"], json!(["day", "night"]));
    sandbox.remove("game/client_highres.dat");
    sandbox.ok("verify game --strict").says(&["not checked without client_highres.dat"]);
}

#[test]
fn a_hole_fails_only_when_strict() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| drop(records.remove(&Id(TUNNEL_MESH))));
    let found = only_finding(&sandbox, 0);
    let expected = ["absent", "0x0100080B", "Setup 0x02000306"];
    assert_eq!(["verdict", "id", "referrer"].map(|key| found[key].clone()), expected);
    sandbox.run("verify game --strict").exits(1).says(&["failed: 0 corrupt, 1 absent"]);
}

#[test]
fn a_corrupt_record_is_placed_and_its_referrer_named() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| records.get_mut(&Id(TUNNEL_MESH)).unwrap()[17] = 9);
    let found = only_finding(&sandbox, 1);
    let expected = ["corrupt", "0x0100080B", "Setup 0x02000306"];
    assert_eq!(["verdict", "id", "referrer"].map(|key| found[key].clone()), expected);
    assert_eq!(found["offset"], entry(&sandbox, TUNNEL_MESH).offset);
    assert_eq!(found["record_offset"], 17);
}

#[test]
fn records_that_decode_but_could_not_be_imported_are_corrupt() {
    let fails = |problem: &str, damage: &dyn Fn(&Sandbox)| {
        let sandbox = Sandbox::with_sample();
        damage(&sandbox);
        sandbox.run("verify game").exits(1).says(&[problem]);
    };
    fails("uses vertex 60000", &|it| {
        it.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| mesh.polygons[3].vertices[1] = 60_000);
    });
    fails("surface index 2, expected one below 2", &|it| {
        it.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| mesh.polygons[3].positive_surface = 2);
    });
    fails("(Surface), expected that of a GfxObj", &|it| {
        it.edit_record(0x0200_0306, |setup: &mut Setup| setup.parts[0] = Id(WALL));
    });
    fails("bytes of pixels", &|it| {
        it.edit_record(WALL_IMAGE, |image: &mut RenderSurface| image.width += 1);
    });
    fails("found palette index", &|it| {
        it.edit_record(0x0400_0001, |palette: &mut Palette| palette.colors.truncate(1));
    });
}

#[test]
fn what_has_no_decoder_never_fails() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| drop(records.insert(Id(0x4000_1001), vec![1, 2, 3])));
    sandbox.edit_record(WALL_IMAGE, |image: &mut RenderSurface| image.format = PixelFormat(240));
    assert_eq!(only_finding(&sandbox, 0)["verdict"], "unsupported");
    sandbox.ok("verify game --strict").says(&["FontLocal (1)", "pixel format 240"]);
}

#[test]
fn broken_and_crossed_chains_are_corrupt() {
    let sandbox = Sandbox::with_sample();
    let (mesh, image) = (entry(&sandbox, TUNNEL_MESH), entry(&sandbox, WALL_IMAGE));
    patch(&sandbox, mesh.offset, 0);
    assert_eq!(only_finding(&sandbox, 1)["offset"], mesh.offset);
    // Any bytes are valid audio samples, so only the shared blocks give this away.
    sandbox.remove(PORTAL);
    sandbox.ok("sample game");
    patch(&sandbox, entry(&sandbox, 0x0A00_0246).offset, image.offset);
    sandbox.run("verify game").exits(1).says(&[
        "Wave 0x0A000246",
        "shares this block",
        "2 corrupt",
    ]);
}

#[test]
fn a_bad_free_list_is_only_a_warning() {
    let sandbox = Sandbox::with_sample();
    patch(&sandbox, 0x154, entry(&sandbox, TUNNEL_MESH).offset);
    sandbox.ok("verify game --strict").says(&["warning", "the free list is wrong"]);
}

#[test]
fn archives_that_are_cut_short_or_do_not_open_are_corrupt_and_leave_no_holes() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("game/client_local_English.dat", "not found");
    assert!(only_finding(&sandbox, 1)["file"].as_str().unwrap().ends_with("English.dat"));
    sandbox.write(PORTAL, &sandbox.read(PORTAL)[..40_000]);
    sandbox.run("verify game").exits(1).says(&["cut short", "the directory", " 0 absent"]);
}

#[test]
fn a_pod_tree_is_checked_for_every_time_of_day() {
    let sandbox = Sandbox::with_sample();
    let library = sandbox.read("game/VIDEO/MAT/NIGHT/BTFX.BMF");
    sandbox.write("game/VIDEO/MAT/NIGHT/BTFX.BMF", &library[..library.len() - 5]);
    let found = only_finding(&sandbox, 1);
    assert!(found["file"].as_str().unwrap().contains("NIGHT"));
    assert_eq!(found["referrer"], "VIDEO/GEO/TSPHERE.BGF");
    sandbox.remove("game/VIDEO/MAT/NIGHT/BTFX.BMF");
    sandbox.write("game/VIDEO/MAT/NIGHT/OTHER.BMF", library);
    assert_eq!(only_finding(&sandbox, 0)["verdict"], "absent");
    sandbox.run("verify game --strict").exits(1).says(&["BTFX.BMF", "night"]);
    sandbox.ok("verify game --strict --time-of-day day");
}

#[test]
fn a_model_without_its_tree_has_absent_materials() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("alone/TSPHERE.BGF", sandbox.read("game/VIDEO/GEO/TSPHERE.BGF"));
    sandbox.run("verify alone/TSPHERE.BGF --strict").exits(1).says(&["0 corrupt, 1 absent"]);
}

#[test]
fn retail_values_match_differ_or_are_absent() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| drop(records.remove(&Id(0x1300_0000))));
    let report = sandbox.run("verify game --retail --json").exits(1).json();
    assert_eq!(retail_row(&report, "portal_space", "setup")["status"], "matching");
    assert_eq!(retail_row(&report, "0x04001737", "present")["status"], "matching");
    assert_eq!(retail_row(&report, "portal", "entries")["status"], "differing");
    assert_eq!(retail_row(&report, "0x13000000", "name")["status"], "absent");
    assert_eq!(retail_row(&report, "local", "entries")["status"], "absent");
}

#[test]
fn the_count_of_cells_alone_never_fails() {
    let sandbox = Sandbox::empty();
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), ArchiveKind::Cell).unwrap();
    writer.add(Id::ITERATION, [982, -982, 1].map(i32::to_le_bytes).as_flattened()).unwrap();
    sandbox.write("game/client_cell_1.dat", writer.finish().unwrap().into_inner());
    let report = sandbox.ok("verify game --retail --json").json();
    assert_eq!(retail_row(&report, "cell", "entries")["status"], "differing");
}

#[test]
fn filler_and_the_language_iteration_vary_and_are_given_in_one_base() {
    let sandbox = Sandbox::empty();
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new()), ArchiveKind::Local).unwrap();
    writer.add(Id::ITERATION, [990, -990, 1].map(i32::to_le_bytes).as_flattened()).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    bytes[0x16C..0x170].copy_from_slice(&0x00AB_1200_u32.to_le_bytes());
    sandbox.write("game/client_local_English.dat", bytes);
    sandbox.run("verify game --retail").says(&[
        "varies among copies: local header/lru: found 0 0 0x00AB1200, expected 0 0 0xCDCDCD00",
        "varies among copies: local iteration: found 990 -990 1, expected 994 -994 1",
    ]);
}

#[test]
fn a_thinned_retail_sample_is_whole_and_repeatable() {
    let sandbox = Sandbox::with_sample();
    let [first, second] = [(); 2].map(|()| {
        let mut file = Cursor::new(Vec::new());
        warpkit_sample::write_retail_portal(&mut file, 200.try_into().unwrap(), |_, _| {}).unwrap();
        file.into_inner()
    });
    assert!(first == second);
    sandbox.write(PORTAL, first);
    sandbox.ok("verify game --strict").says(&["passed: 0 corrupt, 0 absent, 0 unsupported"]);
    sandbox.ok("extract game portal 0x01000001 0x02000001 0x0A000001 -o out");
    // Many holes, so that threads could disagree on their order and referrers.
    sandbox.edit_archive(|records| records.retain(|id, _| id.0 >> 24 != 8));
    let one = sandbox.ok("verify game --json --threads 1").stdout;
    assert_eq!(sandbox.ok("verify game --json --threads 4").stdout, one);
    sandbox.ok("verify game").says(&["more, which --json lists"]);
}

#[test]
fn the_retail_sample_never_replaces_a_games_own_archive() {
    let sandbox = Sandbox::empty();
    sandbox.write(PORTAL, "a game's own");
    sandbox.run("sample game --scale retail").exits(2).says(&["client_portal.dat"]);
    assert_eq!(sandbox.files("game").into_values().collect::<Vec<_>>(), [b"a game's own"]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn the_reference_archives_are_whole() {
    let report = Sandbox::with_reference("dat").ok("verify dat --strict --json").json();
    let records = report["archives"].as_array().unwrap().iter().map(|it| it["records"].clone());
    assert_eq!(records.collect::<Vec<_>>(), [2067, 4, 2007]);
    assert_eq!((&report["findings"], &report["warnings"]), (&json!([]), &json!([])));
}
