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

/// The outcome of a whole run. When serialised, it is `report.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Report {
    /// The version of the JSON's layout, which is [`Report::VERSION`] in a new report.
    pub version: u32,
    /// Whether the run as a whole passed.
    pub passed: bool,
    /// The cases that were run.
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
    /// The version of `report.json` that this crate writes.
    pub const VERSION: u32 = 1;

    /// Makes a report, and works out from the cases and problems whether the run passed.
    pub fn new(cases: Vec<Case>, problems: Vec<String>) -> Self {
        let passed = problems.is_empty() && cases.iter().all(Case::passed);
        Self { version: Self::VERSION, passed, cases, problems, ..Self::default() }
    }
}

/// The kinds of expected frames that are not goldens, and that `accept` therefore never replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Against {
    /// Frames that warpkit drew for this run.
    Reference,
    /// Pictures that somebody took.
    Captures,
}

/// The outcome of one case, which is a still picture or a sequence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Case {
    /// The name that the user gave the case.
    pub name: String,
    /// The user's description of the case.
    pub description: Option<String>,
    /// A hash of what the case asked for, so that an old report can be told from a current one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
    /// What the frames were compared with, if it was not the case's goldens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    /// Actual frame N was compared with expected frame N + `offset`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<i32>,
    /// Failures of the case as a whole, which do not belong to one frame.
    pub problems: Vec<String>,
    /// What may explain a failure, and what a pass does not cover.
    pub notes: Vec<String>,
    /// The outcome of each frame, in order.
    pub frames: Vec<Frame>,
    /// The rules by which the frames were compared.
    #[serde(skip)]
    pub rules: Rules,
}

impl Case {
    /// Starts a case that has no frames yet.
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

    /// Whether the case passed. A case that compared no frames fails.
    pub fn passed(&self) -> bool {
        self.problems.is_empty()
            && !self.frames.is_empty()
            && self.frames.iter().all(|frame| frame.judgement.passed())
    }
}

/// The outcome of one frame of a case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Frame {
    /// The name of the frame's file.
    pub name: String,
    /// How the comparison came out.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The SHA-256 of the golden as the run found it, so that a newer golden is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub golden_sha256: Option<String>,
    /// The SHA-256 of the actual picture, so that a changed one is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Where the expected picture is while the report is being written.
    #[serde(skip)]
    pub expected: Option<PathBuf>,
    /// Where the actual picture is while the report is being written. A passing frame that warpkit
    /// drew has no such file.
    #[serde(skip)]
    pub actual: Option<PathBuf>,
}

impl Frame {
    /// Makes a frame that has no hashes or picture files yet.
    pub fn new(name: impl Into<String>, judgement: Judgement) -> Self {
        Self { name: name.into(), judgement, ..Self::default() }
    }
}
