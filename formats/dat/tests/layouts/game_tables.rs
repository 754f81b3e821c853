//! The older layouts of the game's tables, and the shapes that retail does not use.

use serde_json::json;
use warpkit_dat::Id;
use warpkit_dat::records::*;

use crate::records::{bytes, decode};

const CHAR_GEN: Id = Id(0x0E00_0002);
const NO_CHANGES: &str = "11000000";

/// One heritage with one sex and one hair style. The names are as long as the padding needs.
fn char_gen(layout: CharGenLayout, appearance: &str) -> String {
    let only = |present: bool, digits: &'static str| if present { digits } else { "" };
    let (oldest, recent) = (layout == CharGenLayout::Of2005, layout >= CharGenLayout::Of2010);
    [
        "0200000E 0200000E",
        only(oldest, "01000031 00000000 00000000 00000000 00000000 00000000 07000000"),
        "00 00 01 01000000",          // no start areas, one heritage
        "01 41 00000000 01000002",    // its name, icon and Setup
        only(oldest, "02000031"),     // a string
        "00000000 4A010000 34000000", // backdrop and credits
        "00 00 00 00 00 01 02000000", // four empty lists, one sex
        "01 46",                      // its name
        only(recent, "64000000"),     // scale
        "00000000 00000000 00000000", // Setup, SoundTable and icon
        only(oldest, "03000031"),     // a string
        "00000000 00000000",          // palettes
        only(recent, "00000000 01000009 00000000"),
        "000000",
        appearance,
        "00 01 00000000 01", // no hair colours, one bald style
        only(layout == CharGenLayout::Latest, "02000002"),
        "00",
        NO_CHANGES,
        "00 00 00 00 00 00 00 00 00",
    ]
    .concat()
}

#[test]
fn each_layout_of_char_gen_is_recognised_and_written_back() {
    let cases: [(_, &[&str]); 4] = [
        (CharGenLayout::Latest, &["0x02000001", "0x02000002", "0x09000001"]),
        (CharGenLayout::Of2010, &["0x02000001", "0x09000001"]),
        (CharGenLayout::Of2009, &["0x02000001"]),
        (CharGenLayout::Of2005, &["0x02000001", "0x31000001", "0x31000002", "0x31000003"]),
    ];
    for (layout, references) in cases {
        let mut record: CharGen =
            decode("0x0E000002", &[&char_gen(layout, NO_CHANGES)], references);
        assert_eq!((record.layout, record.heritages[0].value.skill_credits), (layout, 52));
        for (other, _) in cases {
            record.layout = other;
            assert_eq!(record.encode().is_ok(), other == layout, "{layout:?} as {other:?}");
        }
    }
}

#[test]
fn a_char_gen_that_fits_no_layout_has_the_fault_of_the_newest() {
    let damaged = bytes(&[&char_gen(CharGenLayout::Latest, "12000000")]);
    let fault = CharGen::decode(CHAR_GEN, &damaged).unwrap_err();
    assert!(fault.problem.starts_with("found ObjDesc version 18, expected 17"), "{fault}");
    let long = bytes(&[&char_gen(CharGenLayout::Latest, NO_CHANGES), "0000"]);
    let fault = CharGen::decode(CHAR_GEN, &long).unwrap_err();
    assert_eq!(fault.problem, "found 2 more bytes, expected the end of the record");
}

#[test]
fn an_obj_desc_counts_colours_in_eights_and_packs_its_ids() {
    let digits = char_gen(CharGenLayout::Of2009, "11010001 7E00 0200 03 00 10 00800040 00");
    let references = ["0x01004000", "0x02000001", "0x04000002", "0x0400007E"];
    let record: CharGen = decode("0x0E000002", &[&digits], &references);
    let appearance = &record.heritages[0].value.sexes[0].value.appearance;
    let expected = json!({
        "base_palette": "0x0400007E",
        "palettes": [{ "palette": "0x04000002", "first_colour": 24, "colour_count": 2048 }],
        "textures": [],
        "parts": [{ "part": 16, "gfx_obj": "0x01004000" }],
    });
    assert_eq!(json!(appearance), expected);

    let mistakes: [fn(&mut ObjDesc); 5] = [
        |changes| changes.palettes.clear(),
        |changes| changes.palettes[0].first_colour = 4,
        |changes| changes.palettes[0].colour_count = 0,
        |changes| changes.palettes[0].palette = Id(1),
        |changes| changes.parts = vec![changes.parts[0].clone(); 256],
    ];
    for (index, mistake) in mistakes.iter().enumerate() {
        let mut record = record.clone();
        mistake(&mut record.heritages[0].value.sexes[0].value.appearance);
        assert!(record.encode().is_err(), "mistake {index} was written");
    }
}

/// One spell that is named "A" and described as "B", so that its components' key is 0x83.
fn spells(spell_type: &str) -> String {
    let components = "84000000 00000000 83000000 83010000 00000000 00000000 00000000 01000000";
    let start = "0E00000E 01000100 01000000 01001400 01002400";
    [start, &"00000000".repeat(11), spell_type, "01000000", components, &"00000000".repeat(9)]
        .concat()
}

#[test]
fn a_spell_keeps_all_eight_slots_and_an_old_table_has_no_sets() {
    let table: SpellTable = decode("0x0E00000E", &[&spells("02000000")], &[]);
    let slots = json!([1, null, 0, 256, null, null, null, 0xFFFF_FF7E_u32]);
    assert_eq!((json!(table.spells.pairs[0].value.components), &table.sets), (slots, &None));

    let mistakes: [fn(&mut Spell); 4] = [
        |spell| spell.spell_type = 0,
        |spell| spell.spell_type = 1,
        |spell| spell.portal_seconds = Some(1.0),
        |spell| spell.components[0] = Some(0x83_u32.wrapping_neg()),
    ];
    for (index, mistake) in mistakes.iter().enumerate() {
        let mut table = table.clone();
        mistake(&mut table.spells.pairs[0].value);
        assert!(table.encode().is_err(), "mistake {index} was written");
    }
}

#[test]
fn an_unknown_spell_type_is_refused() {
    let fault = SpellTable::decode(Id(0x0E00_000E), &bytes(&[&spells("10000000")])).unwrap_err();
    assert!(fault.problem.starts_with("found spell type 16, expected 1 to 15"), "{fault}");
}

#[test]
fn the_count_of_spell_sets_has_24_bits() {
    let sets = "0500000000000000".repeat(0x1_0001);
    let table: SpellTable = decode("0x0E00000E", &["0E00000E 00000000 01000103", &sets], &[]);
    let sets = table.sets.unwrap();
    assert_eq!((sets.pairs.len(), sets.bucket_size_index), (0x1_0001, 3));
}

#[test]
fn an_audience_can_have_several_types_of_check() {
    let checks = "00 02 01000000 00000000 03000000 01000000 02 2A78";
    let table: TabooTable = decode("0x0E00001E", &["1E00000E 00 01 09000000", checks], &[]);
    let patterns = table.audiences.pairs.lookup(9).unwrap().pairs.lookup(3).unwrap();
    assert_eq!(patterns[..], [Text::from("*x")]);
}

#[test]
fn object_classes_nest_at_most_32_deep() {
    let tree = |depth: usize| {
        let parents = "00000000 00000000 01000000".repeat(depth - 1);
        let digits = ["0D00000E", &parents, "00000000 00000000 00000000"];
        ObjectHierarchy::decode(Id(0x0E00_000D), &bytes(&digits))
    };
    assert!(tree(32).is_ok());
    assert!(tree(33).unwrap_err().problem.starts_with("object classes nest past the limit of 32"));
}

#[test]
fn experience_lists_start_at_level_0() {
    let id = Id(0x0E00_0018);
    let huge = bytes(&["1800000E", &"FFFFFFFF".repeat(6)]);
    assert!(ExperienceTable::decode(id, &huge).unwrap_err().problem.starts_with("found a count"));

    let table: ExperienceTable = decode("0x0E000018", &["1800000E", &"00000000".repeat(12)], &[]);
    let (mut no_vitals, mut extra_credits) = (table.clone(), table);
    no_vitals.vitals.clear();
    extra_credits.skill_credits.push(1);
    assert!(no_vitals.encode().unwrap_err().problem.contains("found 0 levels"));
    assert!(extra_credits.encode().unwrap_err().problem.contains("for 2 levels, expected 1"));
}
