//! Which cases to run.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use warpkit_compare::report::Case;

use super::store::Store;
use crate::suite::config::CaseEntry;
use crate::suite::config::Config;

/// One of several equal shares of the cases, written `2/4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .context("expected i/n with i from 1 to n, like 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// The cases and frames that a run covers. By default it covers them all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// `CASE` or `CASE/FRAME`, where `*` stands for any text.
    pub names: Vec<String>,
    /// One share of the selected cases.
    pub shard: Option<Shard>,
}

impl Selection {
    pub(super) fn cases<'a>(&self, config: &'a Config) -> Result<Vec<&'a CaseEntry>> {
        let (all, file) = (&config.stored.cases, config.path.display());
        ensure!(!all.is_empty(), "{file} has no [[case]], so nothing would be compared");
        for name in &self.names {
            let known: Vec<&str> = all.iter().map(|case| case.name.0.as_str()).collect();
            ensure!(
                known.iter().any(|case| matches(halves(name).0, case)),
                "{file} has no case {name:?}; it has {known:?}"
            );
        }
        let named = all.iter().filter(|case| {
            self.names.is_empty()
                || self.names.iter().any(|name| matches(halves(name).0, &case.name.0))
        });
        let Shard { number, count } = self.shard.unwrap_or(Shard { number: 1, count: 1 });
        Ok(named.skip(number - 1).step_by(count).collect())
    }

    pub(super) fn has_frame(&self, case: &str, frame: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| selects(name, case, frame))
    }

    /// Fails if a name selects no frame of the cases that ran, unless it may select one in another shard.
    pub(super) fn ensure_each_name_selects(
        &self,
        config: &Config,
        store: &Store,
        ran: &[&Case],
    ) -> Result<()> {
        let in_shard = self.cases(config)?;
        for name in &self.names {
            let is_named = |case: &str| matches(halves(name).0, case);
            // The frames of another shard's cases are known by their goldens, if they have any.
            let may_have_it = |entry: &CaseEntry| {
                let goldens = || store.of_case(entry, &mut Vec::new()).unwrap_or_default();
                halves(name).1 == "*"
                    || entry.against().is_some()
                    || goldens().iter().any(|(frame, _)| selects(name, &entry.name.0, frame))
            };
            let mut elsewhere = config.stored.cases.iter().filter(|entry| {
                is_named(&entry.name.0) && !in_shard.iter().any(|own| own.name == entry.name)
            });
            // A case that could not run fails by itself, and its frames are not known.
            let is_found = ran.iter().filter(|case| is_named(&case.name)).any(|case| {
                !case.problems.is_empty()
                    || case.frames.iter().any(|frame| selects(name, &case.name, &frame.name))
            });
            ensure!(
                is_found || elsewhere.any(may_have_it),
                "{name:?} selects no frame. A frame's name is that of its file, like time_0 or frame_00012"
            );
        }
        Ok(())
    }

    /// The same frames, of these cases only.
    pub(super) fn narrowed_to(&self, cases: &[&str]) -> Self {
        let mut names = Vec::new();
        for &case in cases {
            let named = self
                .names
                .iter()
                .map(|name| halves(name))
                .filter(|(cases, _)| matches(cases, case));
            let frames: Vec<&str> = named.map(|(_, frames)| frames).collect();
            if frames.is_empty() || frames.contains(&"*") {
                names.push(case.into());
            } else {
                names.extend(frames.iter().map(|frames| format!("{case}/{frames}")));
            }
        }
        Self { names, shard: None }
    }

    /// Goldens of no case are looked for once in a run of all the cases.
    pub(super) fn covers_strays(&self) -> bool {
        let is_whole =
            self.names.is_empty() || self.names.iter().any(|name| halves(name) == ("*", "*"));
        is_whole && self.shard.is_none_or(|shard| shard.number == 1)
    }
}

fn selects(name: &str, case: &str, frame: &str) -> bool {
    let (cases, frames) = halves(name);
    matches(cases, case)
        && (matches(frames, frame) || matches(frames, crate::files::listing::stem(frame)))
}

fn halves(name: &str) -> (&str, &str) {
    name.split_once('/').unwrap_or((name, "*"))
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))
        })
        .is_some()
}
