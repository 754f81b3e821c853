//! A square of the frame that is small enough to stay in the cache.

use crate::simd::Simd;

/// Samples along a tile's side.
pub(crate) const SIDE: usize = 64;
/// Samples along the side of a block, the unit that is tested and shaded at once.
pub(crate) const BLOCK: usize = 4;
pub(crate) const AREA: usize = SIDE * SIDE;
pub(crate) const BLOCKS_ACROSS: usize = SIDE / BLOCK;
pub(crate) const BLOCK_AREA: usize = BLOCK * BLOCK;
const INVERSE_BITS: u32 = 22;

/// How a frame is divided into tiles. It depends on the frame alone, never on the machine.
pub(crate) struct Grid {
    /// The width and height of the frame, in samples.
    pub size: [i32; 2],
    /// The part of a tile that is used: a whole number of pixels.
    pub side: i32,
    inverse_side: u32,
    /// Samples along each axis of a pixel.
    pub samples: usize,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub(crate) fn new((width, height): (u32, u32), samples: u32) -> Self {
        let pixels = SIDE as u32 / samples;
        Self {
            size: [width, height].map(|side| (side * samples) as i32),
            side: (pixels * samples) as i32,
            inverse_side: (1u32 << INVERSE_BITS).div_ceil(pixels * samples),
            samples: samples as usize,
            columns: width.div_ceil(pixels) as usize,
            rows: height.div_ceil(pixels) as usize,
        }
    }

    #[inline(always)]
    pub(crate) fn tile_of(&self, sample: i32) -> usize {
        // This divides by the side, and is exact for every sample of the largest frame.
        ((sample as u32).wrapping_mul(self.inverse_side) >> INVERSE_BITS) as usize
    }

    /// The index of the tile that holds a sample. It is meaningless outside the frame.
    #[inline(always)]
    pub(crate) fn tile_at(&self, x: i32, y: i32) -> u32 {
        self.tile_of(y) as u32 * self.columns as u32 + self.tile_of(x) as u32
    }
}

/// One word for each sample, block by block, so that any vector loads whole rows of one block.
/// The spare block keeps the planes from falling on the same cache sets.
pub(crate) type Plane = [i32; AREA + BLOCK_AREA];

/// The mask leaves a valid start unchanged, and saves a bounds check.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(s: S, plane: &Plane, start: u16) -> S::Int {
    s.load(&plane[usize::from(start) & (AREA - S::LANES)..])
}

#[inline(always)]
pub(crate) fn lanes_mut<S: Simd>(plane: &mut Plane, start: u16) -> &mut [i32] {
    &mut plane[usize::from(start) & (AREA - S::LANES)..]
}

/// Which samples of a vector wait to be shaded.
#[inline(always)]
pub(crate) fn is_waiting<S: Simd>(s: S, tile: &Tile, start: u16) -> S::Mask {
    s.greater(lanes(s, &tile.footprint, start), s.int(0))
}

/// The planes after `depth` describe samples that wait to be shaded.
#[repr(align(64))]
pub(crate) struct Tile {
    /// Red is the lowest byte.
    pub color: Plane,
    /// The bits of a nearness. Positive floats order as their bits do.
    pub depth: Plane,
    /// The bits of the squared footprint in texels: 1.0 or more, and 0 where no sample waits.
    pub footprint: Plane,
    /// The bits of floats.
    pub uv: [Plane; 2],
    /// Red with blue, and green with alpha.
    pub light: [Plane; 2],
    /// The fog's share of the colour, as a 15-bit factor.
    pub fog: Plane,
    /// The number of anisotropic probes, and the bits of the step in UV between them.
    pub probe_count: Plane,
    pub probe_step: [Plane; 2],
    /// A depth that counts only if the alpha test is passed.
    pub late_depth: Plane,
}

impl Tile {
    pub(crate) fn new() -> Box<Self> {
        let blank = [0; _];
        Box::new(Self {
            color: blank,
            depth: blank,
            footprint: blank,
            uv: [blank; 2],
            light: [blank; 2],
            fog: blank,
            probe_count: blank,
            probe_step: [blank; 2],
            late_depth: blank,
        })
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, [red, green, blue]: [u8; 3]) {
        self.color.fill(i32::from_le_bytes([red, green, blue, 255]));
        self.depth.fill(0);
    }

    #[inline(always)]
    fn index(x: usize, y: usize) -> usize {
        (y / BLOCK * BLOCKS_ACROSS + x / BLOCK) * BLOCK_AREA + y % BLOCK * BLOCK + x % BLOCK
    }

    /// Does the work of [`Self::index`] for a vector of columns and rows.
    #[inline(always)]
    pub(crate) fn indices<S: Simd>(s: S, [x, y]: [S::Int; 2]) -> S::Int {
        let (within, bits) = (s.int(BLOCK as i32 - 1), BLOCK.ilog2());
        let (column, row) = (s.and(x, within), s.and(y, within));
        let block = s.add(s.shl(s.sub(y, row), SIDE.ilog2()), s.shl(s.sub(x, column), bits));
        s.add(block, s.add(s.shl(row, bits), column))
    }

    /// Writes the tile's `y`th row of pixels, each the mean of its samples.
    #[inline(always)]
    pub(crate) fn copy_row(&self, y: usize, samples: usize, row: &mut [[u8; 4]]) {
        if let (1, Ok(whole)) = (samples, <&mut [_; SIDE]>::try_from(&mut *row)) {
            let blocks =
                &self.color[Self::index(0, y)..][..(BLOCKS_ACROSS - 1) * BLOCK_AREA + BLOCK];
            for (number, pixels) in whole.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                *pixels = std::array::from_fn(|x| blocks[number * BLOCK_AREA + x].to_le_bytes());
            }
            return;
        }
        let count = (samples * samples) as u32;
        for (x, pixel) in row.iter_mut().enumerate() {
            let mut sum = [count / 2; 4];
            for down in y * samples..(y + 1) * samples {
                for across in x * samples..(x + 1) * samples {
                    let sample = self.color[Self::index(across, down)].to_le_bytes();
                    sum = std::array::from_fn(|channel| sum[channel] + u32::from(sample[channel]));
                }
            }
            *pixel = sum.map(|sum| (sum / count) as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MAX_SAMPLES, MAX_SIDE};

    #[test]
    fn every_sample_is_in_the_tile_that_division_gives() {
        for samples in 1..=MAX_SAMPLES {
            let grid = Grid::new((1, 1), samples);
            for sample in 0..MAX_SIDE as i32 {
                assert_eq!(grid.tile_of(sample), (sample / grid.side) as usize);
            }
        }
    }
}
