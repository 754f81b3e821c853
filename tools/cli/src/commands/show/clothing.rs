//! Prints what a garment or a character offers.

use std::io::{self, Write};

use warpkit_dat::Key;
use warpkit_import::{CharacterOffer, GarmentOffer};

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

fn count_or_unknown(count: Option<usize>) -> String {
    count.map_or("unknown".into(), |count| count.to_string())
}

pub(super) fn print_garment(
    out: &mut dyn Write,
    table: Key,
    offer: &GarmentOffer,
) -> io::Result<()> {
    writeln!(out)?;
    writeln!(
        out,
        "Setups that can wear it:{}",
        if offer.setups.is_empty() { " none" } else { "" }
    )?;
    for wearer in &offer.setups {
        write!(out, "  {}  changes parts: {}", wearer.setup, listed(&wearer.parts))?;
        if !wearer.stands_in_for.is_empty() {
            write!(out, "; also stands in for {}", listed(&wearer.stands_in_for))?;
        }
        writeln!(out)?;
    }
    if offer.templates.is_empty() {
        return writeln!(out, "It has no templates, so it is worn as --wear {table}");
    }
    writeln!(out, "Templates, for --wear {table}:TEMPLATE:SHADE with a shade from 0 to 1:")?;
    for template in &offer.templates {
        writeln!(
            out,
            "  {:>4}  icon {:<10}  shades of each dye: {}",
            template.template,
            listed(template.icon),
            listed(template.shades.iter().copied().map(count_or_unknown))
        )?;
    }
    Ok(())
}

pub(super) fn print_character(out: &mut dyn Write, offer: &CharacterOffer) -> io::Result<()> {
    writeln!(out, "{}: Setup {} at scale {}", offer.character, offer.setup, offer.scale)?;
    writeln!(out, "  MotionTable: {}", listed(offer.motion_table))?;
    writeln!(out, "  PhysicsScriptTable: {}", listed(offer.script_table))?;
    writeln!(
        out,
        "Choices follow the name, each after a comma. N can be `none`, and SHADE is from 0 to 1:"
    )?;
    for choice in &offer.choices {
        let range = match choice.count {
            count if choice.name == "skin" => format!("shades: {}", count_or_unknown(count)),
            None | Some(0) => "none is on offer".into(),
            Some(1) => "N is 0".into(),
            Some(count) => format!("N is from 0 to {}", count - 1),
        };
        writeln!(out, "  {:<31} {range}", format!("{}={}", choice.name, choice.form))?;
        for (index, garment) in choice.garments.iter().enumerate() {
            let templates = garment.templates.as_ref().map_or("unknown".into(), listed);
            writeln!(
                out,
                "    {index}: {} ({}), templates: {templates}",
                garment.name, garment.table
            )?;
        }
    }
    Ok(())
}
