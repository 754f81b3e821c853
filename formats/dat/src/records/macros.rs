//! The macro that turns the table of record types into `Kind`, `Record` and their matches.

macro_rules! records {
    ($(
        $(#[$doc:meta])*
        $kind:ident $(($ids:pat))? $(=> $record:ident)? $(with_properties $typed:ident)?
        $({ $($fact:ident: $value:expr),* $(,)? })?;
    )*) => {
        use $crate::records::decode::{self, needs_properties};
        use $crate::records::kind::{Facts, count_with_layout, kinds_with_layout};
        use $crate::records::rules::Rules;
        use $crate::{Fault, Key};

        /// A record's type.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[non_exhaustive]
        pub enum Kind { $($(#[$doc])* $kind,)* }

        impl Kind {
            /// Every type, in ascending order.
            pub const ALL: &[Kind] = &[$(Kind::$kind,)*];

            /// The type's name, as commands print it.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => stringify!($kind),)* }
            }

            pub(super) fn of_portal_id(id: u32) -> Kind {
                match id { $($($ids => Kind::$kind,)?)* _ => Kind::Unknown }
            }

            /// Whether a record of this type can only be decoded with a MasterProperty.
            #[doc(hidden)]
            pub fn needs_properties(self) -> bool {
                Record::typed_decoder(self).is_some()
            }

            pub(super) const fn facts(self) -> Facts {
                match self { $(Kind::$kind => Facts { $($($fact: $value,)*)? ..Facts::USUAL },)* }
            }
        }

        /// A decoded record of any type.
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Record {
            $($(#[doc = concat!("A decoded [`", stringify!($record), "`].")] $record($record),)?)*
            $($(#[doc = concat!("A decoded [`", stringify!($typed), "`].")] $typed($typed),)?)*
        }

        $($(impl RecordType for $record {
            const KINDS: &[Kind] =
                &kinds_with_layout::<{ count_with_layout(Kind::$kind) }>(Kind::$kind);
        })?)*

        type Decoder = fn($crate::Id, &[u8]) -> Result<Record, Fault>;
        type TypedDecoder = fn($crate::Id, &[u8], &MasterProperty) -> Result<Record, Fault>;

        impl Record {
            fn decoder(kind: Kind) -> Option<Decoder> {
                match kind.layout() {
                    $($(Kind::$kind => {
                        Some(|id, bytes| $record::decode(id, bytes).map(Record::$record))
                    })?)*
                    _ => None,
                }
            }

            fn typed_decoder(kind: Kind) -> Option<TypedDecoder> {
                match kind {
                    $($(Kind::$kind => Some(|id, bytes, master| {
                        decode::with_properties(Kind::$kind, id, bytes, master).map(Record::$typed)
                    }),)?)*
                    _ => None,
                }
            }

            /// Whether records of this type can be decoded.
            pub fn has_decoder(kind: Kind) -> bool {
                Self::decoder(kind).is_some() || kind.needs_properties()
            }

            /// Decodes the record that is stored under `key`, which decides its type.
            ///
            /// A LayoutDesc or a DBProperties cannot be decoded alone, and gives a fault that is
            /// marked as unsupported. Use [`Record::decode_with`] for those.
            pub fn decode(key: Key, bytes: &[u8]) -> Result<Record, Fault> {
                let kind = key.kind();
                match Self::decoder(kind) {
                    Some(decode) => decode(key.id(), bytes),
                    None if kind.needs_properties() => Err(needs_properties()),
                    None => Err(Fault::unsupported(0, format!("{kind} records have no decoder"))),
                }
            }

            /// Like [`Record::decode`], but also decodes the types that hold properties. `master`
            /// is the record [`MasterProperty::ID`] of the portal archive, which says what type of
            /// value each property has.
            pub fn decode_with(
                key: Key,
                bytes: &[u8],
                master: &MasterProperty,
            ) -> Result<Record, Fault> {
                match Self::typed_decoder(key.kind()) {
                    Some(decode) => decode(key.id(), bytes, master),
                    None => Self::decode(key, bytes),
                }
            }

            /// Gives the bytes that store the record. See [`RecordType::encode`].
            pub fn encode(&self) -> Result<Vec<u8>, Fault> {
                match self {
                    $($(Record::$record(record) => record.encode(),)?)*
                    $($(Record::$typed(record) => decode::encode(record),)?)*
                }
            }

            pub(super) fn rules(&self) -> &dyn Rules {
                match self {
                    $($(Record::$record(record) => record,)?)*
                    $($(Record::$typed(record) => record,)?)*
                }
            }
        }
    };
}

pub(super) use records;
