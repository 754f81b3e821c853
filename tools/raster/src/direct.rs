//! Shades a large triangle's fragments at once, without leaving them to wait in the tile.
//!
//! Such a triangle fills most of its vectors alone, so waiting for its neighbours would save less
//! than the trip through the tile's planes costs.

use crate::color::Rgba;
use crate::cover::Cover;
use crate::footprint::Footprint;
use crate::interpolate::{fog_at, light_at, uv_at};
use crate::piece::{Fragment, Piece};
use crate::sampler::BATCH;
use crate::shade::{Look, Shader};
use crate::simd::{Simd, apart};
use crate::source::{BlockSource, Source};
use crate::tile::{AREA, Tile};
use crate::triangle::{Corners, Gradients, Rect};

/// Draws large triangles into a tile, one at a time.
pub(crate) struct DirectPainter<'a, S: Simd> {
    shader: Shader<'a, S>,
    piece: Piece,
    fragments: Vec<Fragment<S>>,
}

impl<'a, S: Simd> DirectPainter<'a, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        let fragments = vec![Fragment::blank(s); AREA / S::LANES + 1];
        Self { shader: Shader::new(s), piece: Piece::blank(), fragments }
    }

    /// `area` is the tile's place in the frame. The look must not be one that has to wait.
    #[inline(always)]
    pub(crate) fn draw(
        &mut self,
        s: S,
        tile: &mut Tile,
        area: Rect,
        corners: Corners,
        look: &Look<'a>,
    ) {
        apart!(s, move || {
            let (piece, fragments) = (&mut self.piece, &mut self.fragments[..]);
            piece.set_edges(corners, area);
            piece.set_gradients(s, corners);
            let writes_depth = look.writes_depth_early();
            let count = Cover { tile, piece, number: 0, writes_depth, fragments }.find(s);
            if count == 0 {
                return;
            }
            piece.set_look(s, corners, look);
            let texture_sides = look.sampler.map_or([1.0; 2], |sampler| sampler.texture.sides());
            let source = Direct { piece, gradients: piece.varying.gradients, texture_sides };
            for batch in fragments[..count].chunks(BATCH) {
                self.shader.shade(s, tile, source, batch, look);
            }
        });
    }
}

/// The fragments of one piece, which are interpolated as shading asks for them.
#[derive(Clone, Copy)]
struct Direct<'p> {
    piece: &'p Piece,
    /// A copy of the piece's own, which the loops can keep in registers.
    gradients: Gradients,
    texture_sides: [f32; 2],
}

impl<S: Simd> Source<S> for Direct<'_> {
    type Vector = Fragment<S>;

    #[inline(always)]
    fn may_be_minified(&self, _: S, _: &Tile, _: &[Fragment<S>]) -> bool {
        self.piece.is_minified
    }

    #[inline(always)]
    fn uv(&self, s: S, _: &Tile, fragment: &Fragment<S>) -> [S::Float; 2] {
        uv_at(s, self.piece, fragment).0
    }

    #[inline(always)]
    fn uv_and_footprint(
        &self,
        s: S,
        _: &Tile,
        fragment: &Fragment<S>,
    ) -> ([S::Float; 2], S::Float) {
        let (uv, w) = uv_at(s, self.piece, fragment);
        (uv, Footprint::new(s, self.texture_sides, uv, w, &self.gradients).squared_length(s))
    }

    #[inline(always)]
    fn light(&self, s: S, _: &Tile, fragment: &Fragment<S>) -> Rgba<S> {
        light_at(s, self.piece, fragment)
    }

    #[inline(always)]
    fn fog(&self, s: S, _: &Tile, fragment: &Fragment<S>) -> S::Int {
        fog_at(s, self.piece, fragment)
    }
}

impl<S: Simd> BlockSource<S> for Direct<'_> {
    #[inline(always)]
    fn depth(&self, s: S, _: &Tile, fragment: &Fragment<S>) -> S::Int {
        self.piece.varying.depth(s, &fragment.base, fragment.start)
    }

    #[inline(always)]
    fn take(&self, _: S, _: &mut Tile, fragment: &Fragment<S>) -> (u16, S::Mask) {
        (fragment.start, fragment.visible)
    }
}
