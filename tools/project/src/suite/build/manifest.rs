//! What a build wrote.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warpkit_import::Detail;

use crate::files::text;
use crate::suite::config::RelativeName;

/// The content of `manifest.json`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this format.
    pub version: u32,
    /// Every file that was built.
    pub assets: Vec<Product>,
}

/// One file that a build wrote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Product {
    /// The asset's name in `warpkit.toml`.
    pub name: String,
    /// Its path from the manifest's folder, with `/` between folders.
    pub file: String,
    /// The records or files that it was made from.
    pub sources: Vec<String>,
    /// Which image was taken where a texture has two.
    pub images: Detail,
    /// The file's SHA-256, in hexadecimal.
    pub sha256: String,
    /// The config that names it, as a path from the manifest's folder. Several configs can build
    /// in one folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    /// The file was there with these bytes before any build wrote it, so no build removes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
}

impl Manifest {
    pub(super) const VERSION: u32 = 1;
    pub(super) const FILE_NAME: &str = "manifest.json";

    /// Gives an empty manifest if the file is not there yet.
    pub(super) fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let load = || {
            let manifest: Manifest = text::versioned_json(path, Self::VERSION)?;
            for Product { file, .. } in &manifest.assets {
                ensure!(
                    RelativeName::try_from(file.clone()).is_ok(),
                    "{file:?} names no file inside its folder"
                );
            }
            Ok(manifest)
        };
        load().with_context(|| {
            format!(
                "{} is not the manifest of a build. Remove it, or build in another folder",
                path.display()
            )
        })
    }
}
