//! Finds the Division file that a name refers to. A name is only ever matched against the files
//! that were found, and never joined to a path, so none can lead outside the tree.

use warpkit_division::{Document, Tags};

use super::index::{Definitions, by_home, endings, plain};
use super::place::Place;
use super::{PodFile, PodKind, PodTree};
use crate::copies::is_marked_as_copy;
use crate::error::suggestion;
use crate::{Error, Reader, Source};

/// The topic of the notes that say which of several files was taken.
const COPIES: &str = "files that share a name";
const RIVALS_NAMED: usize = 3;

fn normalised(name: &str) -> String {
    name.replace('\\', "/").to_lowercase()
}

impl PodTree {
    /// Finds a file by its path in the tree, its file name or its stem. Geometry wins a tie, and a
    /// file in the game's own place wins over a copy of it.
    pub fn find(&self, name: &str) -> Option<&PodFile> {
        let exact = |path: &str| self.index.by_path.get(path).copied();
        if let Some(position) = exact(name).or_else(|| exact(&name.replace('\\', "/"))) {
            return Some(&self.files[position]);
        }
        let wanted = normalised(name);
        let rank = |&position: &usize| {
            let file = &self.files[position];
            (
                file.relative.to_lowercase() != wanted,
                Some(file) != self.named_file(),
                file.place.precedence.has_foreign_extension,
                file.kind,
                !self.is_in_use(file),
                file.place.precedence,
                position,
            )
        };
        self.index.ending_in(&wanted).iter().copied().min_by_key(rank).map(|at| &self.files[at])
    }

    /// Whether an image's name alone could be taken for another image of the tree.
    pub(super) fn is_ambiguous(&self, image: &PodFile) -> bool {
        let plain_name = plain(&image.name);
        let mut alike = self.index.image_names[&plain_name].iter().map(|&at| &self.files[at]);
        alike.any(|other| other != image && (other.name == image.name || plain_name != image.name))
    }

    fn is_in_use(&self, file: &PodFile) -> bool {
        file.time_of_day.is_none() || file.time_of_day.as_deref() == self.time_of_day()
    }

    fn usable<'a>(
        &'a self,
        candidates: &'a [usize],
        kind: PodKind,
    ) -> impl Iterator<Item = &'a PodFile> {
        let files = candidates.iter().map(|&position| &self.files[position]);
        files.filter(move |file| file.kind == kind && self.is_in_use(file))
    }

    /// Searches the pod that `referrer` is in first, and then ever wider folders around it.
    fn nearest<'a>(
        &'a self,
        candidates: &'a [usize],
        kind: PodKind,
        referrer: &PodFile,
    ) -> Option<&'a PodFile> {
        let home = &referrer.place.home;
        let folders = home.rmatch_indices('/').map(|(slash, _)| &home[..=slash]).chain([""]);
        let home_of = |&position: &usize| self.files[position].place.home.as_str();
        for folder in folders {
            let rest = &candidates[candidates.partition_point(|at| home_of(at) < folder)..];
            let within = &rest[..rest.partition_point(|at| home_of(at).starts_with(folder))];
            let best = self.usable(within, kind).min_by_key(|file| rank(file, referrer));
            if best.is_some() {
                return best;
            }
        }
        None
    }

    fn definitions(&self, tags: &Tags) -> &Definitions {
        self.index.definitions.get_or_init(|| {
            let mut all = Definitions::default();
            for position in by_home(&self.files) {
                let file = &self.files[position];
                if file.kind != PodKind::Materials || !self.is_in_use(file) {
                    continue;
                }
                let Some(library) = file.bytes().ok().and_then(|it| Document::read(&it, tags).ok())
                else {
                    all.broken.push(position);
                    continue;
                };
                let names = (library.materials.iter().map(|it| ("material", &it.name)))
                    .chain(library.textures.iter().map(|it| ("texture", &it.name)))
                    .chain(library.ramps.iter().map(|it| ("ramp", &it.name)));
                for (what, name) in names {
                    let key = (what, name.to_ascii_lowercase());
                    all.libraries.entry(key).or_default().push(position);
                }
            }
            all
        })
    }

    /// Fails if an unreadable folder is a likelier place for the file than the place where it was
    /// found, so that a copy is never used in place of the real file.
    fn check_unreadable_folders(
        &self,
        kind: PodKind,
        is_likelier: impl Fn(&Place) -> bool,
    ) -> Result<(), Error> {
        for folder in &self.unreadable {
            let place = folder.place_for(kind, self.time_of_day().unwrap_or_default());
            if place.is_some_and(|place| is_likelier(&place)) {
                return Err(folder.error());
            }
        }
        Ok(())
    }
}

fn rank(file: &PodFile, referrer: &PodFile) -> impl Ord + use<> {
    (file.place.rank_for(&referrer.place), is_marked_as_copy(&file.name))
}

impl Source {
    /// Finds a Division file by its path in the tree, its file name or its stem.
    pub fn pod_file(&self, name: &str) -> Result<&PodFile, Error> {
        self.reader().pod_file(name)
    }

    /// Takes only the notes that say which of several Division files was read.
    #[doc(hidden)]
    pub fn take_notes_on_copies(&self) -> Vec<String> {
        self.notes.take_topic(COPIES)
    }
}

impl<'a> Reader<'a> {
    /// The Division file that a path in the tree, a file name or a stem names.
    pub(super) fn pod_file(&self, name: &str) -> Result<&'a PodFile, Error> {
        let (pods, wanted) = (self.source.pods(), normalised(name));
        let Some(file) = pods.find(name) else {
            for &kind in PodKind::ALL {
                pods.check_unreadable_folders(kind, |_| true)?;
            }
            let hint = suggestion(name, pods.files.iter().map(|file| file.name.as_str()));
            let problem = format!("no file is called {name:?}; `ls` lists them{hint}");
            return Err(Error::NotFound { path: self.source.path().into(), problem });
        };
        let is_certain = normalised(&file.relative) == wanted || pods.named_file() == Some(file);
        if !is_certain {
            pods.check_unreadable_folders(file.kind, |place| {
                place.precedence < file.place.precedence
            })?;
            self.note_choice(file, pods.index.ending_in(&wanted), file.place.looks_like_a_copy());
        }
        Ok(file)
    }

    /// The image or the library that `referrer` names. The name may have folders, which decide between
    /// files of one name, and an extension, which may be that of the picture it was made from.
    pub(super) fn pod_file_for(
        &self,
        referrer: &PodFile,
        kind: PodKind,
        name: &str,
    ) -> Result<Option<&'a PodFile>, Error> {
        let (pods, name) = (self.source.pods(), normalised(name.trim()).replace(':', "/"));
        let without_extension = match name.rsplit_once('.') {
            Some((stem, extension)) if !extension.contains('/') => stem,
            _ => &name,
        };
        // A Division extension is ignored, so that both the text and the binary form can match.
        let has_own_extension = name.rsplit('.').next().and_then(PodKind::from_name) == Some(kind);
        let first_choice = if has_own_extension { without_extension } else { &name };
        for ending in endings(first_choice).chain(endings(without_extension)) {
            let candidates = pods.index.ending_in(ending);
            if let Some(file) = pods.nearest(candidates, kind, referrer) {
                return self.accept(file, candidates, referrer).map(Some);
            }
        }
        pods.check_unreadable_folders(kind, |_| true).map(|()| None)
    }

    /// The nearest library that defines the name. If a nearer library is broken, that one is
    /// returned instead, because it may be the one that was meant.
    pub(super) fn library_defining(
        &self,
        referrer: &PodFile,
        what: &'static str,
        name: &str,
    ) -> Result<Option<&'a PodFile>, Error> {
        let (pods, kind) = (self.source.pods(), PodKind::Materials);
        let all = pods.definitions(&self.source.options.tags);
        let defining = all.libraries.get(&(what, name.to_ascii_lowercase()));
        let defining = defining.map_or(&[][..], Vec::as_slice);
        let nearest = [defining, &all.broken].map(|files| pods.nearest(files, kind, referrer));
        match nearest.into_iter().flatten().min_by_key(|file| rank(file, referrer)) {
            // A backup must not supply a name that the current library no longer has.
            Some(file) if file.place.looks_like_a_copy() => {
                self.pod_file_for(referrer, kind, &file.name)
            }
            Some(file) => self.accept(file, defining, referrer).map(Some),
            None => pods.check_unreadable_folders(kind, |_| true).map(|()| None),
        }
    }

    /// Accepts a file, and leaves a note if another file could have been meant.
    fn accept(
        &self,
        file: &'a PodFile,
        candidates: &[usize],
        referrer: &PodFile,
    ) -> Result<&'a PodFile, Error> {
        let own_rank = file.place.rank_for(&referrer.place);
        self.source.pods().check_unreadable_folders(file.kind, |place| {
            place.rank_for(&referrer.place) < own_rank
        })?;
        let is_doubtful = file.place.is_in_another_pod_than(&referrer.place)
            || (file.place.looks_like_a_copy() && !referrer.place.looks_like_a_copy());
        self.note_choice(file, candidates, is_doubtful);
        Ok(file)
    }

    fn note_choice(&self, file: &PodFile, candidates: &[usize], is_doubtful: bool) {
        let rivals =
            self.source.pods().usable(candidates, file.kind).filter(|other| *other != file);
        let rivals = Vec::from_iter(rivals.take(RIVALS_NAMED).map(|it| it.relative.as_str()));
        let taken = &file.relative;
        if !rivals.is_empty() {
            self.notes.add_about(COPIES, format!("using {taken}, not {}", rivals.join(" or ")));
        } else if is_doubtful {
            let note = format!("using {taken}, which may be a copy: no other file has that name");
            self.notes.add_about(COPIES, note);
        }
    }

    /// Takes only the notes that say which of several Division files was read.
    #[doc(hidden)]
    pub fn take_notes_on_copies(&mut self) -> Vec<String> {
        self.notes.take_topic(COPIES)
    }
}
