use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use warpkit_project::fit::{self, FitOptions, Vary};
use warpkit_project::render::Size;
use warpkit_project::{Output, Subject};

use super::Outcome;
use crate::arguments::{RegionArgs, SetArgs, SourceArgs, WorldArgs};
use crate::console::{self, Console};

/// Find the parameters that best explain a capture. Exits 1 if even the best match is poor
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  warpkit fit game portal capture.png --vary frame=1..119 --vary roll=0..360"
)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// portal, warp, or a model's id or name
    asset: String,
    /// A screenshot. It may be scaled, compressed, and brighter or darker
    capture: PathBuf,
    /// A parameter to search. Both ends are included
    #[arg(long, value_name = "K=LO..HI", required = true, num_args = 1..)]
    vary: Vec<Vary>,
    /// The folder for the pictures and the golden case
    #[arg(short, long, value_name = "DIR", default_value = "warpkit-fit")]
    output: PathBuf,
    /// The size that the client drew at, if the capture was stretched from it
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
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

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let capture = warpkit_compare::load(&args.capture)?;
    let mut options = FitOptions::default();
    (options.vary, options.size, options.budget, options.region) =
        (args.vary.clone(), args.size, args.budget, args.region.load()?);
    let (fit, output) = args.source.with(|source| {
        let subject =
            Subject::open(source, &source.asset(&args.asset)?, &args.world.surroundings())?;
        let fixed = args.set.for_effect(subject.effect())?;

        let fit = fit::fit(subject.effect(), &fixed, &capture, &options, &console::progress())?;
        let pictures = args.world.backdrop.iter().chain(&args.region.mask_image);
        Ok((fit, Output::sparing(source).and_sparing(pictures.chain([&args.capture]))))
    })?;
    let case = fit.golden_case(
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
        writeln!(out, "best: {}  ({:.1} dB after a gain of {:.2})", fit.best.label(), fit.best.psnr_db, fit.best.gain)?;
        if fit.poor {
            let share = 100.0 * fit.best.explained;
            writeln!(out, "The match is poor: it explains {share:.0}% of the capture. Vary more, mask the HUD, or raise --budget.")?;
        } else if let Some(second) = fit.runners_up.first().filter(|_| fit.ambiguous) {
            writeln!(out, "The match is ambiguous: {} gives {:.1} dB.", second.label(), second.psnr_db)?;
        }
        writeln!(out, "Pictures are in {}. As a golden case:\n\n{case}", args.output.display())
    })?;
    Ok(Outcome::fine_if(!fit.poor))
}
