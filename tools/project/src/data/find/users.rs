//! Follows references backwards, from an asset to those that use it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use warpkit_dat::{Archive, Entry, Key};
use warpkit_import::{Source, search};

use super::catalogue::{Catalogue, Position};

/// How many records one parallel job reads.
const BATCH: usize = 1024;

/// Gives the records that a record uses, or `None` if it is damaged.
pub(super) type ReadUses = fn(&Source, &Archive, &Entry) -> Option<Vec<Key>>;

/// The direct users of every record, at four bytes for each reference.
pub(super) struct RecordUsers {
    /// The users of the record at position `n` are `users[starts[n]..starts[n + 1]]`.
    starts: Vec<usize>,
    users: Vec<Position>,
}

/// What was read from some records.
#[derive(Default)]
struct Batch {
    /// Pairs of a record and one of its users.
    references: Vec<(Position, Position)>,
    damaged: usize,
}

impl RecordUsers {
    pub(super) fn gather(catalogue: &Catalogue, read: ReadUses) -> Self {
        let read_batch = |(number, records): (usize, &[(&Archive, Entry)])| {
            let mut batch = Batch::default();
            for (user, (archive, entry)) in ((number * BATCH) as Position..).zip(records) {
                let keys = read(catalogue.source, archive, entry);
                batch.damaged += usize::from(keys.is_none());
                let used =
                    keys.into_iter().flatten().filter_map(|it| catalogue.position_of_key(it));
                batch.references.extend(used.map(|used| (used, user)));
            }
            batch.references.shrink_to_fit();
            batch
        };
        let batches: Vec<Batch> =
            catalogue.records().par_chunks(BATCH).enumerate().map(read_batch).collect();
        catalogue.note_skipped(batches.iter().map(|batch| batch.damaged).sum(), "references");

        // This is a counting sort. Each start begins at the end of its list, which fills backwards.
        let mut starts = vec![0; catalogue.records().len() + 1];
        for &(used, _) in batches.iter().flat_map(|batch| &batch.references) {
            starts[used as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut users = vec![0; total];
        for (used, user) in batches.into_iter().flat_map(|batch| batch.references) {
            starts[used as usize] -= 1;
            users[starts[used as usize]] = user;
        }
        Self { starts, users }
    }

    fn of(&self, used: Position) -> &[Position] {
        &self.users[self.starts[used as usize]..self.starts[used as usize + 1]]
    }
}

/// Every record that leads to `start` in at most `most_steps`, with the least number of steps.
pub(super) fn trace(
    graphs: &[&RecordUsers],
    start: Position,
    most_steps: u32,
) -> Vec<(Position, u32)> {
    let mut is_seen = vec![false; graphs[0].starts.len()];
    is_seen[start as usize] = true;
    let (mut reached, mut next) = (vec![(start, 0)], 0);
    while let Some(&(used, depth)) = reached.get(next).filter(|(_, depth)| *depth < most_steps) {
        for &user in graphs.iter().flat_map(|graph| graph.of(used)) {
            if !std::mem::replace(&mut is_seen[user as usize], true) {
                reached.push((user, depth + 1));
            }
        }
        next += 1;
    }
    reached.split_off(1)
}

/// All the users of every Division file, each with its depth. They cannot be traced from file to
/// file, because a model uses only some of the images that its library uses.
pub(super) struct FileUsers(BTreeMap<Position, Vec<(Position, u32)>>);

impl FileUsers {
    pub(super) fn gather(catalogue: &Catalogue) -> Self {
        let uses: Vec<_> = (catalogue.files())
            .map(|(user, file)| (user, search::files_used_by(catalogue.source, file)))
            .collect();
        catalogue
            .note_skipped(uses.iter().filter(|(_, used)| used.is_none()).count(), "references");
        let mut users = BTreeMap::<_, Vec<_>>::new();
        for (user, used) in uses {
            for (path, depth) in used.into_iter().flatten() {
                if let Some(used) = catalogue.position_of_file(path) {
                    users.entry(used).or_default().push((user, depth));
                }
            }
        }
        Self(users)
    }

    pub(super) fn of(&self, used: Position, most_steps: u32) -> Vec<(Position, u32)> {
        let users = self.0.get(&used).into_iter().flatten();
        users.copied().filter(|&(_, depth)| depth <= most_steps).collect()
    }
}
