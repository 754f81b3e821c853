//! The errors of importing. They distinguish absent, corrupt and unsupported data.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use warpkit_dat::{Fault, Key};

/// Who asked for a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Referrer {
    /// The user named the record.
    User,
    /// The portal archive's header names the record.
    Header,
    /// This other record refers to it.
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
    /// The data is there, but it is damaged or cannot be read.
    Corrupt,
    /// The data is not in the source.
    Absent,
    /// The data may be valid, but warpkit does not read its form, or it exceeds a limit.
    Unsupported,
}

/// Why a source cannot be opened, or an asset cannot be imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a folder cannot be read.
    #[error("cannot read {path}: {cause}")]
    Io {
        /// The file or folder concerned.
        path: PathBuf,
        /// The underlying error.
        cause: std::io::Error,
    },
    /// An archive cannot be opened.
    #[error(transparent)]
    Archive(#[from] warpkit_dat::Error),
    /// There are no archives and no Division files at the path.
    #[error(
        "{path} holds no game data: expected Asheron's Call archives such as client_portal.dat, \
         or Division files such as VIDEO/GEO/*.BGF. Name the game's folder, or one of its files"
    )]
    NoGameData {
        /// The file or folder concerned.
        path: PathBuf,
    },
    /// The archive that would hold a record is not in the source.
    #[error(
        "the archive {file} is missing from {path}; it would hold {} {key}, {referrer}. Name a \
         folder that has it", key.kind()
    )]
    MissingArchive {
        /// The file or folder concerned.
        path: PathBuf,
        /// The archive's usual file name.
        file: &'static str,
        /// The record concerned.
        key: Key,
        /// Who asked for the record.
        referrer: Referrer,
    },
    /// A record is not in the archive where it belongs.
    #[error("{path}: {} {key}, {referrer}, is absent. {advice}", key.kind())]
    Absent {
        /// The file or folder concerned.
        path: PathBuf,
        /// The record concerned.
        key: Key,
        /// Who asked for the record.
        referrer: Referrer,
        /// What the user can do about it.
        advice: &'static str,
    },
    /// Damage to an archive prevents a record from being read.
    #[error("{cause} (while reading {} {key}, {referrer})", key.kind())]
    Unreadable {
        /// The record concerned.
        key: Key,
        /// Who asked for the record.
        referrer: Referrer,
        /// The underlying error.
        cause: warpkit_dat::Error,
    },
    /// A record's bytes were read, but they cannot be decoded.
    #[error(
        "{path}: {} {key}, {referrer}, is {} {fault} (its first block is at file offset \
         {file_offset:#X}). {}",
        key.kind(),
        if fault.unsupported { "unsupported" } else { "corrupt" },
        if fault.unsupported { "`extract --raw` gives its bytes" } else { "Restore the file from another copy" },
    )]
    Record {
        /// The file or folder concerned.
        path: PathBuf,
        /// The record concerned.
        key: Key,
        /// Who asked for the record.
        referrer: Referrer,
        /// Where the record's first block is in the archive.
        file_offset: u32,
        /// What is wrong, and where in the record.
        fault: Fault,
    },
    /// The record decodes, but its values are impossible.
    #[error("{path}: {} {key} is corrupt: {problem}. `show` prints the record", key.kind())]
    Inconsistent {
        /// The file or folder concerned.
        path: PathBuf,
        /// The record concerned.
        key: Key,
        /// What is wrong, in words for the user.
        problem: String,
    },
    /// A Division file cannot be parsed.
    #[error("{path}: {cause}. `show` prints what could be read of it")]
    Division {
        /// The file or folder concerned.
        path: PathBuf,
        /// The underlying error.
        cause: warpkit_division::Error,
    },
    /// A Division file was parsed, but it has nothing to draw.
    #[error(
        "{path} yields no geometry. Its chunk ids may differ from ours, which are mostly \
         unconfirmed: `show` prints its chunks, and `--tags FILE.toml` overrides the ids"
    )]
    NoGeometry {
        /// The file or folder concerned.
        path: PathBuf,
    },
    /// A name does not refer to anything in the source.
    #[error("{path}: {problem}")]
    NotFound {
        /// The file or folder concerned.
        path: PathBuf,
        /// What is wrong, in words for the user.
        problem: String,
    },
    /// The asset exceeds a limit, or uses a feature that warpkit does not support.
    #[error("{path}: {problem}")]
    Unsupported {
        /// The file or folder concerned.
        path: PathBuf,
        /// What is wrong, in words for the user.
        problem: String,
    },
}

impl Error {
    /// Whether the data is corrupt, absent or unsupported.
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

/// A sentence that suggests the most similar of the `known` names. It is empty if none is similar.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    warpkit_text::nearest(name, known)
        .map_or(String::new(), |known| format!(". Did you mean `{known}`?"))
}
