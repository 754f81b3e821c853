//! The textures of the ground, which are merged from a few images and masks.

use std::sync::OnceLock;

use crate::Image;

/// The most times that an image can be halved.
const MOST_HALVINGS: usize = 16;
/// A smaller tile is merged at this size and then reduced, since masks that have been reduced to a
/// few texels no longer say where they overlap.
const SMALLEST_MERGE: u32 = 8;

/// A texture that repeats across a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layer {
    /// The index that [`Tiles::add_image`] gave for the texture.
    pub image: usize,
    /// How many times the texture repeats along each side of the cell.
    pub tiling: u32,
}

/// A texture that covers a part of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overlay {
    /// The texture.
    pub layer: Layer,
    /// The index of the mask. Where its alpha is 0 the overlay shows, and where it is 255 it does not.
    pub mask: usize,
    /// How many quarter turns anticlockwise the mask is given.
    pub turns: u8,
}

/// How the texture of a cell is made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TileRecipe {
    /// The number by which the game knows this combination of ground.
    pub code: u32,
    /// The texture at the bottom.
    pub base: Layer,
    /// The textures over it, from the bottom up.
    pub overlays: Vec<Overlay>,
}

/// The recipes of an area's ground, and the images that they are merged from.
#[derive(Debug, Clone, Default)]
pub struct Tiles {
    /// The side of a tile as the game merges it, in texels.
    pub full_size: u32,
    /// Each recipe that a cell uses, once.
    pub recipes: Vec<TileRecipe>,
    images: Vec<Ingredient>,
}

/// A texture or a mask, with the smaller copies of it that have been needed so far.
#[derive(Debug, Clone)]
struct Ingredient {
    name: String,
    image: Image,
    halved: [OnceLock<Image>; MOST_HALVINGS],
}

impl Ingredient {
    fn level(&self, halvings: usize) -> &Image {
        let Some(index) = halvings.checked_sub(1) else { return &self.image };
        self.halved[index].get_or_init(|| {
            let larger = self.level(index);
            larger.resized((larger.width() / 2).max(1), (larger.height() / 2).max(1))
        })
    }

    /// Returns the smallest copy that has a texel for each of `side` texels, when it is repeated
    /// `tiling` times.
    fn reduced(&self, side: u32, tiling: u32) -> &Image {
        let texels = u64::from(self.image.width().min(self.image.height()));
        let suffices = |halvings: &usize| (texels >> halvings) * u64::from(tiling) >= side.into();
        self.level((1..=MOST_HALVINGS).take_while(suffices).count())
    }
}

impl Tiles {
    /// Adds a texture or a mask, which must not be empty, and returns its index.
    pub fn add_image(&mut self, name: String, image: Image) -> usize {
        self.images.push(Ingredient { name, image, halved: Default::default() });
        self.images.len() - 1
    }

    /// Returns the name of a texture or a mask.
    pub fn image_name(&self, index: usize) -> &str {
        &self.images[index].name
    }

    /// Merges a recipe into an opaque tile of `side` by `side` texels, with north at the top.
    ///
    /// At the full size this is the game's own arithmetic. A smaller tile is merged from smaller
    /// copies of the images, so its cost depends only on its own size.
    pub fn merge(&self, recipe: usize, side: u32) -> Image {
        let merged_side = side.max(SMALLEST_MERGE).next_power_of_two().min(self.full_size.max(1));
        if merged_side != side {
            return self.merge_at(recipe, merged_side).resized(side, side);
        }
        self.merge_at(recipe, side)
    }

    fn merge_at(&self, recipe: usize, side: u32) -> Image {
        let recipe = &self.recipes[recipe];
        let sampling = |image: usize, tiling: u32| {
            let ingredient = &self.images[image];
            let is_full = side == self.full_size;
            let image = if is_full { &ingredient.image } else { ingredient.reduced(side, tiling) };
            Sampling::new(image, tiling, side)
        };
        let mut tile = Image::filled(side, side, [255; 4]);
        let base = sampling(recipe.base.image, recipe.base.tiling);
        for (y, row) in tile.pixels_mut().chunks_exact_mut(side as usize).enumerate() {
            base.read_row(y, 0, row);
        }
        let mut texels = vec![[0; 4]; side as usize];
        let mut keeps = texels.clone();
        for overlay in &recipe.overlays {
            let texture = sampling(overlay.layer.image, overlay.layer.tiling);
            let mask = sampling(overlay.mask, 1);
            for (y, row) in tile.pixels_mut().chunks_exact_mut(side as usize).enumerate() {
                texture.read_row(y, 0, &mut texels);
                mask.read_row(y, overlay.turns, &mut keeps);
                lay_over(row, &texels, &keeps);
            }
        }
        for pixel in tile.pixels_mut() {
            pixel[3] = 255;
        }
        tile
    }
}

/// The texels of an image that are nearest to each column and each row of a tile.
struct Sampling<'a> {
    pixels: &'a [[u8; 4]],
    columns: Vec<usize>,
    /// The index of each row's first texel.
    rows: Vec<usize>,
}

impl<'a> Sampling<'a> {
    fn new(image: &'a Image, tiling: u32, side: u32) -> Self {
        let nearest = |length: u32, stride: u32| {
            let (length, side) = (u64::from(length), u64::from(side));
            // The middle of a tile's texel, in half texels from the start of its repeat.
            let middle = |place: u64| (2 * place + 1) * u64::from(tiling) % (2 * side);
            let texel = |place| middle(place) * length / (2 * side);
            Vec::from_iter((0..side).map(|place| texel(place) as usize * stride as usize))
        };
        Self {
            pixels: image.pixels(),
            columns: nearest(image.width(), 1),
            rows: nearest(image.height(), image.width()),
        }
    }

    /// Reads row `y` of the image as it looks after some quarter turns anticlockwise.
    fn read_row(&self, y: usize, turns: u8, row: &mut [[u8; 4]]) {
        let mirrored = self.rows.len() - 1 - y;
        let (start, steps) = match turns % 4 {
            0 => (self.rows[y], &self.columns),
            1 => (self.columns[mirrored], &self.rows),
            2 => (self.rows[mirrored], &self.columns),
            _ => (self.columns[y], &self.rows),
        };
        for (texel, step) in row.iter_mut().zip(steps) {
            *texel = self.pixels[start + step];
        }
        if turns % 4 >= 2 {
            row.reverse();
        }
    }
}

fn lay_over(row: &mut [[u8; 4]], texels: &[[u8; 4]], keeps: &[[u8; 4]]) {
    for ((pixel, texel), [.., keep]) in row.iter_mut().zip(texels).zip(keeps) {
        let keep = u32::from(*keep) + u32::from(*keep > 128);
        let (below, over) = (u32::from_le_bytes(*pixel), u32::from_le_bytes(*texel));
        // Two channels at a time, each in its own half of a word.
        let mix = |shift: u32| {
            let [below, over] = [below, over].map(|word| word >> shift & 0x00FF_00FF);
            (below * keep + over * (256 - keep)) >> 8 & 0x00FF_00FF
        };
        *pixel = (mix(0) | mix(8) << 8).to_le_bytes();
    }
}
