//! What a source says about the things that we assume of the game's files.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;
use warpkit_dat::Key;
use warpkit_import::Source;
use warpkit_import::audit::{Claim, Evidence, ListedArchive, Survey, Votes};

use super::tunnel;
use crate::files::batch::Progress;

/// The most examples that the text of an assumption names.
const EXAMPLES_IN_TEXT: usize = 3;
/// The number of records that are examined between two reports of progress.
const RECORDS_PER_STEP: usize = 4096;

/// What the evidence says about an assumption.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conclusion {
    /// Something was compared, and it agrees with the assumption.
    Confirmed,
    /// The source disagrees with the assumption.
    Contradicted,
    /// The source has nothing that could decide it.
    NotTested,
}

/// Something that warpkit assumes of the game's files, and the evidence that a source gave.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Assumption {
    /// The name by which scripts find it.
    pub name: &'static str,
    /// What is assumed, as a sentence.
    pub claim: &'static str,
    /// What the evidence says.
    pub verdict: Conclusion,
    /// What the three figures count.
    pub unit: &'static str,
    /// The number of cases that agree with the assumption.
    pub supporting: u64,
    /// The number of cases that disagree with it.
    pub contradicting: u64,
    /// The number of cases that could not tell.
    pub undecided: u64,
    /// The first few records that disagree.
    pub examples: Vec<Key>,
    /// What follows for warpkit's behaviour, or why nothing could be tested.
    pub remark: Option<String>,
}

impl Assumption {
    pub(super) fn new(claim: &Claim, votes: Votes) -> Self {
        let Votes { supporting, contradicting, undecided, examples } = votes;
        let verdict = match (supporting, contradicting) {
            (0, 0) => Conclusion::NotTested,
            (_, 0) => Conclusion::Confirmed,
            _ if claim.by_majority && supporting > contradicting => Conclusion::Confirmed,
            _ => Conclusion::Contradicted,
        };
        Self {
            name: claim.name,
            claim: claim.sentence,
            verdict,
            unit: claim.unit,
            supporting,
            contradicting,
            undecided,
            examples: Vec::from_iter(examples),
            remark: None,
        }
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { claim, unit, supporting, contradicting, undecided, .. } = self;
        write!(f, "{claim} ({unit}: {supporting} for, {contradicting} against")?;
        if *undecided > 0 {
            write!(f, ", {undecided} undecided")?;
        }
        for (index, key) in self.examples.iter().take(EXAMPLES_IN_TEXT).enumerate() {
            write!(f, "{}{key}", if index == 0 { "; see " } else { ", " })?;
        }
        f.write_str(")")?;
        match &self.remark {
            Some(remark) => write!(f, ". {remark}"),
            None => Ok(()),
        }
    }
}

pub(super) fn test(
    source: &Source,
    archives: &[ListedArchive],
    progress: Progress,
) -> Vec<Assumption> {
    let survey = Survey::new(source, archives);
    let total = archives.iter().map(|(_, entries)| entries.len() as u64).sum();
    let (mut evidence, mut done) = (Evidence::default(), 0);
    for (archive, entries) in archives {
        let examine = |mut evidence, entry| {
            survey.examine(archive, entry, &mut evidence);
            evidence
        };
        for part in entries.chunks(RECORDS_PER_STEP) {
            let found = part.par_iter().fold(Evidence::default, examine);
            evidence = evidence.merge(found.reduce(Evidence::default, Evidence::merge));
            done += part.len() as u64;
            progress(done, total);
        }
    }
    let mut assumptions = vec![tunnel::test(source)];
    assumptions.extend(evidence.by_claim().map(|(claim, votes)| Assumption::new(claim, votes)));
    assumptions
}
