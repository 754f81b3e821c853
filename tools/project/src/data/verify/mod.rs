//! Decodes all of a source and follows every reference.

mod container;
mod dats;
mod finding;
mod pods;
mod retail;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use warpkit_dat::{ArchiveKind, Kind};
use warpkit_import::Source;

pub use finding::Finding;
pub use retail::{Comparison, Status};
pub use warpkit_import::Verdict;

use crate::files::batch::Progress;

/// What to ask of a source, beyond that nothing in it is corrupt.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Demands {
    /// Nothing may be absent that a perfect copy of the game would have.
    pub strict: bool,
    /// It must have the values that are known of the end-of-retail files.
    pub retail: bool,
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub passed: bool,
    pub archives: Vec<CheckedArchive>,
    pub pod_tree: Option<CheckedTree>,
    /// How many findings have each verdict.
    pub corrupt: usize,
    pub absent: usize,
    pub unsupported: usize,
    /// The corrupt first, then the absent, then the unsupported.
    pub findings: Vec<Finding>,
    /// Records that are referred to, but that the game never shipped. They do not count as absent.
    pub absent_in_retail: Vec<Finding>,
    /// What is wrong with rooms that their landblocks no longer count. None of it is a failure.
    pub retired_rooms: Vec<Finding>,
    /// Records of types that have no decoder. Only their chains are checked.
    pub unsupported_types: BTreeMap<Kind, usize>,
    /// Images that are no holes: their textures have plainer ones, and the high-resolution archive
    /// is not there.
    pub highres_images_left_out: usize,
    /// Oddities that keep nothing from being read.
    pub warnings: Vec<String>,
    pub retail: Option<Vec<Comparison>>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedArchive {
    pub file: String,
    pub kind: ArchiveKind,
    pub records: usize,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedTree {
    pub files: usize,
    /// Those for which the models were checked.
    pub times_of_day: Vec<String>,
    /// How often each id occurs that the table of chunk ids lacks.
    pub unknown_chunks: BTreeMap<String, usize>,
}

/// The report is the same for any number of threads.
pub fn verify(source: &Source, demands: Demands, progress: Progress) -> Result<Report> {
    let mut report = Report::default();
    dats::check(source, demands, progress, &mut report);
    pods::check(source, progress, &mut report)?;
    report.findings.sort();
    report.findings.dedup();
    let count = |verdict| report.findings.iter().filter(|found| found.verdict == verdict).count();
    [report.corrupt, report.absent, report.unsupported] =
        [Verdict::Corrupt, Verdict::Absent, Verdict::Unsupported].map(count);
    // A source that has none of the known values does not match retail.
    let compared = |rows: &Vec<Comparison>| rows.iter().any(|row| row.status != Status::Absent);
    let differs = report
        .retail
        .as_ref()
        .is_some_and(|rows| !compared(rows) || rows.iter().any(Comparison::fails));
    report.passed = report.corrupt == 0 && !differs && (report.absent == 0 || !demands.strict);
    Ok(report)
}
