//! Imports from the archives of Asheron's Call.
//!
//! A scene is assembled in a `builder::Builder`, and each file uses only those to its right:
//! `models`, `dungeons`, `setups`, `meshes`, `materials`, `images`, `image_choice`. Animation goes
//! from `models` through `motions` to `clips`, and `appearance` says what clothing changes.

mod appearance;
mod archives;
mod attachments;
mod axes;
mod builder;
mod clips;
mod decoding;
mod dungeons;
mod emitters;
mod enums;
mod fonts;
mod image_choice;
mod images;
mod land;
mod levels;
mod materials;
mod meshes;
mod models;
mod motions;
mod opening;
mod portal;
mod retail;
mod rooms;
mod script_choice;
mod scripts;
mod setups;
mod sounds;
mod strings;

pub use appearance::{Character, CharacterBody, CharacterOffer, Garment, GarmentOffer, Outfit};
pub use archives::Dats;
pub use land::{Area, BlockSurvey, LandSurvey, PlaceSurvey, SceneryItem, StoredItem};
pub use portal::{PortalIds, PortalSounds, Tunnel};
pub use script_choice::{HUMAN_PARTS, ScriptWish};
pub(crate) use sounds::sound_types;
