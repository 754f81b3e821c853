use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use warpkit_compare::{Judgement, Rules};
use warpkit_project::{Output, diff};

use super::Outcome;
use crate::arguments::RegionArgs;
use crate::console::{self, Console};
use crate::summary;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Metric {
    Psnr,
    Ssim,
    Flip,
    All,
}

/// Compare two pictures, or two folders of them. They must be equal unless a limit is given
#[derive(clap::Args)]
#[command(after_help = "\
Every limit that is given must hold.

Examples:
  warpkit diff expected.png actual.png --metrics all -o difference.png
  warpkit diff warpkit-demo/goldens warpkit-demo/deliberate/goldens --max-abs-error 2 --report out")]
pub(crate) struct Args {
    /// The expected picture (PNG, BMP, TGA or JPEG), or a folder of them
    expected: PathBuf,
    /// The picture to check, or a folder of them
    actual: PathBuf,
    /// Write a picture of the difference; for folders, a folder with one for each failure
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the HTML, JSON, JUnit and Markdown reports here
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Measure these too. With FLIP, -o writes FLIP's heat map
    #[arg(long, value_enum, value_delimiter = ',')]
    metrics: Vec<Metric>,
    /// Compare colour alone. Ordinary blending leaves a stray alpha in a client's frames
    #[arg(long)]
    ignore_alpha: bool,
    /// For folders: compare actual frame i with expected frame i + N. N may be negative
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i32>,
    /// The largest error in any channel, from 0 to 255
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_abs_error: Option<u8>,
    /// The largest share of pixels that may differ at all, from 0 to 100
    #[arg(long, value_name = "PERCENT", help_heading = "Limits")]
    max_differing_percent: Option<f64>,
    /// The lowest PSNR that passes, in decibels
    #[arg(long, value_name = "DB", help_heading = "Limits")]
    min_psnr_db: Option<f64>,
    /// The lowest SSIM that passes, from 0 to 1
    #[arg(long, value_name = "X", help_heading = "Limits")]
    min_ssim: Option<f64>,
    /// The highest mean FLIP that passes, from 0 to 1
    #[arg(long, value_name = "X", help_heading = "Limits")]
    max_flip_mean: Option<f64>,
    #[command(flatten)]
    region: RegionArgs,
}

impl Args {
    fn rules(&self) -> Result<Rules> {
        let wants = |metric| self.metrics.contains(&metric) || self.metrics.contains(&Metric::All);
        let mut rules = Rules::default();
        (rules.region, rules.ssim, rules.flip) =
            (self.region.load()?, wants(Metric::Ssim), wants(Metric::Flip));
        rules.ignore_alpha = self.ignore_alpha;
        let limits = &mut rules.tolerance;
        (limits.max_abs_error, limits.max_differing_percent) =
            (self.max_abs_error, self.max_differing_percent);
        (limits.min_psnr_db, limits.min_ssim, limits.max_flip_mean) =
            (self.min_psnr_db, self.min_ssim, self.max_flip_mean);
        limits.validate().map_err(anyhow::Error::msg)?;
        Ok(rules)
    }
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    if let Some(folder) = &args.report {
        diff::withdraw_report(folder, &Output::default())?;
    }
    let (rules, folders, picture) =
        (args.rules()?, args.expected.is_dir() || args.actual.is_dir(), args.output.as_deref());
    let output = Output::default().and_sparing(&args.region.mask_image);
    if args.offset.is_some() && !folders {
        console::tell("note", "--offset has no effect on two single pictures");
    }
    let report = match folders {
        true => diff::shifted_folders(
            &args.expected,
            &args.actual,
            args.offset.unwrap_or(0),
            &rules,
            picture,
            &output,
            &console::progress(),
        )?,
        false => diff::images(&args.expected, &args.actual, &rules, picture, &output)?,
    };
    if let Some(folder) = &args.report {
        diff::write_report(&report, folder, &output)?;
    }
    if folders {
        console.print(&report, |out| summary::print(out, &report))?;
    } else {
        console::tell_all("note", &report.cases[0].notes);
        let judgement = &report.cases[0].frames[0].judgement;
        let mut result =
            json!({ "passed": report.passed, "differing_pixels": null, "max_abs_error": null });
        if let (Some(keys), serde_json::Value::Object(more)) =
            (result.as_object_mut(), json!(judgement))
        {
            keys.extend(more);
        }
        console.print(&result, |out| print_pair(out, judgement))?;
    }
    Ok(Outcome::fine_if(report.passed))
}

fn print_pair(out: &mut dyn Write, judgement: &Judgement) -> io::Result<()> {
    if let Some(found) = judgement.measures {
        writeln!(out, "differing_pixels  {} of {}", found.differing_pixels, found.compared_pixels)?;
        writeln!(out, "max_abs_error     {}", found.max_abs_error)?;
        for (name, value) in [
            ("psnr_db", found.psnr_db),
            ("ssim_rgb", found.ssim_rgb),
            ("flip_mean", found.flip_mean),
        ] {
            if let Some(value) = value {
                writeln!(out, "{name:<17} {value:.6}")?;
            }
        }
    }
    judgement.problems.iter().try_for_each(|problem| writeln!(out, "FAILED: {problem}"))?;
    if judgement.passed() { writeln!(out, "passed") } else { Ok(()) }
}
