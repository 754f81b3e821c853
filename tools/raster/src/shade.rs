//! Turns samples into colours, and blends them in.
//!
//! The work is done in short passes over a batch, not a vector at a time from start to end: one
//! vector's long chain of dependent steps would leave most of the processor idle.

use warpkit_scene::{Blend, Wrap};

use crate::color::{FULL, ONE, Rgba, doubled};
use crate::sampler::{BATCH, Sampler, Taps};
use crate::simd::{Simd, apart};
use crate::source::{BlockSource, Source, Waiting};
use crate::tile::{Tile, lanes, lanes_mut};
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
    depth_write: bool,
    /// Whether the samples of even large and tiny triangles have to wait in the tile.
    pub must_wait: bool,
}

impl<'a> Look<'a> {
    pub(crate) fn of(draw: &Draw<'a>) -> Self {
        let [red, green, blue, alpha] =
            draw.tint.map(|channel| (channel.clamp(0.0, 1.0) * ONE as f32 + 0.5) as i32);
        let most_probes = match draw.filter {
            Filter::Trilinear => draw.anisotropy.clamp(1, MAX_ANISOTROPY),
            _ => 1,
        };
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
                    most_probes,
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
            // Only the tile has room for the probes.
            must_wait: draw.texture.is_some() && most_probes > 1,
        }
    }

    /// Whether a later triangle simply replaces an earlier one's pixel.
    pub(crate) fn replaces(&self) -> bool {
        self.blend == Blend::Opaque && self.alpha_cutoff == 0
    }

    /// Whether depth can be written as soon as it is tested.
    pub(crate) fn writes_depth_early(&self) -> bool {
        self.depth_write && self.alpha_cutoff == 0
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
    pub(crate) fn shade_waiting(
        &mut self,
        s: S,
        tile: &mut Tile,
        waiting: &[u16],
        look: &Look<'a>,
    ) {
        for batch in waiting.chunks(BATCH) {
            let source = Waiting::new(s, tile, batch[0], None);
            match &look.sampler {
                Some(sampler) if sampler.most_probes > 1 => {
                    apart!(s, || sampler.sample_probes(
                        s,
                        tile,
                        batch,
                        &mut self.taps,
                        &mut self.texels
                    ));
                    self.finish(s, tile, source, batch, look);
                }
                _ => self.shade(s, tile, source, batch, look),
            }
        }
    }

    /// Shades up to [`BATCH`] vectors, without anisotropic filtering.
    #[inline(always)]
    pub(crate) fn shade<F: BlockSource<S>>(
        &mut self,
        s: S,
        tile: &mut Tile,
        source: F,
        batch: &[F::Vector],
        look: &Look<'a>,
    ) {
        self.fetch_texels(s, tile, (source, batch), look);
        self.finish(s, tile, source, batch, look);
    }

    /// Writes the bytes that an opaque look gives up to [`BATCH`] vectors, one after the other.
    #[inline(always)]
    pub(crate) fn opaque_colors<F: Source<S>>(
        &mut self,
        s: S,
        tile: &Tile,
        (source, batch): (F, &[F::Vector]),
        look: &Look<'a>,
        colors: &mut [i32],
    ) {
        self.fetch_texels(s, tile, (source, batch), look);
        let texels = batch.iter().zip(&self.texels);
        for ((vector, &texel), bytes) in texels.zip(colors.chunks_exact_mut(S::LANES)) {
            let color = colored(s, tile, &source, vector, texel, look);
            s.store(bytes, blend(s, Blend::Opaque, color, s.int(0)));
        }
    }

    #[inline(always)]
    fn fetch_texels<F: Source<S>>(
        &mut self,
        s: S,
        tile: &Tile,
        (source, batch): (F, &[F::Vector]),
        look: &Look<'a>,
    ) {
        match &look.sampler {
            Some(sampler) => {
                sampler.sample(s, tile, (source, batch), &mut self.taps, &mut self.texels)
            }
            None => self.texels[..batch.len()].fill(Rgba::white(s)),
        }
    }

    /// Colours the texels of a batch, and blends them into the tile.
    #[inline(always)]
    fn finish<F: BlockSource<S>>(
        &self,
        s: S,
        tile: &mut Tile,
        source: F,
        batch: &[F::Vector],
        look: &Look,
    ) {
        let texels = &self.texels;
        // Spelling out the usual cases gives each a loop of its own, with fewer tests.
        macro_rules! finish_with {
            ($($field:ident: $value:expr),*) => {
                apart!(s, move || {
                    let look = Look { $($field: $value,)* ..*look };
                    for (vector, &texel) in batch.iter().zip(texels) {
                        finish(s, tile, &source, vector, texel, &look);
                    }
                })
            };
        }
        match (look.blend, look.alpha_cutoff) {
            (Blend::Opaque, 0) => finish_with!(blend: Blend::Opaque, alpha_cutoff: 0),
            (Blend::Alpha, 0) => finish_with!(blend: Blend::Alpha, alpha_cutoff: 0),
            (Blend::AlphaAdd, 0) => finish_with!(blend: Blend::AlphaAdd, alpha_cutoff: 0),
            (Blend::Add, 0) => finish_with!(blend: Blend::Add, alpha_cutoff: 0),
            (Blend::Opaque, _) => finish_with!(blend: Blend::Opaque),
            _ => finish_with!(),
        }
    }
}

#[inline(always)]
fn finish<S: Simd, F: BlockSource<S>>(
    s: S,
    tile: &mut Tile,
    source: &F,
    vector: &F::Vector,
    texel: Rgba<S>,
    look: &Look,
) {
    let (start, mut visible) = source.take(s, tile, vector);
    // Tint and light can only lower alpha, so a texel that fails the test here needs neither.
    if look.alpha_cutoff > 0 && s.mask_bits(alpha_test(s, texel, visible, look)) == 0 {
        return;
    }
    let color = colored(s, tile, source, vector, texel, look);
    if look.alpha_cutoff > 0 {
        visible = alpha_test(s, color, visible, look);
    }
    if look.writes_depth_late() {
        let depth = source.depth(s, tile, vector);
        s.store_where(lanes_mut::<S>(&mut tile.depth, start), visible, depth);
    }
    let blended = blend(s, look.blend, color, lanes(s, &tile.color, start));
    s.store_where(lanes_mut::<S>(&mut tile.color, start), visible, blended);
}

/// Applies the tint, the light and the fog to a texel.
#[inline(always)]
fn colored<S: Simd, F: Source<S>>(
    s: S,
    tile: &Tile,
    source: &F,
    vector: &F::Vector,
    mut color: Rgba<S>,
    look: &Look,
) -> Rgba<S> {
    if let Some([red_blue, green_alpha]) = look.tint {
        color = color.times(s, Rgba { red_blue: s.int(red_blue), green_alpha: s.int(green_alpha) });
    }
    if look.has_colors {
        let mut light = source.light(s, tile, vector);
        if look.replaces() {
            // Nothing reads alpha, and this lets the compiler leave out its interpolation.
            light.green_alpha = s.and(light.green_alpha, s.int(0xFFFF));
        }
        color = color.times(s, light);
    }
    if let Some([red_blue, green]) = look.fog {
        let fog = Rgba { red_blue: s.int(red_blue), green_alpha: s.int(green) };
        // The share is in the low half of the word, so alpha's is 0.
        let share = source.fog(s, tile, vector);
        color = color.toward_by_channel(
            s,
            fog,
            Rgba { red_blue: doubled(s, share), green_alpha: share },
        );
    }
    color
}

/// Returns those of the visible samples whose alpha, rounded to a byte, reaches the cutoff.
#[inline(always)]
fn alpha_test<S: Simd>(s: S, color: Rgba<S>, visible: S::Mask, look: &Look) -> S::Mask {
    let lowest = (look.alpha_cutoff << 7) - (1 << 6);
    s.greater(s.select(visible, color.green_alpha, s.int(0)), s.int((lowest << 16) - 1))
}

/// Returns the bytes of the result, which is opaque as `behind` is.
#[inline(always)]
fn blend<S: Simd>(s: S, mode: Blend, source: Rgba<S>, behind: S::Int) -> S::Int {
    let target = Rgba::unpack(s, behind);
    let alpha = source.alpha_factor(s);
    let rest = s.sub16(s.int(ONE | ONE << 16), alpha);
    let mixed = match mode {
        Blend::Opaque => source,
        Blend::Alpha => target.toward(s, source, alpha),
        Blend::InverseAlpha => source.toward(s, target, alpha),
        Blend::Premultiplied => source.plus(s, target.scaled(s, rest)),
        // What is behind has no fraction, so rounding before the addition gives the same sum.
        Blend::AlphaAdd => return s.add_bytes(source.scaled(s, alpha).pack(s), behind),
        Blend::InverseAlphaAdd => return s.add_bytes(source.scaled(s, rest).pack(s), behind),
        _ => return s.add_bytes(source.pack(s), behind),
    };
    s.or(mixed.pack(s), s.int(0xFF << 24))
}
