//! A grid over the parameters at thumbnail size, then ever finer steps from its best points at ever
//! larger sizes.

use anyhow::Result;
use rayon::prelude::*;
use warpkit_compare::Region;
use warpkit_effects::{Effect, Settings};
use warpkit_scene::Image;

use super::levels::Gains;
use super::score::Target;
use crate::frames::capture;
use crate::frames::render::{Canvas, FrameDrawer, Size};

/// A frame counts as another picture once this much of it is unexplained.
const NOTICEABLE: f64 = 0.1;
const MAX_MOVES: usize = 40;

pub(super) struct Axis {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub whole: bool,
    /// The grid's points along it.
    pub count: usize,
}

impl Axis {
    fn spacing(&self) -> f64 {
        (self.high - self.low) / (self.count.max(2) - 1) as f64
    }

    fn snap(&self, value: f64) -> f64 {
        // Few digits are enough, and read better in a golden case.
        let unit = if self.whole {
            1.0
        } else {
            libm::pow(10.0, (3.0 - libm::log10(self.spacing()).floor()).clamp(0.0, 12.0))
        };
        ((value * unit).round() / unit).clamp(self.low, self.high)
    }
}

#[derive(Clone)]
pub(super) struct Point {
    pub values: Vec<f64>,
    pub residual: f64,
}

pub(super) struct Search<'a> {
    pub effect: &'a dyn Effect,
    pub fixed: &'a Settings,
    pub axes: Vec<Axis>,
    pub gains: Gains,
}

impl Search<'_> {
    pub(super) fn settings(&self, values: &[f64]) -> Result<Settings> {
        let mut settings = self.fixed.clone();
        self.axes
            .iter()
            .zip(values)
            .try_for_each(|(axis, value)| settings.set(&axis.name, &value.to_string()))?;
        Ok(settings)
    }

    pub(super) fn draw(&self, values: &[f64], size: Size) -> Result<Image> {
        crate::frames::render::still(self.effect, &self.settings(values)?, Canvas::new(size, 1)?)
    }

    /// Values that the effect refuses, like a frame past the last, explain nothing.
    fn point(
        &self,
        values: Vec<f64>,
        drawer: &mut FrameDrawer,
        score: impl Fn(&Image) -> f64,
    ) -> Point {
        let residual = self
            .settings(&values)
            .and_then(|settings| Ok(score(drawer.draw(self.effect, &settings)?)));
        Point { values, residual: residual.unwrap_or(f64::INFINITY) }
    }

    /// Shares the budget among the axes by how fast the picture changes along each.
    pub(super) fn plan_grid(&mut self, size: Size, budget: usize) -> Result<()> {
        let start: Vec<f64> = self
            .axes
            .iter()
            .map(|axis| if axis.whole { axis.low } else { axis.low + (axis.high - axis.low) / 3.0 })
            .collect();
        let first = self.draw(&start, size)?;
        let itself = Target::new(&first, capture::whole(&first), &Region::default(), size)?;
        let score = |frame: &Image| itself.rough_residual(frame, Gains::Shared);
        let mut drawer = FrameDrawer::new(Canvas::new(size, 1)?)?;
        for index in 0..self.axes.len() {
            let Axis { low, high, whole, .. } = self.axes[index];
            let mut changes = |count: &usize| {
                let mut values = start.clone();
                values[index] += (high - low) / *count as f64;
                self.point(values, &mut drawer, score).residual > NOTICEABLE
            };
            // Try the finest step first, since a long one can land on a repeat of the picture.
            let wanted = if whole {
                (high - low) as usize + 1
            } else {
                4 * (2..=12).rev().map(|power| 1 << power).find(&mut changes).unwrap_or(4)
            };
            self.axes[index].count = if low == high { 1 } else { wanted };
        }
        while self.axes.iter().map(|axis| axis.count as f64).product::<f64>() > budget as f64 {
            // Axes of whole numbers are thinned last: the neighbours of an animation frame may look unlike it.
            let weight =
                |axis: &Axis| axis.count * if axis.whole || axis.count < 24 { 1 } else { 8 };
            let fullest =
                self.axes.iter_mut().max_by_key(|axis| weight(axis)).expect("something is varied");
            fullest.count -= fullest.count.div_ceil(20);
        }
        Ok(())
    }

    pub(super) fn grid(&self, target: &Target) -> Result<Vec<Point>> {
        let total: usize = self.axes.iter().map(|axis| axis.count).product();
        let values_of = |mut number: usize| {
            let along = |axis: &Axis| {
                let step = number % axis.count;
                number /= axis.count;
                axis.snap(axis.low + axis.spacing() * step as f64)
            };
            self.axes.iter().map(along).collect()
        };
        let numbers: Vec<usize> = (0..total).collect();
        let score = |frame: &Image| target.rough_residual(frame, self.gains);
        let runs = numbers.par_chunks(64).map(|run| {
            let mut drawer = FrameDrawer::new(Canvas::new(target.size, 1)?)?;
            Ok(run
                .iter()
                .map(|&number| self.point(values_of(number), &mut drawer, score))
                .collect())
        });
        Ok(runs.collect::<Result<Vec<Vec<Point>>>>()?.concat())
    }

    /// Walks each point downhill, with steps that shrink from `spacing / 2^first` to `/ 2^last`.
    pub(super) fn refine(
        &self,
        points: Vec<Point>,
        target: &Target,
        halvings: std::ops::RangeInclusive<u32>,
    ) -> Result<Vec<Point>> {
        let score = |frame: &Image| target.residual(frame, self.gains);
        let walks = points.into_par_iter().with_max_len(1).map(|start| {
            let mut drawer = FrameDrawer::new(Canvas::new(target.size, 1)?)?;
            let mut best = self.point(start.values, &mut drawer, score);
            let mut tried = vec![best.values.clone()];
            for halving in halvings.clone() {
                for _ in 0..MAX_MOVES {
                    let mut fresh = self.neighbours(&best.values, halving);
                    fresh.retain(|values| !tried.contains(values));
                    tried.extend(fresh.clone());
                    let around =
                        fresh.into_iter().map(|values| self.point(values, &mut drawer, score));
                    let Some(better) =
                        around.filter(|point| point.residual < best.residual).min_by(by_residual)
                    else {
                        break;
                    };
                    best = better;
                }
            }
            Ok(best)
        });
        walks.collect()
    }

    /// A step along each axis, and along each two at once, since a valley of the score can run diagonally.
    fn neighbours(&self, values: &[f64], halving: u32) -> Vec<Vec<f64>> {
        let moves: Vec<(usize, f64)> =
            (0..self.axes.len()).flat_map(|index| [(index, -1.0), (index, 1.0)]).collect();
        let stepped = |values: &[f64], &(index, sign): &(usize, f64)| {
            let (axis, mut values) = (&self.axes[index], values.to_vec());
            let step = axis.spacing() / f64::from(1 << halving);
            values[index] =
                axis.snap(values[index] + sign * if axis.whole { step.max(1.0) } else { step });
            values
        };
        let mut all = Vec::new();
        for first in &moves {
            let once = stepped(values, first);
            all.extend(
                moves
                    .iter()
                    .filter(|second| second.0 > first.0)
                    .map(|second| stepped(&once, second)),
            );
            all.push(once);
        }
        all
    }

    /// The best points, leaving out any that lies right beside a better one.
    pub(super) fn best_distinct(&self, mut points: Vec<Point>, count: usize) -> Vec<Point> {
        points.sort_by(by_residual);
        let near = |a: &Point, b: &Point| {
            let mut gaps = self.axes.iter().zip(a.values.iter().zip(&b.values));
            gaps.all(|(axis, (a, b))| {
                (a - b).abs() <= if axis.whole { 0.5 } else { 1.5 * axis.spacing() }
            })
        };
        let mut kept: Vec<Point> = Vec::new();
        for point in points.into_iter().filter(|point| point.residual.is_finite()) {
            if kept.len() < count && !kept.iter().any(|other| near(other, &point)) {
                kept.push(point);
            }
        }
        kept
    }

    /// Whether two points are the same but for lying at the two ends of a range, like 0 and 360
    /// degrees.
    pub(super) fn meet_round_the_ends(&self, a: &Point, b: &Point) -> bool {
        self.axes.iter().zip(a.values.iter().zip(&b.values)).all(|(axis, (a, b))| {
            let gap = (a - b).abs();
            gap.min(if axis.whole { gap } else { axis.high - axis.low - gap })
                <= axis.spacing() / 2.0
        })
    }
}

fn by_residual(a: &Point, b: &Point) -> std::cmp::Ordering {
    a.residual.total_cmp(&b.residual)
}
