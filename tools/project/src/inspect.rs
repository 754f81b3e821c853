//! What is in a source.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, Entry, Header, Key, Kind};
use warpkit_import::{Asset, Referrer, Source};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    pub archives: Vec<ArchiveInfo>,
    /// Parts of a directory that could not be read.
    pub damage: Vec<String>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ArchiveInfo {
    pub file: String,
    pub kind: ArchiveKind,
    pub bytes: u64,
    pub records: usize,
    pub types: BTreeMap<Kind, usize>,
    pub header: Header,
}

pub fn info(source: &Source) -> Info {
    let mut info = Info { archives: Vec::new(), damage: Vec::new() };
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
        });
    }
    info
}

/// A record or a file.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// As other commands take it.
    #[serde(rename = "id", serialize_with = "as_text")]
    pub asset: Asset,
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// As stored.
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archive: Option<ArchiveKind>,
}

fn as_text<S: serde::Serializer>(asset: &Asset, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(asset)
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Listing {
    pub entries: Vec<Listed>,
    /// Parts of a directory that could not be read.
    pub damage: Vec<String>,
}

/// Everything of the named types, or of all types if none is named.
pub fn list(source: &Source, types: &[String]) -> Result<Listing> {
    let wanted = types.iter().map(|name| type_named(name)).collect::<Result<Vec<_>>>()?;
    let mut listing = Listing::default();
    for archive in source.dats().archives() {
        let found = archive.list();
        listing.damage.extend(found.damage.iter().map(ToString::to_string));
        listing.entries.extend(found.entries.iter().map(|entry| {
            let key = archive.kind().key(entry.id);
            Listed {
                asset: Asset::Record(key),
                kind: key.kind().name(),
                bytes: entry.size.into(),
                archive: Some(archive.kind()),
            }
        }));
    }
    listing.entries.retain(|entry| wanted.is_empty() || wanted.contains(&entry.kind));
    Ok(listing)
}

fn type_named(name: &str) -> Result<&'static str> {
    Kind::from_name(name).map(Kind::name).with_context(|| {
        format!("there is no type {name:?}. `info` lists the types that a source holds, such as Setup and Wave")
    })
}

/// One record, decoded.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Shown {
    pub id: Key,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub file: String,
    pub entry: Entry,
    /// The records that it refers to.
    pub uses: Vec<Key>,
    /// `None` for a type without a decoder.
    pub fields: Option<Record>,
}

/// Reads only the directory nodes on the way to the record.
pub fn show(source: &Source, key: Key) -> Result<Shown> {
    let (archive, entry) = source.dats().locate(key, Referrer::User)?;
    let fields = Record::has_decoder(key.kind())
        .then(|| source.reader().record(key, Referrer::User))
        .transpose()?;
    let uses = fields.as_ref().map(|record| record.references(key)).unwrap_or_default();
    Ok(Shown {
        id: key,
        kind: key.kind(),
        file: archive.path().display().to_string(),
        entry,
        uses,
        fields,
    })
}
