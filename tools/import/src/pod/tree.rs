//! The Division files under a folder, or around a file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::index::Index;
use super::place::{Place, folders_of, is_part_of_a_pod};
use super::{PodFile, PodKind};
use crate::walk::{Reason, Skipped, Walked, walk};
use crate::{Error, Options};

/// Deep enough for the folders under `MAT`.
const BRANCH_DEPTH: usize = 2;

/// The Division files of a source. If the source is a single file, the tree also knows the files
/// around it, because that file may refer to them.
#[derive(Debug, Default)]
pub struct PodTree {
    pub(crate) files: Vec<PodFile>,
    /// The files that the user named. The others are there only because these may need them.
    own: Range<usize>,
    is_one_file: bool,
    pub(super) index: Index,
    /// Folders of the pod that cannot be read.
    pub(super) unreadable: Vec<UnreadableFolder>,
    times_of_day: BTreeSet<String>,
    time_of_day: Option<String>,
}

#[derive(Debug)]
pub(super) struct UnreadableFolder {
    path: PathBuf,
    cause: String,
    /// How many folders down from the tree's root it is.
    depth: usize,
}

impl UnreadableFolder {
    pub(super) fn error(&self) -> Error {
        Error::Io { path: self.path.clone(), cause: std::io::Error::other(self.cause.clone()) }
    }

    /// Where it would hold a file of this kind for this time of day, if it would hold one.
    pub(super) fn place_for(&self, kind: PodKind, time: &str) -> Option<Place> {
        Place::within(&folders_of(&self.path), self.depth, kind, time)
    }
}

impl PodTree {
    pub(crate) fn of_folder(
        folder: &Path,
        walked: &Walked,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut tree = Self::default();
        tree.add(folder, walked, options);
        tree.own = 0..tree.files.len();
        if let Some(root) = holder_of_geometry(folder).filter(|_| !tree.files.is_empty()) {
            for branch in branches_in(&root) {
                tree.add(&root, &walk(&branch, BRANCH_DEPTH - 1), options);
            }
        }
        tree.finish(folder, options)
    }

    pub(crate) fn around_file(path: &Path, options: &Options) -> Result<Self, Error> {
        let mut tree = Self::default();
        if PodFile::recognise(path, path, options).is_some() {
            let path = std::path::absolute(path)
                .map_err(|cause| Error::Io { path: path.into(), cause })?;
            let (root, depth) = root_around(&path);
            tree.add(root, &walk(root, depth), options);
            tree.files.retain(|file| !file.path.as_os_str().eq_ignore_ascii_case(&path));
            let position = tree.files.len();
            tree.files.extend(PodFile::recognise(&path, root, options));
            (tree.own, tree.is_one_file) = (position..tree.files.len(), true);
        }
        tree.finish(path, options)
    }

    fn add(&mut self, root: &Path, walked: &Walked, options: &Options) {
        self.files
            .extend(walked.files.iter().filter_map(|it| PodFile::recognise(it, root, options)));
        for Skipped { path, reason } in &walked.skipped {
            match reason {
                // The file is still listed, so that its error is reported and no copy is used instead.
                Reason::Unreadable(_) | Reason::NotRegular if PodKind::of_file(path).is_some() => {
                    self.files.extend(PodFile::recognise(path, root, options));
                }
                Reason::Unreadable(cause)
                    if (path.is_dir() || path.extension().is_none())
                        && is_part_of_a_pod(&folders_of(path)) =>
                {
                    let depth = path.strip_prefix(root).map_or(0, |below| below.iter().count());
                    let (path, cause) = (path.clone(), cause.clone());
                    self.unreadable.push(UnreadableFolder { path, cause, depth });
                }
                _ => {}
            }
        }
    }

    /// Indexes the files, and chooses the time of day. By default that is the first by name, unless
    /// only a copy has it.
    fn finish(mut self, source: &Path, options: &Options) -> Result<Self, Error> {
        self.index = Index::of(&self.files);
        let unreadable = self
            .unreadable
            .iter()
            .map(|it| Place::new(&folders_of(&it.path), it.depth, PodKind::Materials));
        let places = self.files.iter().map(|file| file.place.clone()).chain(unreadable);
        let times: BTreeSet<_> =
            places.filter_map(|place| Some((place.precedence, place.time_of_day?))).collect();
        let first = times.first().map(|(_, time)| time.clone());
        self.times_of_day = times.into_iter().map(|(_, time)| time).collect();
        let wanted = options.time_of_day.as_ref().map(|time| time.to_lowercase());
        if let Some(wanted) = wanted.as_ref().filter(|&time| !self.times_of_day.contains(time)) {
            let problem = format!(
                "there is no time of day {wanted:?}; the folders under MAT are {:?}",
                Vec::from_iter(&self.times_of_day)
            );
            let absent = Error::NotFound { path: source.into(), problem };
            return Err(self.unreadable.first().map_or(absent, UnreadableFolder::error));
        }
        let own = self.named_file().and_then(|file| file.time_of_day.clone());
        self.time_of_day = wanted.or(own).or(first);
        Ok(self)
    }

    /// The files in the folder that was opened, or the one file that was opened.
    pub fn files(&self) -> &[PodFile] {
        &self.files[self.own.clone()]
    }

    /// An error for each of the pod's folders that cannot be read. The list is empty if the source is
    /// a single file.
    pub fn unreadable_folders(&self) -> Vec<Error> {
        self.unreadable.iter().filter(|_| !self.is_one_file).map(UnreadableFolder::error).collect()
    }

    pub(crate) fn named_file(&self) -> Option<&PodFile> {
        self.files().first().filter(|_| self.is_one_file)
    }

    /// The names of the folders under `MAT`, in lower case. Each holds materials for one time of day.
    pub fn times_of_day(&self) -> BTreeSet<&str> {
        self.times_of_day.iter().map(String::as_str).collect()
    }

    /// The time of day that materials are taken from.
    pub fn time_of_day(&self) -> Option<&str> {
        self.time_of_day.as_deref()
    }
}

fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The folders `MAT` and `TEX` that are directly in this one.
fn branches_in(folder: &Path) -> Vec<PathBuf> {
    let below = walk(folder, 0).skipped.into_iter().map(|skipped| skipped.path);
    below.filter(|it| (is_called(it, "mat") || is_called(it, "tex")) && it.is_dir()).collect()
}

/// The folder that holds `GEO`, if this one is `GEO` or lies directly in it.
fn holder_of_geometry(folder: &Path) -> Option<PathBuf> {
    let spellings = [std::path::absolute(folder), folder.canonicalize()];
    spellings.into_iter().flatten().find_map(|folder| {
        let geometry = folder.ancestors().take(2).find(|it| is_called(it, "geo"))?;
        Some(geometry.parent()?.to_owned()).filter(|_| branches_in(&folder).is_empty())
    })
}

/// Finds the folder that holds `MAT` or `TEX`, or else the file's own folder. Also returns how deep
/// to search it.
fn root_around(file: &Path) -> (&Path, usize) {
    let tree = file.ancestors().skip(1).take(3).find(|folder| !branches_in(folder).is_empty());
    tree.map_or((file.parent().unwrap_or(file), 0), |root| (root, BRANCH_DEPTH))
}
