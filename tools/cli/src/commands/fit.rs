use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use warpkit_compare::Rect;
use warpkit_project::fit::{self, FitOptions, Vary};
use warpkit_project::render::Size;
use warpkit_project::{Asset, Detail, Output, Subject};

use super::Outcome;
use crate::arguments::{RegionArgs, SetArgs, SourceArgs, WorldArgs, effect_or};
use crate::console::{self, Console};

/// Find the parameters that best explain a capture. Exits 1 if even the best match is poor
#[derive(clap::Args)]
#[command(
    after_help = "A retail client shows the artwork of `--images standard`, even when it has its high-resolution archive.\n\nExample:\n  warpkit fit game portal capture.png --vary frame=1..119 --vary roll=0..360"
)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[arg(help = effect_or("land, or a model's id or name"))]
    asset: String,
    /// A screenshot. It may be scaled or compressed, and have black bars, another brightness or another gamma
    capture: PathBuf,
    /// A parameter to search. Both ends are included. The warp's colours `lo` and `hi` are found unless they are set
    #[arg(long, value_name = "K=LO..HI", required = true, num_args = 1..)]
    vary: Vec<Vary>,
    /// The folder for the pictures and the golden case
    #[arg(short, long, value_name = "DIR", default_value = "warpkit-fit")]
    output: PathBuf,
    /// The size that the client drew at, if the capture was stretched from it
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Where the game's picture lies in the capture [default: all of it, less any black bars]
    #[arg(long, value_name = "X,Y,W,H")]
    viewport: Option<Rect>,
    /// The most frames to draw for the first, coarse grid
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().budget)]
    budget: usize,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    region: RegionArgs,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let capture = warpkit_compare::load(&args.capture)?;
    let mut options = FitOptions::default();
    (options.vary, options.size, options.budget, options.region) =
        (args.vary.clone(), args.size, args.budget, args.region.load()?);
    options.viewport = args.viewport;
    let (fit, comment, output) = args.source.with(|source| {
        let asset = source.asset(&args.asset)?;
        let subject = Subject::open_for(source, &asset, &args.world.surroundings(), &args.set.set)?;
        if matches!(asset, Asset::Portal | Asset::Record(_) | Asset::Land(_) | Asset::Character(_))
            && source.options().images == Detail::Highres
        {
            source.note(
                "a retail client shows the artwork of `--images standard`. Give that option if the capture is from a retail client",
            );
        }
        let fixed = args.set.for_effect(subject.effect())?;

        let fit = fit::fit(subject.effect(), &fixed, &capture, &options, &console::progress())?;
        for note in subject.effect().notes(&fit.settings) {
            source.note(note);
        }
        let pictures = args.world.backdrop.iter().chain(&args.region.mask_image);
        let output = Output::sparing(source).and_sparing(pictures.chain([&args.capture]));
        Ok((fit, fit::source_comment(source.options()), output))
    })?;
    let case = comment
        + &fit.golden_case(
            &args.asset,
            &args.capture,
            &args.world.surroundings(),
            args.region.mask_image.as_deref(),
        );
    output.write_png(&args.output.join("side-by-side.png"), &fit.side_by_side)?;
    output.write_png(&args.output.join("runners-up.png"), &fit.contact_sheet)?;
    output.write(&args.output.join("case.toml"), case.as_bytes())?;
    let mut result = json!(fit);
    result["case"] = json!(case);
    console.print(&result, |out| {
        let best = &fit.best;
        let gamma = if best.gamma == 1.0 { String::new() } else { format!(" and a gamma of {:.2}", best.gamma) };
        writeln!(out, "best: {}  ({:.1} dB after a gain of {:.2}{gamma})", best.label(), best.psnr_db, best.gain)?;
        if let Some([x, y, width, height]) = fit.viewport.filter(|_| args.viewport.is_none()) {
            writeln!(out, "The capture has black bars, so it was fitted with --viewport {x},{y},{width},{height}.")?;
        }
        if fit.poor {
            let share = 100.0 * fit.best.explained;
            writeln!(out, "The match is poor: it explains {share:.0}% of the capture. Vary more, mask the HUD, give --viewport, or raise --budget.")?;
        } else if let Some(second) = fit.runners_up.first().filter(|_| fit.ambiguous) {
            writeln!(out, "The match is ambiguous: {} gives {:.1} dB.", second.label(), second.psnr_db)?;
        }
        writeln!(out, "Pictures are in {}. As a golden case:", args.output.display())?;
        out.write_all(format!("\n{case}\n").as_bytes())
    })?;
    Ok(Outcome::fine_if(!fit.poor))
}
