//! How a file's content shows that warpkit wrote it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::Value;
use warpkit_compare::report::{PICTURE_NOTE, Report};
use warpkit_dat::Archive;
use warpkit_flow::scenario::Timeline;
use warpkit_import::sha256;

const RELEASED: &str = include_str!("released.txt");
/// Every mark that is looked for lies this near the start of its file.
const HEAD_BYTES: u64 = 1 << 20;
/// No slice has nearly as many records as the sample at retail's scale.
const RETAIL_SAMPLE_RECORDS: usize = 75_000;

/// The kinds of evidence.
#[derive(Clone, Copy)]
pub(crate) enum Proof<'a> {
    /// A PNG that carries what it was drawn from, or a cue sheet.
    Golden,
    /// One of a report's forms, or a picture of its page.
    Report,
    /// A failing frame, which can become a golden, or a picture that is kept beside it.
    KeptFrame,
    /// The file has one of the hashes that a build recorded.
    Built(&'a BTreeSet<String>),
    /// The file has one of the hashes in a [`super::Ledger`], or is one that a release wrote.
    Listed(&'a BTreeSet<String>),
    /// A build's rule for make.
    Depfile,
    /// A file of the sample data.
    Sample,
    /// An archive that our writer made.
    Slice,
    /// The caller has just read the file, and found it to be of our own format.
    Parsed,
}

impl Proof<'_> {
    pub(crate) fn holds_for(self, path: &Path) -> bool {
        let hash = || std::fs::read(path).map(|bytes| sha256(&bytes)).unwrap_or_default();
        let written = || Archive::open(path).ok().filter(Archive::is_written_by_warpkit);
        match self {
            Proof::Golden => golden_note(path).is_some(),
            Proof::Report => is_of_report(path),
            Proof::KeptFrame => golden_note(path).is_some() || is_of_report(path),
            Proof::Built(hashes) => {
                hashes.contains(&hash()) || hashes.contains(&hash_without_crlf(path))
            }
            Proof::Listed(hashes) => {
                let hash = hash();
                hashes.contains(&hash)
                    || was_released(&hash)
                    || hashes.contains(&hash_without_crlf(path))
            }
            Proof::Depfile => is_depfile(&head(path)),
            Proof::Sample => {
                written()
                    .is_some_and(|archive| archive.list().entries.len() >= RETAIL_SAMPLE_RECORDS)
                    || was_released(&hash())
            }
            Proof::Slice => written().is_some(),
            Proof::Parsed => true,
        }
    }

    /// The rest of a sentence about a file for which the proof fails, and what to do.
    pub(crate) fn refusal(self) -> &'static str {
        match self {
            Proof::Golden => {
                "it is not a golden that warpkit wrote, so it is left alone. Move it away, or name it under `captures`"
            }
            Proof::Report | Proof::KeptFrame => {
                "it is not part of a warpkit report, so it is left alone. Move it away, or choose another folder for the report"
            }
            Proof::Built(_) => {
                "no build wrote it as it is now, so it is left alone. Somebody may have made or edited it, or it may be left from an interrupted build. Move it away or remove it, and build again"
            }
            Proof::Listed(_) | Proof::Parsed => {
                "this command did not write it as it is now, so nothing was written. Choose another folder, or remove it"
            }
            Proof::Depfile => {
                "it is not a depfile that warpkit wrote, so it is left alone. Choose another depfile"
            }
            Proof::Sample => {
                "it is not a file of the sample: it may be a slice, or a game's own. Nothing was written. Choose another folder, or remove it"
            }
            Proof::Slice => {
                "it is not a slice: it may be a game's own file. Nothing was written. Choose another folder, or remove it"
            }
        }
    }

    /// Whether a golden is a client's frame. Only the frames that warpkit draws record `samples`.
    pub(crate) fn is_golden_of_client(path: &Path) -> bool {
        golden_note(path).is_some_and(|note| {
            note["parameters"].as_object().is_some_and(|keys| !keys.contains_key("samples"))
        })
    }

    /// The config that accepted a golden, as a path from the goldens' folder. The first release
    /// did not record it.
    pub(crate) fn config_of_golden(path: &Path) -> Option<String> {
        Some(golden_note(path)?.get("config")?.as_str()?.to_owned())
    }
}

fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A file that cannot be read proves nothing.
    let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    bytes
}

/// A checkout on Windows may have changed the line ends of a text file that we wrote.
fn hash_without_crlf(path: &Path) -> String {
    std::fs::read_to_string(path)
        .map(|text| sha256(text.replace("\r\n", "\n").as_bytes()))
        .unwrap_or_default()
}

fn was_released(hash: &str) -> bool {
    RELEASED.lines().any(|line| line.split(' ').next() == Some(hash))
}

/// What a golden says of itself. `None` for any other file.
fn golden_note(path: &Path) -> Option<Value> {
    let start = head(path);
    if let Some(note) = warpkit_export::png_note(&start) {
        return serde_json::from_str(&note)
            .ok()
            .filter(|note: &Value| note["parameters"].is_object());
    }
    if !path.extension()?.eq_ignore_ascii_case("json") {
        return None;
    }
    let sheet: Value = crate::files::text::versioned_json(path, Timeline::VERSION).ok()?;
    // `timeline` and `build` write cue sheets too. Since they gained a camera, a golden names its config.
    let was_accepted = sheet.get("config").is_some() || sheet.get("camera").is_none();
    (was_accepted && serde_json::from_value::<Timeline>(sheet.clone()).is_ok()).then_some(sheet)
}

fn is_of_report(path: &Path) -> bool {
    let start = head(path);
    if start.starts_with(b"\x89PNG") {
        return warpkit_export::png_note(&start)
            .map_or_else(|| is_bare_plot(path), |note| note == PICTURE_NOTE);
    }
    let text = String::from_utf8_lossy(&start[..start.len().min(1000)]);
    text.starts_with("## warpkit: ")
        || text.contains("<testsuites name=\"warpkit\"")
        || text.contains("<title>warpkit report</title>")
        || crate::files::text::versioned_json::<Report>(path, Report::VERSION).is_ok()
}

/// The first release kept a failing cue sheet's plots without a note.
fn is_bare_plot(path: &Path) -> bool {
    let empty = warpkit_effects::plot(&Timeline::default());
    // Every plot opens with the same legend.
    let legend = &empty.pixels()[..30 * empty.width() as usize];
    warpkit_compare::load(path).is_ok_and(|image| image.pixels().starts_with(legend))
}

/// One rule for a manifest, and then only empty rules.
fn is_depfile(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    lines.next().is_some_and(|first| first.ends_with("manifest.json: \\"))
        && lines.all(|line| line.starts_with("  ") || line.ends_with(':'))
}
