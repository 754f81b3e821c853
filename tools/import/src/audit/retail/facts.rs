//! Describes archives and records as JSON, which the paths of the known values look into.

use serde_json::{Map, Value, json};
use warpkit_dat::records::Record;
use warpkit_dat::{Id, Key, Kind};

use super::{Totals, derived};
use crate::audit::ListedArchive;
use crate::{Area, BlockSurvey, Error, Referrer, Source};

pub(super) enum Facts {
    Known(Value),
    Unreadable(String),
    NoRecord,
    NoArchive,
}

/// Whether a path asks only how a record is stored, which is known even if it cannot be decoded.
pub(super) fn is_about_storage(field: &str) -> bool {
    matches!(field.split('/').next(), Some("present" | "archive" | "entry"))
}

/// `decodes` chooses between a record's fields and the facts of how it is stored.
pub(super) fn of(
    subject: &str,
    decodes: bool,
    source: &Source,
    all: &[ListedArchive],
    totals: &Totals,
) -> Facts {
    let facts = match subject.parse::<Key>() {
        _ if subject.starts_with("land:") => match land(source, subject).transpose() {
            Some(facts) => facts,
            None => return Facts::NoRecord,
        },
        Ok(key) if decodes => decoded(source, key),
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

/// The scenery that our rules give for the block that `name` stands for. Returns `None` if something
/// had to be left out, because the result then says nothing about the rules.
fn land(source: &Source, name: &str) -> Result<Option<Value>, Error> {
    let area = Area::parse(name).and_then(Result::ok).expect("the known areas are well formed");
    let mut reader = source.reader().with_own_notes().without_hashes();
    let survey = reader.survey_land(&area)?;
    Ok(reader.take_notes().is_empty().then(|| scenery(&survey.blocks[0])))
}

/// Each object has a `name` like `0x020002D3@3,6`: its id, and the square metre that it stands in.
fn scenery(block: &BlockSurvey) -> Value {
    let [placed, over_edge] = [&block.scenery, &block.over_edge].map(|items| {
        Value::from_iter(items.iter().map(|item| {
            let [x, y, _] = item.origin.map(f32::floor);
            let mut facts = json!(item);
            facts["name"] = format!("{}@{x},{y}", item.object).into();
            facts
        }))
    });
    json!({ "placed": placed, "over_edge": over_edge })
}

pub(super) fn stored(source: &Source, key: Key) -> Result<Value, Error> {
    let (archive, entry) = source.dats().locate(key, Referrer::User)?;
    Ok(json!({ "present": true, "archive": archive.kind(), "entry": entry }))
}

/// A record's fields, together with the values that follow from them.
pub(super) fn decoded(source: &Source, key: Key) -> Result<Value, Error> {
    let record = source.reader().record(key, Referrer::User)?;
    let mut facts = json!(record);
    derived::add(&mut facts, source, &record);
    Ok(facts)
}
