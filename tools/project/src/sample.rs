//! Puts the sample data on disk.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use warpkit_dat::{Archive, ArchiveKind};

use crate::output::{holds, resolved};
use crate::{Output, Progress};

/// Writes the procedural stand-in for the games' files. It never replaces a game's own.
pub fn write_sample(folder: &Path) -> Result<Vec<PathBuf>> {
    write_files(folder, &warpkit_sample::files())
}

fn write_files(folder: &Path, files: &[warpkit_sample::File]) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = files.iter().map(|file| folder.join(file.path)).collect();
    for (file, path) in files.iter().zip(&paths) {
        if !holds(&resolved(path), &file.bytes) {
            ensure_replaceable(path)?;
        }
    }
    for (file, path) in files.iter().zip(&paths) {
        Output::default().write(path, &file.bytes)?;
    }
    Ok(paths)
}

/// As [`write_sample`], with a portal archive of retail's size: 80,000 records and 900 MB.
pub fn write_retail_sample(folder: &Path, progress: Progress) -> Result<Vec<PathBuf>> {
    let (name, mut others) = (ArchiveKind::Portal.file_name(), warpkit_sample::files());
    others.retain(|file| file.path != name);
    let portal = folder.join(name);
    ensure_replaceable(&portal)?;
    let paths = write_files(folder, &others)?;
    Output::default().stream(&portal, |file| {
        Ok(warpkit_sample::write_retail_portal(file, NonZeroUsize::MIN, progress)?)
    })?;
    Ok([vec![portal], paths].concat())
}

/// Our archives have the game's file names, so a slip in a path could cost a user the real ones.
pub(crate) fn ensure_replaceable(path: &Path) -> Result<()> {
    let real = resolved(path);
    ensure!(
        !real.exists() || Archive::open(&real).is_ok_and(|archive| archive.is_written_by_warpkit()),
        "{} is already there and may be a game's own file, so nothing was written. Choose another folder, or remove it",
        path.display()
    );
    Ok(())
}
