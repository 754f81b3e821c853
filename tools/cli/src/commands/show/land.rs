//! Sums up an area of land for people.

use std::io::{self, Write};

use warpkit_import::{BlockSurvey, LandSurvey};

/// This is enough for two rings around a block.
const MOST_ROWS: usize = 25;

pub(super) fn print(out: &mut dyn Write, survey: &LandSurvey) -> io::Result<()> {
    let blocks = &survey.blocks;
    let plural = if blocks.len() == 1 { "" } else { "s" };
    writeln!(out, "{}: {} block{plural}", survey.area, blocks.len())?;
    if let Some(place) = &survey.place {
        let [x, y, z] = place.origin;
        let (coordinates, block) = (&place.coordinates, place.block);
        write!(out, "The place is {coordinates}, at [{x:.2} {y:.2} {z:.2}] in block {block}")?;
        match place.heading {
            Some(heading) => writeln!(out, ", with a heading of {heading:.0} degrees.")?,
            None => writeln!(out, ".")?,
        }
    }
    let titles = ["heights (m)", "wet cells", "scenery", "objects", "buildings"];
    print_row(out, "block", "its middle", titles.map(String::from))?;
    for block in blocks.iter().take(MOST_ROWS) {
        let columns = figures(std::slice::from_ref(block));
        print_row(out, &block.id.to_string(), &block.coordinates, columns)?;
    }
    if blocks.len() > MOST_ROWS {
        writeln!(out, "  ... and {} more", blocks.len() - MOST_ROWS)?;
    }
    if blocks.len() > 1 {
        print_row(out, "in all", "", figures(blocks))?;
    }
    writeln!(out, "--json gives every height, diagonal, texture code and object.")
}

fn print_row(out: &mut dyn Write, name: &str, place: &str, columns: [String; 5]) -> io::Result<()> {
    let [heights, counts @ ..] = columns;
    let counts = counts.map(|count| format!("{count:>11}")).concat();
    writeln!(out, "  {name:<12}{place:<14}{heights:>16}{counts}")
}

fn figures(blocks: &[BlockSurvey]) -> [String; 5] {
    let heights = blocks.iter().flat_map(|block| block.heights.iter().copied());
    let (lowest, highest) =
        (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
    let total =
        |count: fn(&BlockSurvey) -> usize| blocks.iter().map(count).sum::<usize>().to_string();
    [
        format!("{lowest:.1} to {highest:.1}"),
        total(|block| block.water.iter().filter(|&&water| water > 0).count()),
        total(|block| block.scenery.len()),
        total(|block| block.objects.len()),
        total(|block| block.buildings.len()),
    ]
}
