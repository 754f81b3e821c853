//! From the sample archives to the tunnel's ids, frames and assets.

use warpkit_dat::Id;
use warpkit_dat::records::{
    Animation, Color, EnumIdMap, Frame, GfxObj, Polygon, RecordType, Surface, Vertex, Wave,
};

use crate::harness::Sandbox;

pub(crate) const TUNNEL_MESH: u32 = 0x0100_080B;
pub(crate) const WALL: u32 = 0x0800_0C32;

#[test]
fn ids_come_from_the_archive() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(sandbox.ok("resolve game --json").json()["portal"]["setup"], "0x02000306");
    sandbox.edit_record(0x2500_0010, |map: &mut EnumIdMap| {
        map.ids.pairs.retain(|pair| pair.key != 0x1000_0001);
    });
    sandbox.run("resolve game").exits(2).says(&["0x25000010", "0x10000001"]);
    sandbox.edit_record(0x2500_0010, |map: &mut EnumIdMap| {
        map.internal_ids
            .pairs
            .push(warpkit_dat::records::Pair { key: 0x1000_0001, value: Id(0x0200_0777) });
    });
    assert_eq!(
        sandbox.ok("resolve game --json").says(&["absent"]).json()["portal"]["setup"],
        "0x02000777"
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("resolve game uiasset/PORTALSPACE_ANIMATION").says(&["0x030005AC"]);
    sandbox
        .run("resolve game UIASSET/portalspace_animaton")
        .exits(2)
        .says(&["`portalspace_animation`?"]);
}

#[test]
fn info_ls_and_show_describe_the_archive() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("info game").says(&["portal archive", "highres archive", "RenderSurface"]);
    assert_eq!(
        sandbox.ok("ls game --type wave --json").json()["entries"].as_array().unwrap().len(),
        6
    );
    sandbox.ok("show game 02000306").says(&["uses GfxObj 0x0100080B"]);
}

/// Replaces the tunnel with one still, flat wall ahead of the camera.
fn shade_of_wall(normal: [f32; 3], luminosity: f32, arguments: &str) -> [u8; 4] {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| {
        let corners = [[-99.0, 5.0, -99.0], [99.0, 5.0, -99.0], [0.0, 5.0, 99.0]];
        let vertices =
            (0..).zip(corners).map(|(id, position)| Vertex { id, position, normal, uvs: vec![] });
        mesh.vertices.vertices = vertices.collect();
        mesh.surfaces = vec![Id(WALL)].into();
        let stippling = Polygon::NO_POSITIVE_UVS;
        mesh.polygons =
            vec![Polygon { stippling, vertices: vec![0, 1, 2], ..Polygon::default() }].into();
    });
    sandbox.edit_record(0x0300_05AC, |animation: &mut Animation| {
        animation.poses.iter_mut().for_each(|pose| pose.frames.fill(Frame::default()));
    });
    sandbox.edit_record(WALL, |wall: &mut Surface| {
        *wall = Surface {
            flags: Surface::SOLID,
            color: Color(0xFFC8_6428),
            luminosity,
            diffuse: 0.5,
            ..Surface::default()
        };
    });
    sandbox.render(&format!("game portal --size 32x24 {arguments}")).pixel(16, 12)
}

/// shade = luminosity + 0.3 + 2 max(0, N·L) with L = (-0.14775, 0.93578, -0.32013), on (200, 100, 40).
#[test]
fn the_light_follows_retails_formula() {
    assert_eq!(shade_of_wall([0.0, -1.0, 0.0], 0.0, ""), [60, 30, 12, 255], "0.3");
    assert_eq!(shade_of_wall([1.0, 0.0, 0.0], 0.25, ""), [110, 55, 22, 255], "0.55");
    assert_eq!(shade_of_wall([-1.0, 0.0, 0.0], 0.0, ""), [119, 60, 24, 255], "0.5955");
    assert_eq!(
        shade_of_wall([0.0, 0.0, -1.0], 0.0, "--set roll=70"),
        [188, 94, 38, 255],
        "0.94026"
    );
    assert_eq!(
        shade_of_wall([0.0, 0.0, -1.0], 0.0, "--set diffuse=on"),
        [124, 62, 25, 255],
        "0.62013"
    );
    assert_eq!(shade_of_wall([0.0, 1.0, 0.0], 0.0, ""), [200, 100, 40, 255], "capped at 1");
}

#[test]
fn a_tunnel_that_faces_outward_is_drawn_from_both_sides_and_says_so() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(sandbox.ok("render game portal --size 80x60 -o in.png").stderr, "");
    sandbox.edit_record(TUNNEL_MESH, |mesh: &mut GfxObj| {
        for polygon in mesh.polygons.iter_mut() {
            polygon.vertices[1..].reverse();
            polygon.positive_uvs[1..].reverse();
        }
    });
    sandbox.ok("render game portal --size 80x60 -o out.png").says(&["both sides"]);
    assert!(crate::harness::distance(&sandbox.image("in.png"), &sandbox.image("out.png")).0 > 45.0);
    sandbox.ok("render game portal --size 80x60 --set cull=on -o out.png").says(&["undrawn"]);
    sandbox.ok("extract game portal -o out");
    assert_eq!(sandbox.glb("out/Setup/02000306.glb")["materials"][0]["doubleSided"], true);
}

#[test]
fn time_gives_the_frame_and_roll_of_the_worked_timeline() {
    let sandbox = Sandbox::with_sample();
    // Tick 25 ends the first roll segment, at 360 x 18467 / 32767 degrees.
    let pinned =
        sandbox.render("game portal --size 80x60 --set frame=26 --set roll=202.89071321756646");
    assert!(sandbox.render("game portal --size 80x60 --time 0.625") == pinned);
    assert!(sandbox.render("game portal --size 80x60 --time 0.625 --set seed=2") != pinned);
}

#[test]
fn the_high_resolution_archive_is_optional() {
    let sandbox = Sandbox::with_sample();
    let (detailed, standard) =
        (sandbox.render("game portal"), sandbox.render("game portal --images standard"));
    assert!(detailed != standard);
    assert!(sandbox.render("game/client_portal.dat portal") == standard);
}

#[test]
fn extracted_waves_hold_the_stored_samples() {
    let sandbox = Sandbox::with_sample();
    sandbox.ok("extract game portal -o out");
    assert_eq!(sandbox.files("out").len(), 4);
    sandbox.edit_archive(|records| {
        for id in [0x0A00_0245, 0x0A00_0246, 0x0A00_0316] {
            let wave = Wave::decode(Id(id), &records[&Id(id)]).unwrap();
            assert_eq!(sandbox.read(&format!("out/Wave/{id:08X}.wav"))[46..], wave.data.0);
        }
    });
    let animation = &sandbox.glb("out/Setup/02000306.glb")["animations"][0];
    assert_eq!(animation["samplers"][0]["interpolation"], "STEP");
    assert_eq!(animation["extras"]["hooks"][0]["wave"], "0x0A000316");
}
