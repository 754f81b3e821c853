//! Reads and decodes single Division files.

use warpkit_division::{Document, Picture};
use warpkit_scene::Image;

use super::PodFile;
use crate::{Error, Reader};

impl Reader<'_> {
    /// Parses a BGF, a BMF or one of their text forms. The parser's warnings become notes.
    pub fn document(&mut self, file: &PodFile) -> Result<Document, Error> {
        let document = Document::read(&self.pod_bytes(file)?, &self.source.options.tags);
        let document =
            document.map_err(|cause| Error::Division { path: file.path.clone(), cause })?;
        for warning in &document.warnings {
            self.note(format!("{}: {warning}", file.relative));
        }
        Ok(document)
    }

    /// Decodes a VTX. The first stored row is taken as the top one.
    pub fn pod_image(&mut self, file: &PodFile) -> Result<Image, Error> {
        let picture = Picture::read(&self.pod_bytes(file)?, &self.source.options.tags);
        let picture =
            picture.map_err(|cause| Error::Division { path: file.path.clone(), cause })?;
        let texels = picture.texels.chunks_exact(if picture.has_alpha { 4 } else { 3 });
        let pixels = texels
            .map(|texel| [texel[0], texel[1], texel[2], texel.get(3).copied().unwrap_or(255)]);
        Ok(Image::from_pixels(picture.width, picture.height, pixels.collect())
            .expect("a texel for each pixel"))
    }

    /// Reads a Division file's bytes, and adds the file to the provenance.
    pub fn pod_bytes(&mut self, file: &PodFile) -> Result<Vec<u8>, Error> {
        let bytes = file.bytes()?;
        self.source.consulted.read_file(file);
        self.remember(file.relative.to_lowercase(), &bytes);
        Ok(bytes)
    }
}
