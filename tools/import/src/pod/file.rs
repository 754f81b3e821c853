//! One Division file, recognised by its content or its extension.

use std::path::{Path, PathBuf};

use warpkit_division::{Document, Form};

use super::PodKind;
use super::place::{Place, folders_of};
use crate::files::{ensure_regular, first_bytes};
use crate::{Error, Options};

const MAX_IMAGE_FILE_BYTES: u64 = 128 << 20;
/// The limit for geometry and materials, which can grow a hundredfold when parsed and printed.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// A Division file that was found in a source.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PodFile {
    /// Where the file is on disk.
    pub path: PathBuf,
    /// Its path from the tree's root, with `/` between folders.
    pub relative: String,
    /// What other files call it: its stem, in lower case.
    pub name: String,
    /// What the file holds.
    pub kind: PodKind,
    /// The folder under `MAT` that it is in, in lower case.
    pub time_of_day: Option<String>,
    pub(super) place: Place,
}

impl PodFile {
    /// Returns `None` if the file is not a Division file.
    pub(super) fn recognise(path: &Path, root: &Path, options: &Options) -> Option<Self> {
        let by_extension = PodKind::of_file(path);
        let form = first_bytes(path).ok().and_then(|start| Form::of(&start));
        let kind = match (form, by_extension) {
            (Some(Form::Image), _) => PodKind::Image,
            // A damaged file is still listed, so that it is reported as damaged and not as absent.
            (None, kind) => kind?,
            (Some(_), Some(kind @ (PodKind::Geometry | PodKind::Materials))) => kind,
            // BGF and BMF share their signature.
            (Some(_), _) => {
                let bytes = read(path, MAX_FILE_BYTES).unwrap_or_default();
                match Document::read(&bytes, &options.tags) {
                    Ok(it) if it.objects.is_empty() && !it.materials.is_empty() => {
                        PodKind::Materials
                    }
                    _ => PodKind::Geometry,
                }
            }
        };
        let parts = Vec::from_iter(path.strip_prefix(root).unwrap_or(path).iter().map(spelt_out));
        let folders = folders_of(path);
        let mut place = Place::new(folders.split_last()?.1, parts.len().saturating_sub(1), kind);
        place.precedence.has_foreign_extension = by_extension.is_none();
        Some(PodFile {
            path: path.into(),
            relative: parts.join("/"),
            name: path.file_stem()?.to_string_lossy().to_lowercase(),
            kind,
            time_of_day: place.time_of_day.clone(),
            place,
        })
    }

    /// Reads the whole file. Fails if it is larger than the limit for its kind.
    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        let is_image = self.kind == PodKind::Image;
        read(&self.path, if is_image { MAX_IMAGE_FILE_BYTES } else { MAX_FILE_BYTES })
    }

    /// A sort key that puts the file that the game would read before any copies of it.
    #[doc(hidden)]
    pub fn precedence(&self) -> impl Ord + use<> {
        self.place.precedence
    }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let io = |cause| Error::Io { path: path.into(), cause };
    let size = ensure_regular(path).map_err(io)?.len();
    if size > limit {
        let problem = format!("{size} bytes are past the file size limit of {limit}");
        return Err(Error::Unsupported { path: path.into(), problem });
    }
    let bytes = std::fs::read(path).map_err(io)?;
    warpkit_text::refuse_lfs_pointer(&bytes).map_err(io)?;
    Ok(bytes)
}

/// Bytes that are not Unicode are spelt like `%E9`, so that two such files keep different paths.
fn spelt_out(part: &std::ffi::OsStr) -> String {
    let mut text = String::new();
    for chunk in part.as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
