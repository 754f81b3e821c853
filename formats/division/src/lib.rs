//! Reads and writes the files of Division's dVS 2.x, as shipped in the BattleTech pods: geometry
//! (BGF), material libraries (BMF), their text forms (VGF, VMF) and images (VTX).
//!
//! No real file has been tried, and most chunk ids are unconfirmed. [`Tags`] grades each id and
//! lets a user correct it. The readers also check their own work: chunks must fill the file
//! exactly, payloads must have the expected shape, and whatever is skipped or doubtful ends up in
//! [`Document::warnings`].
//!
//! ```
//! use warpkit_division::{Document, Framing, Tags};
//!
//! let text = b"DIV-VIZ2
//!     OBJECT { GEOGROUP { POLYGON { {0,0,0} {1,0,0} {1,1,0} {0,1,0} } } }";
//! let tags = Tags::default();
//! let document = Document::read(text, &tags)?;
//! let square = &document.objects[0].lods[0].patches[0].primitives[0];
//! assert_eq!(square.triangles(), [[0, 1, 2], [0, 2, 3]]);
//!
//! let bgf = document.to_chunks(Framing::big_endian(), &tags).write();
//! assert_eq!(Document::read(&bgf, &tags)?, document);
//! # Ok::<(), warpkit_division::Error>(())
//! ```

mod binary;
mod chunk;
mod document;
mod error;
mod form;
mod framing;
mod geometry;
mod outline;
mod picture;
mod reading;
mod scan;
mod tags;
mod text;

pub use chunk::{Body, Chunk, ChunkFile};
pub use document::{Document, Lod, Material, MaterialRef, Object, Patch, Ramp, Special, Texture};
pub use error::{Error, Place};
pub use form::Form;
pub use framing::Framing;
pub use geometry::{Primitive, Shape, Vertices};
pub use outline::{Row, outline_of};
pub use picture::Picture;
pub use tags::Tags;
