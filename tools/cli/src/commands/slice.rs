use std::path::PathBuf;

use anyhow::Result;
use warpkit_project::Choice;

use super::Outcome;
use crate::arguments::{SourceArgs, effect_or};
use crate::console::{Console, counted};

/// Write small archives that hold only these assets and all that they need
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit slice game portal -o ci-data")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[arg(help = effect_or("an id or a name"), value_name = "ASSET", required = true)]
    assets: Vec<String>,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let sliced = args.source.with(|source| {
        warpkit_project::slice::slice(source, &Choice::of(args.assets), &args.output)
    })?;
    console.print(&sliced, |out| {
        sliced.files.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?;
        writeln!(out, "{} bytes in {}", sliced.bytes, counted(sliced.files.len(), "file"))
    })?;
    Ok(Outcome::of_failures(&sliced.failures))
}
