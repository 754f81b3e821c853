//! Record ids. A record's type is stored nowhere: the range of its id decides it.

use std::fmt;
use std::str::FromStr;

use binrw::binrw;
use serde::{Serialize, Serializer};

/// The low halves of EnvCells' ids. Any other cell is outdoors, and is no record.
pub(crate) const ROOMS: std::ops::Range<u16> = 0x0100..LANDBLOCK_INFO;
pub(crate) const LANDBLOCK_INFO: u16 = 0xFFFE;

/// A record's number within its archive. 0 means "none".
#[binrw]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// The list of applied patches, which every archive holds.
    pub const ITERATION: Id = Id(0xFFFF_0001);

    /// The id of another cell of this one's landblock.
    pub fn in_same_landblock(self, cell: u16) -> Id {
        Id(self.0 & 0xFFFF_0000 | u32::from(cell))
    }

    /// The id of the LandBlockInfo of this one's landblock.
    pub fn landblock_info(self) -> Id {
        self.in_same_landblock(LANDBLOCK_INFO)
    }

    /// `None` for the id 0.
    pub fn some(self) -> Option<Id> {
        (self.0 != 0).then_some(self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An id with its id space. The cell archive reuses the numbers of the other three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// In the portal, high-resolution or language archive.
    Portal(Id),
    Cell(Id),
}

impl Key {
    pub fn id(self) -> Id {
        match self {
            Key::Portal(id) | Key::Cell(id) => id,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            _ if self.id() == Id::ITERATION => Kind::Iteration,
            Key::Portal(id) => Kind::of_portal_id(id.0),
            Key::Cell(id) => match id.0 as u16 {
                0xFFFF => Kind::LandBlock,
                LANDBLOCK_INFO => Kind::LandBlockInfo,
                cell if ROOMS.contains(&cell) => Kind::EnvCell,
                _ => Kind::Unknown,
            },
        }
    }
}

impl From<Id> for Key {
    fn from(id: Id) -> Self {
        Key::Portal(id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Portal(id) => write!(f, "{id}"),
            Key::Cell(id) => write!(f, "cell:{id}"),
        }
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Key {
    type Err = String;

    /// Reads `0x02000306`, `02000306` or `cell:0xA9B40100`. Without `0x` all eight digits are
    /// needed, so that a word like `face` is no id.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        let in_cell = lower.strip_prefix("cell:");
        let number = in_cell.unwrap_or(&lower);
        let digits = number.strip_prefix("0x").or((number.len() == 8).then_some(number));
        let id = digits
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| format!("{text:?} is no id; expected one like 0x02000306"))?;
        Ok(if in_cell.is_some() { Key::Cell(Id(id)) } else { Key::Portal(Id(id)) })
    }
}

macro_rules! kinds {
    ($($name:ident $(= $ids:pat)?,)*) => {
        /// A record's type.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[non_exhaustive]
        pub enum Kind { $($name,)* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$name,)*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$name => stringify!($name),)* }
            }

            fn of_portal_id(id: u32) -> Kind {
                match id { $($($ids => Kind::$name,)?)* _ => Kind::Unknown }
            }
        }
    };
}

kinds! {
    WeenieDefaults = 0x0000_0001..=0x0000_FFFF,
    GfxObj = 0x0100_0000..=0x0100_FFFF,
    Setup = 0x0200_0000..=0x0200_FFFF,
    Animation = 0x0300_0000..=0x0300_FFFF,
    Palette = 0x0400_0000..=0x0400_FFFF,
    SurfaceTexture = 0x0500_0000..=0x05FF_FFFF,
    RenderSurface = 0x0600_0000..=0x07FF_FFFF,
    Surface = 0x0800_0000..=0x0800_FFFF,
    MotionTable = 0x0900_0000..=0x0900_FFFF,
    Wave = 0x0A00_0000..=0x0A00_FFFF,
    Environment = 0x0D00_0000..=0x0D00_FFFF,
    CharGen = 0x0E00_0002,
    VitalTable = 0x0E00_0003,
    SkillTable = 0x0E00_0004,
    ChatPoseTable = 0x0E00_0007,
    ObjectHierarchy = 0x0E00_000D,
    SpellTable = 0x0E00_000E,
    SpellComponentTable = 0x0E00_000F,
    TreasureTable = 0x0E00_0011,
    ExperienceTable = 0x0E00_0018,
    CraftTable = 0x0E00_0019,
    BadData = 0x0E00_001A,
    QuestTable = 0x0E00_001B,
    GameEventTable = 0x0E00_001C,
    ContractTable = 0x0E00_001D,
    TabooTable = 0x0E00_001E,
    FileToIdTable = 0x0E00_001F,
    NameFilterTable = 0x0E00_0020,
    QualityFilter = 0x0E01_0000..=0x0E01_FFFF,
    MonitoredProperties = 0x0E02_0000..=0x0E02_FFFF,
    PalSet = 0x0F00_0000..=0x0F00_FFFF,
    ClothingTable = 0x1000_0000..=0x1000_FFFF,
    GfxObjDegradeInfo = 0x1100_0000..=0x1100_FFFF,
    Scene = 0x1200_0000..=0x1200_FFFF,
    Region = 0x1300_0000..=0x1300_FFFF,
    MasterInputMap = 0x1400_0000..=0x1400_FFFF,
    RenderTexture = 0x1500_0000..=0x15FF_FFFF,
    RenderMaterial = 0x1600_0000..=0x16FF_FFFF,
    MaterialModifier = 0x1700_0000..=0x17FF_FFFF,
    MaterialInstance = 0x1800_0000..=0x18FF_FFFF,
    RenderMesh = 0x1900_0000..=0x19FF_FFFF,
    SoundTable = 0x2000_0000..=0x2000_FFFF,
    LayoutDesc = 0x2100_0000..=0x21FF_FFFF,
    EnumMapper = 0x2200_0000..=0x22FF_FFFF,
    StringTable = 0x2300_0000..=0x24FF_FFFF,
    EnumIDMap = 0x2500_0000..=0x25FF_FFFF,
    ActionMap = 0x2600_0000..=0x2600_FFFF,
    DualEnumIDMap = 0x2700_0000..=0x27FF_FFFF,
    CombatTable = 0x3000_0000..=0x3000_FFFF,
    LanguageString = 0x3100_0000..=0x3100_FFFF,
    ParticleEmitter = 0x3200_0000..=0x3200_FFFF,
    PhysicsScript = 0x3300_0000..=0x3300_FFFF,
    PhysicsScriptTable = 0x3400_0000..=0x3400_FFFF,
    ItemMutation = 0x3800_0000..=0x3800_FFFF,
    MasterProperty = 0x3900_0000..=0x39FF_FFFF,
    Font = 0x4000_0000..=0x4000_0FFF,
    FontLocal = 0x4000_1000..=0x40FF_FFFF,
    LanguageInfo = 0x4100_0000..=0x41FF_FFFF,
    DBProperties = 0x7800_0000..=0x7FFF_FFFF,
    LandBlock,
    LandBlockInfo,
    EnvCell,
    Iteration,
    Unknown,
}

impl Kind {
    /// Ignores letter case, `_` and `-`, and knows ACE's names too.
    pub fn from_name(name: &str) -> Option<Kind> {
        let plain = name.replace(['_', '-'], "").to_ascii_lowercase();
        match plain.as_str() {
            "texture" => Some(Kind::RenderSurface),
            "paletteset" => Some(Kind::PalSet),
            "didmapper" => Some(Kind::EnumIDMap),
            "dualdidmapper" => Some(Kind::DualEnumIDMap),
            _ => Kind::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(&plain)),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_read_in_each_spelling_and_words_are_not() {
        assert_eq!("0x2000306".parse(), Ok(Key::Portal(Id(0x0200_0306))));
        assert_eq!("02000306".parse(), Ok(Key::Portal(Id(0x0200_0306))));
        assert_eq!("CELL:0Xa9b40100".parse(), Ok(Key::Cell(Id(0xA9B4_0100))));
        for word in ["face", "0x", "0x+1", "0x102000306", "tsphere1"] {
            assert!(word.parse::<Key>().is_err(), "{word}");
        }
    }

    #[test]
    fn one_number_has_a_type_in_each_id_space() {
        assert_eq!(Key::Portal(Id(0x0100_0100)).kind(), Kind::GfxObj);
        assert_eq!(Key::Cell(Id(0x0100_0100)).kind(), Kind::EnvCell);
        assert_eq!(Key::Cell(Id::ITERATION).kind(), Kind::Iteration);
    }
}
