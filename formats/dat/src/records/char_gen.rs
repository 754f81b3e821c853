//! The choices that character creation offers.

use std::io::{Read, Seek, SeekFrom};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::decode::whole;
use super::references::References;
use super::rules::Rules;
use super::{Bool8, Cuint, List, ObjDesc, Pair, Position, Text};
use crate::{Id, Key, Kind};

/// The layouts that a [`CharGen`] has had, oldest first. A record does not say which one it has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum CharGenLayout {
    /// The layout of 2005 and 2006, which is that of 2009 with some ids of strings added.
    #[serde(rename = "2005")]
    Of2005,
    /// The layout of 2009, in which a sex has no scale and no script, motion or combat table.
    #[serde(rename = "2009")]
    Of2009,
    /// The layout of 2010, in which a hair style has no Setup of its own.
    #[serde(rename = "2010")]
    Of2010,
    /// The layout of the last retail files.
    #[default]
    #[serde(rename = "latest")]
    Latest,
}

/// The choices that character creation offers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, BinWrite)]
#[bw(assert(self.matches_layout(), "the CharGen's optional fields are not those of its layout"))]
#[non_exhaustive]
pub struct CharGen {
    /// The record's own id.
    pub id: Id,
    /// A second copy of the id.
    pub repeated_id: Id,
    /// The layout in which the record is stored. It decides which optional fields are present.
    #[bw(ignore)]
    pub layout: CharGenLayout,
    /// The ids of seven strings. Only the layout of 2005 has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strings: Option<[Id; 7]>,
    /// The places where a new character can start.
    pub start_areas: List<StartArea, Cuint>,
    /// Chooses the number of hash buckets that the client allocates for `heritages`.
    pub bucket_size_index: u8,
    /// The heritages, by their numbers.
    pub heritages: List<Pair<Heritage>, Cuint>,
}

impl CharGen {
    fn read_in_layout(reader: &mut (impl Read + Seek), layout: CharGenLayout) -> BinResult<Self> {
        let has_strings = layout == CharGenLayout::Of2005;
        Ok(CharGen {
            id: Id::read_le(reader)?,
            repeated_id: Id::read_le(reader)?,
            layout,
            strings: if has_strings { Some(BinRead::read_le(reader)?) } else { None },
            start_areas: List::read_le(reader)?,
            bucket_size_index: u8::read_le(reader)?,
            heritages: List::read_le_args(reader, (layout,))?,
        })
    }

    fn matches_layout(&self) -> bool {
        self.strings.is_some() == (self.layout == CharGenLayout::Of2005)
            && self.heritages.iter().all(|heritage| heritage.value.matches_layout(self.layout))
    }
}

const NEWEST_FIRST: [CharGenLayout; 4] =
    [CharGenLayout::Latest, CharGenLayout::Of2010, CharGenLayout::Of2009, CharGenLayout::Of2005];

/// A CharGen that is read in the layout at this index of [`NEWEST_FIRST`].
struct Attempt<const INDEX: usize>(CharGen);

impl<const INDEX: usize> BinRead for Attempt<INDEX> {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        CharGen::read_in_layout(reader, NEWEST_FIRST[INDEX]).map(Self)
    }
}

/// Gives the record if the layout ends on the last byte.
fn attempt<const INDEX: usize>(bytes: &[u8]) -> Option<CharGen> {
    whole::<Attempt<INDEX>>(bytes).ok().map(|attempt| attempt.0)
}

impl BinRead for CharGen {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        // The attempts work on a copy, because `reader` would remember their failures.
        let start = reader.stream_position()?;
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        for attempt in [attempt::<0>, attempt::<1>, attempt::<2>, attempt::<3>] {
            if let Some(record) = attempt(&bytes) {
                return Ok(record);
            }
        }
        // No layout fits. The fault to report is the one that the newest layout meets.
        reader.seek(SeekFrom::Start(start))?;
        Self::read_in_layout(reader, CharGenLayout::Latest)
    }
}

impl Rules for CharGen {
    fn list_references(&self, references: &mut References) {
        add_strings(references, self.strings.into_iter().flatten());
        for Pair { value: heritage, .. } in self.heritages.iter() {
            references.add(heritage.icon, ICON);
            references.add_all([heritage.setup, heritage.backdrop_setup], &[Kind::Setup]);
            add_strings(references, heritage.string);
            for template in heritage.templates.iter() {
                references.add(template.icon, ICON);
                if self.layout == CharGenLayout::Of2005 {
                    add_strings(references, [Id(template.title)]);
                }
            }
            for sex in heritage.sexes.iter() {
                sex.value.list_references(references);
            }
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

const ICON: &[Kind] = &[Kind::RenderSurface];

/// It is not certain that the oldest layout's strings are records, so an id of any other type is
/// left out and is not a mistake.
fn add_strings(references: &mut References, ids: impl IntoIterator<Item = Id>) {
    let records = ids.into_iter().filter(|&id| Key::from(id).kind() == Kind::LanguageString);
    references.add_all(records, &[Kind::LanguageString]);
}

/// A town in which a new character can start.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StartArea {
    /// The town's name.
    pub name: Text,
    /// The places at which the character can appear.
    pub positions: List<Position, Cuint>,
}

/// A people that a character can belong to.
#[binrw]
#[br(import(layout: CharGenLayout))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Heritage {
    /// The heritage's name.
    pub name: Text,
    /// The heritage's icon.
    pub icon: Id,
    /// The Setup that stands for the heritage.
    pub setup: Id,
    /// The id of a string. Only the layout of 2005 has it.
    #[br(if(layout == CharGenLayout::Of2005))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub string: Option<Id>,
    /// The Setup of the surroundings in which the character is shown.
    pub backdrop_setup: Id,
    /// The points that a new character can spend on attributes.
    pub attribute_credits: u32,
    /// The credits that a new character can spend on skills.
    pub skill_credits: u32,
    /// The usual start areas, as indices into [`CharGen::start_areas`].
    pub primary_start_areas: List<i32, Cuint>,
    /// The other start areas, as indices into the same list.
    pub secondary_start_areas: List<i32, Cuint>,
    /// The skills that have their own costs for this heritage.
    pub skill_costs: List<HeritageSkillCost, Cuint>,
    /// The ready-made characters.
    pub templates: List<CharacterTemplate, Cuint>,
    /// Chooses the number of hash buckets that the client allocates for `sexes`.
    pub bucket_size_index: u8,
    /// The looks that are on offer, by the number of the sex.
    #[br(args(layout))]
    pub sexes: List<Pair<HeritageSex>, Cuint>,
}

impl Heritage {
    fn matches_layout(&self, layout: CharGenLayout) -> bool {
        self.string.is_some() == (layout == CharGenLayout::Of2005)
            && self.sexes.iter().all(|sex| sex.value.matches_layout(layout))
    }
}

/// What a skill costs a character of one heritage.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeritageSkillCost {
    /// The skill's key in the SkillTable.
    pub skill: u32,
    /// The credits that it costs to train the skill.
    pub trained_cost: i32,
    /// The credits that it costs to specialise in the skill.
    pub specialised_cost: i32,
}

/// A ready-made choice of attributes and skills.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CharacterTemplate {
    /// The template's name.
    pub name: Text,
    /// The template's icon.
    pub icon: Id,
    /// The number of the character's title. In the layout of 2005 it is the id of a string.
    pub title: u32,
    /// The starting value of Strength.
    pub strength: i32,
    /// The starting value of Endurance.
    pub endurance: i32,
    /// The starting value of Coordination.
    pub coordination: i32,
    /// The starting value of Quickness.
    pub quickness: i32,
    /// The starting value of Focus.
    pub focus: i32,
    /// The starting value of Self.
    #[serde(rename = "self")]
    pub self_attribute: i32,
    /// The keys of the skills that are trained.
    pub trained_skills: List<u32, Cuint>,
    /// The keys of the skills that are specialised.
    pub specialised_skills: List<u32, Cuint>,
}

/// The body, faces and clothes that are on offer to one sex of one heritage.
#[binrw]
#[br(import(layout: CharGenLayout))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeritageSex {
    /// The name of the sex.
    pub name: Text,
    /// The size of the body. The layouts before 2010 lack it.
    #[br(if(layout >= CharGenLayout::Of2010))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<u32>,
    /// The body's Setup.
    pub setup: Id,
    /// The body's SoundTable.
    pub sound_table: Id,
    /// The icon of the sex.
    pub icon: Id,
    /// The id of a string. Only the layout of 2005 has it.
    #[br(if(layout == CharGenLayout::Of2005))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub string: Option<Id>,
    /// The Palette that the colours of skin, hair and eyes are painted over.
    pub base_palette: Id,
    /// The PalSet of the skin's shades.
    pub skin_pal_set: Id,
    /// The body's PhysicsScriptTable. The layouts before 2010 lack it.
    #[br(if(layout >= CharGenLayout::Of2010))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script_table: Option<Id>,
    /// The body's MotionTable. The layouts before 2010 lack it.
    #[br(if(layout >= CharGenLayout::Of2010))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion_table: Option<Id>,
    /// The body's CombatTable. The layouts before 2010 lack it.
    #[br(if(layout >= CharGenLayout::Of2010))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub combat_table: Option<Id>,
    /// The changes to the Setup that come before any choice.
    pub appearance: ObjDesc,
    /// A PalSet for each colour of hair.
    pub hair_colours: List<Id, Cuint>,
    /// The hair styles.
    #[br(args(layout))]
    pub hair_styles: List<HairStyle, Cuint>,
    /// A Palette for each colour of eyes.
    pub eye_colours: List<Id, Cuint>,
    /// The shapes of the eyes.
    pub eyes: List<EyeStrip, Cuint>,
    /// The shapes of the nose.
    pub noses: List<FaceStrip, Cuint>,
    /// The shapes of the mouth.
    pub mouths: List<FaceStrip, Cuint>,
    /// The hats that a new character can wear.
    pub headgear: List<StartingGarment, Cuint>,
    /// The shirts that a new character can wear.
    pub shirts: List<StartingGarment, Cuint>,
    /// The trousers that a new character can wear.
    pub trousers: List<StartingGarment, Cuint>,
    /// The shoes that a new character can wear.
    pub footwear: List<StartingGarment, Cuint>,
    /// The numbers of the colours in which the clothes are offered.
    pub clothing_colours: List<u32, Cuint>,
}

impl HeritageSex {
    fn matches_layout(&self, layout: CharGenLayout) -> bool {
        let is_recent = layout >= CharGenLayout::Of2010;
        let is_latest = layout == CharGenLayout::Latest;
        let tables = [self.script_table, self.motion_table, self.combat_table];
        self.string.is_some() == (layout == CharGenLayout::Of2005)
            && self.scale.is_some() == is_recent
            && tables.iter().all(|table| table.is_some() == is_recent)
            && self.hair_styles.iter().all(|style| style.setup.is_some() == is_latest)
    }

    fn list_references(&self, references: &mut References) {
        references.add(self.setup, &[Kind::Setup]);
        references.add(self.sound_table, &[Kind::SoundTable]);
        references.add(self.icon, ICON);
        add_strings(references, self.string);
        references.add(self.base_palette, &[Kind::Palette]);
        references.add(self.skin_pal_set, &[Kind::PalSet]);
        references.add_all(self.script_table, &[Kind::PhysicsScriptTable]);
        references.add_all(self.motion_table, &[Kind::MotionTable]);
        references.add_all(self.combat_table, &[Kind::CombatTable]);
        self.appearance.list_references(references);
        references.add_all(self.hair_colours.iter().copied(), &[Kind::PalSet]);
        references.add_all(self.eye_colours.iter().copied(), &[Kind::Palette]);
        for style in self.hair_styles.iter() {
            references.add(style.icon, ICON);
            references.add_all(style.setup, &[Kind::Setup]);
            style.appearance.list_references(references);
        }
        for eyes in self.eyes.iter() {
            references.add_all([eyes.icon, eyes.bald_icon], ICON);
            eyes.appearance.list_references(references);
            eyes.bald_appearance.list_references(references);
        }
        for strip in self.noses.iter().chain(self.mouths.iter()) {
            references.add(strip.icon, ICON);
            strip.appearance.list_references(references);
        }
        for garments in [&self.headgear, &self.shirts, &self.trousers, &self.footwear] {
            let tables = garments.iter().map(|garment| garment.clothing_table);
            references.add_all(tables, &[Kind::ClothingTable]);
        }
    }
}

/// A hair style that a new character can have.
#[binrw]
#[br(import(layout: CharGenLayout))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HairStyle {
    /// The style's icon.
    pub icon: Id,
    /// Whether the eyes take their bald form with this style.
    pub bald: Bool8,
    /// The Setup that replaces the body's, or 0 for none. Only the latest layout has it.
    #[br(if(layout == CharGenLayout::Latest))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Id>,
    /// What the style changes.
    pub appearance: ObjDesc,
}

/// A shape of the eyes, in one form for a head with hair and one for a bald head.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EyeStrip {
    /// The icon for a head with hair.
    pub icon: Id,
    /// The icon for a bald head.
    pub bald_icon: Id,
    /// What the shape changes on a head with hair.
    pub appearance: ObjDesc,
    /// What the shape changes on a bald head.
    pub bald_appearance: ObjDesc,
}

/// A shape of the nose or of the mouth.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FaceStrip {
    /// The shape's icon.
    pub icon: Id,
    /// What the shape changes.
    pub appearance: ObjDesc,
}

/// A garment that a new character can wear.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StartingGarment {
    /// The garment's name.
    pub name: Text,
    /// The ClothingTable that says how it looks.
    pub clothing_table: Id,
    /// The class of game object that the character receives.
    pub object_class: u32,
}
