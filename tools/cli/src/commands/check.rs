use std::path::PathBuf;

use anyhow::Result;
use warpkit_project::diff::{withdraw_report, write_report};
use warpkit_project::{Config, Output, golden};

use super::Outcome;
use crate::arguments::{ConfigArgs, SelectionArgs};
use crate::console::{self, Console, counted};
use crate::summary;

/// Compare the cases of warpkit.toml with their goldens, captures or reference. It never writes a golden
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit check -c warpkit-demo tun* --shard 1/2\n  warpkit check -c warpkit-demo/warpkit.toml"
)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    config: ConfigArgs,
    /// Compare actual frame i with expected frame i + N, in each case with `actual` or `captures`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i32>,
    /// The folder for the reports [default: warpkit-report, beside the config]
    #[arg(short = 'o', long, value_name = "DIR")]
    report: Option<PathBuf>,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let folder =
        args.report.clone().unwrap_or_else(|| Config::report_folder_of(&args.config.config));
    withdraw_report(&folder, &Output::default())?;
    let mut config = args.config.load()?;
    if let Some(offset) = args.offset {
        config.override_offset(offset);
    }
    let selection = args.selection.parse()?;
    let mut report = golden::check(&config, &selection, &folder, &console::progress())?;
    report.next_command = golden::next_command(&config, &selection, &report, &folder);
    write_report(&report, &folder, &config.output())?;
    console::tell_all("note", &report.notes);
    console.print(&report, |out| {
        summary::print(out, &report)?;
        let failed = report.cases.iter().filter(|case| !case.passed()).count();
        writeln!(
            out,
            "{}, {failed} failed{}. Report: {}",
            counted(report.cases.len(), "case"),
            if report.orphans.is_empty() {
                String::new()
            } else {
                format!("; {}", counted(report.orphans.len(), "orphaned golden"))
            },
            folder.join("report.html").display()
        )?;
        match &report.next_command {
            Some(command) if command.starts_with("warpkit accept") => {
                writeln!(out, "If the report shows what you want, accept it:\n  {command}")
            }
            Some(command) => writeln!(
                out,
                "New goldens cannot mend this. Correct it, then check again:\n  {command}"
            ),
            None => Ok(()),
        }
    })?;
    Ok(Outcome::fine_if(report.passed))
}
