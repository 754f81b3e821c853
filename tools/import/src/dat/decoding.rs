//! Decodes records of any type, including those that need another record of their source.

use warpkit_dat::records::{MasterProperty, Record, RecordType};
use warpkit_dat::{Fault, Key};

use crate::{Dats, Error, Referrer};

impl Dats {
    /// Decodes the bytes of the record `key`, with the source's MasterProperty if its type needs that.
    pub(crate) fn decode(&self, key: Key, bytes: &[u8]) -> Result<Record, Fault> {
        if !key.kind().needs_properties() {
            return Record::decode(key, bytes);
        }
        match self.master_property.get_or_init(|| self.read_master_property()) {
            Ok(master) => Record::decode_with(key, bytes, master),
            Err(reason) => Record::decode(key, bytes).map_err(|mut fault| {
                fault.problem += &format!(", but {reason}");
                fault
            }),
        }
    }

    /// A failure is the end of a sentence that says why the MasterProperty cannot be used.
    fn read_master_property(&self) -> Result<MasterProperty, String> {
        let bytes = self.bytes(MasterProperty::ID.into(), Referrer::User);
        let bytes = bytes.map_err(|error| match error {
            Error::MissingArchive { file, .. } => {
                format!("the source has no {file}. Name a folder that has both archives")
            }
            Error::Absent { .. } => "that record is absent".to_owned(),
            _ => "that record cannot be read. `verify` tells why".to_owned(),
        })?;
        MasterProperty::decode(MasterProperty::ID, &bytes).map_err(|fault| {
            let verdict = if fault.unsupported { "unsupported" } else { "corrupt" };
            format!("that record is {verdict} at its byte {}", fault.offset)
        })
    }
}
