//! The macro that turns the table of record types into `Kind`, `Record` and their matches.

macro_rules! records {
    ($(
        $(#[$doc:meta])*
        $kind:ident $(($ids:pat))? $(=> $record:ident)? $({ $($fact:ident: $value:expr),* $(,)? })?;
    )*) => {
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
        }

        $($(impl RecordType for $record {
            const KINDS: &[Kind] =
                &kinds_with_layout::<{ count_with_layout(Kind::$kind) }>(Kind::$kind);
        })?)*

        type Decoder = fn($crate::Id, &[u8]) -> Result<Record, Fault>;

        impl Record {
            fn decoder(kind: Kind) -> Option<Decoder> {
                match kind.layout() {
                    $($(Kind::$kind => {
                        Some(|id, bytes| $record::decode(id, bytes).map(Record::$record))
                    })?)*
                    _ => None,
                }
            }

            /// Whether records of this type can be decoded.
            pub fn has_decoder(kind: Kind) -> bool {
                Self::decoder(kind).is_some()
            }

            /// Decodes the record that is stored under `key`, which decides its type.
            pub fn decode(key: Key, bytes: &[u8]) -> Result<Record, Fault> {
                let kind = key.kind();
                match Self::decoder(kind) {
                    Some(decode) => decode(key.id(), bytes),
                    None => Err(Fault::unsupported(0, format!("{kind} records have no decoder"))),
                }
            }

            /// Gives the bytes that store the record. See [`RecordType::encode`].
            pub fn encode(&self) -> Result<Vec<u8>, Fault> {
                match self { $($(Record::$record(record) => record.encode(),)?)* }
            }

            pub(super) fn rules(&self) -> &dyn Rules {
                match self { $($(Record::$record(record) => record,)?)* }
            }
        }
    };
}

pub(super) use records;
