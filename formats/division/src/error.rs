//! What can go wrong, and where. The caller adds the file's name.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a Division file, or a table of chunk ids, cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file holds something other than what the format requires.
    #[error("{place}: found {found}, expected {expected}")]
    Unexpected {
        /// Where the problem is.
        place: Place,
        /// What the file has there.
        found: String,
        /// What it should have, and sometimes what to do about it.
        expected: String,
    },
    /// A table of chunk ids that cannot be used.
    #[error("{0}")]
    Tags(String),
}

/// A position in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Place {
    /// A byte of a binary file, counted from 0.
    Offset(usize),
    /// A line of a text file, counted from 1.
    Line(usize),
}

impl Place {
    pub(crate) fn error(self, found: impl Into<String>, expected: impl Into<String>) -> Error {
        Error::Unexpected { place: self, found: found.into(), expected: expected.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Offset(offset) => write!(f, "offset {offset}"),
            Self::Line(line) => write!(f, "line {line}"),
        }
    }
}

/// Quotes a piece of a file, shortened and made safe for a terminal.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
