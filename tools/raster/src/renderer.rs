//! Runs the three stages of a frame.

use rayon::prelude::*;
use warpkit_scene::Image;

use crate::bins::Bins;
use crate::cover::Painter;
use crate::shade::Look;
use crate::simd::{Kernel, Level, Simd};
use crate::tile::{Grid, Tile};
use crate::triangle::Rect;
use crate::vertex::{ClipVertex, Vertex};
use crate::{Draw, Error, MAX_SAMPLES, check_size};

/// Less work than this many vertices or triangles is not worth handing to another thread.
const SMALLEST_JOB: usize = 4096;

/// Draws frames on the current rayon pool. It reuses its memory from frame to frame, but one frame
/// never affects the next.
pub struct Renderer {
    level: Level,
    samples: u32,
    projected: Vec<Vec<Vertex>>,
    runs: Vec<Bins>,
}

impl Renderer {
    /// Uses the widest vectors that the processor has and `WARPKIT_SIMD` allows.
    pub fn new() -> Result<Self, Error> {
        Level::from_environment().map(Self::with_level)
    }

    /// Uses the widest vectors that the processor has, up to `cap`.
    pub fn with_level(cap: Level) -> Self {
        Self { level: cap.or_lower(), samples: 1, projected: Vec::new(), runs: Vec::new() }
    }

    /// Returns the vector instructions that this renderer uses.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Returns the number of samples along each axis of a pixel.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Makes each pixel the mean of `samples` x `samples` points.
    pub fn set_samples(&mut self, samples: u32) -> Result<(), Error> {
        if !(1..=MAX_SAMPLES).contains(&samples) {
            return Err(Error::Samples(samples));
        }
        self.samples = samples;
        Ok(())
    }

    /// Clears `frame` and draws into it, in order. Every pixel comes out opaque.
    pub fn render(
        &mut self,
        draws: &[Draw],
        clear: [u8; 3],
        frame: &mut Image,
    ) -> Result<(), Error> {
        check_size("frame", frame.size(), self.samples)?;
        draws.iter().enumerate().try_for_each(|(number, draw)| draw.check(number))?;
        let grid = Grid::new(frame.size(), self.samples);
        self.project(&grid, draws);
        self.bin(&grid, draws);
        let looks: Vec<Look> = draws.iter().map(Look::of).collect();
        let width = frame.width() as usize;
        let band_height = grid.side as usize / self.samples as usize;
        let bands = frame.pixels_mut().par_chunks_mut(width * band_height).enumerate();
        bands.with_max_len(1).for_each(|(row, pixels)| {
            self.level.run(Band {
                renderer: self,
                grid: &grid,
                looks: &looks,
                clear,
                row,
                width,
                pixels,
            });
        });
        Ok(())
    }

    fn project(&mut self, grid: &Grid, draws: &[Draw]) {
        self.projected.resize_with(draws.len().max(self.projected.len()), Vec::new);
        self.projected.par_iter_mut().zip(draws).with_min_len(16).for_each(|(vertices, draw)| {
            (0..draw.positions.len())
                .into_par_iter()
                .with_min_len(SMALLEST_JOB)
                .map(|index| ClipVertex::of(draw, index).project(grid.size))
                .collect_into_vec(vertices);
        });
    }

    /// Sorts the triangles into tiles, in several runs at once. The runs are consecutive and are
    /// drawn in order, so their number does not change any pixel.
    fn bin(&mut self, grid: &Grid, draws: &[Draw]) {
        let total: usize = draws.iter().map(|draw| draw.triangles.len()).sum();
        let count = (total / SMALLEST_JOB).clamp(1, 2 * rayon::current_num_threads());
        self.runs.resize_with(count, Bins::default);
        self.runs.par_iter_mut().enumerate().for_each(|(run, bins)| {
            bins.fill(grid, draws, &self.projected, run * total / count..(run + 1) * total / count);
        });
    }
}

/// One row of tiles, and the part of the frame that it fills.
struct Band<'a> {
    renderer: &'a Renderer,
    grid: &'a Grid,
    looks: &'a [Look<'a>],
    clear: [u8; 3],
    row: usize,
    width: usize,
    pixels: &'a mut [[u8; 4]],
}

impl Kernel for Band<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Band { renderer, grid, .. } = self;
        let samples = renderer.samples as usize;
        let tile_width = grid.side as usize / samples;
        let mut tile = Tile::new();
        let mut painter = Painter::new(simd);
        for column in 0..grid.columns {
            let area =
                Rect::at(column as i32 * grid.side, self.row as i32 * grid.side, [grid.side; 2]);
            let (left, right) = (column * tile_width, self.width.min((column + 1) * tile_width));
            // The frame is seldom in the cache, and short rows far apart defeat the processor's guesses.
            for row in self.pixels.chunks_exact(self.width) {
                for pixel in row[left..right].iter().step_by(16) {
                    simd.prefetch(pixel);
                }
            }
            tile.clear(self.clear);
            let number = self.row * grid.columns + column;
            let mut entries = renderer
                .runs
                .iter()
                .flat_map(|bins| bins.tiles[number].iter().map(move |entry| (bins, entry)));
            let mut next = entries.next();
            while let Some((_, first)) = next {
                let (look, vertices) =
                    (&self.looks[first.draw()], &renderer.projected[first.draw()]);
                while let Some((bins, entry)) = next
                    && entry.draw() == first.draw()
                    && painter.cover(&mut tile, area, bins.corners(entry, vertices), look)
                {
                    next = entries.next();
                }
                painter.flush(&mut tile, look);
            }
            for (y, row) in self.pixels.chunks_exact_mut(self.width).enumerate() {
                tile.copy_row(y, samples, &mut row[left..right]);
            }
        }
    }
}
