//! The quests that the contract tracker shows.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::References;
use super::rules::Rules;
use super::{Map16, PaddedText, Position};
use crate::Id;

/// The quests that the contract tracker shows.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContractTable {
    /// The record's own id.
    pub id: Id,
    /// The contracts, by their numbers.
    pub contracts: Map16<Contract>,
}

impl Rules for ContractTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One quest. Its flags are the names under which the server records a character's progress.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contract {
    /// The version of the contract.
    pub version: u32,
    /// The contract's number, which repeats its key in the table.
    pub number: u32,
    /// The contract's name.
    pub name: PaddedText,
    /// What the player has to do.
    pub description: PaddedText,
    /// The text that reports the player's progress.
    pub progress_text: PaddedText,
    /// The name of the character who gives the quest.
    pub start_npc: PaddedText,
    /// The name of the character at whom the quest ends.
    pub end_npc: PaddedText,
    /// The flag that the contract stamps on the character.
    pub stamped_flag: PaddedText,
    /// The flag that says that the quest has been started.
    pub started_flag: PaddedText,
    /// The flag that says that the quest has been finished.
    pub finished_flag: PaddedText,
    /// The flag that counts the progress.
    pub progress_flag: PaddedText,
    /// The flag that holds the quest's timer.
    pub timer_flag: PaddedText,
    /// The flag that says when the quest can be repeated.
    pub repeat_time_flag: PaddedText,
    /// Where the character who gives the quest stands.
    pub start_position: Position,
    /// Where the character at whom the quest ends stands.
    pub end_position: Position,
    /// Where the quest takes place.
    pub quest_position: Position,
}
