//! Turns the waiting samples of a tile into colours, and blends them in.
//!
//! The work is done in short passes over a batch, not a vector at a time from start to end: one
//! vector's long chain of dependent steps would leave most of the processor idle.

use warpkit_scene::{Blend, Wrap};

use crate::color::{FULL, ONE, Rgba, doubled};
use crate::sampler::{BATCH, Sampler, Taps};
use crate::simd::{Simd, apart};
use crate::tile::{Tile, is_waiting, lanes, lanes_mut};
use crate::{Draw, Filter, MAX_ANISOTROPY};

/// What a draw does to a pixel, in the form that the loop wants.
#[derive(Clone, Copy)]
pub(crate) struct Look<'a> {
    pub sampler: Option<Sampler<'a>>,
    /// Packed as [`Rgba`] is, in 15-bit factors. `None` for white.
    tint: Option<[i32; 2]>,
    pub has_colors: bool,
    /// The fog's colour, packed as [`Rgba`] is.
    pub fog: Option<[i32; 2]>,
    blend: Blend,
    alpha_cutoff: i32,
    pub depth_write: bool,
}

impl<'a> Look<'a> {
    pub(crate) fn of(draw: &Draw<'a>) -> Self {
        let [red, green, blue, alpha] =
            draw.tint.map(|channel| (channel.clamp(0.0, 1.0) * ONE as f32 + 0.5) as i32);
        Self {
            sampler: draw.texture.map(|texture| {
                let levels = draw.max_mip_levels.unwrap_or(u32::MAX);
                let last_level = texture.last_level.min(levels.saturating_sub(1) as usize);
                Sampler {
                    texture,
                    entries: &texture.entries,
                    repeats: draw.wrap == Wrap::Repeat,
                    nearest: draw.filter == Filter::Nearest,
                    mips: draw.filter == Filter::Trilinear && last_level > 0,
                    last_level,
                    most_probes: match draw.filter {
                        Filter::Trilinear => draw.anisotropy.clamp(1, MAX_ANISOTROPY),
                        _ => 1,
                    },
                }
            }),
            tint: (draw.tint != [1.0; 4]).then_some([red | blue << 16, green | alpha << 16]),
            has_colors: !draw.colors.is_empty() || !draw.clockwise_colors.is_empty(),
            fog: draw.fog.map(|fog| {
                let [red, green, blue] =
                    fog.color.map(|channel| (channel.clamp(0.0, 1.0) * FULL as f32 + 0.5) as i32);
                [red | blue << 16, green]
            }),
            blend: draw.blend,
            alpha_cutoff: draw.alpha_cutoff.into(),
            depth_write: draw.depth_write,
        }
    }

    /// Whether a later triangle simply replaces an earlier one's pixel.
    pub(crate) fn replaces(&self) -> bool {
        self.blend == Blend::Opaque && self.alpha_cutoff == 0
    }

    /// Whether depth must wait for the alpha test.
    pub(crate) fn writes_depth_late(&self) -> bool {
        self.depth_write && self.alpha_cutoff > 0
    }
}

/// Working space for one batch.
pub(crate) struct Shader<'a, S: Simd> {
    taps: Taps<'a, S>,
    texels: [Rgba<S>; BATCH],
}

impl<'a, S: Simd> Shader<'a, S> {
    #[inline(always)]
    pub(crate) fn new(s: S) -> Self {
        Self { taps: Taps::new(s), texels: [Rgba::white(s); BATCH] }
    }

    /// Shades the vectors that start at `waiting`, and marks them as no longer waiting.
    #[inline(always)]
    pub(crate) fn shade(&mut self, s: S, tile: &mut Tile, waiting: &[u16], look: &Look<'a>) {
        for batch in waiting.chunks(BATCH) {
            match &look.sampler {
                Some(sampler) => sampler.sample(s, tile, batch, &mut self.taps, &mut self.texels),
                None => self.texels[..batch.len()].fill(Rgba::white(s)),
            }
            let (tile, texels) = (&mut *tile, &self.texels);
            apart!(s, move || {
                // Spelling out the usual case gives it a loop of its own, with fewer tests.
                if look.replaces() {
                    finish_all(
                        s,
                        tile,
                        batch,
                        texels,
                        Look { blend: Blend::Opaque, alpha_cutoff: 0, ..*look },
                    );
                } else {
                    finish_all(s, tile, batch, texels, *look);
                }
            });
        }
    }
}

#[inline(always)]
fn finish_all<S: Simd>(s: S, tile: &mut Tile, batch: &[u16], texels: &[Rgba<S>], look: Look) {
    for (&start, &texel) in batch.iter().zip(texels) {
        finish(s, tile, start, texel, &look);
    }
}

#[inline(always)]
fn finish<S: Simd>(s: S, tile: &mut Tile, start: u16, mut color: Rgba<S>, look: &Look) {
    let mut visible = is_waiting(s, tile, start);
    s.store(lanes_mut::<S>(&mut tile.footprint, start), s.int(0));
    if let Some([red_blue, green_alpha]) = look.tint {
        color = color.times(s, Rgba { red_blue: s.int(red_blue), green_alpha: s.int(green_alpha) });
    }
    if look.has_colors {
        let (red_blue, green_alpha) =
            (lanes(s, &tile.light[0], start), lanes(s, &tile.light[1], start));
        color = color.times(s, Rgba { red_blue, green_alpha });
    }
    if let Some([red_blue, green]) = look.fog {
        let fog = Rgba { red_blue: s.int(red_blue), green_alpha: s.int(green) };
        // The share is in the low half of the word, so alpha's is 0.
        let share = lanes(s, &tile.fog, start);
        color = color.toward_by_channel(
            s,
            fog,
            Rgba { red_blue: doubled(s, share), green_alpha: share },
        );
    }
    if look.alpha_cutoff > 0 {
        let alpha = s.shr(color.pack(s), 24);
        visible = s.greater(s.select(visible, alpha, s.int(0)), s.int(look.alpha_cutoff - 1));
    }
    if look.writes_depth_late() {
        let depth = lanes(s, &tile.late_depth, start);
        s.store_where(lanes_mut::<S>(&mut tile.depth, start), visible, depth);
    }
    let blended = blend(s, look.blend, color, lanes(s, &tile.color, start)).pack(s);
    s.store_where(
        lanes_mut::<S>(&mut tile.color, start),
        visible,
        s.or(blended, s.int(0xFF << 24)),
    );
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
