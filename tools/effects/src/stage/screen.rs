//! Rectangles that face the camera and fill the picture.

use glam::{DMat4, DVec3};
use warpkit_raster::{Draw, Texture};
use warpkit_scene::{Blend, Wrap};

const CORNERS: [[f32; 3]; 4] =
    [[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 0.0]];
const UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
const TRIANGLES: [[u32; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

/// Returns a draw that blends one colour over the whole picture.
pub(crate) fn overlay(color: [f32; 4]) -> Draw<'static> {
    let mut draw = Draw::new(&CORNERS, &UVS, &TRIANGLES);
    draw.matrix = DMat4::from_translation(DVec3::NEG_Z).to_cols_array();
    (draw.tint, draw.blend, draw.depth_write) = (color, Blend::Alpha, false);
    draw
}

/// Returns a draw of a picture that stands `distance` in front of the camera. `half_size` is half
/// of the width and height that it would have at a distance of 1.
pub(crate) fn backdrop<'a>(
    texture: &'a Texture,
    clip_from_view: &DMat4,
    half_size: [f64; 2],
    distance: f64,
) -> Draw<'a> {
    let view_from_model = DMat4::from_scale(DVec3::new(half_size[0], half_size[1], 1.0) * distance)
        * DMat4::from_translation(DVec3::NEG_Z);
    let mut draw = Draw::new(&CORNERS, &UVS, &TRIANGLES);
    draw.matrix = (*clip_from_view * view_from_model).to_cols_array();
    (draw.texture, draw.wrap) = (Some(texture), Wrap::Clamp);
    draw
}

/// Rounds a colour whose channels run from 0 to 1, for clearing a picture.
pub(crate) fn color_bytes(color: [f64; 3]) -> [u8; 3] {
    color.map(|channel| (channel * 255.0 + 0.5) as u8)
}
