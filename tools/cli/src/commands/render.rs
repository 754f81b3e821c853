use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use warpkit_effects::{Effect, Portal, Preview, Settings, Warp};
use warpkit_project::render::{self, Canvas, Sequence, Size};
use warpkit_project::{Output, SceneFile, Subject};

use super::Outcome;
use crate::arguments::{SetArgs, SourceArgs, WorldArgs, parameter_help};
use crate::console::{self, Console, counted};

const EXAMPLES: &str = "\
Examples:
  warpkit render game portal --time 1.5 -o tunnel.png
  warpkit render game portal --size 320x240 --fps 10 -o frames
";

/// Draw an effect, a model or a scene file: one picture, or a sequence
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// portal, warp, or a model's id or name; optional if SOURCE is one drawable file
    asset: Option<String>,
    /// A .png; for a sequence, a folder of numbered ones
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// In pixels [default: 800x600]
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
        ensure!(args.asset.is_none(), "a scene file is drawn whole, so name no asset");
        let scene = SceneFile::load(&args.source.path)?;
        let canvas = Canvas::new(args.size.unwrap_or(scene.size()), args.samples)?;
        return draw(&args, &scene, canvas, &Output::default().and_sparing(scene.files()), console);
    }
    let canvas = Canvas::new(args.size.unwrap_or_default(), args.samples)?;
    args.source.with(|source| {
        let subject = Subject::open(
            source,
            &source.asset_or_own(args.asset.as_deref())?,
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
        let is_png =
            args.output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(
            is_png,
            "one picture is written as a PNG, so {} should end in .png",
            args.output.display()
        );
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
