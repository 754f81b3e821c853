//! Takes failing and new frames as the goldens.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use warpkit_compare::report::{Case, Report};

use super::plan::{Planner, Steps};
use super::store::Store;
use super::{Selection, check};
use crate::files::batch::Progress;
use crate::files::output::{Staged, scratch_folder};
use crate::files::ownership::Proof;
use crate::files::text;
use crate::suite::config::Config;

/// What to accept, and from where.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AcceptOptions {
    /// The cases and frames to accept.
    pub selection: Selection,
    /// A report's folder to take the frames from, in place of making them now.
    pub from: Option<PathBuf>,
    /// Remove orphaned goldens.
    pub prune: bool,
}

/// What accepting did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    /// The goldens that were written.
    #[serde(serialize_with = "crate::files::text::paths")]
    pub written: Vec<PathBuf>,
    /// The orphaned goldens that were removed.
    #[serde(serialize_with = "crate::files::text::paths")]
    pub pruned: Vec<PathBuf>,
    /// Failures that it did not mend, with the reason.
    pub left: Vec<String>,
    /// Remarks, such as files that were passed over.
    pub notes: Vec<String>,
}

/// Writes every golden beside its place before it replaces any, so a full disk changes nothing.
pub fn accept(config: &Config, options: &AcceptOptions, progress: Progress) -> Result<Accepted> {
    let selection = &options.selection;
    let scratch;
    let (report, report_folder) = match options.from.as_deref() {
        Some(folder) => {
            let report = text::versioned_json(&folder.join("report.json"), Report::VERSION);
            (
                report
                    .with_context(|| format!("{} is not a report of `check`", folder.display()))?,
                folder,
            )
        }
        None => {
            scratch = scratch_folder()?;
            (check(config, selection, scratch.path(), progress)?, scratch.path())
        }
    };
    let store = Store::new(config);
    let planner = Planner { config, store: &store, selection, report_folder };
    let mut accepted = Accepted { notes: report.notes.clone(), ..Accepted::default() };
    let plan = plan(&planner, &report, &mut accepted.notes)?;
    accepted.left = plan.left;

    let mut staged = Vec::new();
    for (golden, kept) in plan.writes {
        let bytes =
            std::fs::read(&kept).with_context(|| format!("cannot read {}", kept.display()))?;
        staged.extend(store.folder.stage(&golden, Proof::Golden, &bytes)?);
        accepted.written.push(store.folder.path(golden));
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    for orphan in plan.orphans {
        let path = store.folder.path(&orphan);
        if !options.prune {
            accepted.left.push(format!("{} is orphaned; --prune removes it", path.display()));
        } else if plan.is_incomplete {
            accepted.left.push(format!(
                "{} is orphaned, but nothing is pruned while a case cannot be accepted",
                path.display()
            ));
        } else if store.folder.remove(orphan, Proof::Golden)? {
            accepted.pruned.push(path);
        }
    }
    Ok(accepted)
}

/// The steps for all the selected cases of a report, and for its goldens of no case.
fn plan(planner: &Planner, report: &Report, notes: &mut Vec<String>) -> Result<Steps> {
    let Planner { config, store, selection, .. } = *planner;
    let mut reported: BTreeMap<&str, &Case> =
        report.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let (mut plan, mut taken, mut absent) = (Steps::default(), Vec::new(), Vec::new());
    for entry in selection.cases(config)? {
        let Some(case) = reported.remove(entry.name.0.as_str()) else {
            absent.push(entry.name.0.clone());
            continue;
        };
        let steps = planner.steps(entry, case)?;
        plan.writes.extend(steps.writes);
        plan.orphans.extend(steps.orphans);
        plan.left.extend(steps.left);
        plan.is_incomplete |= steps.is_incomplete;
        taken.push(case);
    }
    selection
        .ensure_each_name_selects(config, store, &taken)
        .context("the report does not have all that was asked for")?;
    ensure!(
        !taken.is_empty() || absent.is_empty(),
        "the report has none of the cases of {}. Check again, or name the report's own config with -c",
        config.path.display()
    );
    if !absent.is_empty() {
        notes.push(format!(
            "the report does not have these cases: {}",
            crate::files::listing::some_of(&absent)
        ));
    }
    if selection.covers_strays() {
        for (name, case) in reported {
            if !case.passed() && config.stored.cases.iter().all(|entry| entry.name.0 != name) {
                plan.left.push(format!("{name}: the config no longer has this case. Check again"));
                plan.is_incomplete = true;
            }
        }
        // The first release's reports name these goldens only in their problems.
        let is_listed = |name: &String| {
            let phrase = format!("/{name} is orphaned");
            report.orphans.contains(name)
                || report.problems.iter().any(|line| line.replace('\\', "/").contains(&phrase))
        };
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            store.strays(&mut Vec::new())?.into_iter().partition(is_listed);
        plan.orphans.extend(listed);
        if !unlisted.is_empty() {
            notes.push(format!(
                "the report does not list these orphaned goldens, so they stay: {}",
                crate::files::listing::some_of(&unlisted)
            ));
        }
    }
    Ok(plan)
}
