//! Finds the reference archives, and what `expected.json` says of them.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::Value;
use sha2::{Digest, Sha256};
use warpkit_dat::records::RecordType;
use warpkit_dat::{Archive, ArchiveKind, Entry, Id, Key};

pub(crate) fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("WARPKIT_CONFORMANCE").expect(
        "set WARPKIT_CONFORMANCE to the `conformance` folder, which holds dat/expected.json",
    );
    PathBuf::from(folder).join("dat").join(name)
}

pub(crate) struct Dat {
    pub kind: ArchiveKind,
    pub archive: Archive,
    pub expected: Value,
}

/// The portal archive is first.
pub(crate) static DATS: LazyLock<[Dat; 3]> = LazyLock::new(|| {
    let json = path("expected.json");
    let text = std::fs::read(&json).unwrap_or_else(|cause| panic!("{}: {cause}", json.display()));
    let mut expected: Value = serde_json::from_slice(&text).unwrap();
    [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Cell].map(|kind| Dat {
        kind,
        archive: Archive::open(path(kind.file_name())).unwrap(),
        expected: expected["dats"][kind.file_name()].take(),
    })
});

/// An entry that is not a filler.
pub(crate) struct Case {
    pub key: Key,
    pub entry: Entry,
    pub bytes: Vec<u8>,
    pub expected: &'static Value,
}

impl Case {
    pub(crate) fn decode<T: RecordType>(&self) -> T {
        T::decode(self.entry.id, &self.bytes)
            .unwrap_or_else(|fault| panic!("{}: {fault}", self.key))
    }
}

pub(crate) fn cases() -> impl Iterator<Item = Case> {
    cases_of(&*DATS)
}

fn cases_of(dats: &'static [Dat]) -> impl Iterator<Item = Case> {
    dats.iter().flat_map(|dat| {
        dat.expected["entries"].as_object().unwrap().iter().map(|(name, expected)| {
            let id: Id = name.parse::<Key>().unwrap().id();
            let entry = dat.archive.find(id).unwrap().unwrap_or_else(|| panic!("{id} is missing"));
            Case {
                key: dat.kind.key(id),
                entry,
                bytes: dat.archive.read(&entry).unwrap(),
                expected,
            }
        })
    })
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The entries of the archives in the folders `tables` and `world`, which hold the types that the
/// folder `dat` lacks.
pub(crate) fn further_cases() -> impl Iterator<Item = Case> {
    static FOLDERS: LazyLock<Vec<Dat>> = LazyLock::new(|| {
        let mut dats = Vec::new();
        for folder in ["../tables", "../world"] {
            let text = std::fs::read(path(folder).join("expected.json")).unwrap();
            let json: Value = serde_json::from_slice(&text).unwrap();
            for (name, expected) in json["dats"].as_object().unwrap() {
                let archive = Archive::open(path(folder).join(name)).unwrap();
                dats.push(Dat { kind: archive.kind(), archive, expected: expected.clone() });
            }
        }
        dats
    });
    cases_of(&FOLDERS)
}
