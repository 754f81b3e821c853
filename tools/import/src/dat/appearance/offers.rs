//! What a ClothingTable or a character offers, for someone who has to choose.

use std::sync::Arc;

use serde::Serialize;
use warpkit_dat::records::{CharGen, ClothingTable, PalSet};
use warpkit_dat::{ArchiveKind, Id, Key, Kind};

use super::char_gen::{count_of, garments_of};
use super::character::{Character, Feature, plain_name};
use super::garments::{effects_on, stand_ins};
use crate::{Error, Reader, Referrer};

/// Who can wear a garment, and in which colours. It is not part of the stable interface, though its
/// keys in JSON are.
#[derive(Debug, Serialize)]
pub struct GarmentOffer {
    /// The Setups that it fits.
    pub setups: Vec<WearerOffer>,
    /// Its colour schemes.
    pub templates: Vec<TemplateOffer>,
}

/// A Setup that a garment fits. It is not part of the stable interface.
#[derive(Debug, Serialize)]
pub struct WearerOffer {
    /// The Setup that the table lists.
    pub setup: Id,
    /// The parts that the garment changes.
    pub parts: Vec<u32>,
    /// The Setups that are not listed, and are dressed like this one.
    pub stands_in_for: Vec<Id>,
}

/// A colour scheme of a garment. It is not part of the stable interface.
#[derive(Debug, Serialize)]
pub struct TemplateOffer {
    /// The number that chooses it.
    pub template: u32,
    /// The garment's icon in these colours.
    pub icon: Option<Id>,
    /// The number of shades of each of its dyes, or `None` where the PalSet cannot be read.
    pub shades: Vec<Option<usize>>,
}

/// The choices for one sex of one heritage. It is not part of the stable interface, though its keys
/// in JSON are.
#[derive(Debug, Serialize)]
pub struct CharacterOffer {
    /// The character's name as an asset.
    pub character: String,
    /// The Setup that is dressed.
    pub setup: Id,
    /// The size of the body, where 1 is the Setup's own.
    pub scale: f32,
    /// The MotionTable that gives its clips.
    pub motion_table: Option<Id>,
    /// The PhysicsScriptTable that gives its scripts.
    pub script_table: Option<Id>,
    /// Each thing that can be chosen.
    pub choices: Vec<FeatureOffer>,
}

/// One thing that can be chosen about a character. It is not part of the stable interface.
#[derive(Debug, Serialize)]
pub struct FeatureOffer {
    /// Its name in a character's name.
    pub name: &'static str,
    /// How its value is written.
    pub form: &'static str,
    /// The number of alternatives. For the skin it is the number of shades, if that can be read.
    pub count: Option<usize>,
    /// The alternatives, if they are garments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub garments: Vec<StartingGarmentOffer>,
}

/// A garment that a character can be made with. It is not part of the stable interface.
#[derive(Debug, Serialize)]
pub struct StartingGarmentOffer {
    /// Its name in the game.
    pub name: String,
    /// Its ClothingTable.
    pub table: Id,
    /// The numbers of its templates, or `None` if the table cannot be read.
    pub templates: Option<Vec<u32>>,
}

impl Reader<'_> {
    /// Lists the wearers and the colours of a garment.
    #[doc(hidden)]
    pub fn garment_offer(&mut self, table: &ClothingTable) -> GarmentOffer {
        let is_listed = |setup: Id| table.wearers.pairs.iter().any(|wearer| wearer.key == setup.0);
        let mut offer = GarmentOffer { setups: Vec::new(), templates: Vec::new() };
        for wearer in &table.wearers.pairs {
            let setup = Id(wearer.key);
            let others =
                stand_ins().filter(|&(other, stand_in)| stand_in == setup && !is_listed(other));
            offer.setups.push(WearerOffer {
                setup,
                parts: wearer.value.iter().map(|effect| effect.part).collect(),
                stands_in_for: others.map(|(other, _)| other).collect(),
            });
        }
        for template in &table.templates.pairs {
            let dyes = template.value.sub_palettes.iter();
            offer.templates.push(TemplateOffer {
                template: template.key,
                icon: template.value.icon.some(),
                shades: dyes.map(|dye| self.count_shades(dye.pal_set)).collect(),
            });
        }
        offer
    }

    /// Lists each ClothingTable that fits a Setup, with the numbers of its templates. Tables that
    /// cannot be read are passed over.
    #[doc(hidden)]
    pub fn wardrobe(&mut self, setup: Id) -> Vec<(Id, Vec<u32>)> {
        let archive = self.source.dats().archive(ArchiveKind::Portal);
        let mut fitting = Vec::new();
        for entry in archive.map(|archive| archive.list().entries).unwrap_or_default() {
            if Key::from(entry.id).kind() == Kind::ClothingTable
                && let Ok(table) = self.get::<ClothingTable>(entry.id, Referrer::User)
                && effects_on(&table, setup).is_some()
            {
                fitting.push((entry.id, table.templates.pairs.iter().map(|it| it.key).collect()));
            }
        }
        fitting
    }

    /// Names a plain character of each heritage and sex. Without a CharGen there are none.
    #[doc(hidden)]
    pub fn character_names(&mut self) -> Vec<String> {
        let Ok(table) = self.get_shared::<CharGen>(Character::CHAR_GEN, Referrer::User) else {
            return Vec::new();
        };
        let mut names = Vec::new();
        for heritage in table.heritages.iter() {
            for sex in heritage.value.sexes.iter() {
                let [heritage, sex] =
                    [&heritage.value.name, &sex.value.name].map(|it| plain_name(&it.0));
                names.push(format!("character:{heritage}/{sex}"));
            }
        }
        names
    }

    /// Lists the choices that a character's heritage and sex offer.
    #[doc(hidden)]
    pub fn character_offer(&mut self, character: &Character) -> Result<CharacterOffer, Error> {
        let (sex, body) = (self.sex_of(character)?, self.character_body(character)?);
        let mut choices = Vec::new();
        for feature in Feature::all() {
            let count = match feature {
                Feature::Skin => self.count_shades(sex.skin_pal_set),
                _ => Some(count_of(&sex, feature)),
            };
            let garments = garments_of(&sex, feature).iter().map(|garment| StartingGarmentOffer {
                name: garment.name.0.clone(),
                table: garment.clothing_table,
                templates: self.template_numbers(garment.clothing_table).ok(),
            });
            let (name, form) = (feature.name(), feature.form());
            choices.push(FeatureOffer { name, form, count, garments: garments.collect() });
        }
        Ok(CharacterOffer {
            character: character.to_string(),
            setup: body.setup,
            scale: body.scale,
            motion_table: body.motion_table,
            script_table: body.script_table,
            choices,
        })
    }

    fn count_shades(&mut self, id: Id) -> Option<usize> {
        let set: Arc<PalSet> = self.get_shared(id, Referrer::User).ok()?;
        Some(set.palettes.len())
    }
}
