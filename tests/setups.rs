//! What a Setup's glTF has beside its meshes: lights, holding locations and root motion.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::{Color, Frame, Light, Location, Pair, Setup};
use warpkit_import::{Options, Referrer, Source};

use crate::harness::Sandbox;

const GOLEM: u32 = 0x0200_F000;

fn export(sandbox: &Sandbox) -> Value {
    sandbox.ok("extract game 0x0200F000 --format gltf -o out");
    sandbox.json("out/Setup/0200F000.gltf")
}

fn at(origin: [f32; 3]) -> Frame {
    Frame { origin, ..Frame::default() }
}

#[test]
fn lights_are_listed_on_the_root_in_gltf_axes() {
    let sandbox = Sandbox::with_sample();
    let (frame, color) = (at([1.0, 2.0, 3.0]), Color(0xFFFF_3300));
    let light = Light { frame, color, intensity: 100.0, falloff: 5.0, cone_angle: f32::NAN };
    let broken = Light { falloff: f32::INFINITY, ..light.clone() };
    sandbox.edit_record(GOLEM, |setup: &mut Setup| {
        setup.lights = vec![Pair { key: 0, value: light }, Pair { key: 1, value: broken }].into();
    });
    let expected = json!([{
        "key": 0, "position": [-1.0, 3.0, 2.0], "rotation": [0.0, 0.0, 0.0, 1.0],
        "color": [1.0, 0.2, 0.0], "intensity": 100.0, "falloff": 5.0,
    }]);
    assert_eq!(export(&sandbox)["nodes"][0]["extras"]["lights"], expected);
    sandbox.ok("extract game 0x0200F000 -o out").says(&["light 1 of Setup 0x0200F000"]);
}

#[test]
fn holding_locations_come_last_and_follow_their_parts_without_their_scale() {
    let sandbox = Sandbox::with_sample();
    let names = |gltf: Value| -> Vec<Value> {
        gltf["nodes"].as_array().unwrap().iter().map(|node| node["name"].clone()).collect()
    };
    let before = names(export(&sandbox));
    sandbox.edit_record(GOLEM, |setup: &mut Setup| {
        setup.flags |= Setup::SCALES;
        setup.scales = vec![[1.0; 3]; setup.parts.len()];
        setup.scales[2] = [2.0, 4.0, 0.5];
        let hold = |(key, part)| Pair { key, value: Location { part, frame: at([0.0, 0.0, 0.5]) } };
        setup.holding_locations = [(1, 1), (3, 2), (77, -1)].into_iter().map(hold).collect();
    });
    let after = names(export(&sandbox));
    let added = ["hold_right_hand", "unscaled_for_hold_shield", "hold_shield", "hold_77"];
    assert_eq!(after, [before.clone(), added.map(Value::from).into()].concat());

    let source = Source::open(sandbox.path("game"), Options::default()).unwrap();
    let scene = source.reader().model(Id(GOLEM).into(), None, Referrer::User).unwrap();
    let pose = scene.world_matrices(Some((&scene.clips[1], 5)));
    for (added, holder) in [(0, 2), (2, 3), (3, 0)] {
        let (held, holder) = (pose[before.len() + added], pose[holder]);
        assert!(held.w_axis.distance(holder.w_axis + holder.y_axis.normalize() * 0.5) < 1e-6);
        assert!((held.determinant() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn root_motion_has_taken_its_last_step_at_the_end_of_the_clip() {
    let sandbox = Sandbox::with_sample();
    let (gltf, buffer) = (export(&sandbox), sandbox.read("out/Setup/0200F000.bin"));
    let index = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let travelled = |clip: &Value| {
        let target = json!({ "node": 0, "path": "translation" });
        let mut channels = clip["channels"].as_array().unwrap().iter();
        let channel = channels.find(|channel| channel["target"] == target).unwrap();
        let keys =
            &gltf["accessors"][index(&clip["samplers"][index(&channel["sampler"])]["output"])];
        let view = &gltf["bufferViews"][index(&keys["bufferView"])];
        let end =
            index(&view["byteOffset"]) + index(&keys["byteOffset"]) + 12 * index(&keys["count"]);
        (100.0 * f32::from_le_bytes(buffer[end - 4..end].try_into().unwrap())).round()
    };
    // Each frame steps 6 cm. The walk plays 24 frames forward, and the link 6 backward.
    assert_eq!([1, 2].map(|clip| travelled(&gltf["animations"][clip])), [144.0, -36.0]);
}
