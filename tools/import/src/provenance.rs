//! What an asset was made from.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

/// The SHA-256 hash of some bytes, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The records and files that were read, each with a hash of its bytes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Provenance(BTreeMap<String, String>);

impl Provenance {
    /// Adds a record or a file. If the name is already known, its first hash is kept.
    pub fn add(&mut self, name: impl Into<String>, bytes: &[u8]) {
        self.0.entry(name.into()).or_insert_with(|| sha256(bytes));
    }

    pub(crate) fn add_hash(&mut self, name: String, hash: &str) {
        self.0.entry(name).or_insert_with(|| hash.into());
    }

    /// Returns `None` if the name is unknown or was added without a hash.
    pub(crate) fn hash_of(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|hash| !hash.is_empty())
    }

    pub(crate) fn add_name(&mut self, name: String) {
        self.0.entry(name).or_default();
    }

    /// The ids of the records and the names of the files, sorted.
    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// One hash of all the names and contents. It does not depend on where a record is stored, so a
    /// slice gives the same hash as the whole game.
    pub fn hash(&self) -> String {
        let lines = self.0.iter().flat_map(|(name, hash)| [name, " ", hash, "\n"]);
        sha256(lines.collect::<String>().as_bytes())
    }
}
