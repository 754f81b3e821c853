//! Converts between a document and the chunk tree of a BGF or BMF file.

mod payload;
mod read;
mod write;

pub(crate) use payload::real_width;
pub(crate) use read::read;
pub(crate) use write::write;
