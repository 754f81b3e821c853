//! There is no retail file to test with, so made-up records have to reveal typos in the known values.

use std::fs::File;
use std::path::Path;

use serde_json::json;
use warpkit_dat::records::{
    Building, BuildingPortal, CellPortal, EnvCell, LandBlock, LandBlockInfo, LanguageInfo,
    LayoutDesc, Map16, Pair, Placed, Record, RecordType, StringEntry, StringTable,
};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id, Key, Kind};

use super::*;
use crate::{Options, Referrer};

/// A record of each type, with something in every list.
fn write_cells(path: &Path) {
    let objects = vec![Placed::default()];
    let building =
        Building { portals: vec![BuildingPortal::default()].into(), ..Default::default() };
    let block =
        LandBlock { id: Id(0xFFFF), has_info: 1, terrain: vec![0; 81], heights: vec![0; 81] };
    let info = LandBlockInfo {
        id: Id(0xFFFE),
        cell_count: 1,
        objects: objects.clone().into(),
        flags: LandBlockInfo::RESTRICTIONS,
        buildings: vec![building],
        restrictions: Some(Map16 { buckets: 1, pairs: vec![Pair { key: 0, value: 1 }] }),
    };
    let cell = EnvCell {
        id: Id(0x0100),
        flags: EnvCell::OBJECTS,
        surfaces: vec![1],
        portals: vec![CellPortal::default()],
        visible_cells: vec![0x0100],
        objects: objects.into(),
        ..EnvCell::default()
    };
    let mut writer = ArchiveWriter::new(File::create(path).unwrap(), ArchiveKind::Cell).unwrap();
    for (id, record) in [
        (block.id, Record::LandBlock(block)),
        (info.id, Record::LandBlockInfo(info)),
        (cell.id, Record::EnvCell(cell)),
    ] {
        writer.add(id, &record.encode().unwrap()).unwrap();
    }
    writer.finish().unwrap();
}

/// A record of each type of the language archive.
fn write_language(path: &Path) {
    let mut layout = LayoutDesc::default();
    layout.id = Id(0x2100_0000);
    layout.elements.pairs.push(Pair { key: 1, value: Default::default() });
    let mut entry = StringEntry::default();
    entry.pieces.push("text".into());
    let mut strings = StringTable::default();
    strings.id = Id(0x2300_0001);
    strings.entries.pairs.push(Pair { key: 1, value: entry });
    let mut writer = ArchiveWriter::new(File::create(path).unwrap(), ArchiveKind::Local).unwrap();
    writer.add(layout.id, &Record::LayoutDesc(layout).encode().unwrap()).unwrap();
    writer.add(strings.id, &strings.encode().unwrap()).unwrap();
    writer.add(Id(0x4100_0000), &LanguageInfo::default().encode().unwrap()).unwrap();
    writer.finish().unwrap();
}

/// The facts of made-up records, by type. The archives and portal space are under `None`.
fn stand_ins() -> BTreeMap<Option<Kind>, Vec<Value>> {
    let folder = tempfile::tempdir().unwrap();
    let portal = File::create(folder.path().join("portal.dat")).unwrap();
    warpkit_sample::write_retail_portal(portal, 400.try_into().unwrap(), |_, _| {}).unwrap();
    write_cells(&folder.path().join("cell.dat"));
    write_language(&folder.path().join("local.dat"));
    let source = Source::open(folder.path(), Options::default()).unwrap();
    let mut all = BTreeMap::from([(None, vec![json!(source.reader().portal_ids().unwrap())])]);
    for archive in source.dats().archives() {
        let (entries, mut totals) = (archive.list().entries, Totals::default());
        for key in entries.iter().map(|entry| archive.kind().key(entry.id)) {
            let of_kind = all.entry(Some(key.kind())).or_default();
            of_kind.push(facts::stored(&source, key).unwrap());
            of_kind.extend(facts::decoded(&source, key));
            if let Ok(record) = source.reader().record(key, Referrer::User) {
                totals.add(archive.kind(), key.kind(), &record);
            }
        }
        let mut facts = facts::archive((archive, &entries), &totals);
        let totals = totals.of(archive.kind()).into_iter();
        facts["totals"] =
            totals.map(|(name, sum)| (without_value(&name).to_owned(), sum)).collect();
        all.entry(None).or_default().push(facts);
    }
    all
}

/// `GfxObj.flags` for `GfxObj.flags.3`.
fn without_value(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, value)| value.parse::<u32>().is_ok()).map_or(name, |it| it.0)
}

/// Whether the path leads anywhere when any item may stand for the chosen ones, to values of the
/// expected sorts.
fn could_match(facts: &Value, field: &str, expected: &str) -> bool {
    let mut path = Vec::new();
    for step in query::split_outside_quotes(field.trim_end_matches(['#', '+', '/']), '/') {
        let filter = step.split_once('=');
        if let Some((name, wanted)) = filter
            && !could_match(facts, &format!("{}/*/{name}", path.join("/")), wanted)
        {
            return false;
        }
        let picks = filter.is_some() || step.starts_with(|first: char| first.is_ascii_digit());
        path.push(if picks { "*" } else { without_value(step) });
    }
    let (found, words) = (query::select(facts, &path.join("/")), query::words(expected));
    let is_id = |word: &str| word.len() == 10 && word.starts_with("0x");
    let fits = |(value, word): (&Value, &&str)| match value {
        Value::Number(_) => query::number(word).is_some(),
        Value::String(text) if is_id(text) => is_id(word) && word[2..] == word[2..].to_uppercase(),
        Value::String(_) => query::number(word).is_none() || expected.contains('"'),
        _ => value.is_boolean() && word.parse::<bool>().is_ok(),
    };
    !found.is_empty()
        && if field.ends_with(['#', '+']) {
            expected.parse::<u64>().is_ok()
        } else {
            found.iter().cycle().zip(&words).all(fits)
        }
}

#[test]
fn every_known_value_has_a_path_that_can_reach_it() {
    let all = stand_ins();
    // The tests of the land build a world in which the known scenery is found.
    let rows = known_values().filter(|row| !row.subject.starts_with("land:"));
    let unreachable = rows.filter(|row| {
        let kind = match row.subject.parse::<Key>() {
            // This type has no stand-in, and only what every record has is asked of it.
            Ok(key) if key.kind() == Kind::Unknown => Some(Kind::Font),
            Ok(key) => Some(key.kind()),
            Err(_) => {
                let subjects = ["portal", "highres", "local", "cell", "portal_space"];
                assert!(subjects.contains(&row.subject), "{}", row.subject);
                None
            }
        };
        !all[&kind].iter().any(|facts| could_match(facts, row.field, row.expected))
    });
    assert_eq!(Vec::from_iter(unreachable.map(|row| (row.subject, row.field))), []);
    assert!(known_values().count() > 400);
    let mesh = &all[&Some(Kind::GfxObj)][0];
    assert!(!could_match(mesh, "vertices/0/place", "0 0 0"));
    assert!(!could_match(mesh, "drawing_tree/name=BPOL/#", "1"));
    assert!(!could_match(mesh, "surfaces", "8"));
}

#[test]
fn paths_pick_count_and_add() {
    let facts = json!({ "rows": [{ "key": 8, "at": [0.5, 2] }, { "key": 9, "at": [1.5, 2] }] });
    let holds = |path, expected| query::matches(&query::select(&facts, path), expected);
    assert!(holds("rows/key=0x9/at", "1.5001 2") && !holds("rows/key=9/at", "1.51 2"));
    assert!(holds("rows/0-1/at/1", "2*2") && !holds("rows/0-1/at/1", "2"));
    assert!(holds("rows/*/#", "2") && holds("rows/*/key/+", "17") && !holds("rows/2/key", "9"));
}

#[test]
fn quoted_text_is_one_value() {
    let facts = json!({ "rows": [{ "name": "a/b c", "texts": ["", "2*x; y", "2*x; y"] }] });
    let found = query::select(&facts, r#"rows/name="a/b c"/texts"#);
    assert!(query::matches(&found, r#""" 2*"2*x; y""#));
    assert!(query::matches(&found, r#""" "2*x; y" "2*x; y""#));
    assert!(!query::matches(&found, r#""" 2*"2*x;""#));
}
