//! Tells the three kinds of file apart by how they start.

use crate::error::{Error, Place};

pub(crate) const BINARY_MAGIC: &[u8; 8] = b"DIV-BIZ2";
pub(crate) const IMAGE_MAGIC: &[u8; 8] = b"DIV-VTX2";
pub(crate) const TEXT_MAGIC: &str = "DIV-VIZ2";

/// The kinds of Division file, each of which starts with its own signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A BGF or BMF file.
    Binary,
    /// A VGF or VMF file.
    Text,
    /// A VTX file.
    Image,
}

impl Form {
    /// Recognises a file by its start. A few hundred bytes are enough, unless a text file opens
    /// with a longer comment.
    pub fn of(first_bytes: &[u8]) -> Option<Form> {
        if first_bytes.starts_with(BINARY_MAGIC) {
            Some(Self::Binary)
        } else if first_bytes.starts_with(IMAGE_MAGIC) {
            Some(Self::Image)
        } else {
            let start = warpkit_text::decode_old(&first_bytes[..first_bytes.len().min(1 << 16)]);
            crate::text::has_magic(&start).then_some(Self::Text)
        }
    }
}

pub(crate) fn wrong_magic(bytes: &[u8], expected: &str) -> Error {
    let found = match &bytes[..bytes.len().min(8)] {
        [] => "an empty file".to_owned(),
        start => format!("\"{}\"", start.escape_ascii()),
    };
    Place::Offset(0).error(found, expected)
}
