//! What to draw.

use std::borrow::Cow;

use warpkit_scene::{Blend, Wrap};

use crate::{Error, Texture};

/// The winding that is dropped, as seen in the picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cull {
    #[default]
    None,
    Clockwise,
    Anticlockwise,
}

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

/// Triangles that share a matrix and a look. One with a corner that is not finite is skipped.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draw<'a> {
    pub positions: &'a [[f32; 3]],
    pub uvs: &'a [[f32; 2]],
    /// Per-vertex light or colour, from 0 to 1, which multiplies the texel. May be empty.
    pub colors: Cow<'a, [[f32; 4]]>,
    /// Takes the place of `colors` on triangles that run clockwise in the picture, so that the two
    /// sides of a surface can be lit differently. If it is empty, both sides use `colors`.
    pub clockwise_colors: Cow<'a, [[f32; 4]]>,
    pub triangles: &'a [[u32; 3]],
    /// Clip from model, column by column.
    pub matrix: [f64; 16],
    /// Without one, every texel is white.
    pub texture: Option<&'a Texture>,
    pub filter: Filter,
    /// The most mip levels that trilinear filtering may use, counting the full-size image, which is
    /// always used. `None` allows them all.
    pub max_mip_levels: Option<u32>,
    pub wrap: Wrap,
    pub uv_offset: [f32; 2],
    /// Multiplies the texel.
    pub tint: [f32; 4],
    pub cull: Cull,
    pub blend: Blend,
    /// A pixel whose alpha is below this changes neither colour nor depth.
    pub alpha_cutoff: u8,
    pub depth_write: bool,
}

impl<'a> Draw<'a> {
    /// An opaque white draw whose positions are already in clip space.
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
            wrap: Wrap::Repeat,
            uv_offset: [0.0; 2],
            tint: [1.0; 4],
            cull: Cull::None,
            blend: Blend::Opaque,
            alpha_cutoff: 0,
            depth_write: true,
        }
    }

    pub(crate) fn check(&self, draw: usize) -> Result<(), Error> {
        let expected = self.positions.len();
        if self.uvs.len() != expected {
            return Err(Error::Attributes { draw, what: "UVs", found: self.uvs.len(), expected });
        }
        for found in [self.colors.len(), self.clockwise_colors.len()] {
            if found != 0 && found != expected {
                return Err(Error::Attributes { draw, what: "colours", found, expected });
            }
        }
        match self.triangles.as_flattened().iter().copied().reduce(u32::max) {
            Some(index) if index as usize >= expected => {
                Err(Error::Index { draw, index, count: expected })
            }
            _ => Ok(()),
        }
    }
}
