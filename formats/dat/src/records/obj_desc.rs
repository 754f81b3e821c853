//! The changes that give one object its own look: other colours, textures and meshes.

use binrw::binrw;
use serde::Serialize;

use super::collections::counted;
use super::packed_id::{self, FIRST_GFX_OBJ, FIRST_PALETTE, FIRST_TEXTURE};
use super::references::References;
use crate::{Id, Kind};

/// The first byte of every ObjDesc.
const VERSION: u8 = 0x11;
/// Ranges of a palette are stored in blocks of this many colours.
const BLOCK: u16 = 8;
/// A stored length of 0 stands for this many colours.
const WHOLE_PALETTE: u16 = 256 * BLOCK;

/// Changes to the colours, textures and meshes of a Setup.
#[binrw]
#[bw(assert(
    (base_palette.0 == 0) == palettes.is_empty(),
    "an ObjDesc must have a base palette if it has palette swaps, and only then"
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjDesc {
    #[brw(align_before = 4)]
    #[br(assert(version == VERSION, "found ObjDesc version {version}, expected {VERSION}"))]
    #[bw(calc = VERSION)]
    version: u8,
    #[bw(try_calc = u8::try_from(palettes.len()))]
    palette_count: u8,
    #[bw(try_calc = u8::try_from(textures.len()))]
    texture_count: u8,
    #[bw(try_calc = u8::try_from(parts.len()))]
    part_count: u8,
    /// The Palette that `palettes` are painted over. It is 0 if there are none.
    #[brw(if(palette_count > 0))]
    #[br(parse_with = packed_id::read, args(FIRST_PALETTE))]
    #[bw(write_with = packed_id::write, args(FIRST_PALETTE))]
    pub base_palette: Id,
    /// The ranges of colours that are replaced.
    #[br(parse_with = counted, args(palette_count.into()))]
    pub palettes: Vec<ObjDescPalette>,
    /// The textures that are replaced.
    #[br(parse_with = counted, args(texture_count.into()))]
    pub textures: Vec<ObjDescTexture>,
    /// The meshes that are replaced.
    #[br(parse_with = counted, args(part_count.into()))]
    #[brw(align_after = 4)]
    pub parts: Vec<ObjDescPart>,
}

impl ObjDesc {
    pub(super) fn list_references(&self, references: &mut References) {
        references.add(self.base_palette, &[Kind::Palette]);
        references.add_all(self.palettes.iter().map(|swap| swap.palette), &[Kind::Palette]);
        for swap in &self.textures {
            references.add_all([swap.old, swap.new], &[Kind::SurfaceTexture]);
        }
        references.add_all(self.parts.iter().map(|swap| swap.gfx_obj), &[Kind::GfxObj]);
    }
}

/// The replacement of a range of an object's colours.
#[binrw]
#[bw(assert(
    first_colour % BLOCK == 0 && *first_colour < WHOLE_PALETTE,
    "found the first colour {}, expected a multiple of 8 below 2048", first_colour
))]
#[bw(assert(
    colour_count % BLOCK == 0 && (BLOCK..=WHOLE_PALETTE).contains(colour_count),
    "found a range of {} colours, expected a multiple of 8 from 8 to 2048", colour_count
))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjDescPalette {
    /// The Palette that supplies the new colours.
    #[br(parse_with = packed_id::read, args(FIRST_PALETTE))]
    #[bw(write_with = packed_id::write, args(FIRST_PALETTE))]
    pub palette: Id,
    /// The index of the first colour that is replaced. It is a multiple of 8.
    #[br(map = |blocks: u8| u16::from(blocks) * BLOCK)]
    #[bw(map = |colour| (colour / BLOCK) as u8)]
    pub first_colour: u16,
    /// How many colours are replaced. It is a multiple of 8, from 8 to 2048.
    #[br(map = |blocks: u8| if blocks == 0 { WHOLE_PALETTE } else { u16::from(blocks) * BLOCK })]
    #[bw(map = |count| (count % WHOLE_PALETTE / BLOCK) as u8)]
    pub colour_count: u16,
}

/// The replacement of a texture on one part of an object.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjDescTexture {
    /// The index of the part in the Setup.
    pub part: u8,
    /// The SurfaceTexture that is replaced.
    #[br(parse_with = packed_id::read, args(FIRST_TEXTURE))]
    #[bw(write_with = packed_id::write, args(FIRST_TEXTURE))]
    pub old: Id,
    /// The SurfaceTexture that takes its place.
    #[br(parse_with = packed_id::read, args(FIRST_TEXTURE))]
    #[bw(write_with = packed_id::write, args(FIRST_TEXTURE))]
    pub new: Id,
}

/// The replacement of the mesh of one part of an object.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjDescPart {
    /// The index of the part in the Setup.
    pub part: u8,
    /// The new mesh.
    #[br(parse_with = packed_id::read, args(FIRST_GFX_OBJ))]
    #[bw(write_with = packed_id::write, args(FIRST_GFX_OBJ))]
    pub gfx_obj: Id,
}
