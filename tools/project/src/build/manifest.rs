//! What a build wrote, and the depfile that tells make or ninja when to run it again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use warpkit_import::Detail;

use crate::config::RelativeName;
use crate::text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    pub version: u32,
    pub assets: Vec<Product>,
}

/// One file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Product {
    /// The asset's name in `warpkit.toml`.
    pub name: String,
    /// Relative to the manifest, with `/` between folders.
    pub file: String,
    /// The records or files that it was made from.
    pub sources: Vec<String>,
    /// Which image was taken where a texture has two.
    pub images: Detail,
    pub sha256: String,
}

impl Manifest {
    pub(super) const VERSION: u32 = 1;
    pub(super) const FILE_NAME: &str = "manifest.json";

    /// Empty if there is none yet.
    pub(super) fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let load = || {
            let manifest: Manifest = text::versioned_json(path, Self::VERSION)?;
            for Product { file, .. } in &manifest.assets {
                ensure!(
                    RelativeName::try_from(file.clone()).is_ok(),
                    "{file:?} is no file inside its folder"
                );
            }
            Ok(manifest)
        };
        load().with_context(|| {
            format!(
                "{} is no manifest of a build. Remove it, or build in another folder",
                path.display()
            )
        })
    }
}

/// One rule, in the syntax that make and ninja share.
pub(super) fn depfile(target: &Path, inputs: &[PathBuf]) -> String {
    let escaped = |path: &Path| {
        let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        text.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    };
    let listed: String = inputs.iter().map(|input| format!(" \\\n  {}", escaped(input))).collect();
    // With an empty rule for each, make goes on when an input has been removed.
    let empty_rules: String = inputs.iter().map(|input| format!("{}:\n", escaped(input))).collect();
    format!("{}:{listed}\n{empty_rules}", escaped(target))
}
