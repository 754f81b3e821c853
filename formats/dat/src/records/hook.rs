//! Hooks: what an animation frame or a script step sets off. No length is stored, so an unknown
//! type ends decoding.

use std::io::{Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::decode::fail;
use super::references::{ANY_TYPE, References};
use super::{Frame, Vec3};
use crate::Id;

#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hook {
    #[bw(calc = action.number())]
    number: u32,
    /// 0 fires in both directions of play, 1 only forward, -1 only backward.
    pub direction: i32,
    #[br(parse_with = Action::read, args(number))]
    #[bw(write_with = Action::write)]
    #[brw(align_after = 4)]
    #[serde(flatten)]
    pub action: Action,
}

impl Hook {
    /// A hook that names a record of the wrong type does not make its own record unusable, so the
    /// type is not checked.
    pub(super) fn list_references(&self, references: &mut References) {
        let target = match self.action {
            Action::Sound { wave } | Action::SoundTweaked { wave, .. } => wave,
            Action::ReplaceObject { gfx_obj, .. } => gfx_obj.0,
            Action::CreateParticle { emitter, .. }
            | Action::CreateBlockingParticle { emitter, .. } => emitter,
            Action::CallScript { script, .. } => script,
            _ => return,
        };
        references.add(target, ANY_TYPE);
    }
}

macro_rules! actions {
    ($($number:literal $name:ident { $($field:ident: $type:ty),* },)*) => {
        /// A hook's type and payload. Times are in seconds.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum Action { $($name { $($field: $type),* },)* }

        impl Action {
            /// The type number that the file stores.
            pub fn number(&self) -> u32 {
                match self { $(Action::$name { .. } => $number,)* }
            }

            fn read(reader: &mut (impl Read + Seek), _: Endian, (number,): (u32,)) -> BinResult<Self> {
                match number {
                    $($number => Ok(Action::$name { $($field: <$type>::read_le(reader)?),* }),)*
                    _ => {
                        let start = reader.stream_position()? - 8;
                        fail(start, format!("found hook type {number}, expected 0 to 26"))
                    }
                }
            }

            fn write(&self, writer: &mut (impl Write + Seek), _: Endian, (): ()) -> BinResult<()> {
                match self { $(Action::$name { $($field),* } => { $($field.write_le(writer)?;)* })* }
                Ok(())
            }
        }
    };
}

actions! {
    0 NoOp {},
    1 Sound { wave: Id },
    2 SoundTable { sound_type: u32 },
    3 Attack { part: u32, left: [f32; 2], right: [f32; 2], radius: f32, height: f32 },
    4 AnimationDone {},
    5 ReplaceObject { part: u8, gfx_obj: PackedGfxObj },
    6 Ethereal { ethereal: u32 },
    7 TransparentPart { part: u32, start: f32, end: f32, seconds: f32 },
    8 Luminous { start: f32, end: f32, seconds: f32 },
    9 LuminousPart { part: u32, start: f32, end: f32, seconds: f32 },
    10 Diffuse { start: f32, end: f32, seconds: f32 },
    11 DiffusePart { part: u32, start: f32, end: f32, seconds: f32 },
    12 Scale { end: f32, seconds: f32 },
    13 CreateParticle { emitter: Id, part: u32, offset: Frame, handle: u32 },
    14 DestroyParticle { handle: u32 },
    15 StopParticle { handle: u32 },
    16 NoDraw { hidden: u32 },
    17 DefaultScript {},
    18 DefaultScriptPart { part: u32 },
    19 CallScript { script: Id, pause: f32 },
    20 Transparent { start: f32, end: f32, seconds: f32 },
    21 SoundTweaked { wave: Id, probability: f32, priority: f32, volume: f32 },
    22 SetOmega { omega: Vec3 },
    23 TextureVelocity { speed: [f32; 2] },
    24 TextureVelocityPart { part: u32, speed: [f32; 2] },
    25 SetLight { on: u32 },
    26 CreateBlockingParticle { emitter: Id, part: u32, offset: Frame, handle: u32 },
}

/// A GfxObj's id, stored in two or four bytes as its distance from the type's first id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct PackedGfxObj(pub Id);

const FIRST_GFX_OBJ: u32 = 0x0100_0000;
const LONG_FORM: u16 = 0x8000;

impl BinRead for PackedGfxObj {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        let first = u16::read_le(reader)?;
        let distance = match first & LONG_FORM {
            0 => first.into(),
            _ => u32::from(first & 0x3FFF) << 16 | u32::from(u16::read_le(reader)?),
        };
        Ok(Self(Id(FIRST_GFX_OBJ + distance)))
    }
}

impl BinWrite for PackedGfxObj {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        match self.0.0.wrapping_sub(FIRST_GFX_OBJ) {
            short @ ..0x4000 => (short as u16).write_le(writer),
            long @ 0x4000..0x4000_0000 => {
                [(long >> 16) as u16 | LONG_FORM, long as u16].write_le(writer)
            }
            _ => fail(writer.stream_position()?, format!("{} is not the id of a GfxObj", self.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::decode::whole;
    use super::*;

    #[test]
    fn replace_object_has_a_one_byte_part_as_in_retail() {
        let hook: Hook = whole(&[5, 0, 0, 0, 0, 0, 0, 0, 0x01, 0xB4, 0x0B, 0]).unwrap();
        let gfx_obj = PackedGfxObj(Id(0x0100_0BB4));
        assert_eq!(hook.action, Action::ReplaceObject { part: 1, gfx_obj });
    }

    #[test]
    fn an_unknown_type_is_named_with_its_offset() {
        let fault = whole::<Hook>(&[27, 0, 0, 0, 0, 0, 0, 0]).unwrap_err();
        assert_eq!(
            fault.to_string(),
            "at byte 0 of the record: found hook type 27, expected 0 to 26 (in action)"
        );
    }
}
