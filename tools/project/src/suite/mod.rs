//! A project and its `warpkit.toml`: building its assets, and checking and accepting its goldens.

pub mod build;
pub(crate) mod config;
pub mod demo;
pub mod golden;
pub mod schema;
