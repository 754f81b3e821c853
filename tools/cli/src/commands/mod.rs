//! A file for each command.

mod accept;
mod bench;
mod build;
mod check;
mod completions;
mod demo;
mod diff;
mod extract;
mod find;
mod fit;
mod info;
mod ls;
mod man;
mod render;
mod resolve;
mod sample;
mod schema;
mod show;
mod slice;
mod tags;
mod timeline;
mod trace;
mod verify;
mod view;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

/// How a command that ran came out.
pub(crate) enum Outcome {
    Fine,
    /// It found differences or bad records.
    Findings,
}

impl Outcome {
    /// Prints the failures, and gives the outcome that they amount to.
    fn of_failures(failures: &[warpkit_project::Failure]) -> Self {
        crate::console::tell_all("failed", failures);
        Self::fine_if(failures.is_empty())
    }

    fn fine_if(fine: bool) -> Self {
        if fine { Outcome::Fine } else { Outcome::Findings }
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Demo(demo::Args),
    Sample(sample::Args),
    Info(info::Args),
    Ls(ls::Args),
    Find(find::Args),
    Show(show::Args),
    View(view::Args),
    Resolve(resolve::Args),
    Verify(verify::Args),
    Extract(extract::Args),
    Slice(slice::Args),
    Build(build::Args),
    Render(render::Args),
    Timeline(timeline::Args),
    Diff(diff::Args),
    Fit(fit::Args),
    Check(check::Args),
    Accept(accept::Args),
    Bench(bench::Args),
    Schema(schema::Args),
    Tags(tags::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub(crate) fn run(self, console: &Console) -> Result<Outcome> {
        match self {
            Command::Demo(args) => demo::run(args, console),
            Command::Sample(args) => sample::run(args, console),
            Command::Info(args) => info::run(args, console),
            Command::Ls(args) => ls::run(args, console),
            Command::Find(args) => find::run(args, console),
            Command::Show(args) => show::run(args, console),
            Command::View(args) => view::run(args, console),
            Command::Resolve(args) => resolve::run(args, console),
            Command::Verify(args) => verify::run(args, console),
            Command::Extract(args) => extract::run(args, console),
            Command::Render(args) => render::run(args, console),
            Command::Slice(args) => slice::run(args, console),
            Command::Build(args) => build::run(args, console),
            Command::Timeline(args) => timeline::run(args, console),
            Command::Completions(args) => completions::run(args, console),
            Command::Man(args) => man::run(args, console),
            Command::Schema(args) => schema::run(args, console),
            Command::Tags(args) => tags::run(args, console),
            Command::Bench(args) => bench::run(args, console),
            Command::Fit(args) => fit::run(args, console),
            Command::Check(args) => check::run(args, console),
            Command::Accept(args) => accept::run(args, console),
            Command::Diff(args) => diff::run(args, console),
        }
    }
}
