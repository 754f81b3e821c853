//! What `verify`, `info` and `show` need to know about the games' data.
//!
//! The project crate schedules the work and writes the reports, while every rule that looks inside
//! a record or a Division file is here or in a format crate. This module is not part of the stable
//! interface.

mod pods;
mod records;
mod retail;

pub use pods::{PodSummary, offset_of, outline, summarize, unknown_chunks};
pub use records::{RecordChecker, Tally, iteration, references_of};
pub use retail::{Claim, Evidence, KnownValue, Observed, Survey, Votes, compare_with_retail};

use warpkit_dat::{Archive, Entry};

/// An archive, with the entries that could be read from its directory.
pub type ListedArchive<'a> = (&'a Archive, &'a [Entry]);
