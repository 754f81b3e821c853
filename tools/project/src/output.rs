//! The one way in which files are written: whole or not at all, and never over an input.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use warpkit_import::Source;

const PARTIAL_SUFFIX: &str = ".warpkit-partial";

/// Writes files. After a kill or a full disk, each is the old one or the new one.
#[derive(Debug, Clone, Default)]
pub struct Output {
    inputs: BTreeSet<PathBuf>,
}

impl Output {
    /// Refuses to write over any file of `source`.
    pub fn sparing(source: &Source) -> Self {
        Self::default().and_sparing(source.files())
    }

    pub fn and_sparing(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(inputs.into_iter().filter_map(|input| fs::canonicalize(input).ok()));
        self
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stream(path, |file| Ok(file.write_all(bytes)?))
    }

    pub fn write_png(&self, path: &Path, image: &warpkit_scene::Image) -> Result<()> {
        self.write(path, &warpkit_export::png(image)?)
    }

    pub(crate) fn stream(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        self.stage(path, fill)?.commit()
    }

    /// Writes the file beside its place. Staging several first lets all of them fail together.
    pub(crate) fn stage(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Staged> {
        self.check(path)?;
        let mut name = std::ffi::OsString::from(".");
        name.extend([path.file_name().unwrap_or_default(), PARTIAL_SUFFIX.as_ref()]);
        // The name is fixed, so that running again clears away what a killed run left.
        let staged = Staged { partial: path.with_file_name(name), path: path.into() };
        let write = || -> Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let _ = fs::remove_file(&staged.partial);
            let mut file = BufWriter::with_capacity(1 << 16, File::create_new(&staged.partial)?);
            fill(&mut file)?;
            Ok(file.flush()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(staged)
    }

    /// Also removes the file's folder, if that leaves it empty.
    pub(crate) fn remove(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        let _ = path.parent().map(fs::remove_dir);
        Ok(())
    }

    /// Fails if a file could not be written there without loss.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Ok(existing) = fs::metadata(path) else { return Ok(()) };
        if !existing.is_file() {
            bail!("cannot write {}: it is a folder or a device, expected a file", path.display());
        }
        if fs::canonicalize(path).is_ok_and(|real| self.inputs.contains(&real)) {
            bail!(
                "{} is an input, and would be overwritten. Choose another output",
                path.display()
            );
        }
        Ok(())
    }
}

/// A whole file that is not yet in its place. Dropped, it is removed.
pub(crate) struct Staged {
    partial: PathBuf,
    path: PathBuf,
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        fs::rename(&self.partial, &self.path)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a commit there is nothing to remove, and a failure here has no remedy.
        let _ = fs::remove_file(&self.partial);
    }
}

/// Whether the file is there with just these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|old| old == bytes)
}
