use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use warpkit_view::ServeOptions;

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console};

/// Browse a game's files in a web page, which is served on this computer only
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit view game")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Print the address, but do not open it in the browser
    #[arg(long)]
    no_open: bool,
    /// A CSV or JSON file of ids and names to search too, as for `find`
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut options = ServeOptions::default();
    (options.port, options.names) = (args.port, args.names);
    args.source.with(|source| {
        warpkit_view::serve(source, &options, |address| {
            if let Err(error) =
                console.print(&json!({ "address": address }), |out| writeln!(out, "{address}"))
            {
                console::tell("note", format_args!("{error:#}. The address is {address}"));
            }
            console::tell_all("note", source.take_notes());
            console::tell("note", "the viewer runs until you press Ctrl+C");
            if !args.no_open && open::that_detached(address).is_err() {
                console::tell("note", "no browser could be started, so open the address yourself");
            }
        })
    })?;
    Ok(Outcome::Fine)
}
