//! Assets to files, in `<type>/<name>.<extension>`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use warpkit_import::{Asset, Source};

use crate::Output;
use crate::content::{Content, Item};

pub fn extract(source: &Source, assets: &[Asset], folder: &Path) -> Result<Vec<PathBuf>> {
    let output = Output::sparing(source);
    let mut written = Vec::new();
    for asset in assets {
        for item in Item::all_of(source, asset)? {
            let content = Content::import(source, &mut source.reader(), &item)?;
            for (path, bytes) in content.encode(&format!("{}/{}", item.folder, item.name))? {
                output.write(&folder.join(&path), &bytes)?;
                written.push(folder.join(path));
            }
        }
    }
    Ok(written)
}
