//! The goldens' folder: what is in it, and whose each file is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use warpkit_import::sha256;

use super::cues;
use crate::files::listing::{self, Named};
use crate::files::output::resolved;
use crate::files::ownership::{Folder, Proof};
use crate::suite::config::Config;
use crate::suite::config::{CaseEntry, Neighbours};

pub(super) struct Store<'a> {
    config: &'a Config,
    pub folder: Folder,
    neighbours: Neighbours<'a>,
    /// Masks, captures and the like may lie among the goldens.
    inputs: BTreeSet<PathBuf>,
}

/// A hash of a golden's content. A checkout may have changed a cue sheet's line ends.
pub(super) fn fingerprint(path: &Path) -> Option<String> {
    let mut bytes = std::fs::read(path).ok()?;
    if path.ends_with(cues::FILE_NAME) {
        bytes.retain(|&byte| byte != b'\r');
    }
    Some(sha256(&bytes))
}

fn may_be_golden(path: &Path) -> bool {
    listing::is_picture(path) || path.ends_with(cues::FILE_NAME)
}

fn lies_in(path: &Path, places: &BTreeSet<PathBuf>) -> bool {
    !places.is_empty() && resolved(path).ancestors().any(|above| places.contains(above))
}

impl<'a> Store<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        let root = config.goldens();
        let neighbours = Neighbours::new(config, &root, Config::goldens);
        Self {
            config,
            folder: Folder::new(root, config.output()),
            neighbours,
            inputs: config.inputs_of_cases(),
        }
    }

    /// The expected frames of a case. Its folder need not be there yet.
    pub(super) fn of_case(
        &self,
        entry: &CaseEntry,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Named<PathBuf>>> {
        let folder = self.folder.path(&entry.name.0);
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let own_inputs = entry.inputs().map(|path| resolved(&self.config.resolve(path))).collect();
        let mut files = listing::files(&folder, may_be_golden, notes)?;
        // Another case may use one of these goldens as its own input, and it stays a golden.
        files.retain(|(_, path)| {
            !lies_in(path, &self.inputs)
                || (!lies_in(path, &own_inputs) && Proof::Golden.holds_for(path))
        });
        Ok(files)
    }

    /// This config's goldens that no case has a use for, by their names within the folder. Notes
    /// name the pictures that are somebody else's.
    pub(super) fn strays(&self, notes: &mut Vec<String>) -> Result<Vec<String>> {
        let root = self.folder.root();
        if !root.exists() {
            return Ok(Vec::new());
        }
        let cases = self.config.stored.cases.iter().filter(|case| case.against().is_none());
        let mut used: BTreeSet<PathBuf> =
            cases.map(|case| resolved(&root.join(&case.name.0))).collect();
        used.extend(self.inputs.iter().cloned());
        let (mut strays, mut others) = (Vec::new(), BTreeMap::<String, Vec<String>>::new());
        for (name, path) in listing::files(root, may_be_golden, &mut Vec::new())? {
            if lies_in(&path, &used) {
                continue;
            }
            let reason = match self.other_owner(&name) {
                Some(other) => format!("belong to {}", other.display()),
                None if self.folder.owns(&name, Proof::Golden) => {
                    strays.push(name);
                    continue;
                }
                None => "are not goldens that warpkit wrote".into(),
            };
            others.entry(reason).or_default().push(name);
        }
        notes.extend(others.into_iter().map(|(reason, names)| {
            format!(
                "these files in {} {reason}, and were passed over: {}",
                root.display(),
                listing::some_of(&names)
            )
        }));
        Ok(strays)
    }

    /// Fails unless a golden is this config's to remove.
    pub(super) fn ensure_removable(&self, name: &str) -> Result<()> {
        self.folder.claim(name, Proof::Golden)?;
        match self.other_owner(name) {
            Some(other) => bail!(
                "{} belongs to {}, so it stays",
                self.folder.path(name).display(),
                other.display()
            ),
            None => Ok(()),
        }
    }

    /// Fails unless a case may put a golden there. Two configs can share a case that they define alike.
    pub(super) fn ensure_writable(&self, entry: &CaseEntry, name: &str) -> Result<()> {
        self.folder.claim(name, Proof::Golden)?;
        let path = self.folder.path(name);
        if !path.exists() {
            return Ok(());
        }
        let maker = Proof::config_of_golden(&path);
        if maker.is_some() && self.neighbours.maker(maker.as_deref()).is_none() {
            return Ok(());
        }
        let differs = |other: &CaseEntry| {
            other.name == entry.name && other.definition() != entry.definition()
        };
        let needs_it = |other: &Config| other.stored.cases.iter().any(differs);
        match self.neighbours.find(maker.as_deref(), needs_it) {
            Some(other) => bail!(
                "{} belongs to another case of this name in {}. Rename one of them, or give each config its own `goldens`",
                path.display(),
                other.display()
            ),
            None => Ok(()),
        }
    }

    /// Another config that accepted this file, or that has a use for it.
    fn other_owner(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.path(name);
        let maker = Proof::config_of_golden(&path);
        let case = name.split('/').next().unwrap_or_default();
        self.neighbours.maker(maker.as_deref()).or_else(|| {
            self.neighbours.find(None, |other| {
                other.stored.cases.iter().any(|entry| entry.name.0 == case)
                    || lies_in(&path, &other.inputs_of_cases())
            })
        })
    }
}
