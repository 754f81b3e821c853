//! The names of outdoor areas, such as `land:A9B4+2`.

use std::fmt;

use warpkit_dat::Id;

use super::place::{Place, hexadecimal};

/// The number of blocks along each side of the world.
pub(super) const WORLD_BLOCKS: i32 = 255;

const PREFIX: &str = "land:";
const MOST_RINGS: u8 = 20;
const FORMS: &str = "Write a landblock such as land:A9B4, map coordinates such as \
    land:42.1N,33.6E, a line that the game's /loc prints, or land:all. Add +2 for two rings of \
    blocks around it";

/// A part of the outdoor world of Asheron's Call: a landblock and some rings of blocks around it,
/// or the whole world. [`Source::asset`](crate::Source::asset) makes one from a name such as
/// `land:A9B4+2`, and it is displayed as such a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Area {
    centre: Centre,
    rings: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Centre {
    WholeWorld,
    Block([i32; 2]),
    Place(Place),
}

/// Returns the id of the LandBlock at this column and row.
pub(super) fn block_id([column, row]: [i32; 2]) -> Id {
    Id((column as u32) << 24 | (row as u32) << 16 | 0xFFFF)
}

/// Returns the column and the row of the block that a cell's id belongs to.
pub(super) fn block_of(id: Id) -> [i32; 2] {
    [(id.0 >> 24) as i32, (id.0 >> 16 & 0xFF) as i32]
}

pub(super) fn is_in_world(block: [i32; 2]) -> bool {
    block.iter().all(|index| (0..WORLD_BLOCKS).contains(index))
}

impl Area {
    /// Reads a name. Returns `None` if it does not start with `land:`.
    pub(crate) fn parse(name: &str) -> Option<Result<Self, String>> {
        let (prefix, text) = name.trim().split_at_checked(PREFIX.len())?;
        let explain = |problem| format!("{name:?} does not name an area of land: {problem}");
        prefix.eq_ignore_ascii_case(PREFIX).then(|| Self::without_prefix(text).map_err(explain))
    }

    /// Returns the area that the user meant, if they gave a place and forgot the `land:` before it.
    pub(crate) fn of_bare_place(name: &str) -> Option<Self> {
        Self::without_prefix(name).ok().filter(|area| area.place().is_some())
    }

    fn without_prefix(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let (centre, rings) = match text.rsplit_once('+') {
            Some((centre, rings)) => (centre.trim(), Some(parse_rings(rings.trim())?)),
            None => (text.trim(), None),
        };
        let centre = match (centre, parse_block(centre)) {
            ("all", _) if rings.is_some() => {
                return Err("there are no blocks around the whole world. Write land:all".into());
            }
            ("all", _) => Centre::WholeWorld,
            (_, Some(block)) => Centre::Block(block),
            _ => {
                Centre::Place(Place::parse(centre).ok_or(format!("its form is unknown. {FORMS}"))?)
            }
        };
        let area = Self { centre, rings: rings.unwrap_or(0) };
        if area.centre().is_some_and(|block| !is_in_world(block)) {
            return Err(
                "it lies outside the world, whose blocks run from 0000 to FEFE, and whose \
                map runs from 101.9S,101.9W to 102.0N,102.0E"
                    .into(),
            );
        }
        Ok(area)
    }

    /// Whether this is `land:all`.
    #[doc(hidden)]
    pub fn is_whole_world(&self) -> bool {
        self.centre == Centre::WholeWorld
    }

    /// Whether it is a single block.
    #[doc(hidden)]
    pub fn is_one_block(&self) -> bool {
        self.rings == 0 && !self.is_whole_world()
    }

    /// The LandBlock in the middle of the area. The whole world has none.
    #[doc(hidden)]
    pub fn centre_id(&self) -> Option<Id> {
        self.centre().map(block_id)
    }

    /// A name for the area's files that every system can hold, such as `A9B4+2`.
    #[doc(hidden)]
    pub fn file_stem(&self) -> String {
        let name = self.to_string().replace(['[', ']'], "");
        name[PREFIX.len()..].trim_start_matches("0x").replace(['.', ',', ' '], "_")
    }

    pub(super) fn centre(&self) -> Option<[i32; 2]> {
        match self.centre {
            Centre::WholeWorld => None,
            Centre::Block(block) => Some(block),
            Centre::Place(place) => Some(place.block()),
        }
    }

    pub(super) fn place(&self) -> Option<Place> {
        match self.centre {
            Centre::Place(place) => Some(place),
            _ => None,
        }
    }

    /// The south-west and the north-east block. The area stops at the edge of the world.
    pub(super) fn bounds(&self) -> [[i32; 2]; 2] {
        let Some(centre) = self.centre() else { return [[0; 2], [WORLD_BLOCKS - 1; 2]] };
        let rings = i32::from(self.rings);
        [-rings, rings].map(|step| centre.map(|index| (index + step).clamp(0, WORLD_BLOCKS - 1)))
    }
}

fn parse_rings(text: &str) -> Result<u8, String> {
    if text.is_empty() || !text.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(format!("found {text:?} after the +, expected a number of rings such as 2"));
    }
    text.parse().ok().filter(|&rings| rings <= MOST_RINGS).ok_or(format!(
        "{text} rings are more than the limit of {MOST_RINGS}. The game shows 5, and land:all is \
         the ground of the whole world"
    ))
}

/// Reads four hexadecimal digits, or the eight of any id in the block.
fn parse_block(text: &str) -> Option<[i32; 2]> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    match digits.len() {
        4 => Some(block_of(Id(hexadecimal(digits)? << 16))),
        8 => Some(block_of(Id(hexadecimal(digits)?))),
        _ => None,
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.centre {
            Centre::WholeWorld => write!(f, "{PREFIX}all")?,
            Centre::Block([column, row]) => write!(f, "{PREFIX}{column:02X}{row:02X}")?,
            Centre::Place(place) => write!(f, "{PREFIX}{place}")?,
        }
        if self.rings > 0 {
            write!(f, "+{}", self.rings)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_has_one_spelling_that_reads_back() {
        let location = "land:0xA9B40019 [84 7.1 94.005] 0.99 0 0 -0.07";
        let pasted = "land:Your location is: 0xA9B40019 [84.000000 7.100000 94.005000] 0.990000 \
            0.000000 -0.000000 -0.070000\r\n";
        for (name, spelling) in [
            ("LAND:a9b4", "land:A9B4"),
            ("land:0Xa9b4+0", "land:A9B4"),
            ("land:0xA9B4FFFF + 20", "land:A9B4+20"),
            ("land:A9B40100", "land:A9B4"),
            ("land:12e4", "land:12E4"),
            ("Land:ALL", "land:all"),
            ("land: 33.6 e, 42.1 n +2", "land:42.1N,33.6E+2"),
            ("land:0.25s 7W", "land:0.25S,7.0W"),
            (pasted, location),
            ("land:@teleloc A9B40019 84, 7.1, 94.005 0.99 0 0 -0.07", location),
            ("land:0x1D90108 [-3 -120.5 -6]+1", "land:0x01D90108 [-3 -120.5 -6]+1"),
        ] {
            let area = Area::parse(name).unwrap().unwrap();
            assert_eq!(area.to_string(), spelling);
            assert_eq!(Area::parse(spelling), Some(Ok(area)));
        }
    }

    #[test]
    fn a_bad_name_says_what_is_wrong() {
        for (name, phrase) in [
            ("land:", "form is unknown"),
            ("land:A9B", "form is unknown"),
            ("land:é9B", "form is unknown"),
            ("land:42.1N", "form is unknown"),
            ("land:42.1N,3S", "form is unknown"),
            ("land:-4N,3E", "form is unknown"),
            ("land:0xA9B40019 [1 2]", "form is unknown"),
            ("land:0xA9B40019 [1 2 NaN]", "form is unknown"),
            ("land:A9B4+21", "limit of 20"),
            ("land:A9B4+99999999999", "limit of 20"),
            ("land:A9B4+x", "number of rings"),
            ("land:all+1", "whole world"),
            ("land:FF00", "outside the world"),
            ("land:102.0S,0E", "outside the world"),
            ("land:0N,102.1E", "outside the world"),
        ] {
            let problem = Area::parse(name).unwrap().unwrap_err();
            assert!(problem.contains(phrase), "{problem}");
        }
        assert_eq!([Area::parse("landscape"), Area::parse("landé")], [None, None]);
    }

    #[test]
    fn an_area_stops_at_the_edge_of_the_world() {
        let area = Area::parse("land:01FD+3").unwrap().unwrap();
        assert_eq!(area.bounds(), [[0, 250], [4, 254]]);
    }
}
