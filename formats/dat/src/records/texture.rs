//! From a polygon to its pixels: Surface, SurfaceTexture, RenderSurface, Palette.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite};
use super::references::References;
use super::rules::Rules;
use super::{Bytes, Color, List};
use crate::{Id, Kind, PixelFormat};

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

impl Rules for Surface {
    fn list_references(&self, references: &mut References) {
        references.add(self.texture, &[Kind::SurfaceTexture]);
        references.add(self.palette, &[Kind::Palette]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        finite(&[self.translucency, self.luminosity, self.diffuse])
    }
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

impl Rules for SurfaceTexture {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.images.iter().copied(), &[Kind::RenderSurface]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        if self.images.is_empty() {
            return Err(Flaw::Meaning("found no image, expected one or more".into()));
        }
        Ok(())
    }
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

impl Rules for RenderSurface {
    fn list_references(&self, references: &mut References) {
        references.add(self.palette, &[Kind::Palette]);
    }

    fn check(&self, context: &CheckContext) -> Result<(), Flaw> {
        let colors = context.palette_lengths.get(&self.palette).copied().unwrap_or(usize::MAX);
        self.check_pixels(colors).map_err(Flaw::Bytes)
    }
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Palette {
    pub id: Id,
    pub colors: List<Color>,
}

impl Rules for Palette {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }

    fn add_to_context(&self, context: &mut CheckContext) {
        context.palette_lengths.insert(self.id, self.colors.len());
    }
}
