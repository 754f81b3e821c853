//! Takes a draw's triangles through a tile, and leaves what is needed to shade them waiting in it.
//!
//! Each step is done for several triangles before the next begins. One small triangle's long chain
//! of dependent steps would leave most of the processor idle.
//!
//! Shading is put off until the draw ends, or until a blended triangle lands on a sample that is
//! still waiting. Neighbouring triangles thus fill whole vectors together, and a draw's hidden
//! samples are never textured. Large and tiny triangles do not wait: see [`crate::direct`] and
//! [`crate::tiny`].

use std::ops::Range;

use crate::bins::{Bins, Entry};
use crate::cover::Cover;
use crate::interpolate::interpolate;
use crate::piece::{Fragment, PIECES, Piece};
use crate::shade::{Look, Shader};
use crate::simd::{Simd, apart};
use crate::tile::{AREA, Tile, lanes, lanes_mut};
use crate::tiny::TinyPainter;
use crate::triangle::Rect;

/// Fragments are interpolated once there are this many, while they are still in the cache.
const ENOUGH_FRAGMENTS: usize = 64;

/// Draws triangles into a tile.
pub(crate) struct Painter<'a, S: Simd> {
    shader: Shader<'a, S>,
    tiny: TinyPainter<'a, S::Wide>,
    pieces: [Piece; PIECES],
    fragments: Vec<Fragment<S>>,
    /// The starts of the vectors with waiting samples are the first `waiting_count` of these.
    waiting: Vec<u16>,
    waiting_count: usize,
    /// For each vector of the tile, a bit for each sample that waits.
    waiting_lanes: [u16; AREA],
}

impl<'a, S: Simd> Painter<'a, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        // There is one spare slot, because an item is written before we know whether to keep it.
        let most = AREA / S::LANES + 1;
        Self {
            shader: Shader::new(s),
            tiny: TinyPainter::new(s.wide()),
            pieces: [Piece::blank(); PIECES],
            fragments: vec![Fragment::blank(s); ENOUGH_FRAGMENTS + most],
            waiting: vec![0; most],
            waiting_count: 0,
            waiting_lanes: [0; AREA],
        }
    }

    /// Draws the first triangle and those of its kind that follow it, and returns the rest. `area` is
    /// the tile's place in the frame.
    #[inline(always)]
    pub(crate) fn draw<'e>(
        &mut self,
        s: S,
        tile: &mut Tile,
        area: Rect,
        bins: &Bins,
        mut rest: &'e [Entry],
        look: &Look<'a>,
    ) -> &'e [Entry] {
        let writes_depth = look.writes_depth_early();
        let kind = rest[0].kind;
        while rest.first().is_some_and(|entry| entry.kind == kind) {
            let alike = rest.iter().take(PIECES).take_while(|entry| entry.kind == kind).count();
            let entries = &rest[..alike];
            for entry in rest.iter().skip(PIECES).take(alike) {
                bins.prefetch(s, entry);
            }
            rest = &rest[alike..];
            if self.tiny.accepts(s.wide(), area, bins, entries, look) {
                self.flush(s, tile, look);
                self.tiny.draw(s.wide(), tile, area, bins, entries, look);
                continue;
            }
            let pieces = &mut self.pieces;
            apart!(s, move || {
                for (piece, entry) in pieces.iter_mut().zip(entries) {
                    piece.set_edges(bins.corners(entry), area);
                }
                for (piece, entry) in pieces.iter_mut().zip(entries) {
                    piece.set_gradients(s, bins.corners(entry));
                }
            });
            // `visible` has a bit for each piece that has some of the `count` fragments.
            let (mut count, mut visible) = (0, 0u32);
            for number in 0..entries.len() {
                let (piece, fragments) = (&self.pieces[number], &mut self.fragments[count..]);
                let found =
                    Cover { tile, piece, number: number as u8, writes_depth, fragments }.find(s);
                count += found;
                visible |= u32::from(found > 0) << number;
                if count < ENOUGH_FRAGMENTS && number + 1 < entries.len() {
                    continue;
                }
                let pieces = &mut self.pieces;
                apart!(s, || {
                    while visible != 0 {
                        let number = visible.trailing_zeros() as usize;
                        pieces[number].set_look(s, bins.corners(&entries[number]), look);
                        visible &= visible - 1;
                    }
                });
                self.deposit(s, tile, std::mem::take(&mut count), look);
            }
        }
        self.flush(s, tile, look);
        rest
    }

    /// Leaves the first `count` fragments waiting in the tile, shading whatever is in their way.
    #[inline(always)]
    fn deposit(&mut self, s: S, tile: &mut Tile, count: usize, look: &Look<'a>) {
        let mut first = 0;
        while first < count {
            let end = apart!(s, || self.claim(s, tile, first..count, look));
            interpolate(s, tile, &self.fragments[first..end], &self.pieces, look);
            if end < count {
                self.flush(s, tile, look);
            }
            first = end;
        }
    }

    /// Marks the samples of some fragments as waiting. It stops at a fragment that has to be blended
    /// with a sample that waits already, and returns how far it got.
    #[inline(always)]
    fn claim(&mut self, s: S, tile: &mut Tile, range: Range<usize>, look: &Look) -> usize {
        let (replaces, is_late) = (look.replaces(), look.writes_depth_late());
        let (waiting, mut count, mut end) =
            (&mut self.waiting[..], self.waiting_count, range.start);
        for fragment in &mut self.fragments[range] {
            let start = fragment.start;
            let claimed = &mut self.waiting_lanes[vector_of::<S>(start)];
            let mut wanted = s.mask_bits(fragment.visible) as u16;
            if !replaces && *claimed & wanted != 0 {
                break;
            }
            if is_late {
                // Samples that passed the alpha test since this was found may now hide it.
                let depth = fragment.piece(&self.pieces).varying.depth(s, &fragment.base, start);
                fragment.visible = s.greater(
                    s.select(fragment.visible, depth, s.int(0)),
                    lanes(s, &tile.depth, start),
                );
                s.store_where(lanes_mut::<S>(&mut tile.late_depth, start), fragment.visible, depth);
                wanted = s.mask_bits(fragment.visible) as u16;
            }
            waiting[count] = start;
            count += usize::from((*claimed == 0) & (wanted != 0));
            *claimed |= wanted;
            end += 1;
        }
        self.waiting_count = count;
        end
    }

    /// Shades all the waiting samples, which must belong to this `look`.
    #[inline(always)]
    fn flush(&mut self, s: S, tile: &mut Tile, look: &Look<'a>) {
        if self.waiting_count == 0 {
            return;
        }
        let waiting = &self.waiting[..std::mem::take(&mut self.waiting_count)];
        self.shader.shade_waiting(s, tile, waiting, look);
        for &start in waiting {
            self.waiting_lanes[vector_of::<S>(start)] = 0;
        }
    }
}

#[inline(always)]
fn vector_of<S: Simd>(start: u16) -> usize {
    usize::from(start) % AREA / S::LANES
}
