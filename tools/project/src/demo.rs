//! The whole job, on the sample data.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use warpkit_import::{Asset, Options, Source};

use crate::golden::{self, AcceptOptions, Selection};
use crate::render::{self, Canvas, Sequence, Size};
use crate::timeline::{Scenario, write_audio};
use crate::{
    Choice, Config, Conversion, Format, Output, Progress, Subject, Surroundings, diff, extract,
    write_sample,
};

const CONFIG: &str = include_str!("demo.toml");
const DELIBERATE: &str = r#"[[case]]
name = "tunnel"
description = "A deliberate difference, to show what a failure looks like: the field of view is 2 degrees wider."
set = { fov = 92 }
"#;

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

    let crypt = Surroundings { world: Some("cell:0xA9B4FFFE".into()), ..Surroundings::default() };
    let portal = Subject::open(&source, &Asset::Portal, &crypt)?;
    let portal = portal.effect();
    output.write_png(
        &exhibit("portal.png", "the portal tunnel"),
        &render::still(portal, &portal.settings(), large)?,
    )?;
    let set = [("lead", "0.5"), ("tail", "0.5"), ("text", "on"), ("tick_rate", "20")]
        .map(|(name, value)| (name.into(), value.into()));
    let teleport = Sequence::new(portal, portal.settings().with(&set)?, None, None)?;
    teleport.write_movie(
        portal,
        small,
        &output,
        &exhibit("teleport.gif", "a whole teleport"),
        progress,
    )?;
    write_audio(
        &source,
        &Asset::Portal,
        &teleport,
        true,
        &output,
        &exhibit("teleport.wav", "its sound"),
    )?;
    let scenario = Scenario::of_effect(&Asset::Portal, &set)?;
    scenario.write(
        &scenario.run(Some(&mut source.reader()))?,
        &output,
        &exhibit("timeline.png", "its states and cues"),
    )?;
    let warp = Subject::open(&source, &Asset::Warp, &Surroundings::default())?;
    let warp = warp.effect();
    output.write_png(
        &exhibit("warp.png", "the translocation warp"),
        &render::still(warp, &warp.settings(), large)?,
    )?;
    let assets = exhibit("assets", "glTF and WAV for a client");
    extract::extract(
        &source,
        &Choice::of(["portal", "warp"]),
        &Conversion { formats: vec![Format::Portable], ..Conversion::default() },
        &assets,
        progress,
    )?;
    let path = exhibit("warpkit.toml", "a project to start from: run `warpkit check` beside it");
    let config = Config::of_text(path.clone(), CONFIG)?;
    // One that is there may have been made the user's own, and its goldens with it.
    if !path.exists() {
        output.write(&path, CONFIG.as_bytes())?;
    }
    if std::fs::read(&path)? == CONFIG.as_bytes() {
        golden::accept(&config, &AcceptOptions::default(), progress)?;
    }
    let page = exhibit("report/report.html", "a golden report, with one deliberate difference");
    deliberate_difference(&path, page.parent().unwrap_or(folder), progress)?;
    Ok(exhibits)
}

/// Checks a changed config against goldens of its own, so that the project stays as it is.
fn deliberate_difference(path: &Path, report_folder: &Path, progress: Progress) -> Result<()> {
    let goldens = tempfile::tempdir()?;
    let text = format!(
        "goldens = {}\n{CONFIG}",
        toml::Value::from(goldens.path().to_string_lossy().as_ref())
    );
    golden::accept(&Config::of_text(path.into(), &text)?, &AcceptOptions::default(), progress)?;
    let changed =
        Config::of_text(path.into(), &text.replace("[[case]]\nname = \"tunnel\"\n", DELIBERATE))?;
    diff::write_report(
        &golden::check(&changed, &Selection::default(), report_folder, progress)?,
        report_folder,
        &changed.output(),
    )
}
