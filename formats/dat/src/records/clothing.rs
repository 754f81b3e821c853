//! How a garment changes its wearer's meshes, textures and colours.

use binrw::binrw;
use serde::Serialize;

use super::{List, Map16};
use crate::Id;

/// Palettes that a shade from 0 to 1 chooses among.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PalSet {
    pub id: Id,
    pub palettes: List<Id>,
}

#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClothingTable {
    pub id: Id,
    /// By the id of the wearer's Setup.
    pub wearers: Map16<List<PartEffect>>,
    pub templates: Map16<PaletteTemplate>,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PartEffect {
    pub part: u32,
    pub gfx_obj: Id,
    pub textures: List<TextureSwap>,
}

#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct TextureSwap {
    pub old: Id,
    pub new: Id,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PaletteTemplate {
    pub icon: Id,
    pub sub_palettes: List<SubPalette>,
}

#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SubPalette {
    /// Each a first colour and a count.
    pub ranges: List<[u32; 2]>,
    pub pal_set: Id,
}
