use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Outcome;
use crate::console::{self, Console};

/// Run the whole job on the sample data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit demo")]
pub(crate) struct Args {
    /// The folder for the results
    #[arg(short, long, value_name = "DIR", default_value = "warpkit-demo")]
    output: PathBuf,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let exhibits = warpkit_project::demo::demo(&args.output, &console::progress())?;
    console.print(&json!({ "results": serde_json::to_value(&exhibits)? }), |out| {
        let paths: Vec<String> =
            exhibits.iter().map(|exhibit| exhibit.path.display().to_string()).collect();
        let width = paths.iter().map(|path| path.chars().count()).max().unwrap_or(0);
        paths
            .iter()
            .zip(&exhibits)
            .try_for_each(|(path, exhibit)| writeln!(out, "{path:width$}  {}", exhibit.what))
    })?;
    Ok(Outcome::Fine)
}
