//! Puts the sample data on disk.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use warpkit_dat::Archive;

use crate::Output;

/// Writes the procedural stand-in for the games' files. It never replaces a game's own.
pub fn write_sample(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = warpkit_sample::files();
    let paths: Vec<PathBuf> = files.iter().map(|file| folder.join(file.path)).collect();
    for (file, path) in files.iter().zip(&paths) {
        let same = path.metadata().is_ok_and(|old| old.len() == file.bytes.len() as u64)
            && std::fs::read(path).is_ok_and(|old| old == file.bytes);
        if !same {
            ensure_replaceable(path)?;
        }
    }
    for (file, path) in files.iter().zip(&paths) {
        Output::default().write(path, &file.bytes)?;
    }
    Ok(paths)
}

/// Our archives have the game's file names, so a slip in a path could cost a user the real ones.
pub(crate) fn ensure_replaceable(path: &Path) -> Result<()> {
    ensure!(
        !path.exists() || Archive::open(path).is_ok_and(|archive| archive.is_written_by_warpkit()),
        "{} is already there and may be a game's own file, so nothing was written. Choose another folder, or remove it",
        path.display()
    );
    Ok(())
}
