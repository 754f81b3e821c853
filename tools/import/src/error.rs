//! Why an asset cannot be had. Absent, corrupt and unsupported are three different answers.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use warpkit_dat::{Fault, Key};

/// Who asked for a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Referrer {
    User,
    Header,
    Record(Key),
}

impl fmt::Display for Referrer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Referrer::User => write!(f, "asked for directly"),
            Referrer::Header => write!(f, "referred to by the portal archive's header"),
            Referrer::Record(key) => write!(f, "referred to by {} {key}", key.kind()),
        }
    }
}

impl<K: Into<Key>> From<K> for Referrer {
    fn from(key: K) -> Self {
        Referrer::Record(key.into())
    }
}

/// The kind of a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Corrupt,
    Absent,
    Unsupported,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Archive(#[from] warpkit_dat::Error),
    #[error(
        "{path} holds no game data: expected Asheron's Call archives such as client_portal.dat, \
         or Division files such as VIDEO/GEO/*.BGF. Name the game's folder, or one of its files"
    )]
    NoGameData { path: PathBuf },
    #[error(
        "the archive {file} is missing from {path}; it would hold {} {key}, {referrer}. Name a \
         folder that has it", key.kind()
    )]
    MissingArchive { path: PathBuf, file: &'static str, key: Key, referrer: Referrer },
    #[error("{path}: {} {key}, {referrer}, is absent. {advice}", key.kind())]
    Absent { path: PathBuf, key: Key, referrer: Referrer, advice: &'static str },
    #[error("{cause} (while reading {} {key}, {referrer})", key.kind())]
    Unreadable { key: Key, referrer: Referrer, cause: warpkit_dat::Error },
    #[error(
        "{path}: {} {key}, {referrer}, is {} {fault} (its first block is at file offset \
         {file_offset:#X}). {}",
        key.kind(),
        if fault.unsupported { "unsupported" } else { "corrupt" },
        if fault.unsupported { "`extract --raw` gives its bytes" } else { "Restore the file from another copy" },
    )]
    Record { path: PathBuf, key: Key, referrer: Referrer, file_offset: u32, fault: Fault },
    /// The record decodes, but what it says cannot be.
    #[error("{path}: {} {key} is corrupt: {problem}. `show` prints the record", key.kind())]
    Inconsistent { path: PathBuf, key: Key, problem: String },
    #[error("{path}: {cause}. `show` prints what could be read of it")]
    Division { path: PathBuf, cause: warpkit_division::Error },
    #[error(
        "{path} yields no geometry. Its chunk ids may differ from ours, which are mostly \
         unconfirmed: `show` prints its chunks, and `--tags FILE.toml` overrides the ids"
    )]
    NoGeometry { path: PathBuf },
    #[error("{path}: {problem}")]
    NotFound { path: PathBuf, problem: String },
    #[error("{path}: {problem}")]
    Unsupported { path: PathBuf, problem: String },
}

impl Error {
    pub fn verdict(&self) -> Verdict {
        use warpkit_dat::Error::{Before2005, TooLarge};
        match self {
            Error::NoGameData { .. }
            | Error::MissingArchive { .. }
            | Error::Absent { .. }
            | Error::NotFound { .. } => Verdict::Absent,
            Error::Record { fault, .. } if fault.unsupported => Verdict::Unsupported,
            Error::Archive(Before2005 { .. } | TooLarge { .. })
            | Error::Unreadable { cause: Before2005 { .. } | TooLarge { .. }, .. }
            | Error::Unsupported { .. } => Verdict::Unsupported,
            _ => Verdict::Corrupt,
        }
    }
}

/// A sentence that offers the nearest of `known`, or nothing if none is near.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    warpkit_text::nearest(name, known)
        .map_or(String::new(), |known| format!(". Did you mean `{known}`?"))
}
