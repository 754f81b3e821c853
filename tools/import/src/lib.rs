//! From a game's folder to scenes. Every quirk of a game is settled here, once.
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
mod closure;
mod consulted;
mod copies;
mod dat;
mod error;
mod notes;
mod pod;
mod provenance;
mod reader;
mod source;
#[doc(hidden)]
pub mod walk;

pub use asset::Asset;
#[doc(hidden)]
pub use asset::EveryAsset;
#[doc(hidden)]
pub use closure::Closure;
pub use dat::{Dats, PortalIds, PortalSounds, Tunnel};
pub use error::{Error, Referrer, Verdict};
pub use pod::{PodFile, PodKind, PodTree};
pub use provenance::{Provenance, sha256};
pub use reader::Reader;
pub use source::{Detail, Options, Source};
