//! Decodes everything in a source and follows every reference.

mod assumptions;
mod container;
mod dats;
mod finding;
mod pods;
mod retail;
mod sharing;
mod tunnel;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use warpkit_dat::{ArchiveKind, Kind};
use warpkit_import::Source;

pub use assumptions::{Assumption, Conclusion};
pub use finding::Finding;
pub use retail::{Comparison, Status};
pub use warpkit_import::Verdict;

use crate::files::batch::Progress;

/// What a source must satisfy, in addition to having nothing corrupt.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Demands {
    /// Fail if anything is absent that a perfect copy of the game would have.
    pub strict: bool,
    /// Fail unless the source has the values that are known of the game's last retail files. This
    /// also tests our assumptions, and names files without their folders so that the report can be
    /// shared.
    pub retail: bool,
}

/// Everything that [`verify`] found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether nothing is corrupt and the [`Demands`] are met.
    pub passed: bool,
    /// The archives that were checked.
    pub archives: Vec<CheckedArchive>,
    /// The Division files that were checked, if the source has any.
    pub pod_tree: Option<CheckedTree>,
    /// The number of findings about corrupt data.
    pub corrupt: usize,
    /// The number of findings about absent data.
    pub absent: usize,
    /// The number of findings about unsupported data.
    pub unsupported: usize,
    /// The findings, with corrupt data first, then absent data, then unsupported data.
    pub findings: Vec<Finding>,
    /// Records that are referred to, but that the game never shipped. They do not count as absent.
    pub absent_in_retail: Vec<Finding>,
    /// Findings about rooms that their landblocks no longer count. They are not failures.
    pub retired_rooms: Vec<Finding>,
    /// The number of records of each type that has no decoder. Only their chains of blocks are
    /// checked.
    pub unsupported_types: BTreeMap<Kind, usize>,
    /// The number of images that were not checked because the high-resolution archive is not there.
    /// They do not count as absent, because their textures also have plainer images.
    pub highres_images_left_out: usize,
    /// Oddities that do not stop anything from being read.
    pub warnings: Vec<String>,
    /// The comparison with retail, if [`Demands::retail`] asked for it.
    pub retail: Option<Vec<Comparison>>,
    /// What the source says about our assumptions, if [`Demands::retail`] asked for it. They have
    /// no effect on `passed`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<Assumption>,
}

/// An archive that was checked.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedArchive {
    /// The archive's path, or only its file name with [`Demands::retail`].
    pub file: String,
    /// Which of the game's archives it is.
    pub kind: ArchiveKind,
    /// The number of records in its directory.
    pub records: usize,
}

/// A tree of Division files that was checked.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedTree {
    /// The number of files.
    pub files: usize,
    /// The times of day for which the models were checked.
    pub times_of_day: Vec<String>,
    /// How often each unknown chunk id occurs.
    pub unknown_chunks: BTreeMap<String, usize>,
}

/// Decodes everything in a source and follows every reference. The report is the same for any
/// number of threads.
pub fn verify(source: &Source, demands: Demands, progress: Progress) -> Result<Report> {
    if !demands.retail {
        return check(source, demands, progress);
    }
    let reopened = sharing::reopen(source)?;
    let mut report = check(&reopened, demands, progress)?;
    sharing::remove_folders(&mut report, &reopened);
    for note in reopened.take_notes() {
        source.note(note);
    }
    Ok(report)
}

fn check(source: &Source, demands: Demands, progress: Progress) -> Result<Report> {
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
