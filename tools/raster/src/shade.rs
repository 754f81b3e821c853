//! The pixel loop: coverage and depth, then colour and blending. It is written once, for vectors of
//! any width.
//!
//! Nothing here may be a closure or go uninlined, or it would be compiled without the vector
//! instructions of its caller.

use warpkit_scene::{Blend, Wrap};

use crate::sampler::{FULL, Rgba, Sampler, TexturePlace};
use crate::simd::Simd;
use crate::tile::{BLOCK, BLOCK_AREA, BLOCKS_ACROSS, SIDE, Tile};
use crate::triangle::{Corners, Edge, Gradient, Rect, Weights};
use crate::{Draw, Filter};

const COUNTING: [i32; BLOCK_AREA] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// 1.0 as a 15-bit factor.
const ONE: i32 = 0x7FFF;

/// What a draw does to a pixel, in the form that the loop wants.
pub(crate) struct Look<'a> {
    sampler: Option<Sampler<'a>>,
    /// Packed as [`Rgba`] is, in 15-bit factors. `None` for white.
    tint: Option<[i32; 2]>,
    has_colors: bool,
    blend: Blend,
    alpha_cutoff: i32,
    depth_write: bool,
}

impl<'a> Look<'a> {
    pub fn of(draw: &Draw<'a>) -> Self {
        let [red, green, blue, alpha] =
            draw.tint.map(|channel| (channel.clamp(0.0, 1.0) * ONE as f32 + 0.5) as i32);
        Self {
            sampler: draw.texture.map(|texture| Sampler {
                texture,
                repeats: draw.wrap == Wrap::Repeat,
                nearest: draw.filter == Filter::Nearest,
                mips: draw.filter == Filter::Trilinear && texture.last_level > 0,
            }),
            tint: (draw.tint != [1.0; 4]).then_some([red | blue << 16, green | alpha << 16]),
            has_colors: !draw.colors.is_empty(),
            blend: draw.blend,
            alpha_cutoff: draw.alpha_cutoff.into(),
            depth_write: draw.depth_write,
        }
    }
}

/// A vector's worth of a block in which the triangle shows.
#[derive(Clone, Copy)]
struct Fragment<S: Simd> {
    /// An index into the tile.
    start: usize,
    visible: S::Mask,
}

/// One triangle's interpolated quantities. All but `nearness` are divided by w.
struct Gradients {
    /// The origin, within the tile.
    origin: [i32; 2],
    nearness: Gradient,
    q: Gradient,
    uv: [Gradient; 2],
    color: [Gradient; 4],
}

pub(crate) struct Shader<S: Simd> {
    simd: S,
    fragments: Vec<Fragment<S>>,
    /// For each index into a tile, its column and row.
    places: Box<[[i32; SIDE * SIDE]; 2]>,
}

impl<S: Simd> Shader<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let mut places = Box::new([[0; SIDE * SIDE]; 2]);
        for index in 0..SIDE * SIDE {
            let (block, within) = (index / BLOCK_AREA, index % BLOCK_AREA);
            places[0][index] = (block % BLOCKS_ACROSS * BLOCK + within % BLOCK) as i32;
            places[1][index] = (block / BLOCKS_ACROSS * BLOCK + within / BLOCK) as i32;
        }
        let blank = Fragment { start: 0, visible: simd.greater(simd.int(0), simd.int(0)) };
        Self { simd, fragments: vec![blank; SIDE * SIDE / S::LANES + 1], places }
    }

    /// Draws the part of a clockwise triangle that lies in `area`, the tile's place in the frame.
    #[inline(always)]
    pub fn draw(&mut self, tile: &mut Tile, area: Rect, corners: Corners, look: &Look) {
        let Some(bounds) = area.under(corners) else { return };
        // An origin close to the triangle keeps a small one's steep gradients precise.
        let weights = Weights::new(corners, bounds.left, bounds.top);
        let mut gradients = Gradients {
            origin: [bounds.left - area.left, bounds.top - area.top],
            nearness: weights.gradient(corners, |vertex| vertex.nearness.into()),
            q: weights.gradient(corners, |vertex| vertex.q.into()),
            uv: [Gradient::default(); 2],
            color: [Gradient::default(); 4],
        };
        let last = [bounds.right - area.left, bounds.bottom - area.top];
        let count =
            self.find_fragments(tile, Edge::all(corners, area.left, area.top), &gradients, last);
        if count == 0 {
            return;
        }
        for axis in 0..2 {
            gradients.uv[axis] = weights
                .gradient(corners, |vertex| f64::from(vertex.uv[axis]) * f64::from(vertex.q));
        }
        if look.has_colors {
            for channel in 0..4 {
                gradients.color[channel] = weights.gradient(corners, |vertex| {
                    f64::from(vertex.color[channel]) * f64::from(vertex.q)
                });
            }
        }
        for &fragment in &self.fragments[..count] {
            self.shade(tile, fragment, &gradients, look);
        }
    }

    /// Lists what is covered and passes the depth test. Doing this first, without a branch that
    /// depends on a pixel, leaves the costly loop none to mispredict.
    #[inline(always)]
    fn find_fragments(
        &mut self,
        tile: &Tile,
        edges: [Edge; 3],
        gradients: &Gradients,
        last: [i32; 2],
    ) -> usize {
        let s = self.simd;
        let [left, top] =
            [gradients.origin[0] as usize / BLOCK, gradients.origin[1] as usize / BLOCK];
        let [right, bottom] = [last[0] as usize / BLOCK, last[1] as usize / BLOCK];
        let in_bounds = (2u32 << right) - (1 << left);
        let mut count = 0;
        for row in top..bottom + 1 {
            let mut blocks = in_bounds;
            if right - left > 1 {
                blocks &= self.blocks_near(&edges, row);
            }
            while blocks != 0 {
                let block = row * BLOCKS_ACROSS + blocks.trailing_zeros() as usize;
                blocks &= blocks - 1;
                for part in 0..BLOCK_AREA / S::LANES {
                    let start = block * BLOCK_AREA + part * S::LANES;
                    let (x, y) =
                        (s.load(&self.places[0][start..]), s.load(&self.places[1][start..]));
                    let mut signs = s.int(0);
                    for edge in &edges {
                        let steps = s.add(s.mul(x, s.int(edge.dx)), s.mul(y, s.int(edge.dy)));
                        signs = s.or(signs, s.add(s.int(edge.start), steps));
                    }
                    let depth = self.depth(gradients, self.place_of(start, gradients));
                    // An uncovered pixel gets the sign bit, and so loses the test.
                    let depth = s.or(depth, s.and(signs, s.int(i32::MIN)));
                    let visible = s.greater(depth, s.load(&tile.depth[start..]));
                    self.fragments[count] = Fragment { start, visible };
                    count += usize::from(s.mask_bits(visible) != 0);
                }
            }
        }
        count
    }

    /// A bit for each block of the row that is not wholly outside an edge.
    #[inline(always)]
    fn blocks_near(&self, edges: &[Edge; 3], row: usize) -> u32 {
        let s = self.simd;
        let mut blocks = 0;
        for part in 0..BLOCKS_ACROSS / S::LANES {
            let columns = s.load(&COUNTING[part * S::LANES..]);
            let mut signs = s.int(0);
            for edge in edges {
                let first = edge.best(BLOCK as i32) + edge.dy * (row * BLOCK) as i32;
                signs =
                    s.or(signs, s.add(s.int(first), s.mul(columns, s.int(edge.dx * BLOCK as i32))));
            }
            blocks |= s.mask_bits(s.greater(signs, s.int(-1))) << (part * S::LANES);
        }
        blocks
    }

    #[inline(always)]
    fn place_of(&self, start: usize, gradients: &Gradients) -> [S::Float; 2] {
        let s = self.simd;
        [
            s.to_float(s.sub(s.load(&self.places[0][start..]), s.int(gradients.origin[0]))),
            s.to_float(s.sub(s.load(&self.places[1][start..]), s.int(gradients.origin[1]))),
        ]
    }

    #[inline(always)]
    fn value(&self, gradient: Gradient, [x, y]: [S::Float; 2]) -> S::Float {
        let s = self.simd;
        let steps = s.fadd(s.fmul(x, s.float(gradient.dx)), s.fmul(y, s.float(gradient.dy)));
        s.fadd(s.float(gradient.start), steps)
    }

    #[inline(always)]
    fn depth(&self, gradients: &Gradients, place: [S::Float; 2]) -> S::Int {
        let s = self.simd;
        s.bits(s.fmax(self.value(gradients.nearness, place), s.float(0.0)))
    }

    #[inline(always)]
    fn shade(&self, tile: &mut Tile, fragment: Fragment<S>, gradients: &Gradients, look: &Look) {
        let s = self.simd;
        let Fragment { start, mut visible } = fragment;
        let place = self.place_of(start, gradients);
        let w = s.fdiv(s.float(1.0), self.value(gradients.q, place));
        let mut color = match &look.sampler {
            Some(sampler) => {
                let uv = [
                    s.fmul(self.value(gradients.uv[0], place), w),
                    s.fmul(self.value(gradients.uv[1], place), w),
                ];
                sampler
                    .sample(s, &TexturePlace { uv, w, q: &gradients.q, uv_over_w: &gradients.uv })
            }
            None => Rgba::grey(s, FULL),
        };
        if let Some([red_blue, green_alpha]) = look.tint {
            color =
                color.times(s, Rgba { red_blue: s.int(red_blue), green_alpha: s.int(green_alpha) });
        }
        if look.has_colors {
            let mut factors = [s.int(0); 4];
            for (factor, &gradient) in factors.iter_mut().zip(&gradients.color) {
                let halved = s.fmul(s.fmul(self.value(gradient, place), w), s.float(0.5));
                *factor = s.to_int(s.fclamp(halved, 0.0, ONE as f32));
            }
            let [red, green, blue, alpha] = factors;
            let (red_blue, green_alpha) =
                (s.or(red, s.shl(blue, 16)), s.or(green, s.shl(alpha, 16)));
            color = color.times(s, Rgba { red_blue, green_alpha });
        }
        if look.alpha_cutoff > 0 {
            let alpha = s.shr(color.pack(s), 24);
            visible = s.greater(s.select(visible, alpha, s.int(0)), s.int(look.alpha_cutoff - 1));
        }
        let behind = s.load(&tile.color[start..]);
        let blended = s.or(blend(s, look.blend, color, behind).pack(s), s.int(0xFF << 24));
        s.store(&mut tile.color[start..], s.select(visible, blended, behind));
        if look.depth_write {
            let depth =
                s.select(visible, self.depth(gradients, place), s.load(&tile.depth[start..]));
            s.store(&mut tile.depth[start..], depth);
        }
    }
}

#[inline(always)]
fn blend<S: Simd>(s: S, mode: Blend, source: Rgba<S>, behind: S::Int) -> Rgba<S> {
    if mode == Blend::Opaque {
        return source;
    }
    let target = Rgba::unpack(s, behind);
    let alpha = source.alpha_factor(s);
    let rest = s.sub16(s.int(ONE | ONE << 16), alpha);
    match mode {
        Blend::Alpha => target.toward(s, source, alpha),
        Blend::InverseAlpha => source.toward(s, target, alpha),
        Blend::Premultiplied => source.plus(s, target.scaled(s, rest)),
        Blend::AlphaAdd => source.scaled(s, alpha).plus(s, target),
        Blend::InverseAlphaAdd => source.scaled(s, rest).plus(s, target),
        _ => source.plus(s, target),
    }
}
