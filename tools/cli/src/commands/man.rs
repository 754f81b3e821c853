use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;
use serde_json::json;
use warpkit_project::Output;

use super::Outcome;
use crate::Cli;
use crate::console::Console;

/// Print the man page, or write a page for warpkit and for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit man -o man1")]
pub(crate) struct Args {
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

fn page(command: &clap::Command) -> Result<(String, Vec<u8>)> {
    let (man, mut text) = (Man::new(command.clone()), Vec::new());
    man.render(&mut text)?;
    Ok((man.get_filename(), text))
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let Some(folder) = args.output else {
        let (_, text) = page(&root)?;
        console.print(&json!({ "page": String::from_utf8_lossy(&text) }), |out| {
            out.write_all(&text)
        })?;
        return Ok(Outcome::Fine);
    };
    let write = |command| {
        let (name, text) = page(command)?;
        Output::default().write(&folder.join(&name), &text).map(|()| folder.join(name))
    };
    console.print_files(
        &[&root]
            .into_iter()
            .chain(root.get_subcommands())
            .map(write)
            .collect::<Result<Vec<_>>>()?,
    )?;
    Ok(Outcome::Fine)
}
