//! The public description of a parameter.

use std::fmt;

/// What a parameter accepts. Ranges include both ends.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// A number from the first value to the second.
    Number(f64, f64),
    /// A whole number from the first value to the second.
    Whole(f64, f64),
    /// Three numbers with commas between them, each from the first value to the second.
    Triple(f64, f64),
    /// `on` or `off`. The words `true`, `false`, `yes`, `no`, `1` and `0` are accepted too.
    Switch,
    /// One of these words, in upper or lower case.
    Choice(&'static [&'static str]),
    /// Any text, such as the name of a clip.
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

impl Kind {
    /// Returns the standard spelling of a value, or `None` if the value is not accepted.
    pub(super) fn canonical(self, text: &str) -> Option<String> {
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

/// One row of an effect's table of parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name that the user writes, as in `--set NAME=VALUE`.
    pub name: &'static str,
    /// The values that it accepts.
    pub kind: Kind,
    /// The default, as a user would write it. It is empty if the effect works the value out.
    pub default: &'static str,
    /// A phrase that tells the user what the parameter does.
    pub help: &'static str,
    /// The jobs whose result depends on the parameter.
    pub(super) jobs: &'static [Job],
}

/// The name of a declared parameter. Effects get these from the `NAMES` that their declaration
/// makes, so a misspelt name does not compile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name(pub(super) &'static str);

impl Name {
    pub(crate) fn as_str(self) -> &'static str {
        self.0
    }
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
