//! Numbers every record and file of a source, so that the rest of the index can be compact.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use warpkit_dat::{Archive, ArchiveKind, Entry, Id, Key, Kind};
use warpkit_import::{Asset, Media, MediaReader, PodFile, Source};

use super::ranges::IdRange;
use crate::data::inspect::unopened;

/// An asset's place in the catalogue. The records come first, sorted by key, and then the files.
pub(super) type Position = u32;

pub(super) struct Catalogue<'a> {
    pub source: &'a Source,
    keys: Vec<Key>,
    /// Where the record of each key is stored.
    records: Vec<(&'a Archive, Entry)>,
    /// Sorted by path.
    files: Vec<&'a PodFile>,
    pub type_counts: Vec<(&'static str, usize)>,
    pub damage: Vec<String>,
}

/// Of two copies of a record, the one with the lower rank is the one that other commands read.
fn rank(key: Key, archive: ArchiveKind) -> u8 {
    if archive == ArchiveKind::Highres && key.kind() == Kind::RenderSurface {
        0
    } else if archive == key.home() {
        1
    } else {
        2
    }
}

fn key_of((archive, entry): &(&Archive, Entry)) -> Key {
    archive.kind().key(entry.id)
}

impl<'a> Catalogue<'a> {
    pub(super) fn read(source: &'a Source) -> Self {
        let (mut records, mut damage) = (Vec::new(), unopened(source));
        for archive in source.dats().archives() {
            let listing = archive.list();
            damage.extend(listing.damage.iter().map(ToString::to_string));
            records.extend(listing.entries.into_iter().map(|entry| (archive, entry)));
        }
        records.sort_by(|a, b| {
            let rank = |record: &(&Archive, Entry)| rank(key_of(record), record.0.kind());
            key_of(a).cmp(&key_of(b)).then_with(|| rank(a).cmp(&rank(b)))
        });
        records.dedup_by_key(|record| key_of(record));
        let keys = Vec::from_iter(records.iter().map(key_of));
        let mut files = Vec::from_iter(source.pods().files());
        files.sort_by_key(|file| &file.relative);

        let mut type_counts = counts(keys.iter().map(|key| key.kind()), Kind::name);
        type_counts.extend(counts(files.iter().map(|file| file.kind), |kind| kind.name()));
        Self { source, keys, records, files, type_counts, damage }
    }

    pub(super) fn positions(&self) -> Range<Position> {
        0..(self.keys.len() + self.files.len()) as Position
    }

    /// A range without `cell:` stands for cells only if it holds no other record.
    pub(super) fn positions_in(&self, range: &IdRange) -> Range<Position> {
        let within = |key: fn(Id) -> Key| {
            let (first, last) = (key(Id(*range.ids.start())), key(Id(*range.ids.end())));
            let start = self.keys.partition_point(|&key| key < first);
            start as Position..self.keys.partition_point(|&key| key <= last) as Position
        };
        let others = within(Key::Portal);
        if range.is_of_cells || others.is_empty() { within(Key::Cell) } else { others }
    }

    pub(super) fn position_of_key(&self, key: Key) -> Option<Position> {
        self.keys.binary_search(&key).ok().map(|index| index as Position)
    }

    pub(super) fn position_of_file(&self, path: &str) -> Option<Position> {
        let index = self.files.binary_search_by_key(&path, |file| &file.relative).ok()?;
        Some((self.keys.len() + index) as Position)
    }

    pub(super) fn position_of(&self, asset: &Asset) -> Option<Position> {
        match asset {
            Asset::Record(key) => self.position_of_key(*key),
            Asset::File(path) => self.position_of_file(path),
            _ => None,
        }
    }

    pub(super) fn records(&self) -> &[(&'a Archive, Entry)] {
        &self.records
    }

    pub(super) fn files(&self) -> impl ParallelIterator<Item = (Position, &'a PodFile)> {
        let files = self.files.par_iter().enumerate();
        files.map(|(index, &file)| ((self.keys.len() + index) as Position, file))
    }

    fn file(&self, position: Position) -> &'a PodFile {
        self.files[position as usize - self.keys.len()]
    }

    pub(super) fn asset(&self, position: Position) -> Asset {
        match self.keys.get(position as usize) {
            Some(&key) => Asset::Record(key),
            None => Asset::File(self.file(position).relative.clone()),
        }
    }

    pub(super) fn kind(&self, position: Position) -> &'static str {
        match self.keys.get(position as usize) {
            Some(key) => key.kind().name(),
            None => self.file(position).kind.name(),
        }
    }

    pub(super) fn media(&self, position: Position, reader: &MediaReader) -> Option<Media> {
        match self.records.get(position as usize) {
            Some((archive, entry)) => reader.record(archive, entry),
            None => reader.file(self.file(position)),
        }
    }

    /// Tells the user how many records or files could not be searched for `what`.
    pub(super) fn note_skipped(&self, count: usize, what: &str) {
        if count > 0 {
            self.source.note(format!(
                "the {what} in {count} of the source's records or files could not be read, so \
                 something may not be found. `verify` tells why"
            ));
        }
    }
}

fn counts<K: Ord>(
    kinds: impl Iterator<Item = K>,
    name: fn(K) -> &'static str,
) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    for kind in kinds {
        *counts.entry(kind).or_default() += 1;
    }
    counts.into_iter().map(|(kind, count)| (name(kind), count)).collect()
}
