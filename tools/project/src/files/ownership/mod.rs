//! The one gate for changing files that may not be ours.
//!
//! A command that keeps a folder up to date replaces or removes a file only if the file's content
//! proves that warpkit wrote it. A name or a place proves nothing. No link is followed or replaced,
//! so nothing outside the folder is touched.

mod ledger;
mod proof;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

pub(crate) use ledger::Ledger;
pub(crate) use proof::Proof;

use crate::files::output::Output;
use crate::files::output::{Staged, below, holds, plain, resolved};

/// A folder that a command keeps files in. Names are relative to it.
pub(crate) struct Folder {
    root: PathBuf,
    output: Output,
}

impl Folder {
    pub(crate) fn new(root: impl Into<PathBuf>, output: Output) -> Self {
        Self { root: root.into(), output }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        below(&self.root, name)
    }

    /// Fails unless the place is free, or holds a file that `proof` shows to be ours.
    pub(crate) fn claim(&self, name: impl AsRef<Path>, proof: Proof) -> Result<()> {
        let (path, mut real) = (self.path(&name), resolved(&self.root));
        self.output.check(&path)?;
        for part in name.as_ref().components() {
            if !matches!(part, Component::Normal(_)) {
                bail!("{} is not inside {}", path.display(), self.root.display());
            }
            real.push(part);
            if real.is_symlink() {
                bail!(
                    "{} is already there as a link, and warpkit never writes through a link or over one. Remove it, or choose another folder",
                    plain(&real).display()
                );
            }
        }
        // An empty file has nothing to lose, and a power cut can leave one of ours that way.
        if real.metadata().is_ok_and(|file| file.len() > 0) && !proof.holds_for(&real) {
            bail!("{} is already there, and {}", path.display(), proof.refusal());
        }
        Ok(())
    }

    /// Whether there is a file that may be removed.
    pub(crate) fn owns(&self, name: impl AsRef<Path>, proof: Proof) -> bool {
        let has_content = self.path(&name).metadata().is_ok_and(|file| file.len() > 0);
        has_content && self.claim(name, proof).is_ok()
    }

    /// Writes the file beside its place. `None` if it already has these bytes.
    pub(crate) fn stage(
        &self,
        name: impl AsRef<Path>,
        proof: Proof,
        bytes: &[u8],
    ) -> Result<Option<Staged>> {
        if holds(&resolved(&self.path(&name)), bytes) {
            return Ok(None);
        }
        self.stage_stream(name, proof, |file| Ok(file.write_all(bytes)?)).map(Some)
    }

    pub(crate) fn stage_stream(
        &self,
        name: impl AsRef<Path>,
        proof: Proof,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Staged> {
        self.claim(&name, proof)?;
        self.output.stage(&self.path(name), fill)
    }

    /// Gives the file's path.
    pub(crate) fn write(
        &self,
        name: impl AsRef<Path>,
        proof: Proof,
        bytes: &[u8],
    ) -> Result<PathBuf> {
        self.stage(&name, proof, bytes)?.map_or(Ok(()), Staged::commit)?;
        Ok(self.path(name))
    }

    /// Removes the file if it is ours, with the folders that this leaves empty. Says whether it did.
    pub(crate) fn remove(&self, name: impl AsRef<Path>, proof: Proof) -> Result<bool> {
        if !self.owns(&name, proof) {
            return Ok(false);
        }
        self.output.remove(&self.path(&name))?;
        for folder in name.as_ref().ancestors().skip(1) {
            if folder.as_os_str().is_empty() || fs::remove_dir(self.path(folder)).is_err() {
                break;
            }
        }
        Ok(true)
    }
}
