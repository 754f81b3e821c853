//! Runs the cases. It writes inside the report's folder and nowhere else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use warpkit_compare::Status;
use warpkit_compare::report::{Against, Case, Frame, Report};

use super::frames::{Frames, Picture};
use super::judge::Judge;
use super::origin::Origin;
use super::store::{Store, fingerprint};
use super::{Selection, cues};
use crate::files::batch;
use crate::files::batch::Progress;
use crate::files::listing::{self, Named};
use crate::files::output::{is_same_file, plain, resolved};
use crate::files::ownership::{Folder, Proof};
use crate::frames::pairs::{self, Pair};
use crate::frames::report_folder::{self, ACTUAL_FRAMES, PICTURES};
use crate::suite::config::Config;
use crate::suite::config::{CaseEntry, Sources, TimelineEntry, ensure_known, is_fault_of_data};

/// Compares each case with its goldens, and keeps each failing frame in `report_folder`. The report
/// itself is left to [`crate::frames::diff::write_report`].
pub fn check(
    config: &Config,
    selection: &Selection,
    report_folder: &Path,
    progress: Progress,
) -> Result<Report> {
    ensure_apart(config, report_folder)?;
    let kept = report_folder::prepare(report_folder, config.output())?;
    let (sources, store) = (Sources::new(config), Store::new(config));
    let maker = config.seen_from(&config.goldens());
    let (entries, mut cases, mut notes) = (selection.cases(config)?, Vec::new(), Vec::new());
    if entries.is_empty() {
        notes.push(
            "this shard has no case, so it compared nothing. There are more shards than cases"
                .into(),
        );
    }
    for entry in entries {
        let run =
            Run { config, entry, selection, store: &store, kept: &kept, maker: &maker, progress };
        let case = run
            .case(&sources)
            .with_context(|| format!("{}: case {:?}", config.path.display(), entry.name.0))?;
        // A name like `*/time_0` need not select a frame of every case.
        if !case.frames.is_empty() || !case.problems.is_empty() {
            cases.push(case);
        }
    }
    selection.ensure_each_name_selects(config, &store, &Vec::from_iter(&cases))?;
    let strays = if selection.covers_strays() { store.strays(&mut notes)? } else { Vec::new() };
    if strays.iter().any(|name| Proof::is_golden_of_client(&store.folder.path(name))) {
        notes.push("some orphaned goldens are a client's frames, which warpkit cannot draw again. If you no longer need them, `accept` can be told to prune them".into());
    }
    let mut report = Report::new(cases, describe_strays(&strays, &store));
    (report.orphans, report.notes) = (strays, notes);
    Ok(report)
}

/// The report must not be taken for goldens or for a client's frames, nor clear them away.
fn ensure_apart(config: &Config, report_folder: &Path) -> Result<()> {
    let (goldens, inputs) = (resolved(&config.goldens()), config.inputs_of_cases());
    for part in [ACTUAL_FRAMES, PICTURES].map(|part| report_folder.join(part)) {
        let real = resolved(&part);
        ensure!(
            !resolved(report_folder).starts_with(&goldens) && !real.starts_with(&goldens),
            "the report cannot go inside the goldens' folder, {}. Choose another folder with -o",
            config.goldens().display()
        );
        ensure!(
            !goldens.starts_with(&real),
            "the goldens cannot be inside the report's {}",
            part.display()
        );
        if let Some(input) =
            inputs.iter().find(|input| input.starts_with(&real) || real.starts_with(input))
        {
            bail!(
                "{} is an input, and the report's pictures would be mixed with it. Choose another folder with -o",
                plain(input).display()
            );
        }
    }
    Ok(())
}

/// One line for each folder.
fn describe_strays(strays: &[String], store: &Store) -> Vec<String> {
    let mut folders: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for name in strays {
        folders
            .entry(name.split_once('/').map_or("", |(folder, _)| folder))
            .or_default()
            .push(name);
    }
    let describe = |(folder, names): (&str, Vec<&String>)| match names[..] {
        [only] => format!(
            "the golden {} is orphaned: it belongs to no case",
            store.folder.path(only).display()
        ),
        _ => format!(
            "{} goldens are orphaned: {} belongs to no case",
            names.len(),
            store.folder.path(folder).display()
        ),
    };
    folders.into_iter().map(describe).collect()
}

struct Run<'a> {
    config: &'a Config,
    entry: &'a CaseEntry,
    selection: &'a Selection,
    store: &'a Store<'a>,
    /// The report's folder, where failing frames are kept.
    kept: &'a Folder,
    /// The config, as goldens record it.
    maker: &'a str,
    progress: Progress<'a>,
}

impl Run<'_> {
    /// Bad data fails the case. A mistake in the config, or a source that is not there, stops the
    /// run.
    fn case(&self, sources: &Sources) -> Result<Case> {
        let (config, entry) = (self.config, self.entry);
        let mut case = Case::named(&entry.name.0);
        (case.description, case.rules) = (entry.description.clone(), config.rules(entry)?);
        case.definition = Some(entry.definition());
        case.against = entry.against();
        if entry.has_outside_frames() {
            case.offset = config.offset.or(entry.offset).filter(|&offset| offset != 0);
        } else if config.offset.is_some() {
            case.notes.push(
                "--offset has no effect on it, since it has neither `actual` nor `captures`".into(),
            );
        }
        match entry.timeline() {
            Some(timeline) => self.judge_timeline(&mut case, &timeline, sources)?,
            None => self.judge_pictures(&mut case, sources)?,
        }
        case.notes.extend(sources.take_notes());
        let mut failing = case.frames.iter().filter(|frame| frame.golden_sha256.is_some());
        let is_foreign =
            |golden: &&PathBuf| entry.timeline().is_none() && !Proof::Golden.holds_for(golden);
        if let Some(golden) = failing.find_map(|frame| frame.expected.as_ref().filter(is_foreign)) {
            case.notes.push(format!(
                "{} is not a golden that warpkit wrote, so `accept` neither replaces nor removes it. Move it away first",
                golden.display()
            ));
        }
        let lost =
            case.frames.iter().filter(|frame| frame.judgement.status == Status::Orphaned).count();
        if lost > 0 && entry.actual.is_some() && entry.against().is_none() {
            case.notes.push(format!(
                "the client wrote no frame for {lost} of the goldens. It may have stopped early. If it is meant to write fewer frames now, `accept` can be told to prune them"
            ));
        }
        Ok(case)
    }

    fn judge_timeline(
        &self,
        case: &mut Case,
        entry: &TimelineEntry,
        sources: &Sources,
    ) -> Result<()> {
        let source = entry.open(self.config, sources)?;
        let goldens = self.store.of_case(self.entry, &mut case.notes)?;
        match entry.run(self.config, source) {
            Ok(_) if !self.selection.has_frame(&case.name, cues::FILE_NAME) => {}
            Ok((sheet, _)) => {
                let golden = self.store.folder.path(&case.name).join(cues::FILE_NAME);
                case.frames.push(cues::judge(&sheet, &golden, self.maker, self.kept, &case.name)?);
                case.notes.extend(sheet.notes);
            }
            Err(error) if is_fault_of_data(&error) => case.problems.push(format!("{error:#}")),
            Err(error) => return Err(error),
        }
        for (name, path) in goldens {
            if name != cues::FILE_NAME && self.selection.has_frame(&case.name, &name) {
                let mut orphan = Frame::new(name, pairs::unpaired(false));
                orphan.golden_sha256 = fingerprint(&path);
                case.frames.push(orphan);
            }
        }
        Ok(())
    }

    fn judge_pictures(&self, case: &mut Case, sources: &Sources) -> Result<()> {
        let (config, entry) = (self.config, self.entry);
        self.ensure_two_sides()?;
        let source =
            entry.asset.as_ref().map(|_| sources.get(entry.source.as_deref())).transpose()?;
        if let Some(source) = source {
            ensure_known(
                source,
                entry.asset.iter().chain(&entry.world).chain(entry.clips.iter().flatten()),
            )?;
            // A garment that is written wrongly is a mistake in the config, and not in the data.
            let (wear, palette) = (entry.wear.clone().unwrap_or_default(), entry.palette.clone());
            crate::assets::ModelOptions { wear, palette, ..Default::default() }.outfit(source)?;
        }
        let frames = match Frames::open(config, entry, source) {
            Err(error) if is_fault_of_data(&error) => {
                case.problems.push(format!("{error:#}"));
                return Ok(());
            }
            other => other?,
        };
        case.notes.extend(frames.notes()?);
        let is_drawn = entry.actual.is_none() || entry.against() == Some(Against::Reference);
        if entry.viewport.is_none() && (is_drawn || entry.size.is_some()) {
            let (width, height) = (frames.canvas.size().width(), frames.canvas.size().height());
            case.rules.region.counted((width, height)).map_err(anyhow::Error::msg)?;
            if case.rules.region.masks.iter().any(|mask| mask.x >= width || mask.y >= height) {
                case.notes.push(format!(
                    "a mask lies outside the picture, which is {width}x{height}, and has no effect"
                ));
            }
        }
        match self.pairs(&frames, case) {
            Ok(pairs) => self.judge_all(case, &frames, &pairs)?,
            Err(error) => case.problems.push(format!("{error:#}")),
        }
        Ok(())
    }

    /// A case whose two sides are the same files could never fail.
    fn ensure_two_sides(&self) -> Result<()> {
        let (config, entry) = (self.config, self.entry);
        let expected = match &entry.captures {
            Some(captures) => {
                let path = config.resolve(captures);
                ensure!(path.exists(), "its `captures`, {}, are not there", path.display());
                path
            }
            None => self.store.folder.path(&entry.name.0),
        };
        if let Some(actual) =
            entry.actual.as_ref().filter(|_| entry.against() != Some(Against::Reference))
        {
            let [one, other] = [&config.resolve(actual), &expected].map(|path| resolved(path));
            ensure!(
                !one.starts_with(&other) && !other.starts_with(&one),
                "its `actual` frames and its expected ones share the folder {}, so it would be compared with itself. Keep them apart",
                expected.display()
            );
        }
        Ok(())
    }

    fn pairs(&self, frames: &Frames, case: &mut Case) -> Result<Vec<Pair<Picture>>> {
        let (config, entry) = (self.config, self.entry);
        let actual = frames.actual(config, &mut case.notes)?;
        let files = |found: Vec<Named<PathBuf>>| {
            found.into_iter().map(|(name, path)| (name, Picture::File(path))).collect()
        };
        let pairs = if let Some(captures) = &entry.captures {
            pairs::by_name_or_order(
                files(listing::pictures(&config.resolve(captures), &mut case.notes)?),
                actual,
            )
        } else if case.against == Some(Against::Reference) {
            let reference = frames.drawn()?;
            ensure!(
                actual.len() == reference.len() || case.offset.is_some(),
                "found {} frames in its `actual` folder, expected {}, which is how many the reference has. `frames` or `times` chooses the reference's frames, and `offset` allows for a client that starts early or late",
                actual.len(),
                reference.len()
            );
            pairs::by_order(reference, actual)
        } else {
            pairs::by_name(files(self.store.of_case(entry, &mut case.notes)?), actual)
        };
        let mut pairs = pairs::shift(pairs, case.offset.unwrap_or(0), &mut case.notes)?;
        pairs.retain(|pair| self.selection.has_frame(&entry.name.0, &pair.name));
        for pair in &pairs {
            if let (Some(Picture::File(expected)), Some(Picture::File(actual))) =
                (pair.expected(), &pair.actual)
            {
                ensure!(
                    !is_same_file(expected, actual),
                    "{} and {} are one file, so it would be compared with itself. Replace the link with a copy",
                    expected.display(),
                    actual.display()
                );
            }
        }
        Ok(pairs)
    }

    fn judge_all(&self, case: &mut Case, frames: &Frames, pairs: &[Pair<Picture>]) -> Result<()> {
        let judge = Judge::new(self.entry, frames, &case.rules, self.kept, self.maker);
        case.frames = batch::try_map(pairs, self.progress, |pair| judge.frame(pair))?;
        case.rules = judge.into_rules_of_kept_frames();
        let differs = |frame: &Frame| {
            matches!(frame.judgement.status, Status::Different | Status::SizeDiffers)
        };
        let Some((pair, _)) = pairs.iter().zip(&case.frames).find(|(_, frame)| differs(frame))
        else {
            return Ok(());
        };
        if case.against == Some(Against::Captures) {
            case.notes.push("its goldens are captures, which `accept` never overwrites".into());
        } else if let (Some(Picture::File(golden)), Some(actual)) = (pair.expected(), &pair.actual)
        {
            case.notes.extend(frames.origin(actual, self.maker).explain(Origin::of_golden(golden)));
        }
        case.notes.extend(pairs::shift_note(&case.frames, &case.rules, case.offset.unwrap_or(0)));
        Ok(())
    }
}
