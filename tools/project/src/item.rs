//! What an asset consists of, and what each piece is called.

use anyhow::Result;
use serde::Serialize;
use warpkit_dat::{Key, Kind};
use warpkit_import::{Asset, PodFile, Referrer, Source, Verdict};

use crate::content::Conversion;
use crate::names;

/// Of a name's 255 bytes, this leaves room for a number, an extension and the mark of a partial file.
const LONGEST_STEM: usize = 228;

/// What becomes one file, apart from those that a `.gltf` names.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub asset: Asset,
    pub referrer: Referrer,
    /// For a piece that comes along with another: its name among that one's pieces.
    pub role: Option<String>,
    /// It is written as JSON, whatever else it could be.
    pub fields_only: bool,
}

impl Item {
    pub fn of(asset: &Asset) -> Self {
        Self { asset: asset.clone(), referrer: Referrer::User, role: None, fields_only: false }
    }

    /// The asset itself, then the waves of portal space or of a SoundTable.
    pub fn all_of(source: &Source, asset: &Asset, how: &Conversion) -> Vec<Result<Item>> {
        let as_stored = how.is_as_stored();
        let mut reader = source.reader();
        let piece = |key: Key, referrer, role: String| {
            Ok(Item { referrer, role: Some(role), ..Item::of(&Asset::Record(key)) })
        };
        let by_id = |key: Key| format!("{:08X}", key.id().0);
        let pieces: Vec<_> = match *asset {
            Asset::Portal if as_stored => {
                return match reader.portal_records() {
                    Ok(keys) => {
                        keys.into_iter().map(|key| piece(key, Referrer::User, by_id(key))).collect()
                    }
                    Err(error) => vec![Err(error.into())],
                };
            }
            Asset::Warp if as_stored => {
                let file = |name: &String| {
                    let file = source.pod_file(name)?;
                    Ok(Item {
                        role: Some(file.name.clone()),
                        ..Item::of(&Asset::File(file.relative.clone()))
                    })
                };
                return match reader.vortex() {
                    Ok(_) => reader.provenance().names().iter().map(file).collect(),
                    Err(error) => vec![Err(error.into())],
                };
            }
            Asset::Portal => match reader.portal_sounds() {
                Ok(sounds) => sounds
                    .roles()
                    .into_iter()
                    .map(|(role, wave, referrer)| piece(wave.into(), referrer, role))
                    .collect(),
                Err(error) => vec![Err(error.into())],
            },
            // If the table is bad, its own item says so.
            Asset::Record(key) if key.kind() == Kind::SoundTable && !as_stored => {
                let waves = reader.record(key, Referrer::User).map(|table| table.references(key));
                waves
                    .unwrap_or_default()
                    .into_iter()
                    .map(|wave| piece(wave, key.into(), by_id(wave)))
                    .collect()
            }
            _ => Vec::new(),
        };
        [Ok(Item::of(asset))].into_iter().chain(pieces).collect()
    }

    /// `<type>/<name>`, without an extension.
    pub fn stem(&self, source: &Source) -> Result<String> {
        Ok(match &self.asset {
            Asset::Record(key @ Key::Cell(id))
                if matches!(key.kind(), Kind::Iteration | Kind::Unknown) =>
            {
                format!("Cell{}/{:08X}", key.kind(), id.0)
            }
            Asset::Record(key) => format!("{}/{:08X}", key.kind(), key.id().0),
            Asset::Portal => format!("{}/{:08X}", Kind::Setup, source.reader().tunnel_id()?.0),
            Asset::File(path) => {
                let file = source.pod_file(path)?;
                let name = own_name(file);
                let name = if is_portable(&name) { name } else { names::portable(&name) };
                format!("{}/{name}", file.kind.name())
            }
            other => format!("Effect/{other}"),
        })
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

/// Whether the file's output has to be called otherwise than the file is.
pub(crate) fn needs_another_name(file: &PodFile) -> bool {
    !is_portable(&own_name(file))
}

/// Whether all that went wrong is a record that the retail archives lack too.
pub(crate) fn is_absent_in_retail(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(warpkit_import::Error::is_absent_in_retail)
}

/// An asset that could not be had. The rest of its batch went on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    pub asset: String,
    pub verdict: Verdict,
    pub error: String,
}

impl Failure {
    pub(crate) fn of(asset: impl ToString, error: &anyhow::Error) -> Self {
        let verdict =
            error.downcast_ref().map_or(Verdict::Unsupported, warpkit_import::Error::verdict);
        Self { asset: asset.to_string(), verdict, error: format!("{error:#}") }
    }

    /// Sets apart a fault in the data, after which a batch goes on, from one in the request, which
    /// stops it.
    pub(crate) fn catch<T>(asset: impl ToString, result: Result<T>) -> Result<Result<T, Failure>> {
        use warpkit_effects::Error::{BadValue, UnknownParameter};
        use warpkit_import::Error::MissingArchive;
        let Err(error) = result else { return result.map(Ok) };
        match (error.downcast_ref(), error.downcast_ref()) {
            // Which clips there are depends on the model.
            (Some(BadValue { name: "clip" | "frame", .. }), _) => Ok(Err(Self::of(asset, &error))),
            (Some(BadValue { .. } | UnknownParameter { .. }), _)
            | (_, Some(MissingArchive { referrer: Referrer::User | Referrer::Header, .. })) => {
                Err(error)
            }
            _ => Ok(Err(Self::of(asset, &error))),
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.asset, self.error)
    }
}
