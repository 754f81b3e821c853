//! A case's frames: those that we draw, and those that the user's client wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use warpkit_compare::report::Against;
use warpkit_dat::Key;
use warpkit_effects::{Job, Settings};
use warpkit_import::{Detail, Source};
use warpkit_scene::Image;

use super::origin::Origin;
use crate::assets::{Subject, Surroundings};
use crate::files::listing::{self, Named};
use crate::frames::render::{self, Canvas, Sequence};
use crate::suite::config::CaseEntry;
use crate::suite::config::Config;

pub(super) enum Picture {
    Drawn(Settings),
    File(PathBuf),
}

pub(super) struct Frames<'a> {
    case: &'a CaseEntry,
    subject: Option<Subject>,
    pub canvas: Canvas,
    /// The choice of artwork, if the subject is made of dat records.
    images: Option<Detail>,
}

impl<'a> Frames<'a> {
    pub(super) fn open(
        config: &Config,
        case: &'a CaseEntry,
        source: Option<&Source>,
    ) -> Result<Self> {
        let surroundings = Surroundings {
            backdrop: case.backdrop.as_ref().map(|path| config.resolve(path)),
            world: case.world.clone(),
            clips: case.clips.clone(),
            wear: case.wear.clone().unwrap_or_default(),
            palette: case.palette.clone(),
        };
        let open = |(source, name): (&Source, &str)| {
            Subject::open_for(source, &source.asset(name)?, &surroundings, &case.set.pairs())
        };
        let subject = source.zip(case.asset.as_deref()).map(open).transpose()?;
        let is_dat = subject.as_ref().is_some_and(|subject| {
            subject.provenance().names().iter().any(|name| name.parse::<Key>().is_ok())
        });
        let images = source.filter(|_| is_dat).map(|source| source.options().images);
        Ok(Self { case, subject, canvas: case.canvas()?, images })
    }

    /// The frames that the case's `asset` gives.
    pub(super) fn drawn(&self) -> Result<Vec<Named<Picture>>> {
        let Some(subject) = &self.subject else { return Ok(Vec::new()) };
        let moments = self.moments(subject)?.into_iter();
        Ok(moments.map(|(name, settings)| (name, Picture::Drawn(settings))).collect())
    }

    /// What the effect has to say about the frames that are drawn, or that none are.
    pub(super) fn notes(&self) -> Result<Vec<String>> {
        let Some(subject) = &self.subject else { return Ok(Vec::new()) };
        let moments = self.moments(subject)?;
        if self.case.actual.is_some() && self.case.against() != Some(Against::Reference) {
            let instead = match self.case.captures {
                Some(_) => "the captures. Use `against = \"reference\"` in place of `captures`",
                None => "the goldens that were accepted from it. Add `against = \"reference\"`",
            };
            return Ok(vec![format!(
                "the reference is not drawn: the `actual` folder is compared only with {instead} to compare it with what warpkit draws"
            )]);
        }
        // An effect's notes cover all frames up to the time that it is given.
        let time = |settings: &Settings| settings.optional_number("time").unwrap_or_default();
        let last = moments.iter().max_by(|a, b| time(&a.1).total_cmp(&time(&b.1)));
        let Some((_, last)) = last else { return Ok(Vec::new()) };
        let is_whole_sequence = self.case.fps.is_some() && self.case.frames.is_none();
        let job = if is_whole_sequence { Job::Sequence } else { Job::Still };
        Ok([subject.effect().notes(last), last.notes_on_unused(job)].concat())
    }

    /// The frames that are under test.
    pub(super) fn actual(
        &self,
        config: &Config,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Named<Picture>>> {
        let case = self.case;
        let listed: Vec<Named<Picture>> = match &case.actual {
            Some(folder) => listing::pictures(&config.resolve(folder), notes)?
                .into_iter()
                .map(|(name, path)| (format!("{}.png", listing::stem(&name)), Picture::File(path)))
                .collect(),
            None => self.drawn()?,
        };
        ensure!(!listed.is_empty(), "it has no actual frames, so nothing was compared");
        // The reference's frames are counted when they are paired, where an offset is allowed for.
        if case.actual.is_some()
            && case.against() != Some(Against::Reference)
            && let Some(count) = self.stated_count()?
        {
            ensure!(
                listed.len() == count,
                "found {} frames in its `actual` folder, expected {count}",
                listed.len()
            );
        }
        let mut seen = std::collections::BTreeSet::new();
        let twice =
            listed.iter().find(|(name, _)| !seen.insert(name.to_lowercase())).map(|(name, _)| name);
        ensure!(
            twice.is_none(),
            "two of its frames would both be the golden {}, since Windows ignores letter case and a golden is always a PNG. Rename one",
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

    pub(super) fn image(&self, picture: &Picture) -> Result<Image> {
        match (picture, &self.subject) {
            (Picture::File(path), _) => Ok(warpkit_compare::load_whole(path)?),
            (Picture::Drawn(settings), Some(subject)) => {
                render::still(subject.effect(), settings, self.canvas)
            }
            (Picture::Drawn(_), None) => unreachable!("only a subject lists drawn frames"),
        }
    }

    pub(super) fn origin(&self, actual: &Picture, config: &str) -> Origin {
        let mut parameters: BTreeMap<String, String> = self.case.set.pairs().into_iter().collect();
        parameters.extend(self.case.asset.clone().map(|asset| ("asset".into(), asset)));
        parameters.extend(self.case.wear.as_ref().map(|wear| ("wear".into(), wear.join(" "))));
        parameters.extend(self.case.palette.clone().map(|palette| ("palette".into(), palette)));
        if let Picture::Drawn(settings) = actual {
            parameters
                .extend(settings.given().iter().map(|(&name, value)| (name.into(), value.clone())));
            parameters.insert("size".into(), self.canvas.size().to_string());
            parameters.insert("samples".into(), self.case.samples.unwrap_or(1).to_string());
        }
        Origin {
            version: Origin::VERSION,
            parameters,
            config: Some(config.into()),
            data: self.subject.as_ref().map(|subject| subject.provenance().hash()),
            drawing_revision: Origin::DRAWING_REVISION,
            images: self.images.filter(|_| matches!(actual, Picture::Drawn(_))),
        }
    }
}
