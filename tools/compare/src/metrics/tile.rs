//! Pieces of a picture that stay in the cache while they are filtered.

use std::ops::Range;

use warpkit_scene::Image;

pub(super) const WIDTH: usize = 240;
pub(super) const HEIGHT: usize = 60;
/// The radius of the widest filter.
pub(super) const MARGIN: usize = 10;
/// The stride is a constant, so that filter taps need no address arithmetic. It is rounded up to
/// whole vectors.
pub(super) const STRIDE: usize = (WIDTH + 2 * MARGIN).next_multiple_of(8);

pub(super) type Row = [f32; WIDTH];
/// A row with its margins.
pub(super) type WideRow = [f32; STRIDE];

/// Room for one channel of a tile with `margin` rows above and below.
pub(super) fn plane(margin: usize) -> Vec<WideRow> {
    vec![[0.0; STRIDE]; HEIGHT + 2 * margin]
}

pub(super) struct Tile {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Tile {
    /// The tiles of one band, from left to right.
    pub(super) fn across(columns: Range<usize>, rows: Range<usize>) -> impl Iterator<Item = Tile> {
        let end = columns.end;
        let tile = move |left| Tile { columns: left..end.min(left + WIDTH), rows: rows.clone() };
        columns.step_by(WIDTH).map(tile)
    }

    /// Whether the pictures are equal in every pixel that a filter can reach from this tile.
    pub(super) fn is_equal_in(&self, a: &Image, b: &Image) -> bool {
        let reach = self.reach(a);
        self.lines(a, MARGIN)
            .zip(self.lines(b, MARGIN))
            .all(|(a, b)| a[reach.clone()] == b[reach.clone()])
    }

    /// Whether any pixel of the tile has the same colour in both pictures.
    pub(super) fn agrees_anywhere_in(&self, a: &Image, b: &Image) -> bool {
        self.lines(a, 0).zip(self.lines(b, 0)).any(|(a, b)| {
            let mut pairs = a[self.columns.clone()].iter().zip(&b[self.columns.clone()]);
            pairs.any(|(a, b)| a[..3] == b[..3])
        })
    }

    /// The tile's rows with their margins, and `margin` more rows above and below. Beyond the
    /// picture its edge repeats.
    pub(super) fn pixels(
        &self,
        image: &Image,
        margin: usize,
    ) -> impl Iterator<Item = [[u8; 4]; STRIDE]> {
        let reach = self.reach(image);
        let start = MARGIN.saturating_sub(self.columns.start);
        let end = start + reach.len();
        self.lines(image, margin).map(move |line| {
            let mut row = [[0; 4]; STRIDE];
            row[..start].fill(line[reach.start]);
            row[start..end].copy_from_slice(&line[reach.clone()]);
            row[end..].fill(line[reach.end - 1]);
            row
        })
    }

    fn reach(&self, image: &Image) -> Range<usize> {
        let Range { start, end } = self.columns;
        start.saturating_sub(MARGIN)..(end + MARGIN).min(image.width() as usize)
    }

    fn lines<'a>(&self, image: &'a Image, margin: usize) -> impl Iterator<Item = &'a [[u8; 4]]> {
        let (width, last) = (image.width() as usize, image.height() as usize - 1);
        (self.rows.start..self.rows.end + 2 * margin)
            .map(move |y| &image.pixels()[y.saturating_sub(margin).min(last) * width..][..width])
    }
}
