//! Lists the files under a folder, and says what was left out and why.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// What [`walk`] found. Both lists are in order of name, whatever order the file system keeps.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Walked {
    /// Regular files, and links to them. Each path starts with the folder as it was given.
    pub files: Vec<PathBuf>,
    /// The files and folders that were left out.
    pub skipped: Vec<Skipped>,
}

/// A file or a folder that was left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// The path, which starts with the folder as it was given.
    pub path: PathBuf,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why a file or a folder was left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    /// It cannot be opened, or it is a broken link. The string is the system's error message.
    Unreadable(String),
    /// Its name starts with a dot.
    Hidden,
    /// It is a folder below the depth that was asked for.
    TooDeep,
    /// It leads to a folder that is walked under another name, or to one that holds the root.
    AlreadyVisited,
    /// It is a pipe, a socket or a device, and reading it might never end.
    NotRegular,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was left out, because ", self.path.display())?;
        match &self.reason {
            Reason::Unreadable(cause) => write!(f, "it cannot be read: {cause}"),
            Reason::Hidden => f.write_str("its name starts with a dot"),
            Reason::TooDeep => f.write_str("it lies too many folders deep"),
            Reason::AlreadyVisited => f.write_str("it leads to a folder that was already searched"),
            Reason::NotRegular => f.write_str("it is not a regular file"),
        }
    }
}

/// Like [`Path::canonicalize`], which fails on some of Windows' drives and for long paths under Wine.
/// There, the names that cannot be resolved are taken as they are spelt.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        if !cfg!(windows) || !path.exists() {
            return Err(error);
        }
        let absolute = std::path::absolute(path)?;
        match absolute.parent().zip(absolute.file_name()) {
            Some((folder, name)) => Ok(real_path(folder)?.join(name)),
            None => Ok(absolute),
        }
    })
}

/// Lists the files in `folder` and in up to `max_depth` levels of folders below it.
///
/// Links are followed. Each folder is walked once, under its real path if that is in `folder`.
pub fn walk(folder: &Path, max_depth: usize) -> Walked {
    let mut walker = Walker { max_depth, ..Walker::default() };
    match real_path(folder) {
        Ok(real) if real.is_dir() => {
            // A link to a folder that holds the root is a loop too.
            walker.visited.extend(real.ancestors().map(Path::to_owned));
            walker.descend(folder, 0);
        }
        Ok(_) => walker.skip(folder, Reason::Unreadable("it is not a folder".into())),
        Err(cause) => walker.skip(folder, Reason::Unreadable(cause.to_string())),
    }
    while let Some((depth, link)) = walker.links.pop_first() {
        if walker.may_enter(&link, depth) {
            walker.descend(&link, depth);
        }
    }
    let mut walked = walker.walked;
    walked.files.sort_by_cached_key(|path| order(path));
    walked.skipped.sort_by_cached_key(|skipped| order(&skipped.path));
    walked
}

/// Letter case only breaks ties.
fn order(path: &Path) -> Vec<(String, OsString)> {
    path.iter().map(|part| (part.to_string_lossy().to_lowercase(), part.to_owned())).collect()
}

#[derive(Default)]
struct Walker {
    max_depth: usize,
    walked: Walked,
    /// The canonical paths of the folders that were entered.
    visited: BTreeSet<PathBuf>,
    /// Links to folders, each with its depth. They wait until the real folders have been walked.
    links: BTreeSet<(usize, PathBuf)>,
}

impl Walker {
    fn descend(&mut self, folder: &Path, depth: usize) {
        let mut entries = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) => {
                    let is_entered = self.visit(&entry, depth + entry.depth());
                    if entry.file_type().is_dir() && !is_entered {
                        entries.skip_current_dir();
                    }
                }
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    self.skip(error.path().unwrap_or(folder), Reason::Unreadable(cause));
                }
            }
        }
    }

    /// Records the entry. Returns whether it is a folder that should be entered now.
    fn visit(&mut self, entry: &walkdir::DirEntry, depth: usize) -> bool {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            self.skip(path, Reason::Hidden);
            return false;
        }
        if entry.file_type().is_dir() {
            return self.may_enter(path, depth);
        }
        match path.metadata() {
            Ok(target) if target.is_file() => self.walked.files.push(path.into()),
            Ok(target) if target.is_dir() => {
                self.links.insert((depth, path.into()));
            }
            Ok(_) => self.skip(path, Reason::NotRegular),
            Err(cause) => self.skip(path, Reason::Unreadable(cause.to_string())),
        }
        false
    }

    fn may_enter(&mut self, folder: &Path, depth: usize) -> bool {
        let reason = match real_path(folder) {
            Ok(real) if self.visited.contains(&real) => Reason::AlreadyVisited,
            _ if depth > self.max_depth => Reason::TooDeep,
            Ok(real) => return self.visited.insert(real),
            Err(cause) => Reason::Unreadable(cause.to_string()),
        };
        self.skip(folder, reason);
        false
    }

    fn skip(&mut self, path: &Path, reason: Reason) {
        self.walked.skipped.push(Skipped { path: path.into(), reason });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn each_folder_is_walked_once_and_everything_else_is_accounted_for() {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("root");
        for file in ["B", "a", ".git/x", "real/c", "real/deep/d", "../elsewhere/e"] {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), "").unwrap();
        }
        let links = [
            ("alias", "real"),
            ("broken", "nothing"),
            ("device", "/dev/null"),
            ("file", "a"),
            ("out", "../elsewhere"),
            ("up", ".."),
        ];
        for (link, target) in links {
            symlink(target, root.join(link)).unwrap();
        }

        let walked = walk(&root, 1);
        assert_eq!(walked.files, ["a", "B", "file", "out/e", "real/c"].map(|file| root.join(file)));
        let absent = root.join("nothing").metadata().unwrap_err().to_string();
        let skipped = [
            (".git", Reason::Hidden),
            ("alias", Reason::AlreadyVisited),
            ("broken", Reason::Unreadable(absent)),
            ("device", Reason::NotRegular),
            ("real/deep", Reason::TooDeep),
            ("up", Reason::AlreadyVisited),
        ];
        let skipped = skipped.map(|(path, reason)| Skipped { path: root.join(path), reason });
        assert_eq!(walked.skipped, skipped);
        assert_eq!(walk(&root, 0).files.len(), 3);
        assert!(matches!(walk(&root.join("nothing"), 0).skipped[0].reason, Reason::Unreadable(_)));
    }
}
