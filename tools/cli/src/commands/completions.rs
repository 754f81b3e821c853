use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Outcome;
use crate::Cli;
use crate::console::Console;

/// Print a script that completes warpkit's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit completions bash > warpkit.bash\n  warpkit completions powershell > warpkit.ps1"
)]
pub(crate) struct Args {
    shell: Shell,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "warpkit", &mut script);
    console.print(&json!({ "script": String::from_utf8_lossy(&script) }), |out| {
        out.write_all(&script)
    })?;
    Ok(Outcome::Fine)
}
