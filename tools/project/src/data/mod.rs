//! Jobs on a game's data: listing, checking, extracting and slicing it.

pub(crate) mod choice;
pub mod extract;
pub mod find;
pub mod inspect;
pub(crate) mod sample;
pub mod slice;
pub mod verify;
