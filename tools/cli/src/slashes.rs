//! Gives the paths on the command line the system's own separator.
//!
//! Windows takes either slash. But a path is printed with names added to it, and `out/frames\0.png`
//! looks like a mistake and is refused by some programs.

use std::any::TypeId;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, Command};

pub(crate) fn native(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(windows) => text.replace('/', "\\").into(),
        _ => path,
    }
}

/// Applies [`native`] to every argument of every subcommand that is a path.
pub(crate) fn in_arguments(command: Command) -> Command {
    let adapt = |argument: Arg| {
        if argument.get_value_parser().type_id() != TypeId::of::<PathBuf>() {
            return argument;
        }
        argument.value_parser(PathBufValueParser::new().map(native))
    };
    command.mut_subcommands(|subcommand| subcommand.mut_args(adapt))
}
