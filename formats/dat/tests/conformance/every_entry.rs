//! No entry of the folders `tables` and `world` is left without a decoder and a writer.

use warpkit_dat::records::{MasterProperty, Record, RecordType};
use warpkit_dat::{Archive, ArchiveKind};

use crate::reference::{further_cases, path};

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_entry_decodes_and_encodes_to_the_same_bytes() {
    let master = further_cases().find(|case| case.entry.id == MasterProperty::ID).unwrap();
    let master = MasterProperty::decode(master.entry.id, &master.bytes).unwrap();
    let mut compared = Vec::new();
    for (folder, kind) in [
        ("../tables", ArchiveKind::Portal),
        ("../tables", ArchiveKind::Local),
        ("../world", ArchiveKind::Portal),
        ("../world", ArchiveKind::Cell),
    ] {
        let archive = Archive::open(path(folder).join(kind.file_name())).unwrap();
        let entries = archive.list().entries;
        for entry in &entries {
            let (key, bytes) = (kind.key(entry.id), archive.read(entry).unwrap());
            assert!(Record::has_decoder(key.kind()), "{folder}: {key} has no decoder");
            let encoded = Record::decode_with(key, &bytes, &master).and_then(|it| it.encode());
            let encoded = encoded.unwrap_or_else(|fault| panic!("{folder}: {key}: {fault}"));
            assert!(encoded == bytes, "{folder}: {key} changed");
        }
        compared.push(entries.len());
    }
    assert_eq!(compared, [142, 9, 133, 24]);
}
