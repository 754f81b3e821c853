//! The Division files under a folder. A name inside a file is only ever matched against this list,
//! never joined to a path, so none can lead outside.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use warpkit_division::{Document, Form};

use crate::error::suggestion;
use crate::source::{children, first_bytes};
use crate::{Error, Options};

/// Deep enough for `<game>/VIDEO/MAT/<time of day>/` from two folders above.
const SEARCH_DEPTH: usize = 5;

const MAX_IMAGE_FILE_BYTES: u64 = 128 << 20;
/// Geometry and materials. Parsed and printed, they can grow a hundredfold.
const MAX_FILE_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum PodKind {
    Geometry,
    Materials,
    Image,
}

impl PodKind {
    pub const ALL: &[PodKind] = &[PodKind::Geometry, PodKind::Materials, PodKind::Image];

    pub fn name(self) -> &'static str {
        match self {
            PodKind::Geometry => "Geometry",
            PodKind::Materials => "Materials",
            PodKind::Image => "Image",
        }
    }

    /// Takes the type's name or a file extension, in any letter case.
    pub fn from_name(name: &str) -> Option<PodKind> {
        match name.to_ascii_lowercase().as_str() {
            "geometry" | "bgf" | "vgf" => Some(PodKind::Geometry),
            "materials" | "bmf" | "vmf" => Some(PodKind::Materials),
            "image" | "vtx" => Some(PodKind::Image),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PodFile {
    pub path: PathBuf,
    /// From the tree's root, with `/` between folders.
    pub relative: String,
    /// What other files call it: its stem, in lower case.
    pub name: String,
    pub kind: PodKind,
    /// The folder under `MAT` that it is in, in lower case.
    pub time_of_day: Option<String>,
}

impl PodFile {
    /// `None` if it is no Division file.
    fn recognise(path: PathBuf, root: &Path, options: &Options) -> Option<Self> {
        let by_extension =
            path.extension().and_then(|extension| PodKind::from_name(extension.to_str()?));
        let form = first_bytes(&path).ok().and_then(|start| Form::of(&start));
        let mut file = PodFile {
            relative: lossy_parts(path.strip_prefix(root).unwrap_or(&path)).join("/"),
            name: path.file_stem()?.to_string_lossy().to_lowercase(),
            kind: PodKind::Geometry,
            time_of_day: match &lossy_parts(&std::path::absolute(&path).ok()?)[..] {
                [.., mat, folder, _] if mat.eq_ignore_ascii_case("mat") => {
                    Some(folder.to_lowercase())
                }
                _ => None,
            },
            path,
        };
        file.kind = match (form, by_extension) {
            (Some(Form::Image), _) => PodKind::Image,
            // A damaged file keeps its place, so that its damage is reported and not its absence.
            (None, kind) => kind?,
            (Some(_), Some(kind @ (PodKind::Geometry | PodKind::Materials))) => kind,
            // BGF and BMF share their signature.
            (Some(_), _) => {
                match Document::read(&file.bytes().unwrap_or_default(), &options.tags) {
                    Ok(document)
                        if document.objects.is_empty() && !document.materials.is_empty() =>
                    {
                        PodKind::Materials
                    }
                    _ => PodKind::Geometry,
                }
            }
        };
        Some(file)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        let io = |cause| Error::Io { path: self.path.clone(), cause };
        let size = self.path.metadata().map_err(io)?.len();
        let limit = if self.kind == PodKind::Image { MAX_IMAGE_FILE_BYTES } else { MAX_FILE_BYTES };
        if size > limit {
            let problem = format!("{size} bytes are past the file size limit of {limit}");
            return Err(Error::Unsupported { path: self.path.clone(), problem });
        }
        std::fs::read(&self.path).map_err(io)
    }
}

fn lossy_parts(path: &Path) -> Vec<String> {
    path.iter().map(|part| part.to_string_lossy().into_owned()).collect()
}

/// A pod's files, or the ones around a file that was named alone.
#[derive(Debug, Default)]
pub struct PodTree {
    pub(crate) files: Vec<PodFile>,
    /// The index of the file that was named.
    named: Option<usize>,
    time_of_day: Option<String>,
}

impl PodTree {
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        let mut tree = Self::default();
        if path.is_dir() {
            tree.search(path, path, SEARCH_DEPTH, options, &mut BTreeSet::new());
        } else if PodFile::recognise(path.into(), path, options).is_some() {
            let path = std::path::absolute(path)
                .map_err(|cause| Error::Io { path: path.into(), cause })?;
            let (root, depth) = root_around(&path);
            tree.search(root, root, depth, options, &mut BTreeSet::new());
            tree.files.retain(|file| !file.path.as_os_str().eq_ignore_ascii_case(&path));
            tree.named = Some(tree.files.len());
            tree.files.extend(PodFile::recognise(path.clone(), root, options));
        }
        let times = tree.times_of_day();
        let wanted = options.time_of_day.as_ref().map(|time| time.to_lowercase());
        if let Some(wanted) = wanted.as_ref().filter(|wanted| !times.contains(wanted.as_str())) {
            let problem = format!(
                "there is no time of day {wanted:?}; the folders under MAT are {:?}",
                Vec::from_iter(times)
            );
            return Err(Error::NotFound { path: path.into(), problem });
        }
        let own = tree.named_file().and_then(|file| file.time_of_day.clone());
        tree.time_of_day = wanted.or(own).or(times.first().map(|&first| first.into()));
        Ok(tree)
    }

    /// `seen` keeps linked folders from being searched twice.
    fn search(
        &mut self,
        root: &Path,
        folder: &Path,
        depth: usize,
        options: &Options,
        seen: &mut BTreeSet<PathBuf>,
    ) {
        if !folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            return;
        }
        for path in children(folder).unwrap_or_default() {
            if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            if path.is_file() {
                self.files.extend(PodFile::recognise(path, root, options));
            } else if depth > 0 && path.is_dir() {
                self.search(root, &path, depth - 1, options, seen);
            }
        }
    }

    /// All of the tree, or just the file that was named alone.
    pub fn files(&self) -> &[PodFile] {
        self.named_file().map_or(&self.files, std::slice::from_ref)
    }

    pub(crate) fn named_file(&self) -> Option<&PodFile> {
        self.files.get(self.named?)
    }

    pub fn times_of_day(&self) -> BTreeSet<&str> {
        self.files.iter().filter_map(|file| file.time_of_day.as_deref()).collect()
    }

    /// The one that materials are taken from.
    pub fn time_of_day(&self) -> Option<&str> {
        self.time_of_day.as_deref()
    }

    /// Finds a file by its path in the tree, its file name or its stem. Geometry wins a tie.
    pub fn find(&self, name: &str) -> Option<&PodFile> {
        let wanted = name.replace('\\', "/");
        let ending = format!("/{}", wanted.to_lowercase());
        let by_path = self.files.iter().find(|file| file.relative == wanted);
        let matching = self.files.iter().filter(|file| {
            file.name == ending[1..]
                || format!("/{}", file.relative.to_lowercase()).ends_with(&ending)
        });
        let rank =
            |file: &&PodFile| (Some(*file) != self.named_file(), file.kind, !self.is_in_use(file));
        by_path.or(matching.min_by_key(rank))
    }

    /// The files of one kind that the time of day allows, the nearest to `user` first.
    pub(crate) fn near(&self, user: &PodFile, kind: PodKind) -> Vec<&PodFile> {
        let shared =
            |file: &PodFile| file.path.iter().zip(&user.path).take_while(|(a, b)| a == b).count();
        let mut files: Vec<&PodFile> =
            self.files.iter().filter(|file| file.kind == kind && self.is_in_use(file)).collect();
        files.sort_by_cached_key(|file| {
            (std::cmp::Reverse(shared(file)), file.time_of_day.is_none())
        });
        files
    }

    fn is_in_use(&self, file: &PodFile) -> bool {
        file.time_of_day.is_none() || file.time_of_day == self.time_of_day
    }

    pub(crate) fn suggest(&self, name: &str) -> String {
        suggestion(name, self.files.iter().map(|file| file.name.as_str()))
    }
}

/// The folder that holds `MAT` or `TEX`, and how deep to look. Failing that, the file's own folder.
fn root_around(file: &Path) -> (&Path, usize) {
    let is_branch = |child: &PathBuf| {
        child.file_name().is_some_and(|name| {
            ["mat", "tex"].iter().any(|branch| name.eq_ignore_ascii_case(branch))
        }) && child.is_dir()
    };
    let tree = file
        .ancestors()
        .skip(1)
        .take(3)
        .find(|folder| children(folder).is_ok_and(|all| all.iter().any(is_branch)));
    tree.map_or((file.parent().unwrap_or(file), 0), |root| (root, 2))
}
