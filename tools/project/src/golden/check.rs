//! Runs the cases. It writes inside the report's folder and nowhere else.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use warpkit_compare::Status;
use warpkit_compare::report::{Against, Case, Frame, Report};
use warpkit_effects::Error::{BadValue, UnknownParameter};

use super::frames::{Frames, Picture};
use super::judge::Judge;
use super::origin::Origin;
use super::{ACTUAL_FRAMES, Selection, cues};
use crate::config::{CaseEntry, Sources, TimelineEntry};
use crate::output::resolved;
use crate::pairs::{self, Named, Pair};
use crate::{Config, Output, Progress, batch};

/// Compares each case with its goldens, and keeps each failing frame in `report_folder`. The report
/// itself is left to [`crate::diff::write_report`].
pub fn check(
    config: &Config,
    selection: &Selection,
    report_folder: &Path,
    progress: Progress,
) -> Result<Report> {
    let (entries, sources, kept) =
        (selection.cases(config)?, Sources::new(config), report_folder.join(ACTUAL_FRAMES));
    let goldens = resolved(&config.goldens());
    ensure!(
        !resolved(report_folder).starts_with(&goldens) && !resolved(&kept).starts_with(&goldens),
        "the report cannot go inside the goldens' folder, {}",
        config.goldens().display()
    );
    ensure!(
        !goldens.starts_with(resolved(&kept)),
        "the goldens cannot be inside the report's {}",
        kept.display()
    );
    let output = config.output();
    if report_folder.join("report.json").exists() {
        output.clear(&kept)?;
        // If this run cannot finish, the last one's outcome must not stand for it.
        let old = crate::diff::REPORT_FILES.map(|name| report_folder.join(name));
        old.iter().filter(|path| path.exists()).try_for_each(|path| output.remove(path))?;
    }
    let mut cases = Vec::new();
    for entry in entries {
        let kept = kept.join(&entry.name.0);
        let run = Run { config, entry, selection, output: &output, kept, progress };
        cases.push(
            run.case(&sources)
                .with_context(|| format!("{}: case {:?}", config.path.display(), entry.name.0))?,
        );
    }
    ensure!(!cases.is_empty() || selection.shard.is_some(), "nothing was selected");
    let strays = if selection.covers_strays() { strays(config)? } else { Vec::new() };
    let problems = strays
        .iter()
        .map(|path| format!("the golden {} is orphaned: it belongs to no case", path.display()));
    Ok(Report::new(cases, problems.collect()))
}

/// The goldens under a folder, which need not be there yet.
fn goldens_under(folder: &Path) -> Result<Vec<Named<PathBuf>>> {
    let mut files =
        if folder.exists() { pairs::files(folder, pairs::MAX_FOLDER_DEPTH)? } else { Vec::new() };
    files.retain(|(_, path)| pairs::is_picture(path) || path.ends_with(cues::FILE_NAME));
    Ok(files)
}

/// Files in the goldens' folder that no case names in any way.
pub(super) fn strays(config: &Config) -> Result<Vec<PathBuf>> {
    let (root, cases) = (config.goldens(), &config.stored.cases);
    let own =
        cases.iter().filter(|case| case.against().is_none()).map(|case| root.join(&case.name.0));
    let inputs = cases.iter().flat_map(CaseEntry::inputs).map(|path| config.resolve(path));
    let claimed: BTreeSet<PathBuf> =
        own.chain(inputs).filter_map(|path| path.canonicalize().ok()).collect();
    let is_claimed = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| real.ancestors().any(|above| claimed.contains(above)))
    };
    Ok(goldens_under(&root)?
        .into_iter()
        .map(|(_, path)| path)
        .filter(|path| !is_claimed(path))
        .collect())
}

struct Run<'a> {
    config: &'a Config,
    entry: &'a CaseEntry,
    selection: &'a Selection,
    output: &'a Output,
    /// Where this case's failing frames go.
    kept: PathBuf,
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
        if let Some(timeline) = entry.timeline() {
            return self.judge_timeline(case, &timeline, sources);
        }
        let source =
            entry.asset.as_ref().map(|_| sources.get(entry.source.as_deref())).transpose()?;
        let opened = Frames::open(config, entry, source)
            .and_then(|frames| Ok((self.pairs(&frames, &mut case)?, frames)));
        match opened {
            Ok((pairs, frames)) => self.judge_all(&mut case, &frames, &pairs)?,
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(BadValue { .. } | UnknownParameter { .. })
                ) =>
            {
                return Err(error);
            }
            Err(error) => case.problems.push(format!("{error:#}")),
        }
        case.notes.extend(sources.take_notes());
        Ok(case)
    }

    fn judge_timeline(
        &self,
        mut case: Case,
        entry: &TimelineEntry,
        sources: &Sources,
    ) -> Result<Case> {
        let (source, folder) =
            (entry.open(self.config, sources)?, self.config.goldens().join(&case.name));
        match entry.run(self.config, source) {
            Ok((timeline, _)) => case.frames.push(cues::judge(
                &timeline,
                &folder.join(cues::FILE_NAME),
                &self.kept,
                self.output,
            )?),
            Err(error) if error.is::<warpkit_import::Error>() => {
                case.problems.push(format!("{error:#}"))
            }
            Err(error) => return Err(error),
        }
        let others =
            goldens_under(&folder)?.into_iter().filter(|(name, _)| name != cues::FILE_NAME);
        case.frames.extend(others.map(|(name, _)| Frame::new(name, pairs::unpaired(false))));
        Ok(case)
    }

    fn pairs(&self, frames: &Frames, case: &mut Case) -> Result<Vec<Pair<Picture>>> {
        let (config, entry) = (self.config, self.entry);
        let actual = frames.actual(config)?;
        let files = |found: Vec<Named<PathBuf>>| {
            found.into_iter().map(|(name, path)| (name, Picture::File(path))).collect()
        };
        let pairs = if let Some(captures) = &entry.captures {
            pairs::by_name_or_order(files(pairs::pictures(&config.resolve(captures))?), actual)
        } else if case.against == Some(Against::Reference) {
            let reference = frames.drawn()?;
            ensure!(
                actual.len() == reference.len() || case.offset.is_some(),
                "found {} frames in its `actual` folder, expected {}, which is how many the reference has. `frames` or `times` chooses the reference's frames",
                actual.len(),
                reference.len()
            );
            pairs::by_order(reference, actual)
        } else {
            pairs::by_name(files(goldens_under(&config.goldens().join(&entry.name.0))?), actual)
        };
        let mut pairs = pairs::shift(pairs, case.offset.unwrap_or(0), &mut case.notes)?;
        pairs.retain(|pair| self.selection.has_frame(&entry.name.0, &pair.name));
        ensure!(!pairs.is_empty(), "none of its frames has the name that was asked for");
        case.notes.extend(frames.notes()?);
        Ok(pairs)
    }

    fn judge_all(&self, case: &mut Case, frames: &Frames, pairs: &[Pair<Picture>]) -> Result<()> {
        let judge = Judge::new(self.entry, frames, &case.rules, self.output, &self.kept);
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
            case.notes.extend(frames.origin(actual).explain(Origin::of_golden(golden)));
        }
        case.notes.extend(pairs::shift_note(&case.frames, &case.rules, case.offset.unwrap_or(0)));
        Ok(())
    }
}
