//! Runs a decoder over a whole record, and turns its failure into a place and a reason.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use binrw::error::BacktraceFrame;
use binrw::{BinRead, BinResult, BinWrite};

use super::MasterProperty;
use super::property_values::{PropertyScope, PropertyTypes};
use crate::{Fault, Id, Kind};

/// A decoded record of one type.
pub trait RecordType: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> {
    /// The types of id whose records have this layout.
    const KINDS: &[Kind];

    /// Decodes the record that is stored under `id`.
    fn decode(id: Id, bytes: &[u8]) -> Result<Self, Fault> {
        // The types that share a struct also share the facts that matter here.
        let kind = Self::KINDS.first().copied().unwrap_or(Kind::Unknown);
        as_kind(kind, id, bytes, || whole(bytes))
    }

    /// Gives the bytes that store the record. This fails if the fields contradict each other, for
    /// example when a flag promises a part that is absent.
    fn encode(&self) -> Result<Vec<u8>, Fault> {
        encode(self)
    }
}

/// Runs a decoder under the facts that the table states about the record's type.
fn as_kind<T>(
    kind: Kind,
    id: Id,
    bytes: &[u8],
    decode: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    // A larger record of any other type is refused before it is read.
    let (size, limit) = (bytes.len() as u64, kind.decoding_limit());
    if kind.was_raw() && kind != Kind::Unknown && size > limit {
        let problem = format!("found {size} bytes, but at most {limit} are decoded for a {kind}");
        return Err(Fault::unsupported(0, problem));
    }
    if kind.starts_with_id() {
        check_own_id(id, bytes)?;
    }
    let mut result = decode();
    if kind.has_one_source()
        && let Err(fault) = &mut result
    {
        fault.unsupported = true;
        fault.problem += &format!(". The layout of a {kind} {DOUBT}");
    }
    result
}

/// Ends a sentence about a layout that may be wrong.
pub(super) const DOUBT: &str = "is known from only one source, so the record may well be intact";

/// Decodes a record whose properties get their types from `master`.
pub(super) fn with_properties<T: for<'a> BinRead<Args<'a> = (PropertyScope<'a>,)>>(
    kind: Kind,
    id: Id,
    bytes: &[u8],
    master: &MasterProperty,
) -> Result<T, Fault> {
    as_kind(kind, id, bytes, || {
        let types = PropertyTypes::of(master);
        whole_with(bytes, |reader| {
            let result = T::read_le_args(reader, (types.scope(),));
            types.explain_misfit(reader, result)
        })
    })
}

/// The fault of a record that holds properties and is decoded without their types.
pub(super) fn needs_properties() -> Fault {
    let problem = format!(
        "the record can only be decoded together with MasterProperty {} of the portal archive",
        MasterProperty::ID
    );
    Fault::unsupported(0, problem)
}

/// Remembers where a read fell short, since binrw rewinds before it reports.
struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    short_read: Option<(usize, usize)>,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.bytes.len() - self.position);
        self.read_exact(&mut buffer[..length]).map(|()| length)
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let Some(bytes) = self.bytes.get(self.position..self.position + buffer.len()) else {
            self.short_read = Some((self.position, buffer.len()));
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        buffer.copy_from_slice(bytes);
        self.position += buffer.len();
        Ok(())
    }
}

impl Seek for Reader<'_> {
    #[inline]
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = match to {
            SeekFrom::Start(offset) => offset as i64,
            SeekFrom::Current(offset) => self.position as i64 + offset,
            SeekFrom::End(offset) => self.bytes.len() as i64 + offset,
        } as usize;
        if target > self.bytes.len() {
            self.short_read = Some((self.position, target - self.position));
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.position = target;
        Ok(target as u64)
    }

    #[inline]
    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position as u64)
    }
}

fn check_own_id(id: Id, bytes: &[u8]) -> Result<(), Fault> {
    match bytes.first_chunk().map(|own| Id(u32::from_le_bytes(*own))) {
        Some(own) if own != id => {
            Err(Fault::corrupt(0, format!("found the id {own}, expected {id}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn whole<T: for<'a> BinRead<Args<'a> = ()>>(bytes: &[u8]) -> Result<T, Fault> {
    whole_with(bytes, |reader| T::read_le(reader))
}

fn whole_with<T>(bytes: &[u8], read: impl FnOnce(&mut Reader) -> BinResult<T>) -> Result<T, Fault> {
    let mut reader = Reader { bytes, position: 0, short_read: None };
    let record = read(&mut reader).map_err(|error| {
        let mut fault = match reader.short_read {
            Some((offset, wanted)) if !is_refusal(&error) => {
                let problem =
                    format!("found {} more bytes, expected {wanted}", bytes.len() - offset);
                Fault::corrupt(offset as u64, problem)
            }
            _ => fault_of(&error),
        };
        fault.problem += &field_path(&error);
        fault
    })?;
    match bytes.len() - reader.position {
        0 => Ok(record),
        left => {
            let problem = format!("found {left} more bytes, expected the end of the record");
            Err(Fault::corrupt(reader.position as u64, problem))
        }
    }
}

pub(super) fn encode<T>(record: &T) -> Result<Vec<u8>, Fault>
where
    T: for<'a> BinWrite<Args<'a> = ()>,
{
    let mut bytes = Cursor::new(Vec::new());
    record.write_le(&mut bytes).map_err(|error| fault_of(&error))?;
    Ok(bytes.into_inner())
}

fn fault_of(error: &binrw::Error) -> Fault {
    if let Some(fault) = error.custom_err::<Fault>() {
        return fault.clone();
    }
    match error.root_cause() {
        binrw::Error::AssertFail { pos, message } => Fault::corrupt(*pos, message),
        other => Fault::corrupt(0, other.to_string()),
    }
}

/// The fields that binrw was inside, outermost first, like ` (in frames.hooks)`.
fn field_path(error: &binrw::Error) -> String {
    let binrw::Error::Backtrace(trace) = error else { return String::new() };
    let fields: Vec<&str> = (trace.frames.iter().rev())
        .filter_map(|frame| match frame {
            BacktraceFrame::Full { message, .. } | BacktraceFrame::Message(message) => {
                message.split('\'').nth(1)
            }
            BacktraceFrame::Custom(_) => None,
        })
        .take(4)
        .collect();
    if fields.is_empty() { String::new() } else { format!(" (in {})", fields.join(".")) }
}

/// A failure at a known offset, for the decoders that are written by hand.
pub(super) fn fail<T>(pos: u64, message: String) -> BinResult<T> {
    Err(binrw::Error::AssertFail { pos, message })
}

/// Like [`fail`], but for bytes that may be valid and have a form that we do not read.
pub(super) fn refuse<T>(pos: u64, message: impl Into<String>) -> BinResult<T> {
    Err(binrw::Error::Custom { pos, err: Box::new(Fault::unsupported(pos, message)) })
}

/// Whether the error came from [`refuse`].
pub(super) fn is_refusal(error: &binrw::Error) -> bool {
    error.custom_err::<Fault>().is_some()
}

/// Reads `N` bytes at once, which is far quicker than a field at a time.
#[inline]
pub(super) fn take<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}
