//! Collects all the records and files that some assets need.

use std::collections::{BTreeMap, BTreeSet};

use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, Entry, Id, Key, Kind};

use crate::names::MOTION;
use crate::{Area, Character, Error, Outfit, PodFile, Reader, Referrer, Source};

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
    /// Starts with nothing in it.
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
        for key in self.reader().landblock(key.id(), Referrer::User)? {
            self.add_whole(key)?;
        }
        Ok(())
    }

    /// Adds portal space. The other waves of its sound table take megabytes, and are left out.
    pub fn add_portal(&mut self) -> Result<(), Error> {
        for key in self.reader().portal_records()? {
            if matches!(key.kind(), Kind::EnumIDMap | Kind::SoundTable) {
                self.add(key, Referrer::User)?;
            } else {
                self.add_whole(key)?;
            }
        }
        Ok(())
    }

    /// Adds exactly what importing an area reads. Following the Region's references instead would
    /// bring in the scenery and the sounds of the whole world.
    pub fn add_land(&mut self, area: &Area) -> Result<(), Error> {
        let mut reader = self.reader();
        reader.land(area)?;
        self.add_records_read_by(&reader)
    }

    /// Adds what one character is made of, with its motions, scripts and sounds. Following
    /// CharGen's references instead would bring in every heritage and all their clothes.
    pub fn add_character(&mut self, character: &Character) -> Result<(), Error> {
        let mut reader = self.reader();
        let body = reader.character_body(character)?;
        reader.character(character, Some(&[]), &Outfit::default())?;
        self.add_records_read_by(&reader)?;
        self.add_whole(body.setup.into())?;
        for table in [body.motion_table, body.script_table, body.sound_table].into_iter().flatten()
        {
            match self.add_whole(table.into()) {
                Err(error) if error.is_absent_in_retail() => self.source.note(error.to_string()),
                Err(error) => self.failures.push((table.into(), error)),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn add_records_read_by(&mut self, reader: &Reader) -> Result<(), Error> {
        for key in reader.provenance().names().iter().filter_map(|name| name.parse::<Key>().ok()) {
            // A broken record is copied too, so that the slice leaves out the same objects.
            let (archive, entry) = self.source.dats().locate(key, Referrer::User)?;
            self.records.entry(archive.kind()).or_default().insert(entry.id, entry);
            // The slice keeps a texture's plainer images too.
            if key.kind() == Kind::SurfaceTexture
                && let Err(error) = self.add_whole(key)
            {
                self.failures.push((key, error));
            }
        }
        Ok(())
    }

    fn reader(&self) -> Reader<'a> {
        self.source.reader().without_hashes()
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

    /// Adds one record, and returns the records that it refers to.
    fn add(&mut self, key: Key, referrer: Referrer) -> Result<Vec<Key>, Error> {
        let (dats, mut reader) = (self.source.dats(), self.reader());
        let (archive, entry) = dats.locate(key, referrer)?;
        let record = Record::has_decoder(key.kind()).then(|| reader.record(key, referrer));
        let needed = match record {
            Some(Ok(Record::SurfaceTexture(texture))) if !texture.is_cube() => {
                let images = dats.images_to_keep(&texture, self.source.options().images);
                images.into_iter().map(Key::from).collect()
            }
            Some(Ok(record)) => record.references(key),
            Some(Err(Error::Record { fault, .. })) if key.kind().was_raw() => {
                let consequence = "was copied, but its references could not be followed";
                reader.note_undecoded(key, consequence, &fault);
                Vec::new()
            }
            Some(Err(error)) => return Err(error),
            None => Vec::new(),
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
                    // A game table or a layout is of use without the other archive's records.
                    Err(
                        error @ Error::MissingArchive { referrer: Referrer::Record(holder), .. },
                    ) if holder.kind().was_raw() => {
                        self.source.notes.add_about("missing archives", error.to_string())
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

    /// Adds the master map, and the map of each group that names something in the slice. Maps that
    /// cannot be read are skipped, because a partial copy may lack them.
    pub fn add_enum_maps(&mut self) {
        let portal =
            self.source.dats().archive(ArchiveKind::Portal).filter(|_| !self.records.is_empty());
        let Some(master) = portal.map(|archive| archive.header().master_map) else { return };
        // The readable names of a model's clips come from these.
        if self.followed.iter().any(|key| key.kind() == Kind::MotionTable) {
            for mapper in self.reader().mappers(&MOTION) {
                if self.add(mapper.id.into(), master.into()).is_ok() {
                    self.followed.insert(mapper.id.into());
                }
            }
        }
        for group in self.add(master.into(), Referrer::Header).unwrap_or_default() {
            let named = self.reader().record(group, master.into()).map(|map| map.references(group));
            if group.kind() == Kind::EnumIDMap
                && named.is_ok_and(|keys| keys.iter().any(|key| self.followed.contains(key)))
            {
                let _ = self.add(group, master.into());
            }
        }
    }
}
