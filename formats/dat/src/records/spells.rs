//! Spells, and the components that they consume.

use std::io::{Read, Seek, SeekFrom};

use binrw::{BinRead, BinResult, Endian, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{List, Map16, ObfuscatedText, Pair, string_hash};
use crate::{Id, Kind};

const ENCHANTMENT: u32 = 1;
const PORTAL_SUMMONING: u32 = 7;
const FELLOWSHIP_ENCHANTMENT: u32 = 12;

/// The count of spell sets shares a word with the bucket size, and has its low 24 bits.
const SET_COUNT_BITS: u32 = 24;
const MOST_SETS: u32 = (1 << SET_COUNT_BITS) - 1;

/// The spells.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellTable {
    /// The record's own id.
    pub id: Id,
    /// The spells, by their numbers.
    pub spells: Map16<Spell>,
    /// The spells that sets of equipment give. The files of 2005 and 2006 end before this field.
    #[br(parse_with = sets_unless_at_end)]
    pub sets: Option<SpellSets>,
}

fn sets_unless_at_end(
    reader: &mut (impl Read + Seek),
    _: Endian,
    (): (),
) -> BinResult<Option<SpellSets>> {
    let here = reader.stream_position()?;
    if reader.seek(SeekFrom::End(0))? == here {
        return Ok(None);
    }
    reader.seek(SeekFrom::Start(here))?;
    SpellSets::read_le(reader).map(Some)
}

impl Rules for SpellTable {
    fn list_references(&self, references: &mut References) {
        for spell in &self.spells.pairs {
            references.add(spell.value.icon, &[Kind::RenderSurface]);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One spell.
#[binrw]
#[bw(assert(
    enchantment.is_some() == is_enchantment(*spell_type)
        && portal_seconds.is_some() == (*spell_type == PORTAL_SUMMONING),
    "the optional fields of spell {} are not those of its type, {}", number, spell_type
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spell {
    /// The spell's name.
    pub name: ObfuscatedText,
    /// What the spell does.
    pub description: ObfuscatedText,
    /// The school of magic: 1 war, 2 life, 3 item, 4 creature or 5 void.
    pub school: u32,
    /// The spell's icon.
    pub icon: Id,
    /// The family of spells that have the same effect.
    pub category: u32,
    /// Bits that say, for example, whether the spell can be resisted (1) or helps its target (4).
    pub flags: u32,
    /// The mana that the spell costs before any adjustment.
    pub mana: i32,
    /// The part of the range that does not depend on skill.
    pub base_range: f32,
    /// What each point of skill adds to the range.
    pub range_per_skill_point: f32,
    /// How hard the spell is to cast.
    pub power: i32,
    /// A factor that the client does not use.
    pub economy_factor: f32,
    /// The version of the spell's list of components.
    pub formula_version: u32,
    /// Scales the chance that a component burns.
    pub component_loss: f32,
    /// How the spell works, from 1 to 15. It decides which of the optional fields are present.
    #[br(assert(is_known(spell_type), "found spell type {}, expected 1 to 15", spell_type))]
    #[bw(assert(is_known(*spell_type), "found spell type {}, expected 1 to 15", spell_type))]
    pub spell_type: u32,
    /// The spell's number, which repeats its key in the table.
    pub number: u32,
    /// How the effect lasts. Only the enchantments, types 1 and 12, have this.
    #[br(if(is_enchantment(spell_type)))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enchantment: Option<SpellEnchantment>,
    /// How long the summoned portal stays. Only type 7 has this.
    #[br(if(spell_type == PORTAL_SUMMONING))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub portal_seconds: Option<f64>,
    /// The eight slots of the spell's formula. Each is empty or holds a key of the
    /// SpellComponentTable. The file stores them encrypted.
    #[br(map = |stored| decrypt(stored, component_key(&name, &description)))]
    #[bw(try_map = |slots| encrypt(slots, component_key(name, description)))]
    pub components: [Option<u32>; 8],
    /// The type of effect that the caster plays, as a key of a PhysicsScriptTable.
    pub caster_effect: u32,
    /// The type of effect that the target plays.
    pub target_effect: u32,
    /// The type of effect that is played when the spell fails.
    pub fizzle_effect: u32,
    /// The time between two steps of recovery.
    pub recovery_interval: f64,
    /// How much one step recovers.
    pub recovery_amount: f32,
    /// The spell's place in the spell book.
    pub display_order: i32,
    /// The types of object that can be the target when the caster uses no components.
    pub target_mask: u32,
    /// The mana that each further target costs.
    pub mana_per_target: i32,
}

fn is_known(spell_type: u32) -> bool {
    (1..=15).contains(&spell_type)
}

fn is_enchantment(spell_type: u32) -> bool {
    matches!(spell_type, ENCHANTMENT | FELLOWSHIP_ENCHANTMENT)
}

/// The number that is added to each of a spell's components in the file.
fn component_key(name: &ObfuscatedText, description: &ObfuscatedText) -> u32 {
    (string_hash(&name.0) % 0x1210_7680).wrapping_add(string_hash(&description.0) % 0xBEAD_CF45)
}

fn decrypt(stored: [u32; 8], key: u32) -> [Option<u32>; 8] {
    stored.map(|word| (word != 0).then(|| word.wrapping_sub(key)))
}

fn encrypt(slots: &[Option<u32>; 8], key: u32) -> Result<[u32; 8], String> {
    let unstorable = key.wrapping_neg();
    if slots.contains(&Some(unstorable)) {
        return Err(format!("the component {unstorable} would be stored as an empty slot"));
    }
    Ok(slots.map(|slot| slot.map_or(0, |component| component.wrapping_add(key))))
}

/// How long an enchantment lasts, and how it weakens.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellEnchantment {
    /// How long the enchantment lasts.
    pub seconds: f64,
    /// How quickly it weakens.
    pub degrade_modifier: f32,
    /// The point at which it stops weakening.
    pub degrade_limit: f32,
}

/// The spells that a character gains by wearing several pieces of one set of equipment.
#[binrw]
#[bw(assert(pairs.len() <= MOST_SETS as usize, "{} sets are too many to store", pairs.len()))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellSets {
    #[bw(calc = u32::from(*bucket_size_index) << SET_COUNT_BITS | pairs.len() as u32)]
    header: u32,
    /// Chooses the number of hash buckets that the client allocates.
    #[br(calc = (header >> SET_COUNT_BITS) as u8)]
    #[bw(ignore)]
    pub bucket_size_index: u8,
    /// The tiers of each set, by the set's number.
    #[br(parse_with = counted, args((header & MOST_SETS) as usize))]
    pub pairs: Vec<Pair<List<SpellSetTier>>>,
}

/// What a set of equipment gives for one number of pieces.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellSetTier {
    /// How many pieces must be worn.
    pub pieces: u32,
    /// The numbers of the spells that take effect.
    pub spells: List<u32>,
}

/// The components that spells consume.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellComponentTable {
    /// The record's own id.
    pub id: Id,
    /// The components, by their numbers.
    pub components: Map16<SpellComponent>,
}

impl Rules for SpellComponentTable {
    fn list_references(&self, references: &mut References) {
        let icons = self.components.pairs.iter().map(|component| component.value.icon);
        references.add_all(icons, &[Kind::RenderSurface]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One component, such as a scarab or a herb.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpellComponent {
    /// The component's name.
    pub name: ObfuscatedText,
    /// The group in which the component is listed.
    pub category: u32,
    /// The component's icon.
    pub icon: Id,
    /// The part that the component plays in a formula.
    pub component_type: u32,
    /// The motion that the caster makes for this component.
    pub gesture: u32,
    /// How long that motion takes.
    pub gesture_seconds: f32,
    /// What the caster says for this component.
    pub words: ObfuscatedText,
    /// Scales the chance that the component burns.
    pub burn_factor: f32,
}
