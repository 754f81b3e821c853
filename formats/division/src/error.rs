//! What can go wrong, and where. The caller adds the file's name.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{place}: found {found}, expected {expected}")]
    Unexpected { place: Place, found: String, expected: String },
    /// A table of chunk ids that cannot be used.
    #[error("{0}")]
    Tags(String),
}

/// A byte of a binary file, counted from 0, or a line of a text file, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Place {
    Offset(usize),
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

/// Quotes a piece of a file, short and safe for a terminal.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
