use std::path::PathBuf;

use anyhow::Result;
use warpkit_compare::Status;
use warpkit_compare::report::Report;
use warpkit_project::golden::{self, Selection, Shard};

use super::Outcome;
use crate::arguments::ConfigArgs;
use crate::console::{self, Console, counted, quoted};
use crate::summary;

/// Compare the cases of warpkit.toml with their goldens, captures or reference. It never writes a golden
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit check -c warpkit-demo/warpkit.toml\n  warpkit check -c warpkit-demo tun* --shard 1/2"
)]
pub struct Args {
    /// Only these: CASE or CASE/FRAME, where * stands for any text
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    config: ConfigArgs,
    /// Only the i-th of n shares of the cases
    #[arg(long, value_name = "i/n")]
    shard: Option<Shard>,
    /// Compare actual frame i with expected frame i + N, in each case with `actual` or `captures`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i32>,
    /// The folder for the reports [default: warpkit-report, beside the config]
    #[arg(short = 'o', long, value_name = "DIR")]
    report: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut config = args.config.load()?;
    if let Some(offset) = args.offset {
        config.override_offset(offset);
    }
    let folder = args.report.clone().unwrap_or_else(|| config.report_folder());
    let mut selection = Selection::default();
    (selection.names, selection.shard) = (args.names.clone(), args.shard);
    let mut report = golden::check(&config, &selection, &folder, &console::progress())?;
    report.next_command = next_command(&report, &args, &folder);
    warpkit_project::diff::write_report(&report, &folder, &config.output())?;
    console.print(&report, |out| {
        summary::print(out, &report)?;
        let failed = report.cases.iter().filter(|case| !case.passed()).count();
        writeln!(
            out,
            "{}, {failed} failed{}. Report: {}",
            counted(report.cases.len(), "case"),
            if report.problems.is_empty() {
                String::new()
            } else {
                format!("; {}", counted(report.problems.len(), "orphaned golden"))
            },
            folder.join("report.html").display()
        )?;
        report
            .next_command
            .iter()
            .try_for_each(|command| writeln!(out, "Next, once you have looked at it:\n  {command}"))
    })?;
    Ok(Outcome::fine_if(report.passed))
}

/// Accepts what was just looked at. If nothing can be accepted, checks again.
fn next_command(report: &Report, args: &Args, folder: &std::path::Path) -> Option<String> {
    let has = |statuses: &[Status]| {
        report
            .cases
            .iter()
            .filter(|case| case.can_be_accepted())
            .flat_map(|case| &case.frames)
            .any(|frame| statuses.contains(&frame.judgement.status))
    };
    let prunes = has(&[Status::Orphaned]) || !report.problems.is_empty();
    let config = quoted(&args.config.config);
    let command = match prunes || has(&[Status::Different, Status::SizeDiffers, Status::New]) {
        true => format!(
            "warpkit accept -c {config} --from {}{}",
            quoted(folder),
            if prunes { " --prune" } else { "" }
        ),
        false => match args.offset {
            Some(offset) => format!("warpkit check -c {config} --offset {offset}"),
            None => format!("warpkit check -c {config}"),
        },
    };
    (!report.passed).then_some(command)
}
