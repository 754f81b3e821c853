//! Fonts, string tables and the language's conventions: their fields, and their bytes.

use serde_json::Value;
use warpkit_dat::Kind;
use warpkit_dat::records::{Record, string_hash};

use crate::compare::assert_same;
use crate::fields::text;
use crate::reference::{further_cases, path};

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_field_matches_and_a_shortened_record_is_refused() {
    let mut compared = 0;
    for case in further_cases() {
        let fields = match case.key.kind() {
            Kind::Font => text::font(&case.decode()),
            Kind::StringTable => text::string_table(&case.decode()),
            Kind::LanguageInfo => text::language_info(&case.decode()),
            _ => continue,
        };
        assert_same(&case.key.to_string(), &fields, &case.expected["fields"]);
        assert_eq!(Record::decode(case.key, &case.bytes).unwrap().encode().unwrap(), case.bytes);
        for length in (0..case.bytes.len()).rev().step_by(7) {
            assert!(Record::decode(case.key, &case.bytes[..length]).is_err(), "{}", case.key);
        }
        compared += 1;
    }
    assert_eq!(compared, 8);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn names_hash_to_their_keys() {
    let text = std::fs::read(path("../tables/expected.json")).unwrap();
    let expected: Value = serde_json::from_slice(&text).unwrap();
    let keys = expected["string_keys"].as_object().unwrap();
    assert_eq!(keys.len(), 7);
    for (name, key) in keys {
        assert_eq!(string_hash(name), *key, "{name}");
    }
}
