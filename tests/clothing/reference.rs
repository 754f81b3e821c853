//! Every case of the reference data's `dress.json`.

use std::collections::BTreeSet;

use serde_json::Value;
use warpkit_dat::records::RecordType;
use warpkit_dat::records::Surface;
use warpkit_dat::{Id, Key};
use warpkit_import::{Referrer, Source, sha256};
use warpkit_scene::Scene;

use super::{character, dress, materials_of, open};
use crate::harness::Sandbox;

fn id(value: &Value) -> Id {
    value.as_str().unwrap().parse::<Key>().unwrap().id()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Returns the number of images that were compared.
fn compare(source: &Source, scene: &Scene, case: &Value) -> usize {
    assert_eq!(scene.name, format!("{:08X}", id(&case["setup"]).0));
    let parts = list(&case["parts"]);
    assert_eq!(
        scene.nodes.iter().filter(|node| node.name.starts_with("part_")).count(),
        parts.len()
    );
    let mut images = 0;
    for (index, part) in parts.iter().enumerate() {
        assert_eq!(scene.nodes[index + 1].extras["gfx_obj"], part["gfxobj"], "{case}");
        let (materials, surfaces) = (materials_of(scene, index), list(&part["surfaces"]));
        let found: BTreeSet<Id> = materials.iter().map(|it| id(&it.extras["surface"])).collect();
        assert_eq!(found, surfaces.iter().map(|it| id(&it["surface"])).collect(), "{case}");
        for surface in surfaces {
            let material =
                materials.iter().find(|it| it.extras["surface"] == surface["surface"]).unwrap();
            let stored = id(&surface["surface"]);
            let bytes = source.dats().bytes(stored.into(), Referrer::User).unwrap();
            let own = Surface::decode(stored, &bytes).unwrap().texture;
            let texture = material.extras.get("swapped_texture").map_or(own, id);
            assert_eq!(texture, id(&surface["texture"]), "part {index} of {case}");
            let image = &scene.textures[material.texture.unwrap()].image;
            assert_eq!(
                sha256(image.pixels().as_flattened()),
                surface["rgba8_sha256"],
                "part {index} of {case}"
            );
            images += 1;
        }
        let dyed =
            Vec::from_iter(materials.iter().filter_map(|it| it.extras.get("dyed_palette_sha256")));
        assert_eq!(!dyed.is_empty(), part["dyed"], "part {index} of {case}");
        assert!(dyed.iter().all(|&hash| *hash == case["palette"]["rgba8_sha256"]), "{case}");
    }
    if parts.iter().all(|part| part["dyed"] == false) && !case["base_palette"].is_null() {
        let base = source.reader().palette(id(&case["base_palette"]), Referrer::User).unwrap();
        assert_eq!(sha256(base.as_flattened()), case["palette"]["rgba8_sha256"], "{case}");
    }
    images
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_outfit_has_the_reference_swaps_palette_and_pixels() {
    let sandbox = Sandbox::with_reference("tables");
    let (source, expected) = (open(&sandbox, "tables"), sandbox.json("tables/dress.json"));
    assert_eq!(list(&expected["clothing"]).len(), 14);
    for case in list(&expected["clothing"]) {
        let worn = list(&case["garments"]);
        let colours =
            Vec::from_iter(worn.iter().map(|it| format!("{}:{}", it["template"], it["shade"])));
        let tables = worn.iter().map(|it| id(&it["table"]));
        let garments = Vec::from_iter(tables.zip(colours.iter().map(String::as_str)));
        let scene = dress(&source, id(&case["setup"]), &garments, Some(id(&case["base_palette"])));
        assert!(compare(&source, &scene, case) > 0);
    }
}

fn name_of(case: &Value) -> String {
    let choice = |key: &str, values: &[&Value]| match values[0] {
        Value::Null => format!(",{key}=none"),
        _ => format!(",{key}={}", Vec::from_iter(values.iter().map(ToString::to_string)).join(":")),
    };
    let mut name = format!("character:{}/{}", case["heritage"], case["sex"]);
    for key in ["hair_style", "eyes", "nose", "mouth", "eye_colour"] {
        name += &choice(key, &[&case[key]]);
    }
    name += &choice("skin", &[&case["skin_shade"]]);
    name += &choice("hair_color", &[&case["hair_colour"], &case["hair_shade"]]);
    for key in ["headgear", "trousers", "shirt", "footwear"] {
        name += &choice(key, &["style", "template", "shade"].map(|field| &case[key][field]));
    }
    name
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn every_character_has_the_reference_swaps_palette_and_pixels() {
    let sandbox = Sandbox::with_reference("tables");
    let (source, expected) = (open(&sandbox, "tables"), sandbox.json("tables/dress.json"));
    assert_eq!(list(&expected["chargen"]).len(), 4);
    for case in list(&expected["chargen"]) {
        assert!(compare(&source, &character(&source, &name_of(case), Some(&[])), case) > 0);
    }
}
