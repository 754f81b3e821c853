//! Finds the cells of ground that are in view, and how fine a texture each one needs.

use std::sync::{Arc, OnceLock};

use glam::{DMat4, DVec3};
use rayon::prelude::*;
use warpkit_raster::{Cull, Draw, Texture};
use warpkit_scene::land::{BLOCK_SIZE, Block, CELL_SIZE, CELLS, Ground, VERTICES};
use warpkit_scene::{Daylight, Wrap};

use super::outdoors::{Frustum, OutdoorView, Outdoors};
use super::tile_cache::TileKey;
use crate::error::Error;

/// The game draws the ground 1 cm low, so that floors at its height do not flicker. We push it this
/// much farther from the eye instead, which has the same effect and moves no pixel.
const DEPTH_BIAS: f64 = 1.0005;

/// A cell that is in view.
pub(super) struct GroundCell {
    shape: Shape,
    texture: Arc<Texture>,
    pub distance: f64,
}

struct Shape {
    /// These are in the land's coordinates and not the block's, so that every cell has the same
    /// matrix and no crack can open between blocks.
    positions: [[f32; 3]; 4],
    triangles: &'static [[u32; 3]; 2],
    colors: Option<[[f32; 4]; 4]>,
    tile: TileKey,
}

impl GroundCell {
    /// `shared` comes from [`shared_draw`].
    pub(super) fn draw<'a>(&'a self, shared: &Draw<'a>) -> Draw<'a> {
        let Shape { positions, triangles, colors, .. } = &self.shape;
        let mut draw = shared.clone();
        (draw.positions, draw.triangles) = (positions, *triangles);
        draw.texture = Some(&*self.texture);
        if let Some(colors) = colors {
            draw.colors = colors.as_slice().into();
        }
        draw
    }
}

/// Returns a draw without triangles, which has the settings that all cells share.
pub(super) fn shared_draw(view: &OutdoorView) -> Draw<'static> {
    let mut draw = Draw::new(&[], &Ground::CORNER_UVS, &[]);
    let farther = DMat4::from_translation(view.eye * (1.0 - DEPTH_BIAS))
        * DMat4::from_scale(DVec3::splat(DEPTH_BIAS));
    draw.matrix = (view.clip_from_world * farther).to_cols_array();
    (draw.wrap, draw.cull, draw.anisotropy) = (Wrap::Clamp, Cull::Clockwise, view.anisotropy);
    draw.fog = view.fog_on(&draw, &DMat4::IDENTITY);
    draw
}

type Normals = [[f32; 3]; VERTICES * VERTICES];

/// The normals of each block's ground, which are worked out when the block first comes into view.
#[derive(Debug)]
pub(super) struct GroundNormals(Vec<OnceLock<Box<Normals>>>);

impl GroundNormals {
    pub(super) fn for_blocks(count: usize) -> Self {
        Self(vec![OnceLock::new(); count])
    }
}

/// Returns the light at each vertex of a block.
pub(super) fn vertex_colors(
    normals: &Normals,
    daylight: &Daylight,
) -> [[f32; 4]; VERTICES * VERTICES] {
    normals.map(|normal| {
        let [red, green, blue] = daylight.on_ground(normal);
        [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0)
    })
}

pub(super) fn cells_in_view(
    outdoors: &Outdoors,
    view: &OutdoorView,
) -> Result<Vec<GroundCell>, Error> {
    let (land, frustum) = (&outdoors.land, Frustum::of(&view.clip_from_world));
    let shapes: Vec<Shape> = (land.blocks.par_iter().zip(&outdoors.normals.0))
        .flat_map_iter(|(block, normals)| {
            shapes_in_view(block, normals, land.corner(block.place), view, &frustum)
        })
        .collect();
    // Cells with the same recipe share the finest tile that any of them needs.
    let mut keys = Vec::from_iter(shapes.iter().map(|shape| shape.tile));
    keys.sort_unstable_by_key(|&(recipe, side)| (recipe, !side));
    keys.dedup_by_key(|(recipe, _)| *recipe);
    let textures = outdoors.tiles.get(&land.tiles, &keys)?;
    let cells = shapes.into_iter().map(|shape| GroundCell {
        texture: textures[keys.partition_point(|key| key.0 < shape.tile.0)].clone(),
        distance: middle(&shape.positions.map(wide)).distance(view.eye),
        shape,
    });
    Ok(cells.collect())
}

fn wide(position: [f32; 3]) -> DVec3 {
    DVec3::from(position.map(f64::from))
}

fn middle(corners: &[DVec3; 4]) -> DVec3 {
    corners.iter().sum::<DVec3>() / 4.0
}

fn shapes_in_view(
    block: &Block,
    normals: &OnceLock<Box<Normals>>,
    corner: [f32; 3],
    view: &OutdoorView,
    frustum: &Frustum,
) -> Vec<Shape> {
    let ground = &block.ground;
    let (low, high) = (ground.heights.iter())
        .fold((f32::MAX, f32::MIN), |(low, high), &height| (low.min(height), high.max(height)));
    let half = wide([-BLOCK_SIZE, high - low, BLOCK_SIZE]) / 2.0;
    if frustum.excludes(wide(corner) + DVec3::Y * f64::from(low) + half, half.length()) {
        return Vec::new();
    }
    let normals = || normals.get_or_init(|| Box::new(ground.normals()));
    let colors = view.shows.light.then(|| vertex_colors(normals(), &view.daylight));
    let mut shapes = Vec::new();
    for cell in 0..CELLS * CELLS {
        let (vertices, triangles) = (Ground::corners(cell), ground.triangles(cell));
        let positions = vertices.map(|vertex| {
            let [x, y, z] = ground.position(vertex);
            [corner[0] + x, y, corner[2] + z]
        });
        let corners = positions.map(wide);
        let centre = middle(&corners);
        let radius = corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
        if !frustum.excludes(centre, radius)
            && let Some(side) = tile_side(&corners, triangles, view)
        {
            let colors = colors.as_ref().map(|colors| vertices.map(|vertex| colors[vertex]));
            shapes.push(Shape { positions, triangles, colors, tile: (ground.tiles[cell], side) });
        }
    }
    shapes
}

/// Returns the side of the finest mip that filtering would read in this cell, so that nothing finer
/// is merged. Returns `None` if the cell faces away from the eye.
fn tile_side(corners: &[DVec3; 4], triangles: &[[u32; 3]; 2], view: &OutdoorView) -> Option<u32> {
    let w = view.clip_from_world.row(3);
    let w_per_metre = w.truncate().length();
    let depth = corners.iter().map(|corner| w.dot(corner.extend(1.0))).fold(f64::MAX, f64::min);
    // A cell beside the eye reaches behind it, but what is seen of it cannot be that close.
    let (low, high) = (corners.iter())
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
    let x_and_y = [0, 1].map(|row| view.clip_from_world.row(row).truncate().length());
    let widest_ray = DVec3::new(w_per_metre / x_and_y[0], w_per_metre / x_and_y[1], 1.0).length();
    let least_depth = view.eye.distance(view.eye.clamp(low, high)) / widest_ray;
    let depth = (depth / w_per_metre).max(least_depth);
    let sample_size = depth * w_per_metre / view.focal_length;

    let mut finest: Option<f64> = None;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let eye_height = normal.dot(view.eye - a);
        if eye_height > 0.0 {
            // At a grazing angle a sample's footprint is long, and a coarser mip is read.
            let stretch = (0.7 * depth / eye_height / f64::from(view.anisotropy)).max(1.0);
            let footprint = sample_size * stretch * normal.y;
            finest = Some(finest.map_or(footprint, |other| other.min(footprint)));
        }
    }
    let texels = (f64::from(CELL_SIZE) / finest?).ceil().min(view.tile_size.into());
    Some((texels as u32).next_power_of_two().min(view.tile_size))
}
