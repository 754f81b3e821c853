//! The records of the outdoor world, in the folder `world`.

use std::collections::BTreeMap;

use serde_json::Value;
use warpkit_dat::records::Record;
use warpkit_dat::{Archive, Key, Kind};

use crate::compare::assert_same;
use crate::fields;
use crate::reference::path;

/// The key, the bytes and the expected fields of each record that has such fields. This folder lists
/// them apart from the entries.
fn records() -> Vec<(Key, Vec<u8>, Value)> {
    let text = std::fs::read(path("../world/expected.json")).unwrap();
    let json: Value = serde_json::from_slice(&text).unwrap();
    let mut records = Vec::new();
    for name in json["dats"].as_object().unwrap().keys() {
        let archive = Archive::open(path("../world").join(name)).unwrap();
        for entry in archive.list().entries {
            if let Some(fields) = json["fields"].get(entry.id.to_string()) {
                let bytes = archive.read(&entry).unwrap();
                records.push((archive.kind().key(entry.id), bytes, fields.clone()));
            }
        }
    }
    assert_eq!(records.len(), json["fields"].as_object().unwrap().len());
    records
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_field_matches_and_encodes_to_the_same_bytes() {
    let mut compared = BTreeMap::new();
    for (key, bytes, expected) in records() {
        let place = key.to_string();
        let record = Record::decode(key, &bytes).expect(&place);
        assert_same(&place, &fields::of(key.id(), &record), &expected);
        assert!(record.encode().expect(&place) == bytes, "{key} changed");
        *compared.entry(key.kind()).or_insert(0) += 1;
    }
    let expected = [
        (Kind::Scene, 6),
        (Kind::Region, 1),
        (Kind::LandBlock, 12),
        (Kind::LandBlockInfo, 3),
        (Kind::EnvCell, 8),
    ];
    assert_eq!(compared, expected.into());
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn records_cut_short_are_corrupt_at_an_offset_inside_them() {
    let records = records();
    assert_eq!(records.len(), 30);
    for (key, bytes, _) in records {
        for length in 0..bytes.len() {
            let fault = Record::decode(key, &bytes[..length]).unwrap_err();
            let is_inside = fault.offset <= length as u64;
            assert!(is_inside && !fault.unsupported, "{key} cut to {length}: {fault}");
        }
    }
}
