use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::Console;

/// Write assets as glTF and WAV
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit extract game portal -o assets")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// An id, a name, or portal
    #[arg(value_name = "ASSET", required = true)]
    assets: Vec<String>,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let paths = args.source.with(|source| {
        let assets =
            args.assets.iter().map(|name| source.asset(name)).collect::<Result<Vec<_>, _>>()?;
        warpkit_project::extract::extract(source, &assets, &args.output)
    })?;
    let files: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    console.print(&json!({ "files": files }), |out| writeln!(out, "{}", files.join("\n")))?;
    Ok(Outcome::Fine)
}
