//! Names for the numbers in the records of Asheron's Call.
//!
//! `fields` says which field holds which enum, `enums` has the built-in names, and `vocabulary`
//! lays the archive's own names over them.

mod enums;
mod fields;
mod vocabulary;

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};
use warpkit_dat::Kind;
use warpkit_dat::records::Record;

pub(crate) use enums::{EFFECT_TYPE, MOTION, PIXEL_FORMAT, WAVE_FORMAT};
pub(crate) use vocabulary::Vocabulary;

use crate::Reader;

impl Reader<'_> {
    /// Names the numbers in a record of this type. Each key of the result is a JSON pointer into
    /// the record's JSON, such as `/cycles/0/key`. A number without a name is left out.
    #[doc(hidden)]
    pub fn names_in(&self, kind: Kind, record: &Record) -> Map<String, Value> {
        let mut names = Map::new();
        let rows = Vec::from_iter(fields::FIELDS.iter().filter(|row| row.0 == kind));
        if rows.is_empty() {
            return names;
        }
        // A tree of values would take many times the memory of this text.
        let Ok(json) = serde_json::value::to_raw_value(record) else { return names };
        for (_, path, meaning) in rows {
            let mut numbers = Vec::new();
            find_numbers(&json, &Vec::from_iter(path.split('/')), String::new(), &mut numbers);
            let vocabulary = self.vocabulary(meaning);
            for (pointer, number) in numbers {
                if let Some(name) = vocabulary.name(number) {
                    names.insert(pointer, name.into());
                }
            }
        }
        names
    }
}

/// Follows a path's remaining steps from `json`, which lies at `pointer`.
fn find_numbers(json: &RawValue, steps: &[&str], pointer: String, found: &mut Vec<(String, u32)>) {
    match steps {
        [] => {
            // A negative number is looked up by its bits.
            if let Ok(number) = json.get().parse::<i64>() {
                found.push((pointer, number as u32));
            }
        }
        ["*", rest @ ..] => {
            let items: Vec<&RawValue> = serde_json::from_str(json.get()).unwrap_or_default();
            for (index, item) in items.into_iter().enumerate() {
                find_numbers(item, rest, format!("{pointer}/{index}"), found);
            }
        }
        [name, rest @ ..] => {
            let fields: BTreeMap<&str, &RawValue> =
                serde_json::from_str(json.get()).unwrap_or_default();
            if let Some(field) = fields.get(name) {
                find_numbers(field, rest, format!("{pointer}/{name}"), found);
            }
        }
    }
}
