//! Compares a source with the values in the folder `known`, which describe the game's last retail
//! files, and gathers the evidence for and against our assumptions.

mod claims;
mod derived;
mod facts;
mod properties;
mod query;
mod survey;
#[cfg(test)]
mod tests;
mod totals;

use std::collections::BTreeMap;

use serde_json::Value;

pub use claims::{Claim, Evidence, Votes};
pub use survey::Survey;
pub(super) use totals::Totals;

use super::{ListedArchive, Tally};
use crate::Source;
use facts::Facts;

const KNOWN: &[&str] = &[
    include_str!("known/records.txt"),
    include_str!("known/world.txt"),
    include_str!("known/tables.txt"),
    include_str!("known/interface.txt"),
    include_str!("known/text.txt"),
];

/// One value that is known of the retail files.
#[derive(Debug)]
pub struct KnownValue {
    /// An archive, a record's id, a block of land, or `portal_space`.
    pub subject: &'static str,
    /// A path into the subject's JSON.
    pub field: &'static str,
    /// The values that retail has there, separated by spaces.
    pub expected: &'static str,
    /// Whether the value differs even among undamaged copies.
    pub varies: bool,
}

impl KnownValue {
    /// Splits a text like [`KnownValue::expected`] into its values, with repeats written out.
    pub fn words(expected: &str) -> Vec<&str> {
        query::words(expected)
    }
}

/// What a source has in the place of a known value.
#[derive(Debug)]
pub struct Observed {
    /// The values that were found, or the reason why they could not be read.
    pub found: Vec<Value>,
    /// Whether they are the expected values.
    pub matches: bool,
}

fn known_values() -> impl Iterator<Item = KnownValue> {
    let lines = KNOWN.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).flat_map(|(subject, checks)| {
        query::split_outside_quotes(checks, ';').map(str::trim).map(move |check| {
            let field = query::split_outside_quotes(check, ' ').next().unwrap_or(check);
            let expected = check[field.len()..].trim_start();
            let varies = subject.starts_with('~');
            KnownValue { subject: subject.trim_start_matches('~'), field, expected, varies }
        })
    })
}

/// Pairs every known value with what the source has in its place, or with `None` if the record or
/// its archive is absent. `tally` must come from a checker that kept totals.
pub fn compare_with_retail(
    source: &Source,
    archives: &[ListedArchive],
    tally: &Tally,
) -> Vec<(KnownValue, Option<Observed>)> {
    let (mut subjects, mut rows) = (BTreeMap::new(), Vec::new());
    for known in known_values() {
        let decodes = !facts::is_about_storage(known.field);
        let facts = subjects
            .entry((known.subject, decodes))
            .or_insert_with(|| facts::of(known.subject, decodes, source, archives, &tally.totals));
        let found = match facts {
            Facts::Known(facts) => Some(query::select(facts, known.field)),
            Facts::Unreadable(why) => Some(vec![why.as_str().into()]),
            Facts::NoRecord if (known.field, known.expected) == ("present", "false") => {
                Some(vec![false.into()])
            }
            Facts::NoRecord | Facts::NoArchive => None,
        };
        let observed =
            found.map(|found| Observed { matches: query::matches(&found, known.expected), found });
        rows.push((known, observed));
    }
    rows
}
