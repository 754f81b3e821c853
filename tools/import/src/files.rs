//! Opens only regular files, because opening a pipe or a device might wait for ever.

use std::io::Read;
use std::path::Path;

use warpkit_dat::Signature;

use crate::Error;

pub(crate) fn ensure_regular(path: &Path) -> std::io::Result<std::fs::Metadata> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    Ok(metadata)
}

/// Reads enough of a file to recognise its format.
pub(crate) fn first_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    ensure_regular(path)
        .and_then(|_| std::fs::File::open(path))
        .and_then(|file| file.take(Signature::LENGTH as u64).read_to_end(&mut start))
        .map_err(|cause| Error::Io { path: path.into(), cause })?;
    Ok(start)
}
