//! How a garment changes its wearer's meshes, textures and colours.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::{ANY_TYPE, References};
use super::rules::Rules;
use super::{List, Map16};
use crate::{Id, Kind};

/// Palettes that a shade from 0 to 1 chooses among.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PalSet {
    pub id: Id,
    pub palettes: List<Id>,
}

impl Rules for PalSet {
    fn list_references(&self, references: &mut References) {
        references.add_all(self.palettes.iter().copied(), &[Kind::Palette]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClothingTable {
    pub id: Id,
    /// By the id of the wearer's Setup.
    pub wearers: Map16<List<PartEffect>>,
    pub templates: Map16<PaletteTemplate>,
}

impl Rules for ClothingTable {
    fn list_references(&self, references: &mut References) {
        for wearer in &self.wearers.pairs {
            references.add(Id(wearer.key), ANY_TYPE);
            for effect in wearer.value.iter() {
                references.add(effect.gfx_obj, ANY_TYPE);
                for swap in effect.textures.iter() {
                    references.add_all([swap.old, swap.new], ANY_TYPE);
                }
            }
        }
        for template in &self.templates.pairs {
            references.add(template.value.icon, ANY_TYPE);
            references.add_all(template.value.sub_palettes.iter().map(|sub| sub.pal_set), ANY_TYPE);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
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
