//! The sources that a `warpkit.toml` names. Each is opened when it is first needed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::TempDir;
use warpkit_import::{Detail, Options, Source};

use super::{Config, UserPath};

/// A game's data.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SourceEntry {
    /// A game's folder, or one file.
    path: Option<UserPath>,
    /// A variable that overrides the path.
    env: Option<String>,
    /// Whether it is the sample data, which is then generated in a temporary folder.
    #[serde(default)]
    sample: bool,
    /// Which image to take where a texture has two.
    #[serde(default)]
    images: Detail,
    /// The time of day whose materials a pod's models get.
    time_of_day: Option<String>,
    /// The level of detail of a pod's models, where 0 is the finest.
    #[serde(default)]
    lod: usize,
    /// A file that overrides the ids of Division chunks.
    tags: Option<UserPath>,
}

pub(crate) struct Sources<'a> {
    config: &'a Config,
    /// A source is dropped before the folder that it maps.
    opened: BTreeMap<&'a str, OnceLock<(Source, Option<TempDir>)>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(config: &'a Config) -> Self {
        Self {
            config,
            opened: config
                .stored
                .sources
                .keys()
                .map(|name| (name.as_str(), OnceLock::new()))
                .collect(),
        }
    }

    pub(crate) fn get(&self, name: Option<&str>) -> Result<&Source> {
        let name = self.config.source_name(name)?;
        if let Some((source, _)) = self.opened[name].get() {
            return Ok(source);
        }
        let opened = self.open(name).with_context(|| {
            format!(
                "cannot open the source {name:?} (--source {name}=PATH or {} overrides its path)",
                self.variable(name)
            )
        })?;
        Ok(&self.opened[name].get_or_init(|| opened).0)
    }

    /// The config, and the files of every source that has been opened, unless it is the sample.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let lasting = self
            .opened
            .values()
            .filter_map(|slot| slot.get().filter(|(_, scratch)| scratch.is_none()));
        let tags = self
            .config
            .stored
            .sources
            .values()
            .filter_map(|entry| Some(self.config.resolve(entry.tags.as_ref()?)));
        let scenarios = self
            .config
            .stored
            .assets
            .iter()
            .filter_map(|entry| Some(self.config.resolve(entry.scenario.as_ref()?)));
        let files = lasting.flat_map(|(source, _)| source.files()).map(PathBuf::from);
        [self.config.path.clone()].into_iter().chain(tags).chain(scenarios).chain(files).collect()
    }

    pub(crate) fn take_notes(&self) -> Vec<String> {
        self.in_use().flat_map(Source::take_notes).collect()
    }

    pub(crate) fn in_use(&self) -> impl Iterator<Item = &Source> {
        self.opened.values().filter_map(|slot| Some(&slot.get()?.0))
    }

    pub(crate) fn variable(&self, name: &str) -> String {
        let default = || {
            format!(
                "WARPKIT_SOURCE_{}",
                name.to_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
            )
        };
        self.config.stored.sources[name].env.clone().unwrap_or_else(default)
    }

    /// Where each source is, opened or not.
    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.opened.keys().filter_map(|name| self.path(name))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        let stated = &self.config.stored.sources[name].path;
        self.overriding_path(name).or(stated.as_ref().map(|path| self.config.resolve(path)))
    }

    /// The place that a flag or a variable gives in place of the config's.
    pub(crate) fn overriding_path(&self, name: &str) -> Option<PathBuf> {
        let from_environment = || {
            std::env::var_os(self.variable(name)).filter(|path| !path.is_empty()).map(PathBuf::from)
        };
        self.config.overrides.get(name).cloned().or_else(from_environment)
    }

    fn open(&self, name: &str) -> Result<(Source, Option<TempDir>)> {
        let (config, entry) = (self.config, &self.config.stored.sources[name]);
        let mut options = Options::default();
        (options.images, options.time_of_day, options.lod) =
            (entry.images, entry.time_of_day.clone(), entry.lod);
        options.tags = entry
            .tags
            .as_ref()
            .map(|tags| crate::files::text::load_tags(&config.resolve(tags)))
            .transpose()?
            .unwrap_or_default();
        let path = self.path(name);
        if path.is_none() && entry.sample {
            let folder = crate::files::output::scratch_folder()?;
            crate::data::sample::write_sample(folder.path())?;
            return Ok((Source::open(folder.path(), options)?, Some(folder)));
        }
        Ok((Source::open(path.context("it has no `path`")?, options)?, None))
    }
}
