//! Byte order and the widths of length fields: all that it takes to find a chunk's end.

use std::fmt;
use std::ops::Range;

use crate::error::{Place, Result};
use crate::tags::ID_MASK;

const USUAL_WIDTHS: [u8; 4] = [1, 2, 4, 4];
const POSSIBLE_WIDTHS: [u8; 5] = [1, 2, 4, 3, 8];

/// The byte order of a binary file, and the widths of its length fields. The default is
/// little-endian. Its lengths have 1 byte, or 2 if the tag word has bit 0x4000, or 4 if it has bit
/// 0x8000.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Framing {
    big_endian: bool,
    /// The width in bytes for each value of the tag word's top two bits. One width is at least 4,
    /// so any payload fits.
    widths: [u8; 4],
}

/// A chunk's tag word, and where it and its payload lie in the file.
#[derive(Debug, Clone)]
pub(crate) struct Head {
    pub offset: usize,
    pub word: u16,
    pub payload: Range<usize>,
}

impl Head {
    pub(crate) fn id(&self) -> u16 {
        self.word & ID_MASK
    }
}

impl Default for Framing {
    fn default() -> Self {
        Self { big_endian: false, widths: USUAL_WIDTHS }
    }
}

impl Framing {
    /// The framing that has the default widths and is big-endian.
    pub fn big_endian() -> Framing {
        Self { big_endian: true, ..Self::default() }
    }

    /// Every framing worth trying, the likeliest first.
    pub(crate) fn candidates() -> Vec<Framing> {
        let mut all = Vec::new();
        for number in 0..625 {
            let widths = [1, 5, 25, 125].map(|digit| POSSIBLE_WIDTHS[number / digit % 5]);
            if widths.iter().any(|&width| width >= 4) {
                all.extend([false, true].map(|big_endian| Self { big_endian, widths }));
            }
        }
        all.sort_by_cached_key(|framing| {
            let changed = framing.widths.iter().zip(USUAL_WIDTHS).filter(|(a, b)| *a != b).count();
            let odd = framing.widths.iter().filter(|width| matches!(width, 3 | 8)).count();
            (odd, !framing.is_likely(), changed)
        });
        all
    }

    /// Whether these are the usual widths, perhaps with the two bits swapped.
    pub(crate) fn is_likely(self) -> bool {
        matches!(self.widths, USUAL_WIDTHS | [1, 4, 2, 4])
    }

    /// Whether both framings read a file alike, if the file uses only the widths marked in `used`.
    pub(crate) fn agrees(self, other: Self, used: [bool; 4]) -> bool {
        self.big_endian == other.big_endian
            && (0..4).all(|class| !used[class] || self.widths[class] == other.widths[class])
    }

    /// An unsigned integer of up to eight bytes.
    pub(crate) fn integer(self, bytes: &[u8]) -> u64 {
        let push = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    /// A real of four or eight bytes.
    pub(crate) fn real(self, bytes: &[u8]) -> f32 {
        let bits = self.integer(bytes);
        if bytes.len() == 8 { f64::from_bits(bits) as f32 } else { f32::from_bits(bits as u32) }
    }

    pub(crate) fn put(self, value: u64, width: usize, out: &mut Vec<u8>) {
        if self.big_endian {
            out.extend(&value.to_be_bytes()[8 - width..]);
        } else {
            out.extend(&value.to_le_bytes()[..width]);
        }
    }

    pub(crate) fn words(self, values: impl IntoIterator<Item = u32>) -> Vec<u8> {
        let mut out = Vec::new();
        for value in values {
            self.put(value.into(), 4, &mut out);
        }
        out
    }

    /// Reads the chunk head at the start of `within`, and marks in `used` which width it has. The
    /// payload may claim to run past the end.
    pub(crate) fn head(
        self,
        file: &[u8],
        within: Range<usize>,
        used: &mut [bool; 4],
    ) -> Result<Head> {
        let offset = within.start;
        let rest = file.get(within).unwrap_or_default();
        let short = || {
            let found = format!("{} stray byte(s)", rest.len());
            Place::Offset(offset).error(found, "a chunk's tag and length")
        };
        let word = self.integer(rest.get(..2).ok_or_else(short)?) as u16;
        let class = usize::from(word >> 14);
        used[class] = true;
        let size = 2 + usize::from(self.widths[class]);
        let length = self.integer(rest.get(2..size).ok_or_else(short)?);
        let start = offset + size;
        let end = start.saturating_add(usize::try_from(length).unwrap_or(usize::MAX));
        Ok(Head { offset, word, payload: start..end })
    }

    /// Writes a chunk head. With `keep`, it uses the width that `word` names if the length fits.
    /// Otherwise it uses the narrowest width that fits.
    pub(crate) fn put_head(self, word: u16, keep: bool, length: usize, out: &mut Vec<u8>) {
        let fits = |class: &usize| (length as u128) >> (8 * self.widths[*class]) == 0;
        let kept = Some(usize::from(word >> 14)).filter(|class| keep && fits(class));
        let narrowest = || (0..4).filter(fits).min_by_key(|&class| self.widths[class]);
        let class = kept.or_else(narrowest).unwrap_or(2);
        self.put(u64::from(word & 0x3fff) | (class as u64) << 14, 2, out);
        self.put(length as u64, self.widths[class].into(), out);
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let order = if self.big_endian { "big" } else { "little" };
        let [plain, low, high, both] = self.widths;
        let unit = if plain == 1 { "byte" } else { "bytes" };
        write!(
            f,
            "{order}-endian, lengths of {plain} {unit}, {low} with 0x4000, {high} with 0x8000"
        )?;
        if both != USUAL_WIDTHS[3] {
            write!(f, ", {both} with both")?;
        }
        Ok(())
    }
}
