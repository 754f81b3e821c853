//! One thing that is wrong, and where.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use warpkit_dat::{Archive, Entry, Error, Fault, Key};
use warpkit_import::Verdict;

/// One thing that is wrong, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Whether the data is corrupt, absent or unsupported.
    pub verdict: Verdict,
    /// The file that has the problem. For absent data, it is the file that lacks it or asks for it.
    pub file: String,
    /// The record's key, or `None` for a header, a directory or a Division file.
    pub id: Option<Key>,
    /// The first record that refers to it, or the model that needs it.
    pub referrer: Option<String>,
    /// The file offset of the damage, or else of the record's first block.
    pub offset: Option<u64>,
    /// The offset of the damage in the record's inflated bytes.
    pub record_offset: Option<u64>,
    /// What is wrong, in words.
    pub problem: String,
}

impl Finding {
    pub(super) fn new(verdict: Verdict, file: &Path, problem: impl Into<String>) -> Self {
        Self {
            verdict,
            file: file.display().to_string(),
            id: None,
            referrer: None,
            offset: None,
            record_offset: None,
            problem: problem.into(),
        }
    }

    pub(super) fn corrupt_record(archive: &Archive, entry: &Entry, problem: String) -> Self {
        Self {
            id: Some(archive.kind().key(entry.id)),
            offset: Some(entry.offset.into()),
            ..Self::new(Verdict::Corrupt, archive.path(), problem)
        }
    }

    pub(super) fn of_fault(archive: &Archive, entry: &Entry, fault: Fault) -> Self {
        Self {
            verdict: if fault.unsupported { Verdict::Unsupported } else { Verdict::Corrupt },
            record_offset: Some(fault.offset),
            ..Self::corrupt_record(archive, entry, fault.problem)
        }
    }

    pub(super) fn of_container(file: &Path, id: Option<Key>, error: Error) -> Self {
        let finding = match error {
            Error::Damaged { path, part, offset, problem } => Self {
                offset: Some(offset),
                ..Self::new(Verdict::Corrupt, &path, format!("{part}: {problem}"))
            },
            other => Self::of_error(file, &other.into()),
        };
        Self { id, ..finding }
    }

    pub(super) fn of_error(file: &Path, error: &warpkit_import::Error) -> Self {
        let (message, own_name) = (error.to_string(), format!("{}: ", file.display()));
        Self::new(error.verdict(), file, message.strip_prefix(&own_name).unwrap_or(&message))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(key) = self.id {
            write!(f, ", {} {key}", key.kind())?;
        }
        if let Some(offset) = self.offset {
            write!(f, ", file offset {offset:#X}")?;
        }
        if let Some(byte) = self.record_offset {
            write!(f, ", byte {byte} of the record")?;
        }
        if let Some(referrer) = &self.referrer {
            write!(f, ", referred to by {referrer}")?;
        }
        write!(f, ": {}", self.problem)
    }
}
