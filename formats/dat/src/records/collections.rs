//! Counted lists, hash tables and flags.

use std::io::{Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::{Serialize, Serializer};

use super::decode::{fail, take};

/// The most memory that a list reserves before its items have been read.
const RESERVED_BYTES: usize = 1 << 16;

/// Refuses a count that the rest of the record cannot hold, even if each item took one byte.
#[inline]
fn check_count(reader: &mut impl Seek, count: usize) -> BinResult<()> {
    let here = reader.stream_position()?;
    let left = reader.seek(SeekFrom::End(0))? - here;
    reader.seek(SeekFrom::Start(here))?;
    if count as u64 > left {
        return fail(here, format!("found a count of {count} with only {left} bytes left"));
    }
    Ok(())
}

/// Reads `count` items that each take `args`.
#[inline]
pub(super) fn counted_with<'a, R: Read + Seek, T: BinRead<Args<'a>: Clone>>(
    reader: &mut R,
    endian: Endian,
    (count, args): (usize, T::Args<'a>),
) -> BinResult<Vec<T>> {
    check_count(reader, count)?;
    let mut items = Vec::with_capacity(count.min(RESERVED_BYTES / size_of::<T>()));
    for _ in 0..count {
        items.push(T::read_options(reader, endian, args.clone())?);
    }
    Ok(items)
}

#[inline]
pub(super) fn counted<R: Read + Seek, T: for<'a> BinRead<Args<'a> = ()>>(
    reader: &mut R,
    endian: Endian,
    (count,): (usize,),
) -> BinResult<Vec<T>> {
    counted_with(reader, endian, (count, ()))
}

/// A way to store a list's length.
pub trait Count:
    for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + TryFrom<usize> + Into<u32>
{
}

impl Count for u16 {}
impl Count for u32 {}
impl Count for Cuint {}

pub(super) fn write_count<C: Count>(
    writer: &mut (impl Write + Seek),
    count: usize,
) -> BinResult<()> {
    match C::try_from(count) {
        Ok(count) => count.write_le(writer),
        Err(_) => fail(writer.stream_position()?, format!("{count} items are too many to store")),
    }
}

/// An unsigned integer below 2³⁰, in one, two or four bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cuint(u32);

impl TryFrom<usize> for Cuint {
    type Error = ();

    fn try_from(value: usize) -> Result<Self, ()> {
        if value < 1 << 30 { Ok(Cuint(value as u32)) } else { Err(()) }
    }
}

impl From<Cuint> for u32 {
    fn from(value: Cuint) -> u32 {
        value.0
    }
}

impl BinRead for Cuint {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        let [first] = take(reader)?;
        Ok(Cuint(match first {
            ..0x80 => first.into(),
            0x80..0xC0 => u32::from_be_bytes([0, 0, first & 0x3F, take::<1>(reader)?[0]]),
            0xC0.. => {
                let [second, lowest, third] = take(reader)?;
                u32::from_be_bytes([first & 0x3F, second, third, lowest])
            }
        }))
    }
}

impl BinWrite for Cuint {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        let [first, second, third, lowest] = self.0.to_be_bytes();
        Ok(match self.0 {
            ..0x80 => writer.write_all(&[lowest]),
            0x80..0x4000 => writer.write_all(&[third | 0x80, lowest]),
            0x4000.. => writer.write_all(&[first | 0xC0, second, lowest, third]),
        }?)
    }
}

/// A count of type `C`, then that many items.
#[derive(Debug, Clone, PartialEq)]
pub struct List<T, C = u32>(Vec<T>, PhantomData<C>);

impl<T, C> Default for List<T, C> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T, C> From<Vec<T>> for List<T, C> {
    fn from(items: Vec<T>) -> Self {
        Self(items, PhantomData)
    }
}

impl<T, C> FromIterator<T> for List<T, C> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T, C> Deref for List<T, C> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T, C> DerefMut for List<T, C> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T: Serialize, C> Serialize for List<T, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T: for<'a> BinRead<Args<'a>: Clone>, C: Count> BinRead for List<T, C> {
    type Args<'a> = T::Args<'a>;

    #[inline]
    fn read_options<R: Read + Seek>(
        reader: &mut R,
        endian: Endian,
        args: Self::Args<'_>,
    ) -> BinResult<Self> {
        let count = C::read_le(reader)?.into() as usize;
        counted_with(reader, endian, (count, args)).map(List::from)
    }
}

impl<T: for<'a> BinWrite<Args<'a> = ()>, C: Count> BinWrite for List<T, C> {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        write_count::<C>(writer, self.len())?;
        self.iter().try_for_each(|item| item.write_le(writer))
    }
}

/// One row of a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pair<V> {
    /// The row's key.
    pub key: u32,
    /// The row's value.
    pub value: V,
}

impl<V: BinRead> BinRead for Pair<V> {
    type Args<'a> = V::Args<'a>;

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        endian: Endian,
        args: Self::Args<'_>,
    ) -> BinResult<Self> {
        Ok(Pair { key: u32::read_le(reader)?, value: V::read_options(reader, endian, args)? })
    }
}

impl<V: for<'a> BinWrite<Args<'a> = ()>> BinWrite for Pair<V> {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        self.key.write_le(writer)?;
        self.value.write_le(writer)
    }
}

impl<V, C> List<Pair<V>, C> {
    /// The value of the first row with this key.
    pub fn lookup(&self, key: u32) -> Option<&V> {
        self.iter().find(|pair| pair.key == key).map(|pair| &pair.value)
    }
}

/// A hash table with a 16-bit count. The bucket count plays no part in reading.
#[binrw]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Map16<V: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + 'static> {
    #[bw(try_calc = u16::try_from(pairs.len()))]
    count: u16,
    /// The number of hash buckets that the client allocates.
    pub buckets: u16,
    /// The rows, in the file's order.
    #[br(parse_with = counted, args(count.into()))]
    pub pairs: Vec<Pair<V>>,
}

impl<V: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()>> Default for Map16<V> {
    fn default() -> Self {
        Self { buckets: 0, pairs: Vec::new() }
    }
}

/// A hash table with a compressed count. The bucket size plays no part in reading.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct MapC<V: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + 'static> {
    /// Chooses the number of hash buckets that the client allocates.
    pub bucket_size_index: u8,
    /// The rows, in the file's order.
    pub pairs: List<Pair<V>, Cuint>,
}

/// Pixels or audio samples. JSON shows only their length.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("length", self.len())])
    }
}

impl BinRead for Bytes {
    type Args<'a> = (u32,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        _: Endian,
        (length,): (u32,),
    ) -> BinResult<Self> {
        check_count(reader, length as usize)?;
        let mut bytes = vec![0; length as usize];
        reader.read_exact(&mut bytes)?;
        Ok(Bytes(bytes))
    }
}

impl BinWrite for Bytes {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        Ok(writer.write_all(self)?)
    }
}

/// One byte that must be 0 or 1, as the client demands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Bool8(pub bool);

impl BinRead for Bool8 {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        match take(reader)? {
            [byte @ ..=1] => Ok(Bool8(byte == 1)),
            [other] => {
                fail(reader.stream_position()? - 1, format!("found {other}, expected 0 or 1"))
            }
        }
    }
}

impl BinWrite for Bool8 {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        u8::from(self.0).write_le(writer)
    }
}

#[cfg(test)]
mod tests {
    use super::super::decode::{encode, whole};
    use super::*;

    #[test]
    fn compressed_integers_have_their_documented_bytes() {
        let cases: [(u32, &[u8]); 5] = [
            (127, &[0x7F]),
            (128, &[0x80, 0x80]),
            (0x3FFF, &[0xBF, 0xFF]),
            (0x4000, &[0xC0, 0x00, 0x00, 0x40]),
            (0x1234_5678, &[0xD2, 0x34, 0x78, 0x56]),
        ];
        for (value, bytes) in cases {
            assert_eq!(whole(bytes), Ok(Cuint(value)));
            assert_eq!(encode(&Cuint(value)).unwrap(), bytes);
        }
    }

    #[test]
    fn a_count_larger_than_the_record_is_refused() {
        let fault = whole::<List<u32>>(&[0xFF, 0xFF, 0xFF, 0x7F, 1, 2]).unwrap_err();
        assert_eq!(fault.problem, "found a count of 2147483647 with only 2 bytes left");
    }
}
