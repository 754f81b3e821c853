//! Works out each visible sample's UV, footprint, light and fog, and stores them in the tile.

use crate::color::{ONE, Rgba};
use crate::footprint::Footprint;
use crate::piece::{Fragment, PIECES, Piece, Q, U, V, Varying};
use crate::sampler::Sampler;
use crate::shade::Look;
use crate::simd::{Simd, apart};
use crate::tile::{BLOCK_AREA, Plane, Tile, lanes_mut};

#[inline(always)]
pub(crate) fn interpolate<S: Simd>(
    s: S,
    tile: &mut Tile,
    fragments: &[Fragment<S>],
    pieces: &[Piece; PIECES],
    look: &Look,
) {
    match &look.sampler {
        Some(sampler) if sampler.most_probes > 1 => {
            apart!(s, || store_probes(s, tile, fragments, pieces, sampler));
        }
        Some(sampler) => apart!(s, || store_footprints(s, tile, fragments, pieces, sampler)),
        None => {
            for fragment in fragments {
                store(s, &mut tile.footprint, fragment, s.bits(s.float(1.0)));
            }
        }
    }
    if look.has_colors || look.fog.is_some() {
        apart!(s, || store_light_and_fog(s, tile, fragments, pieces, look));
    }
}

#[inline(always)]
fn store<S: Simd>(s: S, plane: &mut Plane, fragment: &Fragment<S>, value: S::Int) {
    s.store_where(lanes_mut::<S>(plane, fragment.start), fragment.visible, value);
}

/// Returns a fragment's UV and its w.
#[inline(always)]
pub(crate) fn uv_at<S: Simd>(
    s: S,
    piece: &Piece,
    fragment: &Fragment<S>,
) -> ([S::Float; 2], S::Float) {
    let (varying, base, start) = (&piece.varying, &fragment.base, fragment.start);
    let w = s.fdiv(s.float(1.0), varying.value(s, Q, base, start));
    let (u, v) = (varying.value(s, U, base, start), varying.value(s, V, base, start));
    ([s.fmul(u, w), s.fmul(v, w)], w)
}

#[inline(always)]
pub(crate) fn light_at<S: Simd>(s: S, piece: &Piece, fragment: &Fragment<S>) -> Rgba<S> {
    light_of(s, factors(s, &piece.colors, piece, fragment))
}

#[inline(always)]
pub(crate) fn light_of<S: Simd>(s: S, [red, green, blue, alpha]: [S::Int; 4]) -> Rgba<S> {
    Rgba { red_blue: s.or(red, s.shl(blue, 16)), green_alpha: s.or(green, s.shl(alpha, 16)) }
}

#[inline(always)]
pub(crate) fn fog_at<S: Simd>(s: S, piece: &Piece, fragment: &Fragment<S>) -> S::Int {
    factors(s, &piece.fog, piece, fragment)[0]
}

/// Stores the UV, and returns it with w.
#[inline(always)]
fn store_uv<S: Simd>(
    s: S,
    tile: &mut Tile,
    fragment: &Fragment<S>,
    piece: &Piece,
) -> ([S::Float; 2], S::Float) {
    let (uv, w) = uv_at(s, piece, fragment);
    store(s, &mut tile.uv[0], fragment, s.bits(uv[0]));
    store(s, &mut tile.uv[1], fragment, s.bits(uv[1]));
    (uv, w)
}

#[inline(always)]
fn store_footprints<S: Simd>(
    s: S,
    tile: &mut Tile,
    fragments: &[Fragment<S>],
    pieces: &[Piece; PIECES],
    sampler: &Sampler,
) {
    let sides = sampler.texture.sides();
    for &fragment in fragments {
        let piece = fragment.piece(pieces);
        let (uv, w) = store_uv(s, tile, &fragment, piece);
        let mut footprint = s.float(1.0);
        if piece.is_minified {
            footprint = Footprint::new(s, sides, uv, w, &piece.varying.gradients).squared_length(s);
        }
        store(s, &mut tile.footprint, &fragment, s.bits(footprint));
    }
}

#[inline(always)]
fn store_probes<S: Simd>(
    s: S,
    tile: &mut Tile,
    fragments: &[Fragment<S>],
    pieces: &[Piece; PIECES],
    sampler: &Sampler,
) {
    let (sides, most) = (sampler.texture.sides(), sampler.most_probes as f32);
    for &fragment in fragments {
        let piece = fragment.piece(pieces);
        let (uv, w) = store_uv(s, tile, &fragment, piece);
        let probes =
            Footprint::new(s, sides, uv, w, &piece.varying.gradients).probes(s, sides, most);
        store(s, &mut tile.footprint, &fragment, s.bits(probes.squared_width));
        store(s, &mut tile.probe_count, &fragment, probes.count);
        for (plane, step) in tile.probe_step.iter_mut().zip(probes.step) {
            store(s, plane, &fragment, s.bits(step));
        }
    }
}

#[inline(always)]
fn store_light_and_fog<S: Simd>(
    s: S,
    tile: &mut Tile,
    fragments: &[Fragment<S>],
    pieces: &[Piece; PIECES],
    look: &Look,
) {
    let (has_colors, has_fog) = (look.has_colors, look.fog.is_some());
    for &fragment in fragments {
        let piece = fragment.piece(pieces);
        if has_colors {
            let light = light_at(s, piece, &fragment);
            store(s, &mut tile.light[0], &fragment, light.red_blue);
            store(s, &mut tile.light[1], &fragment, light.green_alpha);
        }
        if has_fog {
            store(s, &mut tile.fog, &fragment, fog_at(s, piece, &fragment));
        }
    }
}

/// Interpolates values of 16 bits, such as vertex colours, and returns them as 15-bit factors.
#[inline(always)]
fn factors<S: Simd, const N: usize>(
    s: S,
    values: &Varying<N>,
    piece: &Piece,
    fragment: &Fragment<S>,
) -> [S::Int; N] {
    let start = fragment.start;
    let half_w = s.fdiv(s.float(0.5), piece.varying.value(s, Q, &fragment.base, start));
    let base = values.gradients.at(piece.steps_to(usize::from(start) / BLOCK_AREA));
    let mut factors = [s.int(0); N];
    for (index, result) in factors.iter_mut().enumerate() {
        *result = factor(s, values.value(s, index, &base, start), half_w);
    }
    factors
}

/// Turns a value of 16 bits that is multiplied by q into a 15-bit factor.
#[inline(always)]
pub(crate) fn factor<S: Simd>(s: S, value: S::Float, half_w: S::Float) -> S::Int {
    s.to_int(s.fclamp(s.fmul(value, half_w), 0.0, ONE as f32))
}
