//! `find`: by words, ranges and use, and with the user's own names.

use rayon::prelude::*;
use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::{LanguageString, RecordType};
use warpkit_project::find::{Index, Query};
use warpkit_project::{Options, Source};

use crate::harness::Sandbox;

const TUNNEL: &str = "0x02000306";
const GOLEM: &str = "0x0200F000";

#[track_caller]
fn entries(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let found = sandbox.ok(&format!("--json find {arguments}")).json();
    found["entries"].as_array().unwrap().clone()
}

#[track_caller]
fn ids(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    entries(sandbox, arguments).iter().map(|entry| entry["id"].as_str().unwrap().into()).collect()
}

/// Each entry as its id and its depth.
#[track_caller]
fn depths(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let describe = |entry: &Value| format!("{} {}", entry["id"].as_str().unwrap(), entry["depth"]);
    entries(sandbox, arguments).iter().map(describe).collect()
}

#[test]
fn every_word_must_be_in_a_name_or_in_the_id() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(ids(&sandbox, "game PORTALSPACE"), [TUNNEL, "0x030005AC"]);
    let tunnel = &entries(&sandbox, "game portalspace 306")[..];
    let names = ["UIASSET/portalspace_background"];
    assert_eq!(tunnel, [json!({ "id": TUNNEL, "type": "Setup", "names": names, "more_names": 0 })]);
    assert_eq!(ids(&sandbox, "game 0x2000306"), [TUNNEL]);
    assert_eq!(ids(&sandbox, "game unhide"), ["0x3300032F", "0x34000004"]);
    assert_eq!(entries(&sandbox, "game unhide")[1]["names"][0], "UnHide");
    assert_eq!(ids(&sandbox, "game aluvian female --type Setup"), ["0x0200004E"]);
    assert_eq!(ids(&sandbox, "game water --type SurfaceTexture,Region").len(), 2);
    assert_eq!(ids(&sandbox, "game tsphere_mtl day"), ["VIDEO/MAT/DAY/BTFX.BMF"]);
    let nothing = sandbox.ok("find game portalspace zebra").says(&["note: nothing was found"]);
    assert_eq!(nothing.stdout, "");
}

#[test]
fn a_long_text_is_shown_around_the_word_that_matched() {
    let sandbox = Sandbox::with_sample();
    let text = format!("{0}the Olthoi\nQueen {0}", "très loin ".repeat(30));
    let string = LanguageString { id: Id(0x3100_0001), text: text.as_str().into() };
    sandbox.edit_archive(|records| drop(records.insert(string.id, string.encode().unwrap())));
    let shown = sandbox.ok("find game olthoi TRÈS").says(&["0x31000001", "the Olthoi Queen", "…"]);
    assert!(shown.stdout.len() < 130, "{}", shown.stdout);
}

#[test]
fn ranges_of_ids_and_sizes_leave_out_their_end_unless_it_has_an_equals_sign() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(ids(&sandbox, "game --ids 0x0A000245..0x0A000246"), ["0x0A000245"]);
    assert_eq!(ids(&sandbox, "game 0x0A000245..=0A000246"), ["0x0A000245", "0x0A000246"]);
    assert_eq!(ids(&sandbox, "game 0xA9B40100..0xA9B40101"), ["cell:0xA9B40100"]);
    assert_eq!(ids(&sandbox, "game 0xFFFF0000.."), ["0xFFFF0001"], "two archives hold it");
    assert_eq!(ids(&sandbox, "game cell:0xFFFF0000.."), ["cell:0xFFFF0001"]);
    assert_eq!(ids(&sandbox, "game 0x06003F00..0x06005000 --size ..128x512"), ["0x06003F2A"]);
    let tall = &entries(&sandbox, "game --size ..=128x1024..")[..];
    assert_eq!(
        (tall.len(), &tall[0]["id"], &tall[0]["width"]),
        (1, &json!("0x06003F29"), &json!(128))
    );
    assert_eq!(ids(&sandbox, "game --size 64x64 --type Image"), ["VIDEO/TEX/BINTA.VTX"]);
    for (mistake, message) in [
        ("--size 32", "is not a size like"),
        ("--ids 0x02000306..0x02000306", "is empty"),
        ("0x02000306..door", "is not a range of ids"),
        ("--type Door", "there is no type"),
        ("--depth 1", "--uses"),
        ("--uses portal", "is not a listed record or file"),
        ("--uses 0x06000001", "absent"),
    ] {
        sandbox.run(&format!("find game {mistake}")).exits(2).says(&[message]);
    }
}

#[test]
fn uses_leads_from_a_palette_or_an_image_to_its_models() {
    let sandbox = Sandbox::with_sample();
    let users = ["0x05000E0F 1", "0x08000C31 2", "0x0100080B 3", "0x02000306 4"];
    let of_image = depths(&sandbox, "game --uses 0x06003F29");
    assert_eq!(of_image[..4], users);
    assert_eq!(depths(&sandbox, "game --uses 0x06003F29 --depth 2"), users[..2]);
    let palette = sandbox.ok("--json show game 0x06003F29").json()["uses"][0].clone();
    let of_palette = depths(&sandbox, &format!("game --uses {}", palette.as_str().unwrap()));
    assert!(of_palette.contains(&"0x06003F29 1".into()), "{of_palette:?}");
}

#[test]
fn a_dungeon_uses_what_is_in_a_room_but_the_next_room_does_not() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(
        depths(&sandbox, "game --uses cell:0xA9B40101 --type EnvCell,LandBlockInfo"),
        ["cell:0xA9B4FFFE 1"]
    );
    let users = depths(&sandbox, "game --uses 0x0D00F000 0xA9B40000..0xA9B4FFFF");
    let rooms = ["cell:0xA9B40100 1", "cell:0xA9B40101 1", "cell:0xA9B40102 1"];
    assert_eq!(users, [&rooms[..], &["cell:0xA9B4FFFE 2"]].concat());
}

#[test]
fn a_cycle_ends_and_a_damaged_record_is_counted() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| {
        // Two EnumMappers without names, each with the other as its base.
        for (id, base) in [(0x2200_0001_u32, 0x2200_0002_u32), (0x2200_0002, 0x2200_0001)] {
            records.insert(Id(id), [&id.to_le_bytes()[..], &base.to_le_bytes(), &[0, 0]].concat());
        }
        records.get_mut(&Id(0x0200_F000)).unwrap().truncate(9);
    });
    assert_eq!(depths(&sandbox, "game --uses 0x22000001"), ["0x22000002 1"]);
    sandbox.ok("find game --uses 0x06003F29").says(&[TUNNEL, "the references in 1 of"]);
}

#[test]
fn a_division_model_uses_only_the_images_of_its_own_materials() {
    let sandbox = Sandbox::with_sample();
    let library = r#"DIV-VIZ2 TEXTURE (NAME="t") { MAP {"binta"} }
        MATERIAL (NAME="painted") { TEXTURE {"t"} } MATERIAL (NAME="plain") { DIFFUSE {1, 0, 0} }"#;
    sandbox.write("game/VIDEO/MAT/DAY/OWN.VMF", library);
    for material in ["painted", "plain"] {
        let model = format!(
            r#"DIV-VIZ2 OBJECT {{ GEOGROUP (F_MATERIAL="own:{material}") {{
            POLYGON {{ {{0,0,0}} {{1,0,0}} {{0,1,0}} }} }} }}"#
        );
        sandbox.write(&format!("game/VIDEO/GEO/{material}.VGF"), model);
    }
    let models = depths(&sandbox, "game --uses binta --type Geometry");
    assert_eq!(models, ["VIDEO/GEO/TSPHERE.BGF 2", "VIDEO/GEO/painted.VGF 2"]);
    assert_eq!(ids(&sandbox, "game --uses binta --depth 1").len(), 3);
    assert_eq!(
        depths(&sandbox, "game --uses own"),
        ["VIDEO/GEO/painted.VGF 1", "VIDEO/GEO/plain.VGF 1"]
    );
}

#[test]
fn names_are_read_in_every_usual_form() {
    let sandbox = Sandbox::with_sample();
    let utf16 = "\u{FEFF}Name\tID\r\nGolem, grès\t0x0200F000\r\nGuard\t0x0200f000\r\n";
    let texts = [
        "0x0200F000,\"Golem, grès\"\n0x0200F000,Guard",
        "\u{FEFF}sep=;\r\nMy list\r\n\r\nname;id\r\nGolem, grès;200F000\r\n;\r\nGuard;200F000\r\n",
        "# models\n33615872, \"Golem, grès\",Guard\n",
        "wcid,type,name,alias,setup\n7,Creature,\"Golem, grès\",Guard,\"33,615,872\"\n",
        "#|Id|Name|Parent\n1|=\"0200F000\"|Golem, grès|0x02000306\n2|33615872|Guard|0x02000306\n",
        r#"{"0x0200F000": ["Golem, grès", "Guard"]}"#,
        r#"{"names": {"0200F000": "Golem, grès", "0200F000": {"name": "Guard"}}}"#,
        r#"{"Golem, grès": 33615872, "Guard": "0x0200F000"}"#,
        r#"[{"id": 33615872, "type": "Setup", "names": ["Golem, grès", "Guard"]}]"#,
        r#"[["0x0200F000", "Golem, grès"], ["0x0200F000", "Guard"]]"#,
    ];
    let mut forms = Vec::from_iter(texts.map(Vec::from));
    forms.push(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect());
    forms.push(b"0200F000;Golem, gr\xE8s;Guard\r\n".into());
    for form in forms {
        sandbox.write("names", &form);
        let ran = sandbox.ok("--json find game guard --names names");
        let names = ["Guard", "Golem, grès"];
        let expected = json!([{ "id": GOLEM, "type": "Setup", "names": names, "more_names": 0 }]);
        let form = String::from_utf8_lossy(&form);
        assert_eq!((&ran.json()["entries"], ran.stderr.as_str()), (&expected, ""), "{form}");
    }
}

#[test]
fn names_reach_cells_and_division_files_from_several_lists() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("rooms.csv", "2847146240,Old hall\n-1447821055,Old cellar\n");
    sandbox.write("pods.csv", "tsphere.bgf,Old vortex\n");
    let found = ids(&sandbox, "game old --names rooms.csv --names pods.csv");
    assert_eq!(found, ["cell:0xA9B40100", "cell:0xA9B40101", "VIDEO/GEO/TSPHERE.BGF"]);
}

#[test]
fn a_row_that_is_not_understood_is_reported_with_its_line() {
    let sandbox = Sandbox::with_sample();
    let find = |names: &str| {
        sandbox.write("names", names);
        sandbox.run("find game guard --names names")
    };
    find("id,name,type\n\n0x0200F000,Guard\n\n2.00E+13,Door\n0x02000306,,Setup\n0x02001234,Gate\n")
        .exits(0)
        .says(&[
            GOLEM,
            "line 5 has no id (found \"2.00E+13\"; format",
            "line 6 has no name",
            "does not have the id in 1 of the 4 rows",
        ]);
    find("[\n[\"0x0200F000\", \"Guard\"],\n[\"0xZ\", \"Door\"]]")
        .exits(0)
        .says(&["line 3 has no id"]);
    find("0x0200F000,Guard\n0x02000306,\"Tube\n0x02000001,Man\n")
        .exits(2)
        .says(&["line 2 opens a quote"]);
    find("{\"0x0200F000\":\n\"Guard\",}").exits(2).says(&["names", "line 2"]);
    find("Guard\nDoor\n").exits(2).says(&["line 1 has no id"]);
    find("id,name\n").exits(2).says(&["it has no rows"]);
    find("PK\x03\x04\0\0").exits(2).says(&["save it as CSV"]);
}

#[test]
fn an_index_pages_without_names_and_serves_many_threads_at_once() {
    let sandbox = Sandbox::with_sample();
    let source = Source::open(sandbox.path("game"), Options::default()).unwrap();
    let (index, tunnel) = (Index::new(&source), source.asset(TUNNEL).unwrap());
    let mut page = Query::default();
    (page.types, page.skip, page.limit) = (vec!["Setup".into()], 1, Some(2));
    let (found, setups) = (index.find(&page).unwrap(), ids(&sandbox, "game --type Setup"));
    assert_eq!(Vec::from_iter(found.entries.iter().map(|it| it.asset.to_string())), setups[1..3]);
    assert!(found.total == setups.len() && index.type_counts().contains(&("Setup", found.total)));
    assert!(index.names_if_known(&tunnel).is_empty());

    let mut query = Query::default();
    (query.words, query.uses) = (vec!["background".into()], Some("0x06003F29".into()));
    (0..64).into_par_iter().for_each(|_| assert_eq!(index.find(&query).unwrap().total, 1));
    assert_eq!(index.names_if_known(&tunnel), ["UIASSET/portalspace_background"]);
}

#[test]
#[ignore = "needs the reference data in WARPKIT_CONFORMANCE"]
fn the_names_in_the_reference_tables_find_their_tables_and_icons() {
    let sandbox = Sandbox::with_reference("tables");
    let source = Source::open(sandbox.path("tables"), Options::default()).unwrap();
    let index = Index::new(&source);
    let assert_finds = |name: &Value, id: &str| {
        let mut query = Query::default();
        query.words = vec![name.as_str().unwrap().into()];
        let found = index.find(&query).unwrap().entries;
        assert!(found.iter().any(|entry| entry.asset.to_string() == id), "{name} misses {id}");
    };
    for (table, list) in [
        ("0x0E00000E", "spells"),
        ("0x0E00000F", "components"),
        ("0x0E000004", "skills"),
        ("0x0E00001D", "contracts"),
    ] {
        let shown = sandbox.ok(&format!("--json show tables {table}")).json();
        let rows = shown["fields"][list]["pairs"].as_array().unwrap();
        assert!(!rows.is_empty());
        for row in rows {
            assert_finds(&row["value"]["name"], table);
            if let Some(icon) = row["value"]["icon"].as_str()
                && ids(&sandbox, &format!("tables --ids {icon}")) == [icon]
            {
                assert_finds(&row["value"]["name"], icon);
            }
        }
    }
    let mut texts = 0;
    for table in ids(&sandbox, "tables --type StringTable") {
        let id = table.parse::<warpkit_dat::Key>().unwrap().id();
        let strings = source.reader().strings(id, warpkit_import::Referrer::User).unwrap();
        for string in strings["strings"].as_object().unwrap().values() {
            if let (Some(piece), None) = (string["pieces"].get(0), string.get("table")) {
                assert_finds(piece, &table);
                texts += 1;
            }
        }
    }
    assert!(texts > 0);
}
