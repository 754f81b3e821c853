//! Records that decode, but that loop, nest, multiply or point at nothing.

use warpkit_dat::Id;
use warpkit_dat::records::{
    Action, Animation, BspNode, BspTree, GfxObj, Hook, MotionTable, Palette, PhysicsScript,
    RecordType, ScriptStep, Setup,
};

use crate::harness::Sandbox;

const GOLEM: u32 = 0x0200_F000;
const LIMB: u32 = 0x0100_F001;
const WALK: u32 = 0x0300_F000;
const MOTIONS: u32 = 0x0900_F000;
const EXTRACT: &str = "extract game 0x0200F000 -o out";
const RENDER: &str = "render game 0x0200F000 --size 32x24 -o out.png";

/// Every command that needs the record refuses it.
#[track_caller]
fn assert_corrupt<T: RecordType>(id: u32, change: impl FnOnce(&mut T), phrase: &str) {
    let (sandbox, name) = (Sandbox::with_sample(), Id(id).to_string());
    sandbox.edit_record(id, change);
    for (command, status) in [(EXTRACT, 1), (RENDER, 2), ("verify game", 1)] {
        sandbox.run(command).exits(status).says(&["client_portal.dat", &name, phrase]);
    }
}

#[test]
fn scripts_that_call_each_other_are_followed_once() {
    let (sandbox, ids) = (Sandbox::with_sample(), [Id(0x3300_0001), Id(0x3300_0002)]);
    let call = |script| ScriptStep {
        seconds: 0.0,
        hook: Hook { direction: 0, action: Action::CallScript { script, pause: 0.0 } },
    };
    let script = |id| PhysicsScript { id, steps: ids.into_iter().map(call).collect() };
    sandbox
        .edit_archive(|records| records.extend(ids.map(|id| (id, script(id).encode().unwrap()))));
    sandbox.ok("show game 0x33000001 --used-by").says(&["used by PhysicsScript 0x33000002"]);
    sandbox.ok("verify game --strict");
    sandbox.ok("slice game 0x33000001 -o small");
    sandbox.ok("show small 0x33000002");
}

#[test]
fn a_very_deep_bsp_tree_is_shown_verified_and_exported() {
    const DEPTH: u32 = 30_000;
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(LIMB, |mesh: &mut GfxObj| {
        let branch = |next| BspNode { tag: *b"BPnn", positive: Some(next), ..BspNode::default() };
        let leaf = BspNode { tag: *b"LEAF", ..BspNode::default() };
        mesh.drawing_tree = Some(BspTree { nodes: (1..DEPTH).map(branch).chain([leaf]).collect() });
    });
    let shown = sandbox.ok("show game 0x0100F001 --json").json();
    assert_eq!(shown["fields"]["drawing_tree"].as_array().unwrap().len(), DEPTH as usize);
    for command in ["show game 0x0100F001", "verify game", EXTRACT] {
        sandbox.ok(command);
    }
}

#[test]
fn a_mesh_with_a_number_that_is_not_finite_is_corrupt() {
    assert_corrupt(
        LIMB,
        |it: &mut GfxObj| it.vertices.vertices[0].position[1] = f32::NAN,
        "finite",
    );
    assert_corrupt(LIMB, |it: &mut GfxObj| it.vertices.vertices[0].uvs[0][0] = f32::NAN, "finite");
}

#[test]
fn a_pose_or_a_rate_that_is_not_finite_is_corrupt() {
    let infinite = f32::INFINITY;
    assert_corrupt(
        GOLEM,
        |it: &mut Setup| it.placements[0].value.frames[0].origin[0] = infinite,
        "finite",
    );
    assert_corrupt(
        WALK,
        |it: &mut Animation| it.poses[0].frames[0].rotation[0] = infinite,
        "finite",
    );
    assert_corrupt(
        MOTIONS,
        |it: &mut MotionTable| it.cycles[0].value.clips[0].frames_per_second = infinite,
        "finite",
    );
}

#[test]
fn huge_geometry_is_drawn_and_exported() {
    let sandbox = Sandbox::with_sample();
    sandbox
        .edit_record(LIMB, |mesh: &mut GfxObj| mesh.vertices.vertices[0].position = [f32::MAX; 3]);
    sandbox.ok(EXTRACT);
    sandbox.ok(RENDER);
}

#[test]
fn an_index_out_of_range_is_corrupt() {
    assert_corrupt(LIMB, |mesh: &mut GfxObj| mesh.polygons[0].vertices[0] = 999, "vertex 999");
    assert_corrupt(LIMB, |mesh: &mut GfxObj| mesh.polygons[0].positive_surface = 99, "index 99");
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x0400_F000, |palette: &mut Palette| palette.colors.clear());
    sandbox.run(EXTRACT).exits(1).says(&["palette index", "expected one below 0"]);
}

#[test]
fn small_records_cannot_multiply_hooks_or_tracks() {
    let with_cycles = |count| {
        let sandbox = Sandbox::with_sample();
        sandbox.edit_record(MOTIONS, |table: &mut MotionTable| {
            let mut held = table.cycles[0].clone();
            held.value.clips.truncate(1);
            (held.value.clips[0].low_frame, held.value.clips[0].frames_per_second) = (0, 0.0);
            table.cycles = vec![held; count].into();
        });
        sandbox
    };
    let sandbox = with_cycles(5000);
    sandbox.edit_record(WALK, |animation: &mut Animation| {
        animation.poses[0].hooks =
            vec![Hook { direction: 0, action: Action::NoOp {} }; 5000].into();
    });
    sandbox.run(EXTRACT).exits(1).says(&["0x0200F000", "limit of", "hooks"]);

    let sandbox = with_cycles(1900);
    sandbox.edit_record(GOLEM, |setup: &mut Setup| {
        let (parts, default_motion_table) = (vec![Id(0); 2000].into(), Id(MOTIONS));
        *setup = Setup { id: setup.id, parts, default_motion_table, ..Setup::default() };
    });
    sandbox.run(EXTRACT).exits(1).says(&["0x0200F000", "limit of", "tracks"]);
}

#[test]
fn the_tunnels_sounds_cannot_multiply() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(0x0300_05AC, |animation: &mut Animation| {
        let sound = Hook { direction: 0, action: Action::Sound { wave: Id(0x0A00_0316) } };
        animation.poses[2].hooks = vec![sound; 50_000].into();
    });
    sandbox.run("timeline game portal --set load=3600").exits(2).says(&["0x030005AC", "limit of"]);
}
