//! The `warpkit` command. Each subcommand is a thin call into the libraries.

mod arguments;
mod blank;
mod commands;
mod console;
mod escape;
mod slashes;
mod summary;

use std::num::NonZeroU8;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::{Command, Outcome};
use crate::console::Console;

/// Reads old games' files, draws their teleport effects, checks golden images, and exports glTF
/// and WAV.
#[derive(Parser)]
#[command(
    name = "warpkit",
    version,
    after_help = "\
Example:
  warpkit demo

Exit status: 0 fine; 1 it ran and found differences or bad records; 2 it could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the results as JSON, and nothing else, on standard output
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    /// Threads to use [default: one a core]. The results do not depend on it
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    threads: Option<NonZeroU8>,
}

fn main() -> ExitCode {
    let matches = slashes::in_arguments(Cli::command()).try_get_matches();
    let cli = (matches.and_then(|matches| Cli::from_arg_matches(&matches)))
        .unwrap_or_else(|error| console::exit_with_usage(&error, Cli::command()));
    match run(cli) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            console::tell_error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Outcome> {
    let threads = cli.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    let pool =
        pool.map_err(|cause| anyhow!("cannot start the threads: {cause}. Lower --threads"))?;
    pool.install(|| cli.command.run(&Console::new(cli.json)))
}
