//! Puts the sample data on disk.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use warpkit_dat::ArchiveKind;

use crate::files::batch::Progress;
use crate::files::output::Output;
use crate::files::output::Staged;
use crate::files::ownership::{Folder, Proof};

/// Writes the procedural stand-in for the games' files. It replaces nothing but an earlier sample.
pub fn write_sample(folder: &Path) -> Result<Vec<PathBuf>> {
    let (folder, files) = (Folder::new(folder, Output::default()), warpkit_sample::files());
    stage(&folder, &files)?.into_iter().try_for_each(Staged::commit)?;
    Ok(files.iter().map(|file| folder.path(file.path)).collect())
}

/// As [`write_sample`], with a portal archive of retail's size, which is 80,000 records and 1 GB,
/// and with a cell archive that holds all 65,025 landblocks.
pub fn write_retail_sample(folder: &Path, progress: Progress) -> Result<Vec<PathBuf>> {
    let folder = Folder::new(folder, Output::default());
    let large @ [portal, cells] =
        [ArchiveKind::Portal, ArchiveKind::Cell].map(ArchiveKind::file_name);
    let mut others = warpkit_sample::files();
    let paths = others.iter().map(|file| folder.path(file.path)).collect();
    others.retain(|file| !large.contains(&file.path));
    for name in large {
        folder.claim(name, Proof::Sample)?;
    }
    let mut staged = stage(&folder, &others)?;
    staged.push(folder.stage_stream(portal, Proof::Sample, |file| {
        Ok(warpkit_sample::write_retail_portal(file, NonZeroUsize::MIN, progress)?)
    })?);
    staged.push(folder.stage_stream(cells, Proof::Sample, |file| {
        Ok(warpkit_sample::write_retail_cells(file)?)
    })?);
    staged.into_iter().try_for_each(Staged::commit)?;
    Ok(paths)
}

fn stage(folder: &Folder, files: &[warpkit_sample::File]) -> Result<Vec<Staged>> {
    files
        .iter()
        .filter_map(|file| folder.stage(file.path, Proof::Sample, &file.bytes).transpose())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cell_archive_of_retail_scale_can_be_proven_to_be_ours() {
        let file = tempfile::NamedTempFile::new().unwrap();
        warpkit_sample::write_retail_cells(std::io::BufWriter::new(file.as_file())).unwrap();
        assert!(Proof::Sample.holds_for(file.path()), "add its hash to released.txt");
    }

    #[test]
    fn each_file_of_the_sample_can_be_proven_to_be_ours() {
        let folder = tempfile::tempdir().unwrap();
        for path in write_sample(folder.path()).unwrap() {
            assert!(Proof::Sample.holds_for(&path), "add the hash of {path:?} to released.txt");
        }
    }
}
