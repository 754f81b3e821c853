use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use warpkit_project::render::Size;
use warpkit_project::timeline::{CueSheet, Scenario, Timeline, TraceOptions};
use warpkit_project::{Asset, Options, Output, Source};

use super::Outcome;
use crate::arguments::{SetArgs, effect_or};
use crate::console::{self, Console};

/// Print the cue sheet of a teleport or of a model's script, or check the events that a client logged
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  warpkit timeline game portal --set load=3 -o plot.png -o trace.jsonl
  warpkit timeline game 0x020001B3 --set script=default --fps 30 -o particles.json
  warpkit timeline examples/portal-refused.toml
  warpkit timeline --check trace.jsonl")]
pub(crate) struct Args {
    /// A game's folder, which gives the sounds' ids. It can be left out
    #[arg(value_name = "SOURCE", required_unless_present = "check")]
    first: Option<PathBuf>,
    #[arg(help = effect_or("a model with `--set script=...`, or a scenario's .toml"), value_name = "EFFECT")]
    second: Option<PathBuf>,
    /// How many ticks to run in a second [default: 40, or the scenario's]
    #[arg(long, value_name = "N", requires = "first")]
    fps: Option<f64>,
    /// The picture that the track's view distances and near planes are for [default: 800x600]
    #[arg(long, value_name = "WxH", requires = "first")]
    size: Option<Size>,
    /// Also write the effect's or the scenario's timeline as .json, as a .jsonl trace, or as a .png plot
    #[arg(short, long, value_name = "OUT", requires = "first")]
    output: Vec<PathBuf>,
    /// Check the order and the durations of a client's events. A scenario, or an effect with its start or its load set, also fixes their times
    #[arg(long, value_name = "TRACE.jsonl")]
    check: Option<PathBuf>,
    /// Seconds by which a cue of the trace may stray
    #[arg(long, value_name = "S", requires = "check", default_value_t = TraceOptions::default().tolerance)]
    tolerance: f64,
    #[command(flatten)]
    set: SetArgs,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let expected = args.first.as_deref().map(|first| play(&args, first)).transpose()?;
    let Some(trace) = &args.check else {
        let (_, sheet) = expected.context("name an effect or a scenario")?;
        console.print(&sheet, |out| print_table(out, &sheet.timeline))?;
        return Ok(Outcome::Fine);
    };
    ensure!(expected.is_some() || args.set.set.is_empty(), "--set needs an effect, like portal");
    let expected = expected.as_ref().map(|(scenario, sheet)| (scenario, &sheet.timeline));
    super::trace::check(trace, expected, args.tolerance, console)
}

fn play(args: &Args, first: &Path) -> Result<(Scenario, CueSheet)> {
    let source =
        args.second.as_ref().map(|_| Source::open(first, Options::default())).transpose()?;
    let subject = args.second.as_deref().unwrap_or(first);
    let name = subject.to_str().unwrap_or_default();
    let model = source.as_ref().and_then(|source| Some((source, source.asset(name).ok()?)));
    let mut scenario = match (Asset::effect(name), model) {
        (Some(effect), _) => Scenario::of_effect(&effect, &args.set.set)?,
        (None, Some((source, model))) if !subject.is_file() => {
            ensure!(
                args.check.is_none(),
                "--check reads the events of a teleport, and not those of a model's script"
            );
            Scenario::of_asset(source, &model, &args.set.set)?
        }
        _ => {
            ensure!(
                subject.is_file(),
                "found {}, expected an effect ({}), a model of the source, or a scenario's .toml",
                subject.display(),
                Asset::effect_names()
            );
            ensure!(args.set.set.is_empty(), "a scenario has its own settings, so leave out --set");
            Scenario::load(subject)?
        }
    };
    if let Some(rate) = args.fps {
        scenario.set_tick_rate(rate);
    }
    let sheet = scenario.cue_sheet(source.as_ref().map(Source::reader).as_mut(), args.size);
    console::tell_all("note", source.iter().flat_map(Source::take_notes));
    let sheet = sheet?;
    let timeline = &sheet.timeline;
    console::tell_all("note", &sheet.notes);
    if args.fps.is_some() && args.set.set.iter().any(|(name, _)| name == "tick_rate") {
        console::tell("note", "the parameter `tick_rate` has no effect beside --fps");
    }
    if !timeline.settled && sheet.script.is_none() {
        console::tell(
            "note",
            format_args!("the flow has not come to rest after {} s", timeline.duration),
        );
    }
    let output = source
        .as_ref()
        .map(Output::sparing)
        .unwrap_or_default()
        .and_sparing([subject])
        .and_sparing(&args.check);
    args.output.iter().try_for_each(|path| scenario.write_sheet(&sheet, &output, path))?;
    Ok((scenario, sheet))
}

fn print_table(out: &mut dyn Write, timeline: &Timeline) -> io::Result<()> {
    writeln!(out, "{:>6} {:>8}  {:<9} {:<21} details", "tick", "time", "audience", "event")?;
    for cue in &timeline.events {
        let fields = json!(cue);
        let details = fields
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !["tick", "time", "audience", "event"].contains(&key.as_str()));
        let details: Vec<String> =
            details.map(|(key, value)| format!("{key}={}", plain(value))).collect();
        let line = format!(
            "{:>6} {:>8.3}  {:<9} {:<21} {}",
            cue.tick,
            cue.time,
            plain(&fields["audience"]),
            plain(&fields["event"]),
            details.join(" ")
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other
            .as_f64()
            .map_or(other.to_string(), |number| ((number * 1e4).round() / 1e4 + 0.0).to_string()),
    }
}
