//! From a polygon to its pixels: Surface, SurfaceTexture, RenderSurface, Palette.

use binrw::binrw;
use serde::Serialize;

use super::{Bytes, Color, List};
use crate::{Id, PixelFormat};

/// A material. Unlike other records it does not start with its id.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Surface {
    pub flags: u32,
    #[br(if(flags & Self::TEXTURED != 0))]
    #[bw(if(flags & Self::TEXTURED != 0))]
    pub texture: Id,
    /// Takes the place of the image's own palette.
    #[br(if(flags & Self::TEXTURED != 0))]
    #[bw(if(flags & Self::TEXTURED != 0))]
    pub palette: Id,
    #[br(if(flags & Self::TEXTURED == 0))]
    #[bw(if(flags & Self::TEXTURED == 0))]
    pub color: Color,
    /// 0 is opaque and 1 invisible.
    pub translucency: f32,
    pub luminosity: f32,
    pub diffuse: f32,
}

impl Surface {
    pub const SOLID: u32 = 0x1;
    pub const IMAGE: u32 = 0x2;
    pub const CLIP_MAP: u32 = 0x4;
    pub const TRANSLUCENT: u32 = 0x10;
    pub const ALPHA: u32 = 0x100;
    pub const INVERSE_ALPHA: u32 = 0x200;
    pub const ADDITIVE: u32 = 0x1_0000;
    /// Either of these flags means that a texture is stored in place of a colour.
    pub const TEXTURED: u32 = Self::IMAGE | Self::CLIP_MAP;
}

/// One picture at several levels of detail. RenderTexture has the same layout.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SurfaceTexture {
    pub id: Id,
    pub category: u32,
    /// 2, two-dimensional, in retail.
    pub texture_type: u8,
    /// RenderSurfaces, the most detailed first. They are alternatives, not mips.
    pub images: List<Id>,
}

/// An image.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct RenderSurface {
    pub id: Id,
    pub category: u32,
    /// 0 for a JPEG, which states its own size.
    pub width: u32,
    pub height: u32,
    pub format: PixelFormat,
    #[bw(try_calc = u32::try_from(data.len()))]
    length: u32,
    #[br(args(length))]
    pub data: Bytes,
    #[br(if(format.is_indexed()))]
    #[bw(if(format.is_indexed()))]
    pub palette: Id,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Palette {
    pub id: Id,
    pub colors: List<Color>,
}
