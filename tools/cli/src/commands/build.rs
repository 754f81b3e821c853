use std::path::PathBuf;

use anyhow::Result;
use warpkit_project::build::{self, BuildOptions};

use super::Outcome;
use crate::arguments::ConfigArgs;
use crate::console::{self, Console, counted};

/// Write the assets of warpkit.toml, with a manifest. Only files that change are touched
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit build -c warpkit-demo --depfile assets.d")]
pub(crate) struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// The folder to write in [default: the config's `output`]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write the manifest's inputs here, as a rule for make or ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut options = BuildOptions::default();
    (options.folder, options.depfile) = (args.output, args.depfile);
    let built = build::build(&args.config.load()?, &options, &console::progress())?;
    console::tell_all("note", &built.notes);
    console.print(&built, |out| {
        built.written.iter().try_for_each(|file| writeln!(out, "wrote    {file}"))?;
        built.removed.iter().try_for_each(|file| writeln!(out, "removed  {file}"))?;
        let files = counted(built.manifest.assets.len(), "file");
        writeln!(out, "{}: {files}, {} written", built.folder.display(), built.written.len())
    })?;
    Ok(Outcome::of_failures(&built.failures))
}
