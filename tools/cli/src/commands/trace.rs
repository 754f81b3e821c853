//! The checking half of `timeline`.

use std::path::Path;

use anyhow::Result;
use warpkit_project::timeline::{Scenario, Timeline, TraceOptions, check_trace};

use super::Outcome;
use crate::console::{self, Console, counted};

pub(super) fn check(
    trace: &Path,
    expected: Option<(&Scenario, &Timeline)>,
    tolerance: f64,
    console: &Console,
) -> Result<Outcome> {
    let mut options = TraceOptions::default();
    options.tolerance = tolerance;
    let checked = check_trace(trace, expected, &options)?;
    for name in &checked.unknown_events {
        console::tell("note", format!("the event {name:?} is unknown, and was passed over"));
    }
    if checked.unfinished {
        console::tell("note", "the trace ends in the middle of a flow");
    }
    for what in &checked.unchecked {
        console::tell("note", format!("not checked: {what}"));
    }
    console.print(&checked, |out| {
        for finding in &checked.findings {
            writeln!(
                out,
                "{}:{}: at {:.3} s: {} [{}]",
                trace.display(),
                finding.line,
                finding.time,
                finding.message,
                finding.rule
            )?;
        }
        writeln!(
            out,
            "{}, {}",
            counted(checked.events, "event"),
            counted(checked.findings.len(), "broken rule")
        )
    })?;
    Ok(Outcome::fine_if(checked.passed))
}
