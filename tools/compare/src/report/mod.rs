//! The outcome of a run, and its forms: JSON, JUnit XML, Markdown and one HTML page.

mod heat;
mod html;
mod junit;
mod markdown;
mod pictures;
mod trend;
mod words;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Judgement, Rules};

/// The note in every picture that [`Report::write_page`] puts beside the page. It is how a later
/// run knows that it may replace or remove the file.
pub const PICTURE_NOTE: &str = r#"{"warpkit":"report picture"}"#;

/// Serialised, this is `report.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub version: u32,
    pub passed: bool,
    pub cases: Vec<Case>,
    /// Failures that belong to no case.
    pub problems: Vec<String>,
    /// What to run next, if something failed.
    pub next_command: Option<String>,
    /// Remarks on the whole run, which do not fail it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Goldens that belong to no case, relative to the goldens' folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orphans: Vec<String>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(cases: Vec<Case>, problems: Vec<String>) -> Self {
        let passed = problems.is_empty() && cases.iter().all(Case::passed);
        Self { version: Self::VERSION, passed, cases, problems, ..Self::default() }
    }
}

/// Expected frames that are not goldens, and so can never be replaced by accepting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Against {
    /// Frames that were drawn for this run.
    Reference,
    /// Pictures that somebody took.
    Captures,
}

/// A still or a sequence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    pub name: String,
    /// The user's own words on it.
    pub description: Option<String>,
    /// A hash of what the case asked for, so that an old report can be told from a current one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
    /// What its frames were held against, if that was not its goldens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    /// Actual frame N was compared with expected frame N plus this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<i32>,
    /// Why it failed as a whole, apart from its frames.
    pub problems: Vec<String>,
    /// What may explain a failure, and what a pass does not cover.
    pub notes: Vec<String>,
    pub frames: Vec<Frame>,
    #[serde(skip)]
    pub rules: Rules,
}

impl Case {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether taking its actual frames as the goldens could make it pass.
    pub fn can_be_accepted(&self) -> bool {
        self.against.is_none() && self.offset.is_none()
    }

    /// The lowest PSNR among its frames, which is infinite if they are all equal. `None` if no
    /// pictures were compared.
    pub fn worst_psnr_db(&self) -> Option<f64> {
        let measured = self.frames.iter().filter_map(|frame| frame.judgement.measures);
        measured.map(|found| found.psnr_db.unwrap_or(f64::INFINITY)).min_by(f64::total_cmp)
    }

    /// Comparing nothing is a failure.
    pub fn passed(&self) -> bool {
        self.problems.is_empty()
            && !self.frames.is_empty()
            && self.frames.iter().all(|frame| frame.judgement.passed())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The SHA-256 of the golden as the run found it, so that a newer golden is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub golden_sha256: Option<String>,
    /// The SHA-256 of the actual picture, so that a changed one is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Where the pictures are while the report is being written. A passing frame of our own has no
    /// actual file.
    #[serde(skip)]
    pub expected: Option<PathBuf>,
    #[serde(skip)]
    pub actual: Option<PathBuf>,
}

impl Frame {
    pub fn new(name: impl Into<String>, judgement: Judgement) -> Self {
        Self { name: name.into(), judgement, ..Self::default() }
    }
}
