use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use warpkit_project::schema;

use super::Outcome;
use crate::console::Console;

/// Print the JSON Schema of one of warpkit's formats, for editors and type generators
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit schema config > warpkit.schema.json")]
pub(crate) struct Args {
    /// The format. `config` is warpkit.toml, and `trace` is one line of a trace
    #[arg(value_parser = PossibleValuesParser::new(schema::NAMES))]
    name: String,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let schema = schema::of(&args.name).context("there is no such schema")?;
    console.print(&schema, |out| out.write_all(format!("{schema:#}\n").as_bytes()))?;
    Ok(Outcome::Fine)
}
