use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::console::{self, Console};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scale {
    /// Enough to try every command
    Small,
    /// About 80,000 records and 1 GB in retail's mix of types, and a whole world, for benchmarks
    Retail,
}

/// Write procedural stand-ins for the games' files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit sample game")]
pub(crate) struct Args {
    #[arg(value_name = "DIR")]
    /// The folder to write in
    folder: PathBuf,
    /// How much to write
    #[arg(long, value_enum, default_value = "small")]
    scale: Scale,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let paths = match args.scale {
        Scale::Small => warpkit_project::write_sample(&args.folder)?,
        Scale::Retail => warpkit_project::write_retail_sample(&args.folder, &console::progress())?,
    };
    console.print_files(&paths)?;
    Ok(Outcome::Fine)
}
