//! Retired rooms, objects that cannot be made, and the holes that a perfect copy has.

use std::collections::BTreeMap;
use std::io::Cursor;

use warpkit_dat::records::{EnvCell, LandBlock, LandBlockInfo, Placed, RecordType, Setup};
use warpkit_dat::{Archive, ArchiveWriter, Id};

use crate::harness::{Sandbox, folder_from};

const INFO: Id = Id(0xA9B4_FFFE);
const FIRST_ROOM: Id = Id(0xA9B4_0100);
const LAST_ROOM: Id = Id(0xA9B4_0102);
const GOLEM: u32 = 0x0200_F000;
const EXTRACT: &str = "extract game cell:0xA9B4FFFE -o out";
const DUNGEON: &str = "out/LandBlockInfo/A9B4FFFE.glb";

pub(crate) fn edit_cells(sandbox: &Sandbox, change: impl FnOnce(&mut BTreeMap<Id, Vec<u8>>)) {
    let archive = Archive::open(sandbox.path("game/client_cell_1.dat")).unwrap();
    let entries = archive.list().entries;
    let mut records = entries.iter().map(|it| (it.id, archive.read(it).unwrap())).collect();
    change(&mut records);
    let header = archive.header().clone();
    drop(archive);
    let mut writer = ArchiveWriter::with_header(Cursor::new(Vec::new()), header).unwrap();
    for (id, bytes) in records {
        writer.add(id, &bytes).unwrap();
    }
    sandbox.write("game/client_cell_1.dat", writer.finish().unwrap().into_inner());
}

fn edit_cell<T: RecordType>(sandbox: &Sandbox, id: Id, change: impl FnOnce(&mut T)) {
    edit_cells(sandbox, |records| {
        let mut record = T::decode(id, &records[&id]).unwrap();
        change(&mut record);
        records.insert(id, record.encode().unwrap());
    });
}

/// Gives the last room an Environment and a neighbour that do not exist.
fn break_last_room(sandbox: &Sandbox) {
    edit_cell(sandbox, LAST_ROOM, |room: &mut EnvCell| {
        (room.environment, room.portals[0].other_cell) = (0x0BAD, 0x0177);
    });
}

fn count_two_rooms(sandbox: &Sandbox) {
    edit_cell(sandbox, INFO, |info: &mut LandBlockInfo| info.cell_count = 2);
}

/// Adds a Setup that has one sound part, and then this one.
fn add_setup(sandbox: &Sandbox, id: Id, part: Id) {
    let setup = Setup { id, parts: vec![Id(0x0100_080B), part].into(), ..Setup::default() };
    sandbox.edit_archive(|records| drop(records.insert(id, setup.encode().unwrap())));
}

fn place_first(sandbox: &Sandbox, object: Placed) {
    edit_cell(sandbox, FIRST_ROOM, |room: &mut EnvCell| room.objects.insert(0, object));
}

fn rooms(sandbox: &Sandbox, file: &str) -> usize {
    let gltf = sandbox.glb(file);
    let nodes = gltf["nodes"].as_array().unwrap().iter();
    nodes.filter(|node| node["extras"]["environment"].is_string()).count()
}

#[test]
fn a_dungeon_is_its_counted_rooms() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(sandbox.ok(EXTRACT).stderr.matches("note").count(), 0);
    count_two_rooms(&sandbox);
    sandbox.ok(EXTRACT).says(&["counts 2 of the 3 rooms", "retired"]);
    assert_eq!(rooms(&sandbox, DUNGEON), 2);
    sandbox.ok("extract game cell:0xA9B40102 -o out");
    assert_eq!(rooms(&sandbox, "out/EnvCell/A9B40102.glb"), 1);
}

#[test]
fn a_counted_room_that_is_absent_gets_a_note() {
    let sandbox = Sandbox::with_sample();
    edit_cells(&sandbox, |records| drop(records.remove(&LAST_ROOM)));
    sandbox.ok(EXTRACT).says(&["counts 3 rooms", "only 2"]);
    sandbox.run("verify game --strict").exits(1).says(&["0xA9B40102"]);
}

#[test]
fn a_broken_room_fails_only_while_it_is_counted() {
    let sandbox = Sandbox::with_sample();
    break_last_room(&sandbox);
    let commands = [
        "verify game --strict",
        "extract game --all -o out",
        "slice game cell:0xA9B4FFFE -o small",
    ];
    for command in commands {
        sandbox.run(command).exits(1).says(&["0x0D000BAD"]);
    }
    count_two_rooms(&sandbox);
    for command in commands {
        sandbox.ok(command).says(&["retired"]);
    }
    sandbox.ok("extract small cell:0xA9B4FFFE -o again");
    assert!(sandbox.read("again/LandBlockInfo/A9B4FFFE.glb") == sandbox.read(DUNGEON));
}

#[test]
fn a_landblock_without_a_count_shows_every_room_that_can_be_made() {
    let sandbox = Sandbox::with_sample();
    edit_cells(&sandbox, |records| drop(records.remove(&INFO)));
    sandbox.ok(EXTRACT).says(&["every stored room"]);
    assert_eq!(rooms(&sandbox, DUNGEON), 3);
    break_last_room(&sandbox);
    sandbox.run("verify game --strict").exits(1);
    // Terrain that says it has no LandBlockInfo proves that the rooms are retired.
    let id = INFO.in_same_landblock(0xFFFF);
    let terrain = LandBlock { id, has_info: 0, terrain: vec![0; 81], heights: vec![0; 81] };
    edit_cells(&sandbox, |records| drop(records.insert(id, terrain.encode().unwrap())));
    sandbox.ok("verify game --strict");
    sandbox.ok("extract game --all -o out").says(&["retired room cell:0xA9B40102"]);
    assert_eq!(rooms(&sandbox, DUNGEON), 2);
}

#[test]
fn an_object_that_cannot_be_made_leaves_a_note_and_no_trace() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(EXTRACT);
    let whole = sandbox.read(DUNGEON);
    add_setup(&sandbox, Id(0x0200_0BAD), Id(0x0100_0BAD));
    sandbox.edit_archive(|records| drop(records.insert(Id(0x0100_0C00), vec![1, 2, 3])));
    for model in [0x0200_0BAD, 0x0100_0C00, 0x0800_0001, 0].map(Id) {
        place_first(&sandbox, Placed { model, ..Placed::default() });
    }
    let mut lost = Placed { model: Id(GOLEM), ..Placed::default() };
    lost.frame.origin[0] = f32::NAN;
    place_first(&sandbox, lost);
    sandbox
        .ok(EXTRACT)
        .says(&["left out", "0x02000BAD", "0x01000C00", "0x08000001", "finite"])
        .says(&["names no model"]);
    assert!(sandbox.read(DUNGEON) == whole);
}

#[test]
fn the_holes_that_retail_has_are_not_blamed_on_the_copy() {
    let (sandbox, model) = (Sandbox::with_sample(), Id(0x0200_1C4F));
    add_setup(&sandbox, model, Id(0x0100_4E29));
    place_first(&sandbox, Placed { model, ..Placed::default() });
    sandbox.edit_record(GOLEM, |setup: &mut Setup| setup.default_motion_table = Id(0x0900_0085));
    let phrases = ["absent in retail too", "0x01004E29", "0x09000085"];
    sandbox.ok("verify game --strict").says(&phrases).says(&[" 0 absent"]);
    sandbox.ok("extract game --all -o out").says(&phrases);
    sandbox.ok("slice game cell:0xA9B4FFFE -o small").says(&phrases);
    assert!(sandbox.path("out/Setup/0200F000.glb").exists());
    sandbox.run("extract game 0x02001C4F -o out").exits(1).says(&phrases[..2]);

    add_setup(&sandbox, model, Id(0x0100_4E2A));
    sandbox.run("verify game --strict").exits(1).says(&[" 1 absent"]);
    sandbox.run("extract game --all -o out").exits(1).says(&["0x01004E2A"]);
}

#[test]
#[ignore = "needs the cases beside the reference data that WARPKIT_CONFORMANCE names"]
fn the_rules_hold_on_archives_that_were_written_elsewhere() {
    let sandbox = Sandbox::empty();
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("../cases/rules"), "rules");
    sandbox.ok("extract rules/retired cell:0x0007FFFE -o out").says(&["retired"]);
    assert_eq!(rooms(&sandbox, "out/LandBlockInfo/0007FFFE.glb"), 1);
    for (id, count) in [("0002FFFE", 3), ("0003FFFE", 2)] {
        sandbox.ok(&format!("extract rules/holes cell:0x{id} -o out")).says(&["left out"]);
        assert_eq!(rooms(&sandbox, &format!("out/LandBlockInfo/{id}.glb")), count);
    }
    sandbox.ok("verify rules/holes --strict").says(&["absent in retail too"]);
    sandbox.ok("extract rules/holes --all -o out").says(&["absent in retail too"]);
}
