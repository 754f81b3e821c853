//! The whole job, on the sample data.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use warpkit_import::walk::walk;
use warpkit_import::{Asset, Options, Source};

use crate::assets::{Conversion, Format, Subject, Surroundings};
use crate::data::choice::Choice;
use crate::data::extract;
use crate::data::sample::write_sample;
use crate::files::batch::Progress;
use crate::files::output::scratch_folder;
use crate::files::output::{Output, below};
use crate::files::ownership::{Folder, Ledger};
use crate::frames::render::{self, Canvas, Sequence, Size};
use crate::frames::timeline::{Scenario, write_audio};
use crate::frames::{diff, report_folder};
use crate::suite::config::Config;
use crate::suite::golden::{self, AcceptOptions, Selection};

const CONFIG: &str = include_str!("demo.toml");
const CONFIG_FILE: &str = "warpkit.toml";
/// A second project, whose check fails, so that the first one stays as it is.
const FAILING_CONFIG_FILE: &str = "deliberate/warpkit.toml";
const DELIBERATE: &str = r#"[[case]]
name = "tunnel"
description = "A deliberate difference, to show what a failure looks like: the field of view is 2 degrees wider."
set = { fov = 92 }
"#;
const VILLAGE: &str = "land:42.1N,33.6E+3";
const TELEPORT: [(&str, &str); 4] = [
    ("player", "character:aluvian/female,headgear=0"),
    ("origin", "land:42.1N,32.6E+3"),
    ("world_hour", "16"),
    ("tick_rate", "30"),
];
const TELEPORT_FPS: f64 = 12.5;
const EXHIBITS: [(&str, &str); 10] = [
    ("sample", "stand-in game data"),
    ("portal.png", "the portal tunnel"),
    ("village.png", "the village that the teleport arrives in"),
    ("teleport.gif", "a whole teleport: the portal, the bubbles, the tunnel and the arrival"),
    ("teleport.wav", "its sound"),
    ("timeline.png", "its states and cues"),
    ("warp.png", "the translocation warp"),
    ("assets", "glTF and WAV for a client"),
    (CONFIG_FILE, "a project to start from: run `warpkit check` beside it"),
    ("report/report.html", "a golden report, with one deliberate difference"),
];

/// Something that the demo made.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Exhibit {
    /// The file or the folder.
    #[serde(serialize_with = "crate::files::text::path")]
    pub path: PathBuf,
    /// A few words on what it is.
    pub what: &'static str,
}

/// Writes the demo's files. If one would replace a file that the demo did not write, it writes none.
pub fn demo(folder: &Path, progress: Progress) -> Result<Vec<Exhibit>> {
    let (destination, report) = (Folder::new(folder, Output::default()), folder.join("report"));
    let mut ledger = Ledger::open(&destination, "demo")?;
    let scratch = scratch_folder()?;
    make_exhibits(scratch.path(), progress)?;
    for path in walk(scratch.path(), 8).files {
        let name = path.strip_prefix(scratch.path())?.to_string_lossy().replace('\\', "/");
        ledger.stage(&name, &std::fs::read(&path)?)?;
    }
    // A config that was edited is the user's own by now, and so are its goldens.
    let owns_project = ledger.may_replace(CONFIG_FILE);
    if owns_project {
        ledger.stage(CONFIG_FILE, CONFIG.as_bytes())?;
    }
    let passing = CONFIG.replace("path = \"sample\"", "path = \"../sample\"");
    let failing = passing.replace("[[case]]\nname = \"tunnel\"\n", DELIBERATE);
    ledger.stage(FAILING_CONFIG_FILE, failing.as_bytes())?;
    report_folder::prepare(&report, Output::default())?;
    ledger.commit()?;

    let config = |file: &str, text: &str| Config::of_text(below(folder, file), text);
    if owns_project {
        golden::accept(&config(CONFIG_FILE, CONFIG)?, &AcceptOptions::default(), progress)?;
    }
    golden::accept(&config(FAILING_CONFIG_FILE, &passing)?, &AcceptOptions::default(), progress)?;
    let (failing, all) = (config(FAILING_CONFIG_FILE, &failing)?, Selection::default());
    let mut outcome = golden::check(&failing, &all, &report, progress)?;
    outcome.next_command = golden::next_command(&failing, &all, &outcome, &report);
    diff::write_report(&outcome, &report, &failing.output())?;
    Ok(EXHIBITS.iter().map(|&(name, what)| Exhibit { path: below(folder, name), what }).collect())
}

/// Returns the command that opens the sample of a demo in the viewer.
#[doc(hidden)]
pub fn view_command(folder: &Path) -> String {
    format!("warpkit view {}", crate::files::shell::path(&folder.join("sample")))
}

/// Writes the sample, the pictures, the sound and the assets into an empty folder.
fn make_exhibits(folder: &Path, progress: Progress) -> Result<()> {
    write_sample(&folder.join("sample"))?;
    let (source, output) =
        (Source::open(folder.join("sample"), Options::default())?, Output::default());
    let (large, small) =
        (Canvas::new(Size::new(1280, 720)?, 2)?, Canvas::new(Size::new(400, 224)?, 1)?);

    let village = Subject::open(&source, &source.asset(VILLAGE)?, &Surroundings::default())?;
    let village = village.effect();
    let morning = village.settings().with(&[("hour".into(), "8".into())])?;
    output.write_png(&folder.join("village.png"), &render::still(village, &morning, large)?)?;

    let destination = Surroundings { world: Some(VILLAGE.into()), ..Surroundings::default() };
    let set = TELEPORT.map(|(name, value)| (name.into(), value.into()));
    let portal = Subject::open_for(&source, &Asset::Portal, &destination, &set)?;
    let portal = portal.effect();
    output.write_png(
        &folder.join("portal.png"),
        &render::still(portal, &portal.settings(), large)?,
    )?;
    let teleport = Sequence::new(portal, portal.settings().with(&set)?, Some(TELEPORT_FPS), None)?;
    teleport.write_movie(portal, small, &output, &folder.join("teleport.gif"), progress)?;
    write_audio(&source, &Asset::Portal, &teleport, true, &output, &folder.join("teleport.wav"))?;
    let scenario = Scenario::of_effect(&Asset::Portal, &set)?;
    scenario.write(
        &scenario.run(Some(&mut source.reader()))?,
        &output,
        &folder.join("timeline.png"),
    )?;

    let warp = Subject::open(&source, &Asset::Warp, &Surroundings::default())?;
    let warp = warp.effect();
    output.write_png(&folder.join("warp.png"), &render::still(warp, &warp.settings(), large)?)?;
    let portable = Conversion { formats: vec![Format::Portable], ..Conversion::default() };
    extract::extract(
        &source,
        &Choice::of(["portal", "warp"]),
        &portable,
        &folder.join("assets"),
        progress,
    )?;
    Ok(())
}
