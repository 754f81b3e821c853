//! How a character's vitals and skills are worked out, and what it costs to raise them.

use binrw::binrw;
use serde::{Serialize, Serializer};

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::references::References;
use super::rules::Rules;
use super::{Map16, PaddedText};
use crate::{Id, Kind};

/// How a value follows from two attributes. The bonus and the weighted attributes are added, and
/// the sum is divided and then rounded to the nearest whole number.
///
/// The attributes are 1 Strength, 2 Endurance, 3 Quickness, 4 Coordination, 5 Focus and 6 Self.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AttributeFormula {
    /// What is added before the division.
    pub bonus: u32,
    /// What the first attribute is multiplied by.
    pub first_weight: u32,
    /// What the second attribute is multiplied by.
    pub second_weight: u32,
    /// What the sum is divided by. If it is 0, the formula has no value.
    pub divisor: u32,
    /// The first attribute, or 0 for none.
    pub first_attribute: u32,
    /// The second attribute, or 0 for none.
    pub second_attribute: u32,
}

/// The formulas for health, stamina and mana.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VitalTable {
    /// The record's own id.
    pub id: Id,
    /// The formula for a character's full health.
    pub health: AttributeFormula,
    /// The formula for a character's full stamina.
    pub stamina: AttributeFormula,
    /// The formula for a character's full mana.
    pub mana: AttributeFormula,
}

impl Rules for VitalTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// The skills and their costs.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkillTable {
    /// The record's own id.
    pub id: Id,
    /// The skills, by their numbers.
    pub skills: Map16<Skill>,
}

impl Rules for SkillTable {
    fn list_references(&self, references: &mut References) {
        let icons = self.skills.pairs.iter().map(|skill| skill.value.icon);
        references.add_all(icons, &[Kind::RenderSurface]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One skill.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skill {
    /// What the skill is for.
    pub description: PaddedText,
    /// The skill's name.
    pub name: PaddedText,
    /// The skill's icon.
    pub icon: Id,
    /// The credits that it costs to train the skill.
    pub trained_cost: i32,
    /// The credits that it costs to specialise in the skill, including those for training it.
    pub specialised_cost: i32,
    /// 1 for a weapon skill, 3 for a magic skill, and 2 for any other.
    pub category: u32,
    /// Nonzero if a new character can choose the skill. JSON shows it as true or false.
    #[serde(serialize_with = "as_bool")]
    pub offered_at_creation: u32,
    /// 1 if anybody can use the skill, and 2 if it must be trained first.
    pub usable_from: u32,
    /// How the skill's base value follows from the attributes.
    pub formula: AttributeFormula,
    /// The upper bound that is used in learning the skill.
    pub upper_bound: f64,
    /// The lower bound that is used in learning the skill.
    pub lower_bound: f64,
    /// Scales how quickly the skill is learnt.
    pub learning_factor: f64,
}

fn as_bool<S: Serializer>(flag: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(*flag != 0)
}

/// The experience that each level costs. Every list starts at level 0, so none can be empty.
#[binrw]
#[bw(assert(
    skill_credits.len() == levels.len(),
    "found skill credits for {} levels, expected {}", skill_credits.len(), levels.len()
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExperienceTable {
    /// The record's own id.
    pub id: Id,
    #[bw(try_calc = highest_level(attributes))]
    highest_attribute: u32,
    #[bw(try_calc = highest_level(vitals))]
    highest_vital: u32,
    #[bw(try_calc = highest_level(trained_skills))]
    highest_trained: u32,
    #[bw(try_calc = highest_level(specialised_skills))]
    highest_specialised: u32,
    #[bw(try_calc = highest_level(levels))]
    highest_character: u32,
    /// The total experience that raises an attribute by each number of points.
    #[br(parse_with = counted, args(levels_up_to(highest_attribute)))]
    pub attributes: Vec<u32>,
    /// The total experience that raises a vital by each number of points.
    #[br(parse_with = counted, args(levels_up_to(highest_vital)))]
    pub vitals: Vec<u32>,
    /// The total experience that raises a trained skill by each number of points.
    #[br(parse_with = counted, args(levels_up_to(highest_trained)))]
    pub trained_skills: Vec<u32>,
    /// The total experience that raises a specialised skill by each number of points.
    #[br(parse_with = counted, args(levels_up_to(highest_specialised)))]
    pub specialised_skills: Vec<u32>,
    /// The total experience at which a character reaches each level.
    #[br(parse_with = counted, args(levels_up_to(highest_character)))]
    pub levels: Vec<u64>,
    /// The skill credits that a character gains on reaching each level.
    #[br(parse_with = counted, args(levels_up_to(highest_character)))]
    pub skill_credits: Vec<u32>,
}

impl Rules for ExperienceTable {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

fn levels_up_to(highest: u32) -> usize {
    (highest as usize).saturating_add(1)
}

fn highest_level<T>(levels: &[T]) -> Result<u32, String> {
    let highest = levels.len().checked_sub(1).and_then(|highest| highest.try_into().ok());
    highest.ok_or_else(|| format!("found {} levels, expected from 1 to 2^32", levels.len()))
}
