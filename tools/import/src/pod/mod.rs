//! Imports the Division files of the BattleTech pods.
//!
//! A scene is assembled in a `builder::Builder`, and each file uses only those to its right:
//! `models`, `materials`, `definitions`, `lookup`, `tree`, `index`, `file`, `place`, `kind`.

mod builder;
mod definitions;
mod file;
mod index;
mod kind;
mod lookup;
mod materials;
mod models;
mod place;
mod reading;
mod tree;
pub(crate) mod uses;

pub use file::PodFile;
pub use kind::PodKind;
pub use tree::PodTree;
