//! Traces: one JSON object a line. docs/timelines.md has the format.

mod times;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use warpkit_flow::check::{self, Allowance};
use warpkit_flow::portal::Profile;
use warpkit_flow::{Event, State};

use super::{Cue, Scenario, Timeline};
use crate::files::text;

const VERSION: u32 = 1;
const MAX_EVENTS: usize = 1_000_000;
const MAX_LINE_BYTES: usize = 1 << 16;

/// The optional first line.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Header {
    /// The version of this format.
    version: u32,
    /// The client whose behaviour the trace follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
    /// The client's ticks in a second.
    tick_rate: Option<f64>,
    /// `false` if the tunnel's animation has another length or other sounds than retail's.
    #[serde(skip_serializing_if = "Option::is_none")]
    retail_animation: Option<bool>,
}

pub(super) fn text_of(timeline: &Timeline, profile: Option<Profile>) -> Result<String> {
    let header = serde_json::to_string(&Header {
        version: VERSION,
        profile,
        tick_rate: Some(timeline.tick_rate),
        retail_animation: (!times::fits_retail_animation(timeline, profile)).then_some(false),
    });
    [header]
        .into_iter()
        .chain(timeline.events.iter().map(serde_json::to_string))
        .map(|line| Ok(line? + "\n"))
        .collect()
}

#[derive(Default)]
struct Trace {
    header: Header,
    cues: Vec<Cue>,
    /// The line of each cue, from 1.
    lines: Vec<usize>,
    unknown: BTreeSet<String>,
}

impl Trace {
    fn parse(text: &str) -> Result<Self> {
        let mut trace = Self::default();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            trace.add(number, line).with_context(|| format!("line {number}"))?;
        }
        ensure!(!trace.cues.is_empty(), "it has no event that is known, so nothing was checked");
        Ok(trace)
    }

    fn add(&mut self, number: usize, line: &str) -> Result<()> {
        const EXAMPLE: &str =
            r#"expected one object a line, like {"time": 0.5, "event": "enter_sound"}"#;
        ensure!(
            line.len() <= MAX_LINE_BYTES,
            "it is past the trace line limit of {MAX_LINE_BYTES} bytes"
        );
        ensure!(self.cues.len() < MAX_EVENTS, "it is past the trace limit of {MAX_EVENTS} events");
        let mut fields: serde_json::Map<String, Value> =
            serde_json::from_str(line).context(EXAMPLE)?;
        // Loggers write an unset field as null, and some write every number with a point.
        fields.retain(|_, value| !value.is_null());
        for value in fields.values_mut() {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *value = (whole as u32).into();
            }
        }
        if !fields.contains_key("event") && fields.contains_key("version") {
            self.header = serde_json::from_value(fields.into())?;
            return text::check_version(self.header.version, VERSION);
        }
        let name = fields.get("event").and_then(Value::as_str).context(EXAMPLE)?.to_owned();
        let cue: Cue = serde_json::from_value(fields.into())
            .map_err(|error| anyhow::anyhow!("{error}{}", text::advice(&error.to_string())))?;
        if cue.event == Event::Other {
            self.unknown.insert(name);
        } else {
            self.cues.push(cue);
            self.lines.push(number);
        }
        Ok(())
    }
}

/// What a check of a trace allows for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TraceOptions {
    /// Seconds by which a cue may stray from its time.
    pub tolerance: f64,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { tolerance: Allowance::default().seconds }
    }
}

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name, which never changes.
    pub rule: &'static str,
    /// The line of the trace where the fault shows, from 1.
    pub line: usize,
    /// The time of that line, in seconds.
    pub time: f64,
    /// What is wrong, as a sentence.
    pub message: String,
}

/// The outcome of checking a trace.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Whether it broke no rule.
    pub passed: bool,
    /// How many known events it has.
    pub events: usize,
    /// The rules that it broke, in the order of its lines.
    pub findings: Vec<Finding>,
    /// Whether it ends in the middle of a flow. That breaks no rule, since a hold has no time limit.
    pub unfinished: bool,
    /// The names of events that were passed over.
    pub unknown_events: Vec<String>,
    /// What the trace gave no means to check, each with the reason.
    pub unchecked: Vec<String>,
}

/// The rules of portal space that rest on events which this trace does not have.
fn idle_rules(cues: &[Cue]) -> Vec<String> {
    let has = |wanted: fn(&Event) -> bool| cues.iter().any(|cue| wanted(&cue.event));
    let mut idle = Vec::new();
    if has(|event| *event == Event::EnterSound) && !has(|event| *event == Event::Locked) {
        idle.push("when the lock is lifted, since the trace has no `locked`".into());
    }
    if has(|event| matches!(event, Event::Placement { .. })) {
        if !has(|event| *event == Event::Ready) {
            idle.push("that a placement waits for the load, since the trace has no `ready`".into());
        }
        if !has(|event| {
            use Event::*;
            matches!(
                event,
                PosePublished { .. }
                    | AutoRunCancelled
                    | MovementSent
                    | LeashArmed
                    | VelocityZeroed
            )
        }) {
            idle.push("the order of the steps after a commit, since the trace has none".into());
        }
    }
    idle
}

/// Holds a trace to the rules, and its states to their lengths.
///
/// Given a scenario with its timeline, every cue is held to its time there. An effect whose
/// parameters leave open when things happen takes that from the trace.
pub fn check_trace(
    path: &Path,
    expected: Option<(&Scenario, &Timeline)>,
    options: &TraceOptions,
) -> Result<Checked> {
    ensure!(
        options.tolerance >= 0.0,
        "found the tolerance {}, expected 0 seconds or more",
        options.tolerance
    );
    let Trace { header, cues, lines, unknown } =
        Trace::parse(&text::read(path)?).with_context(|| path.display().to_string())?;
    let mut allowance = Allowance::default();
    allowance.profile = header
        .profile
        .or(expected.and_then(|(scenario, _)| scenario.profile()))
        .unwrap_or_default();
    allowance.seconds = options
        .tolerance
        .max(header.tick_rate.map_or(allowance.seconds, |rate| 1.0 / rate.max(1.0)));
    let mut breaches = check::rules(&cues, allowance);
    let mut timed = times::check(&header, &cues, expected, options.tolerance);
    breaches.append(&mut timed.breaches);
    breaches.sort_by_key(|breach| breach.cue);
    let finding = |breach: check::Breach| Finding {
        rule: breach.rule,
        line: lines[breach.cue],
        time: cues[breach.cue].time,
        message: breach.message,
    };
    let findings: Vec<_> = breaches.into_iter().map(finding).collect();
    let unfinished = cues.iter().rev().find_map(|cue| match cue.event {
        Event::State { state } => Some(state != State::Off),
        _ => None,
    });
    Ok(Checked {
        unfinished: unfinished
            .unwrap_or_else(|| cues.iter().any(|cue| cue.event == Event::EnterSound)),
        passed: findings.is_empty(),
        events: cues.len(),
        findings,
        unknown_events: unknown.into_iter().collect(),
        unchecked: [timed.unchecked, idle_rules(&cues)].concat(),
    })
}
