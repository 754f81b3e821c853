//! The game's tables: their fields, their references, and their bytes when encoded again.

use warpkit_dat::records::{Record, SpellTable};
use warpkit_dat::{CheckContext, Kind};

use crate::compare::assert_same;
use crate::fields;
use crate::reference::{Case, further_cases};

/// One of each table, but three QualityFilters and three CombatTables.
const RECORDS: usize = 18;

fn cases() -> Vec<Case> {
    let is_table = |case: &Case| matches!(case.key.id().0 >> 24, 0x0E | 0x30);
    let cases: Vec<Case> = further_cases().filter(is_table).collect();
    assert_eq!(cases.len(), RECORDS);
    cases
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_field_matches_and_encodes_to_the_same_bytes() {
    for case in cases() {
        let place = case.key.to_string();
        let record = Record::decode(case.key, &case.bytes).expect(&place);
        assert_same(&place, &fields::of(case.entry.id, &record), &case.expected["fields"]);
        assert!(record.encode().expect(&place) == case.bytes, "{place} changed");
    }
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_reference_exists_and_has_its_type() {
    let keys: Vec<_> = further_cases().map(|case| case.key).collect();
    let mut referring = Vec::new();
    for case in cases() {
        let record = Record::decode(case.key, &case.bytes).unwrap();
        assert_eq!(record.flaws(case.key, &CheckContext::default()), [], "{}", case.key);
        for target in record.references(case.key) {
            assert!(keys.contains(&target), "{} refers to {target}", case.key);
            assert!(case.key.kind().may_refer_to(target.kind()));
            referring.push(case.key.kind());
        }
    }
    referring.dedup();
    use Kind::*;
    assert_eq!(referring, [CharGen, SkillTable, SpellTable, SpellComponentTable]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn records_cut_short_are_refused_at_an_offset_inside_them() {
    let mut accepted = Vec::new();
    for case in cases() {
        for length in 0..case.bytes.len() {
            match Record::decode(case.key, &case.bytes[..length]) {
                Ok(record) => accepted.push(record),
                Err(fault) => assert!(fault.offset <= length as u64, "{}: {fault}", case.key),
            }
        }
    }
    // A SpellTable that is cut just before its sets has the older layout.
    assert!(matches!(accepted[..], [Record::SpellTable(SpellTable { sets: None, .. })]));
}
