use std::path::PathBuf;

use anyhow::Result;
use warpkit_project::SceneFile;
use warpkit_project::render::{Canvas, Size};

use super::Outcome;
use crate::console::Console;

/// Time the rasterizer on a scene file, and print the times as JSON
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpkit bench examples/scene.json --size 640x480 --threads 1")]
pub(crate) struct Args {
    /// The scene file
    #[arg(value_name = "SCENE.json")]
    scene: PathBuf,
    /// Draw at another size, with the same vertical field of view
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 30)]
    frames: u32,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    let scene = SceneFile::load(&args.scene)?;
    let timing = scene.bench(Canvas::new(args.size.unwrap_or(scene.size()), 1)?, args.frames)?;
    console.print(&timing, |out| writeln!(out, "{}", serde_json::to_string(&timing)?))?;
    Ok(Outcome::Fine)
}
