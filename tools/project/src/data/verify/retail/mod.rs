//! Compares a source with what is known of the end-of-retail files.

mod facts;
mod query;
#[cfg(test)]
mod tests;
mod totals;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;
use warpkit_import::Source;

pub(super) use totals::Totals;

use super::container::Container;
use facts::Facts;

const KNOWN: &str = include_str!("known.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    Matching,
    Differing,
    /// The record or its archive is not there.
    Absent,
}

/// One known value, and what the source has in its place.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// An archive, a record's id, or `portal_space`.
    pub subject: &'static str,
    pub field: &'static str,
    pub expected: &'static str,
    pub found: Vec<Value>,
    pub status: Status,
    /// It differs among sound copies, so it never fails.
    pub varies: bool,
}

impl Comparison {
    pub fn fails(&self) -> bool {
        self.status == Status::Differing && !self.varies
    }
}

/// Writes each number that was found in the base of the one that was expected in its place.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: found", self.subject, self.field)?;
        let expected = query::words(self.expected);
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

/// Every known value, not yet compared.
fn known() -> impl Iterator<Item = Comparison> {
    let lines = KNOWN.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).flat_map(|(subject, checks)| {
        checks.split(';').map(move |check| {
            let (field, expected) = check.trim().split_once(' ').unwrap_or((check, ""));
            Comparison {
                subject: subject.trim_start_matches('~'),
                field,
                expected,
                found: Vec::new(),
                status: Status::Absent,
                varies: subject.starts_with('~'),
            }
        })
    })
}

pub(super) fn compare(source: &Source, all: &[Container], totals: &Totals) -> Vec<Comparison> {
    let mut subjects = BTreeMap::new();
    let compared = known().map(|mut row| {
        let facts = subjects.entry(row.subject);
        row.found = match facts.or_insert_with(|| facts::of(row.subject, source, all, totals)) {
            Facts::Known(facts) => query::select(facts, row.field),
            Facts::Unreadable(why) => vec![why.as_str().into()],
            Facts::NoRecord if (row.field, row.expected) == ("present", "false") => {
                vec![false.into()]
            }
            Facts::NoRecord | Facts::NoArchive => return row,
        };
        let matches = query::matches(&row.found, row.expected);
        row.status = if matches { Status::Matching } else { Status::Differing };
        row
    });
    compared.collect()
}
