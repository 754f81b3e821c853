//! Seeds for what the samples lack: the language archive's records, every type of property value,
//! and a material with a layer. They are spelled out in hexadecimal, in file order.

use std::sync::LazyLock;

use warpkit_dat::Id;
use warpkit_dat::records::{MasterProperty, RecordType};

use crate::corpus::Records;

/// The MasterProperty that every input is decoded with. Properties 1 to 21 have the type of their
/// own number, and a default value.
pub(crate) static MASTER: LazyLock<MasterProperty> =
    LazyLock::new(|| MasterProperty::decode(MasterProperty::ID, &bytes(&master())).unwrap());

fn bytes(hexadecimal: &str) -> Vec<u8> {
    let digits = hexadecimal.replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

fn word(number: u32) -> String {
    format!("{:08X}", number.swap_bytes())
}

/// `count` words that each hold 1.
fn words(count: usize) -> String {
    word(1).repeat(count)
}

fn value(value_type: u32) -> String {
    match value_type {
        1 | 21 => "01".into(),
        3 | 14 | 16 => words(2),
        5 => words(3),
        7 | 19 => "02 6869".into(),
        8 => "00 07000000 01000023 01 0141 0142 0143 0000".into(),
        10 => "01000006".into(),
        11 => words(11),
        13 => words(8),
        17 => "02000000 01000000 01 08000000 01 01 6800 00 0000".into(),
        18 => format!("0001 11000000 11000000 {}", value(17)),
        _ => words(1),
    }
}

fn master() -> String {
    let description = |number| {
        let (ids, default) = (word(number).repeat(3), value(number));
        format!("{ids} {} 01 {default} 0000 {} 0001 {}", words(4), words(4), words(2))
    };
    let descriptions: String = (1..=21).map(description).collect();
    format!("01000039 00000000 00000000 0001 01000000 0141 0015 {descriptions}")
}

fn bag(types: impl IntoIterator<Item = u32>) -> String {
    let rows = Vec::from_iter(types.into_iter().map(|it| word(it).repeat(2) + &value(it)));
    format!("00 {:02X} {}", rows.len(), rows.concat())
}

fn layout() -> String {
    let payload = |media_type| match media_type {
        1 => "0141 01".into(),
        2 => words(1),
        3 => words(4),
        4 | 11 => words(3),
        _ => words(2),
    };
    let media: String = (1..=11).map(|it| word(it).repeat(2) + &payload(it)).collect();
    let full = format!("01000000 01 3E000000 {} 0B {media}", bag([2, 8, 10, 18]));
    let plain = "02000000 00 00000000 0000 00";
    let (identity, edges) = (format!("{} 00000021 {}", words(4), words(1)), words(4));
    let child = format!("0001 02000000 {plain} {identity} {edges} 0000 0000");
    let element = format!("{full} {identity} {} {edges} 0001 02000000 {plain} {child}", words(5));
    format!("00000021 20030000 58020000 0001 01000000 {element}")
}

fn material() -> String {
    let (wave, setting) =
        (words(11), format!("{} 0100 {} 07 {} 01 {}", words(1), words(1), words(1), words(3)));
    let shaders = "01000000 09000000 01000000 CC 01000000 DD";
    let stage = format!("0173 00000015 {} 0102030405 06 {} 07 {} 01", words(1), words(2), words(3));
    let changes = format!("03000000 01 {} 02 {} 04 {}", words(23), words(12), words(17));
    let states = format!("01020304050607 {wave} {} {wave} {}", words(2), words(1));
    let layer = format!("{} {shaders} 01000000 {stage} {changes} {states}", words(4));
    format!("00000016 00000000 01000000 {setting} 01000000 {layer}")
}

fn string_table() -> String {
    let texts = "02000000 02 6800 6900 03 5C00 6E00 2100";
    let named = format!("07000000 00000000 {texts} {} 01 01000000 01 7800", words(2));
    format!("01000023 01000000 0002 {named} 08000000 02000023 00000000 00000000 00")
}

fn language_info() -> String {
    let (numbers, text) = ("01000000 0A00 0200 01 0300", "01 3000");
    format!(
        "{numbers} {} 0001000100 {} {} {text} {}",
        text.repeat(4),
        text.repeat(5),
        words(18),
        words(1)
    )
}

fn font() -> String {
    let glyphs = "02000000 3F00 0000 0000 0405 FF0102 4100 0400 0000 0405 000100";
    format!("00000040 08000000 08000000 {glyphs} {} 01000006 00000000", words(3))
}

pub(crate) fn seeds() -> Records {
    let cube = format!("00000015 00000000 04 01000000 {}", "01000006".repeat(6));
    let seeds = [
        (0x1500_0000, cube),
        (0x1600_0000, material()),
        (0x2100_0000, layout()),
        (0x2300_0001, string_table()),
        (0x3900_0001, master()),
        (0x4000_0000, font()),
        (0x4100_0000, language_info()),
        (0x7800_0000, format!("00000078 {}", bag(1..=21))),
    ];
    seeds.into_iter().map(|(id, text)| (Id(id).into(), bytes(&text))).collect()
}
