//! The BattleTech pods' Division files.

mod file;
mod lookup;
mod materials;
mod models;
mod place;
mod tree;

pub use file::{PodFile, PodKind};
pub use tree::PodTree;
