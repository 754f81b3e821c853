//! LDR FLIP, after Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).

use std::array::from_fn;
use std::fmt;

use rayon::prelude::*;
use warpkit_scene::Image;

use super::colour::{Colour, Opponents};
use super::features::{Features, likeness};
use super::filter::Scratch;
use super::heat;
use super::maths::{larger, pow};
use super::tile::{HEIGHT, MARGIN, Tile, WIDTH, plane};

/// How visible the difference is at each pixel when one flips between two pictures, from 0 to 1.
///
/// The pictures are read as sRGB and viewed at 67.02 pixels per degree. Alpha is ignored.
#[derive(Clone)]
pub struct FlipMap {
    width: u32,
    height: u32,
    errors: Vec<f32>,
}

impl FlipMap {
    /// Measures the error at each pixel. Equal pictures give exactly 0 everywhere.
    ///
    /// # Panics
    /// If the sizes differ.
    pub fn of(expected: &Image, actual: &Image) -> FlipMap {
        assert_eq!(expected.size(), actual.size(), "the pictures differ in size");
        let width = expected.width() as usize;
        let (colour, features) = (Colour::new(), Features::new());
        let mut errors = vec![0.0; expected.pixels().len()];
        errors.par_chunks_mut(width.max(1) * HEIGHT).enumerate().for_each_init(
            || -> [Opponents; 2] { from_fn(|_| from_fn(|_| plane(MARGIN))) },
            |planes, (band, errors)| {
                let mut scratch = Scratch::new();
                let (mut seen, mut found) = ([[[0.0; WIDTH]; 3]; 2], [[[0.0; WIDTH]; 2]; 2]);
                let [mut bases, mut exponents, mut row] = [[0.0; WIDTH]; 3];
                let rows = band * HEIGHT..band * HEIGHT + errors.len() / width;
                let tiles = Tile::across(0..width, rows);
                for tile in tiles.filter(|tile| !tile.is_equal_in(expected, actual)) {
                    colour.load(expected, &tile, &mut planes[0]);
                    colour.load(actual, &tile, &mut planes[1]);
                    for (y, line) in (MARGIN..).zip(errors.chunks_mut(width)) {
                        for (side, planes) in planes.iter().enumerate() {
                            colour.perceive(planes, y, &mut scratch, &mut seen[side]);
                            features.detect(&planes[0], y, &mut scratch, &mut found[side]);
                        }
                        colour.differences(&seen[0], &seen[1], &mut scratch, &mut bases);
                        likeness(&found[0], &found[1], &mut exponents);
                        pow(&bases, &exponents, &mut row);
                        line[tile.columns.clone()].copy_from_slice(&row[..tile.columns.len()]);
                    }
                }
            },
        );
        FlipMap { width: expected.width(), height: expected.height(), errors }
    }

    /// The mean error of the counted pixels, or 0 if there are none. `None` counts every pixel.
    ///
    /// # Panics
    /// If `counted` does not have one entry for each pixel.
    pub fn mean(&self, counted: Option<&[bool]>) -> f64 {
        let add = |(sum, count), error| (sum + f64::from(error), count + 1);
        let (sum, count) = self.fold(counted, (0.0, 0_u64), add);
        sum / count.max(1) as f64
    }

    /// The largest error of the counted pixels, or 0 if there are none. `None` counts every pixel.
    ///
    /// # Panics
    /// If `counted` does not have one entry for each pixel.
    pub fn max(&self, counted: Option<&[bool]>) -> f64 {
        self.fold(counted, 0.0, larger).into()
    }

    /// The errors as colours: black for none, through purple and orange to pale yellow.
    pub fn heat_map(&self) -> Image {
        Image::from_pixels(self.width, self.height, heat::colours(&self.errors))
            .expect("there is one error for each pixel")
    }

    fn fold<T>(&self, counted: Option<&[bool]>, start: T, step: impl Fn(T, f32) -> T) -> T {
        let errors = self.errors.iter().copied();
        let Some(counted) = counted else { return errors.fold(start, step) };
        assert_eq!(counted.len(), errors.len(), "the mask needs one entry for each pixel");
        errors.zip(counted).filter_map(|(error, counts)| counts.then_some(error)).fold(start, step)
    }
}

impl fmt::Debug for FlipMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FlipMap({}x{})", self.width, self.height)
    }
}
