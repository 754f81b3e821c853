//! Looks into Division files for `verify`, `info` and `show`.

use std::collections::BTreeMap;

use warpkit_division::{self as division, ChunkFile, Document, Form, Picture, Place, Row, Tags};

use crate::{Error, PodFile, PodKind};

/// What parsing one Division file found out.
#[derive(Debug, Default)]
pub struct PodSummary {
    /// The number of levels of detail, which is at least 1 for a model and 0 for any other file.
    pub levels: usize,
    /// Oddities that did not stop the file from being read.
    pub warnings: Vec<String>,
    /// See [`unknown_chunks`].
    pub unknown_chunks: BTreeMap<String, usize>,
}

/// Parses a file by itself, without the files that it refers to.
pub fn summarize(file: &PodFile, tags: &Tags) -> Result<PodSummary, Error> {
    let bytes = file.bytes()?;
    let broken = |cause| Error::Division { path: file.path.clone(), cause };
    let unknown_chunks = unknown_chunks(&bytes, tags);
    if file.kind == PodKind::Image {
        Picture::read(&bytes, tags).map_err(broken)?;
        return Ok(PodSummary { unknown_chunks, ..PodSummary::default() });
    }
    let document = Document::read(&bytes, tags).map_err(broken)?;
    let most = document.objects.iter().map(|object| object.lods.len()).fold(1, usize::max);
    let levels = if file.kind == PodKind::Geometry { most } else { 0 };
    Ok(PodSummary { levels, warnings: document.warnings, unknown_chunks })
}

/// Counts the chunks whose ids are not in `tags`, by their id in hexadecimal.
pub fn unknown_chunks(bytes: &[u8], tags: &Tags) -> BTreeMap<String, usize> {
    let counts = ChunkFile::read(bytes, tags).map(|file| file.unknown(tags)).unwrap_or_default();
    counts.into_iter().map(|(id, count)| (format!("{id:#06x}"), count)).collect()
}

/// Names the form in which a file is stored, and lists as many of its chunks as can be read.
pub fn outline(bytes: &[u8], tags: &Tags) -> (String, Vec<Row>) {
    if matches!(Form::of(bytes), Some(Form::Text)) {
        return ("text".into(), Vec::new());
    }
    let framing = match ChunkFile::read(bytes, tags) {
        Ok(file) => file.framing.to_string(),
        Err(_) => "no framing fits".into(),
    };
    (framing, division::outline_of(bytes, tags).0)
}

/// The file offset at which a binary Division file is damaged.
pub fn offset_of(error: &division::Error) -> Option<u64> {
    match error {
        division::Error::Unexpected { place: Place::Offset(offset), .. } => Some(*offset as u64),
        _ => None,
    }
}
