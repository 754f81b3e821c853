//! Places as players give them: map coordinates, and the line that the command `/loc` prints.

use std::fmt;

use glam::DVec3;
use warpkit_dat::Id;
use warpkit_scene::land::{BLOCK_SIZE, CELL_SIZE};

use super::area::block_of;
use super::headings::rotation_of;

/// The map counts in units of ten cells.
const CELLS_PER_UNIT: i64 = 10;
/// The map's 0.0 is the middle of the cell that has this number, counted from the world's edge.
const CELL_AT_ZERO: i64 = 1019;

/// A number in millionths, which is as fine as the game prints one. Unlike a float, it has an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal(i64);

impl Decimal {
    const ONE: i64 = 1_000_000;

    fn parse(text: &str) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        (number.abs() < 1e6).then(|| Self((number * Self::ONE as f64).round() as i64))
    }

    fn value(self) -> f64 {
        self.0 as f64 / Self::ONE as f64
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// Map coordinates, east and then north.
    OnMap([Decimal; 2]),
    /// A cell, a position relative to the cell's block, and a quaternion that starts with its w.
    Location { cell: Id, position: [Decimal; 3], rotation: Option<[Decimal; 4]> },
}

pub(super) fn hexadecimal(digits: &str) -> Option<u32> {
    let is_plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_plain)
}

/// Returns the map coordinates that the game shows at this many metres east and north of the
/// world's corner. They are the same throughout a cell.
pub(super) fn map_coordinates(metres: [f64; 2]) -> String {
    let cells = metres.map(|metres| (metres / f64::from(CELL_SIZE)).floor() as i64 - CELL_AT_ZERO);
    Place::OnMap(cells.map(|cells| Decimal(cells * Decimal::ONE / CELLS_PER_UNIT))).to_string()
}

fn metres_from_edge(coordinate: Decimal) -> f64 {
    let cells = Decimal(coordinate.0 * CELLS_PER_UNIT + CELL_AT_ZERO * Decimal::ONE).value();
    (cells + 0.5) * f64::from(CELL_SIZE)
}

impl Place {
    /// The text must be in lower case.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::parse_coordinates(text).or_else(|| Self::parse_location(text))
    }

    fn parse_coordinates(text: &str) -> Option<Self> {
        let mut coordinates = [None; 2];
        for part in text.split_inclusive(['n', 's', 'e', 'w']) {
            let (number, letter) = part.split_at_checked(part.len() - 1)?;
            let (axis, sign) = match letter {
                "e" => (0, 1),
                "w" => (0, -1),
                "n" => (1, 1),
                "s" => (1, -1),
                _ => return None,
            };
            let number = number.trim().trim_start_matches(',').trim();
            let Decimal(size) = Decimal::parse(number).filter(|size| size.0 >= 0)?;
            if coordinates[axis].replace(Decimal(sign * size)).is_some() {
                return None;
            }
        }
        Some(Self::OnMap([coordinates[0]?, coordinates[1]?]))
    }

    /// Whatever stands before the cell's id is skipped, such as "Your location is:".
    fn parse_location(text: &str) -> Option<Self> {
        let words = text.split(|letter: char| letter.is_whitespace() || "[],:".contains(letter));
        let mut words = words.filter(|word| !word.is_empty());
        let cell = words.find_map(|word| match word.strip_prefix("0x") {
            Some(digits) if digits.len() > 4 => hexadecimal(digits),
            _ => hexadecimal(word).filter(|_| word.len() == 8),
        })?;
        let numbers: Vec<Decimal> = words.map(Decimal::parse).collect::<Option<_>>()?;
        let (&position, rest) = numbers.split_first_chunk()?;
        let rotation = if rest.is_empty() { None } else { Some(rest.try_into().ok()?) };
        Some(Self::Location { cell: Id(cell), position, rotation })
    }

    /// The column and the row of the place's block.
    pub(super) fn block(&self) -> [i32; 2] {
        match *self {
            Self::OnMap(coordinates) => {
                coordinates.map(|it| (metres_from_edge(it) / f64::from(BLOCK_SIZE)).floor() as i32)
            }
            Self::Location { cell, .. } => block_of(cell),
        }
    }

    /// The position relative to the block, in the game's axes. Map coordinates have no height, so
    /// they take the one that `height_at` gives.
    pub(super) fn position(&self, height_at: impl FnOnce(f64, f64) -> f64) -> [f64; 3] {
        match *self {
            Self::OnMap(coordinates) => {
                let [x, y] = coordinates.map(|it| metres_from_edge(it) % f64::from(BLOCK_SIZE));
                [x, y, height_at(x, y)]
            }
            Self::Location { position, .. } => position.map(Decimal::value),
        }
    }

    /// The direction in which the player faces, in degrees clockwise from north.
    pub(super) fn heading(&self) -> Option<f64> {
        let Self::Location { rotation: Some(rotation), .. } = self else { return None };
        let ahead = rotation_of(rotation.map(Decimal::value)) * DVec3::Y;
        Some((libm::atan2(ahead.x, ahead.y).to_degrees() + 360.0) % 360.0)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OnMap([east, north]) => {
                let half = |coordinate: Decimal, [forward, back]: [char; 2]| {
                    let size = coordinate.value().abs();
                    let fraction = if size.fract() == 0.0 { ".0" } else { "" };
                    format!("{size}{fraction}{}", if coordinate.0 < 0 { back } else { forward })
                };
                write!(f, "{},{}", half(north, ['N', 'S']), half(east, ['E', 'W']))
            }
            Self::Location { cell, position, rotation } => {
                let [x, y, z] = position.map(Decimal::value);
                write!(f, "{cell} [{x} {y} {z}]")?;
                for part in rotation.into_iter().flatten() {
                    write!(f, " {}", part.value())?;
                }
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_coordinates_name_the_middle_of_a_cell() {
        for (text, block, [x, y]) in [
            ("42.1n,33.6e", [0xA9, 0xB4], [84.0, 12.0]),
            ("101.9s,101.9w", [0, 0], [12.0, 12.0]),
            ("102.0n,102.0e", [0xFE, 0xFE], [180.0, 180.0]),
            ("0.0n,0.1w", [0x7F, 0x7F], [60.0, 84.0]),
        ] {
            let place = Place::parse(text).unwrap();
            assert_eq!((place.block(), place.position(|_, _| 5.0)), (block, [x, y, 5.0]));
            for step in [-12.0, 11.9] {
                let [east, north] = block.map(|index| f64::from(index) * 192.0 + step);
                assert_eq!(map_coordinates([east + x, north + y]), text.to_uppercase());
            }
        }
    }

    #[test]
    fn a_location_keeps_its_block_its_height_and_its_heading() {
        for (rotation, heading) in [("1 0 0 0", 0.0), ("0.7 0 0 -0.7", 90.0), ("1 0 0 1", 270.0)] {
            let place = Place::parse(&format!("0x7e0307a3 [310.5 -312 6] {rotation}")).unwrap();
            assert_eq!(place.block(), [0x7E, 0x03]);
            assert_eq!(place.position(|_, _| 0.0), [310.5, -312.0, 6.0]);
            assert!((place.heading().unwrap() - heading).abs() < 1e-9);
        }
    }
}
