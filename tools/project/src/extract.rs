//! Assets to files, in `<type>/<name>.<extension>`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::Serialize;
use warpkit_dat::{Id, Key, Kind};
use warpkit_import::{Asset, Detail, Source, Verdict};

use crate::content::{Content, Conversion};
use crate::item::{Item, is_absent_in_retail};
use crate::{Choice, Failure, Output, Progress, batch};

/// Retail has 890,000 records, and a plan for them all would take hundreds of megabytes.
const ASSETS_AT_ONCE: usize = 4096;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    #[serde(serialize_with = "crate::text::paths")]
    pub files: Vec<PathBuf>,
    pub failures: Vec<Failure>,
    /// Which image was taken where a texture has two.
    pub images: Detail,
}

/// Goes on past a bad record. It stops only if it cannot write, or if the request is at fault.
pub fn extract(
    source: &Source,
    choice: &Choice,
    how: &Conversion,
    folder: &Path,
    progress: Progress,
) -> Result<Extracted> {
    let (mut assets, damage) = choice.assets(source)?;
    how.ensure_suits(source, &assets)?;
    let damage = damage.into_iter().map(|error| Failure {
        asset: "archive".into(),
        verdict: Verdict::Corrupt,
        error,
    });
    let mut done = Extracted {
        files: Vec::new(),
        failures: damage.collect(),
        images: source.options().images,
    };
    let everything = choice.all && choice.types.is_empty();
    if everything && !how.is_as_stored() {
        // A landblock can have rooms and no LandBlockInfo.
        let dungeons =
            assets.iter().filter_map(room).map(|id| Asset::Record(Key::Cell(id.landblock_info())));
        assets.extend(dungeons.collect::<BTreeSet<_>>());
    }
    // Records go first, so that each keeps its id as its name.
    assets.sort_by_key(|asset| !matches!(asset, Asset::Record(_)));

    let named =
        choice.names.iter().map(|name| source.asset(name)).collect::<Result<Vec<_>, _>>()?;
    let (output, claimed) = (Output::sparing(source), Mutex::new(HashSet::new()));
    let write = |(item, stem): &(Item, String)| {
        let files = Content::import(source, &mut source.reader(), item, how)
            .and_then(|content| content.encode(source, stem, how));
        // No copy could give such an asset, so it fails only for someone who asked for it by name.
        if let Err(error) = &files
            && is_absent_in_retail(error)
            && !named.contains(&item.asset)
        {
            source.note(format!("{} is left out: {error}", item.asset));
            return Ok(Ok(Vec::new()));
        }
        let mut files = match Failure::catch(&item.asset, files)? {
            Ok(files) => files,
            Err(failure) => return Ok(Err(failure)),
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
    let mut namer = Namer { source, records: HashSet::new(), stems: HashSet::new() };
    for (index, some) in assets.chunks(ASSETS_AT_ONCE).enumerate() {
        let mut items = Vec::new();
        for (asset, item) in some.iter().flat_map(|asset| {
            Item::all_of(source, asset, how).into_iter().map(move |item| (asset, item))
        }) {
            match Failure::catch(
                asset,
                item.and_then(|item| Ok(namer.name(&item)?.map(|stem| (item, stem)))),
            )? {
                Ok(named) => items.extend(named),
                Err(failure) => done.failures.push(failure),
            }
        }
        // Retail's rooms, each with its own textures, would fill a disk. The dungeons show them.
        items
            .iter_mut()
            .for_each(|(item, _)| item.fields_only = everything && room(&item.asset).is_some());
        let progress = |count, of| {
            progress(
                (index * ASSETS_AT_ONCE) as u64 + count * some.len() as u64 / of,
                assets.len() as u64,
            )
        };
        for outcome in batch::try_map(&items, &progress, write)? {
            match outcome {
                Ok(paths) => done.files.extend(paths),
                Err(failure) => done.failures.push(failure),
            }
        }
    }
    done.files.sort_unstable();
    done.failures.dedup();
    Ok(done)
}

/// The id of an EnvCell.
fn room(asset: &Asset) -> Option<Id> {
    match asset {
        Asset::Record(key) if key.kind() == Kind::EnvCell => Some(key.id()),
        _ => None,
    }
}

/// Gives each piece a path of its own.
struct Namer<'a> {
    source: &'a Source,
    records: HashSet<Key>,
    /// Those of all that is no record, in lower case.
    stems: HashSet<String>,
}

impl Namer<'_> {
    /// `None` for a record that already has one.
    fn name(&mut self, item: &Item) -> Result<Option<String>> {
        let stem = item.stem(self.source)?;
        Ok(match item.asset {
            Asset::Record(key) => self.records.insert(key).then_some(stem),
            Asset::Portal if self.records.contains(&self.source.reader().tunnel_id()?.into()) => {
                Some(stem + "_portal")
            }
            _ => {
                let mut names = [stem.clone()]
                    .into_iter()
                    .chain((2..).map(|number| format!("{stem}_{number}")));
                names.find(|name| self.stems.insert(name.to_lowercase()))
            }
        })
    }
}
