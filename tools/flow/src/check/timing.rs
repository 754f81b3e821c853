//! Compares a trace with the timeline that its scenario gives.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::mem::discriminant;

use super::Breach;
use crate::Event;
use crate::portal::Outcome;
use crate::scenario::Cue;

/// The wait text is random in a real client, and the number of retries depends on its frame rate.
fn is_timed(cue: &Cue) -> bool {
    match cue.event {
        Event::Placement { outcome, .. } => outcome == Outcome::Committed,
        Event::CorrectionPlacement { outcome, .. } => outcome != Outcome::Deferred,
        ref other => !matches!(
            other,
            Event::WaitText
                | Event::ScriptStarted { .. }
                | Event::ScriptSound { .. }
                | Event::Other
        ),
    }
}

/// Whether it only repeats what the scenario puts in, and so shows nothing of the client's answer.
fn is_input(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        SteppedOn { .. } | SteppedOff { .. } | Shot { .. } | Died { .. } | Correction { .. }
    )
}

/// Finds the cues that are missing, extra, or off by more than `tolerance` seconds. The two clocks
/// are aligned at the first cue that both have. A kind of event that the trace never logs is
/// skipped, except for changes of state. If the trace logs none of the answers to the scenario's
/// inputs, nothing is skipped.
pub fn timing(trace: &[Cue], expected: &[Cue], tolerance: f64) -> Vec<Breach> {
    let kinds: HashSet<_> = trace.iter().map(|cue| discriminant(&cue.event)).collect();
    let is_logged = |cue: &Cue| kinds.contains(&discriminant(&cue.event));
    let answers =
        expected.iter().any(|cue| is_timed(cue) && !is_input(&cue.event) && is_logged(cue));
    let is_due = |cue: &&Cue| {
        is_timed(cue) && (is_logged(cue) || !answers || matches!(cue.event, Event::State { .. }))
    };
    let mut logged: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
    for (index, cue) in trace.iter().enumerate().filter(|(_, cue)| is_timed(cue)) {
        logged.entry(cue.event.label()).or_default().push_back(index);
    }
    let pairs: Vec<_> = expected
        .iter()
        .filter(is_due)
        .map(|cue| (cue, logged.get_mut(&cue.event.label()).and_then(VecDeque::pop_front)))
        .collect();
    let offset =
        pairs.iter().find_map(|(cue, index)| Some(trace[(*index)?].time - cue.time)).unwrap_or(0.0);

    let strays = pairs.into_iter().filter_map(|(cue, index)| {
        let due = cue.time + offset;
        let Some(index) = index else {
            let nearest =
                trace.partition_point(|cue| cue.time < due).min(trace.len().saturating_sub(1));
            return Some(Breach {
                rule: "missing_cue",
                cue: nearest,
                message: format!("{} is due at {due:.3} s, and never comes", cue.event.label()),
            });
        };
        let late = trace[index].time - due;
        (late.abs() > tolerance + crate::SAME_TIME).then(|| {
            let way = if late > 0.0 { "late" } else { "early" };
            Breach {
                rule: "timing",
                cue: index,
                message: format!(
                    "{} is {:.3} s {way}; the tolerance is {tolerance} s",
                    cue.event.label(),
                    late.abs()
                ),
            }
        })
    });
    let extras = logged.iter().flat_map(|(label, left)| {
        left.iter().map(move |&cue| Breach {
            rule: "extra_cue",
            cue,
            message: format!("the scenario gives no {label} here"),
        })
    });
    let mut breaches: Vec<Breach> = strays.chain(extras).collect();
    breaches.sort_by_key(|breach| breach.cue);
    breaches
}
