use anyhow::Result;
use warpkit_dat::records::Record;
use warpkit_project::inspect;

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console, counted};

/// Summarize the archives and files that a source holds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit info game")]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let info = args.source.with_whole_tree(|source| Ok(inspect::info(source)))?;
    console.print(&info, |out| {
        for archive in &info.archives {
            let (kind, records) =
                (format!("{:?}", archive.kind).to_lowercase(), counted(archive.records, "record"));
            let iteration =
                archive.iteration.map_or(String::new(), |it| format!(", iteration {it}"));
            writeln!(
                out,
                "{}: {kind} archive, {records}, {} bytes{iteration}",
                archive.file, archive.bytes
            )?;
            for (&kind, count) in &archive.types {
                writeln!(
                    out,
                    "  {kind:<22}{count:>8}{}",
                    if Record::has_decoder(kind) { "" } else { "  (raw only)" }
                )?;
            }
        }
        if let Some(tree) = &info.pod_tree {
            writeln!(out, "pod tree: {}", counted(tree.types.values().sum(), "Division file"))?;
            for (kind, count) in &tree.types {
                writeln!(out, "  {:<22}{count:>8}", kind.name())?;
            }
            if let Some(time) = &tree.time_of_day {
                writeln!(
                    out,
                    "  times of day: {} ({time} is in use)",
                    tree.times_of_day.join(", ")
                )?;
            }
            for (id, count) in &tree.unknown_chunks {
                writeln!(out, "  unknown chunk {id}  {count:>8}")?;
            }
        }
        Ok(())
    })?;
    console::tell_all("error", &info.damage);
    Ok(Outcome::fine_if(info.damage.is_empty()))
}
