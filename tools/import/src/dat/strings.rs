//! A StringTable in the form that a client can use.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::{StringEntry, StringTable};

use crate::{Error, Reader, Referrer};

/// How many times an entry may send its key on to another table.
const MOST_REDIRECTIONS: usize = 8;

type Entries = BTreeMap<u32, StringEntry>;

impl Reader<'_> {
    /// Gives a StringTable's texts as JSON, with escapes resolved and with each entry that lies in
    /// another table fetched from there.
    #[doc(hidden)]
    pub fn strings(&mut self, id: Id, referrer: Referrer) -> Result<Value, Error> {
        let table: StringTable = self.get(id, referrer)?;
        let (mut others, mut strings) = (BTreeMap::new(), Map::new());
        for pair in table.entries.pairs.iter() {
            let mut text = match self.follow(id, pair.key, &pair.value, &mut others) {
                Some(entry) => describe(&entry),
                None => {
                    let note = format!(
                        "the string {} of {id} should be in {}, but was not found there, so its \
                         text is null",
                        pair.key, pair.value.table
                    );
                    self.notes.add_about("strings that were not found", note);
                    json!({ "text": null, "pieces": [], "variables": [] })
                }
            };
            if let Some(other) = pair.value.table.some() {
                text["table"] = json!(other);
            }
            strings.entry(pair.key.to_string()).or_insert(text);
        }
        Ok(json!({ "id": id, "version": table.version, "strings": strings }))
    }

    /// Finds the entry that holds the text. `others` keeps the tables that have been read for that.
    fn follow(
        &mut self,
        holder: Id,
        key: u32,
        entry: &StringEntry,
        others: &mut BTreeMap<Id, Entries>,
    ) -> Option<StringEntry> {
        let mut entry = entry.clone();
        for _ in 0..=MOST_REDIRECTIONS {
            let Some(other) = entry.table.some() else { return Some(entry) };
            let entries = others.entry(other).or_insert_with(|| self.entries(other, holder));
            entry = entries.get(&key)?.clone();
        }
        None
    }

    /// A table that cannot be read has no entries, and a note says why.
    fn entries(&mut self, id: Id, holder: Id) -> Entries {
        match self.get::<StringTable>(id, holder) {
            // In reverse, so that the first of two entries with one key is kept.
            Ok(table) => {
                table.entries.pairs.iter().rev().map(|it| (it.key, it.value.clone())).collect()
            }
            Err(error) => {
                self.notes.add_about("strings that were not found", error.to_string());
                Entries::new()
            }
        }
    }
}

fn describe(entry: &StringEntry) -> Value {
    let (pieces, mut text) = (entry.plain_pieces(), String::new());
    for index in 0..pieces.len().max(entry.variables.len()) {
        text += pieces.get(index).map_or("", String::as_str);
        if index < entry.variables.len() {
            text += &format!("{{{index}}}");
        }
    }
    let mut described = json!({ "text": text, "pieces": pieces, "variables": entry.variables });
    if let Some(names) = &entry.variable_names {
        described["variable_names"] = json!(names);
    }
    described
}
