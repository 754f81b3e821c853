//! Describes archives and records as JSON, which the paths of `known.txt` look into.

use serde_json::{Map, Value, json};
use warpkit_dat::records::{Palette, Record, RecordType};
use warpkit_dat::{Id, Key, Kind};

use super::Totals;
use crate::audit::ListedArchive;
use crate::{Error, Referrer, Source};

/// The known pixels all lie near the start of their images.
const FIRST_PIXELS: usize = 1024;

pub(super) enum Facts {
    Known(Value),
    Unreadable(String),
    NoRecord,
    NoArchive,
}

pub(super) fn of(subject: &str, source: &Source, all: &[ListedArchive], totals: &Totals) -> Facts {
    let facts = match subject.parse() {
        Ok(key) => stored(source, key),
        _ if subject == "portal_space" => source.reader().portal_ids().map(|ids| json!(ids)),
        _ => match all.iter().find(|(archive, _)| json!(archive.kind()) == subject) {
            Some(&listed) => Ok(archive(listed, totals)),
            None => return Facts::NoArchive,
        },
    };
    match facts {
        Ok(facts) => Facts::Known(facts),
        Err(Error::MissingArchive { .. }) => Facts::NoArchive,
        Err(Error::Absent { .. }) => Facts::NoRecord,
        Err(error) => Facts::Unreadable(error.to_string()),
    }
}

pub(super) fn archive((archive, entries): ListedArchive, totals: &Totals) -> Value {
    let mut counts = vec![0_u64; Kind::ALL.len()];
    for entry in entries {
        counts[archive.kind().key(entry.id).kind() as usize] += 1;
    }
    let types: Map<String, Value> = Kind::ALL
        .iter()
        .zip(counts)
        .map(|(kind, count)| (kind.to_string(), count.into()))
        .collect();
    let iteration = entries.iter().rfind(|entry| entry.id == Id::ITERATION);
    let iteration = iteration.and_then(|entry| archive.read(entry).ok());
    json!({
        "header": archive.header(),
        "entries": entries.len(),
        "bytes": entries.iter().map(|entry| u64::from(entry.size)).sum::<u64>(),
        "id_sum": entries.iter().map(|entry| u64::from(entry.id.0)).sum::<u64>(),
        "lowest_id": entries.first().map(|entry| entry.id),
        "compressed": entries.iter().filter(|entry| entry.is_compressed()).count(),
        "iteration": iteration.and_then(|bytes| Record::decode(Id::ITERATION.into(), &bytes).ok()),
        "types": types,
        "totals": totals.of(archive.kind()),
    })
}

/// A record's fields, together with where it is stored and the values that follow from its bytes.
pub(super) fn stored(source: &Source, key: Key) -> Result<Value, Error> {
    let (archive, entry) = source.dats().locate(key, Referrer::User)?;
    let mut facts = match key.kind() {
        kind if Record::has_decoder(kind) => {
            decoded(source, &source.reader().record(key, Referrer::User)?)
        }
        _ => json!({}),
    };
    facts["present"] = true.into();
    facts["archive"] = json!(archive.kind());
    facts["entry"] = json!(entry);
    Ok(facts)
}

fn decoded(source: &Source, record: &Record) -> Value {
    let mut facts = json!(record);
    match record {
        Record::RenderSurface(image) => {
            let palette = source.dats().bytes(image.palette.into(), Referrer::User).ok();
            let palette = palette.and_then(|bytes| Palette::decode(image.palette, &bytes).ok());
            if let Ok(pixels) = image.pixels(&palette.unwrap_or_default().colors) {
                facts["size"] = json!([pixels.width, pixels.height]);
                facts["pixels"] = pixels.rgba.chunks(4).take(FIRST_PIXELS).collect();
            }
        }
        Record::Wave(wave) => facts["header_length"] = wave.header.len().into(),
        Record::LandBlock(block) => {
            let parts =
                block.terrain.iter().map(|word| json!([word & 3, word >> 2 & 31, word >> 11]));
            facts["road_type_scenery"] = parts.collect();
        }
        _ => {}
    }
    facts
}
