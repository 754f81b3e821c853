//! Pairs expected frames with actual ones.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use warpkit_compare::report::Frame;
use warpkit_compare::{Judgement, Rules, Status};

use crate::files::listing::{Named, natural, stem};

/// A shift shows in the first failures. Trying them all would multiply the cost of a bad run.
const SHIFT_PROBES: usize = 3;
/// The shifts that are looked for, nearest first.
const SHIFTS: [i32; 6] = [1, -1, 2, -2, 3, -3];
/// A note names no more frames than this.
const NAMES_SHOWN: usize = 6;

pub(crate) struct Pair<T> {
    pub name: String,
    pub expected: Option<Named<T>>,
    pub actual: Option<T>,
}

impl<T> Pair<T> {
    /// It takes the actual frame's name, or else the expected one's. `None` if there is neither.
    fn of(expected: Option<Named<T>>, actual: Option<Named<T>>) -> Option<Self> {
        let name = actual.as_ref().or(expected.as_ref())?.0.clone();
        Some(Self { name, expected, actual: actual.map(|(_, frame)| frame) })
    }

    pub(crate) fn expected(&self) -> Option<&T> {
        self.expected.as_ref().map(|(_, frame)| frame)
    }
}

/// Pairs frames whose names agree but for the extension and, as on Windows, the letter case.
pub(crate) fn by_name<T>(expected: Vec<Named<T>>, actual: Vec<Named<T>>) -> Vec<Pair<T>> {
    let mut left: BTreeMap<String, Vec<Named<T>>> = BTreeMap::new();
    for named in expected.into_iter().rev() {
        left.entry(stem(&named.0).to_lowercase()).or_default().push(named);
    }
    let mut pairs = Vec::new();
    for (name, actual) in actual {
        let expected = left.get_mut(&stem(&name).to_lowercase()).and_then(Vec::pop);
        // The pair keeps the golden's spelling, so that accepting replaces it.
        let name = match &expected {
            Some((theirs, _)) if theirs.to_lowercase() == name.to_lowercase() => theirs.clone(),
            _ => name,
        };
        pairs.push(Pair { name, expected, actual: Some(actual) });
    }
    for (name, frame) in left.into_values().flatten() {
        let place = pairs.partition_point(|pair| natural(&pair.name, &name).is_lt());
        let expected = Some((name.clone(), frame));
        pairs.insert(place, Pair { name, expected, actual: None });
    }
    pairs
}

/// Pairs the first frame with the first, and so on, whatever their names.
pub(crate) fn by_order<T>(expected: Vec<Named<T>>, actual: Vec<Named<T>>) -> Vec<Pair<T>> {
    let (mut expected, mut actual) = (expected.into_iter(), actual.into_iter());
    std::iter::from_fn(|| Pair::of(expected.next(), actual.next())).collect()
}

/// Pairs frames by name. If the two sides share no name, they follow different schemes, and are paired in order.
pub(crate) fn by_name_or_order<T>(expected: Vec<Named<T>>, actual: Vec<Named<T>>) -> Vec<Pair<T>> {
    let stems: std::collections::BTreeSet<&str> =
        expected.iter().map(|(name, _)| stem(name)).collect();
    if actual.iter().any(|(name, _)| stems.contains(stem(name))) {
        return by_name(expected, actual);
    }
    by_order(expected, actual)
}

/// Gives each actual frame the expected frame that lies `offset` places further on. Frames that
/// this pushes off either end are named in `notes`; any other frame without a partner still fails.
pub(crate) fn shift<T>(
    pairs: Vec<Pair<T>>,
    offset: i32,
    notes: &mut Vec<String>,
) -> Result<Vec<Pair<T>>> {
    if offset == 0 {
        return Ok(pairs);
    }
    let (count, distance) = (pairs.len(), offset.unsigned_abs() as usize);
    ensure!(
        distance < count,
        "an offset of {offset} leaves nothing to compare, since the sequence's length is {count}"
    );
    let (mut expected, mut actual): (Vec<_>, Vec<_>) = pairs
        .into_iter()
        .map(|pair| (pair.expected, pair.actual.map(|frame| (pair.name, frame))))
        .unzip();
    let (start, end) = (0..distance, count - distance..count);
    let (expected_end, actual_end) = if offset > 0 { (start, end) } else { (end, start) };
    for (side, frames, end) in
        [("expected", &mut expected, expected_end), ("actual", &mut actual, actual_end)]
    {
        let names: Vec<String> = frames.drain(end).flatten().map(|(name, _)| name).collect();
        let listed = match &names[..] {
            [] => continue,
            [first, .., last] if names.len() > NAMES_SHOWN => {
                format!("{first} to {last} ({} frames)", names.len())
            }
            _ => names.join(", "),
        };
        notes.push(format!(
            "the offset of {offset} leaves these {side} frames without a partner, so they were not compared: {listed}"
        ));
    }
    let sides = expected.into_iter().zip(actual);
    Ok(sides.filter_map(|(expected, actual)| Pair::of(expected, actual)).collect())
}

pub(crate) fn unpaired(has_actual: bool) -> Judgement {
    match has_actual {
        true => Judgement::failed(Status::New, "there is no expected frame for it"),
        false => Judgement::failed(Status::Orphaned, "there is no actual frame for it"),
    }
}

/// Says so if a failing frame matches an expected frame nearby. `offset` is the one in force.
pub(crate) fn shift_note(frames: &[Frame], rules: &Rules, offset: i32) -> Option<String> {
    let failing =
        frames.iter().enumerate().filter(|(_, frame)| frame.judgement.status == Status::Different);
    let probes: Vec<_> = failing.take(SHIFT_PROBES).filter(|_| frames.len() > 1).collect();
    probes.into_par_iter().find_map_first(|(index, frame)| {
        let actual = warpkit_compare::load(frame.actual.as_ref()?).ok()?;
        SHIFTS.into_par_iter().find_map_first(|shift| {
            let other = frames.get(index.checked_add_signed(shift as isize)?)?.expected.as_ref()?;
            if !rules.judge(&warpkit_compare::load(other).ok()?, &actual).passed() {
                return None;
            }
            let (which, way) = match shift {
                1 => ("the next", "one frame ahead".into()),
                -1 => ("the previous", "one frame behind".into()),
                2.. => ("a later", format!("{shift} frames ahead")),
                _ => ("an earlier", format!("{} frames behind", -shift)),
            };
            let (name, other, total) = (&frame.name, other.file_name()?.display(), offset + shift);
            Some(format!(
                "{name} matches {which} expected frame, {other}: the sequence is shifted, {way}. If that is intended, use --offset {total}, or `offset = {total}` in a case"
            ))
        })
    })
}
