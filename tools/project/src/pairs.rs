//! Frames in folders: finding them, pairing them up, and judging the pairs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use warpkit_compare::report::Frame;
use warpkit_compare::{Judgement, Rules, Status};

const PICTURE_EXTENSIONS: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];
pub(crate) const MAX_FOLDER_DEPTH: usize = 8;
/// A shift shows in the first failures. Trying them all would triple the cost of a bad run.
const SHIFT_PROBES: usize = 3;

/// Something with a name relative to its folder.
pub(crate) type Named<T> = (String, T);

/// The pictures under a folder, in natural order, or the one that a file is.
pub(crate) fn pictures(path: &Path) -> Result<Vec<Named<PathBuf>>> {
    if path.is_file() {
        return Ok(vec![(
            path.file_name().unwrap_or_default().to_string_lossy().into(),
            path.into(),
        )]);
    }
    let mut found = files(path, MAX_FOLDER_DEPTH)?;
    found.retain(|(_, path)| is_picture(path));
    Ok(found)
}

pub(crate) fn is_picture(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| PICTURE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Hidden files are left out.
pub(crate) fn files(folder: &Path, depth: usize) -> Result<Vec<Named<PathBuf>>> {
    let mut found = Vec::new();
    for entry in
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match (name.starts_with('.'), path.is_dir()) {
            (false, false) => found.push((name, path)),
            (false, true) if depth > 0 => {
                found.extend(
                    files(&path, depth - 1)?
                        .into_iter()
                        .map(|(inner, path)| (format!("{name}/{inner}"), path)),
                );
            }
            _ => {}
        }
    }
    found.sort_by(|a, b| natural(&a.0, &b.0));
    Ok(found)
}

/// `frame_9` before `frame_10`, whatever their leading zeros.
fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    let key = |name: &str| -> Vec<(usize, String)> {
        let runs = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(String::from_utf8_lossy);
        let keyed = runs.map(|run| match run.starts_with(|letter: char| letter.is_ascii_digit()) {
            true => (run.trim_start_matches('0').len(), run.trim_start_matches('0').into()),
            false => (usize::MAX, run.to_lowercase()),
        });
        keyed.collect()
    };
    key(a).cmp(&key(b)).then(a.cmp(b))
}

pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) struct Pair<T> {
    pub name: String,
    pub expected: Option<PathBuf>,
    pub actual: Option<T>,
}

/// Pairs frames whose names agree but for the extension and, as on Windows, the letter case.
pub(crate) fn by_name<T>(expected: Vec<Named<PathBuf>>, actual: Vec<Named<T>>) -> Vec<Pair<T>> {
    let mut left: BTreeMap<String, Vec<Named<PathBuf>>> = BTreeMap::new();
    expected
        .into_iter()
        .rev()
        .for_each(|named| left.entry(stem(&named.0).to_lowercase()).or_default().push(named));
    let mut pairs: Vec<Pair<T>> = (actual.into_iter())
        .map(|(name, actual)| {
            let (theirs, expected) =
                left.get_mut(&stem(&name).to_lowercase()).and_then(Vec::pop).unzip();
            // The golden's spelling stands, so that accepting replaces it.
            let name = theirs
                .filter(|theirs| theirs.to_lowercase() == name.to_lowercase())
                .unwrap_or(name);
            Pair { name, expected, actual: Some(actual) }
        })
        .collect();
    for (name, path) in left.into_values().flatten() {
        let place = pairs.partition_point(|pair| natural(&pair.name, &name).is_lt());
        pairs.insert(place, Pair { name, expected: Some(path), actual: None });
    }
    pairs
}

/// By name. If the two sides share no name, they follow different schemes, and are paired in order.
pub(crate) fn by_name_or_order<T>(
    expected: Vec<Named<PathBuf>>,
    actual: Vec<Named<T>>,
) -> Vec<Pair<T>> {
    let stems: std::collections::BTreeSet<&str> =
        expected.iter().map(|(name, _)| stem(name)).collect();
    if actual.iter().any(|(name, _)| stems.contains(stem(name))) {
        return by_name(expected, actual);
    }
    let (mut expected, mut actual) = (expected.into_iter(), actual.into_iter());
    let next = || {
        let ((expected_name, expected), (actual_name, actual)) =
            (expected.next().unzip(), actual.next().unzip());
        Some(Pair { name: actual_name.or(expected_name)?, expected, actual })
    };
    std::iter::from_fn(next).collect()
}

pub(crate) fn unpaired(has_actual: bool) -> Judgement {
    match has_actual {
        true => Judgement::failed(Status::New, "there is no expected frame for it"),
        false => Judgement::failed(Status::Orphaned, "there is no actual frame for it"),
    }
}

/// Says so if a failing frame matches its expected frame's neighbour.
pub(crate) fn shift_notes(frames: &[Frame], rules: &Rules) -> Vec<String> {
    let failing =
        frames.iter().enumerate().filter(|(_, frame)| frame.judgement.status == Status::Different);
    let probes: Vec<_> = failing.take(SHIFT_PROBES).collect();
    let shifted = probes.into_par_iter().find_map_first(|(index, frame)| {
        let neighbours = [(frames.get(index + 1), "next", "ahead"), (frames[..index].last(), "previous", "behind")];
        let actual = warpkit_compare::load(frame.actual.as_ref().filter(|_| frames.len() > 1)?).ok()?;
        neighbours.into_par_iter().find_map_first(|(neighbour, which, way)| {
            let expected = warpkit_compare::load(neighbour?.expected.as_ref()?).ok()?;
            let (name, other) = (&frame.name, &neighbour?.name);
            let note = format!("{name} matches the {which} expected frame, {other}: the sequence is shifted, one frame {way}");
            rules.judge(&expected, &actual).passed().then_some(note)
        })
    });
    shifted.into_iter().collect()
}
