mod clothing;
mod land;

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Map, Value};
use warpkit_import::Error;
use warpkit_project::inspect::{self, Inspected, Shown, ShownFile};

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::{self, Console};

/// For people, a list is cut after this many items.
const LONGEST_LIST: usize = 12;
/// A list or a group of fields that is longer than this is spread over several lines.
const LONGEST_LINE: usize = 110;

/// The names of a record's numbers, by their JSON pointers.
type Names = Map<String, Value>;

/// Print one record decoded, with what it uses, an area of land, a character's choices, or a Division file's chunks
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit show game UIASSET/portalspace_background\n  warpkit show game land:42.1N,33.6E"
)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// An id, an enum name, an area like land:A9B4, a character like character:aluvian/male or a Division name; optional if SOURCE is one Division file
    asset: Option<String>,
    /// Also list the records that refer to it. This reads the whole source
    #[arg(long)]
    used_by: bool,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    args.source.with(|source| {
        let asset = source.asset_or_own(args.asset.as_deref())?;
        match inspect::show_asset(source, &asset) {
            Ok(Inspected::Record(mut shown)) => {
                shown.used_by = args.used_by.then(|| inspect::used_by(source, shown.id));
                console.print(&shown, |out| print_record(out, &shown))?;
                Ok(Outcome::Fine)
            }
            Ok(Inspected::File(shown)) => {
                if args.used_by {
                    source.note("--used-by has no effect on a Division file");
                }
                print_file(&shown, console)
            }
            Ok(Inspected::Land(survey)) => {
                if args.used_by {
                    source.note("--used-by has no effect on an area of land");
                }
                console.print(&survey, |out| land::print(out, &survey))?;
                Ok(Outcome::Fine)
            }
            Ok(Inspected::Character(offer)) => {
                if args.used_by {
                    source.note("--used-by has no effect on a character");
                }
                console.print(&offer, |out| clothing::print_character(out, &offer))?;
                Ok(Outcome::Fine)
            }
            // The command ran, and found a bad record.
            Err(error) if matches!(error.downcast_ref(), Some(Error::Record { .. })) => {
                console::tell("error", format_args!("{error:#}"));
                Ok(Outcome::Findings)
            }
            Err(error) => Err(error),
        }
    })
}

fn print_file(shown: &ShownFile, console: &Console) -> Result<Outcome> {
    console.print(&shown, |out| {
        writeln!(out, "{} {}: {}", shown.kind.name(), shown.file, shown.form)?;
        if shown.chunks.is_empty() {
            print_fields(out, &shown.fields, "", &Names::new())?;
        } else {
            writeln!(
                out,
                "{:>8}  {:<32} grade         {:>8}  payload",
                "offset", "id and name", "length"
            )?;
        }
        for row in &shown.chunks {
            let label = format!("{}{:#06x} {}", "  ".repeat(row.depth), row.id, row.name);
            writeln!(
                out,
                "{:>8}  {label:<32} {:<13} {:>8}  {}",
                row.offset, row.grade, row.length, row.preview
            )?;
        }
        shown.uses.iter().try_for_each(|name| writeln!(out, "uses {name}"))
    })?;
    console::tell_all("error", &shown.error);
    Ok(Outcome::fine_if(shown.error.is_none()))
}

fn print_record(out: &mut dyn Write, shown: &Shown) -> io::Result<()> {
    writeln!(
        out,
        "{} {}: {} bytes at {:#X} of {}",
        shown.kind, shown.id, shown.entry.size, shown.entry.offset, shown.file
    )?;
    match &shown.fields {
        // The value goes through text, so that a 32-bit float keeps its short spelling.
        Some(fields) => {
            let fields = serde_json::from_str(&serde_json::to_string(fields)?)?;
            print_fields(out, &fields, "", &shown.names)?
        }
        None => {
            writeln!(out, "  warpkit cannot decode this record. `extract --raw` gives its bytes.")?
        }
    }
    shown.uses.iter().try_for_each(|key| writeln!(out, "uses {} {key}", key.kind()))?;
    for key in shown.used_by.iter().flatten() {
        writeln!(out, "used by {} {key}", key.kind())?;
    }
    shown.offers.iter().try_for_each(|offer| clothing::print_garment(out, shown.id, offer))
}

/// Appends a value as compact JSON, with each number's name after it. It stops early once the line
/// is too long to be used.
fn append_value(line: &mut String, value: &Value, pointer: &str, names: &Names) {
    let (open, close, parts): (_, _, Box<dyn Iterator<Item = (String, &Value)>>) = match value {
        Value::Object(fields) => {
            ('{', '}', Box::new(fields.iter().map(|(name, field)| (name.clone(), field))))
        }
        Value::Array(items) => {
            ('[', ']', Box::new((0..).map(|index: usize| index.to_string()).zip(items)))
        }
        _ => {
            *line += &value.to_string();
            if let Some(name) = names.get(pointer).and_then(Value::as_str) {
                *line += &format!(" ({name})");
            }
            return;
        }
    };
    line.push(open);
    for (index, (step, part)) in parts.enumerate() {
        if line.len() > LONGEST_LINE {
            return;
        }
        if index > 0 {
            line.push(',');
        }
        if value.is_object() {
            *line += &format!("{}:", Value::from(step.as_str()));
        }
        append_value(line, part, &pointer_to(pointer, &step), names);
    }
    line.push(close);
}

fn pointer_to(parent: &str, step: &str) -> String {
    format!("{parent}/{}", step.replace('~', "~0").replace('/', "~1"))
}

/// Prints the fields or the items of the value at `pointer`, indented by its depth.
fn print_fields(
    out: &mut dyn Write,
    value: &Value,
    pointer: &str,
    names: &Names,
) -> io::Result<()> {
    let (rows, left_out): (Vec<(String, &Value)>, usize) = match value {
        Value::Object(fields) => {
            (fields.iter().map(|(name, field)| (name.clone(), field)).collect(), 0)
        }
        Value::Array(items) => {
            let rows = items
                .iter()
                .take(LONGEST_LIST)
                .enumerate()
                .map(|(index, item)| (index.to_string(), item));
            (rows.collect(), items.len().saturating_sub(LONGEST_LIST))
        }
        _ => (Vec::new(), 0),
    };
    let indent = "  ".repeat(pointer.split('/').count());
    for (name, field) in rows {
        let (mut line, pointer) = (String::new(), pointer_to(pointer, &name));
        append_value(&mut line, field, &pointer, names);
        if line.len() <= LONGEST_LINE || !(field.is_object() || field.is_array()) {
            writeln!(out, "{indent}{name}: {line}")?;
        } else {
            writeln!(out, "{indent}{name}:")?;
            print_fields(out, field, &pointer, names)?;
        }
    }
    if left_out > 0 {
        writeln!(out, "{indent}... and {left_out} more, which --json gives")?;
    }
    Ok(())
}
