//! Decides which textures and masks make up each cell's tile, and reads them.

use std::collections::{BTreeMap, HashMap};
use std::num::Wrapping;

use warpkit_dat::Id;
use warpkit_dat::records::{LandSurface, TerrainMask};
use warpkit_scene::land::{Layer, Overlay, TileRecipe, Tiles};

use super::{REGION, chance};
use crate::Error;
use crate::dat::builder::Builder;

/// The terrain type under which the Region lists the texture of roads.
const ROAD: u32 = 32;
const LARGEST_TILE: u32 = 4096;
/// A set of corners has one bit for each, anticlockwise from the south-west.
const ALL_CORNERS: u32 = 0b1111;

/// A terrain type that is laid over a part of a cell.
#[derive(Debug, PartialEq, Eq)]
struct Patch {
    terrain_type: u32,
    mask: Id,
    turns: u8,
}

/// Returns the terrain type at the bottom of a tile, and the patches over it from the bottom up.
fn plan(code: u32, surface: &LandSurface) -> (u32, Vec<Patch>) {
    let types: [u32; 4] = std::array::from_fn(|corner| code >> (15 - 5 * corner) & 31);
    let is_road = |corner: &u32| code >> (26 - 2 * corner) & 3 != 0;
    let roads: u32 = (0..4).filter(is_road).map(|corner| 1 << corner).sum();
    if roads == ALL_CORNERS {
        return (ROAD, Vec::new());
    }
    let repeated = (0..4).find(|&corner| types[corner + 1..].contains(&types[corner]));
    let base = types[repeated.unwrap_or(0)];
    let hash = Wrapping(0x523A_A99E) * Wrapping(code) - Wrapping(0x51C9_E74A);

    let mut patches = Vec::new();
    for (corner, &terrain_type) in types.iter().enumerate() {
        if terrain_type == base || (corner > 0 && types[corner - 1] == terrain_type) {
            continue;
        }
        let (masks, corners) = if types.get(corner + 1) == Some(&terrain_type) {
            (&surface.side_masks, 0b11 << corner)
        } else {
            (&surface.corner_masks, 1 << corner)
        };
        let mask = masks.get(chance::choose(hash, masks.len()));
        patches.extend(mask.and_then(|mask| fit(mask, corners, terrain_type)));
    }
    let stretches: &[u32] = match roads {
        0 => &[],
        0b0111 => &[0b0011, 0b0110],
        0b1011 => &[0b1001, 0b0011],
        0b1101 => &[0b1001, 0b1100],
        0b1110 => &[0b0110, 0b1100],
        _ => &[roads],
    };
    let (last, first) = surface.road_masks.split_at(chance::choose(hash, surface.road_masks.len()));
    for &corners in stretches {
        patches.extend(first.iter().chain(last).find_map(|mask| fit(mask, corners, ROAD)));
    }
    (base, patches)
}

/// Turns a mask until it covers these corners. Returns `None` if it never does.
fn fit(mask: &TerrainMask, corners: u32, terrain_type: u32) -> Option<Patch> {
    let mut covered = mask.code;
    for turns in 0..4 {
        if covered == corners {
            return Some(Patch { terrain_type, mask: mask.texture, turns });
        }
        covered = (covered << 1 | covered >> 3) & ALL_CORNERS;
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Texture,
    Mask,
}

/// Collects the recipes that an area uses. Each recipe and each image is added once.
pub(super) struct Recipes<'r> {
    pub tiles: Tiles,
    surface: &'r LandSurface,
    by_code: HashMap<u32, u32>,
    images: BTreeMap<(Id, Purpose), usize>,
}

impl<'r> Recipes<'r> {
    pub(super) fn new(builder: &Builder, surface: &'r LandSurface) -> Result<Self, Error> {
        let size = surface.tile_size;
        let problem = if !(1..=LARGEST_TILE).contains(&size) {
            format!("found ground tiles of {size} texels a side, expected 1 to {LARGEST_TILE}")
        } else if surface.textures.is_empty() {
            "found no texture for the ground, expected one or more".into()
        } else {
            let mut tiles = Tiles::default();
            tiles.full_size = size;
            return Ok(Self { tiles, surface, by_code: HashMap::new(), images: BTreeMap::new() });
        };
        Err(builder.reader.inconsistent(REGION, problem))
    }

    /// Returns the index of the recipe for a tile's code.
    pub(super) fn add(&mut self, builder: &mut Builder, code: u32) -> Result<u32, Error> {
        if let Some(&index) = self.by_code.get(&code) {
            return Ok(index);
        }
        let (base, patches) = plan(code, self.surface);
        let base = self.layer(builder, base)?;
        let mut overlays = Vec::with_capacity(patches.len());
        for Patch { terrain_type, mask, turns } in patches {
            let layer = self.layer(builder, terrain_type)?;
            overlays.push(Overlay {
                layer,
                mask: self.image(builder, mask, Purpose::Mask)?,
                turns,
            });
        }
        let index = self.tiles.recipes.len() as u32;
        self.tiles.recipes.push(TileRecipe { code, base, overlays });
        self.by_code.insert(code, index);
        Ok(index)
    }

    fn layer(&mut self, builder: &mut Builder, terrain_type: u32) -> Result<Layer, Error> {
        let textures = &self.surface.textures;
        let own = textures.iter().find(|texture| texture.terrain_type == terrain_type);
        let texture = own.unwrap_or(&textures[0]);
        let image = self.image(builder, texture.texture, Purpose::Texture)?;
        Ok(Layer { image, tiling: texture.tiling.max(1) })
    }

    fn image(&mut self, builder: &mut Builder, id: Id, purpose: Purpose) -> Result<usize, Error> {
        if let Some(&index) = self.images.get(&(id, purpose)) {
            return Ok(index);
        }
        let (mut image, stored) = builder.reader.image(id, REGION.into())?;
        if image.pixels().is_empty() {
            let problem = "found no pixels, expected an image that can cover the ground";
            return Err(builder.reader.inconsistent(stored, problem.into()));
        }
        builder.count_pixels(image.pixels().len())?;
        // A mask without alpha holds its shape in its grey.
        if purpose == Purpose::Mask && image.is_opaque() {
            for [red, green, blue, alpha] in image.pixels_mut() {
                *alpha = ((u16::from(*red) + u16::from(*green) + u16::from(*blue)) / 3) as u8;
            }
        }
        let index = self.tiles.add_image(format!("{:08X}", id.0), image);
        self.images.insert((id, purpose), index);
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_that_no_mask_fits_is_skipped() {
        let mask = |code| {
            let mut mask = TerrainMask::default();
            (mask.code, mask.texture) = (code, Id(code));
            mask
        };
        // The type 7 is in the south-east, and a road runs from south-west to north-east.
        let code = 1 << 28 | 1 << 26 | 1 << 22 | 7 << 10;
        let mut surface = LandSurface::default();
        assert_eq!(plan(code, &surface), (0, vec![]));
        surface.corner_masks = vec![mask(9)].into();
        surface.road_masks = vec![mask(9), mask(8)].into();
        assert_eq!(plan(code, &surface), (0, vec![]));
        surface.corner_masks = vec![mask(8)].into();
        surface.road_masks = vec![mask(9), mask(10), mask(8)].into();
        let patch = |terrain_type, mask, turns| Patch { terrain_type, mask: Id(mask), turns };
        assert_eq!(plan(code, &surface), (0, vec![patch(7, 8, 2), patch(ROAD, 10, 1)]));
    }
}
