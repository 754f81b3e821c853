//! From a polygon to its pixels: Surface, SurfaceTexture, RenderSurface, Palette.

use binrw::{BinRead, BinResult, BinWrite, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw, finite};
use super::collections::{counted, write_count};
use super::decode::fail;
use super::references::References;
use super::rules::Rules;
use super::{Bytes, Color, List};
use crate::{Id, Key, Kind, PixelFormat};

/// A material. Unlike other records it does not start with its id.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Surface {
    /// A combination of the constants below, such as [`Surface::IMAGE`].
    pub flags: u32,
    /// The SurfaceTexture of a textured surface.
    #[br(if(flags & Self::TEXTURED != 0))]
    #[bw(if(flags & Self::TEXTURED != 0))]
    pub texture: Id,
    /// A Palette that takes the place of the image's own, or 0.
    #[br(if(flags & Self::TEXTURED != 0))]
    #[bw(if(flags & Self::TEXTURED != 0))]
    pub palette: Id,
    /// The colour of a surface that has no texture.
    #[br(if(flags & Self::TEXTURED == 0))]
    #[bw(if(flags & Self::TEXTURED == 0))]
    pub color: Color,
    /// 0 is opaque and 1 invisible.
    pub translucency: f32,
    /// How much the surface glows without any light.
    pub luminosity: f32,
    /// How much of the light the surface reflects.
    pub diffuse: f32,
}

impl Surface {
    /// The surface has one plain colour.
    pub const SOLID: u32 = 0x1;
    /// The surface has a texture.
    pub const IMAGE: u32 = 0x2;
    /// The surface has a texture with fully transparent holes.
    pub const CLIP_MAP: u32 = 0x4;
    /// The surface is blended according to its `translucency`.
    pub const TRANSLUCENT: u32 = 0x10;
    /// The surface is blended according to its texture's alpha.
    pub const ALPHA: u32 = 0x100;
    /// The surface is blended according to the inverse of its texture's alpha.
    pub const INVERSE_ALPHA: u32 = 0x200;
    /// The surface's colour is added to what lies behind it.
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
    /// The record's own id.
    pub id: Id,
    /// The category of data that the texture belongs to.
    pub category: u32,
    /// The shape of the texture. Retail has only 2, which means two-dimensional. A
    /// RenderTexture of type 4 is a cube.
    pub texture_type: u8,
    /// RenderSurfaces, the most detailed first. They are alternatives, not mips. A cube has six
    /// for each level of detail, one for each face.
    #[br(parse_with = read_levels, args(images_per_level(id, texture_type)))]
    #[bw(write_with = write_levels, args(images_per_level(*id, *texture_type)))]
    pub images: List<Id>,
}

impl SurfaceTexture {
    /// Whether the texture is a cube, whose `images` come in groups of six.
    pub fn is_cube(&self) -> bool {
        images_per_level(self.id, self.texture_type) > 1
    }
}

fn images_per_level(id: Id, texture_type: u8) -> usize {
    const CUBE: u8 = 4;
    if texture_type == CUBE && Key::from(id).kind() == Kind::RenderTexture { 6 } else { 1 }
}

#[binrw::parser(reader, endian)]
fn read_levels(per_level: usize) -> BinResult<List<Id>> {
    let levels = u32::read_le(reader)? as usize;
    counted(reader, endian, (levels.saturating_mul(per_level),)).map(List::from)
}

#[binrw::writer(writer)]
fn write_levels(images: &List<Id>, per_level: usize) -> BinResult<()> {
    if !images.len().is_multiple_of(per_level) {
        let problem = format!("found {} images, expected six for each level", images.len());
        return fail(writer.stream_position()?, problem);
    }
    write_count::<u32>(writer, images.len() / per_level)?;
    images.as_slice().write_le(writer)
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
    /// The record's own id.
    pub id: Id,
    /// The category of data that the image belongs to.
    pub category: u32,
    /// The width in pixels. It is 0 for a JPEG, which states its own size.
    pub width: u32,
    /// The height in pixels. It is 0 for a JPEG.
    pub height: u32,
    /// How `data` stores the pixels.
    pub format: PixelFormat,
    #[bw(try_calc = u32::try_from(data.len()))]
    length: u32,
    /// The stored pixels. [`RenderSurface::pixels`] decodes them.
    #[br(args(length))]
    pub data: Bytes,
    /// The Palette of an indexed image.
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

/// The colours that an indexed image refers to.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Palette {
    /// The record's own id.
    pub id: Id,
    /// The colours, by index.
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
