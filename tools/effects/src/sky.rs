//! Draws the objects of the sky: its dome, the sun, the moons, the clouds and the weather.

use glam::{DMat4, DVec3, DVec4};
use warpkit_raster::{Cull, Draw};
use warpkit_scene::land::Model;
use warpkit_scene::{Blend, Daylight, Primitive, Scroll, SkyObjectView, Wrap};

use crate::stage::{FaceCulling, Stage, light_vertices};

/// How the sky is seen in one frame.
pub(crate) struct SkyView {
    /// The projection and the camera's rotation, without the camera's position.
    pub clip_from_eye: DMat4,
    /// The eye's height in the world. Some weather stays at a height of its own.
    pub eye_height: f64,
    /// The time, which moves the clouds and the rain.
    pub seconds: f64,
    /// Whether the weather is drawn.
    pub weather: bool,
    /// If this is false, every surface is shown at full brightness.
    pub lit: bool,
}

/// The draws of the sky, each list in its order of drawing. None of them writes depth.
#[derive(Default)]
pub(crate) struct SkyDraws<'a> {
    /// These lie at the far plane, so they can be drawn after everything that writes depth.
    pub behind: Vec<Draw<'a>>,
    /// These lie at the near plane, and are drawn last.
    pub in_front: Vec<Draw<'a>>,
}

pub(crate) fn sky_draws<'a>(
    stage: &'a Stage,
    models: &[Model],
    daylight: &Daylight,
    view: &SkyView,
) -> SkyDraws<'a> {
    let mut draws = SkyDraws::default();
    for object in &daylight.objects {
        let is_hidden = object.translucency.is_some_and(|translucency| translucency >= 1.0);
        if is_hidden || (object.placement.is_weather && !view.weather) {
            continue;
        }
        let (list, depth) = if object.placement.is_in_front {
            (&mut draws.in_front, -1.0)
        } else {
            (&mut draws.behind, 1.0)
        };
        let clip_from_eye = flattened(view.clip_from_eye, depth);
        let rise = object.placement.height.map_or(0.0, |it| f64::from(it) - view.eye_height);
        let eye_from_object = DMat4::from_translation(DVec3::Y * rise) * object.turn();
        for part in &models[object.model].parts {
            let Some(mesh) = part.levels[0].mesh else { continue };
            let eye_from_part = eye_from_object * part.transform.matrix();
            for primitive in &stage.scene().meshes[mesh].primitives {
                let mut draw = surface_draw(stage, primitive, object, view.seconds);
                draw.matrix = (clip_from_eye * eye_from_part).to_cols_array();
                if draw.cull != Cull::None {
                    draw.cull = FaceCulling::Clockwise.winding(eye_from_part.determinant() < 0.0);
                }
                if view.lit {
                    let material = &stage.scene().materials[primitive.material];
                    let own = Some(f64::from(material.luminosity)).filter(|&own| own > 0.0);
                    let even = DVec3::from(daylight.ambient_on_objects())
                        + own.or(object.luminosity).unwrap_or(0.0);
                    light_vertices(&mut draw, primitive, material, &eye_from_part, |vertex| {
                        even + daylight.sunlight(vertex.normal) * object.diffuse.unwrap_or(1.0)
                    });
                }
                list.push(draw);
            }
        }
    }
    draws
}

/// Changes a projection so that everything in front of the eye lies just inside the far plane, if
/// `depth` is 1, or just inside the near plane, if it is -1. Neither plane then cuts the sky.
fn flattened(projection: DMat4, depth: f64) -> DMat4 {
    let mut rows = projection.transpose();
    rows.z_axis = (rows.w_axis * (1.0 - 1e-12) - DVec4::W * 1e-9) * depth;
    rows.transpose()
}

/// Returns a draw of a primitive with the scrolling and the translucency of its object.
fn surface_draw<'a>(
    stage: &'a Stage,
    primitive: &'a Primitive,
    object: &SkyObjectView,
    seconds: f64,
) -> Draw<'a> {
    let mut draw = stage.plain_draw(primitive, seconds);
    draw.depth_write = false;
    if object.scroll != [0.0; 2] {
        draw.uv_offset = Scroll { start: [0.0; 2], rate: object.scroll }.offset(seconds);
        // The offset is wrapped, which looks right only on a texture that repeats.
        draw.wrap = Wrap::Repeat;
    }
    if let Some(translucency) = object.translucency {
        draw.tint[3] = (1.0 - translucency) as f32;
        if translucency > 0.0 && (draw.blend == Blend::Opaque || draw.alpha_cutoff > 0) {
            (draw.blend, draw.alpha_cutoff) = (Blend::Alpha, 0);
        }
    }
    draw
}

#[cfg(test)]
mod tests {
    use warpkit_raster::Renderer;
    use warpkit_scene::land::{DetailLevel, Facing, Part};
    use warpkit_scene::{Image, SkyPlacement, Transform};

    use super::*;
    use crate::stage::{camera, screen};
    use crate::test_scenes::triangle;

    /// Returns the red in the middle of a picture of a white triangle, which stands far beyond the
    /// far plane. If `has_land` is true, a black surface fills the view and is drawn first.
    fn red(object: SkyObjectView, has_land: bool, change: fn(&mut SkyView)) -> u8 {
        let stage = Stage::new(triangle()).unwrap();
        let level =
            DetailLevel { mesh: Some(0), reach: 0.0, facing: Facing::Fixed, centre: [0.0; 3] };
        let transform = Transform {
            translation: [0.0, 0.0, -9000.0],
            scale: [3000.0; 3],
            ..Default::default()
        };
        let parts = vec![Part { transform, levels: vec![level] }];
        let daylight = Daylight {
            sun: [0.0, 0.0, 0.4],
            sun_color: [1.0; 3],
            object_ambient: 0.2,
            ambient_color: [1.0; 3],
            objects: vec![object],
            ..Daylight::default()
        };
        let mut view = SkyView {
            clip_from_eye: camera::projection(1.0, 1.0, 0.5, 10.0),
            eye_height: 5000.0,
            seconds: 0.0,
            weather: true,
            lit: true,
        };
        change(&mut view);
        let sky = sky_draws(&stage, &[Model { name: String::new(), parts }], &daylight, &view);
        let mut land = screen::overlay([0.0, 0.0, 0.0, 1.0]);
        (land.matrix, land.depth_write) = (DMat4::IDENTITY.to_cols_array(), true);
        let draws = [Vec::from_iter(has_land.then_some(land)), sky.behind, sky.in_front].concat();
        let mut frame = Image::filled(32, 32, [0; 4]);
        Renderer::new().unwrap().render(&draws, [0; 3], &mut frame).unwrap();
        frame.pixel(16, 16)[0]
    }

    fn placed(placement: SkyPlacement) -> SkyObjectView {
        SkyObjectView { placement, ..SkyObjectView::default() }
    }

    #[test]
    fn the_sky_is_behind_the_land_unless_it_is_marked_as_in_front() {
        assert_eq!(red(SkyObjectView::default(), false, |_| ()), 153);
        assert_eq!(red(SkyObjectView::default(), true, |_| ()), 0);
        let rain = placed(SkyPlacement { is_in_front: true, ..SkyPlacement::default() });
        assert_eq!(red(rain, true, |_| ()), 153);
    }

    #[test]
    fn a_key_changes_the_light_and_the_translucency() {
        let plain = SkyObjectView::default;
        let glowing = SkyObjectView { luminosity: Some(0.4), diffuse: Some(0.5), ..plain() };
        assert_eq!(red(glowing, false, |_| ()), 204);
        for (translucency, expected) in [(0.0, 255), (0.6, 102), (1.0, 0)] {
            let veiled = SkyObjectView { translucency: Some(translucency), ..plain() };
            assert_eq!(red(veiled, false, |view| view.lit = false), expected);
        }
    }

    #[test]
    fn weather_can_be_switched_off_and_can_keep_its_height() {
        let rain = SkyPlacement { is_weather: true, ..SkyPlacement::default() };
        assert_eq!(red(placed(rain), false, |_| ()), 153);
        assert_eq!(red(placed(rain), false, |view| view.weather = false), 0);
        let low = placed(SkyPlacement { height: Some(-120.0), ..rain });
        assert_eq!(red(low.clone(), false, |_| ()), 0);
        assert_eq!(red(low, false, |view| view.eye_height = 0.0), 153);
    }
}
