use std::path::PathBuf;

use anyhow::Result;
use warpkit_project::golden::{self, AcceptOptions};

use super::Outcome;
use crate::arguments::{ConfigArgs, SelectionArgs};
use crate::console::{self, Console, counted};

/// Take failing and new frames as the goldens. Passing goldens and captures are left alone
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit accept -c warpkit-demo/warpkit.toml\n  warpkit accept -c warpkit-demo warp --from warpkit-demo/warpkit-report"
)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    config: ConfigArgs,
    /// Take the frames from a report's folder, such as one from CI. No game data is needed
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Remove this config's goldens that no case has a frame for. Other files stay
    #[arg(long)]
    prune: bool,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut options = AcceptOptions::default();
    (options.selection, options.from, options.prune) =
        (args.selection.parse()?, args.from, args.prune);
    let accepted = golden::accept(&args.config.load()?, &options, &console::progress())?;
    console::tell_all("note", &accepted.notes);
    console.print(&accepted, |out| {
        accepted
            .written
            .iter()
            .try_for_each(|path| writeln!(out, "accepted  {}", path.display()))?;
        accepted
            .pruned
            .iter()
            .try_for_each(|path| writeln!(out, "pruned    {}", path.display()))?;
        accepted.left.iter().try_for_each(|reason| writeln!(out, "left      {reason}"))?;
        writeln!(out, "{} written", counted(accepted.written.len(), "golden"))
    })?;
    Ok(Outcome::fine_if(accepted.left.is_empty()))
}
