//! The choices that a user can make about how game data is read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Which image to take where a texture lists two.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// The most detailed image that the archives hold.
    #[default]
    Highres,
    /// The last image listed, which the client uses when it has no high-resolution archive.
    Standard,
}

/// Choices about how a [`Source`](crate::Source) is read.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Which image to take where a texture lists several.
    pub images: Detail,
    /// The folder under a pod's `MAT` that materials come from. The default is the first by name.
    pub time_of_day: Option<String>,
    /// A Division object's level of detail. 0 is the nearest.
    pub lod: usize,
    /// The chunk ids with which binary Division files are read.
    pub tags: warpkit_division::Tags,
    /// The file that `tags` came from, so that it counts among [`Source::files`](crate::Source::files).
    pub tags_file: Option<PathBuf>,
}
