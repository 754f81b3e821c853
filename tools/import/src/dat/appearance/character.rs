//! The name of a character, such as `character:aluvian/male,hair_style=1`.

use std::collections::BTreeMap;
use std::fmt;

use super::garments::{parse_shade, parse_template};
use super::listed;
use crate::error::suggestion;
use crate::sha256;

const PREFIX: &str = "character:";

/// Something about a character that can be chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    HairStyle,
    HairColor,
    Skin,
    Eyes,
    EyeColor,
    Nose,
    Mouth,
    Headgear,
    Trousers,
    Shirt,
    Footwear,
}

/// One of the numbers, with colons between them, that make up a choice.
#[derive(Clone, Copy)]
enum Field {
    Index,
    Template,
    Shade,
}

impl Feature {
    /// The garments, in the order in which they are put on.
    pub(super) const GARMENTS: [Self; 4] =
        [Self::Headgear, Self::Trousers, Self::Shirt, Self::Footwear];
    const OF_THE_BODY: [Self; 7] = [
        Self::HairStyle,
        Self::HairColor,
        Self::Skin,
        Self::Eyes,
        Self::EyeColor,
        Self::Nose,
        Self::Mouth,
    ];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::OF_THE_BODY.into_iter().chain(Self::GARMENTS)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::HairStyle => "hair_style",
            Self::HairColor => "hair_color",
            Self::Skin => "skin",
            Self::Eyes => "eyes",
            Self::EyeColor => "eye_color",
            Self::Nose => "nose",
            Self::Mouth => "mouth",
            Self::Headgear => "headgear",
            Self::Trousers => "trousers",
            Self::Shirt => "shirt",
            Self::Footwear => "footwear",
        }
    }

    /// The fields of its value, and how that value is written in help.
    fn syntax(self) -> (&'static [Field], &'static str) {
        match self {
            Self::Skin => (&[Field::Shade], "SHADE"),
            Self::HairColor => (&[Field::Index, Field::Shade], "N[:SHADE]"),
            _ if Self::GARMENTS.contains(&self) => {
                (&[Field::Index, Field::Template, Field::Shade], "N[:TEMPLATE[:SHADE]]")
            }
            _ => (&[Field::Index], "N"),
        }
    }

    pub(super) fn form(self) -> &'static str {
        self.syntax().1
    }
}

/// The choice for one feature.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick {
    /// The position in the feature's list, or `None` to go without the feature.
    pub index: Option<usize>,
    pub template: Option<u32>,
    /// The shade is kept as its bits, so that assets can be ordered.
    shade_bits: u64,
    text: String,
}

impl Pick {
    pub(super) fn shade(&self) -> f64 {
        f64::from_bits(self.shade_bits)
    }

    fn parse(feature: Feature, text: &str) -> Result<Self, String> {
        let mut pick = Self { text: text.into(), ..Self::default() };
        if text == "none" && feature != Feature::Skin {
            return Ok(pick);
        }
        let (fields, form) = feature.syntax();
        let malformed = || format!("found {0}={text}, expected {0}={form}", feature.name());
        if text.split(':').count() > fields.len() {
            return Err(malformed());
        }
        for (field, value) in fields.iter().zip(text.split(':')) {
            match field {
                Field::Index => pick.index = Some(value.parse().map_err(|_| malformed())?),
                Field::Template => pick.template = Some(parse_template(value)?),
                Field::Shade => pick.shade_bits = parse_shade(value)?.to_bits(),
            }
        }
        Ok(pick)
    }
}

/// A person who is made from the choices that the game offers for a new character.
///
/// [`Source::asset`](crate::Source::asset) reads one from a name such as
/// `character:aluvian/male,hair_style=1`, and `Display` gives such a name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Character {
    pub(super) heritage: String,
    pub(super) sex: String,
    pub(super) picks: BTreeMap<Feature, Pick>,
}

/// A heritage's or a sex's name as it is typed: in lower case, with only its letters and digits.
pub(super) fn plain_name(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Character {
    /// Returns `None` if the name is not that of a character.
    pub(crate) fn parse(name: &str) -> Option<Result<Self, String>> {
        let name = name.to_lowercase();
        Some(Self::parse_choices(name.strip_prefix(PREFIX)?))
    }

    fn parse_choices(text: &str) -> Result<Self, String> {
        let mut items = text.split(',').map(str::trim);
        let who = items.next().unwrap_or_default();
        let (heritage, sex) = who.split_once('/').unwrap_or((who, ""));
        let mut picks = BTreeMap::new();
        for item in items {
            let (name, value) = item.split_once('=').unwrap_or((item, ""));
            let name = name.trim().replace("colour", "color");
            let Some(feature) = Feature::all().find(|feature| feature.name() == name) else {
                let names = || Feature::all().map(Feature::name);
                return Err(format!(
                    "a character has no choice {name:?}. Its choices are: {}{}",
                    listed(names()),
                    suggestion(&name, names())
                ));
            };
            if picks.insert(feature, Pick::parse(feature, value.trim())?).is_some() {
                return Err(format!("the character's choice `{name}` is given twice"));
            }
        }
        Ok(Self { heritage: plain_name(heritage), sex: plain_name(sex), picks })
    }

    /// A name for its files. Characters with other choices get other names.
    #[doc(hidden)]
    pub fn file_stem(&self) -> String {
        let stem = format!("{}_{}", self.heritage, self.sex);
        if self.picks.is_empty() {
            return stem;
        }
        format!("{stem}_{}", &sha256(self.to_string().as_bytes())[..8])
    }
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}/{}", self.heritage, self.sex)?;
        for (feature, pick) in &self.picks {
            write!(f, ",{}={}", feature.name(), pick.text)?;
        }
        Ok(())
    }
}
