//! Wording that all forms of a report share.

use super::{Case, Frame, Report};

/// Spells out what XML cannot hold, or what would hide or reorder text. Newlines stay.
pub(super) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let unprintable = letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        if reorders || (unprintable && letter != '\n') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// As [`visible`], with newlines spelt out too.
pub(super) fn one_line(text: &str) -> String {
    visible(text).replace('\n', "\\n")
}

impl Report {
    pub(super) fn counts(&self) -> String {
        let cases = self.cases.iter().filter(|case| case.passed()).count();
        let frames: usize = self.cases.iter().map(|case| case.frames.len()).sum();
        let failed: usize = self.cases.iter().map(|case| case.failures().count()).sum();
        let (all, passed) = (self.cases.len(), frames - failed);
        format!(
            "Cases: {} failed, {cases} passed. Frames: {failed} failed, {passed} passed.",
            all - cases
        )
    }

    pub(super) fn failures_first(&self) -> Vec<&Case> {
        let mut cases: Vec<&Case> = self.cases.iter().collect();
        cases.sort_by_key(|case| case.passed());
        cases
    }
}

impl Case {
    pub(super) fn failures(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| !frame.judgement.passed())
    }

    /// The case's problems. An empty case gets one too, so that it does not fail without a reason.
    pub(super) fn reasons(&self) -> Vec<String> {
        if self.frames.is_empty() && self.problems.is_empty() {
            return vec!["no frames were compared".into()];
        }
        self.problems.clone()
    }
}
