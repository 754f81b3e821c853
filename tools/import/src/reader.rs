//! Reads the records that one asset needs, and remembers what it read.

use std::sync::{Arc, OnceLock};

use warpkit_dat::records::{MasterProperty, Record, RecordType};
use warpkit_dat::{Fault, Key, Kind};

use crate::cache::CacheKey;
use crate::notes::Notes;
use crate::{Detail, Error, Provenance, Referrer, Source, sha256};

/// A decoded record, as the cache holds it.
struct Cached<T> {
    record: Arc<T>,
    /// The hash of its bytes. It is not worked out until a reader needs it.
    hash: OnceLock<String>,
}

/// Estimates the memory that a record takes once it is decoded.
fn decoded_size(kind: Kind, stored_bytes: usize) -> usize {
    match kind {
        Kind::RenderSurface | Kind::Palette => stored_bytes,
        // These hold many short lists, and each list has an allocation of its own.
        _ => stored_bytes * 8,
    }
}

/// Imports assets from a [`Source`]. Use one reader for each asset, so that its [`Provenance`]
/// lists only what that asset was made from.
#[derive(Debug)]
pub struct Reader<'a> {
    pub(crate) source: &'a Source,
    pub(crate) provenance: Provenance,
    pub(crate) images_taken: Detail,
    pub(crate) notes: Notes,
    pub(crate) forgiven_materials: Vec<String>,
    pub(crate) defers_pixels: bool,
    keeps_hashes: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self {
            source,
            provenance: Provenance::default(),
            images_taken: source.options.images,
            notes: source.notes.clone(),
            forgiven_materials: Vec::new(),
            defers_pixels: false,
            keeps_hashes: true,
        }
    }

    /// Keeps this reader's notes apart from those of the source and of its other readers, so that
    /// [`Reader::take_notes`] returns only the notes about what this reader read. Notes that have
    /// not been taken when the reader is dropped go to the source.
    #[must_use]
    pub fn with_own_notes(mut self) -> Self {
        self.notes = self.notes.child();
        self
    }

    /// Remembers the names of what is read, but saves the time of hashing the bytes. The
    /// [`Provenance::hash`] of such a reader therefore cannot tell whether the data has changed.
    #[must_use]
    pub fn without_hashes(mut self) -> Self {
        self.keeps_hashes = false;
        self
    }

    /// Says whether the textures of an archive's models are left to be decoded on demand. Such a
    /// model can be exported, but not drawn.
    #[doc(hidden)]
    pub fn defer_pixels(&mut self, defers: bool) {
        self.defers_pixels = defers;
    }

    /// The materials that were missing from a Division file that lies outside a pod's tree. Such a
    /// file is drawn plain, so they were not errors. Each item describes one material.
    #[doc(hidden)]
    pub fn forgiven_materials(&self) -> &[String] {
        &self.forgiven_materials
    }

    /// Leaves a note for the user about the asset that is being read.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.add(note.into());
    }

    /// Takes the notes that were left since the last call, without repeats. Unless the reader was
    /// made [`Reader::with_own_notes`], this is the same as [`Source::take_notes`].
    pub fn take_notes(&mut self) -> Vec<String> {
        self.notes.take()
    }

    /// A reader for a look-up on the side. It shares this reader's notes, but not its provenance.
    pub(crate) fn side_reader(&self) -> Self {
        Self { notes: self.notes.clone(), ..self.source.reader().without_hashes() }
    }

    /// Adds a record or a file to the provenance.
    pub(crate) fn remember(&mut self, name: String, bytes: &[u8]) {
        if self.keeps_hashes {
            self.provenance.add(name, bytes);
        } else {
            self.provenance.add_name(name);
        }
    }

    /// The source that it reads.
    #[doc(hidden)]
    pub fn source(&self) -> &'a Source {
        self.source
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

    /// Reads a record's bytes, and decompresses them if necessary.
    pub fn bytes(&mut self, key: Key, referrer: Referrer) -> Result<Vec<u8>, Error> {
        let bytes = self.source.dats().bytes(key, referrer)?;
        self.source.consulted.read_record(key);
        self.remember(key.to_string(), &bytes);
        Ok(bytes)
    }

    /// Reads and decodes a record of any type that has a decoder. A LayoutDesc or a DBProperties is
    /// decoded with the portal archive's MasterProperty, and is unsupported without it.
    pub fn record(&mut self, key: Key, referrer: Referrer) -> Result<Record, Error> {
        let record = self.source.dats().decode(key, &self.bytes(key, referrer)?);
        let record = record.map_err(|fault| self.faulty(key, referrer, fault))?;
        if key.kind().needs_properties() {
            // The fields depend on the MasterProperty, so it belongs in the provenance.
            self.bytes(MasterProperty::ID.into(), key.into())?;
        }
        Ok(record)
    }

    /// Like [`Reader::record`], but returns `None` for a type that has no decoder. For a game
    /// table, a layout or a similar record that may be valid but cannot be decoded, it returns
    /// `None` and leaves a note that says why.
    pub fn record_if_known(
        &mut self,
        key: Key,
        referrer: Referrer,
    ) -> Result<Option<Record>, Error> {
        if !Record::has_decoder(key.kind()) {
            return Ok(None);
        }
        match self.record(key, referrer) {
            Err(Error::Record { fault, .. }) if fault.unsupported && key.kind().was_raw() => {
                self.note_undecoded(key, "was not decoded", &fault);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Notes the `consequence` of a record's fault, where the work goes on without its fields.
    pub(crate) fn note_undecoded(&self, key: Key, consequence: &str, fault: &Fault) {
        let reason = match fault {
            Fault { unsupported: true, offset: 0, problem, .. } => problem.clone(),
            Fault { unsupported: true, .. } => format!("it is unsupported {fault}"),
            _ => format!("it is corrupt {fault}"),
        };
        let note = format!("{} {key} {consequence}: {reason}", key.kind());
        self.notes.add_about("records that were not decoded", note);
    }

    /// Reads a record that is unlikely to be needed again, such as a room or a wave.
    pub(crate) fn get<T: RecordType>(
        &mut self,
        key: impl Into<Key>,
        referrer: impl Into<Referrer>,
    ) -> Result<T, Error> {
        let (key, referrer) = (key.into(), referrer.into());
        self.check_kind(key, T::KINDS, referrer)?;
        T::decode(key.id(), &self.bytes(key, referrer)?)
            .map_err(|fault| self.faulty(key, referrer, fault))
    }

    /// Like [`Reader::get`], but through the source's cache, for a record that assets share.
    pub(crate) fn get_shared<T: RecordType + Send + Sync + 'static>(
        &mut self,
        key: impl Into<Key>,
        referrer: impl Into<Referrer>,
    ) -> Result<Arc<T>, Error> {
        let (key, referrer, source) = (key.into(), referrer.into(), self.source);
        self.check_kind(key, T::KINDS, referrer)?;
        let cached = source.cache.get_or_make(CacheKey::Record(key), || {
            let bytes = self.bytes(key, referrer)?;
            let record =
                T::decode(key.id(), &bytes).map_err(|fault| self.faulty(key, referrer, fault))?;
            let hash = self.provenance.hash_of(&key.to_string());
            let hash = hash.map_or_else(OnceLock::new, |hash| hash.to_owned().into());
            let size = decoded_size(key.kind(), bytes.len());
            Ok::<_, Error>((Cached { record: Arc::new(record), hash }, size))
        })?;
        if !self.keeps_hashes {
            self.provenance.add_name(key.to_string());
        } else if let Some(hash) = cached.hash.get() {
            self.provenance.add_hash(key.to_string(), hash);
        } else {
            let hash = sha256(&source.dats().bytes(key, referrer)?);
            self.provenance.add_hash(key.to_string(), cached.hash.get_or_init(|| hash));
        }
        Ok(cached.record.clone())
    }

    fn check_kind(&self, key: Key, expected: &[Kind], referrer: Referrer) -> Result<(), Error> {
        if expected.contains(&key.kind()) {
            return Ok(());
        }
        let problem =
            format!("found the id {key} ({}), expected that of a {}", key.kind(), expected[0]);
        Err(match referrer {
            Referrer::Record(holder) => self.inconsistent(holder, problem),
            _ => self.not_found(format!("{problem} ({referrer})")),
        })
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
