//! What can be wrong with an archive or a record.

use std::path::PathBuf;

use crate::Id;

/// Something wrong inside one record. It knows no file: the caller adds that.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset} of the record: {problem}")]
#[non_exhaustive]
pub struct Fault {
    /// Counted from the record's first byte, after inflating.
    pub offset: u64,
    pub problem: String,
    /// The bytes may be sound, in a form or of a size that we do not read.
    pub unsupported: bool,
}

impl Fault {
    pub(crate) fn corrupt(offset: u64, problem: impl Into<String>) -> Self {
        Self { offset, problem: problem.into(), unsupported: false }
    }

    pub(crate) fn unsupported(offset: u64, problem: impl Into<String>) -> Self {
        Self { offset, problem: problem.into(), unsupported: true }
    }
}

/// Why an archive, or a part of it, cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{path} is not a dat archive: {found}, expected the bytes 42 54 00 00 at offset 0x140")]
    NotAnArchive { path: PathBuf, found: String },
    #[error(
        "{path} is in the format from before Throne of Destiny (June 2005), which is not \
         supported: its signature is at offset 0x12C, not 0x140. Use the client_*.dat files of a \
         later client"
    )]
    Before2005 { path: PathBuf },
    #[error(
        "{path}: {part} is corrupt at file offset {offset:#X}: {problem}. Restore the file from \
         another copy"
    )]
    Damaged { path: PathBuf, part: String, offset: u64, problem: String },
    #[error("{path}: record {id} has {size} bytes, past the record size limit of {limit}")]
    TooLarge { path: PathBuf, id: Id, size: u64, limit: u64 },
}
