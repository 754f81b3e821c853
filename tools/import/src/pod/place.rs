//! Where a Division file lies, which decides between files of one name.

use std::cmp::Reverse;
use std::path::Path;

use super::PodKind;
use crate::copies::is_marked_as_copy;

const VIDEO: &str = "video";
const BRANCHES: [&str; 3] = ["geo", "mat", "tex"];

/// How likely a file is to be the one that the game reads. The likeliest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Precedence {
    /// It is called something like `WALL.BAK`, and was recognised by its content.
    pub has_foreign_extension: bool,
    is_in_backup_folder: bool,
    /// It is not directly in `GEO`, `TEX` or a folder of `MAT`, whichever its kind belongs in.
    is_out_of_place: bool,
    depth: usize,
    is_outside_video: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Place {
    /// The absolute path of the file's folder, in lower case, with `/` after each part.
    folder: String,
    /// The path, in the same form, of the folder that holds the file's `GEO`, `MAT` or `TEX`. If the
    /// file is in none of those, this is its own folder.
    pub home: String,
    pub time_of_day: Option<String>,
    pub precedence: Precedence,
}

/// The folders of a path, in lower case.
pub(super) fn folders_of(path: &Path) -> Vec<String> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    absolute.iter().map(|part| part.to_string_lossy().to_lowercase()).collect()
}

/// Whether these folders are `VIDEO`, or one of its three branches, or lie within a branch.
pub(super) fn is_part_of_a_pod(folders: &[String]) -> bool {
    folders.last().is_some_and(|last| last == VIDEO) || branch_position(folders).is_some()
}

fn branch_position(folders: &[String]) -> Option<usize> {
    (0..folders.len()).rev().take(3).find(|&at| BRANCHES.contains(&folders[at].as_str()))
}

fn branch_of(kind: PodKind) -> &'static str {
    match kind {
        PodKind::Geometry => "geo",
        PodKind::Materials => "mat",
        PodKind::Image => "tex",
    }
}

impl Place {
    /// Describes a file in `folders`. The last `depth` of those folders are below the tree's root.
    pub(super) fn new(folders: &[String], depth: usize, kind: PodKind) -> Self {
        let joined = |parts: &[String]| parts.join("/") + "/";
        let home = &folders[..branch_position(folders).unwrap_or(folders.len())];
        let time_of_day = match folders {
            [.., mat, time] if mat == "mat" => Some(time.clone()),
            _ => None,
        };
        let is_in_place = folders.last().is_some_and(|last| last == branch_of(kind))
            || (kind == PodKind::Materials && time_of_day.is_some());
        let precedence = Precedence {
            has_foreign_extension: false,
            is_in_backup_folder: folders.iter().rev().take(depth).any(|it| is_marked_as_copy(it)),
            is_out_of_place: !is_in_place,
            depth,
            is_outside_video: home.last().is_none_or(|last| last != VIDEO),
        };
        Self { folder: joined(folders), home: joined(home), time_of_day, precedence }
    }

    /// Where the game would keep a file of this kind within the folder, if it would keep one there.
    pub(super) fn within(
        folders: &[String],
        depth: usize,
        kind: PodKind,
        time: &str,
    ) -> Option<Self> {
        let mut deeper = folders.to_vec();
        if deeper.last()? == VIDEO {
            deeper.push(branch_of(kind).into());
        }
        if deeper.last()? == "mat" {
            deeper.push(time.into());
        }
        let place = Self::new(&deeper, depth + deeper.len() - folders.len(), kind);
        let is_in_use = place.time_of_day.as_ref().is_none_or(|own| own == time);
        (!place.precedence.is_out_of_place && is_in_use).then_some(place)
    }

    pub(super) fn looks_like_a_copy(&self) -> bool {
        self.precedence.has_foreign_extension || self.precedence.is_in_backup_folder
    }

    /// Whether both lie where their kinds belong, but under different folders.
    pub(super) fn is_in_another_pod_than(&self, referrer: &Place) -> bool {
        self.home != referrer.home
            && !self.precedence.is_out_of_place
            && !referrer.precedence.is_out_of_place
    }

    /// How well a file here suits a file at `referrer` that names it. The best sorts first.
    pub(super) fn rank_for(&self, referrer: &Place) -> impl Ord + use<> {
        let shared = |a: &str, b: &str| {
            Reverse(a.split_terminator('/').zip(b.split('/')).take_while(|(a, b)| a == b).count())
        };
        (
            shared(&self.home, &referrer.home),
            self.precedence.has_foreign_extension,
            self.precedence.is_in_backup_folder,
            self.folder != referrer.folder,
            self.precedence.is_out_of_place,
            shared(&self.folder, &referrer.folder),
            self.time_of_day.is_none(),
            self.precedence,
        )
    }
}
