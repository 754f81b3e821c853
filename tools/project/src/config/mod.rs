//! `warpkit.toml`. docs/warpkit-toml.md describes every key.

mod sources;
mod timed;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use warpkit_compare::{Rect, Rules, Tolerance};

pub(crate) use sources::{SourceEntry, Sources};
pub(crate) use timed::TimelineEntry;
pub(crate) use values::{Name, RelativeName, Set, UserPath};

use crate::render::{Canvas, Size, parse_frames};
use crate::{Conversion, Format, Output, pairs, text};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    goldens: Option<UserPath>,
    #[serde(default)]
    pub sources: BTreeMap<String, SourceEntry>,
    #[serde(default, rename = "case")]
    pub cases: Vec<CaseEntry>,
    output: Option<UserPath>,
    #[serde(default, rename = "asset")]
    pub assets: Vec<AssetEntry>,
}

/// Something for `build` to write.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AssetEntry {
    pub name: RelativeName,
    pub source: Option<String>,
    pub asset: Option<String>,
    #[serde(default)]
    timeline: bool,
    pub scenario: Option<UserPath>,
    fps: Option<f64>,
    format: Option<Format>,
    clips: Option<Vec<String>>,
    #[serde(default)]
    set: Set,
}

impl AssetEntry {
    fn validate(&self) -> Result<()> {
        match self.timeline() {
            Some(timeline) => timeline.validate(),
            None if self.fps.is_some() => bail!("`fps` is for a timeline: add `timeline = true`"),
            None => self.asset.as_ref().map(drop).context("it needs an `asset`, or a `scenario`"),
        }
    }

    pub fn timeline(&self) -> Option<TimelineEntry<'_>> {
        let Self { source, asset, scenario, set, fps, .. } = self;
        (self.timeline || scenario.is_some()).then_some(TimelineEntry {
            source: source.as_deref(),
            asset: asset.as_deref(),
            scenario: scenario.as_ref(),
            set,
            fps: *fps,
        })
    }

    pub fn conversion(&self) -> Conversion {
        Conversion {
            formats: self.format.into_iter().collect(),
            clips: self.clips.clone(),
            set: self.set.pairs(),
        }
    }
}

/// A golden case.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CaseEntry {
    pub name: Name,
    pub description: Option<String>,
    pub source: Option<String>,
    pub asset: Option<String>,
    pub size: Option<Size>,
    pub samples: Option<u32>,
    pub times: Option<Vec<f64>>,
    pub fps: Option<f64>,
    pub frames: Option<String>,
    #[serde(default)]
    pub set: Set,
    pub clips: Option<Vec<String>>,
    pub backdrop: Option<UserPath>,
    pub world: Option<String>,
    #[serde(default)]
    timeline: bool,
    scenario: Option<UserPath>,
    pub actual: Option<UserPath>,
    pub captures: Option<UserPath>,
    #[serde(default)]
    tolerance: Tolerance,
    crop: Option<Rect>,
    #[serde(default)]
    masks: Vec<Rect>,
    mask_image: Option<UserPath>,
}

impl CaseEntry {
    pub fn timeline(&self) -> Option<TimelineEntry<'_>> {
        let Self { source, asset, scenario, set, fps, .. } = self;
        (self.timeline || scenario.is_some()).then_some(TimelineEntry {
            source: source.as_deref(),
            asset: asset.as_deref(),
            scenario: scenario.as_ref(),
            set,
            fps: *fps,
        })
    }

    fn validate(&self) -> Result<()> {
        if let Some(timeline) = self.timeline() {
            ensure!(
                self.actual.is_none() && self.captures.is_none(),
                "a timeline has no `actual` or `captures`. `timeline --check` reads a client's trace"
            );
            return timeline.validate();
        }
        ensure!(
            self.asset.is_some() || self.actual.is_some(),
            "it needs an `asset` to draw, or an `actual` folder of frames"
        );
        ensure!(
            self.times.is_none() || (self.fps.is_none() && self.frames.is_none()),
            "give `times`, or `fps` and `frames`, but not both"
        );
        ensure!(
            self.times.is_none() || self.set.pairs().iter().all(|(name, _)| name != "time"),
            "give `times`, or `time` in `set`, but not both"
        );
        ensure!(self.asset.is_some() || self.set == Set::default(), "`set` needs an `asset`");
        self.frames.as_deref().map(parse_frames).transpose()?;
        Canvas::new(self.size.unwrap_or_default(), self.samples.unwrap_or(1))?;
        self.tolerance.validate().map_err(anyhow::Error::msg)
    }

    /// A hash of the keys that decide its frames. One that is left out plays no part, so a later
    /// release's new keys do not change it.
    pub fn definition(&self) -> String {
        let path = |path: &Option<UserPath>| path.as_ref().map(|path| path.0.clone());
        let mut keys = serde_json::json!({
            "asset": self.asset, "size": self.size, "samples": self.samples, "times": self.times,
            "fps": self.fps, "frames": self.frames, "set": self.set.pairs(), "clips": self.clips,
            "world": self.world, "backdrop": path(&self.backdrop), "scenario": path(&self.scenario),
        });
        keys.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        warpkit_import::sha256(keys.to_string().as_bytes())
    }

    /// The files and folders that it only reads.
    pub fn inputs(&self) -> impl Iterator<Item = &UserPath> {
        [&self.backdrop, &self.actual, &self.captures, &self.mask_image, &self.scenario]
            .into_iter()
            .flatten()
    }
}

/// A loaded `warpkit.toml`.
#[derive(Debug)]
pub struct Config {
    pub(crate) path: PathBuf,
    pub(crate) stored: Stored,
    overrides: BTreeMap<String, PathBuf>,
}

impl Config {
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join("warpkit.toml") } else { path.into() };
        ensure!(
            path.exists(),
            "{} is not there. Name one with -c; `warpkit demo` writes one to start from",
            path.display()
        );
        Self::of_text(path.clone(), &text::read_toml(&path)?)
            .with_context(|| path.display().to_string())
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
        Ok(Self { path, stored: Self::parse(text)?, overrides: BTreeMap::new() })
    }

    /// Takes a source from another place. The name can be left out if there is one source.
    pub fn override_source(&mut self, name: Option<&str>, path: impl Into<PathBuf>) -> Result<()> {
        let name = self.source_name(name)?.to_owned();
        self.overrides.insert(name, path.into());
        Ok(())
    }

    /// Where `check` puts its report unless it is told otherwise.
    pub fn report_folder(&self) -> PathBuf {
        text::beside(&self.path, "warpkit-report")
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

    /// Spares the config and the paths that it names as inputs. It does not look inside a source.
    pub fn output(&self) -> Output {
        let named = self.stored.cases.iter().flat_map(CaseEntry::inputs);
        let named: BTreeSet<PathBuf> = named.map(|path| self.resolve(path)).collect();
        let pictures = named.iter().filter_map(|path| pairs::pictures(path).ok()).flatten();
        Output::default()
            .and_sparing(pictures.map(|(_, path)| path))
            .and_sparing(named.iter().chain([&self.path]))
            .and_sparing(Sources::new(self).paths())
    }

    pub(crate) fn rules(&self, case: &CaseEntry) -> Result<Rules> {
        let mut rules = Rules::default();
        (rules.tolerance, rules.region.crop, rules.region.masks) =
            (case.tolerance, case.crop, case.masks.clone());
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
