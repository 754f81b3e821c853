//! Markdown, for the summary of a CI job.

use super::words::{one_line, visible};
use super::{Case, Report};

/// Even with the longest command added, this fits in a pull request comment of 65,536 characters.
const MAX_BYTES: usize = 40_000;
/// The notes of passing cases are listed until the text is this long.
const MAX_BYTES_WITH_NOTES: usize = 52_000;
const MAX_COMMAND_BYTES: usize = 4_000;
const MAX_TEXT_BYTES: usize = 400;
const MAX_ITEMS: usize = 8;

impl Report {
    /// The report as Markdown, with the counts, the failures and the next command. It stays under
    /// 64 kB, however large the run is.
    pub fn markdown(&self) -> String {
        let verdict = if self.passed { "passed" } else { "failed" };
        let mut text = format!("## warpkit: {verdict}\n\n{}\n\n", self.counts());
        text += &list(self.problems.iter().map(|problem| code(problem)), "problems");
        text += &notes(&self.notes);
        let (passed, failed): (Vec<&Case>, Vec<&Case>) =
            self.cases.iter().partition(|case| case.passed());
        for (index, case) in failed.iter().enumerate() {
            let section = section(case);
            if text.len() + section.len() > MAX_BYTES {
                text += &format!("Failing cases left out here: {}.\n\n", failed.len() - index);
                break;
            }
            text += &section;
        }
        if let Some(command) = &self.next_command {
            text += &next(command);
        }
        if !passed.is_empty() {
            text += "### Passed\n\n";
            let (noted, plain): (Vec<&Case>, Vec<&Case>) =
                passed.iter().partition(|case| !case.notes.is_empty());
            for (index, case) in noted.iter().enumerate() {
                let entry = passed_entry(case);
                if text.len() + entry.len() > MAX_BYTES_WITH_NOTES {
                    text += &format!("- More cases with notes: {}\n", noted.len() - index);
                    break;
                }
                text += &format!("- {entry}\n");
            }
            text += &list(plain.iter().map(|case| passed_entry(case)), "cases");
            if plain.is_empty() {
                text.push('\n');
            }
        }
        text.truncate(text.len() - 1);
        text
    }
}

fn passed_entry(case: &Case) -> String {
    let mut line = code(&case.name);
    if let Some(worst) = case.worst_psnr_db().filter(|worst| worst.is_finite()) {
        line += &format!(", worst {worst:.1} dB");
    }
    for note in list(case.notes.iter().map(|note| code(note)), "notes").trim_end().lines() {
        line += &format!("\n  {note}");
    }
    line
}

fn section(case: &Case) -> String {
    let mut text = format!("### Failed: {}\n\n", code(&case.name));
    if let Some(description) = &case.description {
        text += &format!("{}\n\n", code(description));
    }
    text += &list(case.reasons().iter().map(|problem| code(problem)), "problems");
    let failed = case.failures().count();
    if failed > 0 {
        text += &format!("Frames that failed: {failed} of {}.\n\n", case.frames.len());
        let frames = case.failures().map(|frame| {
            format!("{}: {}", code(&frame.name), code(&frame.judgement.problems.join("; ")))
        });
        text += &list(frames, "frames");
    }
    text + &notes(&case.notes)
}

fn notes(notes: &[String]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    format!("Notes:\n\n{}", list(notes.iter().map(|note| code(note)), "notes"))
}

fn next(command: &str) -> String {
    let command = visible(command);
    // A command that is cut short could do something different, so it is left out altogether.
    if command.len() > MAX_COMMAND_BYTES {
        return "### Next\n\nThe command is too long to show here. The HTML report has it.\n\n"
            .into();
    }
    let fence = fence(&command, 3);
    format!("### Next\n\n{fence}sh\n{command}\n{fence}\n\n")
}

fn list(mut items: impl Iterator<Item = String>, noun: &str) -> String {
    let mut text: String =
        items.by_ref().take(MAX_ITEMS).map(|item| format!("- {item}\n")).collect();
    let more = items.count();
    if more > 0 {
        text += &format!("- More {noun}: {more}\n");
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

/// A code span, since backslashes would not stop links, mentions and emoji.
fn code(text: &str) -> String {
    let mut text = one_line(text);
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    let fence = fence(&text, 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// More backticks than any run of them in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
