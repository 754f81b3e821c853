//! What counts as the same picture.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use warpkit_scene::Image;

use crate::{Difference, FlipMap, Region, Ssim};

/// How far two pictures may differ. Every limit that is given must hold. If none is given, the
/// pictures must be equal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest error in any channel, from 0 to 255.
    pub max_abs_error: Option<u8>,
    /// The largest percentage of pixels that may differ at all, from 0 to 100.
    pub max_differing_percent: Option<f64>,
    /// The lowest peak signal-to-noise ratio that passes, in decibels.
    pub min_psnr_db: Option<f64>,
    /// The lowest structural similarity that passes, from 0 to 1.
    pub min_ssim: Option<f64>,
    /// The highest mean FLIP error that passes, from 0 to 1.
    pub max_flip_mean: Option<f64>,
}

impl Tolerance {
    /// Refuses a limit that is outside its measure's range.
    pub fn validate(&self) -> Result<(), String> {
        let limits = [
            ("max_differing_percent", self.max_differing_percent, 100.0),
            ("min_psnr_db", self.min_psnr_db, 200.0),
            ("min_ssim", self.min_ssim, 1.0),
            ("max_flip_mean", self.max_flip_mean, 1.0),
        ];
        limits.into_iter().try_for_each(|(name, limit, most)| match limit {
            Some(limit) if !(0.0..=most).contains(&limit) => {
                Err(format!("{name} is {limit}, expected 0 to {most}"))
            }
            _ => Ok(()),
        })
    }

    /// A message for each limit that is broken, with the measured value.
    fn broken_by(&self, found: &Measures, alpha_differs: impl Fn() -> bool) -> Vec<String> {
        let Measures { differing_pixels, max_abs_error, .. } = *found;
        if *self == Tolerance::default() && differing_pixels > 0 {
            return vec![format!(
                "differing_pixels is {differing_pixels}, limit 0 (exact); max_abs_error is {max_abs_error}"
            )];
        }
        let percent = 100.0 * differing_pixels as f64 / found.compared_pixels as f64;
        let bounds = [
            (
                "max_abs_error",
                "at most",
                self.max_abs_error.map(f64::from),
                Some(max_abs_error.into()),
            ),
            ("differing_percent", "at most", self.max_differing_percent, Some(percent)),
            ("psnr_db", "at least", self.min_psnr_db, Some(found.psnr_db.unwrap_or(f64::INFINITY))),
            ("ssim_rgb", "at least", self.min_ssim, found.ssim_rgb),
            ("flip_mean", "at most", self.max_flip_mean, found.flip_mean),
        ];
        let broken = bounds.into_iter().filter_map(|(name, side, limit, value)| {
            let limit = limit?;
            let Some(value) = value else {
                return Some(format!("{name} cannot be measured on a picture this small"));
            };
            let holds = if side == "at most" { value <= limit } else { value >= limit };
            (!holds)
                .then(|| format!("{name} is {}, limit {side} {limit}", (value * 1e6).round() / 1e6))
        });
        let mut broken: Vec<String> = broken.collect();
        let bounds_alpha = self.max_abs_error.is_some()
            || self.max_differing_percent.or(self.min_psnr_db).is_some();
        if !bounds_alpha && differing_pixels > 0 && alpha_differs() {
            broken.push("alpha differs, which SSIM and FLIP do not measure; limit it with max_abs_error or min_psnr_db".into());
        }
        broken
    }
}

/// What was measured. SSIM and FLIP are there only if they were asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Measures {
    /// The number of pixels that the crop and the masks leave to compare.
    pub compared_pixels: u64,
    /// The number of compared pixels that differ in any channel.
    pub differing_pixels: u64,
    /// The largest difference in any channel, from 0 to 255.
    pub max_abs_error: u8,
    /// The peak signal-to-noise ratio in decibels, or `None` if the pictures are equal. An error in
    /// alpha adds to the errors of the three colours.
    pub psnr_db: Option<f64>,
    /// The structural similarity, averaged over red, green and blue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ssim_rgb: Option<f64>,
    /// The structural similarity of the luma.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ssim_luma: Option<f64>,
    /// The mean FLIP error, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip_mean: Option<f64>,
    /// The largest FLIP error of any pixel, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip_max: Option<f64>,
}

/// How one pair of pictures came out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The pictures are equal, or within the tolerance.
    Passed,
    /// The pictures differ by more than the tolerance allows.
    Different,
    /// The pictures do not have the same size.
    SizeDiffers,
    /// There is an actual frame and no expected one.
    New,
    /// There is an expected frame and no actual one.
    Orphaned,
    /// The comparison could not be made.
    #[default]
    Error,
}

/// The verdict on one pair of pictures, with the evidence for it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Judgement {
    /// Whether the pair passed, or how it failed.
    pub status: Status,
    /// What was measured, if the pictures could be compared.
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// The reasons why the pair did not pass, with one sentence for each.
    pub problems: Vec<String>,
}

impl Judgement {
    /// Makes the verdict for a pair that failed before anything could be measured.
    pub fn failed(status: Status, problem: impl ToString) -> Self {
        Self { status, measures: None, problems: vec![problem.to_string()] }
    }

    /// Whether the status is [`Status::Passed`].
    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }
}

/// How to compare two pictures. By default they must be equal in every pixel.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// How far the pictures may differ.
    pub tolerance: Tolerance,
    /// The part of the pictures that is compared.
    pub region: Region,
    /// Measure SSIM even if no limit needs it.
    pub ssim: bool,
    /// Measure FLIP even if no limit needs it.
    pub flip: bool,
    /// Compare colour alone, as if both pictures were opaque.
    pub ignore_alpha: bool,
}

impl Rules {
    /// Compares two pictures by these rules.
    pub fn judge(&self, expected: &Image, actual: &Image) -> Judgement {
        if expected.size() != actual.size() {
            let [expected, actual] =
                [expected, actual].map(|image| format!("{}x{}", image.width(), image.height()));
            return Judgement::failed(
                Status::SizeDiffers,
                format!("the size is {actual}, expected {expected}"),
            );
        }
        let judge_colours = || self.judge_region(&opaque(expected), &opaque(actual));
        if self.ignore_alpha {
            return judge_colours();
        }
        let mut judgement = self.judge_region(expected, actual);
        if judgement.status == Status::Different && alpha_differs(expected, actual) {
            let colours = judge_colours();
            if colours.passed() {
                let equal = colours.measures.is_some_and(|found| found.differing_pixels == 0);
                judgement.problems.push(format!(
                    "only alpha differs{}. To compare colour alone, give `diff` --ignore-alpha, or give the case alpha = \"ignore\"",
                    if equal { "" } else { " by more than the limits allow" }
                ));
            }
        }
        judgement
    }

    fn judge_region(&self, expected: &Image, actual: &Image) -> Judgement {
        match self.region.cut(expected, actual) {
            Ok(None) => self.measure(expected, actual, None),
            Ok(Some(cut)) => self.measure(&cut.expected, &cut.actual, Some(&cut.counted)),
            Err(problem) => Judgement::failed(Status::Error, problem),
        }
    }

    /// Draws where the pictures differ within the region. This is FLIP's heat map if FLIP is
    /// measured, and otherwise it marks each differing pixel.
    pub fn picture(&self, expected: &Image, actual: &Image) -> Image {
        let seen = [expected, actual]
            .map(|image| if self.ignore_alpha { opaque(image) } else { Cow::Borrowed(image) });
        let (expected, actual) = (&*seen[0], &*seen[1]);
        let same_size = expected.size() == actual.size();
        let cut = same_size.then(|| self.region.cut(expected, actual).ok().flatten()).flatten();
        let (expected, actual) =
            cut.as_ref().map_or((expected, actual), |cut| (&cut.expected, &cut.actual));
        if same_size && self.wants_flip() {
            FlipMap::of(expected, actual).heat_map()
        } else {
            crate::difference_picture(expected, actual)
        }
    }

    fn wants_flip(&self) -> bool {
        self.flip || self.tolerance.max_flip_mean.is_some()
    }

    fn measure(&self, expected: &Image, actual: &Image, counted: Option<&[bool]>) -> Judgement {
        let Difference { differing_pixels, max_abs_error, squared_error } =
            Difference::of(expected, actual);
        let compared = counted.map_or(expected.pixels().len(), |counted| {
            counted.iter().filter(|&&counts| counts).count()
        });
        let peak = 255.0 * 255.0 * 3.0 * compared as f64;
        let ssim = (self.ssim || self.tolerance.min_ssim.is_some())
            .then(|| Ssim::of(expected, actual, counted))
            .flatten();
        let flip = self.wants_flip().then(|| {
            let map = FlipMap::of(expected, actual);
            rayon::join(|| map.mean(counted), || map.max(counted))
        });
        let measures = Measures {
            compared_pixels: compared as u64,
            differing_pixels,
            max_abs_error,
            psnr_db: (squared_error > 0).then(|| 10.0 * libm::log10(peak / squared_error as f64)),
            ssim_rgb: ssim.as_ref().map(|ssim| ssim.rgb),
            ssim_luma: ssim.as_ref().map(|ssim| ssim.luma),
            flip_mean: flip.map(|(mean, _)| mean),
            flip_max: flip.map(|(_, max)| max),
        };
        let problems = self.tolerance.broken_by(&measures, || alpha_differs(expected, actual));
        Judgement {
            status: if problems.is_empty() { Status::Passed } else { Status::Different },
            measures: Some(measures),
            problems,
        }
    }
}

fn alpha_differs(expected: &Image, actual: &Image) -> bool {
    // A loop over whole words that never stops early is one that vectorises.
    let pairs = expected.pixels().iter().zip(actual.pixels());
    let changed =
        pairs.fold(0, |bits, (a, b)| bits | (u32::from_le_bytes(*a) ^ u32::from_le_bytes(*b)));
    changed >> 24 != 0
}

fn opaque(image: &Image) -> Cow<'_, Image> {
    let mut image = Cow::Borrowed(image);
    if !image.is_opaque() {
        for pixel in image.to_mut().pixels_mut() {
            pixel[3] = 255;
        }
    }
    image
}
