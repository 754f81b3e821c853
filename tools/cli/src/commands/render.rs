use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use warpkit_effects::{Effect, Portal, Preview, Settings, Warp};
use warpkit_project::render::{self, Canvas, Sequence, Size};
use warpkit_project::sheet::contact_sheets;
use warpkit_project::{Choice, Output, SceneFile, Subject};

use super::Outcome;
use crate::arguments::{SetArgs, SourceArgs, WorldArgs, parameter_help};
use crate::console::{self, Console, counted};

const EXAMPLES: &str = "\
Examples:
  warpkit render game portal --time 1.5 -o tunnel.png
  warpkit render game portal --size 320x240 --fps 10 -o frames
  warpkit render game 0x0200F000 --set clip=1 --set frame=6 -o golem.png
  warpkit render game --type Setup,RenderSurface -o sheet.png
";

/// Draw an effect, a model or a scene file: one picture, or a sequence
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// portal, warp, or a model's or dungeon's id or name; optional if SOURCE is one drawable file.
    /// Several give a contact sheet
    #[arg(value_name = "ASSET")]
    assets: Vec<String>,
    /// A contact sheet of everything of these types
    #[arg(long = "type", value_name = "T", value_delimiter = ',')]
    types: Vec<String>,
    /// A .png; for a sequence, a folder of numbered ones
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// In pixels [default: 800x600, or 160x160 for each cell of a sheet]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Smooth edges with N x N samples a pixel, up to 8
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,
    /// Draw one picture, at this many seconds [default: 0]
    #[arg(long, value_name = "S", conflicts_with_all = ["fps", "frames"], allow_negative_numbers = true)]
    time: Option<String>,
    /// Draw a sequence: the whole flow, or 3 s of an endless effect
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Only frames A to B, without B. A..=B takes it too
    #[arg(long, value_name = "A..B", value_parser = render::parse_frames)]
    frames: Option<Range<u64>>,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    world: WorldArgs,
}

fn long_help() -> String {
    EXAMPLES.to_owned()
        + &parameter_help("portal", Portal::PARAMETERS)
        + &parameter_help("warp", Warp::PARAMETERS)
        + &parameter_help("a model", Preview::PARAMETERS)
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    if SceneFile::is_at(&args.source.path) {
        ensure!(args.assets.is_empty(), "a scene file is drawn whole, so name no asset");
        let scene = SceneFile::load(&args.source.path)?;
        let canvas = Canvas::new(args.size.unwrap_or(scene.size()), args.samples)?;
        return draw(&args, &scene, canvas, &Output::default().and_sparing(scene.files()), console);
    }
    if args.assets.len() > 1 || !args.types.is_empty() {
        return draw_sheets(&args, console);
    }
    let canvas = Canvas::new(args.size.unwrap_or_default(), args.samples)?;
    args.source.with(|source| {
        let subject = Subject::open(
            source,
            &source.asset_or_own(args.assets.first().map(String::as_str))?,
            &args.world.surroundings(),
        )?;
        let output = Output::sparing(source).and_sparing(&args.world.backdrop);
        draw(&args, subject.effect(), canvas, &output, console)
    })
}

fn draw(
    args: &Args,
    effect: &dyn Effect,
    canvas: Canvas,
    output: &Output,
    console: &Console,
) -> Result<Outcome> {
    let mut settings = args.set.for_effect(effect)?;
    let (files, last) = if args.fps.is_some() || args.frames.is_some() {
        draw_sequence(args, effect, settings, canvas, output)?
    } else {
        args.time.iter().try_for_each(|time| settings.set("time", time))?;
        ensure_png(args)?;
        output.write_png(&args.output, &render::still(effect, &settings, canvas)?)?;
        (vec![args.output.clone()], settings)
    };
    let notes = effect.notes(&last);
    console::tell_all("note", &notes);
    let files: Vec<String> = files.iter().map(|path| path.display().to_string()).collect();
    console.print(&json!({ "files": files, "size": canvas.size(), "notes": notes }), |out| {
        writeln!(
            out,
            "{}: {} at {}",
            args.output.display(),
            counted(files.len(), "file"),
            canvas.size()
        )
    })?;
    Ok(Outcome::Fine)
}

fn ensure_png(args: &Args) -> Result<()> {
    let is_png =
        args.output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(
        is_png,
        "one picture is written as a PNG, so {} should end in .png",
        args.output.display()
    );
    Ok(())
}

fn draw_sheets(args: &Args, console: &Console) -> Result<Outcome> {
    ensure!(
        args.fps.is_none() && args.frames.is_none(),
        "a contact sheet is no sequence: name one asset"
    );
    ensure_png(args)?;
    let (mut choice, mut how) = (Choice::of(&args.assets), args.world.clips.conversion(&args.set));
    choice.types = args.types.clone();
    how.set.extend(args.time.clone().map(|time| ("time".into(), time)));
    let cell = Canvas::new(args.size.unwrap_or(Size::new(160, 160)?), args.samples)?;
    let sheets = args.source.with(|source| {
        contact_sheets(source, &choice, &how, cell, &args.output, &console::progress())
    })?;
    console.print(&sheets, |out| {
        sheets.files.iter().try_for_each(|path| writeln!(out, "{}", path.display()))
    })?;
    Ok(Outcome::of_failures(&sheets.failures))
}

/// Gives the files, and the last frame's settings.
fn draw_sequence(
    args: &Args,
    effect: &dyn Effect,
    settings: Settings,
    canvas: Canvas,
    output: &Output,
) -> Result<(Vec<PathBuf>, Settings)> {
    let sequence = Sequence::new(effect, settings, args.fps, args.frames.clone())?;
    let files =
        sequence.write_frames(effect, canvas, output, &args.output, &console::progress())?;
    Ok((files, sequence.settings_of(sequence.frames().end - 1)?))
}
