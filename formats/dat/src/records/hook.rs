//! Hooks: what an animation frame or a script step sets off. A hook's length is not stored, so
//! decoding cannot go on after an unknown type.

use std::io::{Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::decode::fail;
use super::packed_id::{self, FIRST_GFX_OBJ};
use super::references::{ANY_TYPE, References};
use super::{Frame, Vec3};
use crate::Id;

/// Something that an animation's frame or a script's step sets off.
#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hook {
    #[bw(calc = action.number())]
    number: u32,
    /// 0 fires in both directions of play, 1 only forward, -1 only backward.
    pub direction: i32,
    /// What the hook does.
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

/// The doc comment of a field of `Action`. A name means the same in every type of hook.
#[rustfmt::skip]
macro_rules! field_doc {
    (wave) => { "The Wave to play." };
    (sound_type) => { "The type of sound to look up." };
    (part) => { "The index of the part." };
    (left) => { "The left edge of the attack's cone." };
    (right) => { "The right edge of the attack's cone." };
    (radius) => { "How far the attack reaches." };
    (height) => { "The height of the attack." };
    (gfx_obj) => { "The new mesh." };
    (ethereal) => { "Nonzero if other objects pass through this one." };
    (start) => { "The value at the start." };
    (end) => { "The value at the end." };
    (seconds) => { "How long the change takes." };
    (emitter) => { "The ParticleEmitter to start." };
    (offset) => { "The emitter's position and rotation, relative to the part." };
    (handle) => { "The number by which hooks refer to the running emitter." };
    (hidden) => { "Nonzero if the object is hidden." };
    (script) => { "The PhysicsScript to play." };
    (pause) => { "The longest random delay before the script starts." };
    (probability) => { "The chance, from 0 to 1, that the wave is played." };
    (priority) => { "Decides which sounds are kept when too many play at once." };
    (volume) => { "The volume, as a linear gain." };
    (omega) => { "The speed of rotation about each axis." };
    (speed) => { "The change of U and V per second." };
    (on) => { "Nonzero if the lights are on." };
}

macro_rules! actions {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $type:ty),* },)*) => {
        /// A hook's type and payload. Times are in seconds.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum Action { $($(#[$doc])* $name { $(#[doc = field_doc!($field)] $field: $type),* },)* }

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
    /// Does nothing.
    0 NoOp {},
    /// Plays a wave.
    1 Sound { wave: Id },
    /// Plays a sound from the object's SoundTable.
    2 SoundTable { sound_type: u32 },
    /// Marks the moment and the reach of an attack.
    3 Attack { part: u32, left: [f32; 2], right: [f32; 2], radius: f32, height: f32 },
    /// Reports that the animation has finished.
    4 AnimationDone {},
    /// Replaces the mesh of one part.
    5 ReplaceObject { part: u8, gfx_obj: PackedGfxObj },
    /// Turns the object's collisions off or on.
    6 Ethereal { ethereal: u32 },
    /// Fades the translucency of one part.
    7 TransparentPart { part: u32, start: f32, end: f32, seconds: f32 },
    /// Fades the luminosity of the whole object.
    8 Luminous { start: f32, end: f32, seconds: f32 },
    /// Fades the luminosity of one part.
    9 LuminousPart { part: u32, start: f32, end: f32, seconds: f32 },
    /// Fades the diffuse reflection of the whole object.
    10 Diffuse { start: f32, end: f32, seconds: f32 },
    /// Fades the diffuse reflection of one part.
    11 DiffusePart { part: u32, start: f32, end: f32, seconds: f32 },
    /// Changes the object's size over time.
    12 Scale { end: f32, seconds: f32 },
    /// Starts a particle emitter.
    13 CreateParticle { emitter: Id, part: u32, offset: Frame, handle: u32 },
    /// Removes a particle emitter together with its particles.
    14 DestroyParticle { handle: u32 },
    /// Stops a particle emitter from making new particles.
    15 StopParticle { handle: u32 },
    /// Hides or shows the object.
    16 NoDraw { hidden: u32 },
    /// Plays the object's default script.
    17 DefaultScript {},
    /// Plays the default script of the object that is attached to one part.
    18 DefaultScriptPart { part: u32 },
    /// Plays a PhysicsScript.
    19 CallScript { script: Id, pause: f32 },
    /// Fades the translucency of the whole object.
    20 Transparent { start: f32, end: f32, seconds: f32 },
    /// Plays a wave with its own probability, priority and volume.
    21 SoundTweaked { wave: Id, probability: f32, priority: f32, volume: f32 },
    /// Sets how fast the object spins.
    22 SetOmega { omega: Vec3 },
    /// Scrolls the textures of the whole object.
    23 TextureVelocity { speed: [f32; 2] },
    /// Scrolls the textures of one part.
    24 TextureVelocityPart { part: u32, speed: [f32; 2] },
    /// Turns the object's lights on or off.
    25 SetLight { on: u32 },
    /// Starts a particle emitter, unless one with the same handle exists.
    26 CreateBlockingParticle { emitter: Id, part: u32, offset: Frame, handle: u32 },
}

/// A GfxObj's id, stored in two or four bytes as its distance from the type's first id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct PackedGfxObj(pub Id);

impl BinRead for PackedGfxObj {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, endian: Endian, (): ()) -> BinResult<Self> {
        packed_id::read(reader, endian, (FIRST_GFX_OBJ,)).map(Self)
    }
}

impl BinWrite for PackedGfxObj {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(
        &self,
        writer: &mut W,
        endian: Endian,
        (): (),
    ) -> BinResult<()> {
        packed_id::write(&self.0, writer, endian, (FIRST_GFX_OBJ,))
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
