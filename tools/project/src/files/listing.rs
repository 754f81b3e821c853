//! The pictures in a folder, and a word on every other file.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use warpkit_import::walk::{Reason, walk};

use crate::files::output::PARTIAL_SUFFIX;

const PICTURE_EXTENSIONS: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];
const MAX_FOLDER_DEPTH: usize = 64;
/// A note names no more files than this.
const NAMES_SHOWN: usize = 10;

/// Something with a name relative to its folder.
pub(crate) type Named<T> = (String, T);

/// The pictures under a folder, in natural order, or the one that a file is.
pub(crate) fn pictures(path: &Path, notes: &mut Vec<String>) -> Result<Vec<Named<PathBuf>>> {
    if path.is_file() {
        return Ok(vec![(
            path.file_name().unwrap_or_default().to_string_lossy().into(),
            path.into(),
        )]);
    }
    files(path, is_picture, notes)
}

pub(crate) fn is_picture(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| PICTURE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The wanted files under a folder, in natural order. Notes name the rest. A part that cannot be
/// read is an error, since it may hold frames.
pub(crate) fn files(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Named<PathBuf>>> {
    let walked = walk(folder, MAX_FOLDER_DEPTH);
    let name_of = |path: &Path| {
        let parts = path.strip_prefix(folder).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for skipped in walked.skipped {
        match skipped.reason {
            Reason::Unreadable(_) | Reason::TooDeep => bail!("{skipped}"),
            Reason::Hidden if name_of(&skipped.path).ends_with(PARTIAL_SUFFIX) => {}
            Reason::Hidden => others.push(name_of(&skipped.path)),
            _ => notes.push(skipped.to_string()),
        }
    }
    for path in walked.files {
        if is_wanted(&path) {
            found.push((name_of(&path), path));
        } else {
            others.push(name_of(&path));
        }
    }
    if !others.is_empty() {
        notes.push(format!(
            "these files in {} were not compared, because they are hidden or are not PNG, BMP, TGA or JPEG files: {}",
            folder.display(),
            some_of(&others)
        ));
    }
    found.sort_by(|a, b| natural(&a.0, &b.0));
    Ok(found)
}

/// The first few names, and how many more there are.
pub(crate) fn some_of(names: &[String]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `frame_9` before `frame_10`, whatever their leading zeros.
pub(crate) fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    let key = |name: &str| -> Vec<(usize, String)> {
        let runs = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(String::from_utf8_lossy);
        let keyed = runs.map(|run| match run.starts_with(|letter: char| letter.is_ascii_digit()) {
            true => (run.trim_start_matches('0').len(), run.trim_start_matches('0').into()),
            false => (usize::MAX, run.to_lowercase()),
        });
        keyed.collect()
    };
    key(a).cmp(&key(b)).then(a.cmp(b))
}

pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
