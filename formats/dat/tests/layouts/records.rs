//! Padding, absent sections and flags, and what such records refer to.

use warpkit_dat::records::*;
use warpkit_dat::{Id, Key};

const FRAME: &str = "00000000 00000000 00000000 0000803F 00000000 00000000 00000000";
const SPHERE: &str = "00000000 00000000 00000000 0000803F";
const LEAF: &str = "4641454C 00000000";

/// From hexadecimal, in file order.
pub(crate) fn bytes(parts: &[&str]) -> Vec<u8> {
    let digits = parts.concat().replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// Also checks that the record encodes to the same bytes, and refers to just these keys.
#[track_caller]
pub(crate) fn decode<T: RecordType>(key: &str, parts: &[&str], references: &[&str]) -> T {
    let (key, bytes): (Key, _) = (key.parse().unwrap(), bytes(parts));
    let record = Record::decode(key, &bytes).unwrap();
    assert_eq!(record.encode().unwrap(), bytes);
    let found: Vec<String> = record.references(key).iter().map(Key::to_string).collect();
    assert_eq!(found, references);
    T::decode(key.id(), &bytes).unwrap()
}

#[test]
fn a_room_shape_is_padded_with_or_without_a_drawing_tree() {
    let start = [
        "00000000 00000000 01000000", // no polygons, one portal
        "01000000 00000000",          // no vertices
        "0700 0000",                  // the portal, padding
        LEAF,                         // cell tree
        LEAF,                         // physics tree, whose one polygon ends off the boundary
        "01000000",
        SPHERE,
        "01000000 0900",
    ]
    .concat();
    let without = [&start, "00000000", "0000"].concat();
    let with = [&start, "01000000", LEAF, "0000"].concat();
    let parts =
        ["0100000D 03000000", "00000000", &without, "01000000", &with, "02000000", &without];
    let environment: Environment = decode("0x0D000001", &parts, &[]);
    let shapes = environment.shapes.iter();
    let shapes: Vec<_> = shapes.map(|row| (row.key, row.value.drawing_tree.is_some())).collect();
    assert_eq!(shapes, [(0, false), (1, true), (2, false)]);
}

#[test]
fn a_motion_has_its_velocity_before_its_omega() {
    let parts = [
        "01000009 3D000080 00000000",          // no style defaults
        "01000000 03003D00 01 02 03 00",       // one cycle, of one clip
        "05000003 0F000000 FFFFFFFF 00000000", // held on frame 15
        "0000803F 00000000 00000000",
        "00000000 00000000 00000040",
        "00000000",                   // no modifiers
        "01000000 00003D00 00000000", // an empty group of links
    ];
    let table: MotionTable = decode("0x09000001", &parts, &["0x03000005"]);
    let motion = table.cycles.lookup(MotionTable::key(0x8000_003D, 0x4100_0003)).unwrap();
    assert_eq!((motion.velocity, motion.omega), (Some([1., 0., 0.]), Some([0., 0., 2.])));
}

#[test]
fn a_script_step_follows_the_padding_of_the_hook_before_it() {
    let parts = [
        "01000033 02000000",
        "0000000000000000 05000000 00000000 01 0180 0200 000000", // a long packed id, padding
        "000000000000E03F 13000000 00000000 01000033 00000000",   // calls itself
    ];
    let script: PhysicsScript = decode("0x33000001", &parts, &["0x01010002", "0x33000001"]);
    assert_eq!(script.steps[1].seconds, 0.5);
}

#[test]
fn a_language_string_is_unpadded_windows_1252() {
    let string: LanguageString = decode("0x31000001", &["01000031 02 35 80"], &[]);
    assert_eq!(string.text.0, "5€");
}

#[test]
fn a_land_block_may_end_in_filler_but_not_before_it() {
    let id = Id(0xA9B4_FFFF);
    let bytes = bytes(&["FFFFB4A9 01000000", &"0100".repeat(81), &"02".repeat(81), "CD"]);
    let record = Record::decode(Key::Cell(id), &bytes).unwrap();
    assert_eq!(record.references(Key::Cell(id)), [Key::Cell(Id(0xA9B4_FFFE))]);
    assert!(LandBlock::decode(id, &bytes[..251]).is_err());
}

#[test]
fn a_land_block_info_may_end_on_a_padded_portal() {
    let parts = [
        "FEFFB4A9 01000000 00000000", // one room, no objects
        "0100 0000",                  // one building, no restrictions
        "07000001",
        FRAME,
        "00000000 02000000",             // two portals
        "0100 FFFF FFFF 0000",           // to outdoors
        "0100 0501 0000 0100 0601 0000", // to rooms past the count, padding
    ];
    let references = ["0x01000007", "cell:0xA9B40100", "cell:0xA9B40105", "cell:0xA9B40106"];
    let info: LandBlockInfo = decode("cell:0xA9B4FFFE", &parts, &references);
    assert_eq!(info.restrictions, None);
}

#[test]
fn a_land_block_info_has_no_more_rooms_than_ids() {
    let bytes = bytes(&["FEFFB4A9 FFFFFF7F 00000000 0000 0000"]);
    let fault = LandBlockInfo::decode(Id(0xA9B4_FFFE), &bytes).unwrap_err();
    assert!(fault.problem.contains("found 2147483647 rooms, expected 65278 at most"), "{fault}");
}

#[test]
fn a_room_is_unpadded_and_has_the_sections_that_its_flags_name() {
    let room = |flags, end| -> EnvCell {
        let parts = [
            "0001B4A9",
            flags,
            "0001B4A9 01 01 0000", // one surface, one portal, no visible cells
            "0500 0600 0000",
            FRAME,
            "0400 0000 FFFF FFFF", // to outdoors
            end,
        ];
        decode("cell:0xA9B40100", &parts, &["0x08000005", "0x0D000006"])
    };
    assert_eq!(room("01000000", "").restriction, None);
    assert_eq!(room("02000000", "00000000").restriction, None);
    assert_eq!(room("08000000", "0C202675").restriction, Some(0x7526_200C));
}

#[test]
fn clothing_refers_to_no_absent_icon() {
    let parts = [
        "01000010 0000 0800",          // no wearers
        "0100 2000 3E000000 00000000", // one template, with no icon
        "01000000 00000000 0200000F",  // no ranges, then the PalSet
    ];
    let table: ClothingTable = decode("0x10000001", &parts, &["0x0F000002"]);
    assert_eq!(table.templates.pairs[0].key, 62);
}
