//! A case's actual frames: ours, or those that the user's client wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use warpkit_effects::Settings;
use warpkit_import::Source;
use warpkit_scene::Image;

use super::origin::Origin;
use crate::config::CaseEntry;
use crate::pairs::{self, Named};
use crate::render::{self, Canvas, Sequence};
use crate::{Config, Subject, Surroundings};

pub(super) enum Actual {
    Drawn(Settings),
    File(PathBuf),
}

pub(super) struct Frames<'a> {
    case: &'a CaseEntry,
    subject: Option<Subject>,
    canvas: Canvas,
}

impl<'a> Frames<'a> {
    pub fn open(config: &Config, case: &'a CaseEntry, source: Option<&Source>) -> Result<Self> {
        let surroundings = Surroundings {
            backdrop: case.backdrop.as_ref().map(|path| config.resolve(path)),
            world: case.world.clone(),
            clips: case.clips.clone(),
        };
        let open = |(source, name): (&Source, &str)| {
            Subject::open(source, &source.asset(name)?, &surroundings)
        };
        let subject = source.zip(case.asset.as_deref()).map(open).transpose()?;
        Ok(Self {
            case,
            subject,
            canvas: Canvas::new(case.size.unwrap_or_default(), case.samples.unwrap_or(1))?,
        })
    }

    pub fn list(&self, config: &Config) -> Result<Vec<Named<Actual>>> {
        let case = self.case;
        let listed: Vec<Named<Actual>> = match (&case.actual, &self.subject) {
            (Some(folder), _) => {
                let files = pairs::pictures(&config.resolve(folder))?.into_iter();
                files
                    .map(|(name, path)| (format!("{}.png", pairs::stem(&name)), Actual::File(path)))
                    .collect()
            }
            (None, Some(subject)) => self
                .moments(subject)?
                .into_iter()
                .map(|(name, settings)| (name, Actual::Drawn(settings)))
                .collect(),
            (None, None) => Vec::new(),
        };
        ensure!(!listed.is_empty(), "it has no actual frames, so nothing was compared");
        if let Some(count) =
            case.actual.as_ref().map(|_| self.stated_count()).transpose()?.flatten()
        {
            ensure!(
                listed.len() == count,
                "found {} frames in its `actual` folder, expected {count}",
                listed.len()
            );
        }
        let mut seen = std::collections::BTreeSet::new();
        let twice = listed.iter().find(|(name, _)| !seen.insert(name)).map(|(name, _)| name);
        ensure!(
            twice.is_none(),
            "two of its frames would both be the golden {}",
            twice.map_or("", String::as_str)
        );
        Ok(listed)
    }

    /// How many frames the case asks for, if it says.
    fn stated_count(&self) -> Result<Option<usize>> {
        let case = self.case;
        let drawn = self.subject.as_ref().map(|subject| self.moments(subject)).transpose()?;
        let range = case.frames.as_deref().map(render::parse_frames).transpose()?;
        let whole = drawn.filter(|_| case.fps.is_some()).map(|moments| moments.len());
        Ok(case.times.as_ref().map(Vec::len).or(range.map(Iterator::count)).or(whole))
    }

    fn moments(&self, subject: &Subject) -> Result<Vec<Named<Settings>>> {
        let (case, effect) = (self.case, subject.effect());
        let settings = case.set.apply(effect.settings())?;
        if case.fps.is_some() || case.frames.is_some() {
            let frames = case.frames.as_deref().map(render::parse_frames).transpose()?;
            let sequence = Sequence::new(effect, settings, case.fps, frames)?;
            return sequence
                .frames()
                .map(|frame| Ok((render::frame_name(frame), sequence.settings_of(frame)?)))
                .collect();
        }
        let times = case
            .times
            .clone()
            .unwrap_or_else(|| settings.optional_number("time").into_iter().collect());
        let at = |time: f64| {
            let mut settings = settings.clone();
            settings.set("time", &time.to_string())?;
            Ok((format!("time_{time}.png"), settings))
        };
        times.into_iter().map(at).collect()
    }

    pub fn image(&self, actual: &Actual) -> Result<Image> {
        match (actual, &self.subject) {
            (Actual::File(path), _) => {
                let image = warpkit_compare::load(path)?;
                let (width, height) = image.size();
                let other =
                    self.case.size.filter(|size| (size.width(), size.height()) != (width, height));
                other.map_or(Ok(image), |size| {
                    anyhow::bail!("the size is {width}x{height}, expected the case's {size}")
                })
            }
            (Actual::Drawn(settings), Some(subject)) => {
                render::still(subject.effect(), settings, self.canvas)
            }
            (Actual::Drawn(_), None) => unreachable!("only a subject lists drawn frames"),
        }
    }

    pub fn origin(&self, actual: &Actual) -> Origin {
        let mut parameters: BTreeMap<String, String> = self.case.set.pairs().into_iter().collect();
        parameters.extend(self.case.asset.clone().map(|asset| ("asset".into(), asset)));
        if let Actual::Drawn(settings) = actual {
            parameters
                .extend(settings.given().iter().map(|(&name, value)| (name.into(), value.clone())));
            parameters.insert("size".into(), self.canvas.size().to_string());
            parameters.insert("samples".into(), self.case.samples.unwrap_or(1).to_string());
        }
        Origin {
            version: Origin::VERSION,
            parameters,
            data: self.subject.as_ref().map(|subject| subject.provenance().hash()),
        }
    }
}
