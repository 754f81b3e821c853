//! The game's tables. They keep to the shapes that retail uses, which are all that ACE and
//! DatReaderWriter can read. Only the long tables are thinned.

use warpkit_dat::records::*;
use warpkit_dat::{Id, Kind};

use super::Slot;

/// Stands in for `Type { fields, ..Type::default() }`, which `#[non_exhaustive]` forbids here.
macro_rules! with_fields {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut record = $type::default();
        $(record.$field = with_fields!(@value $field $($value)?);)*
        record
    }};
    (@value $field:ident $value:expr) => { $value };
    (@value $field:ident) => { $field };
}

const START_AREAS: usize = 5;
const SPELLS: usize = 6266;
/// Components 1 to this one exist, and so does 198.
const COMPONENTS_IN_A_ROW: usize = 162;

/// Makes a row for each key.
fn rows<V, C: FromIterator<Pair<V>>>(
    keys: impl IntoIterator<Item = usize>,
    value: impl Fn(usize) -> V,
) -> C {
    keys.into_iter().map(|key| Pair { key: key as u32, value: value(key) }).collect()
}

fn text<T: for<'a> From<&'a str>>(words: &str, number: usize) -> T {
    format!("{words} {number}").as_str().into()
}

fn icon(slot: Slot, salt: usize) -> Id {
    slot.any(Kind::RenderSurface, salt)
}

fn position() -> Position {
    Position { cell: Id(0xA9B4_0019), frame: Frame::default() }
}

pub(super) fn char_gen(slot: Slot) -> CharGen {
    let area = |number| {
        with_fields!(StartArea { name: text("Town", number), positions: vec![position()].into() })
    };
    with_fields!(CharGen {
        id: slot.id,
        repeated_id: slot.id,
        start_areas: (0..START_AREAS).map(area).collect(),
        bucket_size_index: 1,
        heritages: rows(1..=slot.thinned(13), |number| heritage(slot, number)),
    })
}

fn heritage(slot: Slot, number: usize) -> Heritage {
    let cost = with_fields!(HeritageSkillCost { skill: 14, trained_cost: 0, specialised_cost: 2 });
    let template = with_fields!(CharacterTemplate {
        name: "Wanderer".into(),
        icon: icon(slot, number),
        strength: 55,
        endurance: 55,
        coordination: 55,
        quickness: 55,
        focus: 55,
        self_attribute: 55,
        trained_skills: vec![6, 7].into(),
        specialised_skills: vec![14].into(),
    });
    with_fields!(Heritage {
        name: text("Heritage", number),
        icon: icon(slot, number),
        setup: slot.any(Kind::Setup, number),
        backdrop_setup: slot.any(Kind::Setup, 0),
        attribute_credits: 330,
        skill_credits: 52,
        primary_start_areas: vec![(number % START_AREAS) as i32].into(),
        secondary_start_areas: vec![0].into(),
        skill_costs: vec![cost].into(),
        templates: vec![template].into(),
        bucket_size_index: 1,
        sexes: rows(1..=2, |key| sex(slot, 2 * number + key)),
    })
}

fn sex(slot: Slot, salt: usize) -> HeritageSex {
    let any = |kind| slot.any(kind, salt);
    let look = |number| appearance(slot, salt + number);
    let hair = |number| {
        with_fields!(HairStyle {
            icon: icon(slot, number),
            setup: Some(Id(0)),
            appearance: look(number)
        })
    };
    let eyes = |number| {
        with_fields!(EyeStrip {
            icon: icon(slot, number),
            bald_icon: icon(slot, number + 1),
            appearance: look(number),
            bald_appearance: look(number + 1),
        })
    };
    let strip =
        |number| with_fields!(FaceStrip { icon: icon(slot, number), appearance: look(number) });
    let garment = |number| {
        with_fields!(StartingGarment {
            name: text("Garment", number),
            clothing_table: slot.any(Kind::ClothingTable, number),
            object_class: number as u32 + 1,
        })
    };
    let choices = || 0..slot.thinned(33);
    with_fields!(HeritageSex {
        name: text("Sex", salt),
        scale: Some(100),
        setup: any(Kind::Setup),
        sound_table: any(Kind::SoundTable),
        icon: icon(slot, salt),
        base_palette: any(Kind::Palette),
        skin_pal_set: any(Kind::PalSet),
        script_table: Some(any(Kind::PhysicsScriptTable)),
        motion_table: Some(any(Kind::MotionTable)),
        combat_table: Some(any(Kind::CombatTable)),
        appearance: look(0),
        hair_colours: vec![any(Kind::PalSet)].into(),
        hair_styles: choices().map(hair).collect(),
        eye_colours: vec![any(Kind::Palette)].into(),
        eyes: choices().map(eyes).collect(),
        noses: choices().map(strip).collect(),
        mouths: choices().map(strip).collect(),
        headgear: (0..3).map(garment).collect(),
        shirts: (3..6).map(garment).collect(),
        trousers: (6..9).map(garment).collect(),
        footwear: (9..12).map(garment).collect(),
        clothing_colours: (1..12).collect(),
    })
}

fn appearance(slot: Slot, salt: usize) -> ObjDesc {
    let palette = slot.any(Kind::Palette, salt);
    let [old, new] = [0, salt].map(|salt| slot.any(Kind::SurfaceTexture, salt));
    with_fields!(ObjDesc {
        base_palette: slot.any(Kind::Palette, 0),
        palettes: vec![with_fields!(ObjDescPalette { palette, colour_count: 192 })],
        textures: vec![with_fields!(ObjDescTexture { old, new })],
        parts: vec![with_fields!(ObjDescPart { gfx_obj: slot.any(Kind::GfxObj, salt) })],
    })
}

fn formula(attribute: u32, divisor: u32) -> AttributeFormula {
    with_fields!(AttributeFormula { first_weight: 1, divisor, first_attribute: attribute })
}

pub(super) fn vitals(slot: Slot) -> VitalTable {
    with_fields!(VitalTable {
        id: slot.id,
        health: formula(2, 2),
        stamina: formula(2, 1),
        mana: formula(6, 1)
    })
}

pub(super) fn skills(slot: Slot) -> SkillTable {
    let skill = |number| {
        with_fields!(Skill {
            description: text("The description of skill", number),
            name: text("Skill", number),
            icon: icon(slot, number),
            trained_cost: 4,
            specialised_cost: 8,
            category: 2,
            offered_at_creation: 1,
            usable_from: 1,
            formula: formula(number as u32 % 6 + 1, 3),
            learning_factor: 1.0,
        })
    };
    // ACE adds the retired skills, whose numbers are below 14, to the table that it has read.
    let pairs = rows([6, 7].into_iter().chain(14..50), skill);
    with_fields!(SkillTable { id: slot.id, skills: Map16 { buckets: 32, pairs } })
}

pub(super) fn experience(slot: Slot) -> ExperienceTable {
    let totals = |highest: u32| (0..=highest).map(|level| 100 * level * level).collect();
    with_fields!(ExperienceTable {
        id: slot.id,
        attributes: totals(190),
        vitals: totals(196),
        trained_skills: totals(208),
        specialised_skills: totals(226),
        levels: (0..=275).map(|level| 1000 * level * level * level).collect(),
        skill_credits: (0..=275).map(|level| u32::from(level % 6 == 5)).collect(),
    })
}

pub(super) fn spells(slot: Slot) -> SpellTable {
    let count = slot.thinned(SPELLS);
    let set = |number: usize| {
        let spells: List<u32> = vec![(number % count + 1) as u32].into();
        (2..6).map(|pieces| with_fields!(SpellSetTier { pieces, spells: spells.clone() })).collect()
    };
    let sets =
        with_fields!(SpellSets { bucket_size_index: 1, pairs: rows(1..=slot.thinned(139), set) });
    let spells = Map16 { buckets: 8192, pairs: rows(1..=count, |number| spell(slot, number)) };
    with_fields!(SpellTable { id: slot.id, spells, sets: Some(sets) })
}

fn spell(slot: Slot, number: usize) -> Spell {
    let spell_type = (number as u32 - 1) % 15 + 1;
    let component =
        |index| (index < 5).then_some(((number + index) % COMPONENTS_IN_A_ROW + 1) as u32);
    with_fields!(Spell {
        name: text("Spell", number),
        description: text("This sentence stands in for the description of spell", number),
        school: number as u32 % 5 + 1,
        icon: icon(slot, number),
        mana: 10,
        base_range: 5.0,
        power: 50,
        formula_version: 1,
        spell_type,
        number: number as u32,
        enchantment: matches!(spell_type, 1 | 12)
            .then(|| with_fields!(SpellEnchantment { seconds: 1800.0 })),
        portal_seconds: (spell_type == 7).then_some(60.0),
        components: std::array::from_fn(component),
        display_order: number as i32,
    })
}

pub(super) fn components(slot: Slot) -> SpellComponentTable {
    let component = |number| {
        with_fields!(SpellComponent {
            name: text("Component", number),
            icon: icon(slot, number),
            component_type: 1,
            gesture_seconds: 1.0,
            words: text("Word", number),
            burn_factor: 1.0,
        })
    };
    let pairs = rows((1..=COMPONENTS_IN_A_ROW).chain([198]), component);
    with_fields!(SpellComponentTable { id: slot.id, components: Map16 { buckets: 256, pairs } })
}

pub(super) fn contracts(slot: Slot) -> ContractTable {
    let contract = |number| {
        with_fields!(Contract {
            number: number as u32,
            name: text("Contract", number),
            description: text("The description of contract", number),
            start_npc: text("Guide", number),
            started_flag: text("Started", number),
            start_position: position(),
            end_position: position(),
            quest_position: position(),
        })
    };
    let pairs = rows((200..).take(slot.thinned(322)), contract);
    with_fields!(ContractTable { id: slot.id, contracts: Map16 { buckets: 256, pairs } })
}

pub(super) fn chat_poses(slot: Slot) -> ChatPoseTable {
    let poses = slot.thinned(74);
    let command = |number| {
        with_fields!(ChatCommand {
            command: text("command", number),
            pose: text("Pose", number % poses)
        })
    };
    let emote = |number| {
        with_fields!(ChatEmote {
            pose: text("Pose", number),
            own_text: text("take pose", number),
            others_text: text("takes pose", number),
        })
    };
    with_fields!(ChatPoseTable {
        id: slot.id,
        command_buckets: 256,
        commands: (0..slot.thinned(309)).map(command).collect(),
        emote_buckets: 64,
        emotes: (0..poses).map(emote).collect(),
    })
}

pub(super) fn taboos(slot: Slot) -> TabooTable {
    let patterns = |_| (0..slot.thinned(100)).map(|number| text("*word", number)).collect();
    let audience = |_| MapC { bucket_size_index: 1, pairs: rows([1], patterns) };
    let audiences = MapC { bucket_size_index: 1, pairs: rows(1..=32, audience) };
    with_fields!(TabooTable { id: slot.id, audiences })
}

pub(super) fn name_filters(slot: Slot) -> NameFilterTable {
    let rules = |_| {
        with_fields!(NameRules {
            most_equal_letters: 2,
            most_vowels: 3,
            vowel_within_first: 4,
            vowel_within_any: 5,
            letter_groups: vec!["sh".into(), "qu".into()].into(),
        })
    };
    // ACE takes the bucket size for the count, so the two must be equal.
    let languages = MapC { bucket_size_index: 1, pairs: rows([1], rules) };
    with_fields!(NameFilterTable { id: slot.id, languages })
}

pub(super) fn hierarchy(slot: Slot) -> ObjectHierarchy {
    let size = slot.thinned(2400);
    let class = |number| {
        with_fields!(ObjectClassNode { name: text("Class", number), object_class: number as u32 })
    };
    let group = |number: usize| {
        let children = (1..=size).map(|index| class(number * size + index)).collect();
        with_fields!(ObjectClassNode { name: text("Group", number), children })
    };
    let root = with_fields!(ObjectClassNode { children: (0..2).map(group).collect() });
    with_fields!(ObjectHierarchy { id: slot.id, root })
}

pub(super) fn bad_data(slot: Slot) -> BadData {
    let pairs = rows(1..=slot.thinned(1660), |_| 1);
    with_fields!(BadData { id: slot.id, bad_ids: Map16 { buckets: 1024, pairs } })
}

pub(super) fn quality_filter(slot: Slot) -> QualityFilter {
    with_fields!(QualityFilter {
        id: slot.id,
        integers: (1..=20).collect(),
        floats: (1..=10).collect(),
        vitals: vec![1, 3, 5],
        skills: (1..=47).collect(),
    })
}

pub(super) fn combat(slot: Slot) -> CombatTable {
    let attack = |height| {
        with_fields!(CombatAttack {
            stance: 0x8000_003C,
            height,
            attack_type: 1,
            motion: 0x1000_0061 + height
        })
    };
    with_fields!(CombatTable { id: slot.id, attacks: (1..=3).map(attack).collect() })
}
