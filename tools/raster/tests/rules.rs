//! One small picture for each rule, with values worked out by hand.

use warpkit_raster::{Cull, Draw, Error, Filter, Fog, Renderer, Texture};
use warpkit_scene::{Blend, Image, Wrap};

const SCREEN: [[f32; 3]; 4] =
    [[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 0.0]];
const UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
/// Anticlockwise.
const HALVES: [[u32; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

fn screen() -> Draw<'static> {
    Draw::new(&SCREEN, &UVS, &HALVES)
}

fn render(draws: &[Draw], clear: [u8; 3], width: u32, height: u32) -> Image {
    let mut frame = Image::filled(width, height, [0; 4]);
    Renderer::new().unwrap().render(draws, clear, &mut frame).unwrap();
    frame
}

fn reds(frame: &Image) -> Vec<u8> {
    frame.pixels().iter().map(|pixel| pixel[0]).collect()
}

fn row_texture(reds: &[u8]) -> Texture {
    Texture::new(&Image::from_fn(reds.len() as u32, 1, |x, _| [reds[x as usize], 0, 0, 255]))
        .unwrap()
}

#[test]
fn edges_through_centres_keep_the_top_and_the_left() {
    let square = SCREEN.map(|[x, y, z]| [x * 0.5 - 0.25, y * 0.5 + 0.25, z]);
    let mut draw = Draw::new(&square, &UVS, &HALVES);
    (draw.blend, draw.tint, draw.depth_write) = (Blend::Add, [0.2; 4], false);
    assert_eq!(
        reds(&render(&[draw], [0; 3], 4, 4)),
        [51, 51, 0, 0, 51, 51, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    );
}

#[test]
fn each_blend_mode_follows_its_formula() {
    let texture = Texture::new(&Image::filled(1, 1, [100, 0, 0, 51])).unwrap();
    let cases = [
        (Blend::Opaque, 100),
        (Blend::Alpha, 60),
        (Blend::InverseAlpha, 90),
        (Blend::Premultiplied, 140),
        (Blend::Add, 150),
        (Blend::AlphaAdd, 70),
        (Blend::InverseAlphaAdd, 130),
    ];
    for (blend, red) in cases {
        let mut draw = screen();
        (draw.texture, draw.blend) = (Some(&texture), blend);
        assert_eq!(render(&[draw], [50, 0, 0], 1, 1).pixel(0, 0), [red, 0, 0, 255], "{blend:?}");
    }
}

#[test]
fn a_pixel_below_the_alpha_cutoff_leaves_depth_alone() {
    let texture = Texture::new(&Image::from_fn(2, 1, |x, _| [10, 0, 0, 99 + x as u8])).unwrap();
    let mut cut = screen();
    (cut.texture, cut.alpha_cutoff) = (Some(&texture), 100);
    assert_eq!(reds(&render(&[cut, screen()], [0; 3], 2, 1)), [255, 10]);
}

#[test]
fn culling_names_the_winding_that_is_dropped() {
    let shown = [Cull::None, Cull::Clockwise, Cull::Anticlockwise].map(|cull| {
        let mut draw = screen();
        draw.cull = cull;
        reds(&render(&[draw], [0; 3], 1, 1))[0]
    });
    assert_eq!(shown, [255, 255, 0]);
}

#[test]
fn repeat_blends_across_the_edge_and_clamp_does_not() {
    let texture = row_texture(&[0, 200]);
    for (wrap, expected) in [(Wrap::Repeat, [50, 50, 150, 150]), (Wrap::Clamp, [0, 50, 150, 200])] {
        let mut draw = screen();
        (draw.texture, draw.wrap) = (Some(&texture), wrap);
        assert_eq!(reds(&render(&[draw], [0; 3], 4, 1)), expected);
    }
}

#[test]
fn an_image_of_odd_size_has_mips() {
    let texture = row_texture(&[30, 240, 0]);
    for (filter, red) in [(Filter::Trilinear, 90), (Filter::Bilinear, 240), (Filter::Nearest, 240)]
    {
        let mut draw = screen();
        (draw.texture, draw.filter) = (Some(&texture), filter);
        assert_eq!(reds(&render(&[draw], [0; 3], 1, 1)), [red]);
    }
}

/// The right edge is three times as far off, so the middle of the picture is a quarter along.
fn slanted_wall() -> Draw<'static> {
    const WALL: [[f32; 3]; 4] =
        [[-1.0, 1.0, 1.0], [3.0, 3.0, 3.0], [3.0, -3.0, 3.0], [-1.0, -1.0, 1.0]];
    let mut draw = Draw::new(&WALL, &UVS, &HALVES);
    draw.matrix[10..].copy_from_slice(&[0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    draw
}

#[test]
fn vertex_colours_are_perspective_correct() {
    let mut draw = slanted_wall();
    draw.colors = UVS.map(|[u, _]| [u * 0.8; 4]).to_vec().into();
    assert_eq!(reds(&render(&[draw], [0; 3], 1, 1)), [51]);
}

#[test]
fn samples_average_a_partly_covered_pixel() {
    let left = SCREEN.map(|[x, y, z]| [x.min(-0.3), y, z]);
    for (samples, red) in [(1, 0), (2, 128), (3, 85), (8, 96)] {
        let (mut renderer, mut frame) = (Renderer::new().unwrap(), Image::filled(1, 1, [0; 4]));
        renderer.set_samples(samples).unwrap();
        renderer.render(&[Draw::new(&left, &UVS, &HALVES)], [0; 3], &mut frame).unwrap();
        assert_eq!(reds(&frame), [red]);
    }
}

#[test]
fn the_widest_frame_has_no_hole_or_overflow() {
    let huge = SCREEN.map(|[x, y, z]| [x * 1e4, y * 1e4, z]);
    for (width, height) in [(16_384, 3), (3, 16_384)] {
        let frame = render(&[Draw::new(&huge, &UVS, &HALVES)], [0; 3], width, height);
        assert!(reds(&frame).iter().all(|&red| red == 255));
    }
}

#[test]
fn an_index_out_of_range_is_an_error() {
    let draw = Draw::new(&SCREEN, &UVS, &[[0, 1, 4]]);
    let result = Renderer::new().unwrap().render(&[draw], [0; 3], &mut Image::filled(1, 1, [0; 4]));
    assert_eq!(result, Err(Error::Index { draw: 0, index: 4, count: 4 }));
}

#[test]
fn a_limit_on_mip_levels_stops_at_that_level() {
    // The one pixel is centred on a bright band 8 texels wide, in an image of 64.
    let band: Vec<u8> = (0..64).map(|x| if (28..36).contains(&x) { 240 } else { 0 }).collect();
    let texture = row_texture(&band);
    let cases = [(None, 30), (Some(99), 30), (Some(5), 60), (Some(4), 120), (Some(1), 240)];
    for (max_mip_levels, red) in cases.into_iter().chain([(Some(0), 240)]) {
        let mut draw = screen();
        (draw.texture, draw.max_mip_levels) = (Some(&texture), max_mip_levels);
        assert_eq!(reds(&render(&[draw], [0; 3], 1, 1)), [red], "{max_mip_levels:?}");
    }
}

#[test]
fn clockwise_triangles_take_their_own_colours_even_when_clipped() {
    // The lower left half runs clockwise, and the upper right one anticlockwise.
    let halves = [[0, 2, 3], [0, 2, 1]];
    for scale in [1.0, 100.0] {
        let square = SCREEN.map(|corner| corner.map(|part| part * scale));
        let mut draw = Draw::new(&square, &UVS, &halves);
        draw.colors = vec![[0.2; 4]; 4].into();
        draw.clockwise_colors = vec![[0.8; 4]; 4].into();
        assert_eq!(reds(&render(&[draw], [0; 3], 2, 2))[1..3], [51, 204]);
    }
}

/// A blue fog that counts only the distance along z, at 10 metres to the unit.
fn blue_fog(eye: f32, near: f32, far: f32) -> Option<Fog> {
    let mut fog = Fog::default();
    (fog.eye, fog.scale) = ([0.0, 0.0, eye], [0.0, 0.0, 10.0]);
    (fog.near, fog.far, fog.color) = (near, far, [0.0, 0.0, 1.0]);
    Some(fog)
}

#[test]
fn fog_grows_from_near_to_far_after_the_tint() {
    // The screen is 20 metres away. The last three fogs are steps.
    let cases = [
        (20.0, 30.0, [200, 0]),
        (10.0, 60.0, [160, 51]),
        (0.0, 20.0, [0, 255]),
        (21.0, 21.0, [200, 0]),
        (20.0, 20.0, [0, 255]),
        (50.0, 19.0, [0, 255]),
    ];
    for (near, far, [red, blue]) in cases {
        let mut draw = screen();
        (draw.tint, draw.fog) = ([200.0 / 255.0, 0.0, 0.0, 1.0], blue_fog(2.0, near, far));
        assert_eq!(render(&[draw], [0; 3], 1, 1).pixel(0, 0), [red, 0, blue, 255], "{near} {far}");
    }
}

#[test]
fn fog_comes_before_blending_and_leaves_alpha_alone() {
    let mut draw = screen();
    (draw.tint, draw.blend, draw.fog) =
        ([1.0, 1.0, 1.0, 0.2], Blend::Alpha, blue_fog(2.0, 0.0, 1.0));
    assert_eq!(render(&[draw], [100, 0, 0], 1, 1).pixel(0, 0), [80, 0, 51, 255]);
}

#[test]
fn fog_is_perspective_correct() {
    let mut draw = slanted_wall();
    draw.fog = blue_fog(0.0, 10.0, 35.0);
    assert_eq!(reds(&render(&[draw], [0; 3], 1, 1)), [204]);
}

#[test]
fn anisotropy_blurs_only_along_the_longer_axis() {
    // Each pixel covers one column of 16 texels, whose mean is 200 or 40.
    let stripes = |x: u32, y: u32| [[160, 0][x as usize % 2] + [80, 0][y as usize / 8], 0, 0, 255];
    let texture = Texture::new(&Image::from_fn(16, 16, stripes)).unwrap();
    for (anisotropy, expected) in
        [(0, [120, 120]), (1, [120, 120]), (8, [120, 120]), (16, [200, 40]), (99, [200, 40])]
    {
        let mut draw = screen();
        (draw.texture, draw.anisotropy) = (Some(&texture), anisotropy);
        assert_eq!(reds(&render(&[draw], [0; 3], 16, 1)), expected.repeat(8), "{anisotropy}");
    }
}

#[test]
fn anisotropy_finds_an_axis_that_runs_diagonally_across_the_screen() {
    // Both steps go 4 texels down the bright column, and hardly move across it.
    let texture =
        Texture::new(&Image::from_fn(2, 8, |x, _| [[200, 0][x as usize], 0, 0, 255])).unwrap();
    let uvs = UVS.map(|[u, v]| [0.25, (u + v) / 2.0]);
    for (anisotropy, red) in [(1, 100), (8, 200)] {
        let mut draw = Draw::new(&SCREEN, &uvs, &HALVES);
        (draw.texture, draw.anisotropy) = (Some(&texture), anisotropy);
        assert_eq!(reds(&render(&[draw], [0; 3], 1, 1)), [red]);
    }
}

#[test]
fn the_first_faulty_draw_is_named() {
    let stray = Draw::new(&SCREEN, &UVS, &[[0, 1, 2], [9, 1, 2]]);
    let draws = [screen(), stray, Draw::new(&SCREEN, &UVS[..3], &[])];
    let (mut renderer, mut frame) = (Renderer::new().unwrap(), Image::filled(1, 1, [0; 4]));
    let index = Error::Index { draw: 1, index: 9, count: 4 };
    assert_eq!(renderer.render(&draws, [0; 3], &mut frame), Err(index));
    let uvs = Error::Attributes { draw: 0, what: "UVs", found: 3, expected: 4 };
    assert_eq!(renderer.render(&draws[2..], [0; 3], &mut frame), Err(uvs));
}

#[test]
fn a_sky_shows_through_a_hole_of_one_pixel() {
    let hole = |x, y| [10, 0, 0, if (x, y) == (37, 50) { 0 } else { 255 }];
    let texture = Texture::new(&Image::from_fn(64, 64, hole)).unwrap();
    let mut land = screen();
    (land.texture, land.filter, land.alpha_cutoff) = (Some(&texture), Filter::Nearest, 128);
    let mut sky = screen();
    sky.matrix[14] = 0.999;
    let mut expected = vec![10; 64 * 64];
    expected[50 * 64 + 37] = 255;
    assert_eq!(reds(&render(&[land, sky], [0; 3], 64, 64)), expected);
}
