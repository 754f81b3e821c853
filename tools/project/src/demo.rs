//! The whole job, on the sample data.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use warpkit_import::{Asset, Options, Source};

use crate::render::{self, Canvas, Sequence, Size};
use crate::{Output, Progress, Subject, Surroundings, extract, write_sample};

/// Something that the demo made.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Exhibit {
    pub path: PathBuf,
    pub what: &'static str,
}

pub fn demo(folder: &Path, progress: Progress) -> Result<Vec<Exhibit>> {
    let mut exhibits = Vec::new();
    let mut exhibit = |name: &str, what| {
        exhibits.push(Exhibit { path: folder.join(name), what });
        folder.join(name)
    };
    let sample = exhibit("sample", "stand-in game data");
    write_sample(&sample)?;
    let source = Source::open(&sample, Options::default())?;
    let output = Output::sparing(&source);
    let (large, small) =
        (Canvas::new(Size::new(1280, 720)?, 2)?, Canvas::new(Size::new(400, 300)?, 1)?);

    let portal = Subject::open(&source, &Asset::Portal, &Surroundings::default())?;
    let portal = portal.effect();
    output.write_png(
        &exhibit("portal.png", "the portal tunnel"),
        &render::still(portal, &portal.settings(), large)?,
    )?;
    let teleport = Sequence::new(portal, portal.settings(), 20.0, None)?;
    teleport.write_frames(
        portal,
        small,
        &output,
        &exhibit("portal-frames", "a whole teleport"),
        progress,
    )?;
    let warp = Subject::open(&source, &Asset::Warp, &Surroundings::default())?;
    let warp = warp.effect();
    output.write_png(
        &exhibit("warp.png", "the translocation warp"),
        &render::still(warp, &warp.settings(), large)?,
    )?;
    extract::extract(
        &source,
        &[Asset::Portal, Asset::Warp],
        &exhibit("assets", "glTF and WAV for a client"),
    )?;
    Ok(exhibits)
}
