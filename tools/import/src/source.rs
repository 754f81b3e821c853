//! A game's folder, or one of its files, recognised by content.

use std::path::{Path, PathBuf};

use warpkit_dat::Key;

use crate::cache::Cache;
use crate::consulted::Consulted;
use crate::notes::Notes;
use crate::walk::{Reason, Skipped, Walked, walk};
use crate::{Area, Asset, Character, Dats, Error, Options, PodTree, Reader, Referrer};

/// How many folders deep to search: enough to reach `<game>/VIDEO/MAT/<time of day>/` from two folders above.
const SEARCH_DEPTH: usize = 5;

/// Game data, opened for reading only.
///
/// Threads can share a source. It keeps up to about 64 MiB of the records, meshes and images that
/// its readers have decoded from archives.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    pub(crate) options: Options,
    pub(crate) consulted: Consulted,
    pub(crate) cache: Cache,
    dats: Dats,
    pods: PodTree,
    skipped: Vec<Skipped>,
    pub(crate) notes: Notes,
}

impl Source {
    /// Opens a game's folder, or a single archive or Division file. Files are recognised by their
    /// content. Fails if there is no game data at `path`.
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
            cache: Cache::default(),
            dats,
            pods,
            skipped: walked.skipped,
            notes,
        })
    }

    /// The files and folders that were skipped when the folder was searched.
    #[doc(hidden)]
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The folder or file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The options that the source was opened with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The options that were set but have made no difference to anything read so far. Each pair is
    /// the name of a field of [`Options`] and a note for the user.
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

    /// Every file that may be read. An output must never overwrite one of them.
    pub fn files(&self) -> Vec<&Path> {
        let archives = self.dats.archives().iter().map(|archive| archive.path());
        let pods = self.pods.files.iter().map(|file| file.path.as_path());
        archives.chain(pods).chain(self.options.tags_file.as_deref()).collect()
    }

    /// Starts a new reader, which has read nothing yet.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// Finds the asset that a name refers to. The name is an id, an enum name such as
    /// `UIASSET/portalspace_background`, the name of a Division file, the name of an effect, an
    /// area of land such as `land:A9B4+2` or `land:42.1N,33.6E`, or a character such as
    /// `character:aluvian/male`.
    pub fn asset(&self, name: &str) -> Result<Asset, Error> {
        if let Some(effect) = Asset::effect(name) {
            return Ok(effect);
        }
        let is_file = self.pods.find(name).is_some();
        let not_found = |problem| Error::NotFound { path: self.path.clone(), problem };
        if !is_file && let Some(area) = Area::parse(name) {
            return area.map(Asset::Land).map_err(not_found);
        }
        if !is_file && let Some(character) = Character::parse(name) {
            let character = character.map_err(not_found)?;
            // A choice that is not on offer is a mistake in the name. Faults in the data come later.
            return match self.reader().without_hashes().character_body(&character) {
                Err(mistake @ Error::NotFound { .. }) => Err(mistake),
                _ => Ok(Asset::Character(character)),
            };
        }
        if is_file || self.dats.archives().is_empty() {
            return Ok(Asset::File(self.pod_file(name)?.relative.clone()));
        }
        match name.parse() {
            Ok(key) => {
                let key = self.dats.infer_archive(key);
                self.suggest_cell(key);
                Ok(Asset::Record(key))
            }
            Err(_) => match Area::of_bare_place(name) {
                Some(area) => Err(not_found(format!(
                    "{name:?} is a place, which needs `land:` before it. Did you mean `{area}`?"
                ))),
                None => Ok(Asset::Record(self.reader().resolve(name)?.into())),
            },
        }
    }

    /// Leaves a note if an id names nothing, but would name a cell. A job may refuse the type that
    /// the id seems to have before it looks for the record, and that error alone would mislead.
    fn suggest_cell(&self, key: Key) {
        if self.dats.is_also_a_cell(key)
            && matches!(self.dats.contains(key, Referrer::User), Ok(false))
        {
            let (kind, cell) = (key.kind(), Key::Cell(key.id()));
            self.note(format!("there is no {kind} {key}. Did you mean `{cell}`?"));
        }
    }

    /// Like [`Source::asset`], but the name can be left out if the source is a single Division file.
    pub fn asset_or_own(&self, name: Option<&str>) -> Result<Asset, Error> {
        match (name, self.pods.named_file()) {
            (Some(name), _) => self.asset(name),
            (None, Some(file)) => Ok(Asset::File(file.relative.clone())),
            (None, None) => {
                let problem = format!(
                    "this source holds many assets, so name one: {}, an id or a name from `ls`",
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
