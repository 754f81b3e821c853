//! What an asset was made from.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

/// SHA-256, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The records and files that were read, each with a hash of its bytes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Provenance(BTreeMap<String, String>);

impl Provenance {
    pub fn add(&mut self, name: impl Into<String>, bytes: &[u8]) {
        self.0.entry(name.into()).or_insert_with(|| sha256(bytes));
    }

    pub(crate) fn add_name(&mut self, name: String) {
        self.0.entry(name).or_default();
    }

    /// Record ids and file names, in order.
    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// One hash of them all. Where a record lies in its archive plays no part, so a slice gives
    /// the same hash as the whole.
    pub fn hash(&self) -> String {
        let lines = self.0.iter().flat_map(|(name, hash)| [name, " ", hash, "\n"]);
        sha256(lines.collect::<String>().as_bytes())
    }
}
