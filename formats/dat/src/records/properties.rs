//! The record that defines the properties, and the record that is only a collection of them.

use binrw::{BinRead, BinResult, BinWrite, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::decode::{fail, take};
use super::property_values::{PropertyScope, PropertyTypes};
use super::references::References;
use super::rules::Rules;
use super::{Bool8, Cuint, EnumMapper, MapC, Pair, PropertyBag, PropertyValue, TypedMap};
use crate::{Id, Key, Kind};

/// The definitions of the properties that other records hold.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MasterProperty {
    /// The record's own id.
    pub id: Id,
    /// The name of each property.
    pub names: EnumMapper,
    /// The definition of each property.
    #[br(parse_with = descriptions)]
    pub descriptions: TypedMap<PropertyDescription>,
}

impl MasterProperty {
    /// The id, in the portal archive, of the record that the client takes the properties' types from.
    pub const ID: Id = Id(0x3900_0001);
}

impl Rules for MasterProperty {
    fn list_references(&self, references: &mut References) {
        self.names.list_references(references);
        for Pair { value: description, .. } in self.descriptions.pairs.iter() {
            let data = Id(description.data);
            let is_enum = description.value_type == PropertyValue::Enum(0).type_number();
            if is_enum && Key::from(data).kind() == Kind::EnumMapper {
                references.add(data, &[Kind::EnumMapper]);
            }
            let values = [&description.default, &description.minimum, &description.maximum];
            for value in values.into_iter().flatten() {
                value.list_references(references);
            }
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A default value can hold properties itself. Those get their types from the earlier descriptions.
#[binrw::parser(reader)]
fn descriptions() -> BinResult<TypedMap<PropertyDescription>> {
    let mut types = PropertyTypes::default();
    let mut read = || {
        let [bucket_size_index] = take(reader)?;
        let mut pairs = Vec::new();
        // Nothing is reserved, so a false count only runs into the end of the record.
        for _ in 0..u32::from(Cuint::read_le(reader)?) {
            let pair = Pair::<PropertyDescription>::read_le_args(reader, (types.scope(),))?;
            types.add(&pair);
            pairs.push(pair);
        }
        Ok(TypedMap { bucket_size_index, pairs: pairs.into() })
    };
    let result = read();
    types.explain_misfit(reader, result)
}

/// The definition of one property.
#[binrw]
#[br(import(scope: PropertyScope<'_>))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PropertyDescription {
    /// The property's id, which repeats the row's key.
    pub property: u32,
    /// The type of the property's values. See [`PropertyValue::type_number`].
    pub value_type: u32,
    /// The group that the property belongs to.
    pub group: u32,
    /// The part of the game that provides the property.
    pub provider: u32,
    /// For an enum, the id of the EnumMapper that names its values.
    pub data: u32,
    /// Flags that concern patching.
    pub patch_flags: u32,
    /// The value that the property has unless it is set.
    #[br(parse_with = optional_value, args(value_type, scope))]
    #[bw(write_with = write_optional_value, args(*value_type))]
    pub default: Option<PropertyValue>,
    /// The least value that is allowed.
    #[br(parse_with = optional_value, args(value_type, scope))]
    #[bw(write_with = write_optional_value, args(*value_type))]
    pub minimum: Option<PropertyValue>,
    /// The greatest value that is allowed.
    #[br(parse_with = optional_value, args(value_type, scope))]
    #[bw(write_with = write_optional_value, args(*value_type))]
    pub maximum: Option<PropertyValue>,
    /// How long a predicted value lasts.
    pub prediction_timeout: f32,
    /// How the property is inherited.
    pub inheritance: u8,
    /// Which side's data files hold the property.
    pub dat_file: u8,
    /// How a change is passed on over the network.
    pub propagation: u8,
    /// How the value is cached.
    pub caching: u8,
    /// Whether the property must have a value.
    pub required: Bool8,
    /// Whether the value cannot be changed.
    pub read_only: Bool8,
    /// Whether the value is left out of checkpoints.
    pub no_checkpoint: Bool8,
    /// Whether changes are recorded.
    pub recorded: Bool8,
    /// Whether recorded changes are left out of a replay.
    pub do_not_replay: Bool8,
    /// Whether a time stamp is absolute rather than relative.
    pub absolute_time_stamp: Bool8,
    /// Whether the property can be grouped with others.
    pub groupable: Bool8,
    /// Whether an object's children receive the value too.
    pub propagate_to_children: Bool8,
    /// The properties that an array or a struct may hold.
    pub allowed_properties: MapC<u32>,
}

#[binrw::parser(reader)]
fn optional_value(value_type: u32, scope: PropertyScope<'_>) -> BinResult<Option<PropertyValue>> {
    let Bool8(is_present) = Bool8::read_le(reader)?;
    is_present.then(|| PropertyValue::read_le_args(reader, (value_type, scope))).transpose()
}

#[binrw::writer(writer)]
fn write_optional_value(value: &Option<PropertyValue>, value_type: u32) -> BinResult<()> {
    if let Some(found) = value.as_ref().map(PropertyValue::type_number)
        && found != value_type
    {
        let problem = format!("found a value of type {found}, expected type {value_type}");
        return fail(writer.stream_position()?, problem);
    }
    (Bool8(value.is_some()), value).write_le(writer)
}

/// A collection of properties. [`Record::decode_with`](super::Record::decode_with) decodes it.
#[binrw]
#[br(import(scope: PropertyScope<'_>))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DbProperties {
    /// The record's own id.
    pub id: Id,
    /// The properties.
    #[br(args(scope))]
    pub properties: PropertyBag,
}

impl Rules for DbProperties {
    fn list_references(&self, references: &mut References) {
        self.properties.list_references(references);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}
