//! The archives of one installation, searched as one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use warpkit_dat::{Archive, ArchiveKind, Entry, Key, Kind};

use super::retail::was_never_shipped;
use crate::{Error, Referrer};

/// Up to one archive of each kind.
#[derive(Debug)]
pub struct Dats {
    pub(super) origin: PathBuf,
    pub(super) archives: Vec<Archive>,
    /// Files that looked like archives and did not open.
    pub(super) refused: Vec<PathBuf>,
    /// Those of them that are the live file of their kind, and not a backup.
    pub(super) broken: BTreeMap<ArchiveKind, PathBuf>,
}

impl Dats {
    pub fn archives(&self) -> &[Archive] {
        &self.archives
    }

    /// Files that looked like archives and did not open.
    pub fn refused(&self) -> &[PathBuf] {
        &self.refused
    }

    pub fn archive(&self, kind: ArchiveKind) -> Option<&Archive> {
        self.archives.iter().find(|archive| archive.kind() == kind)
    }

    /// The faults of the game's own archives that are there and do not open.
    pub fn broken(&self) -> Vec<warpkit_dat::Error> {
        self.broken.values().filter_map(|file| Archive::open(file).err()).collect()
    }

    /// An id needs no `cell:` with the cell archive alone, or if no other archive has such ids.
    pub(crate) fn in_open_space(&self, key: Key) -> Key {
        match &self.archives[..] {
            [only] if only.kind() == ArchiveKind::Cell => Key::Cell(key.id()),
            _ if key.kind() == Kind::Unknown
                && self.contains(key, Referrer::User).is_ok_and(|there| !there)
                && self.archive(ArchiveKind::Cell).is_some() =>
            {
                Key::Cell(key.id())
            }
            _ => key,
        }
    }

    /// The archive where the game keeps such a record.
    pub fn home(key: Key) -> ArchiveKind {
        match (key, key.kind()) {
            (Key::Cell(_), _) => ArchiveKind::Cell,
            (_, Kind::LayoutDesc | Kind::StringTable | Kind::LanguageInfo) => ArchiveKind::Local,
            _ => ArchiveKind::Portal,
        }
    }

    /// Finds a record. As in the client, the high-resolution archive is asked first for an image.
    pub fn locate(&self, key: Key, referrer: Referrer) -> Result<(&Archive, Entry), Error> {
        let is_image = key.kind() == Kind::RenderSurface;
        let home = Self::home(key);
        let highres = self.archive(ArchiveKind::Highres).filter(|_| is_image);
        let others = self
            .archives
            .iter()
            .filter(|archive| archive.kind() != home && archive.kind().key(key.id()) == key);
        for archive in highres.into_iter().chain(self.archive(home)).chain(others) {
            match archive.find(key.id()) {
                Ok(Some(entry)) => return Ok((archive, entry)),
                Ok(None) => {}
                Err(cause) => return Err(Error::Unreadable { key, referrer, cause }),
            }
        }
        let Some(archive) =
            self.archive(home).or(highres.filter(|_| !self.broken.contains_key(&home)))
        else {
            return Err(self.missing(home, key, referrer));
        };
        // Taking the plainer image in silence would change the picture.
        if is_image
            && highres.is_none()
            && let broken @ Error::Unreadable { .. } =
                self.missing(ArchiveKind::Highres, key, referrer)
        {
            return Err(broken);
        }
        let advice = match (is_image && highres.is_none(), referrer) {
            _ if was_never_shipped(key) => "It is absent in retail too, so no copy has it",
            (true, _) => "It may be in client_highres.dat: name a folder that has both files",
            (false, Referrer::User) => "`ls` lists what is there",
            (false, _) => "Many copies have holes: use a fully patched one",
        };
        Err(Error::Absent { path: archive.path().into(), key, referrer, advice })
    }

    pub(crate) fn missing(&self, kind: ArchiveKind, key: Key, referrer: Referrer) -> Error {
        match self.broken.get(&kind).map(Archive::open) {
            Some(Err(cause)) => Error::Unreadable { key, referrer, cause },
            _ => Error::MissingArchive {
                path: self.origin.clone(),
                file: kind.file_name(),
                key,
                referrer,
            },
        }
    }

    /// Whether the record is there. Damage on the way to it is an error, not a no.
    pub fn contains(&self, key: Key, referrer: Referrer) -> Result<bool, Error> {
        match self.locate(key, referrer) {
            Ok(_) => Ok(true),
            Err(Error::Absent { .. } | Error::MissingArchive { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// A record's bytes, inflated.
    pub fn bytes(&self, key: Key, referrer: Referrer) -> Result<Vec<u8>, Error> {
        let (archive, entry) = self.locate(key, referrer)?;
        archive.read(&entry).map_err(|cause| Error::Unreadable { key, referrer, cause })
    }
}
