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

mod depfile;
mod destination;
mod manifest;
mod waves;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use warpkit_import::{Detail, Source, sha256};

pub use manifest::{Manifest, Product};

use self::destination::Destination;
use self::waves::WaveFiles;
use crate::assets::{Failure, File, Item, Request};
use crate::files::batch::Progress;
use crate::files::output::Output;
use crate::files::output::{Staged, resolved};
use crate::files::ownership::{Folder, Proof};
use crate::files::{batch, text};
use crate::suite::config::Config;
use crate::suite::config::{AssetEntry, Sources, TimelineEntry, ensure_known, is_fault_of_data};

/// Where a build writes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The folder to write in, in place of the config's `output`.
    pub folder: Option<PathBuf>,
    /// A file for a rule that tells make or ninja what the manifest depends on.
    pub depfile: Option<PathBuf>,
}

/// What a build did.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Built {
    /// The folder that it wrote in.
    #[serde(serialize_with = "crate::files::text::path")]
    pub folder: PathBuf,
    /// The manifest as it now stands.
    pub manifest: Manifest,
    /// The files that changed, as the manifest names them.
    pub written: Vec<String>,
    /// The stale files that it removed, as the old manifest named them.
    pub removed: Vec<String>,
    /// The assets that could not be made. If there are any, no file was changed.
    pub failures: Vec<Failure>,
    /// Remarks for the user.
    pub notes: Vec<String>,
    /// The files that the result depends on.
    #[serde(serialize_with = "crate::files::text::paths")]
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
    let jobs = entries
        .iter()
        .map(|entry| Job::open(config, entry, &sources))
        .collect::<Result<Vec<_>>>()?;
    let output = config.output().and_sparing(sources.inputs());
    let destination = Destination::open(config, &folder, output.clone())?;
    ensure!(
        !entries.is_empty() || !destination.old.assets.is_empty(),
        "{} names no asset. Add an `[[asset]]` with a `name` and an `asset`",
        config.path.display()
    );
    let made = make_all(&jobs, &destination, progress)?;

    let mut built =
        Built { folder, notes: sources.take_notes(), inputs: sources.inputs(), ..Built::default() };
    built.variables = config.stored.sources.keys().map(|name| sources.variable(name)).collect();
    built.manifest = Manifest { version: Manifest::VERSION, assets: destination.others.clone() };
    let mut staged = Vec::new();
    for Made { products, failure, notes } in made {
        built.failures.extend(failure);
        built.notes.extend(notes);
        for (product, change) in products {
            staged.extend(change.map(|change| (product.file.clone(), change)));
            built.manifest.assets.push(product);
        }
    }
    if !built.failures.is_empty() {
        return Ok(Built { manifest: destination.old, ..built });
    }
    // Whichever config builds last, the manifest comes out the same.
    built.manifest.assets.sort_by(|a, b| a.config.cmp(&b.config));
    staged.sort_by(|a, b| a.0.cmp(&b.0));
    let depfile =
        options.depfile.as_deref().map(|path| stage_depfile(path, &built, output)).transpose()?;
    let manifest = destination.folder.stage(
        Manifest::FILE_NAME,
        Proof::Parsed,
        &text::json(&built.manifest)?,
    )?;
    for (file, change) in staged {
        change.commit()?;
        built.written.push(file);
    }
    // The manifest goes last, so that a run that is killed before it still knows what is stale.
    destination.remove_stale(&mut built)?;
    depfile.flatten().into_iter().chain(manifest).try_for_each(Staged::commit)?;
    if options.depfile.is_some() {
        depfile::mark_up_to_date(&built.folder.join(Manifest::FILE_NAME), &built.inputs)?;
    }
    Ok(built)
}

fn stage_depfile(path: &Path, built: &Built, output: Output) -> Result<Option<Staged>> {
    let (real, files) =
        (resolved(path), built.manifest.assets.iter().map(|product| product.file.as_str()));
    ensure!(
        files.chain([Manifest::FILE_NAME]).all(|file| resolved(&built.folder.join(file)) != real),
        "{} is one of the build's files. Choose another depfile",
        path.display()
    );
    let (folder, name) =
        path.parent().zip(path.file_name()).context("the depfile needs a file's name")?;
    let rule = depfile::rule(&built.folder.join(Manifest::FILE_NAME), &built.inputs)?;
    Folder::new(folder, output).stage(name, Proof::Depfile, &rule)
}

/// The result of making one asset.
#[derive(Default)]
struct Made {
    products: Vec<(Product, Option<Staged>)>,
    failure: Option<Failure>,
    notes: Vec<String>,
}

/// Cue sheets name the waves that the other assets give, so they are made afterwards.
fn make_all(jobs: &[Job], destination: &Destination, progress: Progress) -> Result<Vec<Made>> {
    let mut waves = WaveFiles::default();
    let mut made = batch::try_map(jobs, progress, |job| match job.entry.timeline() {
        Some(_) => Ok(Made::default()),
        None => job.make(destination, &waves),
    })?;
    for (job, made) in jobs.iter().zip(&made) {
        made.products.iter().for_each(|(product, _)| waves.add(job.source, product));
    }
    for (job, made) in jobs.iter().zip(&mut made) {
        if job.entry.timeline().is_some() {
            *made = job.make(destination, &waves)?;
        }
    }
    Ok(made)
}

/// An asset of the config, with its source opened.
struct Job<'a> {
    config: &'a Config,
    entry: &'a AssetEntry,
    source: Option<&'a Source>,
}

/// A file, with what it was made from.
struct Converted {
    file: File,
    sources: Vec<String>,
    images: Detail,
}

impl<'a> Job<'a> {
    fn open(config: &'a Config, entry: &'a AssetEntry, sources: &'a Sources) -> Result<Self> {
        let source = match entry.timeline() {
            Some(timeline) => timeline.open(config, sources)?,
            None => Some(sources.get(entry.source.as_deref())?),
        };
        Ok(Self { config, entry, source })
    }

    fn make(&self, destination: &Destination, waves: &WaveFiles) -> Result<Made> {
        self.convert_and_stage(destination, waves).with_context(|| {
            format!("{}: asset {:?}", self.config.path.display(), self.entry.name.0)
        })
    }

    fn convert_and_stage(&self, destination: &Destination, waves: &WaveFiles) -> Result<Made> {
        let (name, mut made) = (&self.entry.name.0, Made::default());
        let converted = match self.entry.timeline() {
            Some(timeline) => match self.cue_sheet(&timeline, waves, &mut made.notes) {
                Err(mistake) if !is_fault_of_data(&mistake) => return Err(mistake),
                other => other,
            },
            None => {
                self.ensure_request_is_valid()?;
                self.convert()
            }
        };
        let files = match Failure::catch(name, converted)? {
            Ok(files) => files,
            Err(failure) => return Ok(Made { failure: Some(failure), ..made }),
        };
        for Converted { file, sources, images } in files {
            let (config, sha256) = (Some(destination.maker.clone()), sha256(&file.bytes));
            let mut product = Product {
                name: name.clone(),
                file: file.path,
                sources,
                images,
                sha256,
                config,
                adopted: false,
            };
            let change = destination.stage(&mut product, &file.bytes)?;
            made.products.push((product, change));
        }
        Ok(made)
    }

    fn source_and_asset(&self) -> Result<(&Source, &String)> {
        self.source.zip(self.entry.asset.as_ref()).context("it needs a source and an `asset`")
    }

    /// A mistake in the config stops the build, where bad data fails one asset.
    fn ensure_request_is_valid(&self) -> Result<()> {
        let ((source, name), how) = (self.source_and_asset()?, self.entry.conversion());
        ensure_known(source, [name].into_iter().chain(how.clips.iter().flatten()))?;
        source.asset(name).map_or(Ok(()), |asset| Item::check_choices(source, &[asset], &how))
    }

    fn cue_sheet(
        &self,
        timeline: &TimelineEntry,
        waves: &WaveFiles,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Converted>> {
        let (name, how) = (&self.entry.name.0, self.entry.conversion());
        let (mut sheet, provenance) = timeline.run(self.config, self.source)?;
        waves.name_in(self.source, &mut sheet);
        if !how.formats.is_empty() || how.clips.is_some() {
            sheet.notes.push("`format` and `clips` have no effect on a timeline".into());
        }
        if how.model_options().has_clothes() {
            sheet.notes.push("`wear` and `palette` have no effect on a timeline".into());
        }
        notes.extend(sheet.notes.iter().map(|note| format!("asset {name:?}: {note}")));
        Ok(vec![Converted {
            file: File { path: format!("{name}.json"), bytes: text::json(&sheet)? },
            sources: provenance.names(),
            images: self.source.map(|source| source.options().images).unwrap_or_default(),
        }])
    }

    fn convert(&self) -> Result<Vec<Converted>> {
        let ((source, asset), how, name) =
            (self.source_and_asset()?, self.entry.conversion(), &self.entry.name.0);
        let mut files = Vec::new();
        for item in Item::all_of(source, &source.asset(asset)?, &how) {
            let (mut item, mut request) = (item?, Request::new(source, how.model_options()));
            item.decodes_on_request = true;
            let stem = item.role.as_ref().map_or(name.clone(), |role| {
                format!("{name}_{}", crate::files::names::portable(role))
            });
            for file in item.export(&mut request, &stem, &how)? {
                files.push(Converted {
                    file,
                    sources: request.reader.provenance().names(),
                    images: request.reader.images_taken(),
                });
            }
        }
        Ok(files)
    }
}
