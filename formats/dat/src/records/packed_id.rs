//! Ids of a known type, which are stored in two or four bytes as their distance from the type's
//! first id.

use std::io::{Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian};

use super::decode::fail;
use crate::{Id, Key};

pub(super) const FIRST_GFX_OBJ: Id = Id(0x0100_0000);
pub(super) const FIRST_PALETTE: Id = Id(0x0400_0000);
pub(super) const FIRST_TEXTURE: Id = Id(0x0500_0000);

/// This bit of the first two bytes says that two more follow.
const LONG_FORM: u16 = 0x8000;

pub(super) fn read(reader: &mut (impl Read + Seek), _: Endian, (first,): (Id,)) -> BinResult<Id> {
    let start = u16::read_le(reader)?;
    let distance = match start & LONG_FORM {
        0 => start.into(),
        _ => u32::from(start & 0x3FFF) << 16 | u32::from(u16::read_le(reader)?),
    };
    Ok(Id(first.0 + distance))
}

pub(super) fn write(
    id: &Id,
    writer: &mut (impl Write + Seek),
    _: Endian,
    (first,): (Id,),
) -> BinResult<()> {
    match id.0.wrapping_sub(first.0) {
        short @ ..0x4000 => (short as u16).write_le(writer),
        long @ 0x4000..0x4000_0000 => {
            [(long >> 16) as u16 | LONG_FORM, long as u16].write_le(writer)
        }
        _ => {
            let kind = Key::from(first).kind();
            fail(writer.stream_position()?, format!("{id} is not the id of a {kind}"))
        }
    }
}
