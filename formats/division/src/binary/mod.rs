//! BGF and BMF: between the chunk tree and a document.

mod payload;
mod read;
mod write;

pub(crate) use payload::real_width;
pub(crate) use read::read;
pub(crate) use write::write;
