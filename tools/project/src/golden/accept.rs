//! Takes failing and new frames as the goldens.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use warpkit_compare::report::{Against, Case, Frame, Report};
use warpkit_compare::{Rules, Status};

use super::check::{check, strays};
use super::{ACTUAL_FRAMES, Selection, cues};
use crate::config::{CaseEntry, RelativeName};
use crate::output::Staged;
use crate::{Config, Output, Progress, text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AcceptOptions {
    pub selection: Selection,
    /// A report's folder to take the frames from, in place of making them now.
    pub from: Option<PathBuf>,
    /// Remove orphaned goldens.
    pub prune: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    pub written: Vec<PathBuf>,
    pub pruned: Vec<PathBuf>,
    /// Failures that it did not mend, with the reason.
    pub left: Vec<String>,
}

/// Writes every golden beside its place before it replaces any, so a full disk changes nothing.
pub fn accept(config: &Config, options: &AcceptOptions, progress: Progress) -> Result<Accepted> {
    let scratch = tempfile::tempdir()?;
    let folder = options.from.as_deref().unwrap_or(scratch.path());
    let report = match options.from {
        Some(_) => text::versioned_json::<Report>(&folder.join("report.json"), Report::VERSION)
            .with_context(|| format!("{} is no report of `check`", folder.display()))?,
        None => check(config, &options.selection, folder, progress)?,
    };
    let mut plan = Plan {
        config,
        options,
        output: config.output(),
        staged: Vec::new(),
        orphans: Vec::new(),
        accepted: Accepted::default(),
    };
    for entry in options.selection.cases(config)? {
        if let Some(case) = report.cases.iter().find(|case| case.name == entry.name.0) {
            plan.add_case(entry, case, &folder.join(ACTUAL_FRAMES).join(&entry.name.0))?;
        }
    }
    if options.selection.covers_strays() {
        plan.orphans.extend(strays(config)?);
    }
    plan.carry_out()
}

/// Why none of a case's frames can become a golden, by the config or by the report.
fn refusal(entry: &CaseEntry, case: &Case) -> Option<&'static str> {
    if [entry.against(), case.against].contains(&Some(Against::Reference)) {
        Some(
            "it is held against the reference and has no goldens, so `accept` cannot make it pass. Correct the client, then run `check` again",
        )
    } else if case.offset.is_some() && entry.captures.is_none() {
        Some(
            "its frames were compared with an offset, so they cannot replace the goldens. Check it without the offset first",
        )
    } else {
        None
    }
}

struct Plan<'a> {
    config: &'a Config,
    options: &'a AcceptOptions,
    output: Output,
    staged: Vec<Staged>,
    orphans: Vec<PathBuf>,
    accepted: Accepted,
}

impl Plan<'_> {
    fn add_case(&mut self, entry: &CaseEntry, case: &Case, kept: &Path) -> Result<()> {
        let (name, rules) = (&entry.name.0, self.config.rules(entry)?);
        if case.definition.as_ref().is_some_and(|reported| *reported != entry.definition()) {
            self.accepted
                .left
                .push(format!("{name}: the case has changed since the report. Check it again"));
            return Ok(());
        }
        self.accepted.left.extend(case.problems.iter().map(|problem| format!("{name}: {problem}")));
        if let Some(reason) = refusal(entry, case) {
            if !case.passed() {
                self.accepted.left.push(format!("{name}: {reason}"));
            }
            return Ok(());
        }
        let selection = &self.options.selection;
        for frame in case
            .frames
            .iter()
            .filter(|frame| !frame.judgement.passed() && selection.has_frame(name, &frame.name))
        {
            // A downloaded report is not trusted to name a place.
            ensure!(
                RelativeName::try_from(frame.name.clone()).is_ok(),
                "the report names the frame {:?}, which cannot be a golden's name",
                frame.name
            );
            let golden = self.config.goldens().join(name).join(&frame.name);
            if entry.captures.is_some() {
                self.accepted.left.push(format!(
                    "{name}/{}: its golden is a capture, which is never overwritten",
                    frame.name
                ));
            } else if frame.judgement.status == Status::Orphaned {
                self.orphans.extend(golden.exists().then_some(golden));
            } else {
                self.add_frame(name, frame, &kept.join(&frame.name), golden, &rules)?;
            }
        }
        Ok(())
    }

    fn add_frame(
        &mut self,
        case: &str,
        frame: &Frame,
        actual: &Path,
        golden: PathBuf,
        rules: &Rules,
    ) -> Result<()> {
        if frame.judgement.status == Status::Error && !actual.exists() {
            self.accepted.left.push(format!(
                "{case}/{}: {}",
                frame.name,
                frame.judgement.problems.join("; ")
            ));
            return Ok(());
        }
        let bytes =
            std::fs::read(actual).with_context(|| format!("cannot read {}", actual.display()))?;
        let judgement = if frame.name == cues::FILE_NAME {
            let timeline = cues::load(actual)?;
            cues::load(&golden).ok().map(|golden| cues::compare(&golden, &timeline))
        } else {
            let image = warpkit_compare::decode(actual, &bytes)?;
            warpkit_compare::load(&golden).ok().map(|golden| rules.judge(&golden, &image))
        };
        match judgement {
            // The report may be older than the golden.
            Some(judgement) if judgement.passed() => {}
            Some(judgement) if judgement.status == Status::Error => {
                self.accepted.left.push(format!(
                    "{case}/{}: {}",
                    frame.name,
                    judgement.problems.join("; ")
                ));
            }
            _ => {
                self.staged.push(self.output.stage(&golden, |file| Ok(file.write_all(&bytes)?))?);
                self.accepted.written.push(golden);
            }
        }
        Ok(())
    }

    fn carry_out(mut self) -> Result<Accepted> {
        self.staged.into_iter().try_for_each(Staged::commit)?;
        for orphan in self.orphans {
            if self.options.prune {
                self.output.remove(&orphan)?;
                self.accepted.pruned.push(orphan);
            } else {
                self.accepted
                    .left
                    .push(format!("{} is orphaned; --prune removes it", orphan.display()));
            }
        }
        Ok(self.accepted)
    }
}
