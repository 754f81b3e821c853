//! The one way in which files are written: whole or not at all, and never over an input.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use warpkit_import::Source;
use warpkit_import::walk::real_path;

pub(crate) const PARTIAL_SUFFIX: &str = ".warpkit-partial";

/// Writes files. After a kill or a full disk, each is the old one or the new one. That takes no
/// fsync, which would only guard against a power cut.
#[derive(Debug, Clone, Default)]
pub struct Output {
    inputs: BTreeSet<PathBuf>,
}

impl Output {
    /// Refuses to write over any file of `source`.
    pub fn sparing(source: &Source) -> Self {
        Self::default().and_sparing(source.files())
    }

    /// Also refuses to write over these files.
    pub fn and_sparing(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(inputs.into_iter().filter_map(|input| real_path(input.as_ref()).ok()));
        self
    }

    /// Writes a file, and makes its folder if that is missing.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stream(path, |file| Ok(file.write_all(bytes)?))
    }

    /// Writes a picture as a PNG. The path must not end in another extension.
    pub fn write_png(&self, path: &Path, image: &warpkit_scene::Image) -> Result<()> {
        self.check_named(path, "png")?;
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
        let staged = Staged { partial: partial_path(path), path: path.into(), is_committed: false };
        let write = || -> Result<()> {
            // Nearly always, the folder is there and no killed run has left a file.
            let file = File::create_new(&staged.partial).or_else(|_| {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                let _ = fs::remove_file(&staged.partial);
                File::create_new(&staged.partial)
            })?;
            let mut file = BufWriter::with_capacity(1 << 16, file);
            fill(&mut file)?;
            Ok(file.flush()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(staged)
    }

    pub(crate) fn remove(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }

    /// As [`Output::check`]. Also fails if the file's extension would name another format.
    pub fn check_named(&self, path: &Path, extension: &str) -> Result<()> {
        self.check(path)?;
        if path.extension().is_some_and(|own| !own.eq_ignore_ascii_case(extension)) {
            bail!(
                "{} would hold {}, so it should end in .{extension}",
                path.display(),
                extension.to_uppercase()
            );
        }
        Ok(())
    }

    /// Fails if a file could not be written there without loss.
    pub fn check(&self, path: &Path) -> Result<()> {
        // Resolving is slow, and only a path through `..` can lead to a file that is not found at once.
        let tidy = Path::new(".").join(PathBuf::from_iter(path.components()));
        if !tidy.components().any(|part| part == Component::ParentDir) && !tidy.exists() {
            return Ok(());
        }
        let real = resolved(path);
        let Ok(existing) = fs::metadata(&real) else { return Ok(()) };
        if !existing.is_file() {
            bail!("cannot write {}: it is a folder or a device, expected a file", path.display());
        }
        if self.inputs.contains(&real) {
            bail!(
                "{} is an input, and would be overwritten. Choose another output",
                path.display()
            );
        }
        Ok(())
    }
}

/// Joins a folder and a name that may have `/` in it, with the system's own separator throughout.
pub(crate) fn below(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    let mut path = folder.to_owned();
    path.extend(name.as_ref().components());
    path
}

/// Where a file is written before it takes its place. The name is fixed, so that running again
/// clears away what a killed run left.
pub(crate) fn partial_path(path: &Path) -> PathBuf {
    let own = path.file_name().unwrap_or_default();
    let mut name = std::ffi::OsString::from(".");
    if own.len() + PARTIAL_SUFFIX.len() < 255 {
        name.push(own);
    } else {
        name.push(warpkit_import::sha256(own.as_encoded_bytes()));
    }
    name.push(PARTIAL_SUFFIX);
    path.with_file_name(name)
}

/// A folder that is removed when it is dropped.
pub(crate) fn scratch_folder() -> Result<TempDir> {
    tempfile::tempdir().with_context(|| {
        format!(
            "cannot make a folder in the temporary folder, {}. The variable TMPDIR (TMP on Windows) moves it",
            std::env::temp_dir().display()
        )
    })
}

/// Whether two paths lead to one file or folder, through links of any kind.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

/// A whole file that is not yet in its place. If it is dropped, the file is removed.
pub(crate) struct Staged {
    partial: PathBuf,
    path: PathBuf,
    is_committed: bool,
}

impl Staged {
    pub(crate) fn commit(mut self) -> Result<()> {
        let mut renamed = fs::rename(&self.partial, &self.path);
        // On Windows, a virus scanner or an indexer holds a new file open for a moment.
        for milliseconds in [10, 50, 250, 1000] {
            if cfg!(windows) && renamed.is_err() {
                std::thread::sleep(std::time::Duration::from_millis(milliseconds));
                renamed = fs::rename(&self.partial, &self.path);
            }
        }
        self.is_committed = renamed.is_ok();
        let advice =
            if cfg!(windows) { ". If another program has it open, close it there" } else { "" };
        renamed.with_context(|| format!("cannot write {}{advice}", self.path.display()))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if !self.is_committed {
            // A failure here has no remedy.
            let _ = fs::remove_file(&self.partial);
        }
    }
}

/// Where a path leads once its missing folders are made. Until then the system finds nothing at
/// `new/../game`, although a write would land in `game`.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let real = |path: PathBuf| real_path(&path).unwrap_or(path);
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let step = |so_far: PathBuf, part| match part {
        Component::ParentDir => so_far.parent().unwrap_or(&so_far).into(),
        Component::Normal(name) => real(so_far.join(name)),
        _ => so_far.join(part),
    };
    absolute.components().fold(PathBuf::new(), step)
}

/// A [`resolved`] path as people write it, without the prefix that Windows gives it.
pub(crate) fn plain(resolved: &Path) -> &Path {
    dunce::simplified(resolved)
}

/// Whether the file is there with just these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|old| old == bytes)
}
