//! Takes the user's folders out of a report, so that it can be posted in public.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use warpkit_import::Source;

use super::Report;

/// Opens a source again by its absolute path. A relative path such as `game` cannot be told from the
/// other words of a message, but an absolute one can.
pub(super) fn reopen(source: &Source) -> Result<Source> {
    let path: PathBuf = std::path::absolute(source.path())?.components().collect();
    let again = Source::open(path, source.options().clone())?;
    // The first source has already left the same notes.
    again.take_notes();
    Ok(again)
}

/// Reduces every path in a report to its last name. The source's own folder becomes `.`.
/// `source` must come from [`reopen`].
pub(super) fn remove_folders(report: &mut Report, source: &Source) {
    let replacements = replacements(source);
    let clean = |text: &mut String| {
        for (path, replacement) in &replacements {
            if text.contains(path) {
                *text = text.replace(path, replacement);
            }
        }
    };
    for archive in &mut report.archives {
        clean(&mut archive.file);
    }
    for findings in [&mut report.findings, &mut report.absent_in_retail, &mut report.retired_rooms]
    {
        for finding in findings {
            clean(&mut finding.file);
            clean(&mut finding.problem);
            if let Some(referrer) = &mut finding.referrer {
                clean(referrer);
            }
        }
    }
    for warning in &mut report.warnings {
        clean(warning);
    }
    for value in report.retail.iter_mut().flatten().flat_map(|row| &mut row.found) {
        if let Value::String(text) = value {
            clean(text);
        }
    }
    for remark in report.assumptions.iter_mut().filter_map(|it| it.remark.as_mut()) {
        clean(remark);
    }
}

/// Each way in which a message can spell a folder, longest first, and what is to stand for it.
fn replacements(source: &Source) -> Vec<(String, &'static str)> {
    let mut paths = Vec::from_iter(source.files().into_iter().map(Path::to_owned));
    paths.extend_from_slice(source.dats().refused());
    paths.extend(source.skipped().iter().map(|skipped| skipped.path.clone()));
    paths.extend(source.path().canonicalize());
    let mut folders = BTreeSet::from_iter(paths.iter().filter_map(|path| path.parent()));
    let own = source.path();
    folders.extend(if own.is_dir() { Some(own) } else { own.parent() });

    let mut replacements = BTreeSet::new();
    for folder in folders.into_iter().flat_map(Path::ancestors) {
        if folder.is_absolute() && folder.parent().is_some() {
            replacements.insert((format!("{}{MAIN_SEPARATOR}", folder.display()), ""));
            replacements.insert((folder.display().to_string(), "."));
        }
    }
    // Division files are also named by their paths within the source.
    for file in source.pods().files() {
        if let Some((folder, _)) = file.relative.rsplit_once('/') {
            replacements.insert((format!("{folder}/"), ""));
        }
    }
    let mut replacements = Vec::from_iter(replacements);
    // An absolute path goes first, since it may end in a relative one.
    replacements
        .sort_by_key(|(path, _)| std::cmp::Reverse((Path::new(path).is_absolute(), path.len())));
    replacements
}
