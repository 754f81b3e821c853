//! The archives of one installation, searched as one.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use warpkit_dat::records::MasterProperty;
use warpkit_dat::{Archive, ArchiveKind, Entry, Key, Kind};

use super::retail::was_never_shipped;
use crate::{Error, Referrer};

/// The open archives of an installation of Asheron's Call. There is at most one of each kind.
#[derive(Debug)]
pub struct Dats {
    pub(super) origin: PathBuf,
    pub(super) archives: Vec<Archive>,
    /// Files that looked like archives and did not open.
    pub(super) refused: Vec<PathBuf>,
    /// Why each of the refused files did not open, in the same order. The errors are only ever
    /// read, so a panic cannot leave them half changed.
    pub(super) refusals: AssertUnwindSafe<Vec<warpkit_dat::Error>>,
    /// The positions of the refused files that are the game's own archives and not backups.
    pub(super) broken: BTreeMap<ArchiveKind, usize>,
    /// The record that layouts are decoded with, or why it cannot be used. It is read on demand.
    pub(super) master_property: OnceLock<Result<MasterProperty, String>>,
}

/// Copies an error, which cannot be cloned because it may hold an I/O error.
fn copy_of(error: &warpkit_dat::Error, file: &Path) -> warpkit_dat::Error {
    use warpkit_dat::Error::{Before2005, Damaged, Io, NotAnArchive};
    let path = file.to_owned();
    match error {
        Io { cause, .. } => {
            let cause = match cause.raw_os_error() {
                Some(code) => std::io::Error::from_raw_os_error(code),
                None => std::io::Error::new(cause.kind(), cause.to_string()),
            };
            Io { path, cause }
        }
        NotAnArchive { found, .. } => NotAnArchive { path, found: found.clone() },
        Before2005 { .. } => Before2005 { path },
        Damaged { part, offset, problem, .. } => {
            Damaged { path, part: part.clone(), offset: *offset, problem: problem.clone() }
        }
        other => Io { path, cause: std::io::Error::other(other.to_string()) },
    }
}

impl Dats {
    /// The archives that opened, in order of their kinds.
    pub fn archives(&self) -> &[Archive] {
        &self.archives
    }

    /// Files that looked like archives and did not open.
    pub fn refused(&self) -> &[PathBuf] {
        &self.refused
    }

    /// Each of the [`Dats::refused`] files, with the reason why it did not open.
    #[doc(hidden)]
    pub fn refusals(&self) -> impl Iterator<Item = (&Path, warpkit_dat::Error)> {
        self.refused.iter().enumerate().map(|(position, file)| (&**file, self.refusal(position)))
    }

    fn refusal(&self, position: usize) -> warpkit_dat::Error {
        copy_of(&self.refusals[position], &self.refused[position])
    }

    /// The archive of this kind, if it is there and opened.
    pub fn archive(&self, kind: ArchiveKind) -> Option<&Archive> {
        self.archives.iter().find(|archive| archive.kind() == kind)
    }

    /// The errors of the game's own archives that did not open. Broken backups are not included.
    pub fn broken(&self) -> Vec<warpkit_dat::Error> {
        self.broken.values().map(|&position| self.refusal(position)).collect()
    }

    /// Treats an id as a cell id even without `cell:`, if the cell archive is the only one open or
    /// if no other archive has such an id.
    pub(crate) fn infer_archive(&self, key: Key) -> Key {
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

    /// Whether an id was given without `cell:`, and the cell archive has a record with that id.
    pub(crate) fn is_also_a_cell(&self, key: Key) -> bool {
        let (Key::Portal(id), Some(cells)) = (key, self.archive(ArchiveKind::Cell)) else {
            return false;
        };
        matches!(cells.find(id), Ok(Some(_)))
    }

    /// The archive where the game keeps such a record.
    pub fn home(key: Key) -> ArchiveKind {
        key.home()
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
        // Taking the plainer image silently would change the picture.
        if is_image
            && highres.is_none()
            && let broken @ Error::Unreadable { .. } =
                self.missing(ArchiveKind::Highres, key, referrer)
        {
            return Err(broken);
        }
        let advice = match (is_image && highres.is_none(), referrer) {
            (_, Referrer::User) if self.is_also_a_cell(key) => {
                "To name the cell that has this id, write `cell:` before it"
            }
            _ if was_never_shipped(key) => "It is absent in retail too, so no copy has it",
            (true, _) => "It may be in client_highres.dat: name a folder that has both files",
            (false, Referrer::User) => "`ls` lists what is there",
            (false, _) => "Many copies of the game lack some records: use a fully patched one",
        };
        Err(Error::Absent { path: archive.path().into(), key, referrer, advice })
    }

    pub(crate) fn missing(&self, kind: ArchiveKind, key: Key, referrer: Referrer) -> Error {
        match self.broken.get(&kind) {
            Some(&position) => Error::Unreadable { key, referrer, cause: self.refusal(position) },
            None => Error::MissingArchive {
                path: self.origin.clone(),
                file: kind.file_name(),
                key,
                referrer,
            },
        }
    }

    /// Whether the record is stored. Fails if damage prevents the look-up.
    pub fn contains(&self, key: Key, referrer: Referrer) -> Result<bool, Error> {
        match self.locate(key, referrer) {
            Ok(_) => Ok(true),
            Err(Error::Absent { .. } | Error::MissingArchive { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Reads a record's bytes, and decompresses them if necessary.
    pub fn bytes(&self, key: Key, referrer: Referrer) -> Result<Vec<u8>, Error> {
        let (archive, entry) = self.locate(key, referrer)?;
        archive.read(&entry).map_err(|cause| Error::Unreadable { key, referrer, cause })
    }
}
