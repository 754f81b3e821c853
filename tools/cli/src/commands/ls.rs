use anyhow::Result;
use warpkit_import::Media;
use warpkit_project::inspect;

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console};

/// List a source's records or files, with their types, their sizes, and details of images and sounds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit ls game --type Wave")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// List only these types. `warpkit info` shows the names of the types
    #[arg(long = "type", value_name = "T", value_delimiter = ',')]
    types: Vec<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let listing = args.source.with(|source| inspect::list(source, &args.types))?;
    console.print(&listing, |out| {
        for entry in &listing.entries {
            let archive = entry
                .archive
                .map_or(String::new(), |archive| format!("  {archive:?}").to_lowercase());
            let details = match &entry.media {
                Some(Media::Image { width, height, format }) => {
                    format!("{archive:<9}  {width}x{height} {format}")
                }
                Some(Media::Sound { seconds, format }) => {
                    format!("{archive:<9}  {seconds:.3} s {format}")
                }
                None => archive,
            };
            writeln!(
                out,
                "{:<16} {:<20} {:>10}{details}",
                entry.asset.to_string(),
                entry.kind,
                entry.bytes
            )?;
        }
        Ok(())
    })?;
    console::tell_all("error", &listing.damage);
    Ok(Outcome::fine_if(listing.damage.is_empty()))
}
