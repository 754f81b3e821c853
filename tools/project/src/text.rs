//! Text files that users write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use warpkit_division::Tags;

const MAX_TEXT_BYTES: u64 = 256 << 20;

/// UTF-8 or UTF-16, with any line ending.
pub(crate) fn read(path: &Path) -> Result<String> {
    let read = || {
        let size = path.metadata()?.len();
        ensure!(
            size <= MAX_TEXT_BYTES,
            "{size} bytes are past the text size limit of {MAX_TEXT_BYTES}"
        );
        Ok(warpkit_text::decode(&std::fs::read(path)?)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// A path that `file` names. Either kind of slash separates folders, on every system.
pub(crate) fn beside(file: &Path, named: &str) -> PathBuf {
    let named = if cfg!(windows) { named.into() } else { named.replace('\\', "/") };
    file.parent().unwrap_or(file).join(named)
}

pub(crate) fn check_version(found: u32, newest: u32) -> Result<()> {
    ensure!(
        (1..=newest).contains(&found),
        "found format version {found}, expected 1 to {newest}. A newer warpkit may read it"
    );
    Ok(())
}

/// Reads a file that overrides Division chunk ids.
pub fn load_tags(path: &Path) -> Result<Tags> {
    Tags::from_toml(&read(path)?).with_context(|| path.display().to_string())
}
