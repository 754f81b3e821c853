//! The changes that a ClothingTable makes to its wearer.

use std::sync::Arc;

use warpkit_dat::Id;
use warpkit_dat::records::{ClothingTable, PalSet, PaletteTemplate, PartEffect};

use super::changes::{Changes, ColourChange, MeshChange, TextureChange};
use super::listed;
use crate::{Error, Reader, Referrer};

/// Each Setup that stands in for others, with those others. The numbers are the low halves of ids.
const STAND_INS: [(u16, &[u16]); 8] = [
    (0x0001, &[0x1AA3]),
    (0x004E, &[0x1AA4]),
    (0x196D, &[0x1A5C, 0x1A71]),
    (0x196E, &[0x1971, 0x1A5D, 0x1A70]),
    (0x196F, &[0x1972, 0x1A5F, 0x1A6F]),
    (0x1970, &[0x1A5E, 0x1A6E]),
    (0x1A0C, &[0x1A0D, 0x1A9F, 0x1AA0, 0x1AA1, 0x1AA2]),
    (0x1A0E, &[0x1A0F, 0x1A96, 0x1A9C, 0x1A9D, 0x1A9E]),
];
const NOTE_TOPIC: &str = "garments";

/// Each Setup that has a stand-in, paired with that stand-in.
pub(super) fn stand_ins() -> impl Iterator<Item = (Id, Id)> {
    let setup = |low: u16| Id(0x0200_0000 | u32::from(low));
    STAND_INS.into_iter().flat_map(move |(stand_in, wearers)| {
        wearers.iter().map(move |&wearer| (setup(wearer), setup(stand_in)))
    })
}

/// What a model wears. It is not part of the stable interface.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outfit {
    /// The garments, from the innermost to the outermost.
    pub garments: Vec<Garment>,
    /// The Palette that the dyes are painted over.
    pub palette: Option<Id>,
}

/// A garment in one of its colours. It is not part of the stable interface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Garment {
    /// Its ClothingTable.
    pub table: Id,
    /// The number of its colour scheme, or 0 to leave it undyed.
    pub template: u32,
    /// The shades of the scheme's first three dyes, and of all its later ones.
    pub shades: [f64; 4],
}

impl Garment {
    /// Reads the `TEMPLATE[:SHADE]` that may follow a table's name.
    pub fn parse(table: Id, colour: Option<&str>) -> Result<Self, String> {
        let mut garment = Self { table, template: 0, shades: [0.0; 4] };
        let Some(colour) = colour else { return Ok(garment) };
        let (template, shades) = colour.split_once(':').unwrap_or((colour, "0"));
        garment.template = parse_template(template)?;
        let shades = shades.split(',').map(parse_shade).collect::<Result<Vec<_>, _>>()?;
        if shades.len() > garment.shades.len() {
            return Err(format!("found {} shades, expected at most four", shades.len()));
        }
        garment.shades = std::array::from_fn(|index| shades[index.min(shades.len() - 1)]);
        Ok(garment)
    }
}

pub(super) fn parse_template(text: &str) -> Result<u32, String> {
    let number = text.trim().parse();
    number.map_err(|_| format!("found the template {text:?}, expected a whole number such as 2"))
}

pub(super) fn parse_shade(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        // This turns -0 into 0.
        Ok(shade) if (0.0..=1.0).contains(&shade) => Ok(shade.abs()),
        _ => Err(format!("found the shade {text:?}, expected a number from 0 to 1")),
    }
}

/// The client takes a little off the count, so that a shade of 1 gives the last palette.
fn index_of_shade(count: usize, shade: f64) -> usize {
    ((count as f64 - 0.000001) * shade) as usize
}

pub(super) fn effects_on(table: &ClothingTable, setup: Id) -> Option<&[PartEffect]> {
    let find = |setup: Id| table.wearers.pairs.iter().find(|wearer| wearer.key == setup.0);
    let stand_in = || find(stand_ins().find(|&(wearer, _)| wearer == setup)?.1);
    find(setup).or_else(stand_in).map(|wearer| &wearer.value[..])
}

impl Reader<'_> {
    /// Adds an outfit on top of the changes so far.
    pub(in crate::dat) fn add_outfit(
        &mut self,
        changes: &mut Changes,
        setup: Id,
        outfit: &Outfit,
    ) -> Result<(), Error> {
        for garment in &outfit.garments {
            self.add_garment(changes, setup, garment, Referrer::User)?;
        }
        if let Some(palette) = outfit.palette {
            // A mistaken id is an error even if nothing is dyed.
            self.palette(palette, Referrer::User)?;
            changes.base_palette = Some(palette);
            if changes.colours.is_empty() {
                self.note_on_garments(format!(
                    "the palette {palette} has no effect on {setup}, because no garment dyes it. \
                     Wear one with a template, as TABLE:TEMPLATE"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn add_garment(
        &mut self,
        changes: &mut Changes,
        setup: Id,
        garment: &Garment,
        referrer: Referrer,
    ) -> Result<(), Error> {
        let origin = garment.table;
        let table: Arc<ClothingTable> = self.get_shared(origin, referrer)?;
        let Some(effects) = effects_on(&table, setup) else {
            let wearers = listed(table.wearers.pairs.iter().map(|wearer| Id(wearer.key)));
            self.note_on_garments(format!(
                "the garment {origin} does not fit the Setup {setup}, so it is not worn. The \
                 Setups that it fits are: {wearers}"
            ));
            return Ok(());
        };
        for &PartEffect { part, gfx_obj, ref textures } in effects {
            changes.add_mesh(MeshChange { part, gfx_obj, origin });
            for swap in textures.iter() {
                changes.add_texture(TextureChange { part, old: swap.old, new: swap.new, origin });
            }
        }
        let (templates, number) = (&table.templates.pairs, garment.template);
        let offered = || listed(templates.iter().map(|template| template.key));
        match templates.iter().find(|template| template.key == number) {
            _ if number == 0 && effects.is_empty() => self.note_on_garments(format!(
                "the garment {origin} only dyes {setup}, so it has no effect without a template. \
                 Its templates are: {}",
                offered()
            )),
            _ if number == 0 => {}
            Some(template) => self.add_dyes(changes, garment, &template.value)?,
            None => self.note_on_garments(format!(
                "the garment {origin} has no template {number}, so it is worn undyed. Its \
                 templates are: {}",
                offered()
            )),
        }
        Ok(())
    }

    fn add_dyes(
        &mut self,
        changes: &mut Changes,
        garment: &Garment,
        template: &PaletteTemplate,
    ) -> Result<(), Error> {
        let origin = garment.table;
        for (index, dye) in template.sub_palettes.iter().enumerate() {
            let shade = garment.shades[index.min(garment.shades.len() - 1)];
            let palette = self.palette_of_shade(dye.pal_set, shade, origin)?;
            for &[first, count] in dye.ranges.iter() {
                changes.add_colours(ColourChange { palette, first, count, origin });
            }
        }
        Ok(())
    }

    pub(super) fn palette_of_shade(&mut self, id: Id, shade: f64, holder: Id) -> Result<Id, Error> {
        let set: Arc<PalSet> = self.get_shared(id, holder)?;
        let palette = set.palettes.get(index_of_shade(set.palettes.len(), shade)).copied();
        palette
            .ok_or_else(|| self.inconsistent(id, "found no Palette, expected one or more".into()))
    }

    /// A job over many Setups can make such a note for each of them.
    pub(super) fn note_on_garments(&self, note: String) {
        self.notes.add_about(NOTE_TOPIC, note);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shade_on_a_boundary_takes_the_earlier_palette() {
        let found = [0.0, 0.25, 0.26, 0.5, 0.99, 1.0].map(|shade| index_of_shade(4, shade));
        assert_eq!(found, [0, 0, 1, 1, 3, 3]);
    }

    #[test]
    fn the_last_shade_stands_for_those_that_are_left_out() {
        let shades = |text| Garment::parse(Id(1), Some(text)).map(|garment| garment.shades);
        assert_eq!(shades("2"), Ok([0.0; 4]));
        assert_eq!(shades("2:0.5"), Ok([0.5; 4]));
        assert_eq!(shades("2:0.5,1"), Ok([0.5, 1.0, 1.0, 1.0]));
        for bad in ["", "red", "-1", "2:", "2:1.1", "2:nan", "2:0,0,0,0,0", "2:0:0"] {
            assert!(shades(bad).is_err(), "{bad}");
        }
    }
}
