//! Records, field for field as they are stored.
//!
//! Everything is little-endian and packed. A decoder must end on the record's last byte, or it
//! fails. Tables keep the file's order, so that a record encodes to the bytes that it came from.

// To add a record type, write its struct and its `Rules` in its family's file, and name the struct
// in its row of the table below. A new family also needs a `mod` line and a `pub use` line here.

mod bsp;
mod cell;
mod char_gen;
mod chat;
pub(crate) mod check;
mod clothing;
mod collections;
mod combat;
mod contracts;
mod decode;
mod enums;
mod environment;
mod geometry;
mod hook;
mod input;
mod interface;
pub(crate) mod kind;
mod macros;
mod materials;
mod mesh;
mod model;
mod motion;
mod obj_desc;
mod object_classes;
mod packed_id;
mod particles;
mod properties;
mod property_values;
mod references;
mod region;
mod rules;
mod skills;
mod sky;
mod sound;
mod spells;
mod strings;
mod terrain;
mod text;
mod texture;

pub use bsp::*;
pub use cell::*;
pub use char_gen::*;
pub use chat::*;
pub use clothing::*;
pub use collections::*;
pub use combat::*;
pub use contracts::*;
pub use decode::RecordType;
pub use enums::*;
pub use environment::*;
pub use geometry::*;
pub use hook::*;
pub use input::*;
pub use interface::*;
pub use materials::*;
pub use mesh::*;
pub use model::*;
pub use motion::*;
pub use obj_desc::*;
pub use object_classes::*;
pub use particles::*;
pub use properties::*;
pub use property_values::*;
pub use region::*;
pub use skills::*;
pub use sky::*;
pub use sound::*;
pub use spells::*;
pub use strings::*;
pub use table::Record;
pub use terrain::*;
pub use text::*;
pub use texture::*;

/// The table has a module of its own so that `Kind` is public only at the crate's root.
pub(crate) mod table {
    use super::kind::MAX_RECORD_BYTES;
    use super::*;
    use crate::ArchiveKind;

    // A row is `Kind(its ids) => its struct { its facts };`, and every part but the first is
    // optional. A row without a struct has no decoder. `kind::Facts` explains the facts and gives
    // their usual values. Reports list the types in the order of the rows. A struct that can only
    // be decoded with a MasterProperty is named after `with_properties`, in place of `=>`.
    macros::records! {
        /// The default properties of a class of game object.
        WeenieDefaults(0x0000_0001..=0x0000_FFFF);
        /// One rigid mesh.
        GfxObj(0x0100_0000..=0x0100_FFFF) => GfxObj;
        /// A model made of parts.
        Setup(0x0200_0000..=0x0200_FFFF) => Setup;
        /// A pose of a model's parts for each frame.
        Animation(0x0300_0000..=0x0300_FFFF) => Animation;
        /// The colours of an indexed image.
        Palette(0x0400_0000..=0x0400_FFFF) => Palette { refers_to: Some(&[]), is_context: true };
        /// One picture at several levels of detail.
        SurfaceTexture(0x0500_0000..=0x05FF_FFFF) => SurfaceTexture;
        /// An image.
        RenderSurface(0x0600_0000..=0x07FF_FFFF) => RenderSurface {
            size_limit: MAX_RECORD_BYTES,
            refers_to: Some(&[Kind::Palette]),
            other_name: Some("Texture"),
        };
        /// A material.
        Surface(0x0800_0000..=0x0800_FFFF) => Surface { starts_with_id: false };
        /// The animations that a creature plays for each motion.
        MotionTable(0x0900_0000..=0x0900_FFFF) => MotionTable;
        /// A sound.
        Wave(0x0A00_0000..=0x0A00_FFFF) => Wave {
            size_limit: MAX_RECORD_BYTES,
            refers_to: Some(&[]),
        };
        /// The shapes of rooms.
        Environment(0x0D00_0000..=0x0D00_FFFF) => Environment {
            refers_to: Some(&[]),
            is_context: true,
        };
        /// The choices that character creation offers.
        CharGen(0x0E00_0002) => CharGen;
        /// The formulas for health, stamina and mana.
        VitalTable(0x0E00_0003) => VitalTable { refers_to: Some(&[]) };
        /// The skills and their costs.
        SkillTable(0x0E00_0004) => SkillTable { refers_to: Some(&[Kind::RenderSurface]) };
        /// The emotes that chat text sets off.
        ChatPoseTable(0x0E00_0007) => ChatPoseTable { refers_to: Some(&[]) };
        /// A tree of the classes of game object.
        ObjectHierarchy(0x0E00_000D) => ObjectHierarchy { refers_to: Some(&[]) };
        /// The spells.
        SpellTable(0x0E00_000E) => SpellTable { refers_to: Some(&[Kind::RenderSurface]) };
        /// The components that spells consume.
        SpellComponentTable(0x0E00_000F) => SpellComponentTable {
            refers_to: Some(&[Kind::RenderSurface]),
        };
        /// The rules for treasure.
        TreasureTable(0x0E00_0011);
        /// The experience that each level costs.
        ExperienceTable(0x0E00_0018) => ExperienceTable { refers_to: Some(&[]) };
        /// The crafting recipes.
        CraftTable(0x0E00_0019);
        /// A list of object classes that are marked as bad.
        BadData(0x0E00_001A) => BadData { refers_to: Some(&[]) };
        /// The definitions of quests.
        QuestTable(0x0E00_001B);
        /// The definitions of game events.
        GameEventTable(0x0E00_001C);
        /// The quests that the contract tracker shows.
        ContractTable(0x0E00_001D) => ContractTable { refers_to: Some(&[]) };
        /// The patterns of forbidden words.
        TabooTable(0x0E00_001E) => TabooTable { refers_to: Some(&[]) };
        /// A map from file names to ids.
        FileToIdTable(0x0E00_001F);
        /// The rules for characters' names.
        NameFilterTable(0x0E00_0020) => NameFilterTable { refers_to: Some(&[]) };
        /// A selection of object properties.
        QualityFilter(0x0E01_0000..=0x0E01_FFFF) => QualityFilter { refers_to: Some(&[]) };
        /// A list of properties that are monitored.
        MonitoredProperties(0x0E02_0000..=0x0E02_FFFF);
        /// The palettes that a shade chooses among.
        PalSet(0x0F00_0000..=0x0F00_FFFF) => PalSet { other_name: Some("PaletteSet") };
        /// How a garment changes the look of its wearer.
        ClothingTable(0x1000_0000..=0x1000_FFFF) => ClothingTable;
        /// A mesh's levels of detail.
        GfxObjDegradeInfo(0x1100_0000..=0x1100_FFFF) => GfxObjDegradeInfo;
        /// The scenery that is scattered over a type of terrain.
        Scene(0x1200_0000..=0x1200_FFFF) => Scenery;
        /// The settings of the world, such as its heights, sky and terrain types.
        Region(0x1300_0000..=0x1300_FFFF) => Region;
        /// The default key bindings.
        MasterInputMap(0x1400_0000..=0x1400_FFFF) => MasterInputMap { refers_to: Some(&[]) };
        /// A texture of the newer material system.
        RenderTexture(0x1500_0000..=0x15FF_FFFF) { same_layout_as: Some(Kind::SurfaceTexture) };
        /// A material of the newer material system.
        RenderMaterial(0x1600_0000..=0x16FF_FFFF) => RenderMaterial { has_one_source: true };
        /// Changes to a RenderMaterial's properties.
        MaterialModifier(0x1700_0000..=0x17FF_FFFF) => MaterialModifier { has_one_source: true };
        /// A RenderMaterial together with its modifiers.
        MaterialInstance(0x1800_0000..=0x18FF_FFFF) => MaterialInstance;
        /// A mesh of the newer material system.
        RenderMesh(0x1900_0000..=0x19FF_FFFF);
        /// The waves that an object plays for each type of sound.
        SoundTable(0x2000_0000..=0x2000_FFFF) => SoundTable;
        /// The layout of a part of the user interface.
        LayoutDesc(0x2100_0000..=0x21FF_FFFF) with_properties LayoutDesc {
            home: ArchiveKind::Local,
        };
        /// The names of an enum's values.
        EnumMapper(0x2200_0000..=0x22FF_FFFF) => EnumMapper;
        /// Translated texts.
        StringTable(0x2300_0000..=0x24FF_FFFF) => StringTable { home: ArchiveKind::Local };
        /// A map from an enum's values to record ids.
        EnumIDMap(0x2500_0000..=0x25FF_FFFF) => EnumIdMap { other_name: Some("DidMapper") };
        /// The actions that keys can be bound to.
        ActionMap(0x2600_0000..=0x2600_FFFF) => ActionMap;
        /// A map from an enum's values to classes of game object.
        DualEnumIDMap(0x2700_0000..=0x27FF_FFFF) {
            same_layout_as: Some(Kind::EnumIDMap),
            other_name: Some("DualDidMapper"),
        };
        /// The attack motions for each stance.
        CombatTable(0x3000_0000..=0x3000_FFFF) => CombatTable { refers_to: Some(&[]) };
        /// One piece of text.
        LanguageString(0x3100_0000..=0x3100_FFFF) => LanguageString { refers_to: Some(&[]) };
        /// A source of particles.
        ParticleEmitter(0x3200_0000..=0x3200_FFFF) => ParticleEmitter;
        /// A list of timed hooks.
        PhysicsScript(0x3300_0000..=0x3300_FFFF) => PhysicsScript;
        /// The scripts that an object plays for each type of effect.
        PhysicsScriptTable(0x3400_0000..=0x3400_FFFF) => PhysicsScriptTable;
        /// The rules that vary generated items.
        ItemMutation(0x3800_0000..=0x3800_FFFF);
        /// The definitions of the properties that other records hold.
        MasterProperty(0x3900_0000..=0x39FF_FFFF) => MasterProperty;
        /// A bitmap font.
        Font(0x4000_0000..=0x4000_0FFF) => Font;
        /// A font that belongs to one language.
        FontLocal(0x4000_1000..=0x40FF_FFFF);
        /// How a language writes numbers and takes text input.
        LanguageInfo(0x4100_0000..=0x41FF_FFFF) => LanguageInfo {
            home: ArchiveKind::Local,
            starts_with_id: false,
        };
        /// A collection of properties.
        DBProperties(0x7800_0000..=0x7FFF_FFFF) with_properties DbProperties;
        /// The terrain of one landblock.
        LandBlock => LandBlock { home: ArchiveKind::Cell };
        /// The objects, buildings and number of rooms of one landblock.
        LandBlockInfo => LandBlockInfo { home: ArchiveKind::Cell };
        /// One room of a building or a dungeon.
        EnvCell => EnvCell { home: ArchiveKind::Cell };
        /// The list of patches that were applied to an archive.
        Iteration => Iteration { starts_with_id: false, refers_to: Some(&[]) };
        /// An id that lies in none of the known ranges.
        Unknown;
    }
}
