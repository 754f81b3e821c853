//! Results go to standard output; notes, errors and progress go to standard error.
//! Everything passes through here, so no file name or description can control the terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::escape::{self, Escaping};

pub(crate) struct Console {
    json: bool,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints `result` as JSON, or lets `text` print it for people.
    ///
    /// Each `writeln!` gives one line: a line break within an argument is spelt out, like any other control
    /// character. Use `write_all` for a document of several lines.
    pub(crate) fn print(
        &self,
        result: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let printed =
            if self.json { json(&mut out, result) } else { text(&mut Escaping::text(&mut out)) };
        match printed.and_then(|()| out.flush()) {
            // The reader has seen enough. The exit status still tells the outcome.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.context("cannot write to standard output"),
        }
    }

    pub(crate) fn print_files(&self, paths: &[std::path::PathBuf]) -> Result<()> {
        let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        self.print(&serde_json::json!({ "files": files }), |out| {
            files.iter().try_for_each(|file| writeln!(out, "{file}"))
        })
    }
}

fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping::json(&mut *out), value)?;
    writeln!(out)
}

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(crate) fn tell(label: &str, message: impl Display) {
    let _ = writeln!(Escaping::text(io::stderr()), "{label}: {message}");
}

/// The error that ends a run. Only the last cause may have several lines, as a parser's has, and
/// those are indented so that none can pass for a message of its own.
pub(crate) fn tell_error(error: &anyhow::Error) {
    let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
    let (root, last) = (error.root_cause(), causes.pop().unwrap_or_default());
    let names_a_file = root.is::<warpkit_import::Error>()
        || root.is::<warpkit_dat::Error>()
        || root.is::<warpkit_compare::Error>();
    let mut lines = last.split(|letter| letter == '\n' && !names_a_file);
    causes.extend(lines.next().map(String::from));
    tell("error", causes.join(": "));
    for line in lines {
        let _ = writeln!(Escaping::text(io::stderr()), "  {line}");
    }
}

/// Ends the run with clap's help or complaint. A complaint quotes the arguments, so if one has a
/// control character, the complaint is made again about their spelt-out forms.
pub(crate) fn exit_with_usage(error: &clap::Error, command: clap::Command) -> ! {
    let arguments = Vec::from_iter(std::env::args_os().map(|it| it.to_string_lossy().into_owned()));
    let visible = Vec::from_iter(arguments.iter().map(|it| escape::visible(it)));
    if visible == arguments {
        error.exit();
    }
    if let Err(again) = command.try_get_matches_from(visible) {
        again.exit();
    }
    let _ = Escaping::text(io::stderr()).write_all(error.to_string().as_bytes());
    std::process::exit(error.exit_code())
}

pub(crate) fn tell_all(label: &str, messages: impl IntoIterator<Item = impl Display>) {
    messages.into_iter().for_each(|message| tell(label, message));
}

/// A bar that shows on a terminal only, and goes when it is dropped.
pub(crate) fn progress() -> impl Fn(u64, u64) + Sync {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ({eta} left)");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// `1 frame`, `2 frames`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
