//! The `[[asset]]` and `[[case]]` tables.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use warpkit_compare::{Rect, Tolerance};

use super::{Name, RelativeName, Set, TimelineEntry, UserPath};
use crate::render::{Canvas, Size, parse_frames};
use crate::{Conversion, Format};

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
    /// The window that a timeline's view distances are worked out for.
    pub size: Option<Size>,
    format: Option<Format>,
    clips: Option<Vec<String>>,
    #[serde(default)]
    set: Set,
}

impl AssetEntry {
    pub(super) fn validate(&self) -> Result<()> {
        match self.timeline() {
            Some(timeline) => timeline.validate(),
            None if self.fps.is_some() => bail!("`fps` is for a timeline: add `timeline = true`"),
            None if self.size.is_some() => bail!("`size` is for a timeline: add `timeline = true`"),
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
    pub(super) tolerance: Tolerance,
    pub(super) crop: Option<Rect>,
    #[serde(default)]
    pub(super) masks: Vec<Rect>,
    pub(super) mask_image: Option<UserPath>,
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

    pub(super) fn validate(&self) -> Result<()> {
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
