//! The tables about classes of game object and their properties.

use std::num::TryFromIntError;

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{List, Map16, ObfuscatedText};
use crate::Id;

/// A deeper tree is refused, so that a damaged record cannot overflow the stack.
const MAX_NESTING: u32 = 32;

/// A tree of the classes of game object.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectHierarchy {
    /// The record's own id.
    pub id: Id,
    /// The root of the tree.
    #[br(args(0))]
    pub root: ObjectClassNode,
}

impl Rules for ObjectHierarchy {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One node of an [`ObjectHierarchy`].
#[binrw]
#[br(import(depth: u32))]
#[br(pre_assert(depth < MAX_NESTING, "object classes nest past the limit of {}", MAX_NESTING))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectClassNode {
    /// The node's name.
    pub name: ObfuscatedText,
    /// The number of the class that the node stands for.
    pub object_class: u32,
    /// The nodes below this one.
    #[br(args(depth + 1))]
    pub children: List<ObjectClassNode>,
}

/// A list of ids that are marked as bad. They need not exist, so they are not references.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BadData {
    /// The record's own id.
    pub id: Id,
    /// A number for each of the ids.
    pub bad_ids: Map16<u32>,
}

impl Rules for BadData {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A selection of an object's properties, attributes, vitals and skills.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QualityFilter {
    /// The record's own id.
    pub id: Id,
    #[bw(try_calc = lengths([
        integers, long_integers, booleans, floats, data_ids, instance_ids, strings, positions
    ]))]
    property_counts: [u32; 8],
    /// The numbers of the integer properties.
    #[br(parse_with = counted, args(property_counts[0] as usize))]
    pub integers: Vec<u32>,
    /// The numbers of the 64-bit integer properties.
    #[br(parse_with = counted, args(property_counts[1] as usize))]
    pub long_integers: Vec<u32>,
    /// The numbers of the boolean properties.
    #[br(parse_with = counted, args(property_counts[2] as usize))]
    pub booleans: Vec<u32>,
    /// The numbers of the floating-point properties.
    #[br(parse_with = counted, args(property_counts[3] as usize))]
    pub floats: Vec<u32>,
    /// The numbers of the properties that hold a record's id.
    #[br(parse_with = counted, args(property_counts[4] as usize))]
    pub data_ids: Vec<u32>,
    /// The numbers of the properties that hold an object's id.
    #[br(parse_with = counted, args(property_counts[5] as usize))]
    pub instance_ids: Vec<u32>,
    /// The numbers of the text properties.
    #[br(parse_with = counted, args(property_counts[6] as usize))]
    pub strings: Vec<u32>,
    /// The numbers of the position properties.
    #[br(parse_with = counted, args(property_counts[7] as usize))]
    pub positions: Vec<u32>,
    #[bw(try_calc = lengths([attributes, vitals, skills]))]
    ability_counts: [u32; 3],
    /// The numbers of the attributes.
    #[br(parse_with = counted, args(ability_counts[0] as usize))]
    pub attributes: Vec<u32>,
    /// The numbers of the vitals.
    #[br(parse_with = counted, args(ability_counts[1] as usize))]
    pub vitals: Vec<u32>,
    /// The numbers of the skills.
    #[br(parse_with = counted, args(ability_counts[2] as usize))]
    pub skills: Vec<u32>,
}

impl Rules for QualityFilter {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

fn lengths<const N: usize>(lists: [&Vec<u32>; N]) -> Result<[u32; N], TryFromIntError> {
    let mut lengths = [0; N];
    for (length, list) in lengths.iter_mut().zip(lists) {
        *length = list.len().try_into()?;
    }
    Ok(lengths)
}
