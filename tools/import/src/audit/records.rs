//! Checks one record at a time against the rest of its source.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::records::{Iteration, MasterProperty, Record, RecordType};
use warpkit_dat::{Archive, ArchiveKind, CheckContext, Entry, Flaw, Id, Key, Kind};

use super::ListedArchive;
use super::retail::Totals;
use crate::Dats;

/// What the checks of some records found, apart from those records' own flaws.
#[derive(Default)]
pub struct Tally {
    /// The records that are referred to but not listed, each with the lowest key that refers to it.
    pub missing: BTreeMap<Key, Key>,
    /// The same as `missing`, for references from or to a retired room.
    pub missing_for_retired: BTreeMap<Key, Key>,
    /// The high-resolution images that are referred to while their archive is absent.
    pub left_out: BTreeSet<Key>,
    /// The number of records of each type that has no decoder.
    pub undecoded: BTreeMap<Kind, usize>,
    pub(super) totals: Totals,
    context: CheckContext,
}

impl Tally {
    /// Adds another tally to this one. The order of merging does not change the result.
    pub fn merge(&mut self, other: Self) {
        for (key, holder) in other.missing {
            keep_lowest(&mut self.missing, key, holder);
        }
        for (key, holder) in other.missing_for_retired {
            keep_lowest(&mut self.missing_for_retired, key, holder);
        }
        self.left_out.extend(other.left_out);
        for (kind, count) in other.undecoded {
            *self.undecoded.entry(kind).or_default() += count;
        }
        self.totals.merge(other.totals);
        self.context.merge(other.context);
    }
}

fn keep_lowest(missing: &mut BTreeMap<Key, Key>, key: Key, holder: Key) {
    let lowest = missing.entry(key).or_insert(holder);
    *lowest = holder.min(*lowest);
}

/// Checks records in two passes. The first pass takes the types for which `Kind::is_context` holds.
/// After [`RecordChecker::take_context`], the second pass takes all the others.
pub struct RecordChecker<'a> {
    dats: &'a Dats,
    /// Every listed key, sorted.
    present: Vec<Key>,
    keeps_totals: bool,
    context: CheckContext,
}

impl<'a> RecordChecker<'a> {
    /// `keeps_totals` asks for the sums that the comparison with retail needs.
    pub fn new(dats: &'a Dats, archives: &[ListedArchive], keeps_totals: bool) -> Self {
        let mut present = Vec::new();
        for (archive, entries) in archives {
            present.extend(entries.iter().map(|entry| archive.kind().key(entry.id)));
        }
        present.sort();
        Self { dats, present, keeps_totals, context: CheckContext::default() }
    }

    /// Takes from the first pass's tally what the remaining records are checked against.
    pub fn take_context(&mut self, tally: &mut Tally) {
        self.context.merge(std::mem::take(&mut tally.context));
    }

    /// Whether the record is known to have no flaws and no missing references, without being decoded.
    pub fn passes_unread(&self, archive: &Archive, entry: &Entry) -> bool {
        !self.keeps_totals && archive.holds_intact_image(entry, &self.context)
    }

    /// Decodes and checks one record, and returns its flaws.
    pub fn check(
        &self,
        archive: ArchiveKind,
        id: Id,
        bytes: &[u8],
        tally: &mut Tally,
    ) -> Vec<Flaw> {
        let key = archive.key(id);
        if !Record::has_decoder(key.kind()) {
            *tally.undecoded.entry(key.kind()).or_default() += 1;
            return Vec::new();
        }
        let record = match self.dats.decode(key, bytes) {
            Ok(record) => record,
            Err(fault) => {
                let master = MasterProperty::ID.into();
                if key.kind().needs_properties() && self.present.binary_search(&master).is_err() {
                    keep_lowest(&mut tally.missing, master, key);
                }
                return vec![Flaw::Bytes(fault)];
            }
        };
        if key.kind().is_context() {
            record.add_to_context(&mut tally.context);
        }
        self.follow_references(key, &record, tally);
        if self.keeps_totals {
            tally.totals.add(archive, key.kind(), &record);
        }
        record.flaws(key, &self.context)
    }

    fn follow_references(&self, holder: Key, record: &Record, tally: &mut Tally) {
        let is_optional = |key: Key| match record {
            Record::SurfaceTexture(texture) if !texture.is_cube() => {
                self.dats.is_optional_image(texture, key.id())
            }
            _ => false,
        };
        let is_retired = LazyCell::new(|| self.dats.is_retired_room(holder));
        for key in record.references(holder) {
            if self.present.binary_search(&key).is_ok() {
                continue;
            }
            if is_optional(key) {
                tally.left_out.insert(key);
            } else if *is_retired || self.dats.is_retired_room(key) {
                keep_lowest(&mut tally.missing_for_retired, key, holder);
            } else {
                keep_lowest(&mut tally.missing, key, holder);
            }
        }
    }
}

/// The records that a record in one of the archives of `dats` refers to. If the record cannot be
/// decoded, the list has only the MasterProperty that its type may need.
pub fn references_of(dats: &Dats, archive: &Archive, entry: &Entry) -> Vec<Key> {
    let key = archive.kind().key(entry.id);
    match archive.read(entry).ok().and_then(|bytes| dats.decode(key, &bytes).ok()) {
        Some(record) => record.references(key),
        None if key.kind().needs_properties() => vec![MasterProperty::ID.into()],
        None => Vec::new(),
    }
}

/// The number of patches that were applied to an archive, if its list of patches can be read.
pub fn iteration(archive: &Archive) -> Option<i32> {
    let bytes = archive.read(&archive.find(Id::ITERATION).ok()??).ok()?;
    Some(Iteration::decode(Id::ITERATION, &bytes).ok()?.count)
}
