//! The `[[asset]]` and `[[case]]` tables.

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use warpkit_compare::report::Against;
use warpkit_compare::{Rect, Tolerance};

use super::values::{Alpha, Standard};
use super::{Name, RelativeName, Set, TimelineEntry, UserPath};
use crate::assets::{Conversion, Format};
use crate::frames::capture::Tone;
use crate::frames::render::{Canvas, Size, ensure_frame_rate, parse_frames};

/// Both tables name a timeline with the same keys. Serde cannot share them as a struct and still
/// refuse unknown keys.
macro_rules! timeline_of_entry {
    () => {
        pub(crate) fn timeline(&self) -> Option<TimelineEntry<'_>> {
            (self.timeline || self.scenario.is_some()).then_some(TimelineEntry {
                source: self.source.as_deref(),
                asset: self.asset.as_deref(),
                scenario: self.scenario.as_ref(),
                set: &self.set,
                fps: self.fps,
                size: self.size,
            })
        }
    };
}

/// Something for `build` to write.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AssetEntry {
    /// The file's path in the output folder, without an extension.
    pub name: RelativeName,
    /// The name of its source, if there are several.
    pub source: Option<String>,
    /// An id, a name, or an effect such as `portal`.
    pub asset: Option<String>,
    /// Whether it is the effect's cue sheet, and not its model or its pictures.
    #[serde(default)]
    timeline: bool,
    /// A scenario file, whose cue sheet is taken in place of an `asset`.
    pub scenario: Option<UserPath>,
    /// A timeline's ticks in a second.
    fps: Option<f64>,
    /// The window that a timeline's view distances are worked out for.
    pub size: Option<Size>,
    /// The form to write in place of the usual GLB, PNG or WAV.
    format: Option<Format>,
    /// Animations and MotionTables for a model to play.
    clips: Option<Vec<String>>,
    /// Garments in order, each as `TABLE[:TEMPLATE[:SHADE]]`.
    wear: Option<Vec<String>>,
    /// The Palette that the garments dye.
    palette: Option<String>,
    /// Values for the parameters, as `--set` would give them.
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

    timeline_of_entry!();

    pub(crate) fn conversion(&self) -> Conversion {
        Conversion {
            formats: self.format.into_iter().collect(),
            clips: self.clips.clone(),
            wear: self.wear.clone().unwrap_or_default(),
            palette: self.palette.clone(),
            set: self.set.pairs(),
        }
    }
}

/// A golden case.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CaseEntry {
    /// The case's folder among the goldens.
    pub name: Name,
    /// A line to show in the report.
    pub description: Option<String>,
    /// The name of its source, if there are several.
    pub source: Option<String>,
    /// What to draw: an id, a name, or an effect such as `portal`.
    pub asset: Option<String>,
    /// The size of the frames. The default is 800x600.
    pub size: Option<Size>,
    /// The number of samples along each side of a pixel, for smooth edges.
    pub samples: Option<u32>,
    /// The times of still pictures, in seconds.
    pub times: Option<Vec<f64>>,
    /// The frames in a second of a sequence.
    pub fps: Option<f64>,
    /// The frames of a sequence, such as `0..12`.
    pub frames: Option<String>,
    /// Values for the parameters, as `--set` would give them.
    #[serde(default)]
    pub set: Set,
    /// Animations and MotionTables for a model to play.
    pub clips: Option<Vec<String>>,
    /// Garments in order, each as `TABLE[:TEMPLATE[:SHADE]]`.
    pub wear: Option<Vec<String>>,
    /// The Palette that the garments dye.
    pub palette: Option<String>,
    /// A picture to show in place of the world around an effect.
    pub backdrop: Option<UserPath>,
    /// The land, dungeon or model around an effect.
    pub world: Option<String>,
    /// Whether it is the effect's cue sheet, and not its model or its pictures.
    #[serde(default)]
    timeline: bool,
    /// A scenario file, whose cue sheet is taken in place of an `asset`.
    scenario: Option<UserPath>,
    /// A folder of your client's frames.
    pub actual: Option<UserPath>,
    /// A picture or a folder of pictures to use as the goldens.
    pub captures: Option<UserPath>,
    /// `reference` compares the `actual` frames with what warpkit draws now.
    against: Option<Standard>,
    /// `ignore` compares colour alone.
    alpha: Option<Alpha>,
    /// Compares actual frame i with expected frame i + `offset`.
    pub offset: Option<i32>,
    /// Where the game's picture lies in a capture, as x, y, width and height.
    pub viewport: Option<Rect>,
    /// How the captures differ in brightness.
    pub tone: Option<Tone>,
    /// How far a frame may differ. Without it, the frames must be equal.
    #[serde(default)]
    pub(super) tolerance: Tolerance,
    /// The rectangle to compare, as x, y, width and height.
    pub(super) crop: Option<Rect>,
    /// Rectangles to leave out.
    #[serde(default)]
    pub(super) masks: Vec<Rect>,
    /// A picture that marks the pixels to leave out.
    pub(super) mask_image: Option<UserPath>,
}

impl CaseEntry {
    timeline_of_entry!();

    pub(super) fn validate(&self) -> Result<()> {
        ensure!(
            self.asset.is_some() || (self.wear.is_none() && self.palette.is_none()),
            "`wear` and `palette` need an `asset`"
        );
        if let Some(timeline) = self.timeline() {
            ensure!(
                self.wear.is_none() && self.palette.is_none(),
                "a timeline has no pictures, so leave out `wear` and `palette`"
            );
            ensure!(
                self.actual.is_none() && self.captures.is_none(),
                "a timeline has no `actual` or `captures`. `timeline --check` reads a client's trace"
            );
            ensure!(self.alpha.is_none(), "a timeline has no pictures, so leave out `alpha`");
            self.validate_comparison()?;
            return timeline.validate();
        }
        self.validate_comparison()?;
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
        self.validate_moments()?;
        self.canvas()?;
        self.tolerance.validate().map_err(anyhow::Error::msg)
    }

    fn validate_moments(&self) -> Result<()> {
        self.fps.map(ensure_frame_rate).transpose()?;
        let Some(times) = &self.times else { return Ok(()) };
        ensure!(!times.is_empty(), "`times` is empty, so nothing would be compared");
        let mut seen = std::collections::BTreeSet::new();
        for time in times {
            ensure!(seen.insert(time.to_bits()), "`times` has {time} twice");
        }
        Ok(())
    }

    /// The keys that say how frames from outside warpkit are compared.
    fn validate_comparison(&self) -> Result<()> {
        if self.against.is_some() {
            ensure!(
                self.asset.is_some() && self.actual.is_some(),
                "`against = \"reference\"` needs an `asset` to draw, and an `actual` folder of your client's frames"
            );
            ensure!(self.captures.is_none(), "give `against` or `captures`, but not both");
            ensure!(
                self.alpha != Some(Alpha::Compare),
                "alpha is never compared against the reference, so leave out `alpha`"
            );
        }
        ensure!(
            self.offset.is_none() || self.has_outside_frames(),
            "`offset` needs `actual` or `captures`. To draw other frames, change `frames`"
        );
        ensure!(
            (self.viewport.is_none() && self.tone.is_none()) || self.against().is_some(),
            "`viewport` and `tone` need `captures`, or `against = \"reference\"`"
        );
        self.tone.as_ref().map_or(Ok(()), Tone::validate)
    }

    /// What its frames are held against, if that is not its goldens.
    pub(crate) fn against(&self) -> Option<Against> {
        match (self.against, &self.captures) {
            (Some(Standard::Reference), _) => Some(Against::Reference),
            (None, Some(_)) => Some(Against::Captures),
            (None, None) => None,
        }
    }

    /// Whether it reads frames that warpkit did not draw.
    pub(crate) fn has_outside_frames(&self) -> bool {
        self.actual.is_some() || self.captures.is_some()
    }

    pub(super) fn ignores_alpha(&self) -> bool {
        self.alpha == Some(Alpha::Ignore) || self.against.is_some()
    }

    /// Without a `size`, frames are as large as the viewport, if there is one.
    pub(crate) fn canvas(&self) -> Result<Canvas> {
        let size = match (self.size, self.viewport) {
            (None, Some(viewport)) => {
                Size::new(viewport.width, viewport.height).context("its `viewport`")?
            }
            (size, _) => size.unwrap_or_default(),
        };
        Canvas::new(size, self.samples.unwrap_or(1))
    }

    /// A hash of the keys that decide its frames. One that is left out plays no part, so a later
    /// release's new keys do not change it.
    pub(crate) fn definition(&self) -> String {
        let path = |path: &Option<UserPath>| path.as_ref().map(|path| path.0.clone());
        let mut keys = serde_json::json!({
            "asset": self.asset, "size": self.size, "samples": self.samples, "times": self.times,
            "fps": self.fps, "frames": self.frames, "set": self.set.pairs(), "clips": self.clips,
            "world": self.world, "backdrop": path(&self.backdrop), "scenario": path(&self.scenario),
            "wear": self.wear, "palette": self.palette,
        });
        if let Some(keys) = keys.as_object_mut() {
            keys.retain(|_, value| !value.is_null());
        }
        warpkit_import::sha256(keys.to_string().as_bytes())
    }

    /// The files and folders that it only reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &UserPath> {
        [&self.backdrop, &self.actual, &self.captures, &self.mask_image, &self.scenario]
            .into_iter()
            .flatten()
    }
}
