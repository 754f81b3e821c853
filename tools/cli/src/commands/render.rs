use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use warpkit_effects::{Effect, Job, Landscape, Lettering, Picture, Preview, Settings};
use warpkit_import::Source;
use warpkit_project::render::{self, Canvas, Sequence, Size};
use warpkit_project::sheet::contact_sheets;
use warpkit_project::timeline::write_audio;
use warpkit_project::{Choice, Output, SceneFile, Subject};

use super::Outcome;
use crate::arguments::{SetArgs, SourceArgs, WorldArgs, effect_or, parameter_help};
use crate::blank::BlankWatch;
use crate::console::{self, Console, counted};

const EXAMPLES: &str = "\
Examples:
  warpkit render game portal --time 1.5 -o tunnel.png
  warpkit render game portal --size 320x240 --fps 10 --world cell:0xA9B4FFFE -o frames
  warpkit render game portal --size 160x120 --fps 10 -o teleport.gif --audio teleport.wav
  warpkit render game 0x0200F000 --set clip=1 --set frame=6 -o golem.png
  warpkit render game land:42.1N,33.6E+2 --size 320x180 --set hour=18 -o dusk.png
  warpkit render game --type Setup,RenderSurface -o sheet.png
";

/// Draw an effect, land, a model, an image, a font or a scene file: one picture, or a sequence
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[arg(help = effect_or("land such as land:A9B4+2, or the id or name of a model, a dungeon, an image, a palette or a font. It can be left out if SOURCE is one file that can be drawn. Several assets give a contact sheet"), value_name = "ASSET")]
    assets: Vec<String>,
    /// Draw a contact sheet of every asset of these types
    #[arg(long = "type", value_name = "T", value_delimiter = ',')]
    types: Vec<String>,
    /// The .png to write. For a sequence, name a folder for numbered pictures, or one animated .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The picture's size in pixels [default: 800x600, the own size of an image, a map or a line of text, or 160x160 for each cell of a sheet]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Smooth edges with N x N samples in each pixel, up to 8
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,
    /// Draw one picture, at this many seconds [default: 0]
    #[arg(long, value_name = "S", conflicts_with_all = ["fps", "frames"], allow_negative_numbers = true)]
    time: Option<String>,
    /// Draw a sequence: the whole flow, or 3 s of an endless effect
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Draw only the frames from A up to B, without B. Write A..=B to include B
    #[arg(long, value_name = "A..B", value_parser = render::parse_frames)]
    frames: Option<Range<u64>>,
    /// Mix a sequence's sounds into this file
    #[arg(long, value_name = "OUT.wav", conflicts_with = "time")]
    audio: Option<PathBuf>,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    world: WorldArgs,
}

impl Args {
    fn ends_in(&self, extensions: &[&str]) -> bool {
        self.output
            .extension()
            .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    fn is_sequence(&self) -> bool {
        let implied =
            self.audio.is_some() || (self.time.is_none() && self.ends_in(&["apng", "gif"]));
        implied || self.fps.is_some() || self.frames.is_some()
    }

    /// The canvas for an image or a line of text, which has a size of its own.
    fn flat_canvas(&self, effect: &dyn Effect, source: &Source) -> Result<Option<Canvas>> {
        let settings = self.set.for_effect(effect)?;
        let Some([width, height]) = effect.own_size(&settings) else { return Ok(None) };
        if self.samples > 1 {
            source.note("--samples has no effect on an image, a map or a line of text");
        }
        if self.size.is_some() && settings.given().contains_key("scale") {
            source.note("the parameter `scale` has no effect beside --size");
        }
        Canvas::new(self.size.map_or_else(|| Size::new(width, height), Ok)?, 1).map(Some)
    }

    fn sequence(&self, effect: &dyn Effect) -> Result<Sequence> {
        Sequence::new(effect, self.set.for_effect(effect)?, self.fps, self.frames.clone())
    }
}

fn long_help() -> String {
    let effects = warpkit_project::effects()
        .map(|(effect, parameters)| parameter_help(&effect.to_string(), parameters));
    EXAMPLES.to_owned()
        + &effects.collect::<String>()
        + &parameter_help("a model", Preview::PARAMETERS)
        + &parameter_help("land", Landscape::PARAMETERS)
        + &parameter_help("an image", Picture::PARAMETERS)
        + &parameter_help("a font", Lettering::PARAMETERS)
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    if SceneFile::is_at(&args.source.path) {
        ensure!(
            args.assets.is_empty()
                && args.audio.is_none()
                && args.world.surroundings() == Default::default(),
            "a scene file is drawn whole, so name no asset, world, clips or audio, and nothing to wear"
        );
        args.source.note_if_chosen("a scene file");
        let scene = SceneFile::load(&args.source.path)?;
        let canvas = Canvas::new(args.size.unwrap_or(scene.size()), args.samples)?;
        return draw(&args, &scene, canvas, &Output::default().and_sparing(scene.files()), console);
    }
    if args.assets.len() > 1 || !args.types.is_empty() {
        return draw_sheets(&args, console);
    }
    let usual_canvas = Canvas::new(args.size.unwrap_or_default(), args.samples)?;
    args.source.with(|source| {
        let asset = source.asset_or_own(args.assets.first().map(String::as_str))?;
        let subject = Subject::open_for(source, &asset, &args.world.surroundings(), &args.set.set)?;
        let canvas = args.flat_canvas(subject.effect(), source)?.unwrap_or(usual_canvas);
        let output = Output::sparing(source).and_sparing(&args.world.backdrop);
        if let Some(path) = &args.audio {
            ensure!(*path != args.output, "the audio needs a file of its own");
            write_audio(
                source,
                &asset,
                &args.sequence(subject.effect())?,
                args.frames.is_none(),
                &output,
                path,
            )?;
        }
        draw(&args, subject.effect(), canvas, &output.and_sparing(&args.audio), console)
    })
}

fn draw(
    args: &Args,
    effect: &dyn Effect,
    canvas: Canvas,
    output: &Output,
    console: &Console,
) -> Result<Outcome> {
    let effect = &BlankWatch::new(effect);
    let (mut files, last) = if args.is_sequence() {
        draw_sequence(args, effect, canvas, output)?
    } else {
        let mut settings = args.set.for_effect(effect)?;
        ensure!(
            args.time.is_none() || !settings.given().contains_key("time"),
            "the time is given twice"
        );
        if let Some(time) = &args.time {
            settings.set("time", time)?;
        }
        output.write_png(&args.output, &render::still(effect, &settings, canvas)?)?;
        (vec![args.output.clone()], settings)
    };
    files.extend(args.audio.clone());
    let mut notes = effect.notes(&last);
    notes.extend(last.notes_on_unused(if args.is_sequence() { Job::Sequence } else { Job::Still }));
    if args.frames.is_some() && last.given().contains_key("tail") {
        notes.push("the parameter `tail` has no effect beside --frames".into());
    }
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

fn draw_sheets(args: &Args, console: &Console) -> Result<Outcome> {
    ensure!(!args.is_sequence(), "a contact sheet cannot be a sequence: name one asset");
    ensure!(
        args.world.surroundings().world.is_none() && args.world.backdrop.is_none(),
        "a contact sheet cannot have a world or a backdrop"
    );
    let (mut choice, mut how) = (Choice::of(&args.assets), args.world.model.conversion(&args.set));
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
    canvas: Canvas,
    output: &Output,
) -> Result<(Vec<PathBuf>, Settings)> {
    let (sequence, progress) = (args.sequence(effect)?, console::progress());
    let files = if args.ends_in(&["png", "apng", "gif"]) {
        sequence.write_movie(effect, canvas, output, &args.output, &progress)?;
        vec![args.output.clone()]
    } else {
        ensure!(
            !args.ends_in(&["mp4", "webm", "mkv", "mov", "avi", "webp", "jpg", "jpeg"]),
            "a sequence is a folder of PNGs, a .png or a .gif, so it cannot be {}",
            args.output.display()
        );
        let files = sequence.write_frames(effect, canvas, output, &args.output, &progress)?;
        let names = std::fs::read_dir(&args.output)?.flatten().map(|entry| entry.file_name());
        if names.filter(|name| name.to_string_lossy().starts_with("frame_")).count() > files.len() {
            console::tell(
                "note",
                format_args!(
                    "{} also holds other frames, from an earlier run",
                    args.output.display()
                ),
            );
        }
        files
    };
    Ok((files, sequence.settings_of(sequence.frames().end - 1)?))
}
