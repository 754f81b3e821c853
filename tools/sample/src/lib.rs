//! Procedural stand-in game data, so that warpkit can be tried and tested without a game.
//!
//! The files have the layout and the ids of the retail ones, and none of their content. Their bytes
//! are the same on every machine.
//!
//! ```
//! let files = warpkit_sample::files();
//! let paths: Vec<_> = files.iter().map(|file| file.path).collect();
//! assert_eq!(paths[..2], ["client_portal.dat", "client_highres.dat"]);
//! ```

mod dat;
mod noise;
mod pod;
mod retail;

pub use retail::{write_retail_cells, write_retail_portal};

/// One file of the sample.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// The path from the sample's folder, with `/` between its parts.
    pub path: &'static str,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

/// Generates every file of the sample.
pub fn files() -> Vec<File> {
    [dat::files(), pod::files()].concat()
}
