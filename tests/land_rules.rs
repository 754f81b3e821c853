//! The ground, its textures and its scenery, against what other implementations give.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use warpkit_import::{Area, Asset, Options, Source, sha256};
use warpkit_scene::land::Land;

use crate::harness::Sandbox;

const POSITION: f64 = 1e-3;
const UNIT: f64 = 1e-5;

struct Reference {
    source: Source,
    expected: Value,
    sandbox: Sandbox,
}

impl Reference {
    fn open() -> Self {
        let sandbox = Sandbox::with_reference("world");
        let source = Source::open(sandbox.path("world"), Options::default()).unwrap();
        Self { source, expected: sandbox.json("world/expected.json"), sandbox }
    }

    fn blocks(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.expected["landblocks"].as_object().unwrap().iter()
    }

    fn land(&self, name: &str) -> Land {
        self.source.reader().land(&area(&self.source, name)).unwrap()
    }
}

fn area(source: &Source, name: &str) -> Area {
    let Ok(Asset::Land(area)) = source.asset(&format!("land:{name}")) else { panic!("{name}") };
    area
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn is_near(found: &[f64], expected: &Value, tolerance: f64) -> bool {
    let expected = numbers(expected);
    found.len() == expected.len()
        && found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance)
}

/// A quaternion and its negative are the same rotation.
fn is_same_rotation(found: &[f64], expected: &Value) -> bool {
    let negative = Vec::from_iter(found.iter().map(|part| -part));
    is_near(found, expected, UNIT) || is_near(&negative, expected, UNIT)
}

fn in_games_axes([x, y, z]: [f64; 3]) -> [f64; 3] {
    [-x, z, y]
}

fn digits(id: &Value) -> String {
    format!("{:08X}", id.as_u64().unwrap())
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn show_gives_the_reference_ground_and_scenery() {
    let reference = Reference::open();
    let (mut blocks, mut placed) = (0, 0);
    for (id, expected) in reference.blocks() {
        let shown = reference.sandbox.ok(&format!("show world land:{id} --json")).json();
        let found = &shown["blocks"][0];
        assert_eq!(found["id"], id.as_str());
        assert!(is_near(&numbers(&found["heights"]), &expected["heights"], POSITION), "{id}");
        for key in ["split", "water", "pcodes", "building_cells"] {
            assert_eq!(found[key], expected[key], "{key} of {id}");
        }
        let dropped = expected["scenery_dropped"].as_object().unwrap().iter();
        let dropped = dropped.map(|(reason, count)| (reason.replace(": ", "_of_"), count.clone()));
        assert_eq!(found["scenery_dropped"], Value::from_iter(dropped), "{id}");
        let [found, expected] = [found, expected].map(|it| it["scenery"].as_array().unwrap());
        assert_eq!(found.len(), expected.len(), "{id}");
        for (found, expected) in found.iter().zip(expected) {
            let is_same = is_near(&numbers(&found["origin"]), &expected["origin"], POSITION)
                && is_near(&numbers(&found["scale"]), &expected["scale"], UNIT)
                && is_same_rotation(&numbers(&found["orientation"]), &expected["orientation"])
                && ["object", "scene"]
                    .iter()
                    .all(|it| found[it] == format!("0x{}", digits(&expected[it])))
                && ["vertex", "index"].iter().all(|key| found[key] == expected[key]);
            assert!(is_same, "{id}: found {found}, expected {expected}");
            placed += 1;
        }
        blocks += 1;
    }
    assert_eq!((blocks, placed), (12, 622));
    reference.sandbox.ok("show world land:all").says(&["12 blocks", "has only the ground"]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn imported_land_has_the_reference_normals_samples_and_placements() {
    let reference = Reference::open();
    let (mut samples, mut placed) = (0, 0);
    for (id, expected) in reference.blocks() {
        let land = reference.land(id);
        let survey = reference.source.reader().survey_land(&area(&reference.source, id)).unwrap();
        let ground = &land.blocks[0].ground;
        let normals = ground.normals().map(|normal| in_games_axes(normal.map(f64::from)));
        assert!(is_near(normals.as_flattened(), &expected["normals"], UNIT), "{id}");
        let codes =
            ground.tiles.map(|tile| format!("0x{:08X}", land.tiles.recipes[tile as usize].code));
        assert_eq!(json!(codes[..]), expected["pcodes"]);
        for sample in expected["samples"].as_array().unwrap() {
            let [x, y] = numbers(&sample["at"]).try_into().unwrap();
            let is_same = is_near(&[land.height_at(-x, y).unwrap()], &sample["z"], POSITION)
                && is_near(&in_games_axes(ground.normal_at(x, y)), &sample["normal"], UNIT)
                && sample["on_road"] == survey.blocks[0].is_on_road([x, y]);
            assert!(is_same, "{id}: {sample}");
            samples += 1;
        }
        let scenery = land.blocks[0].placements.iter();
        let scenery = scenery.filter(|it| it.role == warpkit_scene::land::Role::Scenery);
        for (found, expected) in scenery.zip(expected["scenery"].as_array().unwrap()) {
            let origin = in_games_axes(found.transform.translation.map(f64::from));
            let [axis @ .., w] = found.transform.rotation.map(f64::from);
            let [x, y, z] = in_games_axes(axis);
            let is_same = land.models[found.model].name == digits(&expected["object"])
                && is_near(&origin, &expected["origin"], POSITION)
                && is_same_rotation(&[w, x, y, z], &expected["orientation"])
                && is_near(&[found.transform.scale[1].into()], &expected["scale"], UNIT);
            assert!(is_same, "{id}: found {found:?}, expected {expected}");
            placed += 1;
        }
    }
    assert_eq!((samples, placed), (480, 622));
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn tiles_have_the_reference_layers_and_texels() {
    let reference = Reference::open();
    let tiles = reference.land("all").tiles;
    let id_of = |image| u32::from_str_radix(tiles.image_name(image), 16).unwrap();
    let mut codes = BTreeSet::new();
    for (index, recipe) in tiles.recipes.iter().enumerate() {
        let overlays = Vec::from_iter(recipe.overlays.iter().map(|overlay| {
            let (texture, tiling) = (id_of(overlay.layer.image), overlay.layer.tiling);
            let (mask, turns) = (id_of(overlay.mask), overlay.turns);
            json!({ "texture": texture, "tiling": tiling, "mask": mask, "turns": turns })
        }));
        let tile = tiles.merge(index, tiles.full_size);
        let rgb = Vec::from_iter(tile.pixels().iter().flat_map(|&[rgb @ .., _]| rgb));
        let found = json!({
            "texture": id_of(recipe.base.image),
            "tiling": recipe.base.tiling,
            "overlays": overlays,
            "rgb8_sha256": sha256(&rgb),
        });
        let code = format!("0x{:08X}", recipe.code);
        assert_eq!(found, reference.expected["layers"][&code], "{code}");
        codes.insert(code);
    }
    assert_eq!([codes.len(), reference.expected["layers"].as_object().unwrap().len()], [369; 2]);

    let (land, patchwork) =
        (reference.land("FEFE"), reference.sandbox.image("world/patchwork.png"));
    let merged = land.blocks[0].ground.tiles.map(|tile| land.tiles.merge(tile as usize, 128));
    let ours = warpkit_scene::Image::from_fn(1024, 1024, |x, y| {
        merged[(x / 128 * 8 + 7 - y / 128) as usize].pixel(x % 128, y % 128)
    });
    assert!(ours == patchwork);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn a_slice_gives_the_same_land_from_the_same_records() {
    let Reference { source, sandbox, .. } = Reference::open();
    for name in ["7C94+1", "7B93", "all"] {
        sandbox.ok(&format!("slice world land:{name} -o slice"));
        sandbox.ok("verify slice").says(&["0 corrupt"]);
        let slice = Source::open(sandbox.path("slice"), Options::default()).unwrap();
        let [whole, part] = [&source, &slice].map(|source| {
            let mut reader = source.reader();
            let land = format!("{:?}", reader.land(&area(source, name)).unwrap());
            (sha256(land.as_bytes()), reader.provenance().clone(), reader.take_notes())
        });
        assert_eq!(whole, part, "{name}");
    }
}
