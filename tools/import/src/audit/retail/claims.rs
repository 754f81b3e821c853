//! The assumptions that real archives can decide, and the count of evidence for each.

use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::Key;

/// The most records that are named as contradicting one claim.
const MAX_EXAMPLES: usize = 20;

/// Something that we assume about the game's files, and have not been able to check.
#[derive(Debug)]
pub struct Claim {
    /// The name by which scripts find it.
    pub name: &'static str,
    /// The assumption, as a sentence without its full stop.
    pub sentence: &'static str,
    /// What is counted as evidence.
    pub unit: &'static str,
    /// Whether the claim is only about most cases, so that it survives a few that contradict it.
    pub by_majority: bool,
}

const fn always(name: &'static str, sentence: &'static str, unit: &'static str) -> Claim {
    Claim { name, sentence, unit, by_majority: false }
}

pub(super) const RECORDS_ENCODE_BACK: Claim = always(
    "records_encode_back",
    "Every record that decodes is written back as the same bytes",
    "records",
);
pub(super) const NO_OTHER_RECORD_IS_ABSENT: Claim = always(
    "no_other_record_is_absent",
    "Apart from retired rooms, the only absent records are the two that the game never shipped",
    "references",
);
pub(super) const RETIRED_ROOMS_ARE_CUT_OFF: Claim = always(
    "retired_rooms_are_cut_off",
    "No counted room has a portal to a room beyond its landblock's count",
    "counted rooms that share a landblock with retired ones",
);
pub(super) const FIRST_IMAGE_IS_LARGER: Claim = always(
    "first_image_is_larger",
    "A texture's first image is larger than its last",
    "textures with several images",
);
pub(super) const HIGHRES_ONLY_ADDS_IMAGES: Claim = always(
    "highres_only_adds_images",
    "The high-resolution archive replaces no image of the portal archive",
    "high-resolution images",
);
pub(super) const FORMAT_243_STARTS_WITH_RED: Claim = Claim {
    by_majority: true,
    ..always(
        "format_243_starts_with_red",
        "Pixel format 243 stores red first, since most ground is then more red than blue",
        "images in that format",
    )
};
pub(super) const TEXTURES_ARE_FLAT: Claim =
    always("textures_are_flat", "Every texture is two-dimensional, and none is a cube", "textures");
pub(super) const SURFACES_NAME_NO_PALETTE: Claim = always(
    "surfaces_name_no_palette",
    "No Surface replaces its image's palette",
    "textured Surfaces",
);
pub(super) const STIPPLING_HAS_THREE_VALUES: Claim = always(
    "stippling_has_three_values",
    "A drawn polygon's stippling is always 0, 1 or 4",
    "GfxObjs with drawn polygons",
);
pub(super) const SETUPS_HAVE_A_DEFAULT_POSE: Claim =
    always("setups_have_a_default_pose", "Every Setup has the placement 0", "Setups");
pub(super) const PROBABILITY_PRECEDES_PRIORITY: Claim = always(
    "probability_precedes_priority",
    "A SoundTweaked hook stores its probability before its priority, so only the second number exceeds 1",
    "SoundTweaked hooks",
);
pub(super) const MATERIAL_LAYOUTS_FIT: Claim = always(
    "material_layouts_fit",
    "Our layouts for RenderMaterial (0x16) and MaterialModifier (0x17) fit their records",
    "records",
);
pub(super) const NO_RARE_PROPERTY_TYPE: Claim = always(
    "no_rare_property_type",
    "No property holds a value of a type that DatReaderWriter cannot read",
    "values",
);
pub(super) const MINIMUM_PRECEDES_MAXIMUM: Claim = always(
    "minimum_precedes_maximum",
    "A property's description stores its minimum before its maximum",
    "properties with both limits",
);
pub(super) const GLYPH_OFFSETS_ARE_SIGNED: Claim = always(
    "glyph_offsets_are_signed",
    "A glyph's offsets are signed, so that each negative one is within the size of its font",
    "offsets whose top bit is set",
);
pub(super) const LANGUAGE_INFO_HAS_NO_PADDING: Claim = always(
    "language_info_has_no_padding",
    "A LanguageInfo can be read to its last byte without any padding",
    "records",
);
pub(super) const SKY_TIMES_DO_NOT_WRAP: Claim = always(
    "sky_times_do_not_wrap",
    "No object in the sky begins later in the day than it ends",
    "sky objects",
);
pub(super) const TERRAIN_HAS_UNUSED_BITS: Claim = always(
    "terrain_has_unused_bits",
    "Bits 7 to 10 of a LandBlock's terrain words are always 0",
    "LandBlocks",
);

/// The claims in the order in which they are reported.
const ALL: &[Claim] = &[
    RECORDS_ENCODE_BACK,
    NO_OTHER_RECORD_IS_ABSENT,
    RETIRED_ROOMS_ARE_CUT_OFF,
    FIRST_IMAGE_IS_LARGER,
    HIGHRES_ONLY_ADDS_IMAGES,
    FORMAT_243_STARTS_WITH_RED,
    TEXTURES_ARE_FLAT,
    SURFACES_NAME_NO_PALETTE,
    STIPPLING_HAS_THREE_VALUES,
    SETUPS_HAVE_A_DEFAULT_POSE,
    PROBABILITY_PRECEDES_PRIORITY,
    MATERIAL_LAYOUTS_FIT,
    NO_RARE_PROPERTY_TYPE,
    MINIMUM_PRECEDES_MAXIMUM,
    GLYPH_OFFSETS_ARE_SIGNED,
    LANGUAGE_INFO_HAS_NO_PADDING,
    SKY_TIMES_DO_NOT_WRAP,
    TERRAIN_HAS_UNUSED_BITS,
];

/// The cases that bear on one claim.
#[derive(Debug, Default)]
pub struct Votes {
    /// The number of cases that agree with the claim.
    pub supporting: u64,
    /// The number of cases that disagree with it.
    pub contradicting: u64,
    /// The number of cases that could not tell.
    pub undecided: u64,
    /// The lowest keys among the records that disagree.
    pub examples: BTreeSet<Key>,
}

impl Votes {
    fn add_example(&mut self, key: Key) {
        self.examples.insert(key);
        if self.examples.len() > MAX_EXAMPLES {
            self.examples.pop_last();
        }
    }
}

/// The votes that some records gave, by the claims' names.
#[derive(Debug, Default)]
pub struct Evidence(BTreeMap<&'static str, Votes>);

impl Evidence {
    /// Counts one case in the record `key`. `agrees` is `None` if the case cannot tell.
    pub(super) fn vote(&mut self, claim: &Claim, key: Key, agrees: impl Into<Option<bool>>) {
        let votes = self.0.entry(claim.name).or_default();
        match agrees.into() {
            Some(true) => votes.supporting += 1,
            Some(false) => {
                votes.contradicting += 1;
                votes.add_example(key);
            }
            None => votes.undecided += 1,
        }
    }

    /// Adds other evidence to this. The order of merging does not change the result.
    pub fn merge(mut self, other: Self) -> Self {
        for (name, more) in other.0 {
            let votes = self.0.entry(name).or_default();
            votes.supporting += more.supporting;
            votes.contradicting += more.contradicting;
            votes.undecided += more.undecided;
            for key in more.examples {
                votes.add_example(key);
            }
        }
        self
    }

    /// Every claim with its votes, including the claims that nothing bore on.
    pub fn by_claim(mut self) -> impl Iterator<Item = (&'static Claim, Votes)> {
        ALL.iter().map(move |claim| (claim, self.0.remove(claim.name).unwrap_or_default()))
    }
}
