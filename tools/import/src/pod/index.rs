//! Tables for finding a tree's files by name.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{PodFile, PodKind};

/// Positions in the tree's list of files, sorted by `Place::home` so that the files of one pod can
/// be found by a binary search.
pub(super) type Candidates = Vec<usize>;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// The files, by each ending of a file's path, in lower case, with and without its extension.
    by_ending: BTreeMap<String, Candidates>,
    pub by_path: BTreeMap<String, usize>,
    /// The images, by their names with all punctuation made alike.
    pub image_names: BTreeMap<String, Vec<usize>>,
    /// Made when a file first uses a name without saying which library has it.
    pub definitions: OnceLock<Definitions>,
}

#[derive(Debug, Default)]
pub(super) struct Definitions {
    /// The libraries that define a name. The key is "material", "texture" or "ramp", and the name
    /// in lower case.
    pub libraries: BTreeMap<(&'static str, String), Candidates>,
    /// Libraries that cannot be read, and so might define any name.
    pub broken: Candidates,
}

/// A name as an exported image's file spells it.
pub(super) fn plain(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
}

/// For the path `a/b/c`, yields `a/b/c`, `b/c` and `c`.
pub(super) fn endings(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]))
}

pub(super) fn by_home(files: &[PodFile]) -> Candidates {
    let mut order = Vec::from_iter(0..files.len());
    order.sort_by_key(|&index| &files[index].place.home);
    order
}

impl Index {
    pub(super) fn of(files: &[PodFile]) -> Self {
        let mut index = Self::default();
        for position in by_home(files) {
            let file = &files[position];
            let path = file.relative.to_lowercase();
            let folders = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let without_extension = format!("{folders}{}", file.name);
            for ending in endings(&path).chain(endings(&without_extension)) {
                let candidates = index.by_ending.entry(ending.into()).or_default();
                if candidates.last() != Some(&position) {
                    candidates.push(position);
                }
            }
            index.by_path.entry(file.relative.clone()).or_insert(position);
            if file.kind == PodKind::Image {
                index.image_names.entry(plain(&file.name)).or_default().push(position);
            }
        }
        index
    }

    pub(super) fn ending_in(&self, ending: &str) -> &[usize] {
        self.by_ending.get(ending).map_or(&[], Vec::as_slice)
    }
}
