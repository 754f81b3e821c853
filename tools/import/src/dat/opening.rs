//! Opens the archives that the game itself would read, and not the backups beside them.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};

use warpkit_dat::{Archive, ArchiveKind, Signature};

use crate::copies::is_marked_as_copy;
use crate::files::first_bytes;
use crate::walk::Walked;
use crate::{Dats, Error};

const KINDS: [ArchiveKind; 4] =
    [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Local, ArchiveKind::Cell];

/// The archives, and a note for each file that was left out or is in doubt.
type Opened = (Dats, BTreeSet<String>);

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The kind of archive that the game stores under this file name.
fn kind_by_name(file: &Path) -> Option<ArchiveKind> {
    KINDS.into_iter().find(|kind| name_of(file).eq_ignore_ascii_case(kind.file_name()))
}

fn looks_like_a_copy(file: &Path) -> bool {
    let name = name_of(file);
    !name.ends_with(".dat")
        || is_marked_as_copy(&name)
        || KINDS.iter().any(|kind| is_named_after(file, Path::new(kind.file_name())))
}

/// Whether `copy` has the name of `live`, which ends in `.dat`, with something added.
fn is_named_after(copy: &Path, live: &Path) -> bool {
    let (copy, live) = (name_of(copy), name_of(live));
    copy != live && live.strip_suffix(".dat").is_some_and(|stem| copy.contains(stem))
}

/// A file with an archive's name counts whatever it holds, so that its damage is reported.
fn may_be_an_archive(file: &Path) -> bool {
    let is_recognised = |start: Vec<u8>| {
        Signature::of(&start).is_some()
            || (name_of(file).ends_with(".dat")
                && warpkit_text::refuse_lfs_pointer(&start).is_err())
    };
    kind_by_name(file).is_some() || first_bytes(file).is_ok_and(is_recognised)
}

impl Dats {
    pub(crate) fn alone(file: &Path) -> Result<Opened, Error> {
        if may_be_an_archive(file) {
            return Self::open(file, &[file]).map(|(dats, _)| (dats, BTreeSet::new()));
        }
        let io = |cause| Error::Io { path: file.into(), cause };
        warpkit_text::refuse_lfs_pointer(&first_bytes(file)?).map_err(io)?;
        Self::open(file, &[])
    }

    /// Only the files that are directly in the folder count.
    pub(crate) fn in_folder(folder: &Path, walked: &Walked) -> Result<Opened, Error> {
        let is_direct = |path: &&Path| path.parent() == Some(folder);
        let files = walked.files.iter().map(PathBuf::as_path).filter(is_direct);
        let (mut candidates, others): (Vec<_>, Vec<_>) =
            files.partition(|it| may_be_an_archive(it));
        // A damaged archive that the user renamed is recognised by the backup named after it.
        let has_backup = |live: &&Path| {
            candidates.iter().any(|copy| looks_like_a_copy(copy) && is_named_after(copy, live))
        };
        let damaged = Vec::from_iter(others.into_iter().filter(has_backup));
        let skipped = walked.skipped.iter().map(|skipped| skipped.path.as_path()).filter(is_direct);
        candidates.extend(skipped.filter(|path| kind_by_name(path).is_some()).chain(damaged));
        Self::open(folder, &candidates)
    }

    /// Opens the best file of each kind. Fails only if files were given and none of them can be used.
    fn open(origin: &Path, files: &[&Path]) -> Result<Opened, Error> {
        let (mut archives, mut failures) = (Vec::new(), Vec::new());
        for &file in files {
            match Archive::open(file) {
                Ok(archive) => archives.push(archive),
                Err(error) => failures.push((file.to_owned(), error)),
            }
        }
        failures.sort_by_key(|(file, _)| looks_like_a_copy(file));
        let mut notes: BTreeSet<String> =
            failures.iter().map(|(_, error)| format!("left out: {error}")).collect();
        archives.sort_by_key(|archive| {
            let has_own_name = kind_by_name(archive.path()) == Some(archive.kind());
            (archive.kind(), !has_own_name, looks_like_a_copy(archive.path()))
        });
        archives.dedup_by(|other, kept| {
            let is_same_kind = other.kind() == kept.kind();
            if is_same_kind {
                notes.insert(format!(
                    "using {}, not {}",
                    kept.path().display(),
                    other.path().display()
                ));
            }
            is_same_kind
        });

        let mut broken = BTreeMap::new();
        for (position, (file, _)) in failures.iter().enumerate() {
            let backup = archives
                .iter()
                .find(|it| looks_like_a_copy(it.path()) && is_named_after(it.path(), file));
            if let Some(kind) = kind_by_name(file).or(backup.map(Archive::kind)) {
                broken.entry(kind).or_insert(position);
            }
        }
        archives.retain(|archive| {
            let (path, kind) = (archive.path().display(), archive.kind());
            if let Some(&position) = broken.get(&kind) {
                let (kept, live) = (format!("using {path},"), failures[position].0.display());
                notes.retain(|note| !note.starts_with(&kept));
                notes.insert(format!(
                    "{path} is not used in place of {live}, which is broken. If it is a good copy, restore the file from it"
                ));
            } else if looks_like_a_copy(archive.path()) {
                let name = kind.file_name();
                notes.insert(format!("using {path}, which may be a copy, as the game's {name}"));
            }
            !broken.contains_key(&kind)
        });
        if archives.is_empty() && !failures.is_empty() {
            return Err(failures.swap_remove(0).1.into());
        }
        let (refused, errors) = failures.into_iter().unzip();
        let refusals = AssertUnwindSafe(errors);
        let (origin, master_property) = (origin.into(), Default::default());
        Ok((Self { origin, archives, refused, refusals, broken, master_property }, notes))
    }
}
