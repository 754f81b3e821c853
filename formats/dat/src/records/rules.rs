//! What every record type must say about itself, and the methods of `Record` that follow from it.

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::{MasterProperty, Record};
use crate::{Key, Kind};

/// The rules of one record type. The table does not compile with a struct that lacks them.
pub(super) trait Rules {
    /// Lists every record that this record refers to, with the types that each may have.
    fn list_references(&self, references: &mut References);

    /// Looks for a mistake that decoding lets through but that makes the record unusable. The types
    /// of the references are checked separately.
    fn check(&self, context: &CheckContext) -> Result<(), Flaw>;

    /// Adds what other records are checked against. This is only called for a type that has
    /// `is_context: true` in the table.
    fn add_to_context(&self, _context: &mut CheckContext) {}
}

impl Record {
    /// The records that this record refers to, sorted and without repeats. `key` is its own key.
    pub fn references(&self, key: Key) -> Vec<Key> {
        self.typed_references(key).into_keys()
    }

    /// What is wrong with a record that decodes. `key` is its own key.
    #[doc(hidden)]
    pub fn flaws(&self, key: Key, context: &CheckContext) -> Vec<Flaw> {
        match (self.typed_references(key).check_types(), self.rules().check(context)) {
            (Ok(()), Ok(())) => Vec::new(),
            // Damaged bytes are reported with their offset, whatever else is wrong.
            (Err(wrong_type), Err(damage @ Flaw::Bytes(_))) => vec![damage, wrong_type],
            (Err(flaw), _) | (_, Err(flaw)) => vec![flaw],
        }
    }

    /// Adds to `context` what other records are checked against.
    #[doc(hidden)]
    pub fn add_to_context(&self, context: &mut CheckContext) {
        self.rules().add_to_context(context);
    }

    fn typed_references(&self, key: Key) -> References {
        let mut references = References::of(key);
        self.rules().list_references(&mut references);
        if key.kind().needs_properties() {
            references.add(MasterProperty::ID, &[Kind::MasterProperty]);
        }
        references
    }
}

#[cfg(test)]
mod tests {
    use super::super::{EnvCell, Placed, Setup};
    use super::*;
    use crate::Id;

    #[test]
    fn one_list_gives_the_references_and_the_type_check() {
        let (mesh, surface) = (Id(0x0100_0001), Id(0x0800_0001));
        let key = Key::from(Id(0x0200_0001));
        let parts = vec![surface, mesh, Id(0), mesh].into();
        let setup = Record::Setup(Setup { parts, ..Setup::default() });
        assert_eq!(setup.references(key), [mesh, surface].map(Key::from));
        let problem = "found the id 0x08000001 (Surface), expected that of a GfxObj";
        assert_eq!(setup.flaws(key, &CheckContext::default()), [Flaw::Meaning(problem.into())]);
    }

    #[test]
    fn a_room_refers_to_rooms_of_its_own_landblock_but_not_to_the_outdoors() {
        let key = Key::Cell(Id(0x1234_0100));
        let objects = vec![Placed { model: Id(0x0200_0001), ..Placed::default() }].into();
        let visible_cells = vec![0x0101, 0xFFFF];
        let room = Record::EnvCell(EnvCell { objects, visible_cells, ..EnvCell::default() });
        let (setup, shapes) = (Id(0x0200_0001).into(), Id(0x0D00_0000).into());
        assert_eq!(room.references(key), [setup, shapes, Key::Cell(Id(0x1234_0101))]);
        assert_eq!(room.flaws(key, &CheckContext::default()), []);
    }
}
