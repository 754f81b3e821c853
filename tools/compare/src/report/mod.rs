//! The outcome of a run, and its forms: JSON, JUnit XML, Markdown and one HTML page.

mod html;
mod junit;
mod markdown;
mod words;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Judgement, Rules};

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
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(cases: Vec<Case>, problems: Vec<String>) -> Self {
        let passed = problems.is_empty() && cases.iter().all(Case::passed);
        Self { version: Self::VERSION, passed, cases, problems, next_command: None }
    }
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
    /// Why it failed as a whole, apart from its frames.
    pub problems: Vec<String>,
    /// What may explain a failure.
    pub notes: Vec<String>,
    pub frames: Vec<Frame>,
    #[serde(skip)]
    pub rules: Rules,
}

impl Case {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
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
