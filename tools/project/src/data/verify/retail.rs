//! How a source compares with what is known of the game's last retail files.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use warpkit_import::Source;
use warpkit_import::audit::{self, KnownValue, ListedArchive, Observed, Tally};

/// The result of comparing one known value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The source has the known value.
    Matching,
    /// The source has another value, or the value cannot be read.
    Differing,
    /// The record or its archive is not there.
    Absent,
}

/// One known value, and what the source has in its place.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// An archive, a record's id, a block of land, or `portal_space`.
    pub subject: &'static str,
    /// The path to the value within the subject.
    pub field: &'static str,
    /// The values that retail has, separated by spaces.
    pub expected: &'static str,
    /// The values that the source has.
    pub found: Vec<Value>,
    /// Whether the two agree.
    pub status: Status,
    /// Whether the value differs even among undamaged copies. Such a value never fails.
    pub varies: bool,
}

impl Comparison {
    /// Whether this comparison makes the check fail.
    pub fn fails(&self) -> bool {
        self.status == Status::Differing && !self.varies
    }
}

/// Writes each number that was found in the base of the one that was expected in its place.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: found", self.subject, self.field)?;
        let expected = KnownValue::words(self.expected);
        for (index, value) in self.found.iter().enumerate() {
            let word = expected.get(index).or(expected.last());
            match (value, value.as_u64(), word.and_then(|word| word.strip_prefix("0x"))) {
                (_, Some(number), Some(digits)) => {
                    write!(f, " 0x{number:0width$X}", width = digits.len())?
                }
                (Value::String(text), ..) => write!(f, " {text}")?,
                _ => write!(f, " {value}")?,
            }
        }
        let nothing = if self.found.is_empty() { " nothing" } else { "" };
        write!(f, "{nothing}, expected {}", self.expected)
    }
}

pub(super) fn compare(source: &Source, all: &[ListedArchive], tally: &Tally) -> Vec<Comparison> {
    let rows = audit::compare_with_retail(source, all, tally).into_iter();
    rows.map(|(KnownValue { subject, field, expected, varies }, observed)| {
        let (found, status) = match observed {
            Some(Observed { found, matches: true }) => (found, Status::Matching),
            Some(Observed { found, matches: false }) => (found, Status::Differing),
            None => (Vec::new(), Status::Absent),
        };
        Comparison { subject, field, expected, found, status, varies }
    })
    .collect()
}
