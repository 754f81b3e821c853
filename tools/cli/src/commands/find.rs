use std::path::PathBuf;

use anyhow::Result;
use warpkit_import::Media;
use warpkit_project::find::{Index, Match, Query};

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console};

/// The table shows this many names of an asset. The JSON has more.
const NAMES_SHOWN: usize = 3;
/// The table shows this many letters of a long text.
const LETTERS_SHOWN: usize = 60;

/// Find records and files by name, id, type or image size, or by what they use
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warpkit find game portalspace
  warpkit find game --type RenderSurface --size 256..x256..
  warpkit find game --uses 0x06003F29 --type Setup")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Each word must be a part of the id or of a name, in any letter case. Quote a phrase
    #[arg(value_name = "WORDS")]
    words: Vec<String>,
    /// Find only these types. `warpkit info` shows the names of the types
    #[arg(long = "type", value_name = "T", value_delimiter = ',')]
    types: Vec<String>,
    /// Find only ids from A up to B. Write A..=B to include B, or leave an end open
    #[arg(long, value_name = "A..B")]
    ids: Option<String>,
    /// Find only images of this size. Each side can be a range, as in 256..x..=64
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Find only what uses this record or file, directly or through others
    #[arg(long, value_name = "ASSET")]
    uses: Option<String>,
    /// Follow at most N references in a row for --uses [default: any number]
    #[arg(long, value_name = "N", requires = "uses")]
    depth: Option<u32>,
    /// Add your own names from a CSV, TSV or JSON file of ids and names; repeat it for more
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut query = Query::default();
    (query.words, query.types, query.ids) = (args.words, args.types, args.ids);
    (query.size, query.uses, query.depth) = (args.size, args.uses, args.depth);
    let found = args.source.with(|source| {
        let mut index = Index::new(source);
        for file in &args.names {
            index.add_names(file)?;
        }
        index.gather_names();
        index.find(&query)
    })?;
    let ids = Vec::from_iter(found.entries.iter().map(|entry| entry.asset.to_string()));
    let id_width = ids.iter().map(|id| id.chars().count()).max().unwrap_or(0);
    let details = Vec::from_iter(found.entries.iter().map(details));
    let details_width = details.iter().map(String::len).max().unwrap_or(0);
    console.print(&found, |out| {
        for ((entry, id), details) in found.entries.iter().zip(&ids).zip(&details) {
            let (kind, names) = (entry.kind, names(entry, &query.words));
            let line = format!("{id:<id_width$}  {kind:<20}{details:<details_width$}  {names}");
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    })?;
    if found.total == 0 {
        let advice = if query.words.is_empty() || !args.names.is_empty() {
            ""
        } else {
            ". Most records have no name in the game's data, and --names FILE adds your own"
        };
        console::tell("note", format_args!("nothing was found{advice}"));
    }
    console::tell_all("error", &found.damage);
    Ok(Outcome::fine_if(found.damage.is_empty()))
}

fn details(entry: &Match) -> String {
    let depth = entry.depth.map_or(String::new(), |depth| format!("  depth {depth}"));
    match &entry.media {
        Some(Media::Image { width, height, format }) => {
            format!("{depth}  {width}x{height} {format}")
        }
        Some(Media::Sound { seconds, format }) => format!("{depth}  {seconds:.3} s {format}"),
        None => depth,
    }
}

fn names(entry: &Match, words: &[String]) -> String {
    let shown = entry.names.iter().take(NAMES_SHOWN);
    let shown = Vec::from_iter(shown.map(|name| excerpt(name, words)));
    match entry.names.len() + entry.more_names - shown.len() {
        0 => shown.join("; "),
        more => format!("{} (and {more} more)", shown.join("; ")),
    }
}

/// Cuts a long text down to the part around the first word that it holds.
fn excerpt(text: &str, words: &[String]) -> String {
    let (length, lower_case) = (text.chars().count(), text.to_lowercase());
    let offset = words.iter().find_map(|word| lower_case.find(&word.to_lowercase())).unwrap_or(0);
    let start = lower_case[..offset].chars().count().saturating_sub(LETTERS_SHOWN / 3);
    let start = start.min(length.saturating_sub(LETTERS_SHOWN));
    let part = String::from_iter(text.chars().skip(start).take(LETTERS_SHOWN));
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{part}{}", dots(start > 0), dots(start + LETTERS_SHOWN < length))
}
