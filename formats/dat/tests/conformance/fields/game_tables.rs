//! The game's tables of skills, spells, quests and words.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::char_gen::position;
use super::values::{keyed, list, table};

pub(super) fn vitals(record: &VitalTable) -> Value {
    json!({
        "Id": record.id.0,
        "Health": formula(&record.health),
        "Stamina": formula(&record.stamina),
        "Mana": formula(&record.mana),
    })
}

fn formula(formula: &AttributeFormula) -> Value {
    json!({
        "AdditiveBonus": formula.bonus,
        "Attribute1Multiplier": formula.first_weight,
        "Attribute2Multiplier": formula.second_weight,
        "Divisor": formula.divisor,
        "Attribute1": formula.first_attribute,
        "Attribute2": formula.second_attribute,
    })
}

pub(super) fn skills(record: &SkillTable) -> Value {
    json!({
        "Id": record.id.0,
        "Skills": table(&record.skills.pairs, skill),
    })
}

fn skill(skill: &Skill) -> Value {
    json!({
        "Description": skill.description,
        "Name": skill.name,
        "IconId": skill.icon.0,
        "TrainedCost": skill.trained_cost,
        "SpecializedCost": skill.specialised_cost,
        "Category": skill.category,
        "ChargenUse": skill.offered_at_creation != 0,
        "MinLevel": skill.usable_from,
        "Formula": formula(&skill.formula),
        "UpperBound": skill.upper_bound,
        "LowerBound": skill.lower_bound,
        "LearnMod": skill.learning_factor,
    })
}

pub(super) fn experience(record: &ExperienceTable) -> Value {
    json!({
        "Id": record.id.0,
        "Attributes": record.attributes,
        "Vitals": record.vitals,
        "TrainedSkills": record.trained_skills,
        "SpecializedSkills": record.specialised_skills,
        "Levels": record.levels,
        "SkillCredits": record.skill_credits,
    })
}

pub(super) fn chat_poses(record: &ChatPoseTable) -> Value {
    json!({
        "Id": record.id.0,
        "ChatPoses": keyed(&record.commands, |row| (row.command.as_str().to_owned(), json!(row.pose))),
        "ChatEmotes": keyed(&record.emotes, |row| (row.pose.as_str().to_owned(), emote(row))),
    })
}

fn emote(emote: &ChatEmote) -> Value {
    json!({
        "MyEmote": emote.own_text,
        "OtherEmote": emote.others_text,
    })
}

pub(super) fn hierarchy(record: &ObjectHierarchy) -> Value {
    json!({
        "Id": record.id.0,
        "RootNode": node(&record.root),
    })
}

fn node(class: &ObjectClassNode) -> Value {
    json!({
        "MenuName": class.name,
        "WCID": class.object_class,
        "Children": list(&class.children, node),
    })
}

pub(super) fn spells(record: &SpellTable) -> Value {
    json!({
        "Id": record.id.0,
        "Spells": table(&record.spells.pairs, spell),
        "SpellsSets": table(&record.sets.as_ref().unwrap().pairs, spell_set),
    })
}

fn spell_set(tiers: &List<SpellSetTier>) -> Value {
    json!({ "SpellSetTiers": keyed(tiers, |tier| (tier.pieces, json!({ "Spells": tier.spells }))) })
}

fn spell(spell: &Spell) -> Value {
    let components: Vec<u32> = spell.components.into_iter().flatten().collect();
    let enchantment = spell.enchantment.clone().unwrap_or_default();
    json!({
        "Name": spell.name,
        "Description": spell.description,
        "Components": components,
        "School": spell.school,
        "Icon": spell.icon.0,
        "Category": spell.category,
        "Bitfield": spell.flags,
        "BaseMana": spell.mana,
        "BaseRangeConstant": spell.base_range,
        "BaseRangeMod": spell.range_per_skill_point,
        "Power": spell.power,
        "SpellEconomyMod": spell.economy_factor,
        "FormulaVersion": spell.formula_version,
        "ComponentLoss": spell.component_loss,
        "MetaSpellType": spell.spell_type,
        "MetaSpellId": spell.number,
        "Duration": enchantment.seconds,
        "DegradeModifier": enchantment.degrade_modifier,
        "DegradeLimit": enchantment.degrade_limit,
        "PortalLifetime": spell.portal_seconds.unwrap_or(0.0),
        "CasterEffect": spell.caster_effect,
        "TargetEffect": spell.target_effect,
        "FizzleEffect": spell.fizzle_effect,
        "RecoveryInterval": spell.recovery_interval,
        "RecoveryAmount": spell.recovery_amount,
        "DisplayOrder": spell.display_order,
        "NonComponentTargetType": spell.target_mask,
        "ManaMod": spell.mana_per_target,
    })
}

pub(super) fn components(record: &SpellComponentTable) -> Value {
    json!({
        "Id": record.id.0,
        "Components": table(&record.components.pairs, component),
    })
}

fn component(component: &SpellComponent) -> Value {
    json!({
        "Name": component.name,
        "Category": component.category,
        "Icon": component.icon.0,
        "Type": component.component_type,
        "Gesture": component.gesture,
        "Time": component.gesture_seconds,
        "Text": component.words,
        "CDM": component.burn_factor,
    })
}

pub(super) fn bad_data(record: &BadData) -> Value {
    json!({
        "Id": record.id.0,
        "BadIds": table(&record.bad_ids.pairs, |value| json!(value)),
    })
}

pub(super) fn contracts(record: &ContractTable) -> Value {
    json!({
        "Id": record.id.0,
        "Contracts": table(&record.contracts.pairs, contract),
    })
}

fn contract(contract: &Contract) -> Value {
    json!({
        "Version": contract.version,
        "ContractId": contract.number,
        "ContractName": contract.name,
        "Description": contract.description,
        "DescriptionProgress": contract.progress_text,
        "NameNPCStart": contract.start_npc,
        "NameNPCEnd": contract.end_npc,
        "QuestflagStamped": contract.stamped_flag,
        "QuestflagStarted": contract.started_flag,
        "QuestflagFinished": contract.finished_flag,
        "QuestflagProgress": contract.progress_flag,
        "QuestflagTimer": contract.timer_flag,
        "QuestflagRepeatTime": contract.repeat_time_flag,
        "LocationNPCStart": position(&contract.start_position),
        "LocationNPCEnd": position(&contract.end_position),
        "LocationQuestArea": position(&contract.quest_position),
    })
}

pub(super) fn taboos(record: &TabooTable) -> Value {
    json!({
        "Id": record.id.0,
        "AudienceToBannedPatterns": table(&record.audiences.pairs, audience),
    })
}

/// DatReaderWriter reads the inner table's header and its only key as two numbers.
fn audience(checks: &MapC<List<Text>>) -> Value {
    let [check] = &checks.pairs[..] else { panic!("expected one type of check") };
    json!({
        "Key": u32::from(checks.bucket_size_index) | 1 << 8 | check.key << 16,
        "Unknown2": check.key >> 16,
        "BannedPatterns": check.value,
    })
}

pub(super) fn name_filters(record: &NameFilterTable) -> Value {
    json!({
        "Id": record.id.0,
        "LanguageData": table(&record.languages.pairs, name_rules),
    })
}

fn name_rules(rules: &NameRules) -> Value {
    json!({
        "MaximumSameCharactersInARow": rules.most_equal_letters,
        "MaximumVowelsInARow": rules.most_vowels,
        "FirstNCharactersMustHaveAVowel": rules.vowel_within_first,
        "VowelContainingSubstringLength": rules.vowel_within_any,
        "ExtraAllowedCharacters": rules.extra_characters,
        "CompoundLetterGroups": rules.letter_groups,
    })
}

pub(super) fn quality_filter(filter: &QualityFilter) -> Value {
    json!({
        "Id": filter.id.0,
        "IntStatFilter": filter.integers,
        "Int64StatFilter": filter.long_integers,
        "BoolStatFilter": filter.booleans,
        "FloatStatFilter": filter.floats,
        "DataIdStatFilter": filter.data_ids,
        "InstanceIdStatFilter": filter.instance_ids,
        "StringStatFilter": filter.strings,
        "PositionStatFilter": filter.positions,
        "AttributeStatFilter": filter.attributes,
        "Attribute2ndStatFilter": filter.vitals,
        "SkillStatFilter": filter.skills,
    })
}

pub(super) fn combat(record: &CombatTable) -> Value {
    json!({
        "Id": record.id.0,
        "CombatManeuvers": list(&record.attacks, attack),
    })
}

fn attack(attack: &CombatAttack) -> Value {
    json!({
        "Style": attack.stance,
        "AttackHeight": attack.height,
        "AttackType": attack.attack_type,
        "MinSkillLevel": attack.minimum_skill,
        "Motion": attack.motion,
    })
}
