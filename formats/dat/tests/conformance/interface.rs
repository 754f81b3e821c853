//! Properties, layouts, key bindings and materials.

use std::collections::BTreeMap;

use warpkit_dat::Kind;
use warpkit_dat::records::{MasterProperty, Record};

use crate::compare::assert_same;
use crate::fields;
use crate::reference::further_cases;

const COMPARED: [(Kind, usize); 9] = [
    (Kind::MasterInputMap, 3),
    (Kind::RenderTexture, 1),
    (Kind::RenderMaterial, 1),
    (Kind::MaterialModifier, 2),
    (Kind::MaterialInstance, 3),
    (Kind::LayoutDesc, 3),
    (Kind::ActionMap, 3),
    (Kind::MasterProperty, 2),
    (Kind::DBProperties, 3),
];

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn interface_records_match_encode_again_and_are_refused_when_cut_short() {
    let master: MasterProperty =
        further_cases().find(|case| case.key == MasterProperty::ID.into()).unwrap().decode();
    let mut compared = BTreeMap::new();
    for case in further_cases().filter(|case| COMPARED.iter().any(|row| row.0 == case.key.kind())) {
        let place = case.key.to_string();
        let record = Record::decode_with(case.key, &case.bytes, &master).expect(&place);
        assert_same(&place, &fields::interface::of(&record), &case.expected["fields"]);
        assert!(record.encode().unwrap() == case.bytes, "{place} changed");
        assert_eq!(record.flaws(case.key, &Default::default()), [], "{place}");
        for length in 0..case.bytes.len() {
            let fault = Record::decode_with(case.key, &case.bytes[..length], &master).unwrap_err();
            assert!(fault.offset <= length as u64, "{place} cut to {length}: {fault}");
            let has_one_source =
                matches!(case.key.kind(), Kind::RenderMaterial | Kind::MaterialModifier);
            assert_eq!(fault.unsupported, has_one_source, "{place} cut to {length}: {fault}");
        }
        *compared.entry(case.key.kind()).or_insert(0) += 1;
    }
    assert_eq!(compared, COMPARED.into());
}
