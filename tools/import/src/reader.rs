//! Reads for one asset, and remembers what it read.

use warpkit_dat::records::{Record, RecordType};
use warpkit_dat::{Fault, Key};

use crate::{Detail, Error, Provenance, Referrer, Source};

/// Imports from a [`Source`].
#[derive(Debug)]
pub struct Reader<'a> {
    pub(crate) source: &'a Source,
    pub(crate) provenance: Provenance,
    pub(crate) images_taken: Detail,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, provenance: Provenance::default(), images_taken: source.options.images }
    }

    /// Everything that has been read so far.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// Which images were really taken. It is [`Detail::Standard`] if the options ask for that, or if
    /// a texture that was read so far had to fall back to its plainer image.
    pub fn images_taken(&self) -> Detail {
        self.images_taken
    }

    /// A record's bytes, inflated.
    pub fn bytes(&mut self, key: Key, referrer: Referrer) -> Result<Vec<u8>, Error> {
        let bytes = self.source.dats().bytes(key, referrer)?;
        self.source.consulted.read_record(key);
        self.provenance.add(key.to_string(), &bytes);
        Ok(bytes)
    }

    /// A record of any type that has a decoder.
    pub fn record(&mut self, key: Key, referrer: Referrer) -> Result<Record, Error> {
        Record::decode(key, &self.bytes(key, referrer)?)
            .map_err(|fault| self.faulty(key, referrer, fault))
    }

    /// As [`Reader::record`], but `None` for a type that has no decoder.
    pub fn record_if_known(
        &mut self,
        key: Key,
        referrer: Referrer,
    ) -> Result<Option<Record>, Error> {
        Record::has_decoder(key.kind()).then(|| self.record(key, referrer)).transpose()
    }

    pub(crate) fn get<T: RecordType>(
        &mut self,
        key: impl Into<Key>,
        referrer: impl Into<Referrer>,
    ) -> Result<T, Error> {
        let (key, referrer) = (key.into(), referrer.into());
        if !T::KINDS.contains(&key.kind()) {
            let problem =
                format!("found the id {key} ({}), expected that of a {}", key.kind(), T::KINDS[0]);
            return Err(match referrer {
                Referrer::Record(holder) => self.inconsistent(holder, problem),
                _ => self.not_found(format!("{problem} ({referrer})")),
            });
        }
        T::decode(key.id(), &self.bytes(key, referrer)?)
            .map_err(|fault| self.faulty(key, referrer, fault))
    }

    pub(crate) fn faulty(&self, key: Key, referrer: Referrer, fault: Fault) -> Error {
        match self.source.dats().locate(key, referrer) {
            Ok((archive, entry)) => Error::Record {
                path: archive.path().into(),
                key,
                referrer,
                file_offset: entry.offset,
                fault,
            },
            Err(error) => error,
        }
    }

    pub(crate) fn inconsistent(&self, key: impl Into<Key>, problem: String) -> Error {
        let key = key.into();
        let holder = self.source.dats().locate(key, Referrer::User);
        let path = holder.map_or(self.source.path(), |(archive, _)| archive.path()).into();
        Error::Inconsistent { path, key, problem }
    }

    pub(crate) fn not_found(&self, problem: String) -> Error {
        Error::NotFound { path: self.source.path().into(), problem }
    }

    pub(crate) fn unsupported(&self, problem: String) -> Error {
        Error::Unsupported { path: self.source.path().into(), problem }
    }
}
