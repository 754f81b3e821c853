use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Outcome;
use crate::console::Console;

/// Write procedural stand-ins for the games' files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit sample game")]
pub struct Args {
    #[arg(value_name = "DIR")]
    /// The folder to write them in
    folder: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let paths = warpkit_project::write_sample(&args.folder)?;
    let files: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    console.print(&json!({ "files": files }), |out| writeln!(out, "{}", files.join("\n")))?;
    Ok(Outcome::Fine)
}
