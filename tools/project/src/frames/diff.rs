//! Compares two pictures, or two folders of them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use warpkit_compare::report::{Case, Frame, Report};
use warpkit_compare::{Judgement, Rules, Status, decode_pair, load_whole};
use warpkit_scene::Image;

use crate::files::batch;
use crate::files::batch::Progress;
use crate::files::listing;
use crate::files::output::Output;
use crate::files::output::is_same_file;
use crate::frames::pairs::{self, Pair};
pub use crate::frames::report_folder::{withdraw_report, write_report};

/// Judges two pictures, and writes a picture of their difference if asked.
pub fn images(
    expected: &Path,
    actual: &Path,
    rules: &Rules,
    picture: Option<&Path>,
    output: &Output,
) -> Result<Report> {
    let (expected_image, actual_image) =
        rayon::join(|| load_whole(expected), || load_whole(actual));
    let (expected_image, actual_image) = (expected_image?, actual_image?);
    if let Some(path) = picture {
        output
            .clone()
            .and_sparing([expected, actual])
            .write_png(path, &rules.picture(&expected_image, &actual_image))?;
    }
    let name = actual.file_name().unwrap_or_default().to_string_lossy();
    let mut frame = Frame::new(name, rules.judge(&expected_image, &actual_image));
    (frame.expected, frame.actual) = (Some(expected.into()), Some(actual.into()));
    Ok(report(Case::default(), [expected, actual], rules, vec![frame]))
}

/// Judges two folders. `pictures` is a folder for the difference of each pair that fails.
pub fn folders(
    expected: &Path,
    actual: &Path,
    rules: &Rules,
    pictures: Option<&Path>,
    output: &Output,
    progress: Progress,
) -> Result<Report> {
    shifted_folders(expected, actual, 0, rules, pictures, output, progress)
}

/// As [`folders`], but actual frame N is compared with expected frame N + `offset`. A note names
/// the frames that this leaves without a partner at either end.
pub fn shifted_folders(
    expected: &Path,
    actual: &Path,
    offset: i32,
    rules: &Rules,
    pictures: Option<&Path>,
    output: &Output,
    progress: Progress,
) -> Result<Report> {
    ensure!(
        expected.is_dir() && actual.is_dir(),
        "expected two pictures or two folders, found {} and {}",
        expected.display(),
        actual.display()
    );
    let mut case = Case::default();
    let pairs = pairs::by_name_or_order(
        listing::pictures(expected, &mut case.notes)?,
        listing::pictures(actual, &mut case.notes)?,
    );
    case.notes.sort();
    case.notes.dedup();
    let inputs = pairs.iter().flat_map(|pair| pair.expected().into_iter().chain(&pair.actual));
    let output = output.clone().and_sparing(inputs.filter(|_| pictures.is_some()));
    case.offset = (offset != 0).then_some(offset);
    let pairs = pairs::shift(pairs, offset, &mut case.notes)?;
    let spares = Mutex::default();
    let frames = batch::try_map(&pairs, progress, |pair @ Pair { name, actual, .. }| {
        let judgement = match pair.expected().zip(actual.as_ref()) {
            Some((expected, actual)) => {
                let picture =
                    pictures.map(|folder| folder.join(format!("{}.png", listing::stem(name))));
                judge_files(expected, actual, rules, picture.as_deref(), &output, &spares)?
            }
            None => pairs::unpaired(actual.is_some()),
        };
        let mut frame = Frame::new(name, judgement);
        (frame.expected, frame.actual) = (pair.expected().cloned(), actual.clone());
        Ok(frame)
    })?;
    Ok(report(case, [expected, actual], rules, frames))
}

/// A picture that cannot be read fails its pair, and not the run.
fn judge_files(
    expected: &Path,
    actual: &Path,
    rules: &Rules,
    picture: Option<&Path>,
    output: &Output,
    spares: &Mutex<Vec<Image>>,
) -> Result<Judgement> {
    let spares = || spares.lock().unwrap_or_else(PoisonError::into_inner);
    let read = || -> Result<_> {
        let (expected_bytes, actual_bytes) = (std::fs::read(expected)?, std::fs::read(actual)?);
        Ok(decode_pair((expected, &expected_bytes), (actual, &actual_bytes), || spares().pop())?)
    };
    let (expected, other) = match read() {
        Ok(images) => images,
        Err(error) => return Ok(Judgement::failed(Status::Error, error)),
    };
    let actual = other.as_ref().unwrap_or(&expected);
    let judgement = rules.judge(&expected, actual);
    if let Some(path) = picture.filter(|_| !judgement.passed()) {
        output.write_png(path, &rules.picture(&expected, actual))?;
    }
    spares().extend(other.into_iter().chain([expected]));
    Ok(judgement)
}

fn report(
    mut case: Case,
    [expected, actual]: [&Path; 2],
    rules: &Rules,
    frames: Vec<Frame>,
) -> Report {
    case.name = actual.display().to_string();
    if is_same_file(expected, actual) {
        case.notes
            .push(format!("both sides are {}, so it was compared with itself", actual.display()));
    }
    if frames.is_empty() {
        case.problems.push("neither folder holds a picture, so nothing was compared".into());
    }
    case.notes.extend(pairs::shift_note(&frames, rules, case.offset.unwrap_or(0)));
    (case.rules, case.frames) = (rules.clone(), frames);
    Report::new(vec![case], Vec::new())
}
