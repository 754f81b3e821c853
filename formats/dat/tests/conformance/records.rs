//! Every record: its fields, and its bytes when encoded again.

use std::collections::BTreeMap;

use warpkit_dat::records::Record;

use crate::compare::assert_same;
use crate::fields;
use crate::reference::{DATS, cases};

/// How many records of each type are compared, fillers aside.
const COMPARED: &[(&str, usize)] = &[
    ("Animation", 6),
    ("ClothingTable", 1),
    ("DualEnumIDMap", 1),
    ("EnumIDMap", 5),
    ("EnumMapper", 3),
    ("EnvCell", 4),
    ("Environment", 1),
    ("GfxObj", 12),
    ("GfxObjDegradeInfo", 1),
    ("Iteration", 3),
    ("LandBlock", 1),
    ("LandBlockInfo", 1),
    ("MotionTable", 1),
    ("PalSet", 2),
    ("Palette", 6),
    ("ParticleEmitter", 2),
    ("PhysicsScript", 2),
    ("PhysicsScriptTable", 1),
    ("RenderSurface", 25),
    ("Setup", 3),
    ("SoundTable", 2),
    ("Surface", 17),
    ("SurfaceTexture", 21),
    ("Wave", 7),
];
/// Surfaces and LandBlocks.
const FILLERS: usize = 1950 + 2000;

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_field_matches() {
    let mut compared = BTreeMap::new();
    for case in cases() {
        let place = case.key.to_string();
        let record = Record::decode(case.key, &case.bytes).expect(&place);
        assert_same(&place, &fields::of(case.entry.id, &record), &case.expected["fields"]);
        *compared.entry(case.key.kind().name()).or_insert(0) += 1;
    }
    assert_eq!(compared, COMPARED.iter().copied().collect());
    let with_fields = cases().filter(|case| case.expected["fields"].is_object()).count();
    assert_eq!((compared.values().sum::<usize>(), with_fields), (128, 128), "an entry was skipped");
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn records_encode_to_the_bytes_that_they_came_from() {
    let mut compared = 0;
    for dat in DATS.iter() {
        for entry in dat.archive.list().entries {
            let key = dat.kind.key(entry.id);
            let bytes = dat.archive.read(&entry).unwrap();
            let encoded = Record::decode(key, &bytes).and_then(|record| record.encode());
            let encoded = encoded.unwrap_or_else(|fault| panic!("{key}: {fault}"));
            assert!(encoded == bytes, "{key} changed");
            compared += 1;
        }
    }
    assert_eq!(compared, COMPARED.iter().map(|row| row.1).sum::<usize>() + FILLERS);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn records_cut_short_are_refused_at_an_offset_inside_them() {
    let mut refused = 0;
    for case in cases() {
        let whole = case.bytes.len();
        for length in (0..whole).rev().step_by(whole.div_ceil(200)) {
            let fault = Record::decode(case.key, &case.bytes[..length]).err();
            let inside = fault.as_ref().is_some_and(|fault| fault.offset <= length as u64);
            assert!(inside, "{} cut to {length}: {fault:?}", case.key);
        }
        refused += 1;
    }
    assert_eq!(refused, COMPARED.iter().map(|row| row.1).sum::<usize>());
}
