//! How a surface looks.

use serde::{Deserialize, Serialize};

use crate::Image;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Equal names mean equal pixels, across all the scenes of one source.
    pub name: String,
    pub image: Image,
    /// Whether no material in any scene of the source shows the colour of its transparent texels.
    pub is_cut_out: bool,
}

impl Texture {
    pub fn new(name: impl Into<String>, image: Image) -> Self {
        Self { name: name.into(), image, is_cut_out: false }
    }
}

/// How a source colour S, with alpha a, meets the target T.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// S
    #[default]
    Opaque,
    /// S·a + T·(1 − a)
    Alpha,
    /// S·(1 − a) + T·a
    InverseAlpha,
    /// S + T·(1 − a)
    Premultiplied,
    /// S + T
    Add,
    /// S·a + T
    AlphaAdd,
    /// S·(1 − a) + T
    InverseAlphaAdd,
}

/// What lies beyond an image's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
}

/// A steady movement of a texture across its surface.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Scroll {
    pub start: [f64; 2],
    /// Added to the UVs each second.
    pub rate: [f64; 2],
}

impl Scroll {
    /// Wrapped into [0, 1) before it is narrowed. Unwrapped, a long-running clock would leave a
    /// 32-bit UV no bits for the place within the image.
    pub fn offset(&self, seconds: f64) -> [f32; 2] {
        [0, 1].map(|axis| (self.start[axis] + self.rate[axis] * seconds).rem_euclid(1.0) as f32)
    }
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    pub name: String,
    pub texture: Option<usize>,
    pub wrap: Wrap,
    pub scroll: Option<Scroll>,
    /// Multiplies the texture, alpha included. From 0 to 1.
    pub color: [f32; 4],
    pub blend: Blend,
    /// A pixel whose alpha is below this is not drawn.
    pub alpha_cutoff: Option<u8>,
    /// The back is drawn too, and is lit with negated normals.
    pub double_sided: bool,
    /// Light of its own, added to what falls on it. At 1 the surface is unlit.
    pub luminosity: f32,
    /// How much of a directional light it takes, for a renderer that chooses to use this.
    pub diffuse: f32,
    /// Facts of the source that a runtime may want, passed on as they are.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Material {
    /// White, opaque and lit.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            texture: None,
            wrap: Wrap::Repeat,
            scroll: None,
            color: [1.0; 4],
            blend: Blend::Opaque,
            alpha_cutoff: None,
            double_sided: false,
            luminosity: 0.0,
            diffuse: 1.0,
            extras: serde_json::Map::new(),
        }
    }

    /// Surfaces that write depth are drawn first. The others keep their order.
    pub fn writes_depth(&self) -> bool {
        self.blend == Blend::Opaque || self.alpha_cutoff.is_some()
    }
}
