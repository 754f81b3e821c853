//! A game's folder, or one of its files, recognised by content.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warpkit_dat::Signature;

use crate::consulted::Consulted;
use crate::notes::Notes;
use crate::walk::{Reason, Skipped, Walked, walk};
use crate::{Asset, Dats, Error, PodTree, Reader};

/// Deep enough for `<game>/VIDEO/MAT/<time of day>/` from two folders above.
const SEARCH_DEPTH: usize = 5;

/// Which image to take where a texture lists two.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// The most detailed one that is there.
    #[default]
    Highres,
    /// The last one, which the client takes without its high-resolution archive.
    Standard,
}

/// Choices that a source leaves open.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    pub images: Detail,
    /// The folder under a pod's `MAT`. By default the first by name.
    pub time_of_day: Option<String>,
    /// A Division object's level of detail. 0 is the nearest.
    pub lod: usize,
    pub tags: warpkit_division::Tags,
    /// The file that `tags` came from, so that it counts among [`Source::files`].
    pub tags_file: Option<PathBuf>,
}

/// Game data, opened for reading only.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    pub(crate) options: Options,
    pub(crate) consulted: Consulted,
    dats: Dats,
    pods: PodTree,
    skipped: Vec<Skipped>,
    pub(crate) notes: Notes,
}

impl Source {
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let is_folder = path.is_dir();
        let walked = if is_folder { walk(&path, SEARCH_DEPTH) } else { Walked::default() };
        let (dats, notes_on_archives) =
            if is_folder { Dats::in_folder(&path, &walked)? } else { Dats::alone(&path)? };
        let pods = if is_folder {
            PodTree::of_folder(&path, &walked, &options)?
        } else {
            PodTree::around_file(&path, &options)?
        };
        let notes = Notes::default();
        for note in notes_on_archives {
            notes.add(note);
        }
        let is_empty = dats.archives().is_empty() && pods.files.is_empty();
        for skipped in &walked.skipped {
            let Reason::Unreadable(cause) = &skipped.reason else { continue };
            if is_empty {
                let cause = std::io::Error::other(cause.clone());
                return Err(Error::Io { path: skipped.path.clone(), cause });
            }
            notes.add_about("what cannot be read", skipped.to_string());
        }
        if is_empty {
            return Err(Error::NoGameData { path });
        }
        Ok(Self {
            path,
            options,
            consulted: Consulted::default(),
            dats,
            pods,
            skipped: walked.skipped,
            notes,
        })
    }

    /// What the search of the folder left out.
    #[doc(hidden)]
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The options that were chosen and have made no difference to anything read so far. Each comes
    /// as its field's name in [`Options`], with a note for the user.
    pub fn unused_options(&self) -> Vec<(&'static str, &'static str)> {
        self.consulted.unused(&self.options)
    }

    /// The archives. There may be none.
    pub fn dats(&self) -> &Dats {
        &self.dats
    }

    /// The Division files. There may be none.
    pub fn pods(&self) -> &PodTree {
        &self.pods
    }

    /// Every file that may be read. An output must not land on one.
    pub fn files(&self) -> Vec<&Path> {
        let archives = self.dats.archives().iter().map(|archive| archive.path());
        let pods = self.pods.files.iter().map(|file| file.path.as_path());
        archives.chain(pods).chain(self.options.tags_file.as_deref()).collect()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// Reads an id, an enum name like `UIASSET/portalspace_background`, a Division name or an effect's.
    pub fn asset(&self, name: &str) -> Result<Asset, Error> {
        if let Some(effect) = Asset::effect(name) {
            return Ok(effect);
        }
        if self.pods.find(name).is_some() || self.dats.archives().is_empty() {
            return Ok(Asset::File(self.pod_file(name)?.relative.clone()));
        }
        match name.parse() {
            Ok(key) => Ok(Asset::Record(self.dats.in_open_space(key))),
            Err(_) => Ok(Asset::Record(self.reader().resolve(name)?.into())),
        }
    }

    /// As [`Source::asset`]. The name can be left out if the source is one Division file.
    pub fn asset_or_own(&self, name: Option<&str>) -> Result<Asset, Error> {
        match (name, self.pods.named_file()) {
            (Some(name), _) => self.asset(name),
            (None, Some(file)) => Ok(Asset::File(file.relative.clone())),
            (None, None) => {
                let problem = format!(
                    "it holds many assets, so name one: {}, an id or a name from `ls`",
                    Asset::effect_names()
                );
                Err(Error::NotFound { path: self.path.clone(), problem })
            }
        }
    }

    /// Leaves a note for the user, such as a choice that was made for them or a doubt about the data.
    pub fn note(&self, note: impl Into<String>) {
        self.notes.add(note.into());
    }

    /// Takes the notes that were left since the last call, without repeats. They include the notes
    /// of this source's readers; see [`Reader::with_own_notes`] for the exception.
    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }
}

/// Opening a pipe or a device might wait for ever.
pub(crate) fn ensure_regular(path: &Path) -> std::io::Result<std::fs::Metadata> {
    let metadata = Some(path.metadata()?).filter(std::fs::Metadata::is_file);
    metadata.ok_or_else(|| std::io::Error::other("it is not a regular file"))
}

pub(crate) fn first_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    ensure_regular(path)
        .and_then(|_| std::fs::File::open(path))
        .and_then(|file| file.take(Signature::LENGTH as u64).read_to_end(&mut start))
        .map_err(|cause| Error::Io { path: path.into(), cause })?;
    Ok(start)
}
