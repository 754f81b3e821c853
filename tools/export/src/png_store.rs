//! Keeps encoded textures, so that one that many models share is decoded and encoded only once.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// PNGs by name, for the scenes of one source. It is not part of the stable interface.
///
/// A whole game's textures take a gigabyte, so they are kept in a file without a name, which the
/// system removes when the process ends. If that file fails, the textures are just encoded again.
#[derive(Debug)]
pub struct PngStore {
    folder: PathBuf,
    contents: Mutex<Contents>,
}

#[derive(Debug, Default)]
struct Contents {
    file: Option<File>,
    /// The offset and the length of each PNG.
    places: HashMap<String, (u64, u64)>,
}

impl PngStore {
    /// Makes a store that uses the disk of `folder`. It keeps nothing until that folder exists.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, contents: Mutex::default() }
    }

    pub(crate) fn get(&self, name: &str) -> Option<Vec<u8>> {
        let contents = self.contents();
        let (mut file, &(offset, length)) =
            contents.file.as_ref().zip(contents.places.get(name))?;
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(offset)).ok()?;
        file.take(length).read_to_end(&mut bytes).ok()?;
        (bytes.len() as u64 == length).then_some(bytes)
    }

    pub(crate) fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let contents = &mut *self.contents();
        let file = match &mut contents.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder)?),
        };
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        contents.places.insert(name.into(), (offset, bytes.len() as u64));
        Ok(())
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
