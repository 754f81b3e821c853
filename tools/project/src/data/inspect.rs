//! Describes what is in a source, for the commands `info`, `ls` and `show`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, Entry, Header, Key, Kind};
use warpkit_division::Row;
use warpkit_import::{
    Asset, CharacterOffer, GarmentOffer, LandSurvey, Media, MediaReader, PodFile, PodKind,
    Referrer, Source, audit,
};

use crate::assets::{Stored, kind_of};

/// A summary of what a source holds.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The dat archives.
    pub archives: Vec<ArchiveInfo>,
    /// The Division files, if the source has any.
    pub pod_tree: Option<PodInfo>,
    /// Messages about the files and directories that could not be read.
    pub damage: Vec<String>,
}

/// A summary of one dat archive.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ArchiveInfo {
    /// The archive's path.
    pub file: String,
    /// Which of the game's archives it is.
    pub kind: ArchiveKind,
    /// The file's length.
    pub bytes: u64,
    /// The number of records.
    pub records: usize,
    /// The number of records of each type.
    pub types: BTreeMap<Kind, usize>,
    /// The archive's header.
    pub header: Header,
    /// The number of patches that were applied, which tells copies apart. It is `None` if the
    /// archive does not say.
    pub iteration: Option<i32>,
}

/// A summary of a tree of Division files.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PodInfo {
    /// The number of files of each type.
    pub types: BTreeMap<PodKind, usize>,
    /// The times of day that the tree has materials for.
    pub times_of_day: Vec<String>,
    /// The time of day that is in use.
    pub time_of_day: Option<String>,
    /// How often each unknown chunk id occurs.
    pub unknown_chunks: BTreeMap<String, usize>,
}

/// Summarizes the Division files, and adds those that cannot be read to `damage`.
fn pod_info(source: &Source, damage: &mut Vec<String>) -> PodInfo {
    let (pods, tags) = (source.pods(), &source.options().tags);
    let times_of_day = pods.times_of_day().into_iter().map(String::from).collect();
    let mut info = PodInfo {
        times_of_day,
        time_of_day: pods.time_of_day().map(String::from),
        ..PodInfo::default()
    };
    for file in pods.files() {
        *info.types.entry(file.kind).or_default() += 1;
        match file.bytes() {
            Ok(bytes) => {
                for (id, count) in audit::unknown_chunks(&bytes, tags) {
                    *info.unknown_chunks.entry(id).or_default() += count;
                }
            }
            Err(error @ warpkit_import::Error::Io { .. }) => damage.push(error.to_string()),
            Err(_) => {}
        }
    }
    info
}

/// The errors of the game's own archives and folders that exist but cannot be opened.
pub(super) fn unopened(source: &Source) -> Vec<String> {
    let archives = source.dats().broken().into_iter().map(Into::into);
    archives.chain(source.pods().unreadable_folders()).map(|error| error.to_string()).collect()
}

/// Summarizes a source without decoding its records.
pub fn info(source: &Source) -> Info {
    let mut damage = unopened(source);
    let pod_tree = (!source.pods().files().is_empty()).then(|| pod_info(source, &mut damage));
    let mut info = Info { archives: Vec::new(), pod_tree, damage };
    for archive in source.dats().archives() {
        let listing = archive.list();
        let mut types = BTreeMap::new();
        for entry in &listing.entries {
            *types.entry(archive.kind().key(entry.id).kind()).or_default() += 1;
        }
        info.damage.extend(listing.damage.iter().map(ToString::to_string));
        info.archives.push(ArchiveInfo {
            file: archive.path().display().to_string(),
            kind: archive.kind(),
            bytes: archive.file_size(),
            records: listing.entries.len(),
            types,
            header: archive.header().clone(),
            iteration: audit::iteration(archive),
        });
    }
    info
}

/// A record or a file.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// The asset, as other commands accept it.
    #[serde(rename = "id", serialize_with = "as_text")]
    pub asset: Asset,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its stored size in bytes.
    pub bytes: u64,
    /// The archive that holds it, or `None` for a Division file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archive: Option<ArchiveKind>,
    /// An image's size and format, or a sound's length and format. It is not part of the stable
    /// interface, though its keys in JSON are.
    #[doc(hidden)]
    #[serde(flatten)]
    pub media: Option<Media>,
}

pub(super) fn as_text<S: serde::Serializer>(
    asset: &Asset,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(asset)
}

/// The records and files that [`list`] found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The records of each archive, and then the Division files.
    pub entries: Vec<Listed>,
    /// Messages about the files and directories that could not be read.
    pub damage: Vec<String>,
}

/// Lists the records and files of the named types, or of all types if none is named.
pub fn list(source: &Source, types: &[String]) -> Result<Listing> {
    let wanted = types.iter().map(|name| type_named(name)).collect::<Result<Vec<_>>>()?;
    let is_wanted = |kind| wanted.is_empty() || wanted.contains(&kind);
    let media = MediaReader::new(source);
    let mut listing = Listing { entries: Vec::new(), damage: unopened(source) };
    for archive in source.dats().archives() {
        let found = archive.list();
        listing.damage.extend(found.damage.iter().map(ToString::to_string));
        for entry in &found.entries {
            let key = archive.kind().key(entry.id);
            let kind = key.kind().name();
            if is_wanted(kind) {
                listing.entries.push(Listed {
                    asset: Asset::Record(key),
                    kind,
                    bytes: entry.size.into(),
                    archive: Some(archive.kind()),
                    media: media.record(archive, entry),
                });
            }
        }
    }
    for file in source.pods().files().iter().filter(|file| is_wanted(file.kind.name())) {
        listing.entries.push(Listed {
            asset: Asset::File(file.relative.clone()),
            kind: file.kind.name(),
            bytes: file.path.metadata().map_or(0, |metadata| metadata.len()),
            archive: None,
            media: media.file(file),
        });
    }
    Ok(listing)
}

pub(super) fn type_named(name: &str) -> Result<&'static str> {
    Kind::from_name(name).map(Kind::name).or(PodKind::from_name(name).map(PodKind::name)).with_context(|| {
        format!("there is no type {name:?}. `info` lists the types that a source holds, such as Setup and Wave")
    })
}

/// What `show` prints for an asset. It is not part of the stable interface.
#[doc(hidden)]
#[derive(Serialize)]
#[serde(untagged)]
pub enum Inspected {
    /// A record of a dat archive.
    Record(Box<Shown>),
    /// A Division file.
    File(ShownFile),
    /// An area of land.
    Land(LandSurvey),
    /// The choices for a character.
    Character(CharacterOffer),
}

/// Shows an area of land, a character, or the record or the file that stands for any other asset.
#[doc(hidden)]
pub fn show_asset(source: &Source, asset: &Asset) -> Result<Inspected> {
    if let Asset::Character(character) = asset {
        return Ok(Inspected::Character(source.reader().character_offer(character)?));
    }
    let kind = kind_of(asset);
    if let Some(survey) = kind.survey(source)? {
        return Ok(Inspected::Land(survey));
    }
    Ok(match kind.stored(source)? {
        Stored::Record(key) => Inspected::Record(show(source, key)?.into()),
        Stored::File(file) => Inspected::File(show_file(source, file)?),
    })
}

/// One record, decoded.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// The record's key.
    pub id: Key,
    /// The record's type.
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The path of the archive that holds it.
    pub file: String,
    /// Its entry in that archive's directory.
    pub entry: Entry,
    /// The records that it refers to.
    pub uses: Vec<Key>,
    /// The records that refer to it, if the caller has filled them in from [`used_by`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_by: Option<Vec<Key>>,
    /// The decoded record, or `None` for a type without a decoder.
    pub fields: Option<Record>,
    /// The names of the numbers in `fields`. Each key is a JSON pointer, such as `/cycles/0/key`.
    pub names: serde_json::Map<String, serde_json::Value>,
    /// The wearers and the colours of a ClothingTable. It is not part of the stable interface,
    /// though its keys in JSON are.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offers: Option<GarmentOffer>,
}

/// Decodes one record, and names its numbers. It reads only that record, the enum maps, and the
/// PalSets of a ClothingTable.
pub fn show(source: &Source, key: Key) -> Result<Shown> {
    let (archive, entry) = source.dats().locate(key, Referrer::User)?;
    let fields = source.reader().record_if_known(key, Referrer::User)?;
    let uses = fields.as_ref().map(|record| record.references(key)).unwrap_or_default();
    let names = fields.as_ref().map(|record| source.reader().names_in(key.kind(), record));
    let offers = match &fields {
        Some(Record::ClothingTable(table)) => Some(source.reader().garment_offer(table)),
        _ => None,
    };
    Ok(Shown {
        id: key,
        kind: key.kind(),
        file: archive.path().display().to_string(),
        entry,
        uses,
        used_by: None,
        fields,
        names: names.unwrap_or_default(),
        offers,
    })
}

/// A Division file, as far as it can be read.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ShownFile {
    /// The file's path within its tree.
    pub file: String,
    /// The file's type.
    #[serde(rename = "type")]
    pub kind: PodKind,
    /// Either `text`, or the framing that the file's binary chunks fit.
    pub form: String,
    /// The chunks of a binary file.
    pub chunks: Vec<Row>,
    /// What the file defines, or null if it cannot be parsed.
    pub fields: serde_json::Value,
    /// The other files that a model needs.
    pub uses: Vec<String>,
    /// Why the file cannot be used, if it cannot.
    pub error: Option<String>,
}

/// Describes a Division file. It lists the chunks even if the file cannot be used, because that is
/// when they are most needed.
pub fn show_file<'a>(source: &'a Source, file: &'a PodFile) -> Result<ShownFile> {
    let (bytes, tags, mut reader) = (file.bytes()?, &source.options().tags, source.reader());
    let (form, chunks) = audit::outline(&bytes, tags);
    let fields = match file.kind {
        PodKind::Image => reader
            .pod_image(file)
            .map(|image| serde_json::json!({ "width": image.width(), "height": image.height() })),
        _ => reader.document(file).map(|document| serde_json::json!(document)),
    };
    let unusable = (file.kind == PodKind::Geometry).then(|| reader.pod_model(file).err()).flatten();
    let error = fields.as_ref().err().or(unusable.as_ref()).map(ToString::to_string);
    let uses = reader
        .provenance()
        .names()
        .into_iter()
        .filter(|name| *name != file.relative.to_lowercase())
        .collect();
    Ok(ShownFile {
        file: file.relative.clone(),
        kind: file.kind,
        form,
        chunks,
        fields: fields.unwrap_or_default(),
        uses,
        error,
    })
}

/// Finds the records that refer to `key`. It decodes the whole source, and skips bad records.
pub fn used_by(source: &Source, key: Key) -> Vec<Key> {
    let mut users = Vec::new();
    for archive in source.dats().archives() {
        users.par_extend(archive.list().entries.into_par_iter().filter_map(|entry| {
            let user = archive.kind().key(entry.id);
            let is_user = user.kind().may_refer_to(key.kind())
                && audit::references_of(source.dats(), archive, &entry).contains(&key);
            is_user.then_some(user)
        }));
    }
    users
}
