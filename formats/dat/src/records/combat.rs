//! The motions with which a creature attacks.

use binrw::binrw;
use serde::Serialize;

use super::List;
use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use crate::Id;

/// The attack motions for each stance.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CombatTable {
    /// The record's own id.
    pub id: Id,
    /// The attacks that the creature can make.
    pub attacks: List<CombatAttack>,
}

impl Rules for CombatTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// The motion for one kind of attack.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CombatAttack {
    /// The stance from which the attack is made, as a style of the creature's MotionTable.
    pub stance: u32,
    /// Where the attack is aimed: 1 high, 2 in the middle or 3 low.
    pub height: u32,
    /// Bits that say what kind of blow it is.
    pub attack_type: u32,
    /// The skill that the attacker needs.
    pub minimum_skill: u32,
    /// The motion that is played.
    pub motion: u32,
}
