//! The BattleTech pods' Division files.

mod materials;
mod models;
mod tree;

pub use tree::{PodFile, PodKind, PodTree};
