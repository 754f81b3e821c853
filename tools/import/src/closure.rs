//! All the records and files that some assets need.

use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, Entry, Id, Key, Kind};

use crate::{Detail, Error, PodFile, Reader, Referrer, Source};

/// What a slice has to hold. It is not part of the stable interface.
pub struct Closure<'a> {
    source: &'a Source,
    followed: BTreeSet<Key>,
    /// The records, by the archive that holds them.
    pub records: BTreeMap<ArchiveKind, BTreeMap<Id, Entry>>,
    /// The Division files.
    pub files: Vec<&'a PodFile>,
    /// Records that are referred to and could not be read.
    pub failures: Vec<(Key, Error)>,
}

impl<'a> Closure<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            followed: BTreeSet::new(),
            records: BTreeMap::new(),
            files: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// Adds a record with all that it refers to. A LandBlockInfo stands for its whole dungeon.
    pub fn add_record(&mut self, key: Key) -> Result<(), Error> {
        if key.kind() != Kind::LandBlockInfo {
            return self.add_whole(key);
        }
        self.source
            .reader()
            .landblock(key.id(), Referrer::User)?
            .into_iter()
            .try_for_each(|key| self.add_whole(key))
    }

    /// Adds portal space. Its sound table comes without the megabytes of its other waves.
    pub fn add_portal(&mut self) -> Result<(), Error> {
        self.source.reader().portal_records()?.into_iter().try_for_each(|key| match key.kind() {
            Kind::EnumIDMap | Kind::SoundTable => self.add(key, Referrer::User).map(drop),
            _ => self.add_whole(key),
        })
    }

    /// Adds the Division files that a reader has read.
    pub fn add_files_read_by(&mut self, reader: &Reader) -> Result<(), Error> {
        for name in reader.provenance().names() {
            let file = self.source.pod_file(&name)?;
            if !self.files.contains(&file) {
                self.files.push(file);
            }
        }
        Ok(())
    }

    /// Adds one record, and gives those that it needs.
    fn add(&mut self, key: Key, referrer: Referrer) -> Result<Vec<Key>, Error> {
        let (dats, mut reader) = (self.source.dats(), self.source.reader());
        let (archive, entry) = dats.locate(key, referrer)?;
        let needed = match Record::has_decoder(key.kind())
            .then(|| reader.record(key, referrer))
            .transpose()?
        {
            // Any one of a texture's images will do.
            Some(Record::SurfaceTexture(texture)) => {
                let mut images: Vec<Key> =
                    texture.images.iter().map(|&image| image.into()).collect();
                let plainest = images.last().copied();
                images.retain(|&image| dats.contains(image, key.into()).unwrap_or(true));
                match self.source.options().images {
                    Detail::Highres if !images.is_empty() => images,
                    _ => images.pop().or(plainest).into_iter().collect(),
                }
            }
            record => record.map(|record| record.references(key)).unwrap_or_default(),
        };
        self.records.entry(archive.kind()).or_default().insert(entry.id, entry);
        Ok(needed)
    }

    fn add_whole(&mut self, root: Key) -> Result<(), Error> {
        let mut pending = vec![(root, Referrer::User)];
        while let Some((key, referrer)) = pending.pop() {
            if self.followed.insert(key) {
                match self.add(key, referrer) {
                    Ok(needed) => {
                        pending.extend(needed.into_iter().map(|other| (other, key.into())))
                    }
                    Err(error) if key == root => return Err(error),
                    Err(error) if error.is_absent_in_retail() => {
                        self.source.note(error.to_string())
                    }
                    Err(error) if self.concerns_retired_room(key, referrer) => {
                        self.source.note(format!("a retired room is incomplete: {error}"));
                        // It is a failure after all if something in use needs it too.
                        self.followed.remove(&key);
                    }
                    Err(error) => self.failures.push((key, error)),
                }
            }
        }
        Ok(())
    }

    fn concerns_retired_room(&self, key: Key, referrer: Referrer) -> bool {
        let dats = self.source.dats();
        dats.is_retired_room(key)
            || matches!(referrer, Referrer::Record(holder) if dats.is_retired_room(holder))
    }

    /// The master map, and each group that names something in the slice. A copy may lack them.
    pub fn add_enum_maps(&mut self) {
        let portal =
            self.source.dats().archive(ArchiveKind::Portal).filter(|_| !self.records.is_empty());
        let Some(master) = portal.map(|archive| archive.header().master_map) else { return };
        for group in self.add(master.into(), Referrer::Header).unwrap_or_default() {
            let named =
                self.source.reader().record(group, master.into()).map(|map| map.references(group));
            if group.kind() == Kind::EnumIDMap
                && named.is_ok_and(|keys| keys.iter().any(|key| self.followed.contains(key)))
            {
                let _ = self.add(group, master.into());
            }
        }
    }
}
