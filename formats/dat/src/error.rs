//! What can be wrong with an archive or a record.

use std::path::PathBuf;

use crate::Id;

/// Something wrong inside one record. It does not name the file, which the caller adds.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset} of the record: {problem}")]
#[non_exhaustive]
pub struct Fault {
    /// The position of the fault, counted from the first byte of the inflated record.
    pub offset: u64,
    /// What was found, and what was expected.
    pub problem: String,
    /// Whether the bytes may be valid, but have a form or a size that we do not read.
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
    /// The file cannot be read.
    #[error("cannot read {path}: {cause}")]
    Io {
        /// The archive's path.
        path: PathBuf,
        /// The error that reading gave.
        cause: std::io::Error,
    },
    /// The file does not have an archive's signature.
    #[error("{path} is not a dat archive: {found}, expected the bytes 42 54 00 00 at offset 0x140")]
    NotAnArchive {
        /// The archive's path.
        path: PathBuf,
        /// What the file has in place of the signature.
        found: String,
    },
    /// The archive is in the older format, which is recognised but not read.
    #[error(
        "{path} is in the format from before Throne of Destiny (June 2005), which is not \
         supported: its signature is at offset 0x12C, not 0x140. Use the client_*.dat files of a \
         later client"
    )]
    Before2005 {
        /// The archive's path.
        path: PathBuf,
    },
    /// The header, the directory or a chain of blocks is corrupt.
    #[error(
        "{path}: {part} is corrupt at file offset {offset:#X}: {problem}. Restore the file from \
         another copy"
    )]
    Damaged {
        /// The archive's path.
        path: PathBuf,
        /// The part of the archive that is damaged.
        part: String,
        /// The file offset of the damage.
        offset: u64,
        /// What was found, and what was expected.
        problem: String,
    },
    /// A record is larger than the limit for its type.
    #[error("{path}: record {id} has {size} bytes, past the record size limit of {limit}")]
    TooLarge {
        /// The archive's path.
        path: PathBuf,
        /// The record's id.
        id: Id,
        /// The record's size in bytes.
        size: u64,
        /// The largest size in bytes that is read.
        limit: u64,
    },
}
