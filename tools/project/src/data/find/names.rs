//! Keeps the names of records and files.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use warpkit_import::search::{self, RecordNamer};

use super::catalogue::{Catalogue, Position};

pub(super) struct Name {
    pub text: String,
    pub lower_case: String,
}

/// Each asset's names, without repeats, in the order in which they were added.
#[derive(Default)]
pub(super) struct Names(BTreeMap<Position, Vec<Name>>);

impl Names {
    /// Reads the names that the game's own data holds.
    pub(super) fn gather(catalogue: &Catalogue) -> Self {
        let namer = RecordNamer::new(catalogue.source);
        let (mut of_records, mut damaged) = namer.enum_names();
        let in_records: Vec<_> = (catalogue.records().par_iter())
            .filter(|(archive, entry)| RecordNamer::reads(archive.kind().key(entry.id).kind()))
            .map(|(archive, entry)| namer.names_in(archive, entry))
            .collect();
        damaged += in_records.iter().filter(|names| names.is_none()).count();
        of_records.extend(in_records.into_iter().flatten().flatten());

        let mut named = Vec::new();
        for (id, name) in of_records {
            if let Some(position) = catalogue.position_of_key(id.into()) {
                named.push((position, name));
            }
        }
        let in_files: Vec<_> = (catalogue.files())
            .map(|(position, file)| (position, search::names_in_file(catalogue.source, file)))
            .collect();
        for (position, names) in in_files {
            damaged += usize::from(names.is_none());
            named.extend(names.into_iter().flatten().map(|name| (position, name)));
        }
        catalogue.note_skipped(damaged, "names");

        let mut names = Self::default();
        names.extend(named);
        names
    }

    pub(super) fn extend(&mut self, named: Vec<(Position, String)>) {
        for (position, name) in named {
            // A name is shown on one line, and a phrase should match across a line break.
            let text = Vec::from_iter(name.split_whitespace()).join(" ");
            if !text.is_empty() {
                let name = Name { lower_case: text.to_lowercase(), text };
                self.0.entry(position).or_default().push(name);
            }
        }
        for names in self.0.values_mut() {
            let mut seen = BTreeSet::new();
            names.retain(|name| seen.insert(name.text.clone()));
        }
    }

    pub(super) fn of(&self, position: Position) -> &[Name] {
        self.0.get(&position).map_or(&[], Vec::as_slice)
    }
}
