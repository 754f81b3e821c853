//! Results go to standard output; notes, errors and progress go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub struct Console {
    json: bool,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints `result` as JSON, or lets `text` print it for people.
    pub fn print(
        &self,
        result: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let printed = if self.json { json(&mut out, result) } else { text(&mut out) };
        match printed.and_then(|()| out.flush()) {
            // The reader has seen enough. The exit status still tells the outcome.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.context("cannot write to standard output"),
        }
    }

    pub fn print_files(&self, paths: &[std::path::PathBuf]) -> Result<()> {
        let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        self.print(&serde_json::json!({ "files": files }), |out| {
            writeln!(out, "{}", files.join("\n"))
        })
    }
}

pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

pub fn tell_all(label: &str, messages: impl IntoIterator<Item = impl Display>) {
    messages.into_iter().for_each(|message| tell(label, message));
}

/// A bar that shows on a terminal only, and goes when it is dropped.
pub fn progress() -> impl Fn(u64, u64) + Sync {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ({eta} left)");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// `1 frame`, `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path as it can be pasted into a shell.
pub fn quoted(path: &std::path::Path) -> String {
    let text = path.display().to_string();
    let plain = text.chars().all(|letter| letter.is_alphanumeric() || "/\\._-:".contains(letter));
    if plain { text } else { format!("\"{text}\"") }
}
