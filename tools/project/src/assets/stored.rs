//! An asset as the game stores it, and what its output is called.

use anyhow::Result;
use warpkit_dat::{Key, Kind};
use warpkit_import::{Asset, PodFile, PodKind, Referrer};

use super::content::Content;
use super::request::Request;
use crate::files::names;

/// Of a name's 255 bytes, this leaves room for a number, an extension and the mark of a partial file.
const LONGEST_STEM: usize = 228;

#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    Record(Key),
    File(&'a PodFile),
}

/// An asset that is exported as a part of another.
pub(crate) struct Piece {
    pub asset: Asset,
    pub referrer: Referrer,
    /// Its name among the other's pieces.
    pub role: String,
}

impl Piece {
    /// A record, named by its id.
    pub(crate) fn record(key: Key, referrer: Referrer) -> Self {
        Self { asset: Asset::Record(key), referrer, role: format!("{:08X}", key.id().0) }
    }
}

impl Stored<'_> {
    /// `<type>/<name>`, without an extension.
    pub(crate) fn stem(self) -> String {
        match self {
            // The other archives have records of these two types under the same ids.
            Stored::Record(key @ Key::Cell(id))
                if matches!(key.kind(), Kind::Iteration | Kind::Unknown) =>
            {
                format!("Cell{}/{:08X}", key.kind(), id.0)
            }
            Stored::Record(key) => format!("{}/{:08X}", key.kind(), key.id().0),
            Stored::File(file) => {
                let name = own_name(file);
                let name = if is_portable(&name) { name } else { names::portable(&name) };
                format!("{}/{name}", file.kind.name())
            }
        }
    }

    /// Its bytes, inflated.
    pub(crate) fn bytes(self, request: &mut Request) -> Result<Content> {
        Ok(Content::Raw(match self {
            Stored::Record(key) => request.reader.bytes(key, request.referrer)?,
            Stored::File(file) => request.reader.pod_bytes(file)?,
        }))
    }

    /// Its fields as JSON. A record without a decoder gives its bytes, and a Division image its picture.
    pub(crate) fn fields(self, request: &mut Request) -> Result<Content> {
        match self {
            Stored::Record(key) => match request.reader.record_if_known(key, request.referrer)? {
                Some(record) => Content::json(&record),
                None => self.bytes(request),
            },
            Stored::File(file) if file.kind == PodKind::Image => {
                Ok(Content::Picture(request.reader.pod_image(file)?, None))
            }
            Stored::File(file) => Content::json(&request.reader.document(file)?),
        }
    }
}

/// What a Division file's output is called, if every system can hold that name.
fn own_name(file: &PodFile) -> String {
    // A stem is one part of a path, but may be `..`.
    let parts = file.time_of_day.iter().chain([&file.name]);
    Vec::from_iter(parts.map(|part| part.replace(['.', '\\'], "_"))).join("_")
}

fn is_portable(stem: &str) -> bool {
    stem.len() <= LONGEST_STEM && names::fault(&format!("{stem}.gltf")).is_none()
}

/// Whether the file's output needs a different name from the file.
pub(crate) fn needs_another_name(file: &PodFile) -> bool {
    !is_portable(&own_name(file))
}
