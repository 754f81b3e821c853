//! Assets to files, in `<type>/<name>.<extension>`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use serde::Serialize;
use warpkit_dat::{Id, Key, Kind};
use warpkit_export::PngStore;
use warpkit_import::{Asset, Detail, Source, Verdict};

use crate::assets::{
    Conversion, Failure, File, Item, Request, Stored, is_absent_in_retail, kind_of,
    needs_another_name,
};
use crate::data::choice::Choice;
use crate::files::batch;
use crate::files::batch::Progress;
use crate::files::output::{Output, below};

/// Retail has 890,000 records, and a plan for them all would take hundreds of megabytes.
const ASSETS_AT_ONCE: usize = 4096;

/// What an extraction wrote, and what it could not.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    /// The files that were written, in order.
    #[serde(serialize_with = "crate::files::text::paths")]
    pub files: Vec<PathBuf>,
    /// The assets that could not be read or converted.
    pub failures: Vec<Failure>,
    /// Which image was taken where a texture has two. It is `Standard` if any had to be the plainer.
    pub images: Detail,
}

/// Writes the chosen assets into a folder.
///
/// It goes on past a bad record. It stops only if it cannot write, or if the request is at fault.
pub fn extract(
    source: &Source,
    choice: &Choice,
    how: &Conversion,
    folder: &Path,
    progress: Progress,
) -> Result<Extracted> {
    let (mut assets, damage) = choice.assets(source)?;
    Item::check_choices(source, &assets, how)?;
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
    let named =
        choice.names.iter().map(|name| source.asset(name)).collect::<Result<Vec<_>, _>>()?;
    assets.sort_by_cached_key(|asset| claim_to_name(source, asset, &named));

    let (output, shared) = (Output::sparing(source), SharedImages::default());
    let pngs = (assets.len() > 1).then(|| PngStore::new(folder.into()));
    let took_plainer_image = AtomicBool::new(false);
    let write = |(item, stem): &(Item, String)| {
        let mut request = Request::unhashed(source, how.model_options());
        request.pngs = pngs.as_ref();
        let files = item
            .export(&mut request, stem, how)
            .and_then(|files| shared.without_known(files, stem));
        // No copy could give such an asset, so it fails only for someone who asked for it by name.
        if let Err(error) = &files
            && is_absent_in_retail(error)
            && !named.contains(&item.asset)
        {
            source.note(format!("{} is left out: {error}", item.asset));
            return Ok(Ok(Vec::new()));
        }
        let files = match Failure::catch(&item.asset, files)? {
            Ok(files) => files,
            Err(failure) => return Ok(Err(failure)),
        };
        took_plainer_image.fetch_or(request.reader.images_taken() == Detail::Standard, Relaxed);
        let written = files.iter().map(|file| {
            let path = below(folder, &file.path);
            output.write(&path, &file.bytes).map(|()| path)
        });
        match written.collect::<Result<Vec<_>>>() {
            Err(error) if is_refused_name(&error) => Ok(Err(Failure::of(&item.asset, &error))),
            other => other.map(Ok),
        }
    };
    let mut namer = Namer { source, records: HashSet::new(), stems: HashMap::new() };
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
    if took_plainer_image.into_inner() {
        done.images = Detail::Standard;
    }
    done.files.sort_unstable();
    done.failures.dedup();
    Ok(done)
}

/// Orders the assets. Where two would share a name, the first keeps it. So a record keeps its id, and a live file is
/// not displaced by a copy, or by a file whose own name had to be changed.
fn claim_to_name(source: &Source, asset: &Asset, named: &[Asset]) -> impl Ord + use<> {
    let file = match asset {
        Asset::File(path) => source.pods().find(path),
        _ => None,
    };
    (
        !matches!(asset, Asset::Record(_)),
        file.is_some_and(needs_another_name),
        file.filter(|_| !named.contains(asset)).map(|file| file.precedence()),
    )
}

/// Whether the file system refused only this file's name, so that other files can still be written.
fn is_refused_name(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<std::io::Error>();
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::InvalidFilename)
}

/// The hashes of the images that `.gltf` files share, by their paths.
#[derive(Default)]
struct SharedImages(Mutex<HashMap<String, String>>);

impl SharedImages {
    /// Leaves out the images that another model has already brought.
    fn without_known(&self, mut files: Vec<File>, stem: &str) -> Result<Vec<File>> {
        let images = files.iter().filter(|file| !file.path.starts_with(stem));
        let hashes: Vec<_> =
            images.map(|it| (it.path.clone(), warpkit_import::sha256(&it.bytes))).collect();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, hash) in &hashes {
            ensure!(
                known.get(path).is_none_or(|other| other == hash),
                "another model has a different image called {path}. Extract this one to its own folder"
            );
        }
        files.retain(|file| !known.contains_key(&file.path));
        known.extend(hashes);
        Ok(files)
    }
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
    /// The names given to assets other than records, in lower case, each with its last number.
    stems: HashMap<String, usize>,
}

impl Namer<'_> {
    /// Gives `None` for a record that already has a path.
    fn name(&mut self, item: &Item) -> Result<Option<String>> {
        let kind = kind_of(&item.asset);
        let stem = kind.stem(self.source)?;
        if let Asset::Record(key) = item.asset {
            return Ok(self.records.insert(key).then_some(stem));
        }
        Ok(Some(match kind.stored(self.source) {
            // An effect is named after its main record, which is being extracted too.
            Ok(Stored::Record(key)) if item.asset.is_effect() && self.records.contains(&key) => {
                format!("{stem}_{}", item.asset)
            }
            _ => self.numbered(stem),
        }))
    }

    /// The stem itself if it is free, or else with `_2`, `_3` and so on.
    fn numbered(&mut self, stem: String) -> String {
        let (key, mut name) = (stem.to_lowercase(), stem.clone());
        let mut number = self.stems.get(&key).copied().unwrap_or(1);
        while self.stems.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        if number > 1 {
            self.source
                .note("some files would share a name, so the later ones end in _2, _3 and so on");
        }
        self.stems.insert(name.to_lowercase(), 1);
        self.stems.insert(key, number);
        name
    }
}
