//! What accepting a report would do to each golden. `accept` carries the plan out, and `check`
//! reads it to suggest only a command that works.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use warpkit_compare::report::{Against, Case, Frame};
use warpkit_compare::{Judgement, Status};

use super::store::{Store, fingerprint};
use super::{Selection, cues};
use crate::files::listing::{self, Named, stem};
use crate::frames::report_folder::ACTUAL_FRAMES;
use crate::suite::config::Config;
use crate::suite::config::{CaseEntry, RelativeName};

/// The steps for one case. Goldens are named within their folder.
#[derive(Default)]
pub(super) struct Steps {
    /// Each golden with the kept frame that replaces it.
    pub writes: Vec<(String, PathBuf)>,
    pub orphans: Vec<String>,
    /// Failures that accepting cannot mend, each with its reason.
    pub left: Vec<String>,
    /// The case did not run to its end, so it may have a use for goldens that look orphaned.
    pub is_incomplete: bool,
}

pub(super) struct Planner<'a> {
    pub config: &'a Config,
    pub store: &'a Store<'a>,
    pub selection: &'a Selection,
    pub report_folder: &'a Path,
}

/// Why none of a case's frames can become a golden, by the config or by the report.
fn refusal(entry: &CaseEntry, case: &Case) -> Option<&'static str> {
    match entry.against().or(case.against) {
        Some(Against::Captures) => Some("it is compared with a capture, which is never overwritten"),
        Some(_) => Some(
            "it is held against the reference and has no goldens, so `accept` cannot make it pass. Correct the client, then run `check` again",
        ),
        None => case.offset.map(|_| {
            "its frames were compared with an offset, so they cannot replace the goldens. Check it without the offset first"
        }),
    }
}

fn key(frame: &str) -> String {
    stem(frame).to_lowercase()
}

impl Planner<'_> {
    pub(super) fn steps(&self, entry: &CaseEntry, case: &Case) -> Result<Steps> {
        let (name, mut steps) = (&entry.name.0, Steps::default());
        if case.definition.as_ref().is_some_and(|reported| *reported != entry.definition()) {
            steps
                .left
                .push(format!("{name}: the case has changed since the report. Check it again"));
            steps.is_incomplete = true;
            return Ok(steps);
        }
        steps.left.extend(case.problems.iter().map(|problem| format!("{name}: {problem}")));
        steps.is_incomplete = !case.problems.is_empty();
        let is_due = |frame: &&Frame| {
            !frame.judgement.passed() && self.selection.has_frame(name, &frame.name)
        };
        let failing: Vec<&Frame> = case.frames.iter().filter(is_due).collect();
        if failing.is_empty() {
            return Ok(steps);
        }
        if let Some(reason) = refusal(entry, case) {
            steps.left.push(format!("{name}: {reason}"));
            return Ok(steps);
        }
        let goldens = self.store.of_case(entry, &mut Vec::new())?;
        let in_use = self.frames_in_use(entry, case);
        for frame in failing {
            // A downloaded report is not trusted to name a place.
            ensure!(
                frame.name.split(['/', '\\']).all(|part| !matches!(part, "" | "..")),
                "the report names the frame {:?}, which cannot be a golden's name",
                frame.name
            );
            let golden = format!("{name}/{}", frame.name);
            let outcome = if frame.judgement.status == Status::Orphaned {
                self.is_stale(frame, &golden, &in_use).map(|stale| {
                    if stale {
                        steps.orphans.push(golden)
                    }
                })
            } else {
                let kept = self.report_folder.join(ACTUAL_FRAMES).join(&golden);
                let wanted = self.needs_writing(entry, frame, &golden, &kept, &goldens);
                steps.is_incomplete |= wanted.is_err();
                wanted.map(|wanted| {
                    if wanted {
                        steps.writes.push((golden, kept))
                    }
                })
            };
            if let Err(reason) = outcome {
                steps.left.push(format!("{name}/{}: {reason:#}", frame.name));
            }
        }
        Ok(steps)
    }

    /// The frames that the case had in the report, and those that its client has written by now.
    fn frames_in_use(&self, entry: &CaseEntry, case: &Case) -> BTreeSet<String> {
        let reported =
            case.frames.iter().filter(|frame| frame.judgement.status != Status::Orphaned);
        let folder = entry.actual.as_ref().map(|folder| self.config.resolve(folder));
        let present = folder.and_then(|folder| listing::pictures(&folder, &mut Vec::new()).ok());
        let present = present.into_iter().flatten().map(|(name, _)| key(&name));
        reported.map(|frame| key(&frame.name)).chain(present).collect()
    }

    /// Whether a golden that the report calls orphaned is still there, still so, and ours.
    fn is_stale(&self, frame: &Frame, golden: &str, in_use: &BTreeSet<String>) -> Result<bool> {
        let path = self.store.folder.path(golden);
        if !path.exists() {
            return Ok(false);
        }
        self.store.ensure_removable(golden)?;
        ensure!(
            !in_use.contains(&key(&frame.name)),
            "the case has a frame for it, so it stays. Check it again"
        );
        ensure!(
            frame.golden_sha256.is_none() || frame.golden_sha256 == fingerprint(&path),
            "the golden is newer than the report, so it stays. Check it again"
        );
        Ok(true)
    }

    /// False if the golden is already right. Fails if the kept frame may not replace it.
    fn needs_writing(
        &self,
        entry: &CaseEntry,
        frame: &Frame,
        golden: &str,
        kept: &Path,
        goldens: &[Named<PathBuf>],
    ) -> Result<bool> {
        let problems = || frame.judgement.problems.join("; ");
        if frame.judgement.status == Status::Error && !kept.exists() {
            bail!(problems());
        }
        RelativeName::try_from(frame.name.clone()).map_err(anyhow::Error::msg)?;
        if frame.judgement.status != Status::New || frame.sha256.is_none() {
            let is_twin = |(name, _): &&Named<PathBuf>| {
                *name != frame.name && stem(name).eq_ignore_ascii_case(stem(&frame.name))
            };
            if let Some((_, twin)) = goldens.iter().find(is_twin) {
                bail!(
                    "it is compared with {}, which warpkit did not write and never replaces. Remove that file and accept again, or name it under `captures`",
                    twin.display()
                );
            }
        }
        self.store.ensure_writable(entry, golden)?;
        ensure!(kept.is_file(), "the report lacks its frame, {}", kept.display());
        ensure!(
            frame.sha256.is_none() || frame.sha256 == fingerprint(kept),
            "{} is not the frame that the report was made from. Check it again",
            kept.display()
        );
        let path = self.store.folder.path(golden);
        let is_as_reported = frame.golden_sha256 == fingerprint(&path);
        if !path.exists() || (is_as_reported && frame.judgement.status != Status::Error) {
            return Ok(true);
        }
        // The first release's reports have no hashes. Their golden is known by how it fails.
        let Some(now) = self.judge(entry, &path, kept)? else {
            ensure!(
                is_as_reported || frame.sha256.is_none(),
                "the golden has changed since the report. Check it again"
            );
            return Ok(true);
        };
        if now.passed() {
            return Ok(false);
        }
        ensure!(now.status != Status::Error, now.problems.join("; "));
        let fails_alike = now.status == frame.judgement.status
            && match (now.measures, frame.judgement.measures) {
                (Some(now), Some(then)) => {
                    (now.differing_pixels, now.psnr_db) == (then.differing_pixels, then.psnr_db)
                }
                _ => now.problems.first() == frame.judgement.problems.first(),
            };
        ensure!(
            frame.sha256.is_none() && fails_alike,
            "the golden is newer than the report, so it stays. Check it again"
        );
        Ok(true)
    }

    /// `None` if the golden is too damaged to be read.
    fn judge(&self, entry: &CaseEntry, golden: &Path, kept: &Path) -> Result<Option<Judgement>> {
        if entry.timeline().is_some() {
            let sheet = cues::load(kept)?;
            return Ok(cues::load(golden).ok().map(|golden| cues::compare(&golden, &sheet)));
        }
        let (image, rules) = (warpkit_compare::load_whole(kept)?, self.config.rules(entry)?);
        Ok(warpkit_compare::load_whole(golden).ok().map(|golden| rules.judge(&golden, &image)))
    }
}
