use glam::DVec3;
use warpkit_raster::Renderer;
use warpkit_scene::{Image, Lamp, Mesh, Node};

use super::*;
use crate::test_scenes::triangle;

/// A view from the origin along -Z, which is 90 degrees wide and reaches from 0.5 to 10.
fn view(pose: &[DMat4]) -> StageView<'_> {
    let clip_from_world = camera::projection(1.0, 1.0, 0.5, 10.0);
    let light = Some(Light::studio(&DMat4::IDENTITY));
    StageView {
        clip_from_world,
        pose,
        light,
        rooms: None,
        culling: FaceCulling::None,
        seconds: 0.0,
    }
}

#[test]
fn a_primitive_beyond_any_plane_of_the_view_is_skipped() {
    let stage = Stage::new(triangle()).unwrap();
    let count = |x, y, z| stage.draws(&view(&[DMat4::from_translation(DVec3::new(x, y, z))])).len();
    for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        assert_eq!(count(6.0 * x, 6.0 * y, -5.0), 1, "it touches the edge");
        assert_eq!(count(6.1 * x, 6.1 * y, -5.0), 0);
    }
    assert_eq!([3.0, -0.4, -0.5, -10.0, -10.1].map(|z| count(0.0, 0.0, z)), [0, 0, 1, 1, 0]);
    assert_eq!(count(f64::NAN, 0.0, 3.0), 1);
}

#[test]
fn a_skipped_primitive_would_have_drawn_no_pixel() {
    let stage = Stage::new(triangle()).unwrap();
    let primitive = &stage.scene.meshes[0].primitives[0];
    let (mut renderer, mut frame) = (Renderer::new().unwrap(), Image::filled(24, 24, [0; 4]));
    let mut skipped = 0;
    for step in 0..2000 {
        let wave = |rate: f64| libm::sin(f64::from(step) * rate);
        let place = DVec3::new(9.0 * wave(1.1), 9.0 * wave(2.3), 7.0 * wave(0.7) - 5.0);
        let world = DMat4::from_translation(place)
            * DMat4::from_rotation_y(3.0 * wave(3.7))
            * DMat4::from_rotation_x(3.0 * wave(5.3))
            * DMat4::from_scale(DVec3::new(4.0 * wave(0.3), 2.0, 1.0));
        let pose = [world];
        if stage.draws(&view(&pose)).is_empty() {
            skipped += 1;
            let draw = stage.draw(&view(&pose), &pose[0], primitive);
            renderer.render(&[draw], [0; 3], &mut frame).unwrap();
            assert!(frame.pixels().iter().all(|pixel| pixel[0] == 0), "step {step}");
        }
    }
    assert!((500..1800).contains(&skipped), "{skipped}");
}

/// Returns two rooms, 20 apart along X. Each is the test triangle with a second one 4 in front of
/// it. An object stands in the first room, and the last node is outdoors.
fn two_rooms() -> Scene {
    let mut scene = triangle();
    let mut far_wall = scene.meshes[0].primitives[0].clone();
    far_wall.positions.iter_mut().for_each(|position| position[2] = 4.0);
    scene.meshes.push(Mesh::new("room", vec![scene.meshes[0].primitives[0].clone(), far_wall]));
    scene.nodes = vec![
        Node::new("first", None, Some(1)),
        Node::new("second", None, Some(1)),
        Node::new("object", None, None),
        Node::new("part", Some(2), Some(0)),
        Node::new("outdoors", None, Some(0)),
    ];
    scene.nodes[1].transform.translation = [20.0, 0.0, 0.0];
    scene.rooms = vec![
        Room { node: 0, objects: vec![2], is_open_to_outside: true, ..Room::default() },
        Room { node: 1, ..Room::default() },
    ];
    scene
}

/// A red lamp that stands 2 in front of the top corner of the first room's wall.
const LAMP: Lamp = Lamp {
    node: 2,
    position: [0.0, 1.0, 2.0],
    color: [1.0, 0.0, 0.0],
    intensity: 0.1,
    falloff: 5.0,
};

/// Returns the light at the top corner of the first room's wall, of the object, and of the node
/// that is outdoors, in thousandths.
fn corner_light(scene: Scene, eye: [f64; 3]) -> [[i32; 3]; 3] {
    let stage = Stage::new(scene).unwrap();
    let draws = stage.draws(&StageView {
        clip_from_world: DMat4::from_scale(DVec3::splat(0.01)),
        light: Some(Light { ambient: 0.9, toward: DVec3::ZERO, use_diffuse: false }),
        rooms: Some(RoomLight { eye: eye.into(), open_ambient: [0.1, 0.1, 0.3] }),
        ..view(stage.rest_pose())
    });
    [0, 4, 5].map(|draw| [0, 1, 2].map(|at| (draws[draw].colors[2][at] * 1000.0).round() as i32))
}

#[test]
fn a_room_is_lit_by_the_lamps_of_the_rooms_that_it_can_see() {
    let (mut scene, far_away) = (two_rooms(), [0.0, 0.0, 100.0]);
    scene.materials[0].luminosity = 0.05;
    scene.rooms[1].lamps.push(LAMP);
    assert_eq!(corner_light(scene.clone(), far_away), [[100, 100, 300], [150, 150, 350], [950; 3]]);
    scene.rooms[0].visible = vec![1, 0, 1];
    // The wall gets 0.1 * (1 - 2 / 6.5) / 4, and the object 0.1 / 2.
    assert_eq!(corner_light(scene, far_away), [[117, 100, 300], [200, 150, 350], [950; 3]]);
}

#[test]
fn the_viewer_carries_a_lamp_and_a_closed_room_shuts_out_the_daylight() {
    assert_eq!(corner_light(two_rooms(), [0.0, 1.0, 9.0])[..2], [[350, 350, 550]; 2]);
    assert_eq!(corner_light(two_rooms(), [20.0, 0.0, 1.0])[..2], [[200; 3]; 2]);
}

#[test]
fn an_object_takes_the_seven_lamps_that_are_nearest_to_the_viewer() {
    let mut scene = two_rooms();
    let green = Lamp { position: [0.0, 1.0, 1.0], color: [0.0, 1.0, 0.0], ..LAMP };
    let too_short = Lamp { position: [0.0, 1.0, 7.0], ..green };
    scene.rooms[0].lamps = [vec![green, too_short], vec![LAMP; 8]].concat();
    assert_eq!(corner_light(scene, [0.0, 0.0, 100.0])[1], [450, 100, 300]);
}

#[test]
fn the_eye_is_in_the_smallest_room_around_it() {
    let mut scene = two_rooms();
    let mut closet = scene.meshes[1].clone();
    closet.primitives[1].positions.iter_mut().for_each(|position| position[2] = 1.0);
    scene.meshes.push(closet);
    scene.nodes[1] = Node::new("closet", None, Some(2));
    let stage = Stage::new(scene).unwrap();
    let node_at = |z| stage.room_at(DVec3::Z * z).map(|room| room.node);
    assert_eq!([-0.5, 0.5, 3.0, 4.5].map(node_at), [None, Some(1), Some(0), None]);
}
