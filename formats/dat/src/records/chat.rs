//! The tables that apply to what players type: emotes, forbidden words and the rules for names.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{List, MapC, PaddedText, Text, WideText};
use crate::Id;

/// The emotes that chat text sets off.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChatPoseTable {
    /// The record's own id.
    pub id: Id,
    #[bw(try_calc = u16::try_from(commands.len()))]
    command_count: u16,
    /// The number of hash buckets that the client allocates for `commands`.
    pub command_buckets: u16,
    /// The pose that each command sets off.
    #[br(parse_with = counted, args(command_count.into()))]
    pub commands: Vec<ChatCommand>,
    #[bw(try_calc = u16::try_from(emotes.len()))]
    emote_count: u16,
    /// The number of hash buckets that the client allocates for `emotes`.
    pub emote_buckets: u16,
    /// The texts that go with each pose.
    #[br(parse_with = counted, args(emote_count.into()))]
    pub emotes: Vec<ChatEmote>,
}

impl Rules for ChatPoseTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A command that sets off a pose.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChatCommand {
    /// What the player types.
    pub command: PaddedText,
    /// The name of the pose.
    pub pose: PaddedText,
}

/// The texts that are shown when a character takes a pose.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChatEmote {
    /// The name of the pose.
    pub pose: PaddedText,
    /// What the player reads.
    pub own_text: PaddedText,
    /// What other players read.
    pub others_text: PaddedText,
}

/// The patterns of forbidden words.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TabooTable {
    /// The record's own id.
    pub id: Id,
    /// The patterns, by audience and then by the type of check. A `*` stands for any text. A check
    /// of type 2 looks only at letters, and one of type 3 ignores spaces.
    pub audiences: MapC<MapC<List<Text>>>,
}

impl Rules for TabooTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// The rules for characters' names.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NameFilterTable {
    /// The record's own id.
    pub id: Id,
    /// The rules, by the number of the language.
    pub languages: MapC<NameRules>,
}

impl Rules for NameFilterTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// What a character's name must be like in one language.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NameRules {
    /// How often one letter may occur in a row.
    pub most_equal_letters: u32,
    /// How many vowels may occur in a row.
    pub most_vowels: u32,
    /// A vowel must be among this many letters at the start.
    pub vowel_within_first: u32,
    /// A vowel must be among any this many letters in a row.
    pub vowel_within_any: u32,
    /// The characters that are allowed besides letters.
    pub extra_characters: WideText,
    /// The groups of letters that count as one letter.
    pub letter_groups: List<WideText>,
}
