//! How a surface looks.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Image;

/// A named image that materials can use.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Among all the scenes of one source, textures with the same name have the same pixels.
    pub name: String,
    /// The full-size image.
    pub image: Image,
    /// Whether the colour of the transparent texels is never seen, with any material in any scene
    /// of the source.
    pub is_cut_out: bool,
    /// If this is set, `image` is empty and this makes it. Only a scene that is meant for nothing
    /// but export has such textures.
    #[doc(hidden)]
    pub deferred: Option<DeferredImage>,
}

/// An image that is not decoded until it is needed. It is not part of the stable interface.
#[derive(Clone)]
pub struct DeferredImage(pub Arc<dyn Fn() -> Image + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for DeferredImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DeferredImage")
    }
}

impl PartialEq for DeferredImage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Texture {
    /// Creates a texture that is not marked as cut out.
    pub fn new(name: impl Into<String>, image: Image) -> Self {
        Self { name: name.into(), image, is_cut_out: false, deferred: None }
    }
}

/// How a surface's colour S, with alpha a, is combined with the colour T that is already in the
/// picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// The surface replaces what is behind it: S.
    #[default]
    Opaque,
    /// Ordinary transparency: S·a + T·(1 − a).
    Alpha,
    /// Transparency with alpha reversed: S·(1 − a) + T·a.
    InverseAlpha,
    /// Transparency for a colour that is already multiplied by alpha: S + T·(1 − a).
    Premultiplied,
    /// The surface adds light: S + T.
    Add,
    /// The surface adds light in proportion to alpha: S·a + T.
    AlphaAdd,
    /// The surface adds light with alpha reversed: S·(1 − a) + T.
    InverseAlphaAdd,
}

/// What lies beyond an image's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// The image is tiled.
    #[default]
    Repeat,
    /// The texels at the edge are stretched outward.
    Clamp,
}

/// A steady movement of a texture across its surface.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Scroll {
    /// The offset of the UVs at time 0.
    pub start: [f64; 2],
    /// The amount that is added to the UVs each second.
    pub rate: [f64; 2],
}

impl Scroll {
    /// Returns the offset of the UVs after `seconds`, wrapped into [0, 1). Without the wrapping, a
    /// 32-bit UV would lose its precision once the clock had run for a long time.
    pub fn offset(&self, seconds: f64) -> [f32; 2] {
        [0, 1].map(|axis| (self.start[axis] + self.rate[axis] * seconds).rem_euclid(1.0) as f32)
    }
}

/// The colour, texture, transparency and lighting of a surface.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name that an editor shows for the material.
    pub name: String,
    /// The index of the texture in the scene. Without a texture, the surface has the plain `color`.
    pub texture: Option<usize>,
    /// How the texture continues beyond its edges.
    pub wrap: Wrap,
    /// How the texture moves over time, if it does.
    pub scroll: Option<Scroll>,
    /// Red, green, blue and alpha, from 0 to 1. The texture is multiplied by them.
    pub color: [f32; 4],
    /// How the surface is combined with what lies behind it.
    pub blend: Blend,
    /// A pixel whose alpha is below this is not drawn.
    pub alpha_cutoff: Option<u8>,
    /// Whether the back is drawn too. For its lighting, the normals are turned around.
    pub double_sided: bool,
    /// The light that the surface gives off, which is added to the light that falls on it. At 1,
    /// lighting makes no difference.
    pub luminosity: f32,
    /// The share of a directional light that the surface reflects. A renderer may ignore this.
    pub diffuse: f32,
    /// Facts from the source file that a runtime may want. They are exported unchanged.
    pub extras: serde_json::Map<String, serde_json::Value>,
}

impl Material {
    /// Creates a material that is white, opaque and lit.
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

    /// Returns whether the surface writes to the depth buffer. Such surfaces are drawn before all
    /// others.
    pub fn writes_depth(&self) -> bool {
        self.blend == Blend::Opaque || self.alpha_cutoff.is_some()
    }
}
