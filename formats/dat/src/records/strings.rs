//! The four ways in which records store text.

use std::fmt;
use std::io::{Read, Seek, SeekFrom, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian};
use serde::{Serialize, Serializer};

use super::collections::{Cuint, List, counted, write_count};
use super::decode::fail;

/// In a [`PaddedText`], this length says that the real length follows as a `u32`.
const LONG_LENGTH: u16 = 0xFFFF;

fn from_windows_1252(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

fn to_windows_1252(text: &str, writer: &mut impl Seek) -> BinResult<Vec<u8>> {
    let (bytes, _, unmappable) = encoding_rs::WINDOWS_1252.encode(text);
    if unmappable {
        return fail(writer.stream_position()?, format!("{text:?} is not Windows-1252"));
    }
    Ok(bytes.into_owned())
}

/// Moves on to the next multiple of four bytes, counted from the start of the record.
pub(super) fn skip_padding(reader: &mut impl Seek) -> BinResult<()> {
    let next = reader.stream_position()?.next_multiple_of(4);
    reader.seek(SeekFrom::Start(next))?;
    Ok(())
}

/// Writes zeros up to the next multiple of four bytes, counted from the start of the record.
pub(super) fn write_padding(writer: &mut (impl Write + Seek)) -> BinResult<()> {
    let position = writer.stream_position()?;
    Ok(writer.write_all(&[0; 3][..(position.next_multiple_of(4) - position) as usize])?)
}

/// The game's hash of a name. It gives the keys of a StringTable, and hides a spell's components.
pub fn string_hash(text: &str) -> u32 {
    let mut hash = 0_u32;
    for &byte in encoding_rs::WINDOWS_1252.encode(text).0.iter() {
        // The game's characters are signed, which matters outside ASCII.
        hash = (hash << 4).wrapping_add_signed((byte as i8).into());
        let top = hash & 0xF000_0000;
        if top != 0 {
            hash = (hash ^ (top >> 24)) & 0x0FFF_FFFF;
        }
    }
    hash
}

/// A compressed length, then Windows-1252 text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Text(pub String);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl BinRead for Text {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        Ok(Text(from_windows_1252(&List::<u8, Cuint>::read_le(reader)?)))
    }
}

impl BinWrite for Text {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        let bytes = to_windows_1252(&self.0, writer)?;
        write_count::<Cuint>(writer, bytes.len())?;
        Ok(writer.write_all(&bytes)?)
    }
}

/// A 16-bit length, Windows-1252 text, and padding to a multiple of four bytes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PaddedText(String);

impl PaddedText {
    /// The text, without the final NUL that older files store.
    pub fn as_str(&self) -> &str {
        self.0.strip_suffix('\0').unwrap_or(&self.0)
    }
}

impl From<&str> for PaddedText {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Serialize for PaddedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl BinRead for PaddedText {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, endian: Endian, (): ()) -> BinResult<Self> {
        let length = match u16::read_le(reader)? {
            LONG_LENGTH => u32::read_le(reader)? as usize,
            short => short.into(),
        };
        let bytes: Vec<u8> = counted(reader, endian, (length,))?;
        skip_padding(reader)?;
        Ok(Self(from_windows_1252(&bytes)))
    }
}

impl BinWrite for PaddedText {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        let bytes = to_windows_1252(&self.0, writer)?;
        if bytes.len() < LONG_LENGTH.into() {
            write_count::<u16>(writer, bytes.len())?;
        } else {
            LONG_LENGTH.write_le(writer)?;
            write_count::<u32>(writer, bytes.len())?;
        }
        writer.write_all(&bytes)?;
        write_padding(writer)
    }
}

/// Padded Windows-1252 text in which the two halves of each byte are swapped.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ObfuscatedText(pub String);

impl From<&str> for ObfuscatedText {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

fn swap_halves(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.rotate_left(4)).collect()
}

impl BinRead for ObfuscatedText {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        let bytes = List::<u8, u16>::read_le(reader)?;
        skip_padding(reader)?;
        Ok(Self(from_windows_1252(&swap_halves(&bytes))))
    }
}

impl BinWrite for ObfuscatedText {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        let bytes = swap_halves(&to_windows_1252(&self.0, writer)?);
        write_count::<u16>(writer, bytes.len())?;
        writer.write_all(&bytes)?;
        write_padding(writer)
    }
}

/// A compressed length, then UTF-16 text. Half of a surrogate pair is kept, and prints as U+FFFD.
#[derive(Debug, Clone, Default, PartialEq, BinRead, BinWrite)]
pub struct WideText(List<u16, Cuint>);

impl From<&str> for WideText {
    fn from(text: &str) -> Self {
        Self(text.encode_utf16().collect())
    }
}

impl fmt::Display for WideText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf16_lossy(&self.0))
    }
}

impl Serialize for WideText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::super::decode::{encode, whole};
    use super::*;

    #[test]
    fn padded_text_keeps_its_final_nul_but_does_not_show_it() {
        let bytes = [3, 0, b'n', 0xE9, 0, 0, 0, 0];
        let text: PaddedText = whole(&bytes).unwrap();
        assert_eq!((text.as_str(), encode(&text).unwrap()), ("né", bytes.to_vec()));
        let long = PaddedText::from("x".repeat(0xFFFF).as_str());
        assert_eq!(encode(&long).unwrap()[..7], [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, b'x']);
        assert_eq!(whole(&encode(&long).unwrap()), Ok(long));
    }

    #[test]
    fn obfuscated_text_has_the_halves_of_its_bytes_swapped() {
        assert_eq!(whole(&[2, 0, 0x84, 0x96]), Ok(ObfuscatedText::from("Hi")));
        assert_eq!(encode(&ObfuscatedText::from("H")).unwrap(), [1, 0, 0x84, 0]);
    }

    #[test]
    fn half_of_a_surrogate_pair_survives_a_round_trip() {
        let bytes = [2, b'a', 0, 0x00, 0xD8];
        let text: WideText = whole(&bytes).unwrap();
        assert_eq!(
            (text.to_string(), encode(&text).unwrap()),
            ("a\u{FFFD}".into(), bytes.to_vec())
        );
    }

    #[test]
    fn the_hash_takes_bytes_as_signed() {
        assert_eq!(string_hash("AB"), 0x452);
        // -23 is 0xFFFFFFE9, and its top four bits are folded into bits 4 to 7.
        assert_eq!(string_hash("é"), 0x0FFF_FF19);
    }
}
