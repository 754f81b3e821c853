use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use warpkit_project::verify::{
    self, Assumption, Comparison, Conclusion, Demands, Report, Status, Verdict,
};

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console, counted};

/// The most lines that are printed for one list.
const SHOWN: usize = 10;

/// Decode everything in a source, and follow every reference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit verify game --retail\n\n\
    The exit status is 1 if anything is corrupt. Absent and unsupported data is only reported.")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Also fail if a record or file that is referred to is absent, unless the game never shipped it
    #[arg(long)]
    strict: bool,
    /// Also compare with the known values of the game's last retail archives, and fail if one
    /// differs. This also tests warpkit's assumptions, and its JSON is safe to share
    #[arg(long)]
    retail: bool,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut demands = Demands::default();
    (demands.strict, demands.retail) = (args.strict, args.retail);
    let report = args
        .source
        .with_whole_tree(|source| verify::verify(source, demands, &console::progress()))?;
    console.print(&report, |out| print(out, &report))?;
    Ok(Outcome::fine_if(report.passed))
}

fn print(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for archive in &report.archives {
        writeln!(out, "{}: {}", archive.file, counted(archive.records, "record"))?;
    }
    if let Some(tree) = &report.pod_tree {
        writeln!(out, "pod tree: {}", counted(tree.files, "Division file"))?;
        list(
            out,
            "unknown chunk",
            tree.unknown_chunks.iter().map(|(id, n)| format!("{id} ({n})")),
        )?;
    }
    for (label, verdict) in [
        ("corrupt", Verdict::Corrupt),
        ("absent", Verdict::Absent),
        ("unsupported", Verdict::Unsupported),
    ] {
        list(out, label, report.findings.iter().filter(|finding| finding.verdict == verdict))?;
    }
    list(out, "absent in retail too", report.absent_in_retail.iter())?;
    list(out, "only for a retired room", report.retired_rooms.iter())?;
    list(out, "warning", report.warnings.iter())?;
    if !report.unsupported_types.is_empty() {
        let types = report.unsupported_types.iter().map(|(kind, n)| format!("{kind} ({n})"));
        writeln!(out, "types without a decoder: {}", Vec::from_iter(types).join(", "))?;
    }
    if report.highres_images_left_out > 0 {
        let images = counted(report.highres_images_left_out, "high-resolution image");
        writeln!(out, "not checked without client_highres.dat: {images}")?;
    }
    if let Some(rows) = &report.retail {
        print_retail(out, rows)?;
        print_assumptions(out, &report.assumptions)?;
    }
    let Report { corrupt, absent, unsupported, .. } = report;
    let outcome = if report.passed { "passed" } else { "failed" };
    writeln!(out, "{outcome}: {corrupt} corrupt, {absent} absent, {unsupported} unsupported")
}

fn print_retail(out: &mut dyn Write, rows: &[Comparison]) -> io::Result<()> {
    let with = |status| rows.iter().filter(move |row| row.status == status);
    let varying = || with(Status::Differing).filter(|row| row.varies);
    list(out, "differs from retail", rows.iter().filter(|row| row.fails()))?;
    list(out, "varies among copies", varying())?;
    let [matching, differing, absent] =
        [Status::Matching, Status::Differing, Status::Absent].map(|status| with(status).count());
    writeln!(
        out,
        "retail values: {matching} matching, {differing} differing ({} of them may), {absent} absent",
        varying().count()
    )
}

fn print_assumptions(out: &mut dyn Write, assumptions: &[Assumption]) -> io::Result<()> {
    let mut counts = Vec::new();
    for (label, verdict) in [
        ("confirmed", Conclusion::Confirmed),
        ("contradicted", Conclusion::Contradicted),
        ("not tested", Conclusion::NotTested),
    ] {
        let group = Vec::from_iter(assumptions.iter().filter(|it| it.verdict == verdict));
        for assumption in &group {
            writeln!(out, "{label}: {assumption}")?;
        }
        counts.push(format!("{} {label}", group.len()));
    }
    writeln!(out, "assumptions: {}", counts.join(", "))
}

fn list(
    out: &mut dyn Write,
    label: &str,
    mut items: impl Iterator<Item = impl Display>,
) -> io::Result<()> {
    for item in items.by_ref().take(SHOWN) {
        writeln!(out, "{label}: {item}")?;
    }
    match items.count() {
        0 => Ok(()),
        more => writeln!(out, "{label}: and {more} more, which --json lists"),
    }
}
