//! A record of files that cannot carry a mark of their own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use warpkit_import::sha256;

use super::{Folder, Proof};
use crate::files::names;
use crate::files::output::Staged;
use crate::files::text;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Each file's SHA-256. While a run is replacing the file, it has the old one too.
    files: BTreeMap<String, BTreeSet<String>>,
}

/// The files that one command keeps in a folder.
pub(crate) struct Ledger<'a> {
    folder: &'a Folder,
    name: String,
    old: Stored,
    new: Stored,
    staged: Vec<Staged>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn open(folder: &'a Folder, command: &str) -> Result<Self> {
        let name = format!(".warpkit-{command}.json");
        let path = folder.path(&name);
        let mut old = Stored { version: VERSION, ..Stored::default() };
        if path.exists() {
            old = text::versioned_json(&path, VERSION).with_context(|| {
                format!(
                    "{} is not a ledger of warpkit's. Remove it, or choose another folder",
                    path.display()
                )
            })?;
        }
        old.files.retain(|file, _| file.split('/').all(|part| names::fault(part).is_none()));
        Ok(Self {
            folder,
            name,
            old,
            new: Stored { version: VERSION, ..Stored::default() },
            staged: Vec::new(),
        })
    }

    /// Whether the file is missing, or is as an earlier run left it.
    pub(crate) fn may_replace(&self, file: &str) -> bool {
        self.folder.claim(file, Proof::Listed(&self.hashes(file))).is_ok()
    }

    /// Writes a file beside its place. Fails if its place holds one that is not ours.
    pub(crate) fn stage(&mut self, file: &str, bytes: &[u8]) -> Result<()> {
        self.staged.extend(self.folder.stage(file, Proof::Listed(&self.hashes(file)), bytes)?);
        self.new.files.insert(file.into(), [sha256(bytes)].into());
        Ok(())
    }

    /// Puts the staged files in place, and removes the earlier run's others unless they were edited.
    pub(crate) fn commit(mut self) -> Result<()> {
        // Both generations are recorded first, so that a kill leaves no file of ours unproven.
        for (file, hashes) in &self.new.files {
            self.old.files.entry(file.clone()).or_default().extend(hashes.iter().cloned());
        }
        self.folder.write(&self.name, Proof::Parsed, &text::json(&self.old)?)?;
        self.staged.into_iter().try_for_each(Staged::commit)?;
        let is_wanted =
            |file: &str| self.new.files.keys().any(|new| is_same_file(self.folder, new, file));
        for (file, hashes) in &self.old.files {
            if !self.new.files.contains_key(file) && !is_wanted(file) {
                self.folder.remove(file, Proof::Built(hashes))?;
            }
        }
        self.folder.write(&self.name, Proof::Parsed, &text::json(&self.new)?).map(drop)
    }

    fn hashes(&self, file: &str) -> BTreeSet<String> {
        self.old.files.get(file).cloned().unwrap_or_default()
    }
}

/// Two spellings are one file where the file system ignores letter case.
fn is_same_file(folder: &Folder, a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
        && crate::files::output::is_same_file(&folder.path(a), &folder.path(b))
}
