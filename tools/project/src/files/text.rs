//! Text files that users write.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use warpkit_division::Tags;

const MAX_TEXT_BYTES: u64 = 256 << 20;
/// The TOML parser needs hundreds of bytes of memory for each byte of the file.
const MAX_TOML_BYTES: u64 = 1 << 20;

/// Reads UTF-8 or UTF-16, with any line ending.
pub(crate) fn read(path: &Path) -> Result<String> {
    read_within(path, "text", MAX_TEXT_BYTES)
}

pub(crate) fn read_toml(path: &Path) -> Result<String> {
    read_within(path, "TOML", MAX_TOML_BYTES)
}

fn read_within(path: &Path, what: &str, limit: u64) -> Result<String> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let (stated, mut bytes) = (file.metadata()?.len(), Vec::new());
        if stated <= limit {
            // A pipe states no size.
            bytes.reserve_exact(stated as usize);
            file.take(limit + 1).read_to_end(&mut bytes)?;
        }
        ensure!(
            stated.max(bytes.len() as u64) <= limit,
            "it is past the {what} size limit of {limit} bytes"
        );
        Ok(warpkit_text::decode(&bytes)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// A path that `file` names. Either kind of slash separates folders, on every system.
pub(crate) fn beside(file: &Path, named: &str) -> PathBuf {
    let named = if cfg!(windows) { named.into() } else { named.replace('\\', "/") };
    Path::new::<String>(&named).iter().fold(file.parent().unwrap_or(file).into(), child_in_any_case)
}

pub(crate) fn check_version(found: u32, newest: u32) -> Result<()> {
    ensure!(
        (1..=newest).contains(&found),
        "found format version {found}, expected 1 to {newest}. A newer warpkit may read it"
    );
    Ok(())
}

/// Reads a file that overrides Division chunk ids.
pub fn load_tags(path: &Path) -> Result<Tags> {
    Tags::from_toml(&read_toml(path)?).with_context(|| path.display().to_string())
}

pub(crate) const WINDOWS_PATHS: &str =
    "Write a Windows path in single quotes, like 'C:\\Games', or with forward slashes";

/// Checks the version first, since a newer file's new keys would give a less useful error.
pub(crate) fn versioned_toml<T: serde::de::DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    let explain = |error: toml::de::Error| {
        let shown = error.to_string();
        let hidden = if shown.contains('\u{A0}') {
            "\nThe line has a no-break space. Type a plain one"
        } else {
            ""
        };
        anyhow::anyhow!("{}{}{hidden}", shown.trim_end(), advice(error.message()))
    };
    let table: toml::Table = toml::from_str(text).map_err(explain)?;
    let version = table.get("version").and_then(toml::Value::as_integer);
    let version = version.with_context(|| {
        format!("it needs the line `version = {newest}` at its top, without quotes")
    })?;
    check_version(version.try_into().unwrap_or(0), newest)?;
    toml::from_str(text).map_err(explain)
}

/// As [`versioned_toml`], for a JSON file that warpkit wrote.
pub(crate) fn versioned_json<T: serde::de::DeserializeOwned>(
    path: &Path,
    newest: u32,
) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }

    let text = read(path)?;
    check_version(serde_json::from_str::<Versioned>(&text)?.version, newest)?;
    Ok(serde_json::from_str(&text)?)
}

/// What to do about one of serde's or the TOML parser's messages.
pub(crate) fn advice(message: &str) -> String {
    if message.contains("escape") && !message.contains(WINDOWS_PATHS) || message.contains("unicode")
    {
        return format!("\n{WINDOWS_PATHS}");
    }
    if message.contains("invalid type: integer") && message.contains("expected a string") {
        return "\nPut it in quotes".into();
    }
    // Such a message quotes the unknown word, and then the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(unknown) = quoted.next().filter(|_| message.starts_with("unknown")) else {
        return String::new();
    };
    warpkit_text::nearest(unknown, quoted)
        .map_or(String::new(), |nearest| format!("\nDid you mean `{nearest}`?"))
}

/// A file that was written on Windows may spell a path in another letter case.
fn child_in_any_case(folder: PathBuf, name: &std::ffi::OsStr) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let wanted = name.to_string_lossy().to_lowercase();
    let entries = std::fs::read_dir(folder.join("."))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    entries
        .filter(|entry| entry.to_string_lossy().to_lowercase() == wanted)
        .min()
        .map_or(exact, |entry| folder.join(entry))
}

/// Serialises a path as text. By itself, serde would refuse a path that is not Unicode.
pub(crate) fn path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

pub(crate) fn paths<S: serde::Serializer>(
    paths: &[PathBuf],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

/// The text of a JSON file.
pub(crate) fn json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut text = serde_json::to_vec_pretty(value)?;
    text.push(b'\n');
    Ok(text)
}
