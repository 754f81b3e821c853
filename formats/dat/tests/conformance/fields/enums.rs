//! Enum tables, and the list of patches.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::*;

use super::values::{keyed, table};

pub(super) fn enum_id_map(map: &EnumIdMap) -> Value {
    json!({
        "Id": map.id.0,
        "ClientEnumToID": table(&map.ids.pairs, |id| id.0.into()),
        "ClientEnumToName": table(&map.names.pairs, |name| json!(name)),
        "ServerEnumToID": table(&map.internal_ids.pairs, |id| id.0.into()),
        "ServerEnumToName": table(&map.internal_names.pairs, |name| json!(name)),
    })
}

pub(super) fn enum_mapper(mapper: &EnumMapper) -> Value {
    json!({
        "Id": mapper.id.0,
        "BaseEnumMap": mapper.base.0,
        "IdToStringMap": table(&mapper.names.pairs, |name| json!(name)),
    })
}

pub(super) fn iteration(id: Id, iteration: &Iteration) -> Value {
    let (runs, []) = iteration.items.as_chunks() else { panic!("the reference holds only runs") };
    json!({
        "Id": id.0,
        "CurrentIteration": iteration.count,
        "Iterations": keyed(runs, |&[length, start]| (start, length.into())),
    })
}
