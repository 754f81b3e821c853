//! Checks a tree of Division files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use warpkit_division::{self as division, ChunkFile, Document, Picture, Place, Tags};
use warpkit_import::walk::Reason;
use warpkit_import::{Error, PodFile, PodKind, Source, Verdict};

use super::{CheckedTree, Finding, Report};
use crate::files::batch::Progress;

/// Each level of detail takes a pass over the tree.
const MAX_LEVELS: usize = 16;
/// Ends the note with which import forgives a model that has strayed from its tree.
const FORGIVEN: &str = ". It is drawn plain";

#[derive(Default)]
struct Parsed {
    /// A model's levels of detail, and 1 or more. 0 for any other file.
    levels: usize,
    warnings: Vec<String>,
    unknown: BTreeMap<u16, usize>,
}

pub(super) fn check(source: &Source, progress: Progress, report: &mut Report) -> Result<()> {
    let (files, options) = (source.pods().files(), source.options());
    check_folders(source, report);
    if files.is_empty() {
        return Ok(());
    }
    let parsed: Vec<_> = files.par_iter().map(|file| parse(file, &options.tags)).collect();
    let (mut unknown_chunks, mut levels) = (BTreeMap::new(), BTreeMap::new());
    for (file, parsed) in files.iter().zip(parsed) {
        let parsed = parsed.map_err(|error| report.findings.push(finding(file, &error)));
        let Parsed { levels: count, warnings, unknown } = parsed.unwrap_or_default();
        levels.insert(file.relative.as_str(), count.min(MAX_LEVELS));
        report.warnings.extend(warnings.iter().map(|it| format!("{}: {it}", file.path.display())));
        for (id, count) in unknown {
            *unknown_chunks.entry(format!("{id:#06x}")).or_default() += count;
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
            report.findings.par_extend(models.filter_map(|model| {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                let found = finding(model, &view.reader().pod_model(model).err()?);
                Some(Finding { referrer: Some(model.relative.clone()), ..found })
            }));
            copies.extend(view.take_notes_on_copies());
            let notes = view.take_notes();
            let forgiven = notes.iter().filter_map(|note| note.strip_suffix(FORGIVEN));
            let absent = |problem| Finding::new(Verdict::Absent, source.path(), problem);
            report.findings.extend(forgiven.map(absent));
        }
    }
    report.warnings.extend(copies);
    merge_repeats(&mut report.findings);
    report.pod_tree = Some(CheckedTree { files: files.len(), times_of_day, unknown_chunks });
    Ok(())
}

/// A folder of the pod that cannot be read is a fault. Any other only might have held something.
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

/// A damaged library is found by itself and again by each model. The first model's finding stays.
fn merge_repeats(findings: &mut Vec<Finding>) {
    let fault = |it: &Finding| (it.file.clone(), it.id, it.offset, it.problem.clone());
    findings.sort_by_cached_key(|it| (fault(it), it.referrer.is_none(), it.referrer.clone()));
    findings.dedup_by_key(|it| fault(it));
}

fn parse(file: &PodFile, tags: &Tags) -> Result<Parsed, Error> {
    let bytes = file.bytes()?;
    let broken = |cause| Error::Division { path: file.path.clone(), cause };
    let unknown = ChunkFile::read(&bytes, tags).map(|it| it.unknown(tags)).unwrap_or_default();
    if file.kind == PodKind::Image {
        Picture::read(&bytes, tags).map_err(broken)?;
        return Ok(Parsed { unknown, ..Parsed::default() });
    }
    let document = Document::read(&bytes, tags).map_err(broken)?;
    let most = document.objects.iter().map(|object| object.lods.len()).fold(1, usize::max);
    let levels = if file.kind == PodKind::Geometry { most } else { 0 };
    Ok(Parsed { levels, warnings: document.warnings, unknown })
}

/// The fault may lie in another file than the one that was being read.
fn finding(reading: &PodFile, error: &Error) -> Finding {
    match error {
        Error::Division { path, cause } => {
            let offset = match cause {
                division::Error::Unexpected { place: Place::Offset(at), .. } => Some(*at as u64),
                _ => None,
            };
            Finding { offset, ..Finding::new(Verdict::Corrupt, path, cause.to_string()) }
        }
        Error::NotFound { path, .. } | Error::Unsupported { path, .. } | Error::Io { path, .. } => {
            Finding::of_error(path, error)
        }
        _ => Finding::of_error(&reading.path, error),
    }
}
