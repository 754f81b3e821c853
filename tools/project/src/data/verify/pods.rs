//! Checks a tree of Division files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use warpkit_import::walk::Reason;
use warpkit_import::{Error, PodFile, Source, Verdict, audit};

use super::{CheckedTree, Finding, Report};
use crate::files::batch::Progress;

/// The most levels of detail that are checked. Each level takes a pass over the tree.
const MAX_LEVELS: usize = 16;

pub(super) fn check(source: &Source, progress: Progress, report: &mut Report) -> Result<()> {
    let (files, options) = (source.pods().files(), source.options());
    check_folders(source, report);
    if files.is_empty() {
        return Ok(());
    }
    let summaries: Vec<_> =
        files.par_iter().map(|file| audit::summarize(file, &options.tags)).collect();
    let (mut unknown_chunks, mut levels) = (BTreeMap::new(), BTreeMap::new());
    for (file, summary) in files.iter().zip(summaries) {
        let summary = match summary {
            Ok(summary) => summary,
            Err(error) => {
                report.findings.push(finding(file, &error));
                continue;
            }
        };
        levels.insert(file.relative.as_str(), summary.levels.min(MAX_LEVELS));
        for warning in summary.warnings {
            report.warnings.push(format!("{}: {warning}", file.path.display()));
        }
        for (id, count) in summary.unknown_chunks {
            *unknown_chunks.entry(id).or_default() += count;
        }
    }
    let times_of_day: Vec<String> = match &options.time_of_day {
        Some(chosen) => vec![chosen.to_lowercase()],
        None => source.pods().times_of_day().into_iter().map(String::from).collect(),
    };
    let rounds = times_of_day.len().max(1);
    let (done, total) = (AtomicU64::new(0), (rounds * levels.values().sum::<usize>()) as u64);
    let mut copies = BTreeSet::new();
    for round in 0..rounds {
        for lod in 0..levels.values().copied().max().unwrap_or(0) {
            let mut options = options.clone();
            (options.time_of_day, options.lod) = (times_of_day.get(round).cloned(), lod);
            let view = Source::open(source.path(), options)?;
            let models = (view.pods().files().par_iter())
                .filter(|file| levels.get(file.relative.as_str()).is_some_and(|&all| lod < all));
            report.findings.par_extend(models.flat_map_iter(|model| {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                check_model(&view, model)
            }));
            copies.extend(view.take_notes_on_copies());
        }
    }
    report.warnings.extend(copies);
    merge_repeats(&mut report.findings);
    report.pod_tree = Some(CheckedTree { files: files.len(), times_of_day, unknown_chunks });
    Ok(())
}

/// Imports a model with everything that it needs.
fn check_model(source: &Source, model: &PodFile) -> Vec<Finding> {
    let (mut findings, mut reader) = (Vec::new(), source.reader());
    if let Err(error) = reader.pod_model(model) {
        findings.push(Finding { referrer: Some(model.relative.clone()), ..finding(model, &error) });
    }
    for problem in reader.forgiven_materials() {
        findings.push(Finding::new(Verdict::Absent, source.path(), problem));
    }
    findings
}

/// An unreadable folder of the pod tree counts as corrupt. Any other unreadable folder counts as
/// absent, because it may not have held any game data.
fn check_folders(source: &Source, report: &mut Report) {
    for error in source.pods().unreadable_folders() {
        if let Error::Io { path, .. } = &error {
            report.findings.push(Finding::of_error(path, &error));
        }
    }
    let has_pod = !source.pods().files().is_empty();
    for skipped in source.skipped() {
        let path = skipped.path.display().to_string();
        let is_reported = || report.findings.iter().any(|finding| finding.file == path);
        match &skipped.reason {
            Reason::Unreadable(cause) if skipped.path.is_dir() && !is_reported() => {
                let problem = format!("the folder cannot be read, so it was not checked: {cause}");
                report.findings.push(Finding::new(Verdict::Absent, &skipped.path, problem));
            }
            Reason::TooDeep if has_pod => report.warnings.push(skipped.to_string()),
            _ => {}
        }
    }
}

/// A damaged library is found once by itself, and again by each model that uses it. This keeps only
/// the first model's finding.
fn merge_repeats(findings: &mut Vec<Finding>) {
    let fault = |it: &Finding| (it.file.clone(), it.id, it.offset, it.problem.clone());
    findings.sort_by_cached_key(|it| (fault(it), it.referrer.is_none(), it.referrer.clone()));
    findings.dedup_by_key(|it| fault(it));
}

/// The fault may lie in another file than the one that was being read.
fn finding(reading: &PodFile, error: &Error) -> Finding {
    match error {
        Error::Division { path, cause } => {
            let offset = audit::offset_of(cause);
            Finding { offset, ..Finding::new(Verdict::Corrupt, path, cause.to_string()) }
        }
        Error::NotFound { path, .. } | Error::Unsupported { path, .. } | Error::Io { path, .. } => {
            Finding::of_error(path, error)
        }
        _ => Finding::of_error(&reading.path, error),
    }
}
