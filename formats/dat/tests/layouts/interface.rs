//! Property values, texts, materials and cubes, and the faults that are not called corruption.

use serde_json::{Value, json};
use warpkit_dat::records::*;
use warpkit_dat::{Fault, Id, Key};

use crate::records::{bytes, decode};

const PROPERTIES: Key = Key::Portal(Id(0x7800_0000));
const LAYOUT: Key = Key::Portal(Id(0x2100_0000));

fn zeros(count: usize) -> String {
    "00".repeat(count)
}

/// Describes the properties 1 to 22. Each has the value type of its own number.
fn master() -> MasterProperty {
    let description =
        |number| format!("{number:02X}000000").repeat(3) + &zeros(16 + 3 + 4 + 4 + 8 + 2);
    let descriptions: String = (1..=22).map(description).collect();
    decode("0x39000001", &["01000039 00000000 00000000 0000 0016", &descriptions], &[])
}

fn decode_with_master(key: Key, parts: &[&str]) -> Result<Record, Fault> {
    let record = Record::decode_with(key, &bytes(parts), &master())?;
    assert_eq!(record.encode().unwrap(), bytes(parts));
    Ok(record)
}

/// A DBProperties that holds one value.
fn holding(value_type: u8, value: &str) -> Result<Record, Fault> {
    let ids = format!("{value_type:02X}000000").repeat(2);
    decode_with_master(PROPERTIES, &["00000078 0001", &ids, value])
}

fn shown(value_type: u8, value: &str) -> Value {
    json!(holding(value_type, value).unwrap())["properties"]["pairs"][0]["value"]["value"].take()
}

#[test]
fn the_value_types_that_retail_lacks_are_read() {
    assert_eq!(shown(3, "FEFFFFFF FFFFFFFF"), -2);
    assert_eq!(shown(7, "02 68E9"), "hé");
    assert_eq!(shown(11, &format!("02000000 {} 0000803F", zeros(36)))["roughness"][1], 1.0);
    assert_eq!(shown(13, &format!("0001B4A9 00000040 {}", zeros(24)))["frame"]["origin"][0], 2.0);
    assert_eq!(shown(14, "01020304 05060708"), json!([1, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(shown(19, "01 41"), "A");
    assert_eq!(shown(20, "07000000"), 7);
    assert_eq!(shown(21, "02"), 2);
}

#[test]
fn a_text_is_a_literal_or_a_key_and_may_have_notes() {
    assert_eq!(shown(8, "01 02 6800 6900 00 0000")["literal"], "hi");
    let with_notes = "02 07000000 01000023 01 0141 0142 0143 0100";
    let notes = json!({ "token": "A", "english": "B", "comment": "C" });
    assert_eq!(shown(8, with_notes)["notes"], notes);
    let references = holding(8, with_notes).unwrap().references(PROPERTIES);
    assert_eq!(references, [Id(0x2300_0001), MasterProperty::ID].map(Key::from));
}

#[test]
fn what_we_cannot_be_sure_of_is_unsupported_and_the_rest_is_corrupt() {
    let verdict = |value_type, value| {
        let fault = holding(value_type, value).unwrap_err();
        (fault.unsupported, fault.offset)
    };
    assert_eq!(verdict(8, "01 00 00 0001 07000000"), (true, 18), "a text with a variable");
    assert_eq!(verdict(11, "01000006"), (true, 14), "a Waveform stored as an id");
    assert_eq!(verdict(21, "02000000"), (true, 14), "a TriState of four bytes");
    assert_eq!(verdict(22, "00"), (true, 14), "an unknown type");
    assert_eq!(verdict(1, "02"), (false, 14), "a Bool that is neither");
    assert_eq!(verdict(3, "00"), (false, 14), "a LongInteger that is cut short");
    assert_eq!(verdict(23, "00"), (false, 10), "a property without a description");
}

#[test]
fn properties_cannot_be_decoded_alone() {
    for (key, record) in [(PROPERTIES, "00000078 0000"), (LAYOUT, "00000021")] {
        let fault = Record::decode(key, &bytes(&[record])).unwrap_err();
        assert!(
            fault.unsupported && fault.problem.contains("MasterProperty 0x39000001"),
            "{fault}"
        );
    }
}

#[test]
fn values_and_elements_nest_up_to_the_limit() {
    let arrays = |depth: usize| holding(17, &("01000000 11000000".repeat(depth - 1) + "00000000"));
    let elements = |depth: usize| {
        // A key, a state, ten words, no further states, and a bucket size for the children.
        let element = zeros(4 + 12 + 40 + 2 + 1);
        let nested = format!("01{element}").repeat(depth);
        decode_with_master(LAYOUT, &["00000021 20030000 58020000 00", &nested, "00"])
    };
    assert!(arrays(32).is_ok() && elements(32).is_ok());
    for fault in [arrays(33), elements(33), arrays(100_000), elements(20_000)] {
        assert!(fault.unwrap_err().problem.contains("limit of 32"));
    }
}

#[test]
fn a_default_value_can_hold_a_property_that_was_described_before_it() {
    let [head, tail] = [zeros(16), zeros(2 + 4 + 4 + 8 + 2)];
    let parts = [
        "01000039 00000000 00000000 0000 0002",
        &format!("05000000 05000000 0A000000 {head} 00 {tail}"),
        &format!("06000000 06000000 11000000 {head} 01 01000000 05000000 01000006 {tail}"),
    ];
    let mut master: MasterProperty = decode("0x39000001", &parts, &["0x06000001"]);
    master.descriptions.pairs[1].value.value_type = 2;
    assert!(master.encode().unwrap_err().problem.contains("type 17, expected type 2"));
}

#[test]
fn the_writer_refuses_fields_that_contradict_their_flags() {
    let mut layout = LayoutDesc::default();
    layout.elements.pairs.push(Pair { key: 1, value: LayoutElement::default() });
    layout.elements.pairs[0].value.x = Some(3);
    assert!(Record::LayoutDesc(layout).encode().unwrap_err().problem.contains("flags"));

    let Ok(Record::DbProperties(mut record)) = holding(8, "01 00 00 0000") else { panic!() };
    let PropertyValue::StringInfo(text) = &mut record.properties.pairs[0].value.value else {
        panic!()
    };
    text.form = 0;
    assert!(Record::DbProperties(record).encode().unwrap_err().problem.contains("form"));
}

#[test]
fn a_material_has_layers_and_a_misfit_is_unsupported() {
    let wave = format!("01000000 0000803F {}", zeros(36));
    let parts = [
        "00000016 00000000 01000000",
        "07000000 B80B 02000000 AABB 01000000 01 0100 0200 03000000 04000000", // a setting
        "01000000 01000000 02000000 03000000 04000000",                        // a layer
        "01000000 09000000 01000000 CC 00000000",                              // its shaders
        "01000000 0173 01000015 00000000 0102 030405",                         // its stage
        "06 07000000 08000000 09 0A000000 0B000000 0C000000 01",
        &format!("04000000 01 00000000 {wave}{wave} 02 01000000 {wave}"),
        &format!("03 02000000 {wave}{wave} 04 03000000 {}", zeros(64)),
        &format!("01020304050607 {wave} 11111111 22222222 {wave} 33333333"),
    ];
    let material: RenderMaterial = decode("0x16000000", &parts, &["0x15000001"]);
    let (layer, field) = (&material.layers[0], &material.modifier.settings[0].fields[0]);
    assert_eq!((field.data_type, field.layer, field.index), (2, 3, 4));
    assert_eq!((layer.render_pass, layer.cull, layer.dye), (4, 6, Color(0x3333_3333)));
    assert_eq!((layer.stages[0].alpha_arguments, layer.stages[0].uv_set), ([10, 11], 12));
    assert!(matches!(&layer.uv_modifiers[1].change, UvChange::Turn(wave) if wave.base[0] == 1.0));

    let fault = |id, record| Record::decode(Id(id).into(), &bytes(&[record])).unwrap_err();
    assert!(fault(0x1600_0000, "00000016 00").unsupported);
    assert!(fault(0x1700_0000, "00000017 00000000 00").unsupported);
    assert!(!fault(0x1700_0000, "01000017 00000000").unsupported, "another record's id");
    assert!(!fault(0x1800_0000, "00000018 00").unsupported);
}

#[test]
fn only_a_render_texture_can_be_a_cube() {
    let faces = "01000006".repeat(5) + "02000006";
    let images = ["0x06000001", "0x06000002"];
    let mut cube: SurfaceTexture =
        decode("0x15000000", &["00000015 00000000 04 01000000", &faces], &images);
    assert!(cube.is_cube() && cube.images.len() == 6);
    cube.images.pop();
    assert!(cube.encode().unwrap_err().problem.contains("found 5 images"));
    let flat: SurfaceTexture =
        decode("0x05000000", &["00000005 00000000 04 01000000 01000006"], &images[..1]);
    assert!(!flat.is_cube());
}

#[test]
fn a_table_past_its_size_limit_is_not_decoded() {
    let fault = Record::decode(Id(0x2600_0000).into(), &vec![0; (8 << 20) + 1]).unwrap_err();
    assert!(fault.unsupported && fault.problem.contains("at most 8388608"), "{fault}");
}
