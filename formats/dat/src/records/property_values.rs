//! Properties and their values.
//!
//! A stored value has neither a type nor a length. Its type comes from the MasterProperty.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::collections::counted_with;
use super::decode::{DOUBT, fail, is_refusal, refuse, take};
use super::references::References;
use super::{
    Bool8, Color, Cuint, List, MasterProperty, Pair, Position, PropertyDescription, Text, Vec3,
    Waveform, WideText,
};
use crate::{Id, Kind};

/// How deep a record may nest. A layout's elements and the values inside them count together.
const MAX_NESTING: u32 = 32;

/// The value types Waveform, StringToken, PropertyName and TriState, whose layouts are known from
/// only one source each.
const DOUBTFUL_TYPES: [u32; 4] = [11, 19, 20, 21];

/// The type of each property, for the decoding of one record.
#[derive(Debug, Default)]
pub(super) struct PropertyTypes {
    by_property: BTreeMap<u32, u32>,
    /// The offset and the type of the first value that had one of the [`DOUBTFUL_TYPES`].
    first_doubt: Cell<Option<(u64, u32)>>,
}

impl PropertyTypes {
    pub(super) fn of(master: &MasterProperty) -> Self {
        let mut types = Self::default();
        for pair in master.descriptions.pairs.iter() {
            types.add(pair);
        }
        types
    }

    pub(super) fn add(&mut self, pair: &Pair<PropertyDescription>) {
        self.by_property.entry(pair.key).or_insert(pair.value.value_type);
    }

    pub(super) fn scope(&self) -> PropertyScope<'_> {
        PropertyScope { types: self, depth: 0 }
    }

    /// Takes the result of reading to the end of a record. A value that was read with a wrong layout
    /// puts all that follows out of step, so a misfit after a doubtful value is not called corrupt.
    pub(super) fn explain_misfit<T>(
        &self,
        reader: &mut impl Seek,
        result: BinResult<T>,
    ) -> BinResult<T> {
        let Some((offset, value_type)) = self.first_doubt.get() else { return result };
        let is_misfit = match &result {
            Ok(_) => reader.stream_position()? != reader.seek(SeekFrom::End(0))?,
            Err(error) => !is_refusal(error),
        };
        if !is_misfit {
            return result;
        }
        let problem = format!(
            "the bytes do not fit from this value of type {value_type} onwards. The layout of that \
             type {DOUBT}"
        );
        refuse(offset, problem)
    }
}

/// What the decoder of a part that holds properties needs. It is not part of the stable interface.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct PropertyScope<'a> {
    types: &'a PropertyTypes,
    depth: u32,
}

impl PropertyScope<'_> {
    /// The scope of the parts inside the one at `offset`.
    pub(super) fn deeper(self, offset: u64) -> BinResult<Self> {
        if self.depth == MAX_NESTING {
            return refuse(offset, format!("the record nests past the limit of {MAX_NESTING}"));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

/// A hash table that is stored like a [`MapC`](super::MapC), and whose values hold properties.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TypedMap<V> {
    /// Chooses the number of hash buckets that the client allocates.
    pub bucket_size_index: u8,
    /// The rows, in the file's order.
    pub pairs: List<Pair<V>, Cuint>,
}

impl<V> Default for TypedMap<V> {
    fn default() -> Self {
        Self { bucket_size_index: 0, pairs: List::default() }
    }
}

impl<V: for<'a> BinRead<Args<'a> = (PropertyScope<'a>,)>> BinRead for TypedMap<V> {
    type Args<'a> = (PropertyScope<'a>,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        endian: Endian,
        args: Self::Args<'_>,
    ) -> BinResult<Self> {
        let [bucket_size_index] = take(reader)?;
        let count = u32::from(Cuint::read_le(reader)?) as usize;
        let pairs = counted_with::<R, Pair<V>>(reader, endian, (count, args))?;
        Ok(Self { bucket_size_index, pairs: pairs.into() })
    }
}

impl<V: for<'a> BinWrite<Args<'a> = ()>> BinWrite for TypedMap<V> {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, _: Endian, (): ()) -> BinResult<()> {
        self.bucket_size_index.write_le(writer)?;
        self.pairs.write_le(writer)
    }
}

/// Properties by their ids.
pub type PropertyBag = TypedMap<Property>;

impl PropertyBag {
    pub(super) fn list_references(&self, references: &mut References) {
        for pair in self.pairs.iter() {
            pair.value.value.list_references(references);
        }
    }
}

/// A property and its value.
#[derive(Debug, Clone, PartialEq, Serialize, BinWrite)]
#[non_exhaustive]
pub struct Property {
    /// The property's id, which the [`MasterProperty`] names and describes.
    pub id: u32,
    /// The value, which must have the type that the [`MasterProperty`] gives for `id`.
    #[serde(flatten)]
    pub value: PropertyValue,
}

impl Property {
    /// Gives the property `id` a value.
    pub fn new(id: u32, value: PropertyValue) -> Self {
        Self { id, value }
    }
}

impl BinRead for Property {
    type Args<'a> = (PropertyScope<'a>,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        _: Endian,
        (scope,): Self::Args<'_>,
    ) -> BinResult<Self> {
        let offset = reader.stream_position()?;
        let id = u32::read_le(reader)?;
        let Some(&value_type) = scope.types.by_property.get(&id) else {
            let problem = format!(
                "found the property {id:#X}, expected one that MasterProperty {} describes. The \
                 archives may come from different versions of the game",
                MasterProperty::ID
            );
            return fail(offset, problem);
        };
        Ok(Self { id, value: PropertyValue::read_le_args(reader, (value_type, scope))? })
    }
}

/// The value of a property.
#[derive(Debug, Clone, PartialEq, Serialize, BinWrite)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
#[non_exhaustive]
pub enum PropertyValue {
    /// True or false.
    Bool(Bool8),
    /// A whole number.
    Integer(i32),
    /// A 64-bit whole number.
    LongInteger(i64),
    /// A number with a fraction.
    Float(f32),
    /// A point or a direction.
    Vector(Vec3),
    /// A colour.
    Color(Color),
    /// Text that is not translated.
    String(Text),
    /// Text for the player to read.
    StringInfo(Box<StringInfo>),
    /// A value of an enum.
    Enum(u32),
    /// A record's id.
    DataId(Id),
    /// A number that varies with time.
    Waveform(Box<Waveform>),
    /// The id of an object in the running game.
    InstanceId(u32),
    /// A place in the world.
    Position(Position),
    /// A point in time, as its stored bytes.
    TimeStamp([u8; 8]),
    /// Up to 32 flags.
    Bitfield32(u32),
    /// Up to 64 flags.
    Bitfield64(u64),
    /// A list of properties.
    Array(List<Property>),
    /// Properties by their ids.
    Struct(PropertyBag),
    /// The name of a string.
    StringToken(Text),
    /// Another property's id.
    PropertyName(u32),
    /// One of three states.
    TriState(u8),
}

impl PropertyValue {
    /// The number, from 1 to 21, by which a [`PropertyDescription`] names this value's type.
    pub fn type_number(&self) -> u32 {
        match self {
            Self::Bool(_) => 1,
            Self::Integer(_) => 2,
            Self::LongInteger(_) => 3,
            Self::Float(_) => 4,
            Self::Vector(_) => 5,
            Self::Color(_) => 6,
            Self::String(_) => 7,
            Self::StringInfo(_) => 8,
            Self::Enum(_) => 9,
            Self::DataId(_) => 10,
            Self::Waveform(_) => 11,
            Self::InstanceId(_) => 12,
            Self::Position(_) => 13,
            Self::TimeStamp(_) => 14,
            Self::Bitfield32(_) => 15,
            Self::Bitfield64(_) => 16,
            Self::Array(_) => 17,
            Self::Struct(_) => 18,
            Self::StringToken(_) => 19,
            Self::PropertyName(_) => 20,
            Self::TriState(_) => 21,
        }
    }

    pub(super) fn list_references(&self, references: &mut References) {
        match self {
            Self::DataId(id) => references.add_if_record(*id),
            Self::StringInfo(text) => references.add(text.table, &[Kind::StringTable]),
            Self::Array(items) => {
                for item in items.iter() {
                    item.value.list_references(references);
                }
            }
            Self::Struct(bag) => bag.list_references(references),
            _ => {}
        }
    }
}

impl BinRead for PropertyValue {
    type Args<'a> = (u32, PropertyScope<'a>);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        _: Endian,
        (value_type, scope): Self::Args<'_>,
    ) -> BinResult<Self> {
        let offset = reader.stream_position()?;
        if DOUBTFUL_TYPES.contains(&value_type) && scope.types.first_doubt.get().is_none() {
            scope.types.first_doubt.set(Some((offset, value_type)));
        }
        match value_type {
            1 => BinRead::read_le(reader).map(Self::Bool),
            2 => BinRead::read_le(reader).map(Self::Integer),
            3 => BinRead::read_le(reader).map(Self::LongInteger),
            4 => BinRead::read_le(reader).map(Self::Float),
            5 => BinRead::read_le(reader).map(Self::Vector),
            6 => BinRead::read_le(reader).map(Self::Color),
            7 => BinRead::read_le(reader).map(Self::String),
            8 => BinRead::read_le(reader).map(Self::StringInfo),
            9 => BinRead::read_le(reader).map(Self::Enum),
            10 => BinRead::read_le(reader).map(Self::DataId),
            11 => BinRead::read_le(reader).map(Self::Waveform),
            12 => BinRead::read_le(reader).map(Self::InstanceId),
            13 => BinRead::read_le(reader).map(Self::Position),
            14 => BinRead::read_le(reader).map(Self::TimeStamp),
            15 => BinRead::read_le(reader).map(Self::Bitfield32),
            16 => BinRead::read_le(reader).map(Self::Bitfield64),
            17 => List::read_le_args(reader, (scope.deeper(offset)?,)).map(Self::Array),
            18 => TypedMap::read_le_args(reader, (scope.deeper(offset)?,)).map(Self::Struct),
            19 => BinRead::read_le(reader).map(Self::StringToken),
            20 => BinRead::read_le(reader).map(Self::PropertyName),
            21 => BinRead::read_le(reader).map(Self::TriState),
            _ => refuse(offset, format!("found a value of type {value_type}, expected 1 to 21")),
        }
    }
}

/// Text for the player to read. It is either stored in place or taken from a StringTable.
#[binrw]
#[bw(assert(self.fits_its_form(), "the fields of a StringInfo contradict its form"))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StringInfo {
    /// [`StringInfo::LITERAL`] if the text is stored in place.
    pub form: u8,
    /// The text, if it is stored in place.
    #[br(if(form == Self::LITERAL))]
    pub literal: Option<WideText>,
    /// The text's key in `table`, or 0 for a literal.
    #[br(if(form != Self::LITERAL))]
    #[bw(if(*form != Self::LITERAL))]
    pub key: u32,
    /// The StringTable that has the text, or 0 for a literal.
    #[br(if(form != Self::LITERAL))]
    #[bw(if(*form != Self::LITERAL))]
    pub table: Id,
    #[bw(calc = Bool8(notes.is_some()))]
    has_notes: Bool8,
    /// What the text's author noted about it.
    #[br(if(has_notes.0))]
    pub notes: Option<StringNotes>,
    /// Chooses the number of hash buckets for the text's variables. Only texts that have no
    /// variables are decoded.
    pub variables_bucket_size_index: u8,
    #[br(parse_with = no_variables)]
    #[bw(calc = 0)]
    variable_count: u8,
}

impl StringInfo {
    /// The `form` of a text that is stored in place.
    pub const LITERAL: u8 = 1;

    fn fits_its_form(&self) -> bool {
        match self.literal {
            Some(_) => self.form == Self::LITERAL && self.key == 0 && self.table == Id(0),
            None => self.form != Self::LITERAL,
        }
    }
}

#[binrw::parser(reader)]
fn no_variables() -> BinResult<u8> {
    let offset = reader.stream_position()?;
    match u32::from(Cuint::read_le(reader)?) {
        0 => Ok(0),
        count => {
            let problem = format!(
                "found a text with {count} variables, expected none, because their layout is not known"
            );
            refuse(offset, problem)
        }
    }
}

/// An author's notes on a [`StringInfo`].
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StringNotes {
    /// The name of the text.
    pub token: Text,
    /// The text in English.
    pub english: Text,
    /// A remark for translators.
    pub comment: Text,
}
