//! The tunnel's textures: a lit wall, and luminous wisps in front of it. U runs along the tube, and
//! V around it.

use warpkit_dat::Id;
use warpkit_dat::records::{Surface, SurfaceTexture};

use super::indexed::{Picture, Ramp, Shade, palette};
use super::{Records, encoded, ids};
use crate::noise::{Noise, random, smoothstep};

/// Azure, blue and violet.
#[rustfmt::skip]
const WALL_RAMPS: [Ramp; 3] = [
    [[2, 4, 26, 255], [4, 22, 84, 255], [8, 62, 164, 255], [20, 124, 232, 255], [84, 196, 255, 255], [214, 246, 255, 255]],
    [[4, 3, 26, 255], [14, 14, 84, 255], [32, 38, 168, 255], [66, 82, 236, 255], [132, 152, 255, 255], [226, 232, 255, 255]],
    [[8, 2, 26, 255], [36, 8, 82, 255], [88, 22, 160, 255], [152, 56, 226, 255], [214, 128, 255, 255], [252, 226, 255, 255]],
];
/// Cyan and violet. Clear texels keep a colour, or filtering would give the wisps dark rims.
#[rustfmt::skip]
const WISP_RAMPS: [Ramp; 2] = [
    [[10, 50, 255, 0], [16, 90, 255, 90], [36, 156, 255, 175], [100, 216, 255, 230], [195, 246, 255, 255], [255, 255, 255, 255]],
    [[70, 20, 255, 0], [104, 36, 255, 90], [160, 70, 255, 175], [214, 136, 255, 230], [246, 210, 255, 255], [255, 255, 255, 255]],
];
const SPARKS: u32 = 640;

pub(super) fn add(records: &mut Records) {
    let wall_surface = Surface {
        flags: Surface::IMAGE,
        texture: ids::WALL_TEXTURE,
        luminosity: 0.12,
        diffuse: 1.0,
        ..Surface::default()
    };
    let wisp_surface = Surface {
        flags: Surface::IMAGE | Surface::TRANSLUCENT,
        texture: ids::WISP_TEXTURE,
        translucency: 0.25,
        luminosity: 1.0,
        diffuse: 1.0,
        ..Surface::default()
    };
    let image = |picture: &Picture, id, palette| encoded(id, &picture.image(id, palette));
    let wisps = wisps();
    records.highres.push(image(&wisps, ids::WISP_HIGHRES_IMAGE, ids::WISP_PALETTE));
    records.portal.extend([
        encoded(ids::WALL_SURFACE, &wall_surface),
        texture(ids::WALL_TEXTURE, &[ids::WALL_IMAGE]),
        image(&wall(), ids::WALL_IMAGE, ids::WALL_PALETTE),
        encoded(ids::WALL_PALETTE, &palette(ids::WALL_PALETTE, &WALL_RAMPS)),
        encoded(ids::WISP_SURFACE, &wisp_surface),
        texture(ids::WISP_TEXTURE, &[ids::WISP_HIGHRES_IMAGE, ids::WISP_IMAGE]),
        image(&wisps.halved(), ids::WISP_IMAGE, ids::WISP_PALETTE),
        encoded(ids::WISP_PALETTE, &palette(ids::WISP_PALETTE, &WISP_RAMPS)),
    ]);
}

pub(super) fn texture(id: Id, images: &[Id]) -> (Id, Vec<u8>) {
    let images = images.to_vec().into();
    encoded(id, &SurfaceTexture { id, category: 0, texture_type: 2, images })
}

/// 1 where `value` is 0, half that at `width`, and with a long tail that reads as a glow.
fn ridge(value: f32, width: f32) -> f32 {
    width * width / (width * width + value * value)
}

/// Broad currents of colour, combed into streaks.
fn wall() -> Picture {
    let (sway, tint) = (Noise::new(1, 4, 4), Noise::new(2, 2, 3));
    let (currents, streaks) = (Noise::new(3, 3, 8), Noise::new(4, 4, 28));
    let threads = Noise::new(5, 5, 90);
    Picture::new(128, 512, |u, v| {
        let v = v + 0.025 * sway.at(u, v);
        let (current, streak) = (currents.at(u, v), streaks.at(u, v));
        let glow = smoothstep(-0.8, 0.9, current + 0.45 * streak);
        Shade {
            tint: 0.5 + 0.8 * tint.at(u, v) + 0.15 * streak,
            level: 0.2 + glow * (0.55 + 0.24 * threads.at(u, v)),
        }
    })
}

/// Filaments that come and go, among sparks.
fn wisps() -> Picture {
    let (sway, tint) = (Noise::new(6, 5, 7), Noise::new(7, 2, 4));
    let (filaments, presence) = (Noise::new(8, 2, 13), Noise::new(9, 3, 6));
    let mut picture = Picture::new(128, 1024, |u, v| {
        let presence = smoothstep(-0.3, 0.6, presence.at(u, v));
        let distance = filaments.at(u, v + 0.014 * sway.at(u, v));
        Shade {
            tint: 0.5 + 1.3 * tint.at(u, v),
            level: presence * (0.55 * ridge(distance, 0.035) + 0.35 * ridge(distance, 0.3)),
        }
    });
    for spark in 0..SPARKS {
        add_spark(&mut picture, spark);
    }
    picture
}

fn add_spark(picture: &mut Picture, spark: u32) {
    const REACH: usize = 10;
    let Picture { width, height, ref mut shades } = *picture;
    let [u, v, size] = [0, 1, 2].map(|trait_| random(10, spark, trait_));
    let (left, top) = ((u * width as f32) as usize, (v * height as f32) as usize);
    // The size is cubed, so that most sparks are small.
    let radius = 0.7 + 1.3 * size * size * size;
    for row in 0..=2 * REACH {
        for column in 0..=2 * REACH {
            let (x, y) = (column as f32 - REACH as f32, row as f32 - REACH as f32);
            // A texel is far longer than it is wide.
            let distance = (9.0 * x * x + y * y).sqrt();
            let glow = ridge(distance, radius) * smoothstep(REACH as f32, 0.0, distance);
            shades[(top + row) % height * width + (left + column) % width].level += 1.3 * glow;
        }
    }
}
