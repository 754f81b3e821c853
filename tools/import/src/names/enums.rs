//! The game's enums and their built-in names.
//!
//! Motions, sound types and effect types are numbered as in the game's last client, and spelt as
//! the ACEmulator project lists them. The motions leave out the commands of the user interface,
//! which share their numbering but have no animation.

/// How a number is made of an enum's values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The number is one value.
    Value,
    /// Each of the number's bits is a value.
    Flags,
    /// The number packs a style and a motion.
    MotionKey,
}

/// Where an enum's built-in names are.
#[derive(Debug, Clone, Copy)]
pub(super) enum BuiltIn {
    /// Words with spaces between them. A hexadecimal number gives the value of the name after it,
    /// and each further name has the next value, or for flags the next bit.
    Listed(&'static str),
    /// The names under which a SoundTable's sounds are exported.
    SoundTypes,
}

/// One of the game's enums.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Enum {
    pub(super) form: Form,
    pub(super) built_in: BuiltIn,
    /// What an archive may call its EnumMapper for this enum.
    pub(super) mappers: &'static [&'static str],
}

const fn values(names: &'static str) -> Enum {
    Enum { form: Form::Value, built_in: BuiltIn::Listed(names), mappers: &[] }
}

const fn flags(names: &'static str) -> Enum {
    Enum { form: Form::Flags, ..values(names) }
}

impl Enum {
    const fn mapped_as(self, mappers: &'static [&'static str]) -> Self {
        Self { mappers, ..self }
    }
}

/// Styles, such as the combat stances, are motions too.
pub(crate) const MOTION: Enum =
    values(include_str!("motions.txt")).mapped_as(&["MotionCommand", "Motion", "Command"]);
pub(super) const MOTION_KEY: Enum = Enum { form: Form::MotionKey, ..MOTION };
pub(super) const SOUND_TYPE: Enum =
    Enum { form: Form::Value, built_in: BuiltIn::SoundTypes, mappers: &["SoundType", "Sound"] };
pub(crate) const EFFECT_TYPE: Enum = values(include_str!("effect_types.txt")).mapped_as(&[
    "PScriptType",
    "PlayScript",
    "EffectType",
]);
pub(crate) const PIXEL_FORMAT: Enum = values(
    "0x14 R8G8B8 A8R8G8B8 X8R8G8B8 R5G6B5 X1R5G5B5 A1R5G5B5 A4R4G4B4 0x1C A8 0x1E X4R4G4B4
     0x20 A8B8G8R8 X8B8G8R8 0x29 P8 0x65 INDEX16 0xF3 CUSTOM_LSCAPE_R8G8B8 CUSTOM_LSCAPE_ALPHA
     0x1F4 CUSTOM_RAW_JPEG 0x31545844 DXT1 0x32545844 DXT2 0x33545844 DXT3 0x34545844 DXT4
     0x35545844 DXT5",
)
.mapped_as(&["PixelFormat", "PixelFormatID"]);
pub(crate) const WAVE_FORMAT: Enum = values("0x1 PCM 0x55 MP3");

pub(super) const HOLDING_LOCATION: Enum =
    values("0x0 None RightHand LeftHand Shield Belt Quiver Heraldry Mouth LeftWeapon LeftUnarmed");
pub(super) const PLACEMENT: Enum = values(
    "0x0 Default RightHandCombat RightHandNonCombat LeftHand Belt Quiver Shield LeftWeapon
     LeftUnarmed 0x33 SpecialCrossbowBolt MissileFlight 0x65 Resting Other Hook 0x79 Random1
     Random2 Random3 Random4 Random5 Random6 Random7 Random8 Random9 Random10",
);
pub(super) const HOOK_DIRECTION: Enum = values("0x0 Both Forward 0xFFFFFFFF Backward");
pub(super) const SIDES: Enum = values("0x0 OneSide BothSidesAlike BothSidesDistinct");
pub(super) const DEGRADE_MODE: Enum =
    values("0x1 Fixed FacesViewer TurnsAboutX TurnsAboutY TurnsAboutZ");
pub(super) const EMITTER_TYPE: Enum = values("0x1 ByTime ByDistance");
pub(super) const MAGIC_SCHOOL: Enum =
    values("0x1 WarMagic LifeMagic ItemEnchantment CreatureEnchantment VoidMagic");
pub(super) const PARTICLE_TYPE: Enum = values(
    "0x1 Still LocalVelocity ParabolicLVGA ParabolicLVGAGR Swarm Explode Implode ParabolicLVLA
     ParabolicLVLALR ParabolicGVGA ParabolicGVGAGR GlobalVelocity",
);

pub(super) const GFX_OBJ_FLAGS: Enum = flags("0x1 HasPhysics HasDrawing 0x8 HasDegradeInfo");
pub(super) const STIPPLING: Enum =
    flags("0x1 RepeatPositive RepeatNegative NoPositiveUVs NoNegativeUVs");
pub(super) const SETUP_FLAGS: Enum =
    flags("0x1 HasParents HasScales AllowsFreeHeading HasPhysicsBSP");
pub(super) const ANIMATION_FLAGS: Enum = flags("0x1 HasRootMotion HasHooks");
pub(super) const SURFACE_FLAGS: Enum = flags(
    "0x1 Base1Solid Base1Image Base1ClipMap 0x10 Translucent Diffuse Luminous 0x100 Alpha InvAlpha
     0x10000 Additive Detail 0x10000000 Gouraud 0x40000000 Stippled Perspective",
);
pub(super) const SPELL_FLAGS: Enum = flags(
    "0x1 Resistable PKSensitive Beneficial SelfTargeted Reversed NotIndoor NotOutdoor
     NotResearchable Projectile CreatureSpell ExcludedFromItemDescriptions IgnoresManaConversion
     NonTrackingProjectile FellowshipSpell FastCast IndoorLongRange DamageOverTime",
);
pub(super) const MOTION_BEHAVIOUR: Enum = flags("0x1 ClearsModifiers OnlyFromDefaultMotion");
pub(super) const MOTION_FLAGS: Enum = flags("0x1 HasVelocity HasOmega");
pub(super) const LANDBLOCK_INFO_FLAGS: Enum = flags("0x1 HasRestrictions");
pub(super) const ENV_CELL_FLAGS: Enum = flags("0x1 SeenOutside HasObjects 0x8 HasRestriction");
pub(super) const PORTAL_FLAGS: Enum = flags("0x1 ExactMatch PortalSide");
