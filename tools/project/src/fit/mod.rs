//! The parameters that best explain a capture of a real client.

mod score;
mod search;

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Map, Value};
use warpkit_compare::{Rect, Region};
use warpkit_effects::{Effect, Kind, Settings, contact_sheet};
use warpkit_scene::Image;

use self::score::Target;
use self::search::{Axis, Point, Search};
use crate::render::Size;
use crate::{Progress, Surroundings};

const MAX_BUDGET: usize = 1_000_000;
const MAX_VARIED: usize = 6;
/// A match that leaves more of the capture's variance unexplained is poor.
const POOR_RESIDUAL: f64 = 0.15;
/// A runner-up whose residual is within this factor of the best makes the match ambiguous.
const AMBIGUOUS_RATIO: f64 = 1.25;
const THUMBNAIL_HEIGHT: u32 = 36;
const SHOWN_HEIGHT: u32 = 720;
/// Picture height, points carried in, and the halvings of the step.
const STAGES: [(u32, usize, std::ops::RangeInclusive<u32>); 3] =
    [(THUMBNAIL_HEIGHT, 48, 1..=3), (96, 12, 2..=5), (300, 6, 4..=8)];

/// A parameter to search, written `roll=0..360`. Both ends are included.
#[derive(Debug, Clone, PartialEq)]
pub struct Vary {
    name: String,
    low: f64,
    high: f64,
}

impl FromStr for Vary {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once('=').and_then(|(name, range)| {
            let (low, high) = range.split_once("..")?;
            Some(Vary {
                name: name.trim().into(),
                low: low.trim().parse().ok()?,
                high: high.trim_start_matches('=').trim().parse().ok()?,
            })
        });
        parsed
            .filter(|vary| vary.low <= vary.high)
            .context("expected NAME=LOW..HIGH, like roll=0..360")
    }
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    pub vary: Vec<Vary>,
    /// The size that the client drew at, if the capture was stretched from it.
    pub size: Option<Size>,
    pub region: Region,
    /// The most frames to draw for the first grid.
    pub budget: usize,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self { vary: Vec::new(), size: None, region: Region::default(), budget: 8000 }
    }
}

/// One set of values, and how well it does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    pub set: Map<String, Value>,
    /// After correcting for gain and offset. At most 100.
    pub psnr_db: f64,
    pub uncorrected_psnr_db: f64,
    pub gain: f64,
    /// The share of the capture's variance that it explains.
    pub explained: f64,
}

impl Candidate {
    /// Like `frame=40 roll=90`.
    pub fn label(&self) -> String {
        self.set.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Fit {
    #[serde(flatten)]
    pub best: Candidate,
    pub poor: bool,
    /// Other values do nearly as well.
    pub ambiguous: bool,
    pub runners_up: Vec<Candidate>,
    /// The best values with the fixed ones.
    #[serde(skip)]
    pub settings: Settings,
    #[serde(skip)]
    pub side_by_side: Image,
    #[serde(skip)]
    pub contact_sheet: Image,
    #[serde(skip)]
    capture_size: (u32, u32),
    #[serde(skip)]
    region: Region,
}

pub fn fit(
    effect: &dyn Effect,
    fixed: &Settings,
    capture: &Image,
    options: &FitOptions,
    progress: Progress,
) -> Result<Fit> {
    ensure!(
        (100..=MAX_BUDGET).contains(&options.budget),
        "{} is outside the fit budget limit of 100 to {MAX_BUDGET}",
        options.budget
    );
    let twice = options.vary.iter().find(|vary| fixed.given().contains_key(vary.name.as_str()));
    twice.map_or(Ok(()), |vary| Err(anyhow::anyhow!("`{}` is both set and varied", vary.name)))?;
    ensure!(
        (1..=MAX_VARIED).contains(&options.vary.len()),
        "the limit is 1 to {MAX_VARIED} varied parameters"
    );
    let full = options.size.map_or_else(|| Size::new(capture.width(), capture.height()), Ok)?;
    let target = |height| Target::new(capture, &options.region, full.at_most_tall(height));
    let axes = options.vary.iter().map(|vary| axis(vary, fixed)).collect::<Result<_>>()?;
    let mut search = Search { effect, fixed, axes };
    search.plan_grid(full.at_most_tall(THUMBNAIL_HEIGHT), options.budget)?;
    let mut points = search.grid(&target(THUMBNAIL_HEIGHT)?)?;
    for (done, (height, count, halvings)) in (1..).zip(STAGES) {
        progress(done, STAGES.len() as u64 + 1);
        points = search.refine(search.best_distinct(points, count), &target(height)?, halvings)?;
    }
    let mut points = search.best_distinct(points, usize::MAX);
    ensure!(!points.is_empty(), "the effect refuses every value that was tried");
    let ties =
        |best: &Point, other: &Point| other.residual <= best.residual * AMBIGUOUS_RATIO + 1e-5;
    if let Some(twin) = (1..points.len()).find(|&index| {
        ties(&points[0], &points[index]) && search.meet_round_the_ends(&points[0], &points[index])
    }) {
        let twin = points.remove(twin);
        if twin.values < points[0].values {
            points[0] = twin;
        }
    }

    let whole = target(full.height())?;
    let drawn =
        points.iter().map(|point| candidate(&search, point, &whole)).collect::<Result<Vec<_>>>()?;
    let cell = |image: &Image, height: u32, label: String| {
        let size = full.at_most_tall(height);
        (image.resized(size.width(), size.height()), label)
    };
    let labelled = |(candidate, image): &(Candidate, Image), height| {
        cell(image, height, format!("{}: {:.1} dB", candidate.label(), candidate.psnr_db))
    };
    let sheet: Vec<_> = [cell(&whole.image, 240, "the capture".into())]
        .into_iter()
        .chain(drawn.iter().map(|one| labelled(one, 240)))
        .collect();
    Ok(Fit {
        best: drawn[0].0.clone(),
        poor: points[0].residual > POOR_RESIDUAL,
        ambiguous: points.get(1).is_some_and(|second| ties(&points[0], second)),
        runners_up: drawn[1..].iter().map(|(candidate, _)| candidate.clone()).collect(),
        settings: search.settings(&points[0].values)?,
        side_by_side: contact_sheet(
            &[
                cell(&whole.image, SHOWN_HEIGHT, "the capture".into()),
                labelled(&drawn[0], SHOWN_HEIGHT),
            ],
            2,
        ),
        contact_sheet: contact_sheet(&sheet, 4),
        capture_size: capture.size(),
        region: options.region.clone(),
    })
}

fn axis(Vary { name, low, high }: &Vary, fixed: &Settings) -> Result<Axis> {
    let whole = match fixed.parameter(name)?.kind {
        Kind::Whole(..) => true,
        Kind::Number(..) => false,
        other => bail!("`{name}` is {other}, and only numbers can be varied"),
    };
    [low, high].into_iter().try_for_each(|end| fixed.clone().set(name, &end.to_string()))?;
    Ok(Axis { name: name.clone(), low: *low, high: *high, whole, count: 1 })
}

fn candidate(search: &Search, point: &Point, target: &Target) -> Result<(Candidate, Image)> {
    let frame = search.draw(&point.values, target.size)?;
    let line = target.line(&frame);
    let values = search.axes.iter().zip(&point.values);
    let set = values.map(|(axis, &value)| {
        (axis.name.clone(), if axis.whole { Value::from(value as i64) } else { value.into() })
    });
    let candidate = Candidate {
        set: set.collect(),
        psnr_db: target.psnr_db(&line.apply(&frame)),
        uncorrected_psnr_db: target.psnr_db(&frame),
        gain: line.gain,
        explained: 1.0 - line.residual,
    };
    // Several frames of a large capture's size would not fit in memory.
    let shown = target.size.at_most_tall(SHOWN_HEIGHT);
    Ok((candidate, frame.resized(shown.width(), shown.height())))
}

impl Fit {
    /// A `[[case]]` for `warpkit.toml` that holds this frame against the capture.
    pub fn golden_case(
        &self,
        asset: &str,
        capture: &Path,
        surroundings: &Surroundings,
        mask_image: Option<&Path>,
    ) -> String {
        let (size, region) = (self.capture_size, &self.region);
        let rectangle =
            |rect: &Rect| toml::Value::from(vec![rect.x, rect.y, rect.width, rect.height]);
        let file = |path: &Path| toml::Value::from(path.to_string_lossy().as_ref());
        let more = [
            ("backdrop", surroundings.backdrop.as_deref().map(file)),
            ("world", surroundings.world.as_deref().map(Into::into)),
            ("clips", surroundings.clips.clone().map(Into::into)),
            ("crop", region.crop.as_ref().map(rectangle)),
            (
                "masks",
                (!region.masks.is_empty())
                    .then(|| region.masks.iter().map(rectangle).collect::<Vec<_>>().into()),
            ),
            ("mask_image", mask_image.map(file)),
        ];
        let typed = |text: &str| {
            text.parse::<toml::Value>()
                .ok()
                .filter(|value| value.is_integer() || value.is_float())
                .unwrap_or_else(|| text.into())
        };
        let set: toml::Table = self
            .settings
            .given()
            .iter()
            .map(|(&name, value)| (name.into(), typed(value)))
            .collect();
        let name = capture
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|letter: char| !letter.is_alphanumeric(), "-");
        let tolerance = toml::Table::from_iter([(
            "min_psnr_db".into(),
            (self.best.uncorrected_psnr_db - 1.0).floor().max(0.0).into(),
        )]);
        let keys: [(&str, toml::Value); 6] = [
            ("name", name.into()),
            ("asset", asset.into()),
            ("size", format!("{}x{}", size.0, size.1).into()),
            ("set", set.into()),
            ("captures", file(capture)),
            ("tolerance", tolerance.into()),
        ];
        let lines =
            keys.into_iter().chain(more.into_iter().filter_map(|(key, value)| Some((key, value?))));
        lines.fold(
            "# In warpkit.toml, paths are relative to that file.\n[[case]]\n".into(),
            |text, (key, value)| format!("{text}{key} = {value}\n"),
        )
    }
}
