//! A report, for the terminal.

use std::io::{self, Write};

use warpkit_compare::report::{Against, Case, Report};

use crate::console::counted;

/// The rest of a case's failures are in the report.
const FAILURES_SHOWN: usize = 10;

pub(crate) fn print(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (passed, failed): (Vec<&Case>, Vec<&Case>) =
        report.cases.iter().partition(|case| case.passed());
    for case in &passed {
        let worst = match case.worst_psnr_db() {
            Some(worst) if worst.is_finite() => format!(", worst {worst:.1} dB"),
            Some(_) if case.against == Some(Against::Reference) => {
                ", worst inf dB: identical to the reference".into()
            }
            _ => String::new(),
        };
        writeln!(out, "ok      {} ({}{worst})", case.name, counted(case.frames.len(), "frame"))?;
        print_notes(out, case)?;
    }
    for case in &failed {
        let failures: Vec<_> =
            case.frames.iter().filter(|frame| !frame.judgement.passed()).collect();
        writeln!(
            out,
            "FAILED  {} ({} of {})",
            case.name,
            failures.len(),
            counted(case.frames.len(), "frame")
        )?;
        (case.description.iter().flat_map(|description| description.lines()))
            .chain(case.problems.iter().map(String::as_str))
            .try_for_each(|line| writeln!(out, "  {line}"))?;
        for frame in failures.iter().take(FAILURES_SHOWN) {
            writeln!(out, "  {}: {}", frame.name, frame.judgement.problems.join("; "))?;
        }
        if failures.len() > FAILURES_SHOWN {
            writeln!(out, "  and {} more", failures.len() - FAILURES_SHOWN)?;
        }
        print_notes(out, case)?;
    }
    report.problems.iter().try_for_each(|problem| writeln!(out, "FAILED  {problem}"))
}

fn print_notes(out: &mut dyn Write, case: &Case) -> io::Result<()> {
    case.notes.iter().try_for_each(|note| writeln!(out, "  note: {note}"))
}
