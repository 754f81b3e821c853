//! The list in which a record names the records that it refers to.

use super::check::Flaw;
use crate::id::ROOMS;
use crate::{Id, Key, Kind};

/// Stands for the types of a reference whose type is not checked.
pub(super) const ANY_TYPE: &[Kind] = &[];

/// The references of one record, each with the types that it may have.
pub(super) struct References {
    holder: Key,
    targets: Vec<(Key, &'static [Kind])>,
}

impl References {
    pub(super) fn of(holder: Key) -> Self {
        Self { holder, targets: Vec::new() }
    }

    /// The key of the record whose references these are.
    pub(super) fn holder(&self) -> Key {
        self.holder
    }

    /// Adds a record outside the cell archive. The id 0 means "none", and is left out.
    pub(super) fn add(&mut self, id: Id, kinds: &'static [Kind]) {
        if id.some().is_some() {
            self.targets.push((id.into(), kinds));
        }
    }

    /// Adds a field that can hold any number, but only if that number is a record's id.
    pub(super) fn add_if_record(&mut self, id: Id) {
        if !matches!(Key::from(id).kind(), Kind::Unknown | Kind::WeenieDefaults | Kind::Iteration) {
            self.add(id, ANY_TYPE);
        }
    }

    /// Adds several records that may all have the same types.
    pub(super) fn add_all(&mut self, ids: impl IntoIterator<Item = Id>, kinds: &'static [Kind]) {
        for id in ids {
            self.add(id, kinds);
        }
    }

    /// Adds a record of the holder's own landblock, by the low half of its id.
    pub(super) fn add_cell(&mut self, cell: u16) {
        self.targets.push((Key::Cell(self.holder.id().in_same_landblock(cell)), ANY_TYPE));
    }

    /// Adds the cells that are rooms. Outdoor cells have no records, and are left out.
    pub(super) fn add_rooms(&mut self, cells: impl IntoIterator<Item = u16>) {
        for cell in cells {
            if ROOMS.contains(&cell) {
                self.add_cell(cell);
            }
        }
    }

    /// Fails on the first reference whose id is not of a type that it may have.
    pub(super) fn check_types(&self) -> Result<(), Flaw> {
        for &(key, kinds) in &self.targets {
            let kind = key.kind();
            if kinds != ANY_TYPE && !kinds.contains(&kind) {
                let names = Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(" or ");
                return Err(
                    format!("found the id {key} ({kind}), expected that of a {names}").into()
                );
            }
        }
        Ok(())
    }

    /// The keys, sorted and without repeats.
    pub(super) fn into_keys(self) -> Vec<Key> {
        let mut keys: Vec<Key> = self.targets.into_iter().map(|(key, _)| key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}
