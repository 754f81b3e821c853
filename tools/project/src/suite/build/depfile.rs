//! The rule that tells make or ninja when to run a build again.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Target,
    Prerequisite,
}

/// One rule for the manifest. With an empty rule for each input as well, make goes on when an input
/// has been removed.
pub(super) fn rule(manifest: &Path, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let mut text = escaped(manifest, Side::Target)?;
    text.push(b':');
    for input in inputs {
        text.extend(b" \\\n  ");
        text.extend(escaped(input, Side::Prerequisite)?);
    }
    text.push(b'\n');
    for input in inputs {
        text.extend(escaped(input, Side::Target)?);
        text.extend(b":\n");
    }
    Ok(text)
}

/// A path as make reads it. Ninja reads the escapes of spaces, `#`, `$` and `:` alike.
fn escaped(path: &Path, side: Side) -> Result<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_pattern = bytes.iter().any(|byte| b"*?[".contains(byte));
    let mut text = Vec::new();
    for (place, &byte) in bytes.iter().enumerate() {
        let spelling: &[u8] = match byte {
            b'\\' if cfg!(windows) => b"/",
            b':' if cfg!(windows) => b":",
            b'\n' | b'\r' => bail!(
                "a depfile cannot name {path:?}, because make has no way to write a line break. Rename it, or leave out --depfile"
            ),
            b'$' => b"$$",
            b'=' => b"$(strip =)",
            b';' => b"$(strip \\;)",
            // In a target, make reads an escaped tab as a space. A wildcard finds the file while
            // it is there.
            b'\t' => b"?",
            b' ' | b'#' | b':' | b'*' | b'?' | b'[' => &[b'\\', byte],
            b'%' if side == Side::Target => b"\\%",
            b'|' if side == Side::Prerequisite => b"\\|",
            b'\\'
                if is_pattern
                    || bytes[place..]
                        .iter()
                        .find(|&&next| next != b'\\')
                        .is_some_and(|next| b" \t#:;".contains(next)) =>
            {
                br"\\"
            }
            _ => &[byte],
        };
        text.extend(spelling);
    }
    Ok(text)
}

/// Make runs a build for as long as the manifest is older than an input, so a manifest whose bytes
/// did not change gets a new date.
pub(super) fn mark_up_to_date(manifest: &Path, inputs: &[PathBuf]) -> Result<()> {
    let date = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let newest = inputs.iter().filter_map(|input| date(input)).max();
    if newest > date(manifest) {
        let file = File::options().write(true).open(manifest);
        file.and_then(|file| file.set_modified(SystemTime::now()))
            .with_context(|| format!("cannot set the date of {}", manifest.display()))?;
    }
    Ok(())
}
