//! `warpkit.toml`. docs/warpkit-toml.md describes every key.

mod entries;
mod mistake;
mod neighbours;
mod sources;
mod timed;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use warpkit_compare::Rules;

pub(crate) use entries::{AssetEntry, CaseEntry};
pub(crate) use mistake::{ensure_known, is_fault_of_data};
pub(crate) use neighbours::Neighbours;
pub(crate) use sources::{SourceEntry, Sources};
pub(crate) use timed::TimelineEntry;
pub(crate) use values::{Name, RelativeName, Set, UserPath};

use crate::files::output::Output;
use crate::files::output::resolved;
use crate::files::{listing, text};

pub(crate) const FORMAT_VERSION: u32 = 1;

/// The project file, `warpkit.toml`. Its paths are relative to it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stored {
    /// The version of this format.
    #[serde(rename = "version")]
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    _version: u32,
    /// The folder of the goldens. The default is `goldens`.
    goldens: Option<UserPath>,
    /// The games' data, by name.
    #[serde(default)]
    pub sources: BTreeMap<String, SourceEntry>,
    /// What `check` compares and `accept` saves.
    #[serde(default, rename = "case")]
    pub cases: Vec<CaseEntry>,
    /// The folder that `build` writes to. The default is `assets`.
    output: Option<UserPath>,
    /// What `build` writes.
    #[serde(default, rename = "asset")]
    pub assets: Vec<AssetEntry>,
}

/// A loaded `warpkit.toml`.
#[derive(Debug)]
pub struct Config {
    pub(crate) path: PathBuf,
    pub(crate) stored: Stored,
    overrides: BTreeMap<String, PathBuf>,
    /// Takes the place of each case's own `offset`.
    pub(crate) offset: Option<i32>,
}

impl Config {
    /// Reads a config. A folder stands for the `warpkit.toml` in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = Self::file_at(path.as_ref());
        ensure!(
            path.exists(),
            "{} is not there. Name one with -c; `warpkit demo` writes one to start from",
            path.display()
        );
        Self::of_text(path.clone(), &text::read_toml(&path)?)
            .with_context(|| path.display().to_string())
    }

    fn file_at(path: &Path) -> PathBuf {
        if path.is_dir() { path.join("warpkit.toml") } else { path.into() }
    }

    /// As [`Config::report_folder`], for a config that may not load.
    pub fn report_folder_of(path: impl AsRef<Path>) -> PathBuf {
        text::beside(&Self::file_at(path.as_ref()), "warpkit-report")
    }

    /// Whether it has a source of this name.
    pub fn has_source(&self, name: &str) -> bool {
        self.stored.sources.contains_key(name)
    }

    fn parse(text: &str) -> Result<Stored> {
        let stored: Stored = text::versioned_toml(text, FORMAT_VERSION)?;
        ensure_distinct("case", stored.cases.iter().map(|case| &case.name.0))?;
        ensure_distinct("asset", stored.assets.iter().map(|asset| &asset.name.0))?;
        for case in &stored.cases {
            case.validate().with_context(|| format!("case {:?}", case.name.0))?;
        }
        for asset in &stored.assets {
            asset.validate().with_context(|| format!("asset {:?}", asset.name.0))?;
        }
        Ok(stored)
    }

    /// Its paths are relative to `path`, which need not be there.
    pub(crate) fn of_text(path: PathBuf, text: &str) -> Result<Self> {
        Ok(Self { path, stored: Self::parse(text)?, overrides: BTreeMap::new(), offset: None })
    }

    /// Takes a source from another place. The name can be left out if there is one source.
    pub fn override_source(&mut self, name: Option<&str>, path: impl Into<PathBuf>) -> Result<()> {
        let name = self.source_name(name)?.to_owned();
        self.overrides.insert(name, path.into());
        Ok(())
    }

    /// Sets the frame offset of every case that has `actual` frames or `captures`.
    pub fn override_offset(&mut self, offset: i32) {
        self.offset = Some(offset);
    }

    /// Where `check` puts its report unless it is told otherwise.
    pub fn report_folder(&self) -> PathBuf {
        Self::report_folder_of(&self.path)
    }

    pub(crate) fn source_name(&self, name: Option<&str>) -> Result<&str> {
        let known: Vec<&str> = self.stored.sources.keys().map(String::as_str).collect();
        if let Some(found) =
            known.iter().find(|&&own| name.map_or(known.len() == 1, |name| name == own))
        {
            return Ok(found);
        }
        match (name, &known[..]) {
            (_, []) => {
                bail!("{} names no source. Add `[sources.game]` with a `path`", self.path.display())
            }
            (Some(name), _) => {
                bail!("{} has no source {name:?}; expected one of {known:?}", self.path.display())
            }
            (None, _) => {
                bail!("{} has several sources, so name one of {known:?}", self.path.display())
            }
        }
    }

    pub(crate) fn resolve(&self, path: &UserPath) -> PathBuf {
        text::beside(&self.path, &path.0)
    }

    pub(crate) fn output_folder(&self) -> PathBuf {
        text::beside(&self.path, self.stored.output.as_ref().map_or("assets", |path| &path.0))
    }

    pub(crate) fn goldens(&self) -> PathBuf {
        text::beside(&self.path, self.stored.goldens.as_ref().map_or("goldens", |path| &path.0))
    }

    /// An output that spares the config and the paths that it names as inputs. It does not look inside a source.
    pub fn output(&self) -> Output {
        let named = self.inputs_of_cases();
        let pictures =
            named.iter().filter_map(|path| listing::pictures(path, &mut Vec::new()).ok()).flatten();
        Output::default()
            .and_sparing(pictures.map(|(_, path)| path))
            .and_sparing(named.iter().chain([&self.path]))
            .and_sparing(Sources::new(self).paths())
    }

    /// The files and folders that its cases read, apart from sources and goldens.
    pub(crate) fn inputs_of_cases(&self) -> BTreeSet<PathBuf> {
        let named = self.stored.cases.iter().flat_map(CaseEntry::inputs);
        named.map(|path| resolved(&self.resolve(path))).collect()
    }

    pub(crate) fn rules(&self, case: &CaseEntry) -> Result<Rules> {
        let mut rules = Rules::default();
        (rules.tolerance, rules.region.crop, rules.region.masks) =
            (case.tolerance, case.crop, case.masks.clone());
        rules.ignore_alpha = case.ignores_alpha();
        rules.region.mask_image = case
            .mask_image
            .as_ref()
            .map(|path| warpkit_compare::load(&self.resolve(path)))
            .transpose()?;
        Ok(rules)
    }
}

/// Letter case is ignored, since names become files.
fn ensure_distinct<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for name in names {
        ensure!(seen.insert(name.to_lowercase()), "the {what} name {name:?} is used twice");
    }
    Ok(())
}
