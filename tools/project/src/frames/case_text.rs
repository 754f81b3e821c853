//! Writes a `[[case]]` for the user to paste into `warpkit.toml`.

use std::path::Path;

use serde_json::json;
use warpkit_import::{Detail, Options};

use crate::assets::Surroundings;

/// A key, and its value if it has one.
pub(super) type Line = (&'static str, Option<toml::Value>);

pub(super) fn file(path: &Path) -> toml::Value {
    path.to_string_lossy().as_ref().into()
}

/// Returns a name for a case that is made from any text.
pub(super) fn name(text: &str) -> toml::Value {
    text.replace(|letter: char| !letter.is_alphanumeric(), "-").into()
}

/// Returns the table `set`, in which numbers are written as numbers.
pub(super) fn set<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> toml::Value {
    let typed = |text: &str| {
        // A hexadecimal id is a TOML integer too, but it must stay as it is written.
        let number = text.parse::<f64>().ok().and(text.parse::<toml::Value>().ok());
        number.filter(|value| value.is_integer() || value.is_float()).unwrap_or_else(|| text.into())
    };
    toml::Table::from_iter(values.map(|(name, value)| (name.into(), typed(value)))).into()
}

pub(super) fn surroundings(surroundings: &Surroundings) -> [Line; 5] {
    [
        ("backdrop", surroundings.backdrop.as_deref().map(file)),
        ("world", surroundings.world.as_deref().map(Into::into)),
        ("clips", surroundings.clips.clone().map(Into::into)),
        ("wear", (!surroundings.wear.is_empty()).then(|| surroundings.wear.clone().into())),
        ("palette", surroundings.palette.as_deref().map(Into::into)),
    ]
}

pub(super) fn table(lines: impl IntoIterator<Item = Line>) -> String {
    let lines = lines.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    "[[case]]\n".to_owned() + &lines.collect::<String>()
}

/// Returns the source's options that differ from their defaults, by their keys in `[sources]`.
pub(super) fn source_options(options: &Options) -> Vec<(&'static str, serde_json::Value)> {
    let keys = [
        ("images", (options.images != Detail::default()).then(|| json!(options.images))),
        ("time_of_day", options.time_of_day.as_ref().map(|name| json!(name))),
        ("lod", (options.lod != 0).then(|| json!(options.lod))),
        ("tags", options.tags_file.as_ref().map(|path| json!(path.to_string_lossy()))),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A case cannot state its source's options, so this comment names those that were given.
#[doc(hidden)]
pub fn source_comment(options: &Options) -> String {
    // A JSON string is a TOML string too.
    let line = |(key, value)| format!("# This case's [sources] table needs: {key} = {value}\n");
    source_options(options).into_iter().map(line).collect()
}
