//! Draws 1080p frames of the tunnel and throws them away: draw_only SOURCE COUNT.
//!
//! `bench/run.py` times it, to tell how much a job adds to the cost of drawing.

use anyhow::{Result, bail};
use rayon::prelude::*;
use warpkit_effects::{Effect, Portal};
use warpkit_import::{Options, Source};
use warpkit_raster::Renderer;
use warpkit_scene::Image;

const FRAMES_PER_SECOND: f64 = 40.0;

fn main() -> Result<()> {
    let [source, count] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        bail!("usage: draw_only SOURCE COUNT");
    };
    let tunnel = Source::open(source, Options::default())?.reader().tunnel()?;
    let portal = Portal::new(tunnel.scene, tunnel.frames, None)?;
    let (count, threads) = (count.parse()?, rayon::current_num_threads());
    (0..threads).into_par_iter().try_for_each(|first| {
        let (mut renderer, mut frame) = (Renderer::new()?, Image::filled(1920, 1080, [0; 4]));
        for number in (first..count).step_by(threads) {
            let mut settings = portal.settings();
            settings.set("time", &(number as f64 / FRAMES_PER_SECOND).to_string())?;
            portal.draw(&settings, &mut renderer, &mut frame)?;
        }
        Ok(())
    })
}
