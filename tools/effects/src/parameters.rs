//! Declared parameters, and checked values for them.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, IntoDeserializer, value};

use warpkit_raster::Draw;

use crate::Error;

/// What a parameter accepts. Ranges include both ends.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    Number(f64, f64),
    Whole(f64, f64),
    /// Three numbers, with commas between them.
    Triple(f64, f64),
    Switch,
    Choice(&'static [&'static str]),
    Text,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Kind::Number(low, high) => write!(f, "a number from {low} to {high}"),
            Kind::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Kind::Triple(low, high) => {
                write!(f, "three numbers from {low} to {high}, like 0.1,0.2,0.3")
            }
            Kind::Switch => write!(f, "on or off"),
            Kind::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Kind::Text => write!(f, "a name"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// As a user would write it. Empty if the effect works the value out.
    pub default: &'static str,
    pub help: &'static str,
    /// The jobs whose result depends on it.
    jobs: &'static [Job],
}

/// What is made from an effect's settings. Not every parameter matters to every job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Job {
    /// One picture.
    Still,
    /// Pictures at a steady rate.
    Sequence,
    /// A cue sheet.
    Timeline,
    /// An exported model.
    Model,
}

impl Parameter {
    /// It shapes the flow, so it also reaches the cue sheet and its copy in the model.
    pub(crate) const fn in_timeline(self) -> Self {
        Self { jobs: &[Job::Still, Job::Sequence, Job::Timeline, Job::Model], ..self }
    }

    /// It also shapes the exported model.
    pub(crate) const fn in_model(self) -> Self {
        self.only_in(&[Job::Still, Job::Sequence, Job::Model])
    }

    /// It overrides a value of the flow, in pictures and in the cue sheet's track.
    pub(crate) const fn pin(self) -> Self {
        self.only_in(&[Job::Still, Job::Sequence, Job::Timeline])
    }

    const fn only_in(self, jobs: &'static [Job]) -> Self {
        Self { jobs, ..self }
    }
}

/// A parameter that only drawing depends on.
pub(crate) const fn parameter(
    name: &'static str,
    kind: Kind,
    default: &'static str,
    help: &'static str,
) -> Parameter {
    Parameter { name, kind, default, help, jobs: &[Job::Still, Job::Sequence] }
}

pub(crate) const TIME: Parameter =
    parameter("time", Kind::Number(0.0, 1e10), "0", "seconds from the start");
pub(crate) const TICK_RATE: Parameter = parameter(
    "tick_rate",
    Kind::Number(1.0, 1000.0),
    "40",
    "steps a second of the state machine; a sequence defaults to its --fps",
)
.in_timeline();

pub(crate) const LEAD: Parameter =
    parameter("lead", Kind::Number(0.0, 3600.0), "0", "seconds of the world before the teleport")
        .in_timeline();
pub(crate) const TAIL: Parameter = parameter(
    "tail",
    Kind::Number(0.0, 3600.0),
    "0",
    "seconds of the world that a sequence adds at its end",
)
.only_in(&[Job::Sequence]);

pub(crate) const MIP_LEVELS: Parameter = parameter(
    "mip_levels",
    Kind::Whole(1.0, 16.0),
    "",
    "the most mip levels of a texture, the full-size one included; the retail client has 4, and by default there is no limit",
);

impl Kind {
    /// The value's one spelling, if it is valid.
    fn canonical(self, text: &str) -> Option<String> {
        let number = |text: &str, low: f64, high: f64| {
            text.trim().parse().ok().filter(|number| (low..=high).contains(number))
        };
        let lower = text.trim().to_ascii_lowercase();
        let switch = match lower.as_str() {
            "on" | "true" | "yes" | "1" => Some("on"),
            "off" | "false" | "no" | "0" => Some("off"),
            _ => None,
        };
        match self {
            Kind::Number(low, high) => {
                number(text, low, high).map(|number: f64| number.to_string())
            }
            Kind::Whole(low, high) => number(text, low, high)
                .filter(|number| number.fract() == 0.0)
                .map(|number| number.to_string()),
            Kind::Triple(low, high) => {
                let parts = text.split(',').map(|part| Kind::Number(low, high).canonical(part));
                parts
                    .collect::<Option<Vec<_>>>()
                    .filter(|parts| parts.len() == 3)
                    .map(|parts| parts.join(","))
            }
            Kind::Switch => switch.map(String::from),
            Kind::Choice(words) => words
                .iter()
                .find(|&&word| word == lower || Some(word) == switch)
                .map(|&word| word.into()),
            Kind::Text => Some(text.trim().into()),
        }
    }
}

/// Values for an effect's parameters. Each was checked when it was set.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    declared: &'static [Parameter],
    given: BTreeMap<&'static str, String>,
}

impl Settings {
    pub fn new(declared: &'static [Parameter]) -> Self {
        Self { declared, given: BTreeMap::new() }
    }

    /// For something that looks the same at every time.
    pub fn timeless() -> Self {
        Self::new(&[TIME, TICK_RATE])
    }

    pub fn parameter(&self, name: &str) -> Result<&'static Parameter, Error> {
        self.declared.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.declared.iter().map(|parameter| parameter.name).collect();
            let hint = match warpkit_text::nearest(name, names.iter().copied()) {
                Some(nearest) => format!("Did you mean `{nearest}`?"),
                None => format!("Expected one of {}", names.join(", ")),
            };
            Error::UnknownParameter { name: name.into(), hint }
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let &Parameter { name, kind, .. } = self.parameter(name)?;
        let bad = || Error::BadValue { name, found: value.into(), expected: kind.to_string() };
        self.given.insert(name, kind.canonical(value).ok_or_else(bad)?);
        Ok(())
    }

    /// With each of these names set to its value.
    pub fn with(mut self, values: &[(String, String)]) -> Result<Self, Error> {
        values.iter().try_for_each(|(name, value)| self.set(name, value))?;
        Ok(self)
    }

    /// The values that were set, by name, each in its one spelling.
    pub fn given(&self) -> &BTreeMap<&'static str, String> {
        &self.given
    }

    /// A note for each parameter that was set, although this job does not depend on it.
    pub fn notes_on_unused(&self, job: Job) -> Vec<String> {
        let result = match job {
            Job::Still => "a single picture",
            Job::Sequence => "a sequence",
            Job::Timeline => "a timeline",
            Job::Model => "an exported model",
        };
        let unused = self.declared.iter().filter(|parameter| {
            self.given.contains_key(parameter.name) && !parameter.jobs.contains(&job)
        });
        unused.map(|it| format!("the parameter `{}` has no effect on {result}", it.name)).collect()
    }

    /// These settings, with the parameters that this job does not depend on back at their defaults.
    pub fn for_job(mut self, job: Job) -> Self {
        for parameter in self.declared.iter().filter(|parameter| !parameter.jobs.contains(&job)) {
            self.given.remove(parameter.name);
        }
        self
    }

    /// A note for each parameter that was set, where a rule says that it has no effect. A rule is
    /// whether it applies, the parameters that it is about, and the reason.
    pub(crate) fn notes_on_overridden(&self, rules: &[(bool, &[&str], &str)]) -> Vec<String> {
        let mut notes = Vec::new();
        for name in self.given.keys() {
            let rule = rules.iter().find(|(applies, names, _)| *applies && names.contains(name));
            if let Some((_, _, reason)) = rule {
                notes.push(format!("the parameter `{name}` has no effect {reason}"));
            }
        }
        notes
    }

    /// The value that was set, else the default. `None` if there is neither.
    pub fn text(&self, name: &str) -> Option<&str> {
        let default = || {
            self.declared
                .iter()
                .find(|parameter| parameter.name == name)
                .map(|parameter| parameter.default)
        };
        self.given.get(name).map(String::as_str).or_else(default).filter(|text| !text.is_empty())
    }

    pub fn optional_number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    // The getters below are for parameters with a default. Settings that were declared by another
    // effect give zeros, not a panic.

    pub(crate) fn number(&self, name: &str) -> f64 {
        self.optional_number(name).unwrap_or_default()
    }

    /// The state machine's last tick at or before `time`.
    pub(crate) fn tick(&self) -> u64 {
        warpkit_flow::tick_at(self.number("time"), self.number("tick_rate"))
    }

    /// Applies `mip_levels` to a frame's draws.
    pub(crate) fn limit_mips<'a>(&self, mut draws: Vec<Draw<'a>>) -> Vec<Draw<'a>> {
        for draw in &mut draws {
            draw.max_mip_levels = self.optional_number("mip_levels").map(|count| count as u32);
        }
        draws
    }

    pub(crate) fn switch(&self, name: &str) -> bool {
        self.text(name) == Some("on")
    }

    pub fn triple(&self, name: &str) -> Option<[f64; 3]> {
        let numbers: Vec<f64> =
            self.text(name)?.split(',').filter_map(|part| part.parse().ok()).collect();
        numbers.try_into().ok()
    }

    pub(crate) fn choice<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let word: value::StrDeserializer<value::Error> =
            self.text(name).unwrap_or_default().into_deserializer();
        T::deserialize(word).unwrap_or_default()
    }
}
