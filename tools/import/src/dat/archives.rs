//! The archives of one installation, searched as one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use warpkit_dat::{Archive, ArchiveKind, Entry, Key, Kind};

use super::retail::was_never_shipped;
use crate::{Error, Referrer};

const KINDS: [ArchiveKind; 4] =
    [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Local, ArchiveKind::Cell];

/// Up to one archive of each kind.
#[derive(Debug)]
pub struct Dats {
    origin: PathBuf,
    archives: Vec<Archive>,
    /// Files that looked like archives and did not open.
    refused: Vec<PathBuf>,
}

fn is_named(file: &Path, name: &str) -> bool {
    file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

impl Dats {
    pub(crate) fn has_archive_name(file: &Path) -> bool {
        KINDS.iter().any(|kind| is_named(file, kind.file_name()))
    }

    /// Also gives a note for each file that is left out. Fails only if no file opens.
    pub(crate) fn open(
        origin: &Path,
        files: &[PathBuf],
    ) -> Result<(Self, BTreeSet<String>), Error> {
        let (mut archives, mut refused, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            match Archive::open(file) {
                Ok(archive) => archives.push(archive),
                Err(error) => {
                    refused.push(file.clone());
                    failures.push(error);
                }
            }
        }
        if archives.is_empty() && !failures.is_empty() {
            return Err(failures.swap_remove(0).into());
        }
        let mut notes: BTreeSet<String> =
            failures.iter().map(|error| format!("left out: {error}")).collect();
        // Backups sit beside the real files, which have the game's own names.
        archives.sort_by_key(|archive| {
            (archive.kind(), !is_named(archive.path(), archive.kind().file_name()))
        });
        archives.dedup_by(|other, kept| {
            let twins = other.kind() == kept.kind();
            if twins {
                notes.insert(format!(
                    "using {}, not {}",
                    kept.path().display(),
                    other.path().display()
                ));
            }
            twins
        });
        Ok((Self { origin: origin.into(), archives, refused }, notes))
    }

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

    /// The faults of the files that have an archive's name and do not open.
    pub fn broken(&self) -> Vec<warpkit_dat::Error> {
        let named = self.refused.iter().filter(|file| Self::has_archive_name(file));
        named.filter_map(|file| Archive::open(file).err()).collect()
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
        let Some(archive) = self.archive(home).or(highres) else {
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
        let namesake = self.refused.iter().find(|file| is_named(file, kind.file_name()));
        match namesake.map(Archive::open) {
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
