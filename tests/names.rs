//! Numbers are shown with their names, and clips and groups can be asked for by name.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use warpkit_dat::records::{
    EnumIdMap, EnumMapper, MotionTable, Pair, PhysicsScriptTable, RecordType, RenderSurface,
    Surface, Text,
};
use warpkit_dat::{ArchiveKind, ArchiveWriter, Id, PixelFormat};

use crate::harness::Sandbox;

const MOTIONS: &str = "show game 0x0900F000";
const MAPPER: Id = Id(0x2200_0001);
const BASE: Id = Id(0x2200_0002);

fn names(sandbox: &Sandbox, asset: &str) -> Value {
    sandbox.ok(&format!("show game {asset} --json")).json()["names"].clone()
}

fn add_to_map(map: &mut EnumIdMap, key: u32, name: &str, id: Id) {
    map.ids.pairs.push(Pair { key, value: id });
    map.names.pairs.push(Pair { key, value: Text(name.into()) });
}

/// Gives the sample its own names for two motions, in two mappers that are each other's base.
fn add_motion_names(sandbox: &Sandbox) {
    let mut group = EnumIdMap { id: Id(0x2500_0001), ..EnumIdMap::default() };
    add_to_map(&mut group, 5, "MOTIONCOMMAND", MAPPER);
    sandbox.edit_record(0x2500_0000, |master| add_to_map(master, 1, "EnumMapper", group.id));
    sandbox.edit_archive(|records| {
        records.insert(group.id, group.encode().unwrap());
        let own = [(0x4500_0005, "Stroll"), (0x8000_003D, "")];
        let inherited = [(0x4500_0005, "Hidden"), (0x4100_0003, "Idle")];
        for (id, base, rows) in [(MAPPER, BASE, own), (BASE, MAPPER, inherited)] {
            let mut mapper = EnumMapper { id, base, ..EnumMapper::default() };
            for (key, name) in rows {
                mapper.names.pairs.push(Pair { key, value: Text(name.into()) });
            }
            records.insert(id, mapper.encode().unwrap());
        }
    });
}

/// The name and the readable name of each of the golem's clips.
fn exported_clips(sandbox: &Sandbox) -> Value {
    sandbox.ok("extract game 0x0200F000 -o out");
    let file = sandbox.files("out").into_keys().find(|name| name.ends_with(".glb")).unwrap();
    let document = sandbox.glb(&format!("out/{file}"));
    let clips = document["animations"].as_array().unwrap().iter();
    clips
        .map(|clip| (clip["name"].as_str().unwrap(), clip["extras"]["readable_name"].clone()))
        .collect()
}

#[test]
fn text_has_names_beside_the_numbers_and_json_keeps_its_numbers() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok(MOTIONS).says(&[
        "  default_style: 2147483709 (NonCombat)\n",
        r#"[{"key":2147483709 (NonCombat),"value":1090519043 (Ready)}]"#,
        "key: 3997701 (NonCombat_WalkForward)\n",
        "key: 1090519043 (Ready)\n",
    ]);
    let shown = sandbox.ok(&format!("{MOTIONS} --json")).json();
    assert_eq!(shown["fields"].pointer("/cycles/1/key"), Some(&json!(0x003D_0003)));
    assert_eq!(shown["names"]["/cycles/1/key"], "NonCombat_Ready");
    sandbox.ok("show game 0x2000004B").says(&["106 (UI_EnterPortal)"]);
    assert_eq!(names(&sandbox, "0x06004D8C"), json!({ "/format": "INDEX16" }));
}

#[test]
fn a_spell_components_gesture_is_a_motion() {
    let sandbox = Sandbox::with_sample();
    // One component, whose texts are empty and whose only other value is its gesture.
    let words: [u32; 11] = [0x0E00_000F, 0x0001_0001, 1, 0, 0, 0, 0, 0x4000_0031, 0, 0, 0];
    let bytes = words.map(u32::to_le_bytes).concat();
    sandbox.edit_archive(|records| drop(records.insert(Id(words[0]), bytes)));
    sandbox.ok("show game 0x0E00000F").says(&["1073741873 (MagicHeal)"]);
}

#[test]
fn an_unknown_value_or_flag_stays_a_number() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x0900_F000, |table: &mut MotionTable| {
        // Only the class differs from that of NonCombat.
        table.default_style = 0x9000_003D;
        table.cycles[0].key = 0x003D_7777;
        table.cycles[1].key = 0x7777_7777;
        table.links[0].key = 0x003C_0000;
        table.links[0].value[0].key = 0x1000_019A;
    });
    let found = names(&sandbox, "0x0900F000");
    assert_eq!(found["/cycles/0/key"], "NonCombat_0x7777");
    assert_eq!(found["/links/0/key"], "HandCombat_Any");
    assert_eq!(found["/links/0/value/0/key"], "OffhandPunchSlowLow");
    assert_eq!((found.get("/default_style"), found.get("/cycles/1/key")), (None, None));

    sandbox.edit_record(0x0800_0C31, |surface: &mut Surface| surface.flags = 0x8001_000A);
    assert_eq!(
        names(&sandbox, "0x08000C31")["/flags"],
        "Base1Image | Additive | Perspective | 0x8"
    );

    let effects = [0x75, 0xAD, 0xAE].map(|key| Pair { key, value: Vec::new().into() });
    let table = PhysicsScriptTable { id: Id(0x3400_0001), effects: effects.to_vec().into() };
    sandbox.edit_archive(|records| drop(records.insert(table.id, table.encode().unwrap())));
    assert_eq!(
        names(&sandbox, "0x34000001"),
        json!({ "/effects/0/key": "UnHide", "/effects/1/key": "DirtyFightingDamageOverTime" })
    );
}

#[test]
fn the_archives_own_names_come_first_and_a_damaged_map_fails_nothing() {
    let sandbox = Sandbox::with_sample();
    add_motion_names(&sandbox);
    sandbox.ok(MOTIONS).says(&["(NonCombat_Stroll)", "(Idle)"]);
    assert_eq!(exported_clips(&sandbox)["cycle_003D0005"], "NonCombat_Stroll");
    let cut_short = |id| sandbox.edit_archive(|records| records.get_mut(&id).unwrap().truncate(9));
    cut_short(BASE);
    sandbox.ok(MOTIONS).says(&["(NonCombat_Stroll)", "(Ready)"]);
    cut_short(Id(0x2500_0000));
    sandbox.ok(MOTIONS).says(&["(NonCombat_WalkForward)"]);
    assert_eq!(exported_clips(&sandbox)["cycle_003D0005"], "NonCombat_WalkForward");
}

#[test]
fn a_slice_gives_the_same_readable_names() {
    let sandbox = Sandbox::with_sample();
    add_motion_names(&sandbox);
    sandbox.ok("slice game 0x0200F000 -o small");
    sandbox.ok("extract game 0x0200F000 -o whole");
    sandbox.ok("extract small 0x0200F000 -o sliced");
    assert!(sandbox.files("whole") == sandbox.files("sliced"));
}

#[test]
fn looking_names_up_adds_nothing_to_a_models_sources() {
    let sandbox = Sandbox::with_sample();
    add_motion_names(&sandbox);
    let config = r#"version = 1
output = "built"
sources.game.path = "game"
asset = [{ name = "golem", source = "game", asset = "0x0200F000" }]
"#;
    sandbox.write("warpkit.toml", config);
    sandbox.ok("build");
    let manifest = String::from_utf8(sandbox.read("built/manifest.json")).unwrap();
    assert!(manifest.contains("0x0900F000"), "{manifest}");
    assert!(!manifest.contains("0x2200") && !manifest.contains("0x2500"), "{manifest}");
}

#[test]
fn a_clip_keeps_its_name_and_can_be_chosen_by_a_readable_one() {
    let sandbox = Sandbox::with_sample();
    let clips = exported_clips(&sandbox);
    assert_eq!(clips["cycle_003D0003"], "NonCombat_Ready");
    assert_eq!(clips["link_003D0005_41000003"], "NonCombat_WalkForward_to_Ready");
    let golem = "game 0x0200F000 --size 48x48 --set time=0.2 --set clip=";
    let draw = |clip| sandbox.render(&format!("{golem}{clip}"));
    let (walking, link) = (draw("cycle_003D0005"), draw("link_003D0005_41000003"));
    assert!(walking != link && walking != draw("Ready"));
    assert!(walking == draw("noncombat_walkforward") && walking == draw("WALKFORWARD"));
    assert!(link == draw("WalkForward_to_Ready"));
    let ran = sandbox.run(&format!("render {golem}walk -o none.png")).exits(2);
    ran.says(&["clips: cycle_003D0005 (NonCombat_WalkForward), link_", "(NonCombat_Ready)"]);
}

#[test]
fn resolve_lists_a_group_under_names_that_it_accepts() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x2500_0010, |map: &mut EnumIdMap| {
        add_to_map(map, 0, "Undef", Id(0));
        add_to_map(map, 9, "uisoundtable", Id(0x0A00_0246));
        map.internal_ids.pairs.push(Pair { key: 16, value: Id(0x0A00_0245) });
    });
    let expected = json!({
        "0x9": "0x0A000246",
        "0x10": "0x0A000245",
        "portalspace_background": "0x02000306",
        "portalspace_animation": "0x030005AC",
        "UISoundTable": "0x2000004B",
    });
    assert_eq!(sandbox.ok("resolve game uiasset --json").json(), json!({ "uiasset": expected }));
    for (name, id) in expected.as_object().unwrap() {
        sandbox.ok(&format!("resolve game UIASSET/{name}")).says(&[id.as_str().unwrap()]);
    }
    sandbox.ok("resolve game 7").says(&["7/portalspace_background 0x02000306  Setup"]);
    sandbox.run("resolve game UIASET").exits(2).says(&["Did you mean `UIASSET`?"]);
}

fn listed(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let listing = sandbox.ok("ls game --json").json();
    let entries = listing["entries"].as_array().unwrap().iter();
    entries.map(|entry| (entry["id"].as_str().unwrap().into(), entry.clone())).collect()
}

#[test]
fn ls_describes_images_and_sounds_and_passes_over_corrupt_ones() {
    let sandbox = Sandbox::with_sample();
    let entries = listed(&sandbox);
    for id in ["0x06004D8C", "VIDEO/TEX/BINTA.VTX"] {
        let fields = &sandbox.ok(&format!("show game {id} --json")).json()["fields"];
        for side in ["width", "height"] {
            assert_eq!(entries[id][side].as_u64().unwrap(), fields[side]);
        }
    }
    let wave = &sandbox.ok("show game 0x0A000246 --json").json()["fields"];
    let seconds = wave["data"]["length"].as_f64().unwrap()
        / wave["header"]["bytes_per_second"].as_f64().unwrap();
    assert_eq!(entries["0x0A000246"]["seconds"], seconds);
    sandbox.ok("ls game").says(&[&format!("{seconds:.3} s PCM\n"), " INDEX16\n", " RGB\n"]);

    sandbox.edit_record(0x0600_3F2A, |image: &mut RenderSurface| image.format = PixelFormat::JPEG);
    sandbox.edit_archive(|records| {
        records.get_mut(&Id(0x0600_4D8C)).unwrap().truncate(7);
        records.get_mut(&Id(0x0A00_0246)).unwrap().truncate(100);
    });
    sandbox.write("game/VIDEO/TEX/BINTA.VTX", "DIV-VTX2");
    let entries = listed(&sandbox);
    for id in ["0x06003F2A", "0x06004D8C", "0x0A000246", "VIDEO/TEX/BINTA.VTX"] {
        assert_eq!(entries[id].get("format"), None, "{id}");
    }
}

#[test]
fn an_absent_id_that_a_cell_has_suggests_the_cell() {
    let sandbox = Sandbox::with_sample();
    // These look like a GfxObj, a record of the language archive and a record that is not drawn.
    let ids = [0x0100_0100, 0x2101_0100, 0x7D64_010D].map(Id);
    let mut cells =
        ArchiveWriter::new(std::io::Cursor::new(Vec::new()), ArchiveKind::Cell).unwrap();
    for id in ids {
        cells.add(id, b"room").unwrap();
    }
    sandbox.write("game/client_cell_1.dat", cells.finish().unwrap().into_inner());
    for id in ids {
        for (command, status) in [("show", 2), ("render -o a.png", 2)] {
            sandbox
                .run(&format!("{command} game {id}"))
                .exits(status)
                .says(&[&format!("`cell:{id}`")]);
        }
    }
    sandbox.run("extract game 0x01000100 -o out").exits(1).says(&["`cell:0x01000100`"]);
    sandbox.run("show game 0x01000100").says(&["is absent. To name the cell"]);
    assert!(!sandbox.run("show game 0x01000101").exits(2).stderr.contains("cell:"));
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn the_reference_records_have_names_and_the_jpegs_have_sizes() {
    let cases: [(&str, &str, &[&str]); 8] = [
        ("dat", "Animation", &["/flags", "/direction", "/sound_type"]),
        ("dat", "Setup", &["/flags", "/key"]),
        ("dat", "GfxObj", &["/flags", "/stippling", "/sides"]),
        ("dat", "EnvCell", &["/flags"]),
        ("dat", "PhysicsScript", &["/direction"]),
        ("world", "Region", &["/sound_type"]),
        ("tables", "CombatTable", &["/stance", "/motion"]),
        ("tables", "SpellTable", &["/school", "/flags", "/caster_effect", "/target_effect"]),
    ];
    for (folder, kind, fields) in cases {
        let sandbox = Sandbox::with_reference(folder);
        let mut named = Vec::new();
        let listing = sandbox.ok(&format!("ls {folder} --type {kind} --json")).json();
        for entry in listing["entries"].as_array().unwrap().iter().take(10) {
            let id = entry["id"].as_str().unwrap();
            let shown = sandbox.ok(&format!("show {folder} {id} --json")).json();
            named.extend(shown["names"].as_object().unwrap().keys().cloned());
        }
        for field in fields {
            assert!(named.iter().any(|pointer| pointer.ends_with(field)), "{kind} {field}");
        }
    }

    let sandbox = Sandbox::with_reference("dat");
    let listing = sandbox.ok("ls dat --type RenderSurface --json").json();
    let entries = listing["entries"].as_array().unwrap().iter();
    let jpegs = Vec::from_iter(entries.filter(|entry| entry["format"] == "CUSTOM_RAW_JPEG"));
    assert!(!jpegs.is_empty());
    for entry in jpegs {
        let image =
            sandbox.image(&format!("dat/decoded/{}.png", &entry["id"].as_str().unwrap()[2..]));
        assert_eq!(json!(image.size()), json!([entry["width"], entry["height"]]));
    }
}
