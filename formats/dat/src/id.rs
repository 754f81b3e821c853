//! Record ids. A record's type is not stored, but follows from the range that its id lies in.

use std::fmt;
use std::str::FromStr;

use binrw::binrw;
use serde::{Serialize, Serializer};

/// The low halves of EnvCells' ids. Any other cell is outdoors, and has no record.
pub(crate) const ROOMS: std::ops::Range<u16> = 0x0100..LANDBLOCK_INFO;
pub(crate) const LANDBLOCK_INFO: u16 = 0xFFFE;

/// A record's number within its archive. 0 means "none".
#[binrw]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// The list of applied patches, which every archive holds.
    pub const ITERATION: Id = Id(0xFFFF_0001);

    /// The id of another cell of this one's landblock.
    pub fn in_same_landblock(self, cell: u16) -> Id {
        Id(self.0 & 0xFFFF_0000 | u32::from(cell))
    }

    /// The id of the LandBlockInfo of this one's landblock.
    pub fn landblock_info(self) -> Id {
        self.in_same_landblock(LANDBLOCK_INFO)
    }

    /// The id itself, or `None` if it is 0.
    pub fn some(self) -> Option<Id> {
        (self.0 != 0).then_some(self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An id with its id space. The cell archive reuses the numbers of the other three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// A record in the portal, high-resolution or language archive.
    Portal(Id),
    /// A record in the cell archive.
    Cell(Id),
}

impl Key {
    /// The id without its id space.
    pub fn id(self) -> Id {
        match self {
            Key::Portal(id) | Key::Cell(id) => id,
        }
    }
}

impl From<Id> for Key {
    fn from(id: Id) -> Self {
        Key::Portal(id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Portal(id) => write!(f, "{id}"),
            Key::Cell(id) => write!(f, "cell:{id}"),
        }
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Key {
    type Err = String;

    /// Reads `0x02000306`, `02000306` or `cell:0xA9B40100`. Without `0x` all eight digits are
    /// needed, so that a word like `face` is not taken for an id.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        let in_cell = lower.strip_prefix("cell:");
        let number = in_cell.unwrap_or(&lower);
        let digits = number.strip_prefix("0x").or((number.len() == 8).then_some(number));
        let id = digits
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| format!("{text:?} is not an id; expected one like 0x02000306"))?;
        Ok(if in_cell.is_some() { Key::Cell(Id(id)) } else { Key::Portal(Id(id)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_read_in_each_spelling_and_words_are_not() {
        assert_eq!("0x2000306".parse(), Ok(Key::Portal(Id(0x0200_0306))));
        assert_eq!("02000306".parse(), Ok(Key::Portal(Id(0x0200_0306))));
        assert_eq!("CELL:0Xa9b40100".parse(), Ok(Key::Cell(Id(0xA9B4_0100))));
        for word in ["face", "0x", "0x+1", "0x102000306", "tsphere1"] {
            assert!(word.parse::<Key>().is_err(), "{word}");
        }
    }
}
