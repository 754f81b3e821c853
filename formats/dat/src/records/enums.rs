//! Tables from enum values to ids and names, and the list of applied patches.

use binrw::{BinRead, BinResult, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::{ANY_TYPE, References};
use super::rules::Rules;
use super::{MapC, Text};
use crate::{Id, Key, Kind};

/// A map from an enum's values to ids. In an EnumIDMap they are record ids, and in a DualEnumIDMap
/// they are weenie classes (the classes of game object).
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct EnumIdMap {
    /// The record's own id.
    pub id: Id,
    /// The id for each of the client's values.
    pub ids: MapC<Id>,
    /// The name of each of the client's values.
    pub names: MapC<Text>,
    /// The id for each internal value.
    pub internal_ids: MapC<Id>,
    /// The name of each internal value.
    pub internal_names: MapC<Text>,
}

impl EnumIdMap {
    /// The id of an enum value. Like the client, this also looks among the internal values.
    pub fn id_of(&self, value: u32) -> Option<Id> {
        let find = |table: &MapC<Id>| table.pairs.lookup(value).and_then(|id| id.some());
        find(&self.ids).or_else(|| find(&self.internal_ids))
    }

    /// Every value that has a name. The client's values come before the internal ones.
    pub fn named_values(&self) -> impl Iterator<Item = (u32, &str)> {
        let pairs = self.names.pairs.iter().chain(self.internal_names.pairs.iter());
        pairs.map(|pair| (pair.key, pair.value.0.as_str()))
    }
}

impl Rules for EnumIdMap {
    fn list_references(&self, references: &mut References) {
        // A DualEnumIDMap, and some other maps, hold weenie classes or numbers that are not records.
        if references.holder().kind() != Kind::EnumIDMap {
            return;
        }
        for pair in self.ids.pairs.iter().chain(self.internal_ids.pairs.iter()) {
            if !matches!(Key::from(pair.value).kind(), Kind::Unknown | Kind::WeenieDefaults) {
                references.add(pair.value, ANY_TYPE);
            }
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// The patches that were applied to an archive.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Iteration {
    /// The number of patches.
    pub count: i32,
    /// -k followed by s stands for the k numbers from s. Any other item stands for itself.
    #[br(parse_with = iteration_items, args(count))]
    pub items: Vec<i32>,
}

impl Iteration {
    /// The list of the patches from 1 to `count`.
    pub fn through(count: u16) -> Self {
        let count = i32::from(count);
        Self { count, items: if count == 0 { Vec::new() } else { vec![-count, 1] } }
    }
}

impl Rules for Iteration {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

#[binrw::parser(reader)]
fn iteration_items(count: i32) -> BinResult<Vec<i32>> {
    let (mut items, mut left) = (Vec::new(), i64::from(count));
    while left > 0 {
        let item = i32::read_le(reader)?;
        items.push(item);
        if item < 0 {
            items.push(i32::read_le(reader)?);
        }
        left += i64::from(item.min(-1));
    }
    Ok(items)
}

/// Names for an enum's values.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct EnumMapper {
    /// The record's own id.
    pub id: Id,
    /// Another EnumMapper, which presumably has the names that this one lacks.
    pub base: Id,
    /// The name of each value.
    pub names: MapC<Text>,
}

impl Rules for EnumMapper {
    fn list_references(&self, references: &mut References) {
        references.add(self.base, ANY_TYPE);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One piece of text.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LanguageString {
    /// The record's own id.
    pub id: Id,
    /// The text itself.
    pub text: Text,
}

impl Rules for LanguageString {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}
