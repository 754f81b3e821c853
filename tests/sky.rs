//! The sky, the daylight, and rooms that are lit by their own lamps.

use serde_json::{Value, json};
use warpkit_dat::records::{Color, EnvCell, Environment, Light, Pair, RecordType, Setup};
use warpkit_dat::{Id, Key};
use warpkit_import::{Asset, Options, Referrer, Source};
use warpkit_scene::Scene;
use warpkit_scene::land::Land;

use crate::dungeons::edit_cells;
use crate::harness::{Sandbox, folder_from};

const DUNGEON: &str = "cell:0xA9B4FFFE";
const EXPORTED: &str = "LandBlockInfo/A9B4FFFE.glb";
const TOLERANCE: f64 = 0.001;

/// The reference world, and the values that are expected of it.
fn reference() -> (Source, Value) {
    let folder = folder_from("WARPKIT_CONFORMANCE").join("world");
    let expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap());
    (Source::open(folder, Options::default()).unwrap(), expected.unwrap())
}

fn land(source: &Source, name: &str) -> Land {
    let Asset::Land(area) = source.asset(name).unwrap() else { panic!("{name} is not land") };
    source.reader().land(&area).unwrap()
}

fn record<T: RecordType>(source: &Source, key: Key) -> T {
    T::decode(key.id(), &source.dats().bytes(key, Referrer::User).unwrap()).unwrap()
}

/// Swaps a vector between a scene's axes and the game's, in either direction.
fn other_axes([x, y, z]: [f64; 3]) -> [f64; 3] {
    [-x, z, y]
}

fn bytes(color: [f64; 3]) -> [f64; 3] {
    color.map(|channel| (channel * 255.0).round())
}

/// Asserts that two values have the same shape, and that their numbers are close.
#[track_caller]
fn assert_close(found: &Value, expected: &Value, tolerance: f64, path: &str) {
    match (found, expected) {
        (Value::Array(found), Value::Array(expected)) => {
            assert_eq!(found.len(), expected.len(), "{path}");
            for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
                assert_close(found, expected, tolerance, &format!("{path}/{index}"));
            }
        }
        (Value::Object(found), Value::Object(expected)) => {
            assert_eq!(found.len(), expected.len(), "{path}");
            for (name, expected) in expected {
                let tolerance = if name.ends_with("colour") { 1.0 } else { tolerance };
                assert_close(&found[name], expected, tolerance, &format!("{path}/{name}"));
            }
        }
        (Value::Number(found), Value::Number(expected)) => {
            let difference = found.as_f64().unwrap() - expected.as_f64().unwrap();
            assert!(difference.abs() <= tolerance, "{path}: found {found}, expected {expected}");
        }
        _ => assert_eq!(found, expected, "{path}"),
    }
}

/// Returns the cases in a list, of which there must be this many.
fn cases(list: &Value, count: usize) -> &[Value] {
    assert_eq!(list.as_array().unwrap().len(), count);
    list.as_array().unwrap()
}

fn moment(case: &Value) -> (usize, f64) {
    (case["day_group"].as_u64().unwrap() as usize, case["t"].as_f64().unwrap())
}

#[test]
#[ignore = "needs the reference data"]
fn the_calendar_agrees_with_the_reference() {
    let (source, expected) = reference();
    let sky = land(&source, "land:all").sky;
    for case in cases(&expected["clock"], 8) {
        let date = sky.date(case["clock"].as_f64().unwrap());
        let found = json!({
            "clock": case["clock"], "year": date.year, "day": date.day, "t": date.time_of_day,
            "day_group": date.day_group,
        });
        assert_close(&found, case, 1e-6, "clock");
    }
    assert!(sky.daylight(0, 0.5).objects.is_empty(), "the whole world has no models");
}

#[test]
#[ignore = "needs the reference data"]
fn the_sky_agrees_with_the_reference() {
    let (source, expected) = reference();
    let land = land(&source, "land:7C94");
    let mut object_count = 0;
    for case in cases(&expected["sky"], 24) {
        let (day_group, time) = moment(case);
        let light = land.sky.daylight(day_group, time);
        let objects = Vec::from_iter(light.objects.iter().map(|object| {
            let id = u32::from_str_radix(&land.models[object.model].name, 16).unwrap();
            json!({
                "index": object.index, "object": id, "heading": object.heading,
                "angle": object.angle, "translucency": object.translucency,
                "luminosity": object.luminosity, "diffuse": object.diffuse,
            })
        }));
        object_count += objects.len();
        let fog = (light.fog)
            .map(|fog| json!({ "near": fog.near, "far": fog.far, "colour": bytes(fog.color) }));
        let found = json!({
            "day_group": day_group, "t": time, "sun": other_axes(light.sun),
            "sun_colour": bytes(light.sun_color), "ambient": light.ambient,
            "ambient_colour": bytes(light.ambient_color), "object_ambient": light.object_ambient,
            "fog": fog, "objects": objects,
        });
        assert_close(&found, case, TOLERANCE, &format!("day {day_group} at {time}"));
    }
    assert_eq!(object_count, 68);
}

#[test]
#[ignore = "needs the reference data"]
fn the_light_on_the_ground_agrees_with_the_reference() {
    let (source, expected) = reference();
    for case in cases(&expected["land_light"], 3) {
        let block = case["landblock"].as_str().unwrap();
        let (land, (day_group, time)) =
            (land(&source, &format!("land:{}", &block[2..6])), moment(case));
        let light = land.sky.daylight(day_group, time);
        let found = land.blocks[0].ground.normals().map(|normal| light.on_ground(normal));
        assert_eq!(found.len(), 81);
        assert_close(&json!(found[..]), &case["rgb"], 1.0, &format!("day {day_group} at {time}"));
    }
}

/// Returns a room's own lamps, and the light that is baked into each stored vertex of its shape.
fn light_of_room(source: &Source, scene: &Scene, index: usize) -> Value {
    let (room, pose) = (&scene.rooms[index], scene.world_matrices(None));
    let id = Id(u32::from_str_radix(&scene.nodes[room.node].name, 16).unwrap());
    let own_lights = room.lamps.iter().map(|lamp| lamp.shining(&pose)).map(|lamp| {
        json!({
            "at": other_axes(lamp.position.into()), "colour": bytes(lamp.color.into()),
            "intensity": lamp.intensity, "falloff": lamp.falloff,
        })
    });
    let cell: EnvCell = record(source, Key::Cell(id));
    let environment: Environment = record(source, cell.environment_id().into());
    let (lamps, place) = (scene.lamps_around(index, &pose), pose[room.node]);
    let vertices = environment.shapes.lookup(cell.shape.into()).unwrap().vertices.vertices.iter();
    let baked = vertices.map(|vertex| {
        let point = place.transform_point3(other_axes(vertex.position.map(f64::from)).into());
        let normal = place.transform_vector3(other_axes(vertex.normal.map(f64::from)).into());
        [0, 1, 2]
            .map(|at| lamps.iter().map(|it| it.on_wall(point, normal)[at]).sum::<f64>().min(1.0))
    });
    json!({ "own_lights": Vec::from_iter(own_lights), "vertex_rgb": Vec::from_iter(baked) })
}

#[test]
#[ignore = "needs the reference data"]
fn the_light_in_rooms_agrees_with_the_reference() {
    let (source, expected) = reference();
    let dungeon = source.reader().model(Key::Cell(Id(0x0150_FFFE)), None, Referrer::User).unwrap();
    let mut found = serde_json::Map::new();
    for (scene, is_open) in [(dungeon, false), (land(&source, "land:7C94").scene, true)] {
        for (index, room) in scene.rooms.iter().enumerate() {
            assert_eq!(room.is_open_to_outside, is_open);
            let name = format!("0x{}", scene.nodes[room.node].name);
            found.insert(name, light_of_room(&source, &scene, index));
        }
    }
    assert_eq!(found.len(), 8);
    assert_close(&found.into(), &expected["cell_light"], TOLERANCE, "cell_light");
}

#[test]
#[ignore = "needs the reference data"]
fn rooms_belong_to_the_node_of_their_block() {
    let land = land(&reference().0, "land:7B93+1");
    assert_eq!(land.scene.rooms.len(), 4);
    for room in &land.scene.rooms {
        for &node in room.objects.iter().chain([&room.node]) {
            assert_eq!(land.blocks[land.scene.nodes[node].parent.unwrap()].place, [0x7C, 0x94]);
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn a_building_goes_without_a_room_that_is_missing() {
    let sandbox = Sandbox::empty();
    sandbox.copy_in(&folder_from("WARPKIT_CONFORMANCE").join("world"), "game");
    edit_cells(&sandbox, |records| drop(records.remove(&Id(0x7C94_0101))));
    let source = Source::open(sandbox.path("game"), Options::default()).unwrap();
    let rooms = land(&source, "land:7C94").scene.rooms;
    assert_eq!(Vec::from_iter(rooms.iter().map(|room| room.visible.len())), [0, 1, 1]);
    let notes = source.take_notes().join("\n");
    assert!(notes.contains("the room cell:0x7C940101 is left out of land:7C94"), "{notes}");
}

#[test]
#[ignore = "needs the reference data, and the Khronos validator in WARPKIT_NODE_MODULES"]
fn exported_lamps_pass_the_khronos_validator() {
    let sandbox = Sandbox::with_reference("world");
    sandbox.ok("extract world cell:0x0150FFFE cell:0x01500102 --set room_light=on -o out");
    let files = ["out/LandBlockInfo/0150FFFE.glb", "out/EnvCell/01500102.glb"];
    assert_eq!(files.map(|file| lights(&sandbox.glb(file)).len()), [4, 2]);
    sandbox.node("validate_gltf.js", &files).exits(0).says(&["validated 2"]);
}

fn lights(gltf: &Value) -> Vec<Value> {
    gltf["extensions"]["KHR_lights_punctual"]["lights"].as_array().cloned().unwrap_or_default()
}

/// Returns the sample, with a red lamp 2 m above the golem that stands in its dungeon.
fn sample_with_a_lamp() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    let mut value =
        Light { color: Color(0xFFFF_0000), intensity: 100.0, falloff: 10.0, ..Light::default() };
    value.frame.origin = [0.0, 0.0, 2.0];
    sandbox.edit_record(0x0200_F000, |golem: &mut Setup| {
        golem.lights = vec![Pair { key: 0, value }].into();
    });
    sandbox
}

#[test]
fn lamps_are_exported_only_on_request() {
    let sandbox = sample_with_a_lamp();
    sandbox.ok(&format!("extract game {DUNGEON} -o plain"));
    assert!(lights(&sandbox.glb(&format!("plain/{EXPORTED}"))).is_empty());
    sandbox.ok(&format!("extract game {DUNGEON} --set room_light=on -o lit"));
    let gltf = sandbox.glb(&format!("lit/{EXPORTED}"));
    let expected =
        json!({ "type": "point", "color": [1, 0, 0], "intensity": 141.581, "range": 13 });
    assert_close(&lights(&gltf)[0], &expected, TOLERANCE, "light");
    let lamp = gltf["nodes"].as_array().unwrap().last().unwrap();
    assert_close(&lamp["translation"], &json!([0, 2, 0]), 0.0, "place");
}

#[test]
fn a_lamp_colours_its_room_when_room_light_is_on() {
    let sandbox = sample_with_a_lamp();
    let redness = |options: &str| {
        let picture = sandbox.render(&format!("game {DUNGEON} --size 64x48 {options}"));
        picture.pixels().iter().map(|it| i32::from(it[0]) - i32::from(it[2])).sum::<i32>()
    };
    assert!(redness("--set room_light=on") > redness("") + 5000);
    assert_eq!(redness("--set room_light=on --set light=off"), redness("--set light=off"));
}

#[test]
fn a_parameter_that_does_nothing_for_rooms_gets_a_note_or_an_error() {
    let sandbox = Sandbox::with_sample();
    let extract = |options: &str| sandbox.run(&format!("extract game {DUNGEON} {options} -o out"));
    extract("--set room_light=on").exits(0).says(&["no room with a lamp"]);
    extract("--set yaw=3").exits(0).says(&["`yaw` has no effect on an exported model"]);
    extract("--set room_lihgt=on").exits(2).says(&["Did you mean `room_light`"]);
    extract("portal --set diffuse=on").exits(0);
    sandbox
        .run("extract game 0x0200F000 --set room_light=on -o out")
        .exits(2)
        .says(&["take parameters"]);
    let render = |options: &str| {
        sandbox.ok(&format!("render game {options} --set room_light=on --size 8x8 -o a.png"))
    };
    render("0x0200F000").says(&["`room_light` has no effect on a model that has no rooms"]);
    render(&format!("{DUNGEON} --set light=off")).says(&["while `light` is off"]);
}
