//! The folder of a report. It may also hold other tools' files, which stay as they are.

use std::path::{Path, PathBuf};

use anyhow::Result;
use warpkit_compare::report::{PICTURE_NOTE, Report};
use warpkit_import::walk::walk;
use warpkit_scene::Image;

use crate::files::output::Output;
use crate::files::output::Staged;
use crate::files::ownership::{Folder, Proof};

const FORMS: [&str; 4] = ["report.json", "junit.xml", "summary.md", "report.html"];
/// Holds each failing frame, by case.
pub(crate) const ACTUAL_FRAMES: &str = "actual-frames";
/// Holds the pictures that lie beside the page.
pub(crate) const PICTURES: &str = "pictures";
const MAX_DEPTH: usize = 70;

/// Writes `report.html`, `report.json`, `junit.xml` and `summary.md`, and the page's pictures. It
/// refuses to replace a file that is not part of an earlier report.
pub fn write_report(report: &Report, folder: &Path, output: &Output) -> Result<()> {
    let frames = report.cases.iter().flat_map(|case| &case.frames);
    let compared = frames.flat_map(|frame| frame.expected.iter().chain(&frame.actual));
    let folder = Folder::new(folder, output.clone().and_sparing(compared));
    FORMS.iter().try_for_each(|form| folder.claim(form, Proof::Report))?;
    clear(&folder, PICTURES, Proof::Report)?;
    let [json, junit, markdown, html] = FORMS;
    let page = folder.stage_stream(html, Proof::Report, |file| {
        let mut beside = |name: &str, bytes: &[u8]| {
            folder.write(name, Proof::Report, bytes).map(drop).map_err(std::io::Error::other)
        };
        Ok(report.write_page(file, &mut beside)?)
    })?;
    let texts = [
        folder.stage(junit, Proof::Report, report.junit().as_bytes())?,
        folder.stage(markdown, Proof::Report, report.markdown().as_bytes())?,
        folder.stage(json, Proof::Report, &serde_json::to_vec_pretty(report)?)?,
    ];
    [page].into_iter().chain(texts.into_iter().flatten()).try_for_each(Staged::commit)
}

/// Takes back the verdict of an earlier report, so that it cannot stand for a run that does not
/// finish.
pub fn withdraw_report(folder: &Path, output: &Output) -> Result<()> {
    let folder = Folder::new(folder, output.clone());
    FORMS.iter().try_for_each(|form| folder.remove(form, Proof::Report).map(drop))
}

/// Clears an earlier report away, and makes sure that a new one can be written.
pub(crate) fn prepare(path: &Path, output: Output) -> Result<Folder> {
    withdraw_report(path, &output)?;
    let folder = Folder::new(path, output);
    FORMS.iter().try_for_each(|form| folder.claim(form, Proof::Report))?;
    clear(&folder, ACTUAL_FRAMES, Proof::KeptFrame)?;
    Ok(folder)
}

/// Writes a picture that is only there to be looked at.
pub(crate) fn keep_picture(folder: &Folder, name: &str, image: &Image) -> Result<PathBuf> {
    folder.write(name, Proof::KeptFrame, &warpkit_export::png_with_note(image, PICTURE_NOTE)?)
}

fn clear(folder: &Folder, part: &str, proof: Proof) -> Result<()> {
    for path in walk(&folder.path(part), MAX_DEPTH).files {
        folder.remove(path.strip_prefix(folder.root())?, proof)?;
    }
    Ok(())
}
