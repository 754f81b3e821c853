//! Assets to files, in `<type>/<name>.<extension>`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use serde::Serialize;
use warpkit_dat::{Key, Kind};
use warpkit_import::{Asset, Detail, Source, Verdict};

use crate::content::{Content, Conversion, Format};
use crate::item::Item;
use crate::{Choice, Failure, Output, Progress, batch};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    #[serde(serialize_with = "crate::text::paths")]
    pub files: Vec<PathBuf>,
    pub failures: Vec<Failure>,
    /// Which image was taken where a texture has two.
    pub images: Detail,
}

/// Goes on past a bad record. It stops only if it cannot write.
pub fn extract(
    source: &Source,
    choice: &Choice,
    how: &Conversion,
    folder: &Path,
    progress: Progress,
) -> Result<Extracted> {
    let (assets, damage) = choice.assets(source)?;
    ensure!(
        assets.iter().any(Asset::is_effect) || how.set.is_empty(),
        "only portal and warp take parameters"
    );
    how.clip_ids(source)?;
    let damage = damage.into_iter().map(|error| Failure {
        asset: "directory".into(),
        verdict: Verdict::Corrupt,
        error,
    });
    let mut done = Extracted {
        files: Vec::new(),
        failures: damage.collect(),
        images: source.options().images,
    };
    let items =
        plan(source, assets, choice.all && choice.types.is_empty(), how, &mut done.failures);

    let (output, claimed) = (Output::sparing(source), Mutex::new(HashSet::new()));
    let write = |(item, stem): &(Item, String)| {
        let files = Content::import(source, &mut source.reader(), item, how)
            .and_then(|content| content.encode(stem, how));
        let mut files = match files {
            Err(error) if !Failure::is_misuse(&error) => {
                return Ok(Err(Failure::of(&item.asset, &error)));
            }
            other => other?,
        };
        // Several models may share an image.
        files.retain(|file| {
            file.path.starts_with(stem)
                || claimed.lock().unwrap_or_else(PoisonError::into_inner).insert(file.path.clone())
        });
        let written = files.iter().map(|file| {
            let path = folder.join(&file.path);
            output.write(&path, &file.bytes).map(|()| path)
        });
        written.collect::<Result<Vec<_>>>().map(Ok)
    };
    for outcome in batch::try_map(&items, progress, write)? {
        match outcome {
            Ok(paths) => done.files.extend(paths),
            Err(failure) => done.failures.push(failure),
        }
    }
    done.files.sort();
    Ok(done)
}

/// Each piece once, with its path.
fn plan(
    source: &Source,
    mut assets: Vec<Asset>,
    everything: bool,
    how: &Conversion,
    failures: &mut Vec<Failure>,
) -> Vec<(Item, String)> {
    let is_room =
        |asset: &Asset| matches!(asset, Asset::Record(key) if key.kind() == Kind::EnvCell);
    if everything && !how.wants(Format::Raw) && !how.wants(Format::Json) {
        // A landblock can have rooms and no LandBlockInfo.
        let dungeons = assets.iter().filter_map(|asset| match asset {
            Asset::Record(key) if is_room(asset) => {
                Some(Asset::Record(Key::Cell(key.id().in_same_landblock(0xFFFE))))
            }
            _ => None,
        });
        assets.extend(dungeons.collect::<BTreeSet<_>>());
    }
    let (mut items, mut seen, mut stems) = (Vec::new(), BTreeSet::new(), HashSet::new());
    for asset in &assets {
        for item in Item::all_of(source, asset, how) {
            match item.and_then(|item| Ok((item.stem(source)?, item))) {
                Err(error) => failures.push(Failure::of(asset, &error)),
                Ok((_, item)) if !seen.insert(item.asset.clone()) => {}
                Ok((stem, mut item)) => {
                    // Retail's rooms, each with its own textures, would fill a disk. The dungeons show them.
                    item.fields_only = everything && is_room(asset);
                    let is_record = matches!(item.asset, Asset::Record(_))
                        && !stems.contains(&stem.to_lowercase());
                    let mut names = [stem.clone()]
                        .into_iter()
                        .chain((2..).map(|number| format!("{stem}_{number}")));
                    let name = if is_record {
                        None
                    } else {
                        names.find(|name| stems.insert(name.to_lowercase()))
                    };
                    items.push((item, name.unwrap_or(stem)));
                }
            }
        }
    }
    failures.dedup();
    items
}
