//! Shares the frame out among threads in strips, and draws them tile by tile.

use std::ops::Range;
use std::sync::Mutex;

use warpkit_scene::Image;

use crate::bins::Bins;
use crate::direct::DirectPainter;
use crate::painter::Painter;
use crate::shade::Look;
use crate::simd::{Kernel, Simd, stream};
use crate::tile::{Grid, SIDE, Tile};
use crate::triangle::Rect;

/// The most tiles in a strip. A whole row would be too much, since the row that holds a horizon can
/// have most of a frame's triangles.
const LENGTH: usize = 8;

/// A few tiles side by side, and the part of the frame that they fill.
pub(crate) struct Strip<'f> {
    row: usize,
    columns: Range<usize>,
    lines: Vec<&'f mut [[u8; 4]]>,
}

impl<'f> Strip<'f> {
    pub(crate) fn all(grid: &Grid, frame: &'f mut Image) -> Vec<Self> {
        let (width, side) = (frame.width() as usize, grid.side as usize / grid.samples);
        let mut strips = Vec::new();
        for (row, band) in frame.pixels_mut().chunks_mut(width * side).enumerate() {
            let first = strips.len();
            for left in (0..grid.columns).step_by(LENGTH) {
                let columns = left..grid.columns.min(left + LENGTH);
                strips.push(Strip { row, columns, lines: Vec::with_capacity(side) });
            }
            for line in band.chunks_mut(width) {
                for (strip, part) in strips[first..].iter_mut().zip(line.chunks_mut(side * LENGTH))
                {
                    strip.lines.push(part);
                }
            }
        }
        strips
    }

    pub(crate) fn triangle_count(&self, grid: &Grid, runs: &[(&Bins, &[Look])]) -> usize {
        let tiles = runs
            .iter()
            .flat_map(|(bins, _)| &bins.tiles[self.row * grid.columns..][self.columns.clone()]);
        tiles.map(Vec::len).sum()
    }
}

/// One thread's part of a frame. It draws strips until none is left.
pub(crate) struct Worker<'a, 'f> {
    pub grid: &'a Grid,
    pub runs: &'a [(&'a Bins, &'a [Look<'a>])],
    pub clear: [u8; 3],
    pub queue: &'a Mutex<std::vec::IntoIter<Strip<'f>>>,
}

impl<'f> Worker<'_, 'f> {
    fn next_strip(&self) -> Option<Strip<'f>> {
        self.queue.lock().ok()?.next()
    }
}

impl Kernel for Worker<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let grid = self.grid;
        let side = grid.side as usize / grid.samples;
        let mut tile = Tile::new();
        let mut painter = Painter::new(simd);
        let mut direct = DirectPainter::new(simd.wide());
        // The spare pixels keep the rows from falling on the same cache sets.
        let mut finished = vec![[[0; 4]; LENGTH * SIDE + 16]; side];
        while let Some(Strip { row, columns, mut lines }) = self.next_strip() {
            for (place, column) in columns.enumerate() {
                let area =
                    Rect::at(column as i32 * grid.side, row as i32 * grid.side, [grid.side; 2]);
                let (left, right) = (place * side, lines[0].len().min((place + 1) * side));
                tile.clear(self.clear);
                for &(bins, looks) in self.runs {
                    let mut entries = &bins.tiles[row * grid.columns + column][..];
                    while let [entry, rest @ ..] = entries {
                        let look = &looks[entry.look()];
                        if entry.is_large() && !look.must_wait {
                            direct.draw(simd.wide(), &mut tile, area, bins.corners(entry), look);
                            entries = rest;
                        } else {
                            entries = painter.draw(simd, &mut tile, area, bins, entries, look);
                        }
                    }
                }
                for (y, line) in finished[..lines.len()].iter_mut().enumerate() {
                    tile.copy_row(y, grid.samples, &mut line[left..right]);
                }
            }
            stream(&mut lines, &finished);
        }
    }
}
