//! The assets of `warpkit.toml`, under the user's names, for a runtime's build.
//!
//! From a `build.rs`:
//!
//! ```no_run
//! use warpkit_project::Config;
//! use warpkit_project::build::{BuildOptions, build};
//!
//! let mut options = BuildOptions::default();
//! options.folder = std::env::var_os("OUT_DIR").map(Into::into);
//! let built = build(&Config::load("warpkit.toml")?, &options, &|_, _| ())?;
//! assert!(built.failures.is_empty(), "{:#?}", built.failures);
//! print!("{}", built.cargo_directives());
//! # Ok::<(), warpkit_project::Error>(())
//! ```

mod manifest;
mod waves;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use warpkit_import::{Source, sha256};

pub use manifest::{Manifest, Product};

use self::waves::WaveFiles;
use crate::config::{AssetEntry, Sources};
use crate::content::{Content, File};
use crate::item::Item;
use crate::output::{Staged, resolved};
use crate::{Config, Failure, Output, Progress, batch, text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildOptions {
    /// In place of the config's `output`.
    pub folder: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Built {
    #[serde(serialize_with = "crate::text::path")]
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// The files that changed, as the manifest names them.
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// If there are any, nothing was changed.
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
    #[serde(serialize_with = "crate::text::paths")]
    pub inputs: Vec<PathBuf>,
    /// The environment variables that can override a source.
    pub variables: Vec<String>,
}

impl Built {
    /// The lines that make Cargo run a build script again when an input changes.
    pub fn cargo_directives(&self) -> String {
        let files =
            self.inputs.iter().map(|path| format!("cargo::rerun-if-changed={}\n", path.display()));
        files
            .chain(
                self.variables.iter().map(|name| format!("cargo::rerun-if-env-changed={name}\n")),
            )
            .collect()
    }
}

/// Makes every file before it replaces any, and leaves alone those whose bytes are right.
pub fn build(config: &Config, options: &BuildOptions, progress: Progress) -> Result<Built> {
    let (entries, sources) = (&config.stored.assets, Sources::new(config));
    let folder = options.folder.clone().unwrap_or_else(|| config.output_folder());
    let manifest_path = folder.join(Manifest::FILE_NAME);
    let old = Manifest::load(&manifest_path)?;
    ensure!(
        !entries.is_empty() || !old.assets.is_empty(),
        "{} names no asset. Add an `[[asset]]` with a `name` and an `asset`",
        config.path.display()
    );
    let jobs = entries.iter().map(|entry| match entry.timeline() {
        Some(timeline) => Ok((entry, timeline.open(config, &sources)?)),
        None => Ok((entry, Some(sources.get(entry.source.as_deref())?))),
    });
    let jobs: Vec<_> = jobs.collect::<Result<_>>()?;
    let output = config.output().and_sparing(sources.inputs());
    let notes = Mutex::default();
    let site = Site { folder: &folder, old: &old, output, claimed: Mutex::default() };
    let make = |&(entry, source): &Job, waves: &WaveFiles| {
        site.make(entry, source, convert(config, entry, source, waves, &notes))
            .with_context(|| format!("{}: asset {:?}", config.path.display(), entry.name.0))
    };
    // Cue sheets name the waves that the other assets give, so they are made afterwards.
    let no_waves = WaveFiles::default();
    let mut made = batch::try_map(&jobs, progress, |job| match job.0.timeline() {
        Some(_) => Ok(Ok(Vec::new())),
        None => make(job, &no_waves),
    })?;
    let mut waves = WaveFiles::default();
    for (&(_, source), products) in jobs.iter().zip(&made) {
        products.iter().flatten().for_each(|(product, _)| waves.add(source, product));
    }
    for (job, outcome) in jobs.iter().zip(&mut made) {
        if job.0.timeline().is_some() {
            *outcome = make(job, &waves)?;
        }
    }

    let mut built = Built {
        folder: folder.clone(),
        notes: sources.take_notes(),
        inputs: sources.inputs(),
        ..Built::default()
    };
    built.notes.extend(notes.into_inner().unwrap_or_else(PoisonError::into_inner));
    built.variables = config.stored.sources.keys().map(|name| sources.variable(name)).collect();
    built.manifest.version = Manifest::VERSION;
    let mut staged = Vec::new();
    for outcome in made {
        match outcome {
            Ok(products) => {
                for (product, change) in products {
                    staged.extend(change.map(|change| (product.file.clone(), change)));
                    built.manifest.assets.push(product);
                }
            }
            Err(failure) => built.failures.push(failure),
        }
    }
    if !built.failures.is_empty() {
        return Ok(Built { manifest: old.clone(), ..built });
    }
    if let Some(depfile) = &options.depfile {
        let files = built.manifest.assets.iter().map(|product| product.file.as_str());
        let real = resolved(depfile);
        ensure!(
            files.chain([Manifest::FILE_NAME]).all(|file| resolved(&folder.join(file)) != real),
            "{} is one of the build's files. Choose another depfile",
            depfile.display()
        );
    }
    staged.sort_by(|a, b| a.0.cmp(&b.0));
    let manifest = site.stage_if_changed(&manifest_path, &text::json(&built.manifest)?)?;
    let rule = manifest::depfile(&manifest_path, &built.inputs);
    let depfile = options
        .depfile
        .as_ref()
        .map(|path| site.stage_if_changed(path, rule.as_bytes()))
        .transpose()?;
    for (file, change) in staged {
        change.commit()?;
        built.written.push(file);
    }
    // The manifest goes last, so that a run that is killed before it still knows what is stale.
    site.remove_stale(&mut built)?;
    depfile.flatten().into_iter().chain(manifest).try_for_each(Staged::commit)?;
    Ok(built)
}

/// The folder that is being built in.
struct Site<'a> {
    folder: &'a Path,
    old: &'a Manifest,
    output: Output,
    /// Each new file's hash, by its path in lower case.
    claimed: Mutex<BTreeMap<String, String>>,
}

type Job<'a> = (&'a AssetEntry, Option<&'a Source>);
type Made = Vec<(Product, Option<Staged>)>;

impl Site<'_> {
    fn make(
        &self,
        entry: &AssetEntry,
        source: Option<&Source>,
        files: Result<Vec<(File, Vec<String>)>>,
    ) -> Result<Result<Made, Failure>> {
        let files = match Failure::catch(&entry.name.0, files)? {
            Ok(files) => files,
            Err(failure) => return Ok(Err(failure)),
        };
        let place = |(File { path, bytes }, sources): (File, Vec<String>)| {
            let product = Product {
                name: entry.name.0.clone(),
                file: path,
                sources,
                images: source.map(|source| source.options().images).unwrap_or_default(),
                sha256: sha256(&bytes),
            };
            let change = self.stage(&product, &bytes)?;
            Ok((product, change))
        };
        files.into_iter().map(place).collect::<Result<_>>().map(Ok)
    }

    fn stage(
        &self,
        Product { file, sha256, .. }: &Product,
        bytes: &[u8],
    ) -> Result<Option<Staged>> {
        ensure!(
            !file.eq_ignore_ascii_case(Manifest::FILE_NAME),
            "{file} is the build's own. Choose another name"
        );
        let earlier = self
            .claimed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(file.to_lowercase(), sha256.clone());
        match earlier {
            Some(other) if other == *sha256 => return Ok(None),
            Some(_) => bail!("another asset also gives a {file}, with other content. Rename one"),
            None => {}
        }
        let path = self.folder.join(file);
        let change = self.stage_if_changed(&path, bytes)?;
        ensure!(
            change.is_none()
                || !path.exists()
                || self.old.assets.iter().any(|old| old.file.eq_ignore_ascii_case(file)),
            "{} is there, and no build wrote it. Remove it, or choose another name",
            path.display()
        );
        Ok(change)
    }

    fn stage_if_changed(&self, path: &Path, bytes: &[u8]) -> Result<Option<Staged>> {
        let changed = !crate::output::holds(path, bytes);
        changed.then(|| self.output.stage(path, |file| Ok(file.write_all(bytes)?))).transpose()
    }

    fn remove_stale(&self, built: &mut Built) -> Result<()> {
        let claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
        for old in
            self.old.assets.iter().filter(|old| !claimed.contains_key(&old.file.to_lowercase()))
        {
            let path = self.folder.join(&old.file);
            match std::fs::read(&path) {
                Ok(bytes) if sha256(&bytes) == old.sha256 => {
                    self.output.remove(&path)?;
                    built.removed.push(old.file.clone());
                }
                Ok(_) => built.notes.push(format!(
                    "{} is stale, but was changed since it was built, so it stays",
                    path.display()
                )),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// Each file, with the names of what it was made from.
fn convert(
    config: &Config,
    entry: &AssetEntry,
    source: Option<&Source>,
    waves: &WaveFiles,
    notes: &Mutex<Vec<String>>,
) -> Result<Vec<(File, Vec<String>)>> {
    let (how, name) = (entry.conversion(), &entry.name.0);
    if let Some(timeline) = entry.timeline() {
        let (mut sheet, provenance) = timeline.run(config, source)?;
        waves.name_in(source, &mut sheet);
        if !how.formats.is_empty() || how.clips.is_some() {
            sheet.notes.push("`format` and `clips` have no effect on a timeline".into());
        }
        let named = sheet.notes.iter().map(|note| format!("asset {name:?}: {note}"));
        notes.lock().unwrap_or_else(PoisonError::into_inner).extend(named);
        return Ok(vec![(
            File { path: format!("{name}.json"), bytes: text::json(&sheet)? },
            provenance.names(),
        )]);
    }
    let (source, asset) =
        source.zip(entry.asset.as_deref()).context("it needs a source and an `asset`")?;
    let asset = source.asset(asset)?;
    how.ensure_suits(source, std::slice::from_ref(&asset))?;
    let mut files = Vec::new();
    for item in Item::all_of(source, &asset, &how) {
        let (item, mut reader) = (item?, source.reader());
        let stem = item.role.as_ref().map_or(name.clone(), |role| format!("{name}_{role}"));
        let encoded =
            Content::import(source, &mut reader, &item, &how)?.encode(source, &stem, &how)?;
        files.extend(encoded.into_iter().map(|file| (file, reader.provenance().names())));
    }
    Ok(files)
}
