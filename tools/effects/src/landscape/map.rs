//! Draws a landscape from straight above, with north at the top.

use glam::{DMat4, DVec3, DVec4};
use rayon::prelude::*;
use warpkit_raster::{Draw, Filter, Renderer, Texture};
use warpkit_scene::land::{BLOCK_SIZE, Block, CELLS, Ground, Land, VERTICES};
use warpkit_scene::{Image, Wrap};

use super::ground::vertex_colors;
use super::objects;
use super::outdoors::{OutdoorView, Outdoors};
use crate::error::Error;

/// Unless a cell would get less than a pixel, a map's own size is at most this.
const USUAL_SIDE: u32 = 1024;
/// Everything lies within this many metres of height 0.
const DEPTH_RANGE: f64 = 100_000.0;

/// Returns a size at which each cell gets a whole number of pixels.
pub(super) fn own_size(land: &Land) -> [u32; 2] {
    let cells = land.extent.map(|blocks| blocks.max(1) * CELLS as u32);
    let per_cell = 1 << (USUAL_SIDE / cells[0].max(cells[1])).max(1).ilog2();
    cells.map(|count| count * per_cell)
}

/// Returns the matrix with which the area fills the picture exactly, and an eye high above it.
pub(super) fn camera(land: &Land) -> (DMat4, DVec3) {
    let [wide, tall] = land.extent.map(|blocks| f64::from(blocks as f32 * BLOCK_SIZE));
    let corner = DVec3::from(land.corner(land.first_block).map(f64::from));
    let centre = corner + DVec3::new(-wide, 0.0, tall) / 2.0;
    let flattened = DMat4::from_cols(
        DVec4::NEG_X * 2.0 / wide,
        DVec4::NEG_Z / DEPTH_RANGE,
        DVec4::Y * 2.0 / tall,
        DVec4::W,
    );
    (flattened * DMat4::from_translation(-centre), centre + DVec3::Y * DEPTH_RANGE)
}

pub(super) fn draw(
    outdoors: &Outdoors,
    view: &OutdoorView,
    background: [u8; 3],
    renderer: &mut Renderer,
    frame: &mut Image,
) -> Result<(), Error> {
    let land = &outdoors.land;
    *frame = paint_ground(land, view, background, frame.size());
    if !view.shows.objects || land.blocks.iter().all(|block| block.placements.is_empty()) {
        return Ok(());
    }
    // The painting is draped over the hills, so that they hide what is buried in them.
    let painting = Texture::new(frame)?;
    let drapes = Vec::from_iter(land.blocks.iter().map(|block| Drape::of(land, block, view)));
    let mut draws = Vec::from_iter(drapes.iter().map(|drape| {
        let mut draw = Draw::new(&drape.positions, &drape.uvs, &drape.triangles);
        draw.matrix = view.clip_from_world.to_cols_array();
        (draw.texture, draw.filter, draw.wrap) = (Some(&painting), Filter::Nearest, Wrap::Clamp);
        draw
    }));
    draws.extend(objects::draws(outdoors, view).into_iter().flatten().map(|(_, draw)| draw));
    draws.sort_by_key(|draw| !draw.depth_write);
    Ok(renderer.render(&draws, background, frame)?)
}

/// One block's ground, with texture coordinates into the whole map.
struct Drape {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
}

impl Drape {
    fn of(land: &Land, block: &Block, view: &OutdoorView) -> Self {
        /// The ground is drawn this much too low, so that floors at its height show.
        const SINKING: f32 = 0.01;
        let corner = land.corner(block.place);
        let positions = Vec::from_iter((0..VERTICES * VERTICES).map(|vertex| {
            let [x, y, z] = block.ground.position(vertex);
            [corner[0] + x, y - SINKING, corner[2] + z]
        }));
        let uvs = positions.iter().map(|position| {
            let clip = view.clip_from_world.transform_point3(position.map(f64::from).into());
            [(1.0 + clip.x) / 2.0, (1.0 - clip.y) / 2.0].map(|part| part as f32)
        });
        let triangles = (0..CELLS * CELLS).flat_map(|cell| {
            let corners = Ground::corners(cell);
            block.ground.triangles(cell).map(|it| it.map(|corner| corners[corner as usize] as u32))
        });
        Self { uvs: uvs.collect(), triangles: triangles.collect(), positions }
    }
}

/// Copies each cell's tile into place. The whole world has too many cells to draw as triangles.
fn paint_ground(land: &Land, view: &OutdoorView, background: [u8; 3], size: (u32, u32)) -> Image {
    let [columns, rows] = land.extent.map(|blocks| blocks.max(1) * CELLS as u32);
    let (cell_width, cell_height) = (size.0.div_ceil(columns), size.1.div_ceil(rows));
    let tiles: Vec<Image> = (0..land.tiles.recipes.len())
        .into_par_iter()
        .map(|recipe| {
            let side = cell_width.max(cell_height).min(view.tile_size);
            fitted(land.tiles.merge(recipe, side), (cell_width, cell_height))
        })
        .collect();
    let [red, green, blue] = background;
    let mut map = Image::filled(columns * cell_width, rows * cell_height, [red, green, blue, 255]);
    let (width, block_width) = (map.width() as usize, cell_width as usize * CELLS);
    let bands = map.pixels_mut().par_chunks_mut(width * cell_height as usize * CELLS);
    bands.rev().enumerate().for_each(|(row, band)| {
        for column in 0..width / block_width {
            let place = [land.first_block[0] + column as i32, land.first_block[1] + row as i32];
            let Some(block) = land.block(place) else { continue };
            let rows = band.chunks_exact_mut(width);
            let rows = rows.map(|row| &mut row[column * block_width..][..block_width]);
            paint_block(&block.ground, &tiles, view, rows);
        }
    });
    fitted(map, size)
}

fn fitted(image: Image, (width, height): (u32, u32)) -> Image {
    if image.size() == (width, height) { image } else { image.resized(width, height) }
}

fn paint_block<'a>(
    ground: &Ground,
    tiles: &[Image],
    view: &OutdoorView,
    rows: impl ExactSizeIterator<Item = &'a mut [[u8; 4]]>,
) {
    let colors = view.shows.light.then(|| vertex_colors(&ground.normals(), &view.daylight));
    let height = rows.len();
    let metres = |pixel: usize, of: usize| (pixel as f64 + 0.5) / of as f64 * f64::from(BLOCK_SIZE);
    for (y, row) in rows.enumerate() {
        let (width, from_south) = (row.len(), height - 1 - y);
        let (cell_width, cell_height) = (width / CELLS, height / CELLS);
        for (column, pixels) in row.chunks_exact_mut(cell_width).enumerate() {
            let tile = &tiles[ground.tiles[column * CELLS + from_south / cell_height] as usize];
            pixels.copy_from_slice(&tile.pixels()[y % cell_height * cell_width..][..cell_width]);
        }
        let Some(colors) = &colors else { continue };
        for (x, pixel) in row.iter_mut().enumerate() {
            let weights = ground.weights_at(metres(x, width), metres(from_south, height));
            for (channel, value) in pixel[..3].iter_mut().enumerate() {
                let light: f32 =
                    weights.iter().map(|&(at, share)| colors[at][channel] * share as f32).sum();
                *value = (f32::from(*value) * light + 0.5) as u8;
            }
        }
    }
}
