//! The parameters that best explain a capture of a real client.

mod bars;
mod case;
mod colours;
mod levels;
mod score;
mod search;

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Map, Value};
use warpkit_compare::{Rect, Region};
use warpkit_effects::{Effect, Kind, Settings, contact_sheet};
use warpkit_scene::Image;

use self::colours::End;
use self::levels::Gains;
use self::score::{CLEARLY_BETTER, Target};
use self::search::{Axis, Point, Search};
#[doc(hidden)]
pub use super::case_text::source_comment;
use crate::files::batch::Progress;
use crate::frames::capture::{self, Tone};
use crate::frames::render::{Canvas, Size, still};

const MAX_BUDGET: usize = 1_000_000;
const MAX_VARIED: usize = 6;
/// A match that leaves more of the capture's variance unexplained is poor.
const POOR_RESIDUAL: f64 = 0.15;
/// A runner-up whose residual is within this factor of the best makes the match ambiguous.
const AMBIGUOUS_RATIO: f64 = 1.25;
const THUMBNAIL_HEIGHT: u32 = 36;
const SHOWN_HEIGHT: u32 = 720;
/// For each stage of the search: the picture's height, how many points go on, and how often the
/// step is halved.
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

/// What to search, and what to allow for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// The parameters to search, each with its range.
    pub vary: Vec<Vary>,
    /// The size that the client drew at, if the capture was stretched from it.
    pub size: Option<Size>,
    /// Where the game's picture lies in the capture. Without it, black bars are looked for.
    pub viewport: Option<Rect>,
    /// The part of the capture that counts, in the whole capture's coordinates.
    pub region: Region,
    /// The most frames to draw for the first grid.
    pub budget: usize,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            vary: Vec::new(),
            size: None,
            viewport: None,
            region: Region::default(),
            budget: 8000,
        }
    }
}

/// One set of values, and how well it does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The value of each parameter that was searched.
    pub set: Map<String, Value>,
    /// The PSNR after correcting for gain, offset and gamma. It is at most 100.
    pub psnr_db: f64,
    /// The PSNR of the frame as it is drawn, without any correction.
    pub uncorrected_psnr_db: f64,
    /// Our value `v` appears in the capture as `255 * gain * (v / 255) ^ gamma + offset`.
    pub gain: f64,
    /// The offsets of red, green and blue.
    pub offset: [f64; 3],
    /// The gamma change from our frame to the capture. It is 1 if there is none.
    pub gamma: f64,
    /// The share of the capture's variance that it explains.
    pub explained: f64,
}

impl Candidate {
    /// The values as text, like `frame=40 roll=90`.
    pub fn label(&self) -> String {
        let pair = |(name, value): (&String, &Value)| {
            format!("{name}={}", value.to_string().trim_matches(['[', ']']))
        };
        self.set.iter().map(pair).collect::<Vec<_>>().join(" ")
    }

    fn tone(&self) -> Tone {
        Tone { gain: self.gain, offset: self.offset, gamma: self.gamma }
    }
}

/// The outcome of a search.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The values that explain the capture best.
    #[serde(flatten)]
    pub best: Candidate,
    /// Whether even the best values explain too little of the capture.
    pub poor: bool,
    /// Whether other values do nearly as well.
    pub ambiguous: bool,
    /// The next best values, in order.
    pub runners_up: Vec<Candidate>,
    /// The x, y, width and height of the game's picture, if it was given or found inside black bars.
    pub viewport: Option<[u32; 4]>,
    /// The size that frames were drawn at.
    pub size: Size,
    /// The best values together with the fixed ones.
    #[serde(skip)]
    pub settings: Settings,
    /// The capture beside the best frame.
    #[serde(skip)]
    pub side_by_side: Image,
    /// The capture with the frame of each candidate.
    #[serde(skip)]
    pub contact_sheet: Image,
    #[serde(skip)]
    capture_size: (u32, u32),
    #[serde(skip)]
    capture_has_alpha: bool,
    #[serde(skip)]
    region: Region,
}

/// Searches for the values that make an effect look most like a capture. `fixed` has the values
/// that are not searched.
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
    if let Some(vary) = twice {
        bail!("`{}` is both set and varied", vary.name);
    }
    ensure!(
        (1..=MAX_VARIED).contains(&options.vary.len()),
        "the limit is 1 to {MAX_VARIED} varied parameters"
    );
    let within = |viewport| fit_within(effect, fixed, capture, viewport, options, progress);
    let mut best = within(options.viewport)?;
    if options.viewport.is_none() {
        for viewport in bars::likely_viewports(capture) {
            // A guess that cannot be fitted, such as one that is all masked, is a wrong guess.
            let Ok(other) = within(Some(viewport)) else { continue };
            let [left, bar] = [&other, &best].map(|fit| 1.0 - fit.best.explained);
            if left < bar * CLEARLY_BETTER {
                best = other;
            }
        }
    }
    Ok(best)
}

fn fit_within(
    effect: &dyn Effect,
    fixed: &Settings,
    capture: &Image,
    viewport: Option<Rect>,
    options: &FitOptions,
    progress: Progress,
) -> Result<Fit> {
    let area = viewport.unwrap_or(capture::whole(capture));
    let full = options.size.map_or_else(|| Size::new(area.width, area.height), Ok)?;
    let target = |height| Target::new(capture, area, &options.region, full.at_most_tall(height));
    let (axes, ramp) = unknowns(&options.vary, fixed)?;
    let gains = if ramp.ends.is_empty() { Gains::Shared } else { Gains::PerChannel };
    let mut search = Search { effect, fixed, axes, gains };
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
    let drawn = points
        .iter()
        .map(|point| candidate(&search, point, &ramp, &whole))
        .collect::<Result<Vec<_>>>()?;
    let cell = |image: &Image, height: u32, label: String| {
        let size = full.at_most_tall(height);
        (image.resized(size.width(), size.height()), label)
    };
    let labelled = |Drawn { candidate, image, .. }: &Drawn, height| {
        cell(image, height, format!("{}: {:.1} dB", candidate.label(), candidate.psnr_db))
    };
    let sheet: Vec<_> = [cell(&whole.image, 240, "the capture".into())]
        .into_iter()
        .chain(drawn.iter().map(|one| labelled(one, 240)))
        .collect();
    Ok(Fit {
        best: drawn[0].candidate.clone(),
        poor: 1.0 - drawn[0].candidate.explained > POOR_RESIDUAL,
        ambiguous: points.get(1).is_some_and(|second| ties(&points[0], second)),
        runners_up: drawn[1..].iter().map(|one| one.candidate.clone()).collect(),
        viewport: viewport.map(|Rect { x, y, width, height }| [x, y, width, height]),
        size: full,
        settings: drawn[0].settings.clone(),
        side_by_side: contact_sheet(
            &[
                cell(&whole.image, SHOWN_HEIGHT, "the capture".into()),
                labelled(&drawn[0], SHOWN_HEIGHT),
            ],
            2,
        ),
        contact_sheet: contact_sheet(&sheet, 4),
        capture_size: capture.size(),
        capture_has_alpha: !capture.is_opaque(),
        region: options.region.clone(),
    })
}

/// The ramp colours that are left to be found.
struct Ramp {
    ends: Vec<End>,
    /// The user varied one of them, so they are reported even if the defaults do as well.
    asked_for: bool,
}

fn unknowns(varied: &[Vary], fixed: &Settings) -> Result<(Vec<Axis>, Ramp)> {
    let free = colours::free_ends(fixed).into_iter();
    let ends = free.map(|name| End { name, low: 0.0, high: 1.0 }).collect();
    let (mut axes, mut ramp) = (Vec::new(), Ramp { ends, asked_for: false });
    for vary in varied {
        let Some(end) = ramp.ends.iter_mut().find(|end| end.name == vary.name) else {
            axes.push(axis(vary, fixed)?);
            continue;
        };
        for value in [vary.low, vary.high] {
            fixed.clone().set(end.name, &format!("{value},{value},{value}"))?;
        }
        (end.low, end.high, ramp.asked_for) = (vary.low, vary.high, true);
    }
    Ok((axes, ramp))
}

fn axis(Vary { name, low, high }: &Vary, fixed: &Settings) -> Result<Axis> {
    let whole = match fixed.parameter(name)?.kind {
        Kind::Whole(..) => true,
        Kind::Number(..) => false,
        other => bail!(
            "`{name}` is {other}, and only numbers can be varied, and the warp's `lo` and `hi`"
        ),
    };
    [low, high].into_iter().try_for_each(|end| fixed.clone().set(name, &end.to_string()))?;
    Ok(Axis { name: name.clone(), low: *low, high: *high, whole, count: 1 })
}

/// A candidate, with all its settings and a picture of it.
struct Drawn {
    candidate: Candidate,
    settings: Settings,
    image: Image,
}

fn candidate(search: &Search, point: &Point, ramp: &Ramp, target: &Target) -> Result<Drawn> {
    let settings = search.settings(&point.values)?;
    let mut drawn = measure(search.effect, settings.clone(), target)?;
    if !ramp.ends.is_empty() {
        let solved = colours::solve(search.effect, &settings, &ramp.ends, target)?;
        let mut recoloured = measure(search.effect, solved, target)?;
        let [left, bar] = [&recoloured, &drawn].map(|one| 1.0 - one.candidate.explained);
        if ramp.asked_for || left < bar * CLEARLY_BETTER {
            for End { name, .. } in &ramp.ends {
                let colour = recoloured.settings.triple(name).unwrap_or_default();
                recoloured.candidate.set.insert((*name).into(), colour.to_vec().into());
            }
            drawn = recoloured;
        }
    }
    for (axis, &value) in search.axes.iter().zip(&point.values) {
        let value = if axis.whole { Value::from(value as i64) } else { value.into() };
        drawn.candidate.set.insert(axis.name.clone(), value);
    }
    Ok(drawn)
}

/// Leaves the candidate's `set` empty.
fn measure(effect: &dyn Effect, settings: Settings, target: &Target) -> Result<Drawn> {
    let frame = still(effect, &settings, Canvas::new(target.size, 1)?)?;
    let (tone, squared_error) = target.tone(&frame);
    let candidate = Candidate {
        set: Map::new(),
        psnr_db: target.psnr_db(squared_error),
        uncorrected_psnr_db: target.psnr_db(target.squared_error(&frame)),
        gain: tone.gain,
        offset: tone.offset,
        gamma: tone.gamma,
        explained: 1.0 - target.unexplained(squared_error),
    };
    // Several frames of a large capture's size would not fit in memory.
    let shown = target.size.at_most_tall(SHOWN_HEIGHT);
    Ok(Drawn { candidate, settings, image: frame.resized(shown.width(), shown.height()) })
}
