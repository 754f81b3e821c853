//! Vectors, rotations and colours. Axes are right-handed: +X east, +Y north, +Z up, in metres.

use std::io::{Read, Seek};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::{Serialize, Serializer};

use super::decode::take;
use crate::Id;

/// A point or a direction, as x, y, z.
pub type Vec3 = [f32; 3];
/// A rotation as a quaternion, in the order w, x, y, z.
pub type Quat = [f32; 4];
/// A normal, then d. The positive side has normal · p + d > 0.
pub type Plane = [f32; 4];

/// Reads `N` floats at once. Most of an archive's numbers come through here.
#[inline]
pub(super) fn floats<const N: usize>(reader: &mut impl Read) -> BinResult<[f32; N]> {
    let mut words = [[0; 4]; N];
    reader.read_exact(words.as_flattened_mut())?;
    Ok(words.map(f32::from_le_bytes))
}

/// A rotation, then a translation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, BinWrite)]
pub struct Frame {
    /// The translation.
    pub origin: Vec3,
    /// The rotation, which is applied first.
    pub rotation: Quat,
}

impl Default for Frame {
    fn default() -> Self {
        Self { origin: [0.0; 3], rotation: [1.0, 0.0, 0.0, 0.0] }
    }
}

impl BinRead for Frame {
    type Args<'a> = ();

    #[inline]
    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        let [x, y, z, rotation @ ..] = floats::<7>(reader)?;
        Ok(Frame { origin: [x, y, z], rotation })
    }
}

/// A place in the world.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Position {
    /// The id of the indoor or outdoor cell that holds the place.
    pub cell: Id,
    /// The place and its heading, relative to the cell's landblock.
    pub frame: Frame,
}

/// A sphere, used for bounds and for collisions.
#[binrw]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Sphere {
    /// The sphere's centre.
    pub centre: Vec3,
    /// The radius in metres.
    pub radius: f32,
}

/// A colour, packed as 0xAARRGGBB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinWrite)]
pub struct Color(pub u32);

impl Color {
    /// Packs red, green, blue and alpha into a colour.
    pub fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> Self {
        Color(u32::from_le_bytes([blue, green, red, alpha]))
    }

    /// The colour as red, green, blue and alpha.
    pub fn rgba(self) -> [u8; 4] {
        let [blue, green, red, alpha] = self.0.to_le_bytes();
        [red, green, blue, alpha]
    }
}

impl BinRead for Color {
    type Args<'a> = ();

    #[inline]
    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        Ok(Color(u32::from_le_bytes(take(reader)?)))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("0x{:08X}", self.0))
    }
}
