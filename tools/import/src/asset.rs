//! The kinds of asset that a source can provide, and the names of the effects.

use std::fmt;

use warpkit_dat::Key;

use crate::{Area, Character};

/// Declares each effect once, for the public enum, its exhaustive twin and the list of names.
macro_rules! assets {
    ($($(#[$doc:meta])* $effect:ident = $name:literal,)*) => {
        /// Something that can be imported from a source.
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Asset {
            $($(#[$doc])* $effect,)*
            /// A record of an Asheron's Call archive.
            Record(Key),
            /// A Division file, by its path in the tree.
            File(String),
            /// An area of Asheron's Call's outdoor world.
            Land(Area),
            /// A person who is made from Asheron's Call's choices for a new character.
            Character(Character),
        }

        /// An exhaustive copy of [`Asset`], so that a match in another warpkit crate stops
        /// compiling when a kind is added. It is not part of the stable interface.
        #[doc(hidden)]
        #[derive(Debug, Clone, Copy)]
        pub enum EveryAsset<'a> {
            $($effect,)*
            Record(Key),
            File(&'a str),
            Land(Area),
            Character(&'a Character),
        }

        impl Asset {
            /// Every effect.
            pub const EFFECTS: &[Asset] = &[$(Asset::$effect),*];

            #[doc(hidden)]
            pub fn exhaustive(&self) -> EveryAsset<'_> {
                match self {
                    $(Asset::$effect => EveryAsset::$effect,)*
                    Asset::Record(key) => EveryAsset::Record(*key),
                    Asset::File(path) => EveryAsset::File(path),
                    Asset::Land(area) => EveryAsset::Land(*area),
                    Asset::Character(character) => EveryAsset::Character(character),
                }
            }
        }

        impl fmt::Display for Asset {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Asset::$effect => f.write_str($name),)*
                    Asset::Record(key) => key.fmt(f),
                    Asset::File(path) => f.write_str(path),
                    Asset::Land(area) => area.fmt(f),
                    Asset::Character(character) => character.fmt(f),
                }
            }
        }
    };
}

assets! {
    /// Asheron's Call's portal space: the tunnel and its sounds.
    Portal = "portal",
    /// The BattleTech pods' translocation warp.
    Warp = "warp",
    /// An arrival on a teleporter pad, which uses no data.
    Pad = "pad",
}

impl Asset {
    /// The effect of this name, in any letter case.
    pub fn effect(name: &str) -> Option<Asset> {
        Self::EFFECTS.iter().find(|effect| effect.to_string().eq_ignore_ascii_case(name)).cloned()
    }

    /// Whether it is one of [`Asset::EFFECTS`].
    pub fn is_effect(&self) -> bool {
        Self::EFFECTS.contains(self)
    }

    /// The effects' names with commas between them, for help texts and messages.
    pub fn effect_names() -> String {
        Vec::from_iter(Self::EFFECTS.iter().map(Asset::to_string)).join(", ")
    }
}
