//! Headers, directories and the bytes of every entry.

use serde_json::json;

use crate::compare::{assert_part, assert_same};
use crate::reference::{DATS, cases, hex, sha256};

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn headers_match() {
    for dat in DATS.iter() {
        let header = dat.archive.header();
        let ours = json!({
            "magic": 0x5442,
            "block_size": header.block_size,
            "file_size": header.file_size,
            "data_set": header.data_set,
            "data_subset": header.subset,
            "free_head": header.first_free_block,
            "free_tail": header.last_free_block,
            "free_count": header.free_block_count,
            "root": header.root_node,
            "new_lru": header.lru[0],
            "old_lru": header.lru[1],
            "use_lru": header.lru[2],
            "master_map_id": header.master_map.0,
            "engine_version": header.engine_version,
            "game_version": header.game_version,
            "major_version": hex(&header.major_version),
            "minor_version": header.minor_version,
        });
        assert_same(dat.kind.file_name(), &ours, &dat.expected["header"]);
        assert_eq!(dat.archive.kind(), dat.kind);
        assert_eq!(dat.archive.file_size(), u64::from(header.file_size));
    }
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn listings_hold_every_id_and_agree_with_searches() {
    let counts = DATS.each_ref().map(|dat| {
        let listing = dat.archive.list();
        assert!(listing.damage.is_empty(), "{:?}", listing.damage);
        let ids: Vec<u8> =
            listing.entries.iter().flat_map(|entry| entry.id.0.to_le_bytes()).collect();
        let ours = json!({ "entry_count": listing.entries.len(), "ids_sha256": sha256(&ids) });
        assert_part(dat.kind.file_name(), &ours, &dat.expected);
        for entry in &listing.entries {
            assert_eq!(dat.archive.find(entry.id).unwrap(), Some(*entry));
        }
        listing.entries.len()
    });
    assert_eq!(counts, [2067, 4, 2007]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn fillers_have_their_bytes() {
    let counts = DATS.each_ref().map(|dat| {
        let mut fillers = dat.archive.list().entries;
        fillers.retain(|entry| dat.expected["entries"].get(entry.id.to_string()).is_none());
        let mut joined = Vec::new();
        for entry in &fillers {
            joined.extend(entry.id.0.to_le_bytes());
            joined.extend(dat.archive.read(entry).unwrap());
        }
        if !fillers.is_empty() {
            let ours = json!({ "count": fillers.len(), "combined_sha256": sha256(&joined) });
            assert_part(dat.kind.file_name(), &ours, &dat.expected["fillers"]);
        }
        fillers.len()
    });
    assert_eq!(counts, [1950, 0, 2000]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn entries_have_their_directory_fields_and_bytes() {
    let (mut compared, mut compressed) = (0, 0);
    for case in cases() {
        let ours = json!({
            "type": case.key.kind().name(),
            "size": case.bytes.len(),
            "sha256": sha256(&case.bytes),
            "compressed": case.entry.is_compressed(),
            "stored_size": case.entry.size,
            "offset": case.entry.offset,
            "version": case.entry.version,
            "date": case.entry.time,
            "iteration": case.entry.iteration,
        });
        assert_part(&case.key.to_string(), &ours, case.expected);
        compared += 1;
        compressed += usize::from(case.entry.is_compressed());
    }
    assert_eq!((compared, compressed), (128, 3));
}
