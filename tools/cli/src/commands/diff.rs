use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use warpkit_compare::{Difference, difference_picture, load};
use warpkit_project::Output;

use super::Outcome;
use crate::console::Console;

/// Compare two images exactly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit diff expected.png actual.png -o difference.png")]
pub struct Args {
    expected: PathBuf,
    actual: PathBuf,
    /// Write a picture of the difference
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let (expected, actual) = (load(&args.expected)?, load(&args.actual)?);
    if let Some(path) = &args.output {
        let output = Output::default().and_sparing([&args.expected, &args.actual]);
        output.write_png(path, &difference_picture(&expected, &actual))?;
    }
    let difference = (expected.size() == actual.size()).then(|| Difference::of(&expected, &actual));
    let (pixels, error) =
        difference.map(|found| (found.differing_pixels, found.max_abs_error)).unzip();
    let passed = pixels == Some(0);
    console.print(
        &json!({ "passed": passed, "differing_pixels": pixels, "max_abs_error": error }),
        |out| match pixels.zip(error) {
            Some((pixels, error)) => writeln!(out, "{pixels} pixels differ, by {error} at most"),
            None => {
                writeln!(out, "the size is {:?}, expected {:?}", actual.size(), expected.size())
            }
        },
    )?;
    Ok(Outcome::fine_if(passed))
}
