//! The body and the changes that CharGen gives a character.

use std::sync::Arc;

use warpkit_dat::Id;
use warpkit_dat::records::{CharGen, ClothingTable, HeritageSex, Pair, StartingGarment};

use super::changes::{Changes, ColourChange};
use super::character::{Character, Feature, plain_name};
use super::garments::Garment;
use super::listed;
use crate::{Error, Reader, Referrer};

/// The first colour and the number of colours of the skin, the hair and the eyes.
const SKIN_COLOURS: [u32; 2] = [0, 192];
const HAIR_COLOURS: [u32; 2] = [192, 64];
const EYE_COLOURS: [u32; 2] = [256, 64];

/// The records behind a character. It is not part of the stable interface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CharacterBody {
    /// The Setup that is dressed.
    pub setup: Id,
    /// The size of the body, where 1 is the Setup's own.
    pub scale: f32,
    /// The sex's MotionTable.
    pub motion_table: Option<Id>,
    /// The sex's PhysicsScriptTable.
    pub script_table: Option<Id>,
    /// The sex's SoundTable.
    pub sound_table: Option<Id>,
}

/// Finds a heritage or a sex by its name or its number. The error lists those that there are.
fn find<'a, T>(
    rows: &'a [Pair<T>],
    wanted: &str,
    name_of: impl Fn(&T) -> &str,
) -> Result<&'a T, String> {
    let name = |row: &Pair<T>| plain_name(name_of(&row.value));
    let by_name = || rows.iter().find(|row| !wanted.is_empty() && name(row) == wanted);
    match rows.iter().find(|row| wanted.parse() == Ok(row.key)).or_else(by_name) {
        Some(row) => Ok(&row.value),
        None => Err(listed(rows.iter().map(|row| format!("{} ({})", name(row), row.key)))),
    }
}

pub(super) fn garments_of(sex: &HeritageSex, feature: Feature) -> &[StartingGarment] {
    match feature {
        Feature::Headgear => &sex.headgear,
        Feature::Trousers => &sex.trousers,
        Feature::Shirt => &sex.shirts,
        Feature::Footwear => &sex.footwear,
        _ => &[],
    }
}

/// The length of the list that a feature is chosen from. The skin has only a shade.
pub(super) fn count_of(sex: &HeritageSex, feature: Feature) -> usize {
    match feature {
        Feature::HairStyle => sex.hair_styles.len(),
        Feature::HairColor => sex.hair_colours.len(),
        Feature::Eyes => sex.eyes.len(),
        Feature::EyeColor => sex.eye_colours.len(),
        Feature::Nose => sex.noses.len(),
        Feature::Mouth => sex.mouths.len(),
        _ => garments_of(sex, feature).len(),
    }
}

impl Character {
    /// The record that holds the choices.
    #[doc(hidden)]
    pub const CHAR_GEN: Id = Id(0x0E00_0002);

    /// Finds the character's sex, and checks that each of its choices is on offer there.
    fn sex_in<'a>(&self, table: &'a CharGen) -> Result<&'a HeritageSex, String> {
        let not_offered = |what: &str, found: &str, offered: String| {
            let problem = match found {
                "" => format!("the {what} is missing from character:HERITAGE/SEX"),
                _ => format!("there is no {what} {found:?}"),
            };
            format!("{problem}. Choose by name or by number from: {offered}")
        };
        let heritage = find(&table.heritages, &self.heritage, |heritage| &heritage.name.0)
            .map_err(|offered| not_offered("heritage", &self.heritage, offered))?;
        let sex = find(&heritage.sexes, &self.sex, |sex| &sex.name.0)
            .map_err(|offered| not_offered("sex", &self.sex, offered))?;
        for (&feature, pick) in &self.picks {
            let count = count_of(sex, feature);
            if let Some(index) = pick.index.filter(|&index| index >= count) {
                let offered = match count {
                    0 => "only `none`".into(),
                    1 => "0 or `none`".into(),
                    _ => format!("0 to {}, or `none`", count - 1),
                };
                return Err(format!(
                    "found {}={index}, but {}/{} offers {offered}. `show` lists a character's choices",
                    feature.name(),
                    self.heritage,
                    self.sex
                ));
            }
        }
        Ok(sex)
    }

    /// What is chosen from a feature's list. Without a choice it is the first, but never a hat.
    pub(super) fn chosen<'a, T>(&self, feature: Feature, list: &'a [T]) -> Option<&'a T> {
        match self.picks.get(&feature) {
            Some(pick) => list.get(pick.index?),
            None => list.first().filter(|_| feature != Feature::Headgear),
        }
    }

    fn shade(&self, feature: Feature) -> f64 {
        self.picks.get(&feature).map_or(0.0, |pick| pick.shade())
    }

    fn body(&self, sex: &HeritageSex) -> CharacterBody {
        let style = self.chosen(Feature::HairStyle, &sex.hair_styles);
        let percent = sex.scale.filter(|&percent| percent > 0).unwrap_or(100);
        CharacterBody {
            setup: style.and_then(|style| style.setup?.some()).unwrap_or(sex.setup),
            scale: percent as f32 / 100.0,
            motion_table: sex.motion_table.and_then(Id::some),
            script_table: sex.script_table.and_then(Id::some),
            sound_table: sex.sound_table.some(),
        }
    }
}

impl Reader<'_> {
    pub(super) fn sex_of(&mut self, character: &Character) -> Result<HeritageSex, Error> {
        let table: Arc<CharGen> = self.get_shared(Character::CHAR_GEN, Referrer::User)?;
        character.sex_in(&table).cloned().map_err(|problem| self.not_found(problem))
    }

    /// Finds the Setup and the tables of a character.
    #[doc(hidden)]
    pub fn character_body(&mut self, character: &Character) -> Result<CharacterBody, Error> {
        Ok(character.body(&self.sex_of(character)?))
    }

    /// Gathers a character's changes in the client's order, which decides what covers what.
    pub(in crate::dat) fn character_changes(&mut self, who: &Character) -> Result<Changes, Error> {
        let (sex, origin) = (self.sex_of(who)?, Character::CHAR_GEN);
        let mut changes = Changes { base_palette: sex.base_palette.some(), ..Changes::default() };
        changes.add_stored(&sex.appearance, origin);
        let style = who.chosen(Feature::HairStyle, &sex.hair_styles);
        if let Some(style) = style {
            changes.add_stored(&style.appearance, origin);
        }
        for feature in Feature::GARMENTS {
            if let Some(garment) = self.starting_garment(who, &sex, feature)? {
                self.add_garment(&mut changes, who.body(&sex).setup, &garment, origin.into())?;
            }
        }
        if let Some(eyes) = who.chosen(Feature::Eyes, &sex.eyes) {
            let is_bald = style.is_some_and(|style| style.bald.0);
            changes
                .add_stored(if is_bald { &eyes.bald_appearance } else { &eyes.appearance }, origin);
        }
        for (feature, strips) in [(Feature::Nose, &sex.noses), (Feature::Mouth, &sex.mouths)] {
            if let Some(strip) = who.chosen(feature, strips) {
                changes.add_stored(&strip.appearance, origin);
            }
        }
        let mut paint = |palette, [first, count]: [u32; 2]| {
            changes.add_colours(ColourChange { palette, first, count, origin });
        };
        if let Some(set) = sex.skin_pal_set.some() {
            paint(self.palette_of_shade(set, who.shade(Feature::Skin), origin)?, SKIN_COLOURS);
        }
        if let Some(&set) = who.chosen(Feature::HairColor, &sex.hair_colours) {
            paint(self.palette_of_shade(set, who.shade(Feature::HairColor), origin)?, HAIR_COLOURS);
        }
        if let Some(&palette) = who.chosen(Feature::EyeColor, &sex.eye_colours) {
            paint(palette, EYE_COLOURS);
        }
        Ok(changes)
    }

    pub(super) fn template_numbers(&mut self, table: Id) -> Result<Vec<u32>, Error> {
        let table: Arc<ClothingTable> = self.get_shared(table, Character::CHAR_GEN)?;
        Ok(table.templates.pairs.iter().map(|template| template.key).collect())
    }

    /// Without a chosen template, a garment takes the first of the sex's colours that it comes in.
    fn starting_garment(
        &mut self,
        who: &Character,
        sex: &HeritageSex,
        feature: Feature,
    ) -> Result<Option<Garment>, Error> {
        let chosen = who.chosen(feature, garments_of(sex, feature));
        let Some(id) = chosen.and_then(|garment| garment.clothing_table.some()) else {
            return Ok(None);
        };
        let offered = self.template_numbers(id)?;
        let usual = sex.clothing_colours.iter().find(|number| offered.contains(number));
        let template = who.picks.get(&feature).and_then(|pick| pick.template);
        let template = template.or(usual.or(offered.first()).copied()).unwrap_or(0);
        Ok(Some(Garment { table: id, template, shades: [who.shade(feature); 4] }))
    }
}
