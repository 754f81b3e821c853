//! What to draw.

use std::borrow::Cow;

use warpkit_scene::{Blend, Wrap};

use crate::{Error, Fog, Texture};

/// Which triangles are left out, by the direction in which their corners run in the picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cull {
    /// All triangles are drawn.
    #[default]
    None,
    /// Triangles that run clockwise are left out.
    Clockwise,
    /// Triangles that run anticlockwise are left out.
    Anticlockwise,
}

/// How a pixel's colour is taken from a texture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel of the full-size image.
    Nearest,
    /// Four texels of the full-size image.
    Bilinear,
    /// Four texels in each of the two nearest mips.
    #[default]
    Trilinear,
}

/// Triangles that share a matrix and an appearance. A triangle is skipped if one of its corners is
/// not finite.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The position of each vertex, in model space.
    pub positions: &'a [[f32; 3]],
    /// The texture coordinates of each vertex.
    pub uvs: &'a [[f32; 2]],
    /// Per-vertex light or colour, from 0 to 1, which multiplies the texel. May be empty.
    pub colors: Cow<'a, [[f32; 4]]>,
    /// Takes the place of `colors` on triangles that run clockwise in the picture, so that the two
    /// sides of a surface can be lit differently. If it is empty, both sides use `colors`.
    pub clockwise_colors: Cow<'a, [[f32; 4]]>,
    /// Three vertex indices for each triangle.
    pub triangles: &'a [[u32; 3]],
    /// The matrix from model space to clip space, column by column.
    pub matrix: [f64; 16],
    /// The texture. Without one, every texel is white.
    pub texture: Option<&'a Texture>,
    /// How the texture is sampled.
    pub filter: Filter,
    /// The most mip levels that trilinear filtering may use, counting the full-size image, which is
    /// always used. `None` allows them all.
    pub max_mip_levels: Option<u32>,
    /// The most probes that trilinear filtering may take along a sample's footprint, which keeps a
    /// slanted surface sharp. 1 turns this off. The value is limited to between 1 and
    /// [`MAX_ANISOTROPY`](crate::MAX_ANISOTROPY), and the other filters ignore it.
    pub anisotropy: u32,
    /// How the texture continues beyond its edges.
    pub wrap: Wrap,
    /// An offset that is added to every UV.
    pub uv_offset: [f32; 2],
    /// Red, green, blue and alpha, from 0 to 1. Each texel is multiplied by them.
    pub tint: [f32; 4],
    /// The fog that distant vertices fade into, if there is any.
    pub fog: Option<Fog>,
    /// Which triangles are left out.
    pub cull: Cull,
    /// How a pixel is combined with what is already in the frame.
    pub blend: Blend,
    /// A pixel whose alpha is below this changes neither colour nor depth.
    pub alpha_cutoff: u8,
    /// Whether the pixels hide later ones that lie behind them.
    pub depth_write: bool,
}

impl<'a> Draw<'a> {
    /// Creates an opaque white draw whose positions are already in clip space.
    pub fn new(positions: &'a [[f32; 3]], uvs: &'a [[f32; 2]], triangles: &'a [[u32; 3]]) -> Self {
        Self {
            positions,
            uvs,
            colors: Cow::Borrowed(&[]),
            clockwise_colors: Cow::Borrowed(&[]),
            triangles,
            matrix: std::array::from_fn(|index| if index % 5 == 0 { 1.0 } else { 0.0 }),
            texture: None,
            filter: Filter::Trilinear,
            max_mip_levels: None,
            anisotropy: 1,
            wrap: Wrap::Repeat,
            uv_offset: [0.0; 2],
            tint: [1.0; 4],
            fog: None,
            cull: Cull::None,
            blend: Blend::Opaque,
            alpha_cutoff: 0,
            depth_write: true,
        }
    }

    pub(crate) fn check_attributes(&self, draw: usize) -> Result<(), Error> {
        let expected = self.positions.len();
        if self.uvs.len() != expected {
            return Err(Error::Attributes { draw, what: "UVs", found: self.uvs.len(), expected });
        }
        for found in [self.colors.len(), self.clockwise_colors.len()] {
            if found != 0 && found != expected {
                return Err(Error::Attributes { draw, what: "colours", found, expected });
            }
        }
        Ok(())
    }

    pub(crate) fn check(&self, draw: usize) -> Result<(), Error> {
        self.check_attributes(draw)?;
        let expected = self.positions.len();
        match self.triangles.as_flattened().iter().copied().reduce(u32::max) {
            Some(index) if index as usize >= expected => {
                Err(Error::Index { draw, index, count: expected })
            }
            _ => Ok(()),
        }
    }
}
