//! The command that a failed check suggests.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use warpkit_compare::report::Report;

use super::Selection;
use super::plan::Planner;
use super::store::Store;
use crate::files::ownership::Proof;
use crate::files::shell;
use crate::suite::config::Config;
use crate::suite::config::Sources;

/// A command that is safe to paste into a shell after looking at a failed report. It accepts the
/// cases that accepting would mend. If there are none, it runs the same check again.
///
/// It never prunes the goldens of a client's frames, since a client that crashed also lacks frames.
pub fn next_command(
    config: &Config,
    selection: &Selection,
    report: &Report,
    report_folder: &Path,
) -> Option<String> {
    if report.passed {
        return None;
    }
    let store = Store::new(config);
    let planner = Planner { config, store: &store, selection, report_folder };
    let entries: BTreeMap<&str, _> =
        config.stored.cases.iter().map(|entry| (entry.name.0.as_str(), entry)).collect();
    let (mut mendable, mut mends_all, mut prunes) = (Vec::new(), true, false);
    for case in report.cases.iter().filter(|case| !case.passed()) {
        let entry = entries.get(case.name.as_str())?;
        match planner.steps(entry, case) {
            Ok(steps)
                if steps.left.is_empty()
                    && (steps.orphans.is_empty() || entry.actual.is_none()) =>
            {
                prunes |= !steps.orphans.is_empty();
                mendable.push(case.name.as_str());
            }
            _ => mends_all = false,
        }
    }
    // A renamed case leaves its client's frames behind, and they cannot be drawn again.
    mends_all &=
        !report.orphans.iter().any(|name| Proof::is_golden_of_client(&store.folder.path(name)));
    let prunes_strays = mends_all && !report.orphans.is_empty();
    let accepts = !mendable.is_empty() || prunes_strays;

    let mut words = vec![
        if accepts { "warpkit accept -c" } else { "warpkit check -c" }.into(),
        shell::path(&config.path),
    ];
    words.extend(source_flags(config));
    let mut selection = selection.clone();
    if accepts {
        words.extend(["--from".into(), shell::path(report_folder)]);
        if prunes || prunes_strays {
            words.push("--prune".into());
        }
        if !mends_all {
            selection = selection.narrowed_to(&mendable);
        }
    } else {
        words.extend(config.offset.map(|offset| format!("--offset={offset}")));
        if report_folder != config.report_folder() {
            words.extend(["-o".into(), shell::path(report_folder)]);
        }
    }
    words.extend(selection.shard.map(|shard| format!("--shard {shard}")));
    if selection.names.iter().any(|name| name.starts_with('-')) {
        words.push("--".into());
    }
    words.extend(selection.names.iter().map(shell::word));
    Some(words.join(" "))
}

/// A variable may be set for one command only, so its value is passed on as a flag too.
fn source_flags(config: &Config) -> Vec<String> {
    let sources = Sources::new(config);
    let flag = |name: &String| {
        let mut value = OsString::from(format!("{name}="));
        value.push(sources.overriding_path(name)?);
        Some(format!("--source {}", shell::word(value)))
    };
    config.stored.sources.keys().filter_map(flag).collect()
}
