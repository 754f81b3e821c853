use glam::DVec3;
use warpkit_raster::Renderer;
use warpkit_scene::Image;

use super::*;
use crate::test_scenes::triangle;

/// A view from the origin along -Z, which is 90 degrees wide and reaches from 0.5 to 10.
fn view(pose: &[DMat4]) -> StageView<'_> {
    let clip_from_world = camera::projection(1.0, 1.0, 0.5, 10.0);
    let light = Some(Light::studio(&DMat4::IDENTITY));
    StageView { clip_from_world, pose, light, culling: FaceCulling::None, seconds: 0.0 }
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
