//! The values that a user has given for an effect's parameters.

use std::collections::BTreeMap;

use super::shared::{TICK_RATE, TIME};
use super::table::{Job, Name, Parameter};
use super::value::Value;
use crate::error::Error;

/// A rule that says when some parameters have no effect.
pub(crate) struct NoEffect<'a> {
    /// Whether the rule applies to the present settings.
    pub when: bool,
    pub names: &'a [Name],
    /// The words that follow "has no effect" in the note.
    pub reason: &'static str,
}

/// Values for an effect's parameters. Each value was checked when it was set.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    declared: &'static [Parameter],
    given: BTreeMap<&'static str, String>,
}

impl Settings {
    /// Creates settings in which each of these parameters has its default.
    pub fn new(declared: &'static [Parameter]) -> Self {
        Self { declared, given: BTreeMap::new() }
    }

    /// Creates settings for a picture that never changes. They accept only `time` and `tick_rate`.
    pub fn timeless() -> Self {
        Self::new(const { &[TIME.parameter(), TICK_RATE.parameter()] })
    }

    /// Returns the parameters that these settings accept.
    pub fn parameters(&self) -> &'static [Parameter] {
        self.declared
    }

    /// Finds a parameter by name. The error for an unknown name suggests a similar one.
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

    /// Sets a parameter to a value that is written as on the command line. It fails if the name is
    /// unknown or the parameter does not accept the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let &Parameter { name, kind, .. } = self.parameter(name)?;
        let bad = || Error::BadValue { name, found: value.into(), expected: kind.to_string() };
        self.given.insert(name, kind.canonical(value).ok_or_else(bad)?);
        Ok(())
    }

    /// Returns these settings with each pair of a name and a value set, in order.
    pub fn with(mut self, values: &[(String, String)]) -> Result<Self, Error> {
        for (name, value) in values {
            self.set(name, value)?;
        }
        Ok(self)
    }

    /// Returns the values that were set, by name, each in its standard spelling.
    pub fn given(&self) -> &BTreeMap<&'static str, String> {
        &self.given
    }

    /// Returns a note for each parameter that was set although this job does not depend on it.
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

    /// Resets the parameters that this job does not depend on to their defaults.
    pub fn for_job(mut self, job: Job) -> Self {
        for parameter in self.declared.iter().filter(|parameter| !parameter.jobs.contains(&job)) {
            self.given.remove(parameter.name);
        }
        self
    }

    /// Returns a note for each parameter that was set although a rule says that it has no effect.
    pub(crate) fn notes_on_overridden(&self, rules: &[NoEffect]) -> Vec<String> {
        let mut notes = Vec::new();
        for &name in self.given.keys() {
            let rule = rules.iter().find(|rule| rule.when && rule.names.contains(&Name(name)));
            if let Some(rule) = rule {
                notes.push(format!("the parameter `{name}` has no effect {}", rule.reason));
            }
        }
        notes
    }

    /// Returns the value that was set, or else the default, or `None` if there is neither.
    pub fn text(&self, name: &str) -> Option<&str> {
        let default = || {
            self.declared
                .iter()
                .find(|parameter| parameter.name == name)
                .map(|parameter| parameter.default)
        };
        self.given.get(name).map(String::as_str).or_else(default).filter(|text| !text.is_empty())
    }

    /// Returns a parameter's value as a number, or `None` if it has no such value.
    pub fn optional_number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    /// Returns a parameter's value as three numbers, or `None` if it has no such value.
    pub fn triple(&self, name: &str) -> Option<[f64; 3]> {
        Value::parse(self.text(name)?)
    }

    /// Returns whether the user set this parameter.
    pub(crate) fn is_given(&self, name: Name) -> bool {
        self.given.contains_key(name.as_str())
    }
}
