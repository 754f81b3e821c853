//! Turns a game's files into scenes. This crate deals with each game's quirks, so that the crates
//! that draw and export do not have to.
//!
//! Open a [`Source`], then take a [`Reader`] for each asset. The reader remembers what it read, so
//! that a build or a golden can tell later whether the data changed.
//!
//! ```no_run
//! use warpkit_import::{Options, Source};
//!
//! let source = Source::open("Asheron's Call", Options::default())?;
//! let mut reader = source.reader();
//! let tunnel = reader.tunnel()?;
//! println!("{} triangles from {:?}", tunnel.scene.triangle_count(), reader.provenance().names());
//! # Ok::<(), warpkit_import::Error>(())
//! ```

mod asset;
#[doc(hidden)]
pub mod audit;
mod cache;
mod closure;
mod consulted;
mod copies;
mod dat;
mod error;
mod files;
mod media;
mod names;
mod notes;
mod options;
mod pod;
mod provenance;
mod reader;
#[doc(hidden)]
pub mod search;
mod source;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod walk;

pub use asset::Asset;
#[doc(hidden)]
pub use asset::EveryAsset;
#[doc(hidden)]
pub use closure::Closure;
pub use dat::{Area, Character, Dats, PortalIds, PortalSounds, Tunnel};
#[doc(hidden)]
pub use dat::{
    BlockSurvey, CharacterBody, CharacterOffer, Garment, GarmentOffer, HUMAN_PARTS, LandSurvey,
    Outfit, PlaceSurvey, SceneryItem, ScriptWish, StoredItem,
};
pub use error::{Error, Referrer, Verdict};
#[doc(hidden)]
pub use media::{Media, MediaReader};
pub use options::{Detail, Options};
pub use pod::{PodFile, PodKind, PodTree};
pub use provenance::{Provenance, sha256};
pub use reader::Reader;
pub use source::Source;
