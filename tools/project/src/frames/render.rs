//! Stills and sequences.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warpkit_effects::{Effect, Settings};
use warpkit_export::{Movie, MovieFormat};
use warpkit_raster::{MAX_SAMPLES, MAX_SIDE, Renderer};
use warpkit_scene::Image;

use crate::files::batch::Progress;
use crate::files::output::Output;

const MAX_PIXELS: u64 = 1 << 25;
const MAX_FRAMES: u64 = 100_000;
/// The frames that are being drawn at one time hold no more pixels than this together.
const PIXELS_IN_FLIGHT: u64 = 1 << 26;

/// A picture's size in pixels, within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String", description = "A width and a height in pixels, such as `800x600`.")]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// Fails if a side is zero, or if the size is past the limits.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let size = Self { width, height };
        ensure!(
            size.pixels() > 0 && size.pixels() <= MAX_PIXELS && width.max(height) <= MAX_SIDE,
            "{size} is outside the frame size limit of 1 to {MAX_SIDE} pixels on a side and {MAX_PIXELS} pixels in all"
        );
        Ok(size)
    }

    /// The width in pixels.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(self) -> u32 {
        self.height
    }

    pub(crate) fn sides(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The same shape, made smaller if it is taller than `height`.
    pub(crate) fn at_most_tall(self, height: u32) -> Self {
        let height = height.min(self.height);
        Self { width: ((self.width * height + self.height / 2) / self.height).max(1), height }
    }

    fn pixels(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 800, height: 600 }
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
        let (width, height) = sides
            .with_context(|| format!("found the size {text:?}, expected one like 1920x1080"))?;
        Self::new(width, height)
    }
}

impl TryFrom<String> for Size {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> String {
        size.to_string()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A size, and the samples along each axis of a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Canvas {
    size: Size,
    samples: u32,
}

impl Canvas {
    /// Fails if there are too many samples for this size.
    pub fn new(size: Size, samples: u32) -> Result<Self> {
        let most = MAX_SAMPLES.min(MAX_SIDE / size.width.max(size.height));
        ensure!(
            (1..=most).contains(&samples),
            "{samples} samples along each axis are outside the limit of 1 to {most} at {size}"
        );
        Ok(Self { size, samples })
    }

    /// The size of the finished picture.
    pub fn size(self) -> Size {
        self.size
    }
}

/// A renderer and its frame, kept from one drawing to the next.
pub(crate) struct FrameDrawer {
    renderer: Renderer,
    frame: Image,
}

impl FrameDrawer {
    pub(crate) fn new(Canvas { size, samples }: Canvas) -> Result<Self> {
        let mut renderer = Renderer::new()?;
        renderer.set_samples(samples)?;
        Ok(Self { renderer, frame: Image::filled(size.width, size.height, [0; 4]) })
    }

    pub(crate) fn draw(&mut self, effect: &dyn Effect, settings: &Settings) -> Result<&Image> {
        effect.draw(settings, &mut self.renderer, &mut self.frame)?;
        Ok(&self.frame)
    }
}

/// Draws one picture, at the time that the settings give.
pub fn still(effect: &dyn Effect, settings: &Settings, canvas: Canvas) -> Result<Image> {
    let mut drawer = FrameDrawer::new(canvas)?;
    drawer.draw(effect, settings)?;
    Ok(drawer.frame)
}

/// Reads `A..B`, which leaves B out, or `A..=B`.
pub fn parse_frames(text: &str) -> Result<Range<u64>> {
    let range = text.split_once("..").and_then(|(first, end)| {
        let (end, included) = end.strip_prefix('=').map_or((end, 0), |last| (last, 1));
        let first = if first.is_empty() { 0 } else { first.trim().parse::<u32>().ok()? };
        Some(first.into()..u64::from(end.trim().parse::<u32>().ok()?) + included)
    });
    range.filter(|range| !range.is_empty()).with_context(|| {
        format!("found the frames {text:?}, expected a range like 0..120, whose end is left out")
    })
}

pub(crate) fn ensure_frame_rate(fps: f64) -> Result<()> {
    ensure!(
        (1.0..=1000.0).contains(&fps),
        "{fps} frames a second are outside the limit of 1 to 1000"
    );
    Ok(())
}

/// Frames at a steady rate. Frame N is the still at N / fps seconds.
#[derive(Debug, Clone)]
pub struct Sequence {
    pub(crate) settings: Settings,
    pub(crate) fps: f64,
    frames: Range<u64>,
}

impl Sequence {
    /// Without `fps`, there is one frame for each tick. Without `frames`, it covers the whole effect.
    pub fn new(
        effect: &dyn Effect,
        mut settings: Settings,
        fps: Option<f64>,
        frames: Option<Range<u64>>,
    ) -> Result<Self> {
        let fps = fps.or(settings.optional_number("tick_rate")).unwrap_or_default();
        ensure_frame_rate(fps)?;
        ensure!(
            !settings.given().contains_key("time"),
            "a sequence takes its time from the frame number: choose frames, not a time"
        );
        if !settings.given().contains_key("tick_rate") {
            settings.set("tick_rate", &fps.to_string())?;
        }
        let frames = frames.unwrap_or_else(|| 0..effect.frame_count(&settings, fps));
        let count = frames.end.saturating_sub(frames.start);
        ensure!(
            (1..=MAX_FRAMES).contains(&count),
            "{count} frames are outside the frame count limit of 1 to {MAX_FRAMES}"
        );
        Ok(Self { settings, fps, frames })
    }

    /// The numbers of its frames.
    pub fn frames(&self) -> Range<u64> {
        self.frames.clone()
    }

    /// The settings with the time of one frame.
    pub fn settings_of(&self, frame: u64) -> Result<Settings> {
        let mut settings = self.settings.clone();
        settings.set("time", &(frame as f64 / self.fps).to_string())?;
        Ok(settings)
    }

    /// Draws a frame on each thread and runs `encode` on it there, so that one frame's encoding
    /// overlaps another's drawing. `take` gets the results in order. Memory does not grow with the
    /// number of frames.
    pub(crate) fn each_frame<T: Send>(
        &self,
        effect: &dyn Effect,
        canvas: Canvas,
        progress: Progress,
        encode: impl Fn(u64, &Image) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let Range { start, end } = self.frames;
        let in_flight =
            rayon::current_num_threads().min((PIXELS_IN_FLIGHT / canvas.size.pixels()) as usize);
        let mut drawers =
            (0..in_flight).map(|_| FrameDrawer::new(canvas)).collect::<Result<Vec<_>>>()?;
        for first in (start..end).step_by(in_flight) {
            let batch = drawers.par_iter_mut().enumerate().take((end - first) as usize).map(
                |(offset, drawer)| {
                    let frame = first + offset as u64;
                    encode(frame, drawer.draw(effect, &self.settings_of(frame)?)?)
                },
            );
            batch.collect::<Vec<_>>().into_iter().try_for_each(|encoded| take(encoded?))?;
            progress(end.min(first + in_flight as u64) - start, end - start);
        }
        Ok(())
    }

    /// Writes one animation: a GIF if `path` ends in `.gif`, and otherwise a PNG.
    pub fn write_movie(
        &self,
        effect: &dyn Effect,
        canvas: Canvas,
        output: &Output,
        path: &Path,
        progress: Progress,
    ) -> Result<()> {
        let is_gif =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"));
        let format = if is_gif { MovieFormat::Gif } else { MovieFormat::Png };
        output.stream(path, |file| {
            let (size, count) = (
                (canvas.size.width, canvas.size.height),
                (self.frames.end - self.frames.start) as u32,
            );
            let mut movie = Movie::new(file, format, size, self.fps, count)?;
            self.each_frame(
                effect,
                canvas,
                progress,
                |_, image| Ok(format.prepare(image)?),
                |frame| Ok(movie.add(frame)?),
            )?;
            Ok(movie.finish()?)
        })
    }

    /// Writes `frame_00000.png` and so on, each numbered as in the whole sequence.
    pub fn write_frames(
        &self,
        effect: &dyn Effect,
        canvas: Canvas,
        output: &Output,
        folder: &Path,
        progress: Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        let write = |frame, image: &Image| {
            let path = folder.join(frame_name(frame));
            output.write_png(&path, image).map(|()| path)
        };
        self.each_frame(effect, canvas, progress, write, |path| {
            paths.push(path);
            Ok(())
        })?;
        Ok(paths)
    }
}

pub(crate) fn frame_name(frame: u64) -> String {
    format!("frame_{frame:05}.png")
}
