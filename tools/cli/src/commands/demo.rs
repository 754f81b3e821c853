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
    let view = warpkit_project::demo::view_command(&args.output);
    console.print(
        &json!({ "results": serde_json::to_value(&exhibits)?, "view": view }),
        |out| {
            let paths: Vec<String> =
                exhibits.iter().map(|exhibit| exhibit.path.display().to_string()).collect();
            let width = paths.iter().map(|path| path.chars().count()).max().unwrap_or(0);
            for (path, exhibit) in paths.iter().zip(&exhibits) {
                writeln!(out, "{path:width$}  {}", exhibit.what)?;
            }
            writeln!(out)?;
            writeln!(out, "To walk through the sample in your browser, run: {view}")
        },
    )?;
    Ok(Outcome::Fine)
}
