//! How a garment changes its wearer's meshes, textures and colours.

use binrw::binrw;
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::references::{ANY_TYPE, References};
use super::rules::Rules;
use super::{List, Map16};
use crate::{Id, Kind};

/// A range of palettes. A shade from 0 to 1 chooses one of them.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PalSet {
    /// The record's own id.
    pub id: Id,
    /// The Palettes, in order of shade.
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

/// How a garment changes the look of its wearer.
#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClothingTable {
    /// The record's own id.
    pub id: Id,
    /// The changes to the wearer's parts, by the id of the wearer's Setup.
    pub wearers: Map16<List<PartEffect>>,
    /// The garment's colour schemes, by their numbers.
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

/// What a garment does to one part of its wearer.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PartEffect {
    /// The index of the part in the wearer's Setup.
    pub part: u32,
    /// The mesh that replaces the part.
    pub gfx_obj: Id,
    /// The textures that are replaced on that mesh.
    pub textures: List<TextureSwap>,
}

/// The replacement of one texture with another.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct TextureSwap {
    /// The texture that is replaced.
    pub old: Id,
    /// The texture that takes its place.
    pub new: Id,
}

/// One colour scheme of a garment.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PaletteTemplate {
    /// The garment's icon in these colours.
    pub icon: Id,
    /// The parts of the wearer's palette that are replaced.
    pub sub_palettes: List<SubPalette>,
}

/// The replacement of some colours of a palette.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct SubPalette {
    /// The replaced ranges, each as its first colour and a count.
    pub ranges: List<[u32; 2]>,
    /// The PalSet that supplies the new colours.
    pub pal_set: Id,
}
