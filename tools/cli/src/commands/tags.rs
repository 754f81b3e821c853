use anyhow::Result;
use serde_json::json;
use warpkit_division::Tags;

use super::Outcome;
use crate::console::Console;

/// Print the table of Division chunk ids, as a file to edit for --tags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit tags")]
pub(crate) struct Args;

pub(super) fn run(_: Args, console: &Console) -> Result<Outcome> {
    let table = Tags::default().to_toml();
    console.print(&json!({ "toml": table }), |out| out.write_all(table.as_bytes()))?;
    Ok(Outcome::Fine)
}
