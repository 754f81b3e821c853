//! Asheron's Call dat archives and their records, as they are stored.
//!
//! [`Archive`] maps one file and finds records in its directory, [`records`] decodes and encodes
//! them, and [`ArchiveWriter`] makes new archives.
//!
//! ```
//! use warpkit_dat::records::{Color, Palette, RecordType};
//! use warpkit_dat::{Archive, ArchiveKind, ArchiveWriter, Id};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("client_portal.dat");
//! let palette = Palette { id: Id(0x0400_0001), colors: vec![Color(0xFF33_6699)].into() };
//!
//! let mut writer = ArchiveWriter::new(std::fs::File::create(&path)?, ArchiveKind::Portal)?;
//! writer.add(palette.id, &palette.encode()?)?;
//! writer.finish()?;
//!
//! let archive = Archive::open(&path)?;
//! let entry = archive.find(palette.id)?.expect("it was just written");
//! assert_eq!(Palette::decode(entry.id, &archive.read(&entry)?)?, palette);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod blocks;
mod directory;
mod error;
mod header;
mod id;
mod layout;
mod pixels;
pub mod records;
mod writer;

pub use archive::Archive;
pub use directory::Listing;
pub use error::{Error, Fault};
pub use header::{ArchiveKind, Header, Signature};
pub use id::{Id, Key};
pub use layout::Entry;
pub use pixels::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, PixelFormat, Pixels};
#[doc(hidden)]
pub use records::check::{CheckContext, Flaw};
pub use records::kind::MAX_RECORD_BYTES;
pub use records::table::Kind;
pub use writer::ArchiveWriter;
